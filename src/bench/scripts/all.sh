#!/usr/bin/env bash
# Builds, and measures the speeds on one core again, into results/.
# Usage: launch/bench all ARC_DSL_CHECKOUT TRAINING_TASKS
set -euo pipefail
# shellcheck source=launch/setup.sh
source "$(dirname "$0")/../../../launch/setup.sh"
[[ $# -eq 2 ]] || fail "usage: launch/bench all ARC_DSL_CHECKOUT TRAINING_TASKS"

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
