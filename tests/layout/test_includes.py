"""Holds the sources to the layout: includes point one way, and each library stays in its place."""

import posixpath
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
LAYERS = [
    "kernels",
    "base",
    "arc",
    "learn",
    "ops",
    "lang",
    "explain",
    "engine",
    "search",
    "io",
    "cluster",
    "jobs",
    "report",
    "bench",
    "cli",
    "python",
    "train",
]
# A library's headers, and the paths that may include them.
LIBRARIES = {
    r"cuda(_.*)?\.h|cuda/.*|cub/.*|cooperative_groups.*": r"kernels/cuda/.*|src/cluster/.*nccl.*",
    r"nccl\.h": r"src/cluster/.*nccl.*",
    r"mpi\.h": r"src/cluster/mpi_.*\.cpp",
    r"hdf5.*\.h|H5.*\.h": r"src/io/hdf5/.*\.cpp",
    r"rapidjson/.*": r"src/io/.*|src/base/.*\.cpp",
    r"toml.*": r"src/io/settings_file\.cpp",
    r"libfccp/.*": r"src/io/submission_csv\.cpp",
    r"zlib\.h": r"src/base/input_files\.cpp|src/io/results/packed_attempts\.cpp",
    r"nanobind/.*": r"src/python/core/(module|dsl)\..pp",
    r"CLI/.*": r"src/cli/(parse.*|config\.cpp)",
}


def layer_of(path):
    return path.removeprefix("src/").split("/")[0]


def violations(path, text):
    found = []
    for header in re.findall(r'^\s*#\s*include\s*[<"]([^>"]+)', text, re.MULTILINE):
        if header.startswith("."):
            header = posixpath.normpath(posixpath.join(posixpath.dirname(path), header))
        below = LAYERS[LAYERS.index(layer_of(path)) + 1 :] + ["tests"]
        misplaced = any(
            re.fullmatch(headers, header) and not re.fullmatch(home, path)
            for headers, home in LIBRARIES.items()
        )
        if layer_of(header) in below or misplaced:
            found.append(f"{path} includes {header}")
    return found


def test_the_sources_keep_to_the_layout():
    sources = [
        path
        for folder in ("kernels", "src")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".cpp", ".hpp", ".cu", ".cuh", ".inc", ".def")
    ]
    assert ROOT / "src/cli/main.cpp" in sources
    found = [violations(path.relative_to(ROOT).as_posix(), path.read_text()) for path in sources]
    assert sum(found, []) == []


@pytest.mark.parametrize(
    ("path", "header"),
    [
        ("kernels/board.hpp", '"arc/grid.hpp"'),
        ("src/lang/value.cpp", '"../engine/engine.hpp"'),
        ("src/io/task_set.cpp", '"cluster/world.hpp"'),
        ("src/engine/engine.cpp", "<cuda_runtime.h>"),
        ("src/cli/run.cpp", "<mpi.h>"),
        ("src/jobs/driver.cpp", "<hdf5.h>"),
        ("src/cli/run.cpp", "<CLI/CLI.hpp>"),
    ],
)
def test_a_stray_include_is_caught(path, header):
    assert len(violations(path, f"#include <vector>\n#include {header}\n")) == 1
