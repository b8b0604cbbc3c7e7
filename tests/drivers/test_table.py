import math
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from program import PROGRAM, finish, refusal, result, run, start, wait_until

STATISTICS = ["pearson", "g2", "fisher"]
LARGE = "31 22 17 25 12 / 18 30 24 15 21 / 22 19 33 20 14 / 15 24 18 29 23"
NO_DIAGONAL = "NA 7 1 / 2 NA 6 / 8 1 NA"


def write(table, name="t.csv"):
    Path(name).write_text("".join(",".join(row.split()) + "\n" for row in table.split("/")))
    return name


def write_long(tables, key, name="long.csv"):
    Path(name).write_text(f"row,col,{key},count\n" + "".join(
        f"r{i},c{j},k{k},{count}\n" for k, table in enumerate(tables) for i, row in enumerate(table.split("/"))
        for j, count in enumerate(row.split())))
    return name


def text_of(counts):
    return " / ".join(" ".join(map(str, row)) for row in counts)


@pytest.mark.parametrize("statistic", STATISTICS)
@pytest.mark.parametrize("table, p", [
    ("2 5 6 / 281 278 277", 0.463356324285), ("277 6 / 281 2 / 278 5", 0.463356324285), ("30 1 / 2 40", 5.26416665e-17),
    ("15 0 0 / 0 15 0 / 0 0 15", 1.12160057e-19), ("5 0 2 / 0 0 0 / 1 0 6 / 3 0 3", 0.110204810669),
    ("1501000 1499000 / 1499000 1501000", 0.102642267), ("12 4 / 5 11", 0.031952388265), (NO_DIAGONAL, 0.002104987144),
    ("4 9 2", 1)])
def test_known_p_values(table, p, statistic):
    command = f"table {write(table)} --statistic {statistic} --seed 1"
    exact = result(command)
    assert (exact["method"], exact["p_kind"], exact["mcse"]) == ("exact", "exact", 0)
    assert exact["p_value"] == pytest.approx(p, rel=2e-8, abs=0)
    for sampler in ["pivot"] + ["direct"] * ("NA" not in table):
        found = result(f"{command} --sampler {sampler} --samples 99999")
        assert found["reliable"]
        if p < 1e-9:
            assert found["is_bound"] and found["p_value"] == 1e-5 and found["interval"][0] == 0
        else:
            assert abs(found["p_value"] - p) <= 4.5 * found["mcse"]


def test_a_table_too_large_to_enumerate_is_sampled():
    for statistic, p in zip(STATISTICS, [0.00935, 0.01212, 0.01202]):
        found = result(f"table {write(LARGE)} --statistic {statistic} --samples 1e6 --seed 2")
        assert (found["method"], found["p_kind"], found["samples"]) == ("direct", "valid", 10**6)
        assert abs(found["p_value"] - p) < 4.5 * math.hypot(found["mcse"], 0.00004)
    assert "too many tables" in refusal("table t.csv --sampler exact")


def test_statistics_and_degrees_of_freedom():
    for file, observed, df in [(write("5 0 2 / 0 0 0 / 1 0 6 / 3 0 3", "a.csv"), 4.704185, 2),
                               (write_long(["6 1 / 2 5", "3 4 / 0 0", "4 2 / 1 5"], "stratum"), 7.752381, 2)]:
        found = result(f"table {file}")
        assert (found["observed"], found["df"]) == (pytest.approx(observed), df)
        assert found["warnings"][0]["code"] == "dropped"
    assert found["p_value"] == pytest.approx(0.041993360175)
    assert result(f"table {write(NO_DIAGONAL)}")["observed"] == pytest.approx(11.630838)
    assert "structural zeros" in refusal("table t.csv --sampler direct")
    tea = result(f"table {write('3 1 / 1 3')} --statistic fisher")
    assert tea["observed"] == pytest.approx(-math.log(16 / 70))


def test_counts_past_32_bits():
    found = result(f"table {write('3000050000 2999950000 / 2999950000 3000050000')}")
    assert found["method"] == "exact" and found["p_value"] == pytest.approx(found["asymptotic_p"], rel=1e-3)


def test_threads_and_ranks_share_many_tables_and_the_tables_their_time():
    tables = [text_of(counts) for counts in np.random.default_rng(1).poisson([[[2]], [[90]]] * 15, (30, 3, 3))]
    command = f"table {write_long(tables, 'table')} --seed 1"
    found = result(f"{command} --threads 1")
    assert [(t["method"], t["samples"]) for t in found["tables"]] == [("exact", 0), ("direct", 100_000)] * 15
    assert result(f"{command} --threads 3") == result(command, ranks=2) == found


