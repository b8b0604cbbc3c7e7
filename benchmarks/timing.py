"""What the benchmarks share: timing whole commands, and printing Markdown tables."""
import os
import statistics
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


def timed(command: Sequence[object], repeats: int = 1, statuses: Sequence[int] = (0,)) -> Timed:
    """Runs a command on one core; of several runs, the one of median time."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                              text=True, env=os.environ | ONE_CORE) as process:
            assert process.stdout
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) not in statuses:
            raise SystemExit(f"failed: {' '.join(map(str, command))}")
        runs.append(Timed(time.perf_counter() - start, usage.ru_maxrss / 1000, output))
    return statistics.median_low(runs)  # type: ignore[type-var]


def print_row(*cells: object) -> None:
    print("| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |",
          flush=True)


def print_header(names: Iterable[str]) -> None:
    names = list(names)
    print()
    print_row(*names)
    print("|" + "---|" * len(names))
