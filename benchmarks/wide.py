#!/usr/bin/python3
"""Times every command on one core, on a tiny job, a usual one and ten times that, in awkward shapes.

It needs the programs that `./dev test` builds. The last column is the growth in time from the usual job to the large
one, which should not pass 10 by much. Arguments choose the jobs whose names contain them.
"""
import os
import shlex
import sys
import tempfile
from pathlib import Path
from typing import Callable, Iterable

import numpy as np

from analysis import write_draws
from markov import dense, grid
from timing import PROGRAM, print_header, print_row, timed

SOURCE = np.random.default_rng(1)


def written(header: str, rows: Iterable[Iterable[object]]) -> str:
    Path("input.csv").write_text(header + "".join(",".join(map(str, row)) + "\n" for row in rows))
    return "input.csv"


def table(rows: int, columns: int, mean: float) -> str:
    means = np.outer(SOURCE.lognormal(0, 1.5, rows), SOURCE.lognormal(0, 1, columns))
    return written("", SOURCE.poisson(means * mean / means.mean()).tolist()) + " --totals counts"


def strata(key: str, count: int, rows: str = "ab", mean: float = 5) -> str:
    return written(f"row,col,{key},count\n",
                   ((i, j, k, SOURCE.poisson(mean)) for k in range(count) for i in rows for j in "xyz"))


def path(states: int) -> str:
    steps = (((i, i + 1, .45), (i, i - 1, .55)) if 0 < i < states - 1 else ((i, i, 1),) for i in range(states))
    return written("from,to,p\n", (edge for edges in steps for edge in edges))


def entangled(states: int) -> str:
    return written("from,to,p\n", ((i, (i + 1 + step) % states, 1) for i in range(states)
                                   for step in {0, *SOURCE.integers(states, size=3)})) + " --normalize"


def draws(chains: int, length: int, variables: int) -> str:
    write_draws(Path("draws.h5"), chains, length, variables, 0.5)
    return "draws.h5"


def data(rows: int) -> str:
    return written("x,y\n", np.c_[SOURCE.normal(size=rows), SOURCE.integers(2, size=rows)].tolist())


def density(size: int) -> str:
    terms = "".join(f"-cosh(x{i})" for i in range(size))
    return " ".join(f"--var x{i}" for i in range(size)) + f" --log-density={terms}"


def run_file(points: int) -> str:
    timed([PROGRAM, *f"ising --size 7x5 --beta 0.1:0.6:{points} --draws 2000 --output run.h5 --overwrite".split()])
    return "run.h5"


def picture(rows: int) -> str:
    black = (np.arange(53) > 20) ^ (SOURCE.random((rows, 53)) < 0.15)
    Path("noisy.txt").write_text("".join("".join(".#"[int(pixel)] for pixel in row) + "\n" for row in black))
    return "noisy.txt"


