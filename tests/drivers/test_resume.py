import os
import random
import signal
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from program import (IS_SANITIZED, bits, committed, draws, finish, ranks_of, refusal, result, run, start,
                     uninterrupted, wait_until)

SHORT = "ising --size 12x11 --beta 0.3,0.44 --seed 2"
ENDLESS = "ising --size 200x200 --seed 2 --output run.h5 --resume --threads 1"


def test_a_larger_draw_count_extends_and_a_smaller_loses_nothing():
    expected = uninterrupted(f"{SHORT} --draws 700")
    run(f"{SHORT} --draws 100 --output run.h5 --resume")
    run(f"{SHORT.replace('--seed 2', '')} --draws 700 --output run.h5 --resume", ranks=2)
    assert bits("run.h5") == expected
    for more in "--draws 10", "":
        assert result(f"{SHORT} {more} --output run.h5 --resume") == result("analyze whole.h5")
        assert bits("run.h5") == expected


@pytest.mark.parametrize("was, now", [
    ("--size 12x11", "--size 11x12"), ("0.44", "0.45"), ("--seed 2", "--seed 3"), ("", "--chains 9"),
    ("", "--thin 7"), ("", "--warmup 7"), ("", "--field 0.1"), ("", "--boundary free"), ("", "--update heat-bath"),
])
def test_changed_settings_are_refused_by_name(was, now):
    run(f"{SHORT} --draws 10 --output run.h5")
    before = Path("run.h5").read_bytes()
    message = refusal(f"{SHORT.replace(was, now) if was else f'{SHORT} {now}'} --draws 20 --output run.h5 --resume")
    assert (now.split()[0] if " " in now else "--beta") in message
    assert Path("run.h5").read_bytes() == before


def test_naming_what_auto_chose_is_no_change():
    run(f"{SHORT} --draws 10 --output run.h5")
    assert result(f"{SHORT} --draws 20 --output run.h5 --resume --update metropolis")["points"][0]["draws"] == 20


@pytest.mark.parametrize("ranks, number", [(0, signal.SIGUSR1), (0, signal.SIGINT), (0, signal.SIGTERM),
                                           (2, signal.SIGUSR1)])
def test_a_signal_commits_and_exits_75(ranks, number):
    process = start(f"{ENDLESS} --draws 1e9 --warmup 0 --checkpoint-every 1h", ranks=ranks)
    wait_until(lambda: os.path.exists("run.h5"))
    time.sleep(0.2)
    process.send_signal(number)
    assert number.name in finish(process, 75).stderr
    length = committed("run.h5")
    assert length > 0
    run(f"{ENDLESS} --draws {length + 10} --warmup 0")
    assert bits("run.h5") == uninterrupted(f"ising --size 200x200 --seed 2 --draws {length + 10} --warmup 0")


def test_a_run_cut_into_moments_equals_the_whole_from_warm_up_to_target():
    command = "ising --size 48x48 --beta 0.3,0.44 --thin 10 --seed 2 --target-error energy=0.0015"
    seen = []
    while run(f"{command} --output run.h5 --resume --max-time 0.01 --threads 1", None).returncode == 75:
        seen += result("status run.h5")["points"]
    assert any(point["warmup"] is None and point["step"] > 0 for point in seen)
    assert bits("run.h5") == uninterrupted(command)
    fast, slow = result("analyze run.h5")["points"]
    assert fast["draws"] < slow["draws"] == draws("run.h5").shape[-1]
    assert np.isnan(draws("run.h5")[:, 0, :, fast["draws"]:]).all()
    for energy in fast["variables"]["energy"], slow["variables"]["energy"]:
        assert energy["reliable"] and energy["mcse_mean"] <= 0.0015


def test_a_long_run_stops_at_the_first_check_that_meets_a_derived_target():
    command = "ising --size 4x4 --beta 0.3 --thin 2 --seed 1"
    point = result(f"{command} --target-error binder=8e-4")["points"][0]
    assert point["total_draws"] > 150_000 and point["derived"]["binder"]["mcse"] <= 8e-4
    check_before = point["draws"] - 2 ** ((point["draws"] - 1).bit_length() - 3)
    assert result(f"{command} --draws {check_before}")["points"][0]["derived"]["binder"]["mcse"] > 8e-4


def test_a_cap_before_the_target_is_reported():
    point = result("ising --size 8x8 --seed 1 --draws 500 --target-error specific_heat=1e-9")["points"][0]
    assert point["draws"] == 500 and "target-not-met" in [warning["code"] for warning in point["warnings"]]


def test_a_live_file_shows_its_commits_and_admits_no_second_writer():
    process = start(f"{ENDLESS} --draws 1e9 --checkpoint-every 0.05")
    try:
        wait_until(lambda: committed("run.h5") > 20)
        status = result("status run.h5")
        assert status["running"] and not status["finished"] and status["target_draws"] == 10**9
        point = result("analyze run.h5")["points"][0]
        assert point["variables"]["energy"]["mean"] == pytest.approx(draws("run.h5")[0, :, :point["draws"]].mean())
        os.symlink("run.h5", "link.h5")
        for second in ENDLESS, "ising --output link.h5 --overwrite":
            assert "another process is writing" in refusal(second)
    finally:
        process.kill()
        finish(process, None)
    assert not result("status run.h5")["running"]


KILLED = ["--size 100x99 --beta 0.3,0.42 --chains 5 --thin 40 --draws 1500",
          "--size 1021x1021 --chains 1 --field 0.001 --draws 1500 --thin 4",
          "--size 4x4 --chains 64 --thin 16 --warmup 10 --draws 70000"]  # outgrows its first file


@pytest.mark.skipif(IS_SANITIZED, reason="takes an hour under the sanitizers")
@pytest.mark.parametrize("options", KILLED)
def test_runs_killed_at_random_lose_nothing(options):
    """ERGODIC_KILLS sets the number of runs that are killed, for each set of options."""
    command = f"ising {options} --seed 3"
    started = time.monotonic()
    expected = uninterrupted(f"{command} --threads 1")
    seconds = time.monotonic() - started
    whole = draws("whole.h5")
    chance = random.Random(1)
    kills = 0
    while kills < int(os.environ.get("ERGODIC_KILLS", 3)):
        layouts = chance.sample([(0, 1), (0, 2), (2, 1), (3, 1)], 2)
        jobs = [(f"{command} --output run.h5 --resume --checkpoint-every 0.01 --threads {threads}", ranks)
                for ranks, threads in layouts]
        process = start(*jobs[0])
        wait_until(lambda: any(name.startswith(".run.h5") for name in os.listdir()) or process.poll() is not None)
        time.sleep(chance.random() * seconds / 2)
        known = committed("run.h5")
        with suppress(ProcessLookupError, FileNotFoundError, IndexError):  # it may just have ended
            os.kill(chance.choice(ranks_of(process)), signal.SIGKILL)
        kills += finish(process, None).returncode != 0

        if os.path.exists("run.h5"):
            length = committed("run.h5")
            assert length >= known and np.array_equal(draws("run.h5")[..., :length], whole[..., :length])
        run(jobs[1][0], ranks=jobs[1][1])
        assert bits("run.h5") == expected
        os.remove("run.h5")
        assert os.listdir() == ["whole.h5"]