def test_a_signal_ends_a_long_enumeration():
    process = start(f"table {write_long([LARGE] * 20_000, 'table')} --output run.h5 --threads 1")
    wait_until(lambda: os.path.exists(".run.h5.lock"))
    time.sleep(0.3)
    process.send_signal(signal.SIGINT)
    assert "SIGINT before the run began" in finish(process, 75).stderr
    assert os.listdir() == ["long.csv"]


def test_many_tables_are_adjusted():
    tables = ["9 1 / 1 9", "8 2 / 2 8", "7 3 / 2 8", "5 5 / 5 5"]
    files = " ".join(write(table, f"{i}.csv") for i, table in enumerate(tables))
    for found in result(f"table {files}"), result(f"table {write_long(tables, 'table')}"):
        assert [t["p_benjamini_hochberg"] for t in found["tables"]] == pytest.approx(
            [0.00437334, 0.04602828, 0.09303802, 1], rel=1e-5)
        assert found["tables"][1]["p_holm"] == pytest.approx(3 * found["tables"][1]["p_value"])


@pytest.mark.parametrize("options", ["--sampler direct", "--besag-clifford --thin 3"])
def test_valid_p_values_are_valid_under_the_null(options):
    source = np.random.default_rng(1)
    tables = [text_of(source.poisson(np.outer([3, 5, 9], [1, 2, 1.5]))) for _ in range(2000)]
    found = result(f"table {write_long(tables, 'table')} {options} --samples 39 --seed 1")["tables"]
    assert {table["p_kind"] for table in found} == {"valid"}
    p = np.array([table["p_value"] for table in found])
    for level in 0.025, 0.05, 0.2, 0.5:
        assert level / 4 < np.mean(p <= level + 1e-12) < level + 3.5 * math.sqrt(level * (1 - level) / len(p))


@pytest.mark.parametrize("table, options", [
    ("9 4 7 / 3 8 6 / 5 5 12", "--sampler direct --target-error p_value=0.01"),
    ("NA 7 2 3 / 2 NA 3 7 / 1 5 NA 9", "--sampler pivot --thin 2 --samples 2e4")])
def test_intervals_cover(table, options):
    p = result(f"table {write(table)} --sampler exact")["p_value"]
    found = result(f"table {write_long([table] * 500, 'table')} {options} --seed 1")["tables"]
    assert all(t["reliable"] and t["p_kind"] == "estimate" for t in found)
    assert 0.92 < np.mean([t["interval"][0] <= p <= t["interval"][1] for t in found]) < 0.985


def test_a_chain_that_has_not_mixed_says_so():
    found = result(f"table {write(LARGE)} --sampler pivot --thin 1 --samples 2000 --seed 1")
    assert not found["reliable"] and found["warnings"][0]["code"] == "not-converged"


@pytest.mark.parametrize("sampler", ["direct", "pivot"])
def test_layouts_and_extension_change_nothing(sampler):
    command = f"table {write(LARGE)} --sampler {sampler} --seed 3"
    whole = result(f"{command} --samples 50003 --threads 1", prefix="env ERGODIC_SIMD=scalar")
    run(f"{command} --samples 1001 --output a.h5", ranks=3)
    run(f"{command} --samples 20001 --output a.h5 --resume --max-time 0", status=75)
    assert result(f"{command} --samples 50003 --output a.h5 --resume", ranks=2) == whole == result("analyze a.h5")
    assert whole["samples"] == 50003
    write(LARGE.replace("31", "32"))
    assert "contents of the table have changed" in refusal(f"{command} --output a.h5 --resume")


def test_files_stay_small_and_pool():
    parts = [result(f"table {write(LARGE)} --samples {n} --seed {n} --output {n}.h5") for n in (999, 5_000_000)]
    assert os.path.getsize("5000000.h5") < 150_000
    pooled = result("analyze 999.h5 5000000.h5 999.h5")
    assert pooled["p_value"] == (1 + sum(part["extreme"] for part in parts)) / (1 + 5_000_999)
    assert [warning["code"] for warning in pooled["warnings"]] == ["duplicate-run"]
    exact = result(f"table {write('3 1 / 1 3')} --output exact.h5")
    assert result("analyze exact.h5") == exact and result("status exact.h5")["finished"]


