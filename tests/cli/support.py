"""Runs the executable that ctest names in $ARCBATT, and makes small inputs for it."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
ARCBATT = os.environ.get("ARCBATT", str(ROOT / "build" / "arcbatt"))

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")

# `solve_mirror` and `solve_flip` each solve the task of that name, and nothing solves `other`.
SOLVERS = """\
def solve_broken(I):
    x1 = divide(ONE, ZERO)
    return upscale(I, x1)

def solve_mirror(I):
    return vmirror(I)

def solve_flip(I):
    return hmirror(I)
"""


def command(*arguments, ranks=0):
    """With `ranks`, the command runs under mpirun, on loopback."""
    launcher = []
    if ranks:
        launcher = ["env", "ASAN_OPTIONS=detect_leaks=0"]  # Open MPI leaks.
        launcher += ["mpirun", "-np", str(ranks), "--oversubscribe", "--allow-run-as-root"]
        launcher += ["--bind-to", "none", "--mca", "pml", "ob1", "--mca", "btl", "self,vader"]
        launcher += ["--mca", "plm_rsh_agent", "false", "--mca", "orte_execute_quiet", "1"]
    return [*launcher, ARCBATT, *map(str, arguments)]


def arcbatt(*arguments, ranks=0, stdin="", **options):
    return subprocess.run(
        command(*arguments, ranks=ranks),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        **options,
    )


def report(*arguments, status=0, **options):
    done = arcbatt(*arguments, "--json", **options)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


def the_error(done):
    """The one message of a command that was given bad input."""
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    assert done.stderr.count("arcbatt: ") == 1, done.stderr
    return done.stderr.split("arcbatt: error: ")[1]


def mirror(grid):
    return [row[::-1] for row in grid]


def flip(grid):
    return grid[::-1]


def task(rule, demos=([[1, 2], [3, 4]], [[5, 0, 0], [0, 6, 7]]), tests=([[8, 9], [0, 1]],)):
    return {
        "train": [{"input": grid, "output": rule(grid)} for grid in demos],
        "test": [{"input": grid, "output": rule(grid)} for grid in tests],
    }


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return path