# The sizes of the three jobs, and the command for a size. A command that begins with a path is an example's.
JOBS: dict[str, tuple[tuple[int, int, int], Callable[[int], str]]] = {
    "ising, 211 x N": ((3, 199, 1999), lambda n: f"ising --size 211x{n} --beta 0.35 --thin 2 --draws 2000"),
    "ising, critical 53 x N": ((7, 53, 523), lambda n: f"ising --size 53x{n} --beta 0.4407 --draws 2000"),
    "ising, cold 3 x N": ((11, 1009, 10007), lambda n: f"ising --size 3x{n} --beta 1 --draws 2000"),
    "ising, one free 31 x 37 x N": ((2, 41, 409),
                                    lambda n: f"ising --size 31x37x{n} --beta 0.2 --boundary free --chains 1 --thin 2"),
    "ising, 211 x N, correlation length": (
        (3, 199, 1999), lambda n: f"ising --size 211x{n} --beta 0.35 --thin 2 --draws 2000 --correlation-length"),
    "ising, N chains": ((1, 1000, 10000), lambda n: f"ising --size 13x11 --chains {n} --draws 200"),
    "ising, N points": ((2, 20, 200), lambda n: f"ising --size 13x11 --beta 0.1:0.5:{n} --draws 2000"),
    "ising, N tempered points": ((2, 20, 200),
                                 lambda n: f"ising --size 13x11 --beta 0.3:0.5:{n} --draws 1000 --tempering"),
    "table, sparse N x 40": ((3, 50, 500), lambda n: f"table {table(n, 40, 0.1)} --samples 1e5"),
    "table, lopsided N x 2": ((3, 300, 3000), lambda n: f"table {table(n, 2, 1000)} --samples 1e5"),
    "table, N strata": ((2, 200, 2000), lambda n: f"table {strata('stratum', n)} --samples 1e5"),
    "table, N tables": ((2, 1000, 10000), lambda n: f"table {strata('table', n)}"),
    "table, N dense tables": ((2, 50, 500), lambda n: f"table {strata('table', n, 'abc', 100)}"),
    "table, pivots on N x 5": ((3, 11, 101), lambda n: f"table {table(n, 5, 20)} --sampler pivot --samples 1e5"),
    "sample, N rows": ((3, 300, 3000), lambda n: f"sample --data {data(n)} --var a --var b --draws 1000 "
                       "--log-density=-a^2-b^2 --log-likelihood y*(a+b*x)-log1pexp(a+b*x)"),
    "sample, N variables": ((1, 3, 30), lambda n: f"sample {density(n)}"),
    "simulate, N chains": ((1, 1000, 10000),
                           lambda n: f"simulate --var x --step x=poisson(1+x/2) --chains {n} --draws 500"),
    "markov, path of N": ((5, 100_003, 1_000_003), lambda n: f"markov {path(n)}"),
    "markov, N x N entries": ((3, 947, 2999), lambda n: f"markov {dense(Path(), n)}"),
    "markov, N entangled states": ((5, 10_007, 100_003), lambda n: f"markov {entangled(n)}"),
    "markov, N x N grid, target": ((3, 173, 547), lambda n: f"markov {grid(Path(), n)} --target 7"),
    "markov, N x N grid, simulated": ((3, 173, 547), lambda n: f"markov {grid(Path(), n)} --simulate --draws 1000"),
    "analyze, one chain of N": ((101, 1_000_003, 10_000_019), lambda n: f"analyze {draws(1, n, 1)}"),
    "analyze, N chains": ((3, 1000, 10000), lambda n: f"analyze {draws(n, 101, 10)}"),
    "analyze, N variables, report": ((1, 1000, 10000), lambda n: f"analyze {draws(3, 701, n)} --report r.html"),
    "analyze, CSV of N rows": ((20, 300_000, 3_000_000), lambda n: f"analyze {data(n)}"),
    "analyze, N points, report": ((2, 20, 200), lambda n: f"analyze {run_file(n)} --report r.html"),
    "status, N points": ((2, 20, 200), lambda n: f"status {run_file(n)}"),
    "C++, N chains": ((1, 1000, 10000), lambda n: f"/arch --chains {n} --draws 500"),
    "C++, N points": ((2, 20, 200), lambda n: f"/arch --alpha 0:0.3:{n}"),
    "C++, picture of 53 x N": ((2, 53, 523), lambda n: f"/restore --picture {picture(n)} --draws 300"),
}


def main() -> None:
    print_header(["job", "N", "seconds", "MB", "growth"])
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, (sizes, command) in JOBS.items():
            if sys.argv[1:] and not any(word in name for word in sys.argv[1:]):
                continue
            runs = []
            for size in sizes:
                first, *rest = shlex.split(command(size))
                program = [f"{Path(PROGRAM).parent}/examples{first}"] if first[0] == "/" else [PROGRAM, first]
                runs.append(timed([*program, *rest]))
            print_row(name, ", ".join(map(str, sizes)), ", ".join(f"{run.seconds:.2f}" for run in runs),
                      ", ".join(f"{run.megabytes:.0f}" for run in runs), f"{runs[2].seconds / runs[1].seconds:.1f}")


if __name__ == "__main__":
    main()
