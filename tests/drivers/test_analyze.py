"""`analyze` on other programs' draws, its questions, and its files."""
import csv
import html
import io
import math
import os
import re
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest

from program import refusal, result, run


def autoregression(shape, correlation=0.5, seed=1):
    draws = np.random.default_rng(seed).standard_normal(shape)
    for i in range(1, shape[1]):
        draws[:, i] = correlation * draws[:, i - 1] + math.sqrt(1 - correlation**2) * draws[:, i]
    return draws


def write_csv(name="d.csv", first_chain=0, **variables):
    with open(name, "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["chain", "draw", *variables])
        for chain, columns in enumerate(zip(*variables.values()), first_chain):
            writer.writerows([chain, draw, *row] for draw, row in enumerate(zip(*columns)))
    return name


def point_of(arguments, **options):
    return result(f"analyze {arguments}", **options)["points"][0]


def messages(point):
    return {warning["code"]: warning["message"] for warning in point["warnings"]}


def test_every_format_gives_the_same_figures():
    draws = autoregression((2, 300, 2, 3))
    columns = {f"t{i}{j}": draws[..., i, j] for i in (0, 1) for j in (0, 1, 2)}
    clean = list(point_of(write_csv(**columns))["variables"].values())

    with h5py.File("a.nc", "w") as file:
        group = file.create_group("posterior")
        theta = group.create_dataset("theta", data=draws.transpose(1, 2, 0, 3), chunks=(50, 1, 1, 2),
                                     compression="gzip")
        axes = {"draw": range(300), "sex": ["f", "m"], "chain": [0, 1], "age": [7, 8, 9]}
        for axis, (name, labels) in enumerate(axes.items()):
            group[name] = labels
            group[name].make_scale(name)
            theta.dims[axis].attach_scale(group[name])
    found = point_of("a.nc")["variables"]
    assert list(found)[:4] == ["theta[f,7]", "theta[f,8]", "theta[f,9]", "theta[m,7]"] and list(found.values()) == clean

    for chain, rows in enumerate(draws.reshape(2, 300, 6).tolist()):
        lines = [",".join(map(repr, row)) for row in rows]
        Path(f"plain{chain}.txt").write_text("\n".join(lines).replace(",", "  "))
        Path(f"stan{chain}.csv").write_text(
            "# model = m\n#     save_warmup = 1\nlp__,divergent__,"
            + ",".join(f"t.{i}.{j}" for i in (1, 2) for j in (1, 2, 3))
            + "\n0,1,9,9,9,9,9,9\n# Adaptation terminated\n# 1, 1\n"
            + "".join(f"{row[0] + 1!r},0,{line}\n" for row, line in zip(rows, lines)) + "# \n#  Elapsed Time: 1 s\n")
    assert list(point_of("plain0.txt plain1.txt")["variables"].values()) == clean
    stan = point_of("stan0.csv stan1.csv")["variables"]
    assert list(stan)[:3] == ["lp__", "t[1,1]", "t[1,2]"] and list(stan.values())[1:] == clean


def test_one_column_with_decimal_commas():
    Path("d.csv").write_text("x\n0,5\n-1,05\n2\n3,25\n")
    assert point_of("d.csv")["variables"]["x"]["mean"] == pytest.approx(1.175)
    Path("d.csv").write_text("x\n0,5\n1,5\n3,25\n")
    assert "decimals or separate two columns" in refusal("analyze d.csv")


def test_unequal_chains_keep_every_draw_and_repeats_count_once():
    draws = autoregression((3, 2000))
    chains = [draws[0], draws[1], draws[2, :700]]
    point = point_of(write_csv(x=chains))
    assert point["total_draws"] == 4700
    assert point["variables"]["x"]["mean"] == pytest.approx(np.concatenate(chains).mean())
    again = point_of(f"d.csv {write_csv('part.csv', 7, x=[draws[1, :900]])} d.csv")
    assert again["variables"] == point["variables"] and "chain 7 of 'part.csv'" in messages(again)["duplicate-run"]
    assert "'y'" in refusal(f"analyze d.csv {write_csv('other.csv', x=chains, y=chains)}")
    rare = [[0] * 99 + [1], [0] * 100, [0] * 100]
    assert point_of(write_csv(x=rare))["chains"] == 3


def test_faults_in_the_draws_are_named():
    draws = autoregression((4, 1000))
    frozen, broken = draws.copy(), draws.copy()
    frozen[2], broken[1, 17] = 0.1, np.inf
    write_csv(first_chain=1, fine=draws, frozen=frozen, broken=broken, constant=0 * draws,
              antithetic=autoregression((4, 1000), -0.9))
    Path("d.csv").write_text(re.sub(r"^(\d),999,", r"\1,1005,", Path("d.csv").read_text(), flags=re.M))
    point = point_of("d.csv")
    found = {(warning["variable"], warning["code"]): warning["message"] for warning in point["warnings"]}
    assert "chain 3 never moves" in found["frozen", "stuck-chain"]
    assert "chain 2, draw 17" in found["broken", "non-finite"]
    assert "constant" in found["constant", "too-few-draws"] and point["variables"]["constant"]["ess_bulk"] is None
    assert "capped" in found["antithetic", "ess-capped"] and "from 998 to 1005" in found[None, "draw-gaps"]
    assert [variable["reliable"] for variable in point["variables"].values()] == [True, False, False, False, True]
    assert point_of(write_csv(x=[np.linspace(0, 3, 1000) + draws[0]]))["variables"]["x"]["rhat"] > 1.1


def test_selecting_discarding_and_deriving():
    draws = autoregression((4, 3000, 3)) + [2, 5, 0]
    write_csv(**{"a[1]": draws[..., 0], "a[2]": draws[..., 1], "b": draws[..., 2]})
    point = point_of("d.csv --select b --discard 1000 --derive 'r = a[1] / a[2]' --derive 'wild = 1 / b'")
    assert list(point["variables"]) == ["b"] and point["draws"] == 2000
    means = draws[:, 1000:].mean(axis=(0, 1))
    assert point["derived"]["r"]["value"] == pytest.approx(means[0] / means[1])
    assert not point["derived"]["wild"]["reliable"]
    assert point["derived"]["r"]["mcse"] == pytest.approx(math.sqrt(3 / 8000 * (1 + 0.4**2)) / 5, rel=0.35)
    for selection in "a", "a*", "'a[1],a[2]'":
        assert list(point_of(f"d.csv --select {selection}")["variables"]) == ["a[1]", "a[2]"]
    assert "'c' is not one of" in refusal("analyze d.csv --select c")
    assert "unknown name 'c'" in refusal("analyze d.csv --derive r=c")


def write_many(draws):
    with h5py.File("many.h5", "w") as file:
        file["posterior/x"] = draws


def test_p_values_cover_despite_autocorrelation():
    write_many(autoregression((4, 4000, 400), 0.8))
    questions = " ".join(f"--p-value x[{i}]>=2" for i in range(400))
    found = point_of(f"many.h5 {questions} --p-value x[0]<=-9")["p_values"]
    right = math.erfc(2 / math.sqrt(2)) / 2
    assert 0.92 < np.mean([p["interval"][0] < right < p["interval"][1] for p in found[:-1]]) < 0.99
    assert found[-1]["is_bound"] and found[-1]["p_value"] == 1 / 16001 and found[-1]["interval"][1] > 10 / 16001


def test_many_short_chains():
    draws = autoregression((1024, 5, 300), 0.9)
    write_many(draws)
    found = list(point_of("many.h5 --superchains 16")["variables"].values())
    nested = draws[..., 0].reshape(16, 64, 5)
    within = nested.mean(axis=2).var(axis=1, ddof=1).mean() + nested.var(axis=2, ddof=1).mean()
    assert found[0]["rhat_nested"] == pytest.approx(math.sqrt(1 + nested.mean(axis=(1, 2)).var(ddof=1) / within))
    assert np.mean([v["reliable"] for v in found]) > 0.95
    assert 0.93 < np.mean([abs(v["mean"]) < 1.96 * v["mcse_mean"] for v in found]) < 0.995
    write_many(draws[..., 0] + np.repeat(np.linspace(-1, 1, 16), 64)[:, None])
    assert "nested R-hat" in messages(point_of("many.h5 --superchains 16"))["not-converged"]


def test_threads_and_ranks_share_the_variables():
    write_many(autoregression((3, 201, 37)))
    assert point_of("many.h5 --threads 1") == point_of("many.h5 --threads 2", ranks=3)
    assert "is not one of" in refusal("analyze many.h5 --select y", ranks=2)


def rendered(path):
    """The page as Chromium has built it."""
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
             "--disable-component-update", "--disable-sync",
             "--user-data-dir=browser"] + ["--no-sandbox"] * (os.geteuid() == 0)
    return subprocess.run(["chromium", *flags, "--dump-dom", Path(path).absolute().as_uri()], text=True, timeout=60,
                          capture_output=True, check=True).stdout


