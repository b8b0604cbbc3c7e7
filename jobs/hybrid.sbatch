#!/bin/bash
# One run over MPI ranks and threads. Shortly before the time limit it commits and requeues itself, until it is done.
# Edit the two marked lines, then: sbatch hybrid.sbatch
#SBATCH --nodes=2 --ntasks-per-node=2 --cpus-per-task=8 --time=04:00:00  # EDIT: the resources
#SBATCH --job-name=ergodic --signal=USR1@120 --requeue --open-mode=append

command=(ergodic ising --size 16384x16384 --beta 0.44 --chains 4 --draws 1e6 --output run.h5)  # EDIT: the run

# Some versions of srun do not inherit --cpus-per-task.
srun --mpi=pmix --cpus-per-task="$SLURM_CPUS_PER_TASK" "${command[@]}" --resume
status=$?
if ((status == 75)); then scontrol requeue "$SLURM_JOB_ID"; fi
exit "$status"
