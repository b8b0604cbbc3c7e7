#!/bin/bash
# Independent runs, each with a fresh seed and its own file run-N.h5, which analyze.sbatch pools.
# Edit the two marked lines, then: sbatch array.sbatch
#SBATCH --array=1-16 --cpus-per-task=4 --time=01:00:00  # EDIT: the resources
#SBATCH --job-name=ergodic --ntasks=1 --signal=USR1@120 --requeue --open-mode=append

command=(ergodic ising --size 256x256 --beta 0.42:0.46:9 --draws 1e5)  # EDIT: the run, without --seed

srun --mpi=none --cpus-per-task="$SLURM_CPUS_PER_TASK" "${command[@]}" --output "run-$SLURM_ARRAY_TASK_ID.h5" --resume
status=$?
# By array and task: the job number of one task also names the whole array.
if ((status == 75)); then scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"; fi
exit "$status"
