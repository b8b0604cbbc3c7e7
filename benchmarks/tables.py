#!/usr/bin/python3
"""Times `ergodic table --sampler direct` on one core, beside R's chisq.test and SciPy's random_table.

Ours is the whole command. The peers are timed inside their process, around the one call. Every timing is scaled until
it takes a second or more. The files are matrices with labels; without any, made-up tables of several shapes are used.
"""
import argparse
import csv
import random
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Callable

from timing import PROGRAM, print_header, print_row, timed

R = """a <- commandArgs(TRUE); x <- as.matrix(read.csv(a[1], row.names = 1)); x <- x[rowSums(x) > 0, colSums(x) > 0]
cat(system.time(chisq.test(x, simulate.p.value = TRUE, B = as.numeric(a[2])))[["elapsed"]])"""

SCIPY = """import csv, sys, time, numpy as np, scipy.stats
x = np.array([row[1:] for row in csv.reader(open(sys.argv[1]))][1:], dtype=int)
law, count = scipy.stats.random_table(x.sum(1), x.sum(0)), int(sys.argv[2])
start = time.perf_counter()
piece = max(1, 10**6 // x.size)
for done in range(0, count, piece):
    law.rvs(min(piece, count - done), method=sys.argv[3])
print(time.perf_counter() - start)"""

SHAPES = [(3, 3, 30), (2, 40, 400), (7, 5, 900), (13, 11, 2000), (6, 6, 50_000), (31, 17, 40_000), (3, 4, 2_000_000),
          (200, 150, 3000)]


def made_up(folder: Path) -> list[Path]:
    """Tables whose margins are uneven."""
    source = random.Random(1)
    for rows, columns, total in SHAPES:
        weights = [[source.lognormvariate(0, 0.7) for _ in range(side)] for side in (rows, columns)]
        counts = [[0] * columns for _ in range(rows)]
        for row, column in zip(*(source.choices(range(len(w)), w, k=total) for w in weights)):
            counts[row][column] += 1
        with open(folder / f"{rows}x{columns}_n{total}.csv", "w", newline="") as file:
            csv.writer(file).writerows([["row", *(f"c{j}" for j in range(columns))],
                                        *([f"r{i}", *row] for i, row in enumerate(counts))])
    return sorted(folder.iterdir(), key=lambda path: path.stat().st_size)


def nanoseconds(seconds_for: Callable[[int], float], count: int) -> float:
    while (seconds := seconds_for(count)) < 1:
        count = int(count * min(1.3 / max(seconds, 1e-3), 300))
    return seconds / count * 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--without-scipy", action="store_true")
    arguments = parser.parse_args()
    print_header(["table", "ns per table", "G2", "Fisher", "R", "times R", "SciPy", "times SciPy"])
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for file in arguments.files or made_up(Path(folder)):
            command = [PROGRAM, "table", file, "--sampler", "direct", "--statistic"]
            ours = [nanoseconds(lambda count: timed([*command, name, "--samples", count]).seconds, 200_000)
                    for name in ("pearson", "g2", "fisher")]
            in_r = nanoseconds(lambda count: float(timed(["Rscript", "-e", R, file, count]).output), 2000)
            total = sum(int(cell) for row in list(csv.reader(file.open()))[1:] for cell in row[1:])
            methods = [] if arguments.without_scipy else ["patefield"] + ["boyett"] * (total <= 5000)
            in_scipy = min((nanoseconds(lambda count: float(timed([sys.executable, "-c", SCIPY, file, count,
                                                                   m]).output),
                                        5000) for m in methods), default=float("nan"))
            ratios.append(in_r / ours[0])
            print_row(file.stem, *(round(time) for time in ours), round(in_r), ratios[-1], f"{in_scipy:.0f}",
                      in_scipy / ours[0])
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f} times R.")


if __name__ == "__main__":
    main()
