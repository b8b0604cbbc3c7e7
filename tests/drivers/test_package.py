"""The C++ examples, built as a user would against the installed package."""
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from program import PROGRAM, ROOT, bits, result


def call(*words, status=0):
    ended = subprocess.run([str(word) for word in words], text=True, capture_output=True)
    assert ended.returncode == status, ended.stdout + ended.stderr
    return ended.stdout + ended.stderr * (status != 0)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    call("cmake", "--install", Path(PROGRAM).parent, "--prefix", folder / "prefix")
    cache = (Path(PROGRAM).parent / "CMakeCache.txt").read_text().splitlines()
    compiler = [f"-D{line}" for line in cache if line.startswith(("CMAKE_CXX_COMPILER:", "CMAKE_CXX_FLAGS:"))]
    call("cmake", "-S", ROOT / "examples", "-B", folder, f"-DCMAKE_PREFIX_PATH={folder}/prefix",
         "-DCMAKE_BUILD_TYPE=Release", *compiler)
    call("cmake", "--build", folder, "--parallel", os.cpu_count())
    return folder


def points(*words):
    return json.loads(call(*words, "--seed", 1, "--json"))["points"]


def assert_mean(point, name, mean):
    found = point["variables"][name]
    assert found["reliable"] and abs(found["mean"] - mean) < 4.5 * found["mcse_mean"]


def test_a_minimal_model_scans_and_meets_a_target(built):
    found = points(built / "arch", "--alpha", "0.1,0.25", "--target-error", "x2=0.004", "--output", "a.h5")
    for point, alpha in zip(found, (0.1, 0.25)):
        assert point["parameters"] == {"alpha": alpha} and point["variables"]["x2"]["mcse_mean"] <= 0.004
        assert_mean(point, "x2", 1 / (1 - alpha))
    assert result("analyze a.h5")["points"] == found
    assert "--alpha" in call(built / "arch", "--alpha", 0.2, "--output", "a.h5", "--resume", status=2)
    assert "diverged" in call(built / "arch", "--alpha", 4, status=1)
    assert "weight of the last squared value (default 0.3)" in call(built / "arch", "--help")


def test_the_kernels_on_a_density(built):
    point, = points(built / "gaussian", "--draws", 4000)
    assert_mean(point, "ends", 0.9**9)
    assert point["variables"]["x5"]["sd"] == pytest.approx(1, abs=0.03)


def test_an_own_proposal_on_a_state_that_grows(built):
    point, = points(built / "own_proposal", "--thin", 20, "--output", "whole.h5")
    assert_mean(point, "count", 5)
    assert_mean(point, "sum", 10 / 3)
    points(built / "own_proposal", "--thin", 20, "--output", "parts.h5", "--draws", 77)
    resumed = points("mpirun", "-n", 2, built / "own_proposal", "--thin", 20, "--output", "parts.h5", "--resume",
                     "--draws", 10000)
    assert resumed == [point] and bits("parts.h5") == bits("whole.h5")


def write_picture(black):
    Path("noisy.txt").write_text("".join("".join(".#"[int(pixel)] for pixel in row) + "\n" for row in black))


def test_restoration_has_the_exact_marginals(built):
    seen = np.array([[1, 1, 0, 0], [1, 0, 1, 0], [1, 1, 0, 1]])
    write_picture(seen)
    black = (np.arange(2**12)[:, None] >> np.arange(12) & 1).reshape(-1, 3, 4)
    unequal = abs(np.diff(black, axis=1)).sum(axis=(1, 2)) + abs(np.diff(black, axis=2)).sum(axis=(1, 2))
    weights = np.exp(-2 * 0.5 * unequal) * (0.15 / 0.85) ** (black != seen).sum(axis=(1, 2))
    found = points(built / "restore", "--beta", 0.5, "--chains", 64, "--draws", 2000)[0]["averages"]["black"]
    assert np.all(abs(found["mean"] - weights @ black.reshape(-1, 12) / weights.sum()) < 4.5 * np.array(found["mcse"]))


def test_restoration_mends_a_picture(built):
    y, x = np.mgrid[:60, :80]
    truth = (np.hypot(x - 30, y - 30) < 20) ^ (x > 55)
    write_picture(truth ^ (np.random.default_rng(1).random(truth.shape) < 0.15))
    call(built / "restore", "--draws", 200, "--seed", 1, "--output", "a.h5")
    restored = np.array([list(line) for line in Path("restored.txt").read_text().split()]) == "#"
    assert np.mean(restored != truth) < 0.025
    write_picture(truth)
    assert "contents of --picture" in call(built / "restore", "--output", "a.h5", "--resume", status=2)


def test_a_missing_function_gets_a_short_error(built):
    source = (ROOT / "examples/arch.cpp").read_text()
    Path("bad.cpp").write_text(source.replace("void step(", "void stepp("))
    include = built / "prefix/include"
    message = call("c++", "-std=c++20", "-fsyntax-only", f"-I{include}", f"-I{include}/ergodic", "bad.cpp", status=1)
    assert "the model needs void step(State&, ergodic::Random&) const" in message and len(message.splitlines()) < 12
