"""One command gives the same bits on any ranks, threads, instruction set and device."""
import os
import re
import subprocess
from functools import cache
from pathlib import Path

import pytest
from program import PROGRAM, bits, finish, refusal, run, start, uninterrupted, unsanitized

SMALL = [
    "--size 9x7,40x40,50,5x6x7 --beta 0.2,0.5 --chains 5 --draws 200 --field 0.01",
    "--size 33x33 --boundary free --chains 70 --draws 100 --update metropolis",
    "--size 6x5 --update single-site --chains 2 --target-error binder=0.003",
]

# Large enough to be split: even, odd and free in the axis that is cut, in 2D and 3D.
LARGE = [f"--chains 1 --warmup 9 --draws 20 --thin 1 {options}" for options in [
    "--size 1024x1024", "--size 1021x1021 --field 0.0000001 --beta 0.6", "--size 1000x777 --boundary free",
    "--size 96x96x96 --beta 0.2 --update metropolis", "--size 101x99x103 --beta=-0.2",
    "--size 90x91x93 --boundary free --beta 0.2,0.23",
]] + ["--size 2050x2049 --chains 2 --warmup 3 --draws 5"]


@pytest.mark.parametrize("options", SMALL + LARGE)
def test_same_bits_on_any_layout(options):
    command = f"ising {options} --seed 5"
    expected = uninterrupted(f"{command} --threads 1")
    summary = run("analyze whole.h5 --json").stdout
    for ranks, threads, environment in [(0, 3, "ERGODIC_SIMD=scalar GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA"),
                                        (2, 2, "ERGODIC_SIMD=avx2"), (3, 1, "")]:
        output = run(f"{command} --threads {threads} --output run.h5 --overwrite --json", ranks=ranks,
                     prefix=f"env {environment}").stdout
        assert bits("run.h5") == expected and output == summary, (ranks, threads)


@unsanitized
def test_no_rank_holds_a_whole_lattice():
    """Measured from outside, with a checkpoint written and read."""
    def peak_bytes(side, more):
        Path("measured").write_text(f'#!/bin/sh\n/usr/bin/time -f "peak %M" {PROGRAM} "$@"\n')
        os.chmod("measured", 0o755)
        errors = subprocess.run(f"mpirun -n 3 ./measured ising --size {side}x{side} --chains 1 --warmup 0 --thin 1 "
                                f"--threads 1 --output {side}.h5 --resume {more}".split(), capture_output=True,
                                text=True, check=True).stderr
        return 1024 * max(map(int, re.findall(r"peak (\d+)", errors)))

    base = peak_bytes(1024, "--draws 1")
    for more in "--draws 1", "--draws 2":
        assert peak_bytes(24576, more) - base < 0.5 * 24576**2 / 8


def test_an_error_on_one_rank_ends_all_with_one_message():
    script = f"[ $OMPI_COMM_WORLD_RANK != 2 ] || export ERGODIC_SIMD=mmx; exec {PROGRAM} ising"
    job = subprocess.run(["mpirun", "-n", "3", "sh", "-c", script], capture_output=True, text=True, timeout=60)
    assert job.returncode == 2 and job.stderr.count("ERGODIC_SIMD") == 1
    assert refusal("ising --size 0", ranks=2).count("ergodic:") == 1


def test_a_launcher_that_mpi_does_not_know_is_refused():
    for variable in "SLURM_STEP_NUM_TASKS", "PMI_SIZE":
        assert "4 tasks" in refusal("ising --output run.h5", prefix=f"env {variable}=4")
    assert os.listdir() == []
    run("ising --draws 1", prefix="env SLURM_PROCID=0 SLURM_NTASKS=4")


def test_threads_beyond_the_cores_are_pointed_out():
    core = min(os.sched_getaffinity(0))
    assert "--bind-to none" in run("ising --draws 1 --threads 2", prefix=f"taskset -c {core}").stderr


@cache
def gpu_refusal():
    return finish(start("ising --size 4 --draws 1 --warmup 0 --device gpu"), None).stderr


@pytest.fixture
def gpu():
    if gpu_refusal():
        pytest.skip(gpu_refusal())


def test_without_a_gpu_nothing_falls_back():
    assert "--device cpu" in refusal("ising --device gpu --output run.h5", prefix="env CUDA_VISIBLE_DEVICES=")
    assert os.listdir() == []


@pytest.mark.parametrize("options", SMALL[:2] + LARGE + [
    "--size 128x128 --chains 4096 --warmup 5 --draws 40 --thin 3",
    "--size 2,2x2,2x2x2,3x3x3,2x4001,3000001 --chains 3 --warmup 5 --draws 40 --beta=-0.3,0,0.3",
    "--size 31x17,7x8x9,700x701 --field 0.001 --update metropolis --boundary free --warmup 5 --draws 40",
])
def test_gpu_gives_the_bits_of_the_cpu_and_shares_its_checkpoints(gpu, options):
    command = f"ising {options} --seed 5"
    expected = uninterrupted(command)
    for ranks in 0, 2:
        run(f"{command} --device gpu --output run.h5 --overwrite", ranks=ranks)
        assert bits("run.h5") == expected, ranks
    for length, device in (1, "gpu"), (2, "cpu"):
        run(re.sub(r"--draws \d+", f"--draws {length}", command) + f" --device {device} --output both.h5 --resume")
    run(f"{command} --device gpu --output both.h5 --resume")
    assert bits("both.h5") == expected


def test_gpu_refuses_a_lattice_beyond_its_memory(gpu):
    assert "GPU memory" in refusal("ising --device gpu --size 2e6x2e6 --chains 1 --output run.h5")
    assert os.listdir() == []
