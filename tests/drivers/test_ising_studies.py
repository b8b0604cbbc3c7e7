"""Cluster updates, tempering and what is made of scans, through the command line."""
import math
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest

from program import bits, refusal, result, run, uninterrupted

ONSAGER = math.log(1 + math.sqrt(2)) / 2


def exact(shape, beta, field=0.0):
    """By enumeration of a torus. The correlation length is along the last side."""
    sites = math.prod(shape)
    spins = (2 * (np.arange(2**sites)[:, None] >> np.arange(sites) & 1) - 1).reshape(-1, *shape).astype(np.int8)
    m = spins.sum(axis=(1, 2)) / sites
    e = -sum((spins * np.roll(spins, 1, axis)).sum(axis=(1, 2)) for axis in (1, 2)) / sites - field * m
    weights = np.exp(-beta * sites * e)
    wave = abs(spins.sum(axis=1) @ np.exp(2j * np.pi * np.arange(shape[1]) / shape[1])) ** 2 / sites

    def mean(values):
        return weights @ values / weights.sum()

    ratio = sites * (mean(m**2) - mean(m)**2) / mean(wave)
    return {"energy": mean(e), "abs_magnetization": mean(abs(m)), "log_partition": math.log(weights.sum()) / sites,
            "specific_heat": beta**2 * sites * (mean(e**2) - mean(e)**2),
            "susceptibility": beta * sites * (mean(m**2) - mean(abs(m))**2),
            "binder": 1 - mean(m**4) / (3 * mean(m**2)**2),
            "correlation_length": math.sqrt(max(ratio - 1, 0)) / (2 * math.sin(math.pi / shape[1]))}


def score(figure, right):
    assert figure.get("reliable", True)
    return abs(figure.get("value", figure.get("mean")) - right) / figure.get("mcse", figure.get("mcse_mean"))


@pytest.mark.parametrize("options", [
    "--size 200x200 --beta 0.44 --update swendsen-wang --chains 1 --field 0.001",
    "--size 37x41x43 --beta 0.22 --boundary free --update swendsen-wang --chains 1",
    "--size 3x30001 --beta 0.9 --chains 1", "--size 25x25x25 --beta 0.2217 --chains 3",
    "--size 9x7 --beta -0.4 --field 0.2 --update wolff --chains 3",
    "--size 12x12,40x40 --beta 0.40:0.48:5 --tempering --chains 1 --correlation-length",
    "--size 9x9 --beta 0.5:0.3:4 --tempering --update wolff --chains 2 --field 0.02",
    "--size 10x10 --beta 0.45 --log-partition --chains 2 --warmup 2",
    "--size 2048x512 --beta 0.3 --chains 1 --correlation-length"])
def test_the_same_bits_on_any_layout_interrupted_or_not(options):
    command = f"ising {options} --seed 1 --snapshot s.png" + " --warmup 21" * ("warmup" not in options)
    whole = uninterrupted(f"{command} --draws 40 --threads 1")
    picture, summary = Path("s.png").read_bytes(), result("analyze whole.h5")
    run(f"{command} --draws 9 --threads 3 --output parts.h5", prefix="env ERGODIC_SIMD=scalar")
    run(f"{command} --draws 40 --threads 2 --output parts.h5 --resume", ranks=3)
    assert bits("parts.h5") == whole and Path("s.png").read_bytes() == picture
    assert result("analyze parts.h5") == summary


@pytest.mark.parametrize("update", ["heat-bath", "single-site", "swendsen-wang", "wolff"])
def test_the_correlation_length(update):
    for field in 0, 0.1:
        point = result(f"ising --size 3x5 --beta 0.3 --field {field} --update {update} --correlation-length --seed 1")
        found = point["points"][0]["derived"]["correlation_length"]
        assert score(found, exact((3, 5), 0.3, field)["correlation_length"]) < 4.5


@pytest.mark.parametrize("betas, field", [("0,0.17,0.6", 0), ("-0.5,0.3", 0.2), ("1.5", 0.01)])
def test_the_log_partition_function(betas, field):
    found = result(f"ising --size 3x4 --beta={betas} --field {field} --log-partition --draws 2000 --seed 1")["points"]
    assert len(found) == len(betas.split(","))
    for point in found:
        figure, right = point["derived"]["log_partition"], exact((3, 4), point["parameters"]["beta"], field)
        assert abs(figure["value"] - right["log_partition"]) <= 4.5 * figure["mcse"] + 1e-15 < 1e-3
        assert figure["reliable"]


def test_the_log_partition_function_across_the_critical_point_to_a_target():
    point = result("ising --size 48x48 --beta 0.55 --log-partition --target-error log_partition=3e-5 --seed 1")
    figure = point["points"][0]["derived"]["log_partition"]
    assert score(figure, figure["exact"]) < 4.5 and 1e-5 < figure["mcse"] <= 3e-5


