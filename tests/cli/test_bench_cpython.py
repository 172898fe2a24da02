"""The benchmarks beside CPython, on a tiny folder in the shape of an arc-dsl checkout."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import ARCBATT, ROOT, flip, mirror, task, write

DSL = """\
import os

assert len(os.sched_getaffinity(0)) == 1

def vmirror(grid):
    return tuple(row[::-1] for row in grid)

def hmirror(grid):
    return grid[::-1]
"""


@pytest.fixture(autouse=True)
def checkout(workspace):
    """Thirteen solvers mirror, but for the first and the last: the battery. Task t05 flips."""
    solvers = "from dsl import *\n"
    for number in range(13):
        call = "vmirror" if number % 12 else "hmirror"
        solvers += f"\n\ndef solve_t{number:02}(I):\n    O = {call}(I)\n    return O\n"
        write(f"own/t{number:02}.json", task(flip if number in (0, 5, 12) else mirror))
    write("peer/dsl.py", DSL)
    write("peer/solvers.py", solvers)


def bench(*arguments, script="cpython"):
    command = [
        "env",
        f"PYTHON={sys.executable}",
        ROOT / "launch/bench",
        script,
        "--arcbatt",
        ARCBATT,
        *arguments,
    ]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)


def test_the_pool_and_arcbatt_agree_on_programs_and_runaways():
    write("peer/constants.py", "")
    write("one/67a3c6ac.json", task(mirror))
    done = bench(
        "peer", "one", "--programs", "100", "--timeout", "0.05", "--repeat", "1", script="pool"
    )
    assert re.findall(r"(?m)^\| (?:CPython|arcbatt) \| (\d+)", done.stdout) == [
        "99",
        "99",
        "100",
        "100",
    ], done.stderr


def cells(report, label):
    return re.search(rf"^\| {label}[^|]*\| (.*) \|$", report, re.MULTILINE)[1].split(" | ")


def numbers(cell):
    return [float(number.replace(",", "")) for number in re.findall(r"[\d,]+\.\d", cell)]


def test_both_sides_do_the_same_work(tmp_path):
    done = bench(tmp_path / "peer", tmp_path / "own", "--repeat", "2")
    assert done.returncode == 0, done.stderr
    report = done.stdout
    assert "launch/bench cpython peer own --repeat 2" in report
    assert str(tmp_path) not in report
    assert "12 solvers, each on every pair, best of 2 in each of 2 turns" in report
    assert "Left out, as failing in either: t05." in report
    assert "13 of 13 solvers lower to tapes, and 100.0% of all evaluations" in report
    for label in ("arcbatt, default", "arcbatt, `--executor interpreter`"):
        mean, *others = cells(report, label)[1:]
        middle, lowest, highest = numbers(mean)
        assert lowest <= middle <= highest
        median, least, greatest = (numbers(cell)[0] for cell in others)
        assert least <= median <= greatest
    assert "(2 of them) on the demos of the first 13 tasks" in report
    assert cells(report, "A plain CPython loop")[:2] == ["52", "3"]
    # Both solvers also answer the test input of the three tasks that they fit.
    assert cells(report, "`arcbatt run")[:2] == ["58", "3"]
    assert sorted(path.name for path in Path("peer").iterdir()) == ["dsl.py", "solvers.py"]


def test_the_mean_ratio_lies_between_the_extremes():
    # One turn, as a median of means need not lie between the medians of single solvers.
    done = bench("peer", "own", "--repeat", "1")
    assert done.returncode == 0, done.stderr
    for label in ("arcbatt, default", "arcbatt, `--executor interpreter`"):
        mean, median, least, greatest = (numbers(cell)[0] for cell in cells(done.stdout, label)[1:])
        assert least <= min(mean, median) <= max(mean, median) <= greatest


@pytest.mark.parametrize(
    ("script", "words"), [("cpython", "| release "), ("matrix", "run in turns with it, takes")]
)
def test_an_earlier_build_runs_beside_this_one(script, words):
    done = bench("peer", "own", "--repeat", "1", "--release", ARCBATT, script=script)
    assert done.returncode == 0, done.stderr
    assert words in done.stdout


def test_the_matrix_counts_only_what_both_finish():
    # The first never ends in CPython, and the second passes arcbatt's budget.
    write("peer/dsl.py", DSL + "\ndef rot90(grid):\n    while True:\n        pass\n")
    more = "def solve_a(I):\n    return rot90(I)\ndef solve_b(I):\n    return upscale(I, 9999)\n"
    write("peer/solvers.py", Path("peer/solvers.py").read_text() + more)
    options = ["--repeat", "1", "--stride", "12", "--patience", "1"]
    done = bench("peer", "own", *options, script="matrix")
    assert done.returncode == 0, done.stderr
    assert "15 solvers on the demos of 13 tasks" in done.stdout
    assert "13 attempts pass their budget" in done.stdout
    assert "30 attempts, of which both finish 26" in done.stdout
    assert "2 pass arcbatt's budget, and 2 take CPython over 1 s" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["own", "own"], "it has no dsl.py"),
        (["peer", "peer"], "no folder of task files"),
        (["peer", "own", "--repeat", "0"], "at least 1"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    done = bench(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
