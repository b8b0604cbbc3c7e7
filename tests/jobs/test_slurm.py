"""The scripts of jobs/ on a real SLURM. Needs root."""
import json
import os
import re
import time
from pathlib import Path

import pytest
from cluster import running_cluster, slurm
from program import PROGRAM, ROOT, bits, committed, refusal, uninterrupted, wait_until


@pytest.fixture(scope="module", autouse=True)
def cluster():
    with running_cluster():
        yield


def submit(script, resources, command, options=""):
    """Edits the two lines that a user edits."""
    text = (ROOT / "jobs" / script).read_text()
    text = re.sub(r"#SBATCH .*(  # EDIT)", rf"#SBATCH {resources}\1", text)
    text = re.sub(r"command=\(.*\)(  # EDIT)", rf"command=({PROGRAM} {command})\1", text)
    Path(script).write_text(text)
    return slurm(f"sbatch --parsable {options} {script}")


def field(job, name):
    return re.search(rf"\b{name}=(\S+)", slurm(f"scontrol show job {job}"))[1]


def test_a_job_at_its_time_limit_requeues_itself_and_ends_with_the_same_bits():
    command = "ising --size 1024x1024 --chains 1 --seed 1 --warmup 0 --thin 100"
    Path("length.ini").write_text("draws = 1e9")
    job = submit("hybrid.sbatch", "--ntasks=2 --cpus-per-task=1 --time=2:00",
                 f"{command} --config length.ini --output run.h5")
    wait_until(lambda: os.path.exists("run.h5"))
    # The second turn reads this. SLURM signals at its next look at the clock, within 30 s.
    wait_until(lambda: field(job, "Restarts") == "1", 90)
    length = committed("run.h5") + 100
    Path("length.ini").write_text(f"draws = {length}")
    wait_until(lambda: field(job, "JobState") == "COMPLETED", 150)
    log = Path(f"slurm-{job}.out").read_text()
    assert "stopped by SIGUSR1" in log and log.count("abs_magnetization  ") == 1
    assert length > 100 and bits("run.h5") == uninterrupted(f"{command} --draws {length}")


def test_a_cancelled_job_commits_and_stays_cancelled():
    job = submit("hybrid.sbatch", "--ntasks=2 --cpus-per-task=2 --time=1:00:00",
                 "ising --draws 1e9 --warmup 0 --checkpoint-every 1h --output run.h5")
    wait_until(lambda: os.path.exists("run.h5"))
    time.sleep(0.5)
    slurm(f"scancel {job}")
    wait_until(lambda: not slurm("squeue -h"))
    assert field(job, "JobState") == "CANCELLED" and committed("run.h5") > 0


def test_an_array_is_pooled_by_a_dependent_job():
    array = submit("array.sbatch", "--array=1-3 --cpus-per-task=2 --time=1:00:00",
                   "ising --size 16x16 --beta 0.3,0.4 --draws 1000")
    job = submit("analyze.sbatch", "--time=10:00", "analyze run-*.h5", f"--dependency=afterok:{array}")
    wait_until(lambda: field(job, "JobState") == "COMPLETED")
    summary = json.loads(Path("summary.json").read_text())
    assert len(summary["seeds"]) == 3 and [point["chains"] for point in summary["points"]] == [24, 24]


def test_srun_without_pmix_is_refused():
    assert "srun --mpi=pmix" in refusal("ising --output run.h5", prefix="srun --mpi=none -n 2")
    assert os.listdir() == []
