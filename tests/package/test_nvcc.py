"""What the build makes of each nvcc, with a stand-in that only tells its version."""

import os
import subprocess
from pathlib import Path

import pytest

CHOICE = Path(__file__).resolve().parents[2] / "kernels/cuda/nvcc.cmake"
PROJECT = f"""\
cmake_minimum_required(VERSION 3.22)
project(choice NONE)
include("{CHOICE}")
message(STATUS "chosen: ${{ARCBATT_CUDA}} ${{CMAKE_CUDA_ARCHITECTURES}}.")
"""


def configure(folder, version, *options):
    nvcc = folder / "nvcc"
    nvcc.write_text(f"#!/bin/sh\necho 'Cuda compilation tools, release {version}, V{version}.1'\n")
    nvcc.chmod(0o755)
    (folder / "CMakeLists.txt").write_text(PROJECT)
    done = subprocess.run(
        ["cmake", "-S", folder, "-B", folder / "build", *options],
        env={"PATH": os.environ["PATH"], "CUDACXX": str(nvcc)},
        capture_output=True,
        text=True,
    )
    return done.returncode, done.stdout, " ".join(done.stderr.split())


@pytest.mark.parametrize(
    ("version", "options", "chosen"),
    [
        ("12.0", [], "ON 60;75-real;80-real;90"),
        ("13.0", [], "ON 75-real;80-real;90"),
        ("12.8", ["-DCMAKE_CUDA_ARCHITECTURES=86"], "ON 86"),
        ("11.5", ["-DARCBATT_CUDA=OFF"], "OFF "),
    ],
)
def test_the_architectures_suit_the_compiler(tmp_path, version, options, chosen):
    status, output, messages = configure(tmp_path, version, *options)
    assert (status, messages) == (0, "") and f"chosen: {chosen}." in output


def test_an_old_nvcc_gives_a_cpu_build_and_a_notice(tmp_path):
    status, output, messages = configure(tmp_path, "11.5")
    assert status == 0 and "chosen: OFF ." in output
    assert "Building for the CPU alone" in messages and "version 11.5" in messages


def test_an_old_nvcc_is_an_error_where_cuda_was_asked_for(tmp_path):
    status, _, messages = configure(tmp_path, "11.5", "-DARCBATT_CUDA=ON")
    assert status == 1 and "needs nvcc 12 or later" in messages
