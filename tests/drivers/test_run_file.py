import hashlib
import json
import os
import resource
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from program import ROOT, bits, committed, draws, refusal, result, run, start, uninterrupted, wait_until, unsanitized

COMMAND = "ising --size 12x11 --beta 0.3,0.44 --chains 3 --seed 2"


def two_commits():
    for length in 100, 200:
        run(f"{COMMAND} --draws {length} --output run.h5 --resume")


def damage(dataset, *ages):
    with h5py.File("run.h5", "r+") as file:
        for age in ages:
            file["checkpoint"][dataset][(file["checkpoint/commits"][()] - age) % 2, 1] ^= 1


def test_the_file_describes_itself():
    closing = result(f"{COMMAND} --draws 50 --output run.h5")
    assert closing == result("analyze run.h5") == result(f"{COMMAND} --draws 50")
    with h5py.File("run.h5") as file:
        energy = file["posterior/energy"]
        assert [axis[0].name for axis in energy.dims] == ["/posterior/point", "/posterior/chain", "/posterior/draw"]
        assert list(file["posterior/draw"]) == list(range(50)) and list(file["constant_data/beta"]) == [0.3, 0.44]
        assert energy[1].mean() == pytest.approx(closing["points"][1]["variables"]["energy"]["mean"], rel=1e-14)
        assert file.attrs["seed"] == 2 and file.attrs["format_version"] == 1 and file.attrs["program_version"]
        assert json.loads(file.attrs["settings"])["size"] == ["12x11"]


FORMAT_1 = json.loads((ROOT / "tests/data/format-1.json").read_text())


@pytest.mark.parametrize("name", FORMAT_1)
def test_a_file_of_format_1_opens_and_resumes(name):
    """The digest is that of the draws that the version that wrote the file went on to make."""
    case = FORMAT_1[name]
    shutil.copy(ROOT / "tests/data" / name, name)
    length = case["draws"]
    before = draws(name)[..., :length]
    assert committed(name) == result(f"analyze {name}")["points"][-1]["draws"] == length
    run(f"ising {case['options']} --draws 100 --output {name} --resume")
    assert np.array_equal(draws(name)[..., :length], before)
    assert hashlib.sha256(draws(name).tobytes()).hexdigest() == case["digest"]


@pytest.mark.parametrize("dataset", ["state", "draws"])
def test_a_damaged_slot_gives_way_to_the_other(dataset):
    two_commits()
    damage(dataset, 0)
    assert committed("run.h5") == (200 if dataset == "state" else 100)
    assert "damaged" in run(f"{COMMAND} --draws 300 --output run.h5 --resume").stderr
    assert bits("run.h5") == uninterrupted(f"{COMMAND} --draws 300")


def test_two_damaged_slots_leave_the_draws_readable():
    two_commits()
    damage("state", 0, 1)
    assert "both checkpoint slots" in refusal(f"{COMMAND} --draws 300 --output run.h5 --resume")
    assert result("analyze run.h5")["points"][0]["draws"] == 200


def truncate():
    os.truncate("run.h5", os.path.getsize("run.h5") - 1000)


def make_foreign():
    with h5py.File("run.h5", "w") as file:
        file["x"] = [1]


def make_newer():
    with h5py.File("run.h5", "r+") as file:
        file.attrs["format_version"] = 2


def drop_dataset():
    with h5py.File("run.h5", "r+") as file:
        del file["checkpoint/step"]


@pytest.mark.parametrize("change, cause", [(truncate, "truncated"), (make_foreign, "not an ergodic run file"),
                                           (make_newer, "format version 2"), (drop_dataset, "damaged")])
def test_a_file_that_cannot_be_used_is_named_and_left_alone(change, cause):
    two_commits()
    change()
    before = Path("run.h5").read_bytes()
    for arguments in "analyze run.h5", "status run.h5", f"{COMMAND} --output run.h5 --resume":
        assert cause in refusal(arguments)
    assert Path("run.h5").read_bytes() == before


def test_a_compressed_copy_resumes():
    command = f"{COMMAND} --draws 100000 --warmup 0 --thin 1"
    run(f"{command} --output run.h5 --max-time 0.02", 75)
    subprocess.run("h5repack -f GZIP=1 run.h5 packed.h5".split(), check=True)
    assert result("analyze packed.h5") == result("analyze run.h5")
    run(f"{command} --output packed.h5 --resume")
    assert bits("packed.h5") == uninterrupted(command)


def check_running_out_of_room(cause, path, **options):
    command = f"ising --size 4x4 --chains 64 --thin 1 --seed 1 --output {path} --resume"
    run(f"{command} --draws 100")
    assert refusal(f"{command} --draws 20000", 1, **options).count(cause) == 1
    length = committed(path)
    assert 100 <= length < 20000 and os.listdir(Path(path).parent) == ["run.h5"]
    shutil.copy(path, "moved.h5")
    run(f"{command.replace(path, 'moved.h5')} --draws 20000")
    assert bits("moved.h5") == uninterrupted("ising --size 4x4 --chains 64 --thin 1 --seed 1 --draws 20000")


def test_a_limit_on_file_size():
    check_running_out_of_room("File too large", "run.h5",
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4 << 20, 4 << 20)))


def test_a_full_disk():
    os.mkdir("small")
    if subprocess.run("mount -t tmpfs -o size=4m none small".split(), capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root")
    try:
        check_running_out_of_room("No space left", "small/run.h5", ranks=2)
    finally:
        subprocess.run("umount small".split(), check=True)


@unsanitized
def test_memory_does_not_grow_with_the_draws():
    process = start("ising --size 4x4 --chains 32 --thin 1 --draws 1e9 --output run.h5 --checkpoint-every 0.05")
    try:
        peaks = []
        for length in 100_000, 300_000:  # 150 MB apart
            wait_until(lambda: committed("run.h5") > length)
            peaks.append(int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]))
        assert peaks[1] - peaks[0] < 5000
    finally:
        process.kill()
        process.communicate()


def test_files_pool_by_their_parameters_and_never_twice():
    run(f"{COMMAND} --draws 300 --output a.h5")
    run("ising --size 12x11 --beta 0.44,0.5 --chains 2 --draws 100 --seed 3 --output b.h5")
    pooled = result("analyze a.h5 b.h5 a.h5")["points"]
    assert [(point["parameters"]["beta"], point["chains"]) for point in pooled] == [(0.3, 3), (0.44, 5), (0.5, 2)]
    both = np.concatenate([draws("a.h5")[0, 1].ravel(), draws("b.h5")[0, 0].ravel()])
    assert pooled[1]["variables"]["energy"]["mean"] == pytest.approx(both.mean(), rel=1e-14)
    assert "duplicate-run" in [warning["code"] for warning in pooled[1]["warnings"]]


def test_more_files_than_the_soft_limit_allows():
    for seed in range(40):
        run(f"ising --size 4x4 --draws 20 --seed {seed} --output {seed}.h5")
    assert result(f"analyze {' '.join(os.listdir())}", prefix="prlimit --nofile=20:1000")["points"][0]["chains"] == 320


def test_a_table_of_draws_gives_the_figures_of_the_run():
    run("ising --size 6x6 --draws 100 --seed 1 --output run.h5")
    rows = [f"{chain},{draw},{value!r}" for (chain, draw), value in np.ndenumerate(draws("run.h5")[2].astype(object))]
    Path("draws.csv").write_text("\n".join(["chain,draw,abs_magnetization", *rows]))
    table, stored = (result(f"analyze {name}")["points"][0]["variables"] for name in ("draws.csv", "run.h5"))
    assert table["abs_magnetization"] == stored["abs_magnetization"]
