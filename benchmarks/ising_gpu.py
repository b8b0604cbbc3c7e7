#!/usr/bin/env python3
"""Times the sampling loop of `ergodic ising --device gpu` with --thin 10, and prints a Markdown table.

The peer is the program `cuIsing` from the folder `optimized` of NVIDIA/ising-gpu.
"""
import argparse
import math
import re
import statistics
import subprocess
from dataclasses import replace
from pathlib import Path

from ising_cpu import Case, row, table

CASES = [
    Case("65536x65536"), Case("128x128", 4096), Case("1024x1024x1024"), Case("60001x60001"),
    Case("65536x65536", 1, "--boundary free"), Case("65536x65536", 1, "--field 0.1"),
    Case("65536x65536", 1, "--update metropolis"), Case("4096x4096", 8), Case("1024x1024", 8),
    Case("1024x1024", 512), Case("33x33", 65536), Case("32x32x32", 4096), Case("128x128", 4096, "--field 0.1"),
]


def peer_rate(program: str) -> float:
    output = subprocess.check_output([program, *"-x 65536 -y 65536 -n 128 -a 1.0".split()], text=True)
    return float(re.findall(r"(\S+) flips/ns", output)[0])


def sampling_rate(program: str, case: Case, seconds: float) -> float:
    """From the line that ends the sampling. The summary that follows is not waited for."""
    command, _ = replace(case, thin=10).command(program, 1e16)
    with subprocess.Popen([*command, "--device", "gpu", "--max-time", str(seconds)], stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, text=True) as process:
        for line in process.stderr or []:
            if found := re.search(r"updates in .*, (\S+) updates/ns", line):
                process.kill()
                return float(found[1])
    raise SystemExit(f"failed: {' '.join(command)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=str(Path(__file__).parents[1] / "build/ergodic"))
    parser.add_argument("--peer")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=2, help="per command")
    options = parser.parse_args()

    peer = statistics.median(peer_rate(options.peer) for _ in range(options.repeats)) if options.peer else math.nan
    table("size", "chains", "options", "updates/ns", f"times the peer's {peer:.0f} on 65536x65536")
    for case in CASES:
        ours = statistics.median(sampling_rate(options.program, case, options.seconds) for _ in range(options.repeats))
        row(case.size, case.chains, case.options, f"{ours:.0f}", f"{ours / peer:.2f}")


if __name__ == "__main__":
    main()
