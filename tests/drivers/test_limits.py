"""Past each limit of docs/limits.md, a command is refused within 1 GB and five seconds of processor time."""
from pathlib import Path

import h5py
import pytest

from program import refusal, unsanitized

pytestmark = unsanitized
CAP = f"prlimit --as={1 << 30} --cpu=5 env OMP_NUM_THREADS=1"


def ring(states):
    return "from,to,p\n" + "".join(f"{i},{(i + 1) % states},.5\n{i},{i},.5\n" for i in range(states))


@pytest.mark.parametrize("command, cause", [
    ("ising --chains 1000001", "limit"), ("ising --chains 1e6 --beta 0:1:10000 --output run.h5", "memory"),
    ("ising --beta 0:1:10000 --size 4,8", "limit"), ("ising --size 1e5x1e5 --update wolff", "at most"),
    ("ising --size 4e4x4e4 --update swendsen-wang", "memory"), ("ising --size 4e4x4e4 --update single-site", "memory"),
    ("ising --size 2e9 --chains 1 --correlation-length", "memory"),
    ("simulate --var x --step x=1 --chains 1e6 --draws 1e6", "memory"),
])
def test_options(command, cause):
    assert cause in refusal(command, prefix=CAP)


@pytest.mark.parametrize("command, text, cause", [
    ("table", lambda: "row,col\n" + "".join(f"a{i},b{i}\n" for i in range(100_000)), "cells"),
    ("table", lambda: "table,row,col\n" + "".join(f"t{i},a,b\n" for i in range(100_001)), "tables"),
    ("table --sampler exact", lambda: ("9," * 99 + "9\n") * 100, "enumerate"),
    ("sample --var x --config", lambda: "log-density = " + "(" * 100_000, "deeply"),
    ("sample --var a0 --log-density a60 --config", lambda: "".join(f"let = a{i + 1}=a{i}+a{i}\n" for i in range(60)),
     "terms"),
    ("sample --log-density 0 --config", lambda: "".join(f"var = x{i}\n" for i in range(1001)), "1000 variables"),
    ("simulate --step x0=1 --config", lambda: "".join(f"var = x{i}\n" for i in range(100_000)), "limit"),
    ("markov", lambda: "%%MatrixMarket matrix array real general\n900000000 900000000\n1\n", "limit"),
    ("markov --steps 5", lambda: ring(5000), "at most"), ("markov --steps 1e15 --start 1", lambda: ring(5000), "limit"),
    ("markov --convergence", lambda: ring(5000), "at most"), ("markov --dot=-", lambda: ring(60_000), "at most"),
])
def test_text(command, text, cause):
    Path("input").write_text(text())
    assert cause in refusal(f"{command} input", prefix=CAP)


@pytest.mark.parametrize("shape, cause", [((4, 10**10), "limit"), ((10**9, 10), "limit"), ((4, 10**8), "memory"),
                                          ((4, 100, 10**5, 10**5), "limit")])
def test_arrays(shape, cause):
    with h5py.File("draws.h5", "w") as file:
        file.create_dataset("x", shape, "f8", chunks=True)
    assert cause in refusal("analyze draws.h5", prefix=CAP)
