"""Guards the time inside solvers by counting instructions, which no machine's load can change.

The battery's solvers run on the examples that they fit. Valgrind has no AVX-512, so this is the
AVX2 code. A count holds for one compiler. A change that is meant to alter it renews it:

    ARCBATT_RENEW=1 ctest --test-dir build -R instructions
"""

import json
import os
import re
import shutil
import statistics
import subprocess
from pathlib import Path

import pytest

RECORD = Path(__file__).with_name("instructions.json")
EXAMPLES = Path(__file__).resolve().parents[2] / "src/io/examples.jsonl"
ARCBATT = os.environ["ARCBATT"]
# Joining sources, and the C library's choice of routines, move a count by less than these.
MEAN_SLACK = 1.05
SOLVER_SLACK = 1.2
REPEATS = 4


def output(*words):
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout


def count_checks(tasks, repeats):
    """The instructions up to the end of each solver's check, from the end of the one before."""
    valgrind = ["valgrind", "--tool=callgrind", f"--callgrind-out-file=counts{repeats}"]
    valgrind += ["--dump-after=arcbatt::engine::check_solver(*)"]
    check = [ARCBATT, "check", EXAMPLES, "-i", *tasks, "--solvers", "own.py", "--json"]
    options = ["--repeat", str(repeats), "--isa", "avx2", "--device", "cpu"]
    report = json.loads(output(*valgrind, *check, *options))
    dumps = (Path(f"counts{repeats}.{n + 1}").read_text() for n in range(len(tasks)))
    counts = (int(re.search(r"^totals: (\d+)", dump, re.MULTILINE)[1]) for dump in dumps)
    return dict(zip(report["solver_seconds"], counts, strict=True))


def count_evaluations():
    """The instructions of each solver on all its pairs, without lowering or a first run."""
    solve = [ARCBATT, "solve", "--evaluations", "0", "--programs", "own.py", "--json"]
    tasks = list(json.loads(output(*solve))["fits"])
    # Without the programs of the second answers.
    programs = re.split(r"(?m)^(?=def )", Path("own.py").read_text())
    heading = programs[0].splitlines(keepends=True)[0]  # It says that these are arcbatt's own.
    firsts = (text for text in programs if text.startswith("def solve_"))
    Path("own.py").write_text(heading + "".join(firsts))
    few, many = count_checks(tasks, 2), count_checks(tasks, 2 + REPEATS)
    return {task: (many[task] - few[task]) // REPEATS for task in tasks}


def test_solvers_take_their_recorded_instructions():
    version = output(ARCBATT, "--version")
    compiler = re.search(r"^Compiler: +(.*)", version, re.MULTILINE)[1]
    if "ARCBATT_RENEW" in os.environ:
        record = {"compiler": compiler, "instructions": count_evaluations()}
        RECORD.write_text(json.dumps(record, indent=1) + "\n")
    record = json.loads(RECORD.read_text())
    if not shutil.which("valgrind") or "avx2" not in version or compiler != record["compiler"]:
        pytest.skip(f"it needs valgrind, AVX2 and {record['compiler']}")
    counts = count_evaluations()
    assert counts.keys() == record["instructions"].keys(), __doc__
    ratios = {task: count / record["instructions"][task] for task, count in counts.items()}
    assert {task: ratio for task, ratio in ratios.items() if ratio > SOLVER_SLACK} == {}, __doc__
    # A gain is recorded too, or it could be lost unseen.
    assert 1 / MEAN_SLACK < statistics.geometric_mean(ratios.values()) < MEAN_SLACK, __doc__
