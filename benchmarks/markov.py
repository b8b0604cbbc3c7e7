#!/usr/bin/python3
"""Times `ergodic markov` on one core, beside QuantEcon and SciPy.

Ours is the whole command, with reading the file and printing JSON. The peers are timed inside their process, around the
one call, after any compilation. `--peers` is a Python that has both. No chain here is reversible, which would be far
faster.
"""
import argparse
import json
import tempfile
from pathlib import Path
from typing import Optional

import numpy as np

from timing import PROGRAM, print_header, print_row, timed

PEER = """import sys, time, numpy as np, scipy.sparse as sp, scipy.sparse.linalg as sl
job, path = sys.argv[1:3]
p = np.load(path + ".npy")
if "grid" in path:
    p = sp.csr_matrix((p[2], (p[0].astype(int), p[1].astype(int))))
if job == "spsolve":
    system = (sp.identity(p.shape[0]) - p).T.tocsc()
    matrix, vector = system[1:, 1:], -system[1:, 0].toarray()
    work = lambda: sl.spsolve(matrix, vector)
else:
    import quantecon
    quantecon.MarkovChain([[.5, .5], [.5, .5]]).stationary_distributions
    chain = quantecon.MarkovChain(p)
    work = ((lambda: chain.simulate(int(sys.argv[3]), init=0)) if job == "simulate"
            else lambda: chain.stationary_distributions)
    job == "simulate" and chain.simulate(10, init=0)
start = time.perf_counter()
work()
print(time.perf_counter() - start)"""


def dense(folder: Path, size: int) -> Path:
    path = folder / f"dense{size}.csv"
    rows = np.random.default_rng(1).dirichlet(np.ones(size), size)
    np.save(f"{path}.npy", rows)
    path.write_text("".join(",".join(map(repr, row)) + "\n" for row in rows.tolist()))
    return path


def grid(folder: Path, side: int) -> Path:
    """A walk with random weights on the four neighbours."""
    path = folder / f"grid{side}.csv"
    states = np.arange(side * side).reshape(side, side)
    pairs = [(states[1:], states[:-1]), (states[:, 1:], states[:, :-1])]
    start, end = (np.concatenate([pair[(i + turn) % 2].ravel() for pair in pairs for turn in (0, 1)]) for i in (0, 1))
    order = np.argsort(start, kind="stable")
    start, end, weights = start[order], end[order], np.random.default_rng(1).uniform(1, 2, len(order))
    weights /= np.bincount(start, weights)[start]
    np.save(f"{path}.npy", [start, end, weights])
    path.write_text("from,to,probability\n" + "".join(
        f"{a},{b},{p!r}\n" for a, b, p in zip(start.tolist(), end.tolist(), weights.tolist())))
    return path


def compare(label: str, path: Path, peers: Optional[str], job: str, steps: int = 0) -> None:
    options = ["--simulate", "--thin", 10_000, "--warmup", 0, "--draws", steps // 80_000] if steps else []
    ours = timed([PROGRAM, "markov", path, "--json", *options], repeats=1 if steps else 3)
    assert json.loads(ours.output)["classes"][0]["method"] == "elimination"
    cells: list[object] = [""] * 3
    if peers and job:
        share = 20 if steps else 1  # of the steps, since the peer stores them all
        peer = timed([peers, "-c", PEER, job, path, steps // share])
        cells = [float(peer.output) * share, round(peer.megabytes), float(peer.output) * share / ours.seconds]
    print_row(label, ours.seconds, round(ours.megabytes), "SciPy" if job == "spsolve" else job and "QuantEcon", *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers")
    peers = parser.parse_args().peers
    print_header(["job", "seconds", "MB", "peer", "its seconds", "its MB", "times ours"])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        full = dense(folder, 2000)
        compare("stationary law, 2,000 dense states", full, peers, "stationary")
        compare("2e8 steps on them", full, peers, "simulate", 2 * 10**8)
        compare("stationary law, 500 x 500 grid", grid(folder, 500), peers, "spsolve")
        compare("4e8 steps on a 100 x 100 grid", grid(folder, 100), peers, "simulate", 4 * 10**8)
        compare("stationary law, 1000 x 1000 grid", grid(folder, 1000), peers, "")


if __name__ == "__main__":
    main()
