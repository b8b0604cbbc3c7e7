#!/usr/bin/python3
"""Times `ergodic analyze` on one core, beside ArviZ's summary and R posterior's summarise_draws.

Ours is the whole command. The peers are timed inside their process, around the one call, with the draws in memory. The
draws are autoregressions. `--arviz` is a Python that has ArviZ; without it, or without R's posterior, that peer is left
out.
"""
import argparse
import math
import subprocess
import tempfile
from pathlib import Path

import h5py  # type: ignore
import numpy as np

from timing import PROGRAM, print_header, print_row, timed

ARVIZ = """import arviz, h5py, sys, time
draws = arviz.convert_to_dataset({"x": h5py.File(sys.argv[1])["posterior/x"][...]})
arviz.summary(arviz.convert_to_dataset({"x": draws.x.values[:, :50, :1]}))
start = time.perf_counter()
arviz.summary(draws)
print(time.perf_counter() - start)"""

R = """library(posterior); a <- commandArgs(TRUE); d <- as.numeric(a[2:3])
x <- as_draws_array(array(readBin(a[1], "double", prod(d)), c(d[2], d[1], 1)))
cat(system.time(summarise_draws(x, mean, sd, mcse_mean, ess_mean, ess_bulk, ess_tail, rhat, median,
                                quantile2))[["elapsed"]])"""

# Chains, draws, variables, correlation, and whether the peers are timed.
CASES = [(64, 100_000, 1, 0.9, True), (4, 1000, 1000, 0.5, True), (64, 100_000, 1, 0.999, False),
         (1, 3_000_001, 1, 0.5, False),
         (10_000, 31, 10, 0.5, False), (4, 1000, 10_000, 0.5, False), (4, 1000, 40_000, 0.5, False)]


def write_draws(path: Path, chains: int, length: int, variables: int, correlation: float) -> None:
    source = np.random.default_rng(1)
    with h5py.File(path, "w") as file:
        dataset = file.create_dataset("posterior/x", (chains, length, variables), "f8")
        step = max(1, 10**7 // (length * variables))
        for first in range(0, chains, step):
            draws = source.standard_normal((min(step, chains - first), length, variables))
            for power in range(int(math.log2(min(length, 40 / (1 - correlation)))) + 1):
                draws[:, 2**power:] += correlation ** 2**power * draws[:, :-2**power]
            dataset[first:first + step] = draws


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arviz")
    parser.add_argument("--without-r", action="store_true")
    parser.add_argument("--cases", type=int, nargs="*", default=range(len(CASES)))
    arguments = parser.parse_args()
    has_r = not arguments.without_r and subprocess.run("Rscript -e 'library(posterior)'", shell=True,
                                                       capture_output=True).returncode == 0
    print_header(["chains x draws", "variables", "correlation", "seconds", "MB", "ArviZ: seconds", "times ours",
                  "posterior: seconds", "times ours"])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "draws.h5"
        for chains, length, variables, correlation, with_peers in (CASES[case] for case in arguments.cases):
            write_draws(path, chains, length, variables, correlation)
            ours = timed([PROGRAM, "analyze", path, "--json"], repeats=3 if with_peers else 1)
            peers: list[object] = [""] * 4
            if with_peers and arguments.arviz:
                seconds = float(timed([arguments.arviz, "-c", ARVIZ, path]).output)
                peers[:2] = seconds, seconds / ours.seconds
            if with_peers and has_r and variables == 1:
                with h5py.File(path) as file:
                    file["posterior/x"][...].tofile(path.with_suffix(".raw"))
                seconds = float(timed(["Rscript", "-e", R, path.with_suffix(".raw"), chains, length]).output)
                peers[2:] = seconds, seconds / ours.seconds
            print_row(f"{chains} x {length}", variables, correlation, ours.seconds, round(ours.megabytes), *peers)


if __name__ == "__main__":
    main()
