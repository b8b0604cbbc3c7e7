#!/usr/bin/env bash
# Runs each kind of GPU kernel under compute-sanitizer. Usage: sanitize_gpu.sh [PROGRAM]
set -euo pipefail

program=${1-build/ergodic}
sizes=5,9x7,33x34,5x6x7,1100001,1021x1022,99x100x101
for tool in memcheck initcheck racecheck synccheck; do
  for options in "--boundary periodic" "--boundary free --update metropolis --field 0.001"; do
    # shellcheck disable=SC2086  # the options are several words
    compute-sanitizer --tool "$tool" --error-exitcode 1 \
      "$program" ising --device gpu --size "$sizes" --chains 3 --warmup 2 --draws 3 --thin 2 $options | grep '^====.*SUMMARY'
  done
done
