"""`sample` and `simulate`, and the examples that use them."""
import math
import shutil
from pathlib import Path

import numpy as np
import pytest

from program import ROOT, bits, refusal, result, run, uninterrupted

KERNELS = ["adaptive", "random-walk", "independence", "slice"]
ARCH = "simulate --var x --observe 'x2 = x^2' --seed 1 --step 'x = sqrt(1 + a * x^2) * normal(0, 1)' --let a="


def point_of(command):
    return result(command)["points"][0]


def assert_means(point, **means):
    for name, mean in means.items():
        found = point["variables"][name]
        assert found["reliable"], point["warnings"]
        assert abs(found["mean"] - mean) < 4.5 * found["mcse_mean"], name


def codes(point, variable):
    return {warning["code"] for warning in point["warnings"] if warning["variable"] == variable}


def example(command, name):
    for file in (ROOT / "examples").glob(f"{name}.*"):
        shutil.copy(file, ".")
    return result(f"{command} --config {name}.ini --seed 1")


@pytest.mark.parametrize("kernel", KERNELS)
def test_bounded_and_integer_variables(kernel):
    point = point_of(f"sample --kernel {kernel} --var g:0:inf --var b=0.5:0:1 --var k=3:0:inf --var d:1:6 "
                     "--var n:-inf:2 --integer k,d --seed 1 --observe 'six = d == 6' --observe 'b2 = b^2' "
                     "--log-density "
                     "'2*log(g) - g - 0.5*log(b) + 2*log(1-b) + k*log(4) - lgamma(k+1) + log(d) + n'")
    assert_means(point, g=3, b=1 / 7, b2=0.75 / (3.5 * 4.5), k=4, d=91 / 21, six=6 / 21, n=1)


@pytest.mark.parametrize("kernel", KERNELS)
def test_scales_from_a_millionth_to_a_million(kernel):
    point = point_of(f"sample --kernel {kernel} --var a --var b --var c --var d:0:inf --draws 4000 --seed 1 "
                     "--log-density '-((a-1)/1e-6)^2/2 - (b/1e6)^2/2 - (c-1e6)^2/2 - d*1e6'")
    assert_means(point, a=1, b=0, c=1e6, d=1e-6)
    assert [point["variables"][name]["sd"] for name in "abcd"] == pytest.approx([1e-6, 1e6, 1, 1e-6], rel=0.1)


def test_a_curved_density_and_a_planted_bias():
    command = "sample --var x --var y --seed 1 --log-density '-x^2/2 - (y - x^2 - {})^2/2'"
    assert_means(point_of(command.format(0)), x=0, y=1)
    with pytest.raises(AssertionError):
        assert_means(point_of(command.format(0.15)), y=1)


def test_near_modes_are_bridged_and_far_ones_are_not_converged():
    modes = "sample --var x --log-density 'logaddexp(-(x-d)^2/2, -(x+d)^2/2)' --seed 1 --let d="
    assert_means(point_of(f"{modes}10"), x=0)
    point = point_of(f"{modes}100")
    assert "not-converged" in codes(point, "x") and not point["variables"]["x"]["reliable"]


def test_heavy_tails_have_no_error_bar():
    cauchy = "sample --var x --log-density=-log(1+x^2) --observe 'angle = atan(x)' --seed 1"
    point = point_of(cauchy)
    assert "heavy-tails" in codes(point, "x") and "heavy-tails" not in codes(point, "angle")
    assert "+- ?" in run(cauchy).stdout


def test_arch():
    found = example("simulate", "arch")
    assert_means(found["points"][0], x=0, x2=1.5 / 0.8)
    for name, value in ("a", 0.2), ("b", 1.5):
        assert abs(found["drift"][name] - value) < 4.5 * found["drift"][f"{name}_mcse"] < 0.02 * value
    assert "heavy-tails" in codes(point_of(ARCH + "0.9"), "x2")
    assert "heavy-tails" in codes(point_of(ARCH + "3 --draws 2000"), "x")
    assert "step " in (message := refusal(ARCH + "4", status=1)) and "diverged" in message


def test_gibbs_integral_and_regression():
    assert_means(example("simulate", "gibbs")["points"][0], p=0.9 / 1.5, z=0.8)
    assert_means(example("simulate", "integral")["points"][0], area=math.pi, tail=math.erfc(5 / math.sqrt(2)) / 2)
    point = example("sample", "regression")["points"][0]
    year, height = np.loadtxt("regression.csv", delimiter=",", skiprows=1).T
    (b, a), (squares,), *_ = np.polyfit(year, height, 1, full=True)
    sigma = math.sqrt(squares / 2) * math.gamma((len(year) - 3) / 2) / math.gamma((len(year) - 2) / 2)
    assert_means(point, a=a, b=b, sigma=sigma, in_2030=a + 2030 * b)


