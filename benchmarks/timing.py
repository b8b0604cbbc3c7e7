"""What the benchmarks share: timing whole commands, and printing Markdown tables."""
import os
import subprocess
import time
from pathlib import Path
from typing import Iterable, NamedTuple, Sequence

PROGRAM = os.environ.get("ERGODIC", str(Path(__file__).parents[1] / "build/ergodic"))
ONE_CORE = {name: "1" for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")}


class Timed(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    errors: str


def timed(command: Sequence[object], repeats: int = 1, statuses: Sequence[int] = (0,)) -> Timed:
    """Runs a command on one core; of several runs, the one of median time."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        # GNU time, since a child of this process would count our memory as its own.
        ended = subprocess.run(["/usr/bin/time", "-f", "%M", *map(str, command)], capture_output=True, text=True,
                               env=os.environ | ONE_CORE)
        if ended.returncode not in statuses:
            raise SystemExit(f"failed: {' '.join(map(str, command))}\n{ended.stderr}")
        runs.append(Timed(time.perf_counter() - start, int(ended.stderr.split()[-1]) / 1000, ended.stdout,
                          ended.stderr))
    return sorted(runs)[(repeats - 1) // 2]


def print_row(*cells: object) -> None:
    print("| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |",
          flush=True)


def print_header(names: Iterable[str]) -> None:
    names = list(names)
    print()
    print_row(*names)
    print("|" + "---|" * len(names))