@pytest.mark.parametrize("read", [
    pytest.param(lambda path: Path(path).read_text(), id="file"),
    pytest.param(rendered, marks=pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium"))])
def test_names_stay_text(read):
    draws = autoregression((2, 500))
    names = ["<script>document.title='run'</script>", "=1+1", 'a,"b"', "</svg><img src=x>"]
    run(f"analyze {write_csv(**{name: draws + i for i, name in enumerate(names)})} --report r.html --csv s.csv")
    page = read("r.html")
    assert "<script" not in page and "<img" not in page and names[0] in html.unescape(page)
    assert page.count("<svg") == 16
    assert page.index('class="verdict') < page.index("<table") < page.index("<svg")
    rows = list(csv.DictReader(open("s.csv")))
    assert [row["name"] for row in rows] == [names[0], "'=1+1", *names[2:]]
    assert float(rows[1]["mean"]) == pytest.approx(draws.mean() + 1)
    assert list(csv.DictReader(io.StringIO(run("analyze d.csv --csv").stdout))) == rows
    assert "exists" in refusal("analyze --csv d.csv s.csv") and "exists" in refusal("analyze s.csv --report d.csv")


def test_reports_of_scans_and_tables():
    run("ising --size 6x6,12x12 --beta 0.40:0.48:3 --draws 3000 --seed 1 --output scan.h5")
    run("analyze scan.h5 --report scan.html")
    page = Path("scan.html").read_text()
    assert all(word in page for word in ("Binder crossings", "crossings</span>", "exact</span>", 'class="band"'))
    Path("t.csv").write_text(",<b>,y,z\nu,9,4,7\nv,3,8,6\n")
    for sampler in "exact", "direct":
        run(f"table t.csv --sampler {sampler} --output t.h5 --overwrite")
        assert run("analyze t.h5 --report t.html --csv").stdout.startswith("name,p_value")
        assert "Null distribution" in (page := Path("t.html").read_text()) and "<b>" not in page


def test_a_report_stays_small():
    write_many(autoregression((8, 200, 6000)))
    run("analyze many.h5 --report r.html")
    assert os.path.getsize("r.html") < 5e6 and "are left out" in Path("r.html").read_text()
