#!/bin/bash
# Pools run files once their jobs have succeeded. Edit the two marked lines, then:
#   sbatch --dependency="afterok:$(sbatch --parsable array.sbatch)" analyze.sbatch
#SBATCH --cpus-per-task=1 --time=00:30:00  # EDIT: the resources
#SBATCH --job-name=ergodic-analyze --ntasks=1 --kill-on-invalid-dep=yes

command=(ergodic analyze run-*.h5)  # EDIT: the files

"${command[@]}" && "${command[@]}" --json >summary.json
