import os
import signal
from pathlib import Path

import pytest
from program import finish, refusal, result, run, start, unsanitized, wait_until


@pytest.mark.parametrize("options, cause", [
    ("--size 0", "--size"), ("--size 4x1", "least is 2"), ("--size 2x2x2x2", "1 to 3"), ("--size 4x", "--size"),
    ("--size 5000000x5000000", "memory"), ("--size 1e9x1e9x1e9", "memory"), ("--beta nan", "--beta: 'nan'"),
    ("--beta inf", "finite"), ("--beta 0,44", "decimal comma"), ("--beta 0.1:0.2", "FIRST:LAST:COUNT"),
    ("--temperature 0", "temperature"),
    ("--beta 1 --temperature 1", "exclude"), ("--beta 1 --beta 2", "twice"), ("--bta 1", "--bta"),
    ("--bet 1", "--bet"), ("--field --json", "field"), ("--chains 0", "--chains"), ("--draws 1.5", "whole"),
    ("--thin -1", "negative"), ("--draws 1e12 --thin 1e12", "too many steps"), ("--update gibbs", "heat-bath"),
    ("--boundary open", "periodic, free"), ("--max-time soon", "--max-time"), ("--resume", "exclude"),
    ("--target-error enrgy=1", "energy, magnetization"), ("--target-error energy=0", "above 0"),
    ("--config missing.ini", "missing.ini"), ("stray", "'stray'"), ("--device gpu --update single-site", "--update"),
])
def test_bad_input_is_named_and_harms_no_file(options, cause):
    Path("run.h5").write_text("precious")
    assert cause in refusal(f"ising --output run.h5 --overwrite {options}")
    assert os.listdir() == ["run.h5"] and Path("run.h5").read_text() == "precious"


@pytest.mark.parametrize("arguments, cause", [
    ("", "name a command"), ("izing", "'izing'"), ("analyze", "name the files"), ("analyze gone.h5", "No such file"),
    ("status", "one run file"), ("ising --resume", "needs --output"), ("ising --draws 1e12", "--output"),
    ("ising --output no/such/run.h5", "No such file"), ("ising --output . --overwrite", "not a regular file"),
    ("ising --output /proc/run.h5", "cannot write"), ("ising --output kept.h5", "--overwrite"),
    ("ising --output kept.h5 --resume", "not an ergodic run file"),
])
def test_bad_commands_and_outputs(arguments, cause):
    Path("kept.h5").write_text("precious")
    assert cause in refusal(arguments)
    assert os.listdir() == ["kept.h5"] and Path("kept.h5").read_text() == "precious"


@unsanitized
def test_draws_that_outgrow_memory_stop_the_run_and_are_summarised():
    ended = run("ising --size 4x4 --chains 32 --thin 1 --draws 1e9 --max-time 1h --threads 1", 75,
                prefix="prlimit --as=700000000")
    assert "lack of memory" in ended.stderr and "(unfinished)" in ended.stdout


def test_an_unknown_instruction_set_is_refused():
    assert "ERGODIC_SIMD" in refusal("ising", prefix="env ERGODIC_SIMD=mmx")


def test_a_config_file_gives_way_to_the_command_line():
    Path("study.ini").write_bytes(b'\xef\xbb\xbf# study\r\nSize = "6x6"\r\n\r\nbeta=0.3\r\nmax_time = 1h\r\n'
                                  b'draws = 50 # few\r\nseed=3\r\njson = no\r\n')
    expected = result("ising --size 6x6 --temperature -2 --draws 50 --seed 4")
    assert result("ising --config study.ini --temperature -2 --seed 4") == expected
    assert expected["points"][0]["parameters"]["beta"] == -0.5


@pytest.mark.parametrize("text, cause", [("sise = 4", "'sise'"), ("size 4", "name = value"), ("beta = x", "--beta")])
def test_faults_in_a_config_file(text, cause):
    Path("study.ini").write_text(text)
    message = refusal("ising --config study.ini")
    assert cause in message and "study.ini" in message


def test_a_fresh_seed_is_printed_and_repeats_the_run_and_nothing_is_written():
    command = "ising --size 6x6 --draws 50"
    first = result(command)
    assert first["seed"] != result(command)["seed"]
    assert result(f"{command} --seed {first['seed']}") == first
    assert os.listdir() == []


def test_text_marks_what_cannot_be_trusted():
    text = run("ising --size 8x8 --beta 50 --seed 1").stdout
    assert "UNRELIABLE" in text and "--draws 1000000" in text and "+- 0\n" not in text and "+- 0 " not in text
    assert "UNRELIABLE" not in run("ising --size 8x8 --seed 1").stdout


@pytest.mark.parametrize("command", ["", "ising", "analyze", "status"])
def test_help(command):
    assert run(f"{command} --help").stdout.startswith(f"Usage: ergodic {command}")


@pytest.mark.parametrize("command", ["ising --size 4x4 --snapshot", "markov p.csv --write", "markov p.csv --dot",
                                     "analyze run.h5 --csv", "analyze run.h5 --report",
                                     "ising --size 4x4 --draws 20 --output new.h5 --snapshot"])
def test_no_other_output_replaces_a_run_file(command):
    Path("p.csv").write_text("0.5,0.5\n1,0\n")
    run("ising --size 4x4 --draws 20 --output run.h5")
    name = "new.h5" if "new.h5" in command else "run.h5"
    assert "may hold draws" in refusal(f"{command} {name}")
    assert result(f"status {name}")["draws"] == 20


def test_a_matrix_is_not_written_over_any_input():
    Path("p.csv").write_text("0.5,0.5\n1,0\n")
    Path("cost.csv").write_text("1\n2\n")
    assert "replace the input" in refusal("markov p.csv --cost cost.csv --write cost.csv")


def test_a_second_interrupt_ends_a_wait_for_input():
    os.mkfifo("pipe")
    process = start("table pipe")
    with open("pipe", "w"):
        wait_until(lambda: process.send_signal(signal.SIGINT) or process.poll() is not None)
    finish(process, -signal.SIGINT)