def test_a_target_goes_by_the_interval():
    found = result(f"table {write('15 0 0 / 0 15 0 / 0 0 15')} --sampler direct --target-error p_value=1e-5 --seed 1")
    assert 2e-5 < found["interval"][1] <= 2 * 1.96e-5


@pytest.mark.parametrize("text, options", [
    ("12,4,7\n5,11,2\n", ""), ("12 4 7\n 5 11 2", ""), ("a,b,c\n12,4,7\n5,11,2\n", ""), ("x,12,4,7\ny,5,11,2\n", ""),
    ("\ufeffSurvey, 2nd wave\r\n\r\n;a;b;c\r\nx;12;4;7\r\n;;;\r\ny;5;11;2,0\r\n", ""),
    ("Counts\nrow\t1\t2\t3\n1\t12\t4\t7\n2\t5\t11\t2\n", ""), ('"a" "b" "c"\n"1" 12 4 7\n"2" 5 11 2\n', ""),
    (",a,b,c,Total\nx,12,4,7,23\ny,5,11,2,18\nTotal,17,15,9,41\n", "--totals drop"),
    ("dose,a,b,c\n1,12,4,7\n2,5,11,2\n", "--labels both"), (",,a,b,c\n,x,12,4,7\n,y,5,11,2\n", ""),
    ("row,col\n" + "row,col\n".join(f"{cell}\n" * count for cell, count in {
        "x,a": 12, "x,b": 4, "x,c": 7, "y,a": 5, "y,b": 11, "y,c": 2}.items()), ""),
    ("2019,2020,2021\n12,4,7\n5,11,2\n", "--labels columns"),
    ("row,a,b,c\n,12,4,7\n,5,11,2\n", ""),
    ("Count,COL,Row\n10,a,x\n4,b,x\n7,c,x\n5,a,y\n11,b,y\n2,c,y\n2,a,x\n", ""),
    ('"","Sex","Eye","Freq"\n1,x,a,12\n2,y,a,5\n3,x,b,4\n4,y,b,11\n5,x,c,7\n6,y,c,2\n', ""),
    ("id,sex,eye\n0,x,\n" + "".join(f"1,{cell}\n" * count for cell, count in {
        "x,a": 12, "x,b": 4, "x,c": 7, "y,a": 5, "y,b": 11, "y,c": 2}.items()), "--row sex --col Eye")])
def test_forms_of_input(text, options):
    Path("form.csv").write_bytes(text.encode())
    found, clean = result(f"table form.csv {options}"), result(f"table {write('12 4 7 / 5 11 2')}")
    assert (found["p_value"], found["df"]) == (clean["p_value"], 2)


@pytest.mark.parametrize("text", ["2019,2020,2021\n12,4,7\n5,11,2\n", "1990,12,4\n2000,5,11\n2010,7,2\n",
                                  "Survey,2024\n12,4\n5,11\n"])
def test_numbers_that_could_be_labels_are_not_guessed(text):
    Path("form.csv").write_text(text)
    assert "--labels" in refusal("table form.csv")


def test_standard_input():
    ended = subprocess.run([PROGRAM, "table", "-"], input="3,1\n1,3\n", text=True, capture_output=True)
    assert "0.485714" in ended.stdout


@pytest.mark.parametrize("text, cause", [
    ("7.9,1.9\n2.9,6.9\n", "line 1, column 1: 7.9"), (",a,b\nx,1,2\ny,3,-4\n", "line 3 ('y'), column 'b'"),
    ("1,2,3\n4,5\n6,7,8\n", "line 2 has 2 cells"), ("12,4,16\n5,11,16\n17,15,32\n", "row '3' (line 3) and column '3'"),
    ("12,4,16\n5,11,16\n", "totals in column '3'"), (",a,b\nx,1,2\ny,,4\n", "the cell is empty"),
    ("1,2\n3,4\n1O,5\n", "'1O' is not a number"), ("dose,a,b\n1,12,4\n2,5,11\n3,7,7\n", "--labels both"),
    ("a;b\n1.200;3\n4;5\n", "not a whole number"), ("row,col,count\na,b,x\n", "line 2"), ("", "no numbers"),
    ("1e13,1\n1,1\n", "limit")])
def test_bad_tables_are_refused_by_cause(text, cause):
    Path("bad.csv").write_text(text)
    assert cause in refusal("table bad.csv")
