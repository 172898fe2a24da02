"""Ordinary Python means here what it does in CPython, down to the order of its sets.

ARCBATT_PYTHON_PROGRAMS asks for more random programs. About one in 1,500 doubles a list until it
meets a budget here, and is then listed too. With ARCBATT_ARC_DSL, a checkout of arc-dsl, those
over the primitives are run beside it, and ARCBATT_RENEW then records its results.
"""

import json
import os
import re
import sys
from random import Random

import pytest
import random_python
from beside_python import ARC_DSL, DATA, SHOWN, check, disagreements, in_cpython, primitives
from support import SHARED, needs_shared

PROGRAMS = int(os.environ.get("ARCBATT_PYTHON_PROGRAMS", "300"))
RECORDED = 1000
MODULES = """\
import bisect, copy, heapq, math, operator, statistics, sys
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from functools import cmp_to_key, lru_cache, partial, reduce
from itertools import *
"""

as_in_3_11 = pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="it needs CPython 3.11")
each_dsl_kind = pytest.mark.parametrize("kind", ["straight", "mixed"])


def random_cases(kind, count):
    for seed in range(count):
        random = Random(f"{kind} {seed}")
        yield getattr(random_python, f"{kind}_program")(random), random_python.scene(random)


def assert_agreement(cases, *options):
    wrong = sorted(disagreements(cases, *options), key=len)
    assert not wrong, f"{len(wrong)} of {len(cases)} disagree:\n" + "\n\n".join(wrong[:5])
    assert sum(result is not None for _, _, result in cases) > len(cases) / 2


@as_in_3_11
def test_random_programs_in_plain_python():
    cases = random_cases("plain", PROGRAMS)
    assert_agreement([(program, grid, in_cpython(program, grid)) for program, grid in cases])


@as_in_3_11
def test_statements_and_the_standard_library():
    cases = []
    for paragraph in (DATA / "snippets.txt").read_text().split("\n\n")[1:]:
        *lines, value = paragraph.splitlines()
        body = "".join(f"    {line}\n" for line in [*lines, f"return shown({value})"])
        program = f"{MODULES}{SHOWN}\ndef solve(I):\n{body}"
        cases.append((program, [[1, 2], [3, 4]], in_cpython(program, [[1, 2], [3, 4]])))
        assert cases[-1][2], program
    assert_agreement(cases)


@each_dsl_kind
@pytest.mark.skipif(not ARC_DSL, reason="ARCBATT_ARC_DSL names no checkout of arc-dsl")
def test_random_programs_beside_arc_dsl(kind):
    names = primitives()
    cases = random_cases(kind, max(PROGRAMS, RECORDED))
    cases = [(program, grid, in_cpython(program, grid, names)) for program, grid in cases]
    if "ARCBATT_RENEW" in os.environ:
        grids = (result or [] for _, _, result in cases[:RECORDED])
        lines = (" ".join("".join(map(str, row)) for row in grid) + "\n" for grid in grids)
        (DATA / f"{kind}_results.txt").write_text("".join(lines))
    assert_agreement(cases)
    assert_agreement(cases, "--executor", "interpreter")


@each_dsl_kind
@pytest.mark.parametrize("executor", ["auto", "interpreter"])
def test_random_programs_give_what_arc_dsl_gave(kind, executor):
    lines = (DATA / f"{kind}_results.txt").read_text().splitlines()
    results = ([list(map(int, row)) for row in line.split()] or None for line in lines)
    cases = zip(random_cases(kind, RECORDED), results, strict=True)
    assert_agreement([(*case, result) for case, result in cases], "--executor", executor)


def training_tasks(ids):
    return {key: json.loads((SHARED / f"arc/arc1-training/{key}.json").read_text()) for key in ids}


def failures(programs, ids):
    tasks = training_tasks(ids)
    report = check(programs, {key: tasks[ids[n]] for n, key in enumerate(programs)})
    return {failure["task"]: failure["why"] for failure in report["failures"]}


@needs_shared
def test_the_usual_forms_pass_and_numpy_is_refused_by_name():
    lines = (SHARED / "inputs/solvers/python_forms.jsonl").read_text().splitlines()
    forms = list(map(json.loads, lines))
    programs = {f"form{n}": form["program"] for n, form in enumerate(forms)}
    failed = failures(programs, [form["task_id"] for form in forms])
    assert len(forms) == 20
    assert list(failed) == ["form2"]
    assert failed["form2"].endswith(":3:12: `numpy.fliplr` is not supported")


@needs_shared
def test_model_written_solvers_have_the_verdicts_of_cpython():
    parts = re.split(r"(?m)^#### (\w+)\n", (DATA / "model_written.txt").read_text())[1:]
    programs = dict(zip(parts[::2], parts[1::2], strict=True))
    wrong_in_cpython = {"694f12f3", "8efcae92", "b6afb2da"}
    if ARC_DSL:
        names = primitives()
        assert wrong_in_cpython == {
            key
            for key, task in training_tasks(programs).items()
            for pair in task["train"] + task["test"]
            if in_cpython(programs[key], pair["input"], names) != pair["output"]
        }
    failed = failures(programs, list(programs))
    assert "`numpy.array` is not supported" in failed.pop("1b2d62fb")
    assert "`class` is not supported" in failed.pop("810b9b61")
    assert set(failed) == wrong_in_cpython
