# shellcheck shell=bash
# Set-up that the other scripts source. It installs only what is missing.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

as_root() {
  if [[ $EUID -eq 0 ]]; then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    fail "there is no sudo; run this as root, then try again: $*"
  fi
}

# Takes PACKAGE, or PACKAGE:PROGRAM where the program from any source will do.
is_installed() {
  if [[ $1 == *:* ]]; then
    command -v "${1#*:}" >/dev/null
  else
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
  fi
}

install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Assuming the equivalents of: ${*%%:*}" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("${package%%:*}")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  echo "Installing ${missing[*]}" >&2
  # One unreachable third-party source fails the update, and rarely matters to the install.
  as_root apt-get update -qq || true
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_build_packages() {
  install_packages g++:g++ make:make cmake:cmake openmpi-bin:mpirun libopenmpi-dev libhdf5-dev \
    libcli11-dev rapidjson-dev libxxhash-dev libtoml11-dev libfccp-dev zlib1g-dev libgtest-dev
}

# clang, and its run-time libraries, whose package has clang's version in its name.
install_sanitizer_packages() {
  install_packages clang:clang++
  local version
  version=$(clang++ -dumpversion)
  [[ -f $(clang++ -print-file-name="libclang_rt.asan-$(uname -m).a") ]] ||
    install_packages "libclang-rt-${version%%.*}-dev"
}

has_modules() {
  "$1" -c 'import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))' \
    "${@:2}" 2>/dev/null
}

# For building the Python package.
install_python_headers() {
  python3 -c 'import os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' \
    2>/dev/null || install_packages python3-dev
}

# Sets $python to an interpreter with these modules: the user's own, or one under build/.
find_python() {
  python=$(command -v python3 || true)
  has_modules "$python" "$@" && return
  python=$build/venv/bin/python
  has_modules "$python" "$@" && return
  if ! has_modules "$python" pip; then
    has_modules python3 ensurepip || install_packages python3-venv
    python3 -m venv "$build/venv"
  fi
  "$python" -m pip install --quiet "$@"
}

# The arguments are options for CMake. It uses CUDA where it finds nvcc.
configure() {
  cmake -S "$root" -B "$build" --log-level=WARNING -DARCBATT_PCH=ON "$@"
}

compile() {
  cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@"
}

# mpirun for this machine alone. It works as root, on too few cores, and without ssh or a network.
# Open MPI 4 and 5 both take these options. This form takes the script's place, so that signals
# reach it.
exec_local_mpirun() {
  exec mpirun --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader \
    --mca plm_rsh_agent false "$@"
}

local_mpirun() (
  exec_local_mpirun "$@"
)
