#!/usr/bin/python3
"""Times the cluster updates on one core, and compares `--update auto` with each single update.

A yardstick is as for ising_cpu.py. Effective samples per second are for the whole command, with its default warm-up and
thinning; where that takes too long, for what a time limit leaves of it.
"""
import argparse
import json
import math
from typing import Optional

from timing import PROGRAM, print_header, print_row, timed

CRITICAL = {2: 0.44069, 3: 0.22165}
SIZES = ["64x64", "1024x1024", "33x33", "1000x1000", "37x5000", "16x16x16", "100x100x100"]
CASES = [(f"{side}x{side}", beta) for side in (16, 32, 64, 256, 1024) for beta in (0.3, 0.44069, 0.6)] + [
    (f"{side}x{side}x{side}", beta) for side in (16, 32, 64) for beta in (0.15, 0.22165, 0.3)]
UPDATES = ["heat-bath", "metropolis", "swendsen-wang", "wolff"]


def sides_of(size: str) -> list[int]:
    return [int(side) for side in size.split("x")]


def speed(yardstick: Optional[str]) -> None:
    unit = 1 / float(timed([yardstick, 4096, 0.4, 200]).output.split()[-1]) if yardstick else math.nan
    print_header(["size", "Swendsen-Wang: ns per site", "times the yardstick", "Wolff: ns per flipped spin",
                  "times the yardstick"])
    for size in SIZES:
        sites = math.prod(sides_of(size))
        thin = max(1, 10**5 // sites)
        steps = thin * (4 * 10**8 // (sites * thin))
        command = [PROGRAM, "ising", "--size", size, "--beta", CRITICAL[len(sides_of(size))], "--chains", 1, "--seed",
                   1,
                   "--warmup", 0, "--thin", thin, "--draws", steps // thin, "--json", "--update"]
        per_site = timed([*command, "swendsen-wang"]).seconds / (steps * sites) * 1e9
        wolff = timed([*command, "wolff"])
        point = json.loads(wolff.output)["points"][0]
        per_spin = wolff.seconds / (point["clusters"] * point["mean_cluster_size"]) * 1e9
        print_row(size, per_site, round(per_site / unit, 0), per_spin, round(per_spin / unit, 0))


def rates(size: str, beta: float, update: str, seconds: float) -> tuple[str, list[float]]:
    """What the update came to, and its effective samples per second; 0 where they are too few to count."""
    chains = 8 if math.prod(sides_of(size)) < 10**5 else 2
    run = timed([PROGRAM, "ising", "--size", size, "--beta", beta, "--update", update, "--chains", chains, "--seed", 1,
                 "--draws", "1e6", "--max-time", seconds, "--json"], statuses=(0, 75))
    point = json.loads(run.output)["points"][0]
    sizes = [point["variables"][name]["ess_mean"] or 0 for name in ("energy", "abs_magnetization")]
    name = point["update"] + (f" + {point['heat_bath_sweeps']} sweeps" if "heat_bath_sweeps" in point else "")
    return name, [value / run.seconds if value > 20 else 0 for value in sizes]


def efficiency(seconds: float) -> None:
    print_header(["size", "beta", "auto", "energy: ESS/s", "share of the best", "order: ESS/s", "share of the best"])
    for size, beta in CASES:
        is_slow = beta in CRITICAL.values() and math.prod(sides_of(size)) > 10**4
        limit = seconds * (math.prod(sides_of(size)) ** 0.5 / 30 if is_slow else 1)
        name, ours = rates(size, beta, "auto", limit)
        # Local updates have no chance at a large critical lattice, nor one update against itself.
        others = [rates(size, beta, update, limit)[1] for update in UPDATES
                  if update != name and not (limit > 10 * seconds and update in UPDATES[:2])]
        best = [max(column) for column in zip(*others)]
        print_row(size, str(beta), name, *(cell for mine, theirs in zip(ours, best)
                                           for cell in (round(mine), f"{mine / max(theirs, 1e-9):.0%}")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["speed", "efficiency"])
    parser.add_argument("--yardstick")
    parser.add_argument("--seconds", type=float, default=1)
    arguments = parser.parse_args()
    if "speed" in arguments.parts:
        speed(arguments.yardstick)
    if "efficiency" in arguments.parts:
        efficiency(arguments.seconds)


if __name__ == "__main__":
    main()
