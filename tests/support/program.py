"""Runs the program as a user would."""
import json
import os
import shlex
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
PROGRAM = os.environ.get("ERGODIC", str(ROOT / "build/ergodic"))

IS_SANITIZED = "ERGODIC_SANITIZED" in os.environ
PATIENCE = 10 if IS_SANITIZED else 1
unsanitized = pytest.mark.skipif(IS_SANITIZED, reason="sanitizers need more address space")


def start(arguments, ranks=0, prefix="", **options):
    launcher = f"mpirun -n {ranks} --bind-to none" if ranks else ""
    return subprocess.Popen([*shlex.split(f"{prefix} {launcher}"), PROGRAM, *shlex.split(arguments)], text=True,
                            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def finish(process, status=0):
    try:
        output, errors = process.communicate(timeout=120 * PATIENCE)
    finally:
        process.terminate()
    assert status is None or process.returncode == status, errors
    return subprocess.CompletedProcess(process.args, process.returncode, output, errors)


def run(arguments, status=0, **options):
    return finish(start(arguments, **options), status)


def result(arguments, **options):
    return json.loads(run(f"{arguments} --json", **options).stdout)


def refusal(arguments, status=2, **options):
    ended = run(arguments, status, **options)
    assert ended.stdout == ""
    return ended.stderr


def wait_until(condition, seconds=60):
    end = time.monotonic() + seconds * PATIENCE
    while not condition():
        assert time.monotonic() < end, "waited too long"
        time.sleep(0.02)


def committed(path):
    return result(f"status {path}")["draws"] if os.path.exists(path) else 0


def ranks_of(process):
    """The processes that do the work of one that `start` started."""
    children = [int(pid) for task in Path(f"/proc/{process.pid}/task").iterdir()
                for pid in (task / "children").read_text().split()]
    return children if "mpirun" in process.args else [process.pid]


def draws(path):
    with h5py.File(path) as file:
        return np.array([file["posterior"][name][...] for name in json.loads(file.attrs["variables"])])


def bits(path):
    """The draws and the final state of the chains."""
    with h5py.File(path) as file:
        return draws(path).tobytes(), file["checkpoint/state"][file["checkpoint/commits"][()] % 2].tobytes()


def uninterrupted(arguments):
    run(f"{arguments} --output whole.h5 --overwrite")
    return bits("whole.h5")
