#!/usr/bin/env python3
"""Times whole `ergodic ising` commands on the CPU and prints Markdown tables.

A yardstick is any program that takes `SIDE BETA SWEEPS` and prints its updates per nanosecond last. With one, each
case is timed right after it and is shown as a ratio too.
"""
import argparse
import math
import os
import re
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Optional, Sequence

MPI_ENVIRONMENT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}


@dataclass(frozen=True)
class Case:
    size: str
    chains: int = 1
    options: str = ""
    target: Optional[float] = None
    thin: int = 0

    @property
    def sides(self) -> list[int]:
        return [int(side) for side in self.size.split("x")]

    def command(self, program: str, updates: float) -> tuple[list[str], float]:
        """A command of about so many updates, and their exact number."""
        thin = self.thin or (100 if max(self.sides) < 256 else 10)
        per_draw = math.prod(self.sides) * self.chains * thin
        draws = max(2, round(updates / per_draw))
        beta = {1: 0.7, 2: 0.4, 3: 0.2}[len(self.sides)]
        words = f"ising --size {self.size} --beta {beta} --chains {self.chains} --thin {thin} --draws {draws}"
        update = "" if "--update" in self.options else "--update heat-bath"
        return [program, *f"{words} --warmup 0 --seed 1 {update} {self.options}".split()], per_draw * draws


SHAPES = [
    Case("1024x1024", 8, target=1), Case("4096x4096", target=1), Case("32768x32768", target=1),
    Case("1000x1000", 8, target=0.5), Case("250x250", 8, target=0.5), Case("1021x1021", 8, target=0.5),
    Case("1024x1024", 8, "--boundary free", 0.5), Case("250x250", 8, "--boundary free", 0.5),
    Case("64x64", 8, target=0.5), Case("33x33", 512, target=0.5),
    Case("256x256x256", target=0.4), Case("100x100x100", 8, target=0.4), Case("32x32x32", 8, target=0.4),
    Case("1024x1024", 8, "--field 0.1", 0.4), Case("128x128x128", 8, "--field 0.1", 0.4),
    Case("1024x1024", 8, "--update metropolis"), Case("1000000", 8), Case("4x100000", 8), Case("64x64"),
    Case("64x64", 8, "--boundary free"), Case("16x16", 8),
]


def seconds_for(*commands: Sequence[str]) -> float:
    """Runs the commands at the same time."""
    start = time.perf_counter()
    running = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                                env=os.environ | MPI_ENVIRONMENT) for command in commands]
    if any([process.wait() for process in running]):
        raise SystemExit(f"failed: {' '.join(commands[0])}")
    return time.perf_counter() - start


def table(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


@dataclass
class Bench:
    program: str
    yardstick: Optional[str]
    updates: float
    repeats: int
    cores: list[int]

    def rate(self, case: Case, workers: str = "--threads 1", launcher: str = "", scale: int = 1) -> float:
        command, updates = case.command(self.program, scale * self.updates)
        return updates / seconds_for([*launcher.split(), *command, *workers.split()]) / 1e9

    def yardstick_rate(self) -> float:
        if not self.yardstick:
            return math.nan
        return float(subprocess.check_output([self.yardstick, "4096", "0.4", "100"]).split()[-1])

    def shapes(self) -> None:
        table("size", "chains", "options", "updates/ns", "yardstick", "ratio", "target")
        for case in SHAPES:
            pairs = [(self.yardstick_rate(), self.rate(case)) for _ in range(self.repeats)]
            theirs, ours = (statistics.median(rates) for rates in zip(*pairs))
            row(case.size, case.chains, case.options, f"{ours:.1f}", f"{theirs:.1f}", f"{ours / theirs:.2f}",
                case.target or "")

    def measuring(self) -> None:
        table("size", "extra time of --thin 1 over --thin 100")
        for case in Case("1024x1024", 8), Case("4096x4096"), Case("16384x16384"):
            ratios = [self.rate(replace(case, thin=100), scale=3) / self.rate(replace(case, thin=1), scale=3)
                      for _ in range(self.repeats)]
            row(case.size, f"{statistics.median(ratios) - 1:.0%}")

    def scaling(self) -> None:
        table("size", "chains", "cores", "separate processes, updates/ns", "threads", "ranks")
        for cores in self.cores:
            for case in Case("1024x1024", 8 * math.ceil(cores / 8)), Case("4096x4096"), Case("16384x16384"):
                command, updates = case.command(self.program, self.updates)
                rates = [(cores * updates / seconds_for(*[[*command, "--threads", "1"]] * cores) / 1e9,
                          self.rate(case, f"--threads {cores}", scale=cores),
                          self.rate(case, launcher=f"mpirun -n {cores} --use-hwthread-cpus", scale=cores))
                         for _ in range(self.repeats)]
                apart, threads, ranks = (statistics.median(column) for column in zip(*rates))
                row(case.size, case.chains, cores, f"{apart:.1f}", f"{threads / apart:.0%}", f"{ranks / apart:.0%}")

    def commits(self) -> None:
        table("size", "chains", "commits", "seconds each", "share of the run")
        for case in Case("1024x1024", 8), Case("16384x16384"):
            with tempfile.TemporaryDirectory(dir=".") as folder:
                command, _ = case.command(self.program, 15 * self.updates)
                start = time.perf_counter()
                log = subprocess.run([*command, "--threads", "1", "--output", f"{folder}/run.h5"],
                                     capture_output=True, text=True, check=True).stderr
                seconds = time.perf_counter() - start
            count, spent = map(float, re.findall(r"commits: (\d+) in (\S+) s", log)[0])
            row(case.size, case.chains, int(count), f"{spent / count:.3f}", f"{spent / seconds:.2%}")

    def footprint(self) -> None:
        table("figure", "value")
        tiny = [self.program, *"ising --size 4x4 --draws 100".split()]
        row("a tiny run", f"{1000 * statistics.median(seconds_for(tiny) for _ in range(21)):.0f} ms")
        command, _ = Case("32768x32768", thin=1).command(self.program, 0)
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        kibibytes = os.wait4(process.pid, 0)[2].ru_maxrss
        row("peak memory on 32768x32768", f"{kibibytes * 8192 / 32768**2:.2f} bits per spin")


def main() -> None:
    parts = ["shapes", "measuring", "scaling", "commits", "footprint"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=parts, help=f"any of {', '.join(parts)}")
    parser.add_argument("--program", default=str(Path(__file__).parents[1] / "build/ergodic"))
    parser.add_argument("--yardstick")
    parser.add_argument("--updates", type=float, default=2e10, help="per command and core")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--cores", type=int, nargs="+", default=[2], help="for scaling")
    options = parser.parse_args()
    bench = Bench(options.program, options.yardstick, options.updates, options.repeats, options.cores)
    for part in options.parts:
        getattr(bench, part)()


if __name__ == "__main__":
    main()