@pytest.mark.parametrize("rule, function, a, b", [
    ("--step 'x = 0.5*x + normal(0,2)'", "x^2", 0.25, 4), ("--step 'x = x + normal(0,1)'", "x^2", None, None),
    ("--step 'x = x - sign(x) + normal(0,1)'", "abs(x)", None, None),
    ("--step 'x = 0.5*x + normal(0,1)'", "log(2+x^2)", None, None),
    ("--step 'x = normal(0,1)'", "tanh(x)^2", None, None),
    ("--step 'x = (x > 0 ? 0.5 : 0.9) * x + normal(0,1)'", "x^2", 0.81, 1),
    ("--var y --step 'x = 0.6*x + 0.9*y + normal(0,1)' --step 'y = 0.2*y'", "x^2 + y^2", None, None)])
def test_drift(rule, function, a, b):
    drift = result(f"simulate --var x {rule} --drift '{function}' --draws 100 --warmup 0 --seed 1")["drift"]
    assert drift["found"] == (a is not None) and "not proof" in drift["kind"]
    assert (drift["a"], drift["b"]) == (pytest.approx(a, abs=1e-3), pytest.approx(b, rel=0.02))


def test_a_drift_without_an_intercept_at_its_limit_gets_a_steeper_line():
    drift = result("simulate --var x --step 'x = x/2 + normal(1,1)' --drift x^2 --draws 100 --seed 1")["drift"]
    assert drift["a"] == pytest.approx(0.25, abs=1e-4)
    assert drift["b"] == pytest.approx(2 + 1 / (4 * (drift["slope_for_b"] - 0.25)), rel=0.05)


@pytest.mark.parametrize("command", [
    "sample --var x:0:9 --var y --log-density 'sin(x) - (y - x)^2' --warmup 150",
    "sample --data d.csv --var m --log-likelihood '-log1p((y - m)^2) - exp(-m*y)' --kernel slice",
    "simulate --var x --var y=1 --step 'x = y' --step 'y = gamma(0.5 + poisson(40*x) % 3, 1)' --thin 3"])
def test_the_same_bits_on_any_layout_and_processor(command):
    Path("d.csv").write_text("y\n" + "".join(f"{i % 7 / 5}\n" for i in range(301)))
    command += " --seed 1 --chains 3"
    whole = uninterrupted(f"{command} --draws 300")
    run(f"{command} --draws 300 --output parts.h5 --max-time 0", status=75, ranks=2)
    run(f"{command} --draws 300 --output parts.h5 --resume",
        prefix="env ERGODIC_SIMD=scalar GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA")
    assert bits("parts.h5") == whole


def test_changed_data_is_refused_and_another_form_of_it_is_not():
    command = "sample --data d.csv --var m --log-likelihood=-(y-m)^2 --draws 50 --output a.h5 --resume"
    for text in "y,note\n1.5,a\n2,b\n", "Heights\r\n\r\nNote;Y\r\nc;1,5\r\n;2\r\n":
        Path("d.csv").write_bytes(text.encode())
        run(command)
    Path("d.csv").write_text("y\n1.5\n3\n")
    assert "contents of --data" in refusal(command)
    Path("d.csv").write_text("y,z\n1.5,1\nNA,1\n")
    assert "line 3: 'NA' in column 'y'" in refusal(command)


@pytest.mark.parametrize("options, cause", [
    ("--var x --log-density '-x^2 + z'", "unknown name 'z' (known: x), at position 8\n  -x^2 + z\n         ^"),
    ("--var x --log-density '-(x^2'", "')' is missing, at position 6"),
    ("--var x=1 --log-density 'log(x) - x'", "NaN at x = -"), ("--var x --log-density=-inf", "give a start"),
    ("--var x=5:0:1 --log-density 0", "outside its bounds"), ("--var x:1 --log-density 0", "NAME[=START]"),
    ("--var x --log-density 'normal(0,1)'", "random number"), ("--var draw --log-density=-draw^2", "cannot be named"),
    ("--var x --let a=a --log-density a", "defined by itself"), ("--var x --log-likelihood x", "need each other")])
def test_faults_are_named(options, cause):
    assert cause in refusal(f"sample {options} --seed 1")


def test_minus_infinity_is_a_rejection_and_no_integral_is_a_divergence():
    assert_means(point_of("sample --var x --log-density 'x > 40 ? 40 - x : -inf' --seed 1"), x=41)
    assert "diverged" in refusal("sample --var x --log-density x --seed 1", status=1)


GAMMAS = "".join(f" --var {x}:0:inf" for x in "abcd") + " --log-density '2*log(a*b*c*d) - a - b - c - d'"
AUTOREGRESSIONS = "".join(f" --var {x} --step '{x} = 0.8*{x} + normal(0.6, 1)'" for x in "abcd")


@pytest.mark.parametrize("command", [f"sample --kernel {name}{GAMMAS}" for name in KERNELS] + [
    f"simulate{AUTOREGRESSIONS}"])
def test_intervals_cover(command):
    """Four independent variables with mean 3, so the share has a standard error of 0.01."""
    found = [x for seed in range(120)
             for x in point_of(f"{command} --chains 4 --draws 1000 --seed {seed}")["variables"].values()]
    assert 0.915 < np.mean([abs(x["mean"] - 3) < 1.96 * x["mcse_mean"] for x in found]) < 0.985