@pytest.mark.parametrize("options", ["", "--tempering"])
def test_reweighting_matches_enumeration(options):
    run(f"ising --size 4x4 --beta 0.2:0.5:4 --field 0.05 {options} --seed 1 --output scan.h5")
    found = result("analyze scan.h5 --reweight 0.23,0.35,0.48")
    curve = found["reweighted"][0]
    for i, beta in enumerate(curve["beta"]):
        right = exact((4, 4), beta, 0.05)
        for name in "energy", "abs_magnetization", "specific_heat", "susceptibility", "binder":
            assert abs(curve[name]["value"][i] - right[name]) < 4.5 * curve[name]["mcse"][i]
    assert curve["energy"]["mcse"][1] < found["points"][1]["variables"]["energy"]["mcse_mean"]
    assert "no overlapping histograms" in refusal("analyze scan.h5 --reweight 0.51")
    if options:
        assert found["points"][0]["round_trips"] > 100
        assert all(0.3 < point["swap_rate"] < 0.9 for point in found["points"][:-1])


def test_reweighting_does_not_cross_a_gap():
    found = result("ising --size 64x64 --beta 0.2,0.21,0.35,0.36 --draws 1000 --seed 1 --output scan.h5")
    assert [(curve["beta"][0], curve["beta"][-1]) for curve in found["reweighted"]] == [(0.2, 0.21), (0.35, 0.36)]
    assert found["reweighting_gaps"] == [{"size": "64x64", "from": 0.21, "to": 0.35}]
    assert "beta 0.3;" in refusal("analyze scan.h5 --reweight 0.3")


def test_the_critical_point():
    found = result("ising --size 6x6,12x12,24x24 --beta 0.42:0.46:3 --draws 30000 --seed 1")
    assert len(found["crossings"]) == 2
    critical = found["critical"]
    assert score(critical["beta"], ONSAGER) < 4.5 and critical["beta"]["mcse"] < 1e-3
    assert score(critical["binder"], 0.61069) < 4.5
    assert "crossings" not in result("ising --size 6x6,12x12,24x24 --beta 0.6,0.61 --draws 1000 --seed 1")


def test_the_default_is_right_on_a_cold_strip():
    point = result("ising --size 4x400 --beta 1 --seed 1")["points"][0]
    assert point["update"] == "swendsen-wang"
    assert score(point["variables"]["energy"], point["variables"]["energy"]["exact"]) < 4.5


def read_png(path):
    data = Path(path).read_bytes()
    width, height = struct.unpack(">II", data[16:24])
    at, packed = 8, b""
    while at < len(data):
        size = int.from_bytes(data[at:at + 4], "big")
        packed += data[at + 8:at + 8 + size] * (data[at + 4:at + 8] == b"IDAT")
        at += size + 12
    rows = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(height, width + 1).astype(int)
    image = np.zeros((height + 1, width + 1), int)
    for y, (kind, *row) in enumerate(rows):
        for x, value in enumerate(row):
            left, up, corner = image[y + 1, x], image[y, x + 1], image[y, x]
            nearest = min((left, up, corner), key=lambda known: abs(left + up - corner - known))
            image[y + 1, x + 1] = (value + [0, left, up, (left + up) // 2, nearest][kind]) % 256
    return image[1:, 1:]


@pytest.mark.parametrize("update", ["heat-bath", "single-site", "swendsen-wang"])
def test_a_snapshot_shows_the_last_draw(update):
    found = result(f"ising --size 70x45 --beta 0.4 --update {update} --chains 1 --draws 1 --snapshot s.png --seed 1")
    spins = read_png("s.png") // 255 * 2 - 1
    assert spins.shape == (45, 70)
    energy = -sum((spins * np.roll(spins, 1, axis)).mean() for axis in (0, 1))
    assert energy == pytest.approx(found["points"][0]["variables"]["energy"]["mean"])


def test_a_large_snapshot_is_downsampled():
    run("ising --size 3000x30 --beta 0.1 --chains 1 --draws 1 --snapshot s.png")
    image = read_png("s.png")
    assert image.shape == (10, 1000) and len(np.unique(image)) == 10


@pytest.mark.parametrize("options, cause", [
    ("--tempering", "two or more betas"), ("--tempering --beta 0.3,0.5,0.4", "rising or falling"),
    ("--size 50000x50000 --update wolff", "32 bits"), ("--beta 0.44 --device gpu", "--update heat-bath"),
    ("--beta 1e20 --log-partition", "too far"), ("--snapshot missing/s.png", "cannot write")])
def test_refusals(options, cause):
    assert cause in refusal(f"ising {options}")
