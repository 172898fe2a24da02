#!/usr/bin/env bash
# Builds, and measures the figures for one core again, into results/. It takes about 15 minutes.
# Usage: launch/bench all ARC_DSL_CHECKOUT TRAINING_TASKS [FURTHER SETS FOR THE SEARCH]
set -euo pipefail
# shellcheck source=launch/setup.sh
source "$(dirname "$0")/../../../launch/setup.sh"
[[ $# -ge 2 ]] || fail "usage: launch/bench all ARC_DSL_CHECKOUT TRAINING_TASKS [FURTHER SETS]"

install_build_packages
find_python h5py
configure -DARCBATT_TESTS=ON
compile --target arcbatt peers

# A benchmark that fails leaves its earlier figures.
record() {
  local file=$root/results/$1 text
  echo "Measuring $file" >&2
  text=$("${@:2}")
  echo "$text" >"$file"
}

kernel_table() {
  local options=(--batches 1 100 10000 --repeat 3)
  echo "\$ arcbatt bench ${options[*]}"
  "$build/arcbatt" bench "${options[@]}"
}

record cpython.md "$python" -B "$root/src/bench/scripts/bench_cpython.py" "$1" "$2"
record matrix.md "$python" -B "$root/src/bench/scripts/bench_matrix.py" "$1" "$2" --repeat 3
record kernels.md "$python" -B "$root/src/bench/scripts/bench_kernels.py" "$2" --repeat 31
record bench.txt kernel_table
record search.md "$python" -B "$root/src/bench/scripts/bench_search.py" "${@:2}" --ablate 60k
