"""Solvers in ordinary Python, in files and folders as they are written, under each command."""

import json
import re
from pathlib import Path

import pytest
from support import SHARED, arcbatt, needs_shared, report, task, the_error, write

LOOP = """\
def solve_mirror(I):
    rows = []
    for row in I:
        rows.append(row[::-1])
    return rows
"""
# A set of 2 and 8 starts with 8 in CPython.
TIE = {
    "train": [{"input": [[2, 8], [8, 2]], "output": [[8]]}],
    "test": [{"input": [[8, 3]], "output": [[8]]}],
}
TIE_SOLVER = "def solve_tie(I):\n    x = mostcolor(I)\n    return canvas(x, UNITY)\n"


def verdict(text, *options):
    """Why the file's one solver fails on the task `mirror`, or None. Nothing else may be amiss."""
    done = arcbatt("check", "tasks", "--solvers", write("s.py", text), "--json", *options)
    if done.returncode == 2:
        return the_error(done).strip()
    result = json.loads(done.stdout)
    assert (result["passed"] + len(result["failures"]), result["skipped"]) == (1, 0), done.stderr
    return result["failures"][0]["why"] if result["failures"] else None


def with_body(*lines):
    return "def solve_mirror(I):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize(
    "text",
    [
        LOOP,
        LOOP.replace("\n", "\r\n").replace("    ", "\t"),
        "\ufeff" + LOOP.replace("    ", "\u00a0\u00a0"),
        f"Here's one:\n\n```python\n{LOOP}```\n\nIt reverses (each row.\n```text\ndef no(:\n```\n",
        "1. The code:\n   ```py\n   " + LOOP.replace("\n", "\n   ") + "```\n",
        f'"""Notes.\n```\nrows = 1\n```\n"""\n{LOOP}',
        f"{LOOP}if __name__ == '__main__':\n    with open('t.json') as f:\n        print(f)\n",
        f"import numpy as np\nARRAY = np.zeros(3)\n{LOOP}assert solve_mirror(()) == []\n",
        "def turn(g):\n    return vmirror(g)\n" + with_body("return turn(I)"),
        "def turn(g, n):\n    return vmirror(g)\n" + with_body("return turn(I, 1)"),
        "import dsl as d\n" + with_body("return d.vmirror(I)"),
        "from dsl import vmirror as hmirror, hmirror as vmirror\n" + with_body("return hmirror(I)"),
        "hmirror = lambda g: vmirror(g)\n" + with_body("return hmirror(I)"),
        "A = vmirror\nB = A\nA = hmirror\n" + with_body("return B(I)"),
        "ONE = 1 + 1\n" + with_body("return branch(equality(ONE, TWO), vmirror(I), I)"),
        "from itertools import repeat\n" + with_body("return vmirror(first(repeat(I)))"),
        "try:\n    from dsl import vmirror as f\nexcept ImportError:\n    f = None\n"
        + with_body("return f(I)"),
        "STEPS = []\nSTEPS.append(rot180)\nfor f in [hmirror]:\n    STEPS += [f]\n"
        + with_body("for f in STEPS: I = f(I)", "return I"),
        "def set_up():\n    global TURN\n    TURN = vmirror\nset_up()\n"
        + with_body("return TURN(I)"),
        "STEPS = []\ndef step(f):\n    STEPS.append(f)\n    return f\n"
        "@step\ndef turn(g):\n    return vmirror(g)\nassert turn\n"
        + with_body("return STEPS[0](I)"),
        "STEPS = [hmirror, vmirror]\nUNUSED = STEPS.pop(0)\n" + with_body("return STEPS[0](I)"),
        "STEPS = [hmirror]\nSAME = STEPS\nSAME[0] = vmirror\n" + with_body("return STEPS[0](I)"),
        "def solve_mirror(grid):\n    out = grid.copy()\n    for row in out:\n"
        "        row.reverse()\n    return out\n",
        "def solve_mirror(g):\n    return tuple(row[::-1] + () for row in g)\n",
        "def solve_mirror(g: tuple):\n    return [row[::-1] + () for row in g]\n",
        "import pytest\nN = -1\n"
        + with_body("return [r[::N] for r in I]")
        + "@pytest.mark.skipif(N)\ndef test_it():\n    pass\nassert test_it\n",
        "def solve_mirror(g):\n    return vmirror(list({g})[0])\n",
        "CALLS = []\n" + with_body("CALLS.append(I)", "return vmirror(CALLS[0])"),
        with_body("import math", "print(I)", "return [r[::-1] for r in I[: math.ceil(2.5)]]"),
        with_body("if not I: return undefined", "return vmirror(I)"),
        with_body("turns = [lambda g: [r[::-1] for r in g]]", "return first(rapply_t(turns, I))"),
        with_body("goal = vmirror(I)", "return until_stable(I, lambda g: [list(r) for r in goal])"),
        "def solve_mirror(S, I):\n    return [mir_rot_t(I, a_mr(S))][0]\n",
        "def solve_mirror(S, I, C):\n    return apply_t(lambda row: row[::-1], I)\n",
    ],
)
def test_a_file_as_it_is_written_passes(text):
    assert verdict(text) is None


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("import numpy as np\n" + with_body("return np.flip(I)"), "3:12: `numpy.flip` is not"),
        ("from numpy import flip\n" + with_body("return flip(I)"), "3:12: `numpy.flip` is not"),
        ("import os\n" + with_body("os.system('true')"), "3:5: `os.system` is not supported"),
        ("import random\n" + with_body("return random.choice(I)"), "3:12: `random.choice` is not"),
        (with_body("return open('f')"), "2:12: `open` is not supported"),
        (with_body("return eval('I')"), "2:12: `eval` is not supported"),
        (with_body("return I.__class__"), "2:14: `.__class__` is not supported"),
        (with_body("with I: pass"), "2:5: `with` is not supported"),
        (with_body("class A: pass"), "2:5: `class` is not supported"),
        (with_body("return I[:, 0]"), "2:14: a subscript of several slices is not supported"),
        (
            with_body("for r in I:", "    r = vmiror(r)"),
            "3:13: `vmiror` is not defined; did you mean",
        ),
        (with_body("return vertical_mirror(I)"), "did you mean `vmirror`?"),
        (with_body("if I:", "return I"), "2:9: expected an indented block"),
        (with_body("return " + "[" * 999), "nested more than 400 deep"),
        (with_body("x = {}", "return x[1]"), "demo 1: line 3: no such key (KeyError)"),
        (with_body("I[0] = 1"), "demo 1: line 2: a value of the wrong type (TypeError)"),
        (with_body("assert not I, 'why'"), "demo 1: line 2: an assertion failed"),
        (with_body("f = lambda: first([])", "return f()"), "line 2: first: the container is empty"),
        (with_body("try: return 2 ** 64", "except: pass"), "line 2: 64-bit integer overflow"),
        (with_body("return until_stable(I, lambda g: {}[g])"), "line 2: no such key"),
        (with_body("return [[0.5]]"), "demo 1: the result is not a grid"),
    ],
)
def test_what_is_wrong_is_named_with_its_place(text, why):
    assert why in verdict(text)


@pytest.mark.parametrize(
    ("lines", "limit"),
    [
        (["while True: pass"], "work"),
        (["while True:", "    try: [][0]", "    except: pass"], "work"),
        (["return sum(range(10 ** 15))"], "work"),
        (["import itertools", "return 0 in itertools.count(1)"], "work"),
        (["t = u = (I,)", "for _ in range(99): t, u = (t, t), (u, u)", "return hash(t)"], "work"),
        (["x = []", "while True: x.append([0] * 999)"], "memory"),
        (["s = 'ab'", "while True: s += s"], "memory"),
        (["return [0] * 10 ** 12"], "memory"),
        (["return solve_mirror(I)"], "nesting"),
        (["import sys", "sys.setrecursionlimit(10 ** 6)", "return solve_mirror(I)"], "nesting"),
        (["x = []", "x.append(x)", "return x"], "nesting"),
        (["g = iter(I)", "for _ in range(9999): g = map(tuple, g)", "return list(g)"], "nesting"),
    ],
)
def test_a_runaway_meets_a_limit(lines, limit):
    assert f"met the {limit} limit" in verdict(with_body(*lines), "--max-memory", "16M")


def test_a_loop_may_make_far_more_than_its_memory_holds():
    text = """\
def copies(rows):
    kept = {"rows": [list(row) for row in rows], "places": {(i, 0) for i in range(9)}}
    for n in range(3000):
        yield n, {k: [v, list(range(99))] for k, v in kept.items()}, set(range(99))

def solve_mirror(I):
    from typing import cast
    some, lazy = [], objects(I, T, F, F) - {frozenset()}
    for n, copy, numbers in copies(I):
        if n % 1000 == 0:
            some.append((lambda copy=copy: copy["rows"][0], iter([numbers])))
    assert all(next(held) == set(range(99)) for _, held in some) and len(list(lazy)) > 1
    return [row[::-1] for row in cast(list[Row], some[0][0]())]
"""
    assert verdict(text, "--max-memory", "4M") is None


def test_only_the_function_that_needs_what_is_unsupported_is_refused():
    write("s.py", f"class Box:\n    pass\n{LOOP}def solve_flip(I):\n    return Box(I)\n")
    result = report("check", "tasks", "--solvers", "s.py", status=1)
    assert result["passed"] == 1
    assert [(one["task"], one["why"]) for one in result["failures"]] == [
        ("flip", "s.py:1:1: `class` is not supported")
    ]


@pytest.mark.parametrize("given", ["lib/mirror/verifier.py", "lib"])
@pytest.mark.parametrize(
    ("imports", "call"),
    [
        ("from helpers import turn", "turn"),
        ("from .helpers import *", "turn"),
        ("from .helpers import turn as hmirror", "hmirror"),
        ("from helpers import *", "rot90"),
        ("import helpers as h", "h.turn"),
        ("from . import helpers", "helpers.turn"),
        ("from lib.mirror.helpers import turn", "turn"),
        ("from dsl import *", "vertical_mirror"),
        ("from constants import *", "mir_rot_t_by_red"),
    ],
)
def test_a_solver_imports_from_its_own_folder(given, imports, call):
    helpers = "from tables import STEP\ndef turn(g):\n    return [r[::STEP] for r in g]\n"
    write("lib/mirror/helpers.py", helpers + "rot90 = turn\n")
    write("lib/mirror/tables.py", "STEP = -1\n")
    write(
        "lib/mirror/dsl.py",
        "def vmirror(g): return 1 / 0\ndef vertical_mirror(g): return rot180(g[::-1])\n",
    )
    write("lib/mirror/constants.py", "RED = 6 - 4\nmir_rot_t_by_red = rbind(mir_rot_t, RED)\n")
    write("lib/mirror/verifier.py", f"{imports}\ndef verify_mirror(I):\n    return {call}(I)\n")
    assert report("check", "tasks", "--solvers", given)["passed"] == 1


def test_an_imported_file_reaches_every_rank_and_its_faults_name_it():
    write("helpers.py", "def turn(g):\n    return g[::-1]\ndef load(g):\n    return open(g)\n")
    solvers = "def solve_flip(I):\n    return turn(I)\ndef solve_mirror(I):\n    return load(I)\n"
    write("s.py", "from helpers import *\n" + solvers)
    done = arcbatt("run", "tasks", "--solvers", "s.py", "--json", ranks=2)
    result = json.loads(done.stdout)
    assert (result["solvers"], result["fitted"]) == (1, 1)
    assert "s.py:5:12: `load` needs helpers.py:4:12: `open` is not supported" in done.stderr


def test_a_listed_program_is_an_expression_or_the_function_that_calls_the_others():
    programs = [
        "[row[::-1] for row in I]",
        "```python\ntuple(row[::-1] for row in I)\n```",
        "def main_step(I):\n    return turn(I)\ndef turn(g):\n    return vmirror(g)\n",
        "def solve(I):\n    return apply(solve_row, I)\ndef solve_row(r):\n    return r[::-1]\n",
        "def transform(g):\n    return vmirror(g)\ndef main():\n    print(transform(()))\n",
        "def turn(g):\n    return g[::-1]\ndef main(g):\n    return [turn(r) for r in g]\n",
        "def transform(g):\n    return vmirror(g)\ndef verify(pairs):\n    transform(pairs)\n",
        "def transform(g):\n    return vmirror(g)\ndef verify_one(a, b):\n    transform(a)\n",
        "def transform(g):\n    return vmirror(g)\ndef solve(task):\n    transform(task)\n",
        "def transform_all(g):\n    return apply(solve_row, g)\n"
        "def solve_row(r):\n    return r[::-1]\n",
        "def transform(g):\n    return vmirror(g)\ndef main(a=None):\n    return transform(7)\n",
        "def solve(task):\n    return apply(turn, task)\ndef turn(r):\n    return r[::-1]\n",
        "def turn(g):\n    return vmirror(g)\ndef print_grid(g):\n    print(g)\n",
        "def f(g):\n    return rows(g, 1)\ndef rows(g, n):\n    return apply(transform_row, g)\n"
        "def transform_row(r):\n    return r[::-1]\n",
    ]
    lines = (json.dumps({"task_id": "mirror", "program": program}) for program in programs)
    result = report("check", "tasks", "--solvers", write("p.jsonl", "\n".join(lines)))
    assert result["passed"] == len(programs)


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("from collections import *", "list(deque(r))[::-1]"),
        ("from math import floor", "[int(f'{floor(v)}') for v in r[::-1]]"),
        ("from itertools import *", "list(chain(r[::-1], []))"),
        ("from __future__ import annotations\nimport numpy_like", "r[::-1] + []"),
        ("from itertools import repeat\nfrom operator import neg as repeat", "r[::repeat(1)]"),
    ],
)
def test_a_solver_is_written_out_with_the_imports_that_it_uses(head, row):
    write("s.py", f"{head}\nGrid = list\ndef transform(g: Grid):\n    return [{row} for r in g]\n")
    given, files = "tasks/mirror.json", ["--programs", "found.py", "--submission", "sub.json"]
    assert report("solve", given, "--solvers", "s.py", "--evaluations", 0, *files)["score"] == 1
    assert report("check", given, "--solvers", "found.py", *files[2:])["passed"] == 1
    scope = {}
    exec(Path("found.py").read_text().replace("from arcbatt.dsl import *", ""), scope)
    assert scope["solve_mirror"](((8, 9),)) == [[9, 8]]
    # Another job keeps these programs beside its own.
    report("solve", "tasks/flip.json", "--evaluations", 0, *files)
    assert "def solve_mirror(" in Path("found.py").read_text()


def test_solve_writes_a_python_solver_out_with_all_that_it_needs():
    write(
        "helpers.py",
        "import operator as op\nCOUNT = 0\ndef odd(v):\n"
        "    global COUNT\n    COUNT += 1\n    return op.mod(v * v + COUNT, 10)\n",
    )
    write(
        "s.py",
        'from helpers import odd as f\ndef solve_x(I):\n    """Two\nlines."""\n'
        "    return [[f(v) for v in I[0]]]\n",
    )
    write("x.json", task(lambda g: [[(v * v + n) % 10 for n, v in enumerate(g[0], 1)]]))
    files = ["--programs", "found.py", "--submission", "sub.json"]
    assert report("solve", "x.json", "--solvers", "s.py", "--evaluations", 0, *files)["score"] == 1
    Path("helpers.py").unlink()
    assert report("check", "x.json", "--solvers", "found.py", *files[2:])["passed"] == 1
    scope = {}
    exec(Path("found.py").read_text().replace("from arcbatt.dsl import *", ""), scope)
    assert scope["solve_x"]([[8, 9]]) == [[5, 3]]


def test_evolve_and_the_library_leave_a_python_solver_out():
    write("s.py", LOOP + "def solve_flip(I):\n    return hmirror(I)\n")
    options = ["--solvers", "s.py", "--library", "lib", "--generations", 0]
    assert report("evolve", "tasks", "-i", "flip", *options)["score"] == 1
    done = arcbatt("library", "import", "other", "tasks", "--solvers", "s.py")
    assert "solve_mirror: a library holds only straight-line solvers" in done.stdout


def test_a_trace_shows_each_assignment_and_the_failure():
    write("s.py", with_body("n = 0", "for row in I:", "    n += row[0]", "return I[n]"))
    shown = arcbatt("show", "tasks", "-i", "mirror", "--solvers", "s.py", "--trace", "--demo", 1)
    assert re.search(
        r"2  n = 0\s+0\s+4  .*n \+= row\[0\]\s+1\s+4  .*\s+4\s+5 .*\s+.*out of range", shown.stdout
    ), shown.stdout


@pytest.mark.parametrize("executor", ["auto", "interpreter"])
def test_a_tie_goes_as_in_cpython_under_each_command(executor):
    write("tie.json", TIE)
    given = ["tie.json", "--solvers", write("s.py", TIE_SOLVER), "--executor", executor]
    assert report("check", *given)["passed"] == 1
    assert report("run", *given)["score"] == 1
    assert re.search(r"x = mostcolor\(I\)\n.*\s+8", arcbatt("show", *given, "--trace").stdout)


def test_a_users_solver_keeps_pythons_order_where_it_is_stored():
    write("tie.json", TIE)
    write("s.py", TIE_SOLVER)
    files = ["--programs", "found.py", "--submission", "sub.json"]
    assert (
        report("solve", "tie.json", "--solvers", "s.py", "--evaluations", 0, *files)["score"] == 1
    )
    assert report("check", "tie.json", "--solvers", "found.py", *files[2:])["passed"] == 1
    assert arcbatt("library", "import", "lib", "tie.json", "--solvers", "s.py").returncode == 0
    assert report("check", "tie.json", "--solvers", "lib")["passed"] == 1


@pytest.mark.parametrize(
    "text",
    [
        "# Written by arcbatt solve.\n" + TIE_SOLVER,
        "# Sets iterate in ascending order.\n" + TIE_SOLVER,
        TIE_SOLVER.replace("mostcolor", "mostcolor_t"),
        "def solve_tie(I):\n    def f(I):\n        return canvas(mostcolor(I), shape(I))\n"
        "    return crop(until_stable(I, f), ORIGIN, UNITY)\n",
    ],
)
def test_arcbatts_own_programs_keep_the_ascending_order(text):
    result = report("check", write("tie.json", TIE), "--solvers", write("s.py", text), status=1)
    assert "is 2, not 8" in result["failures"][0]["why"]


def test_a_straight_line_solver_leaves_its_tape_only_where_order_counts():
    write("tie.json", TIE | {"test": [{"input": [[8, 8, 3]]}, {"input": [[2, 3]]}]})
    result = report("check", "tie.json", "--solvers", write("s.py", TIE_SOLVER))["statistics"]
    assert (result["cpu_tape_evaluations"], result["interpreted_evaluations"]) == (2, 1)


@pytest.mark.parametrize("executor", ["auto", "interpreter"])
def test_argmax_of_nothing_is_none_to_a_verifier_as_in_re_arc(executor):
    body = "(I):\n    x = argmax(ofcolor(I, TEN), first)\n    return branch(x, I, vmirror(I))\n"
    assert verdict("def verify_mirror" + body, "--executor", executor) is None
    assert "argmax: the container is empty" in verdict("def solve_mirror" + body)


@needs_shared
@pytest.mark.parametrize("name", ["default-budget", "plain-python-forms", "set-order"])
def test_a_reported_solver_passes(name):
    folder = SHARED / "inputs/reported" / name
    assert report("check", *folder.glob("*.json"), "--solvers", folder / "s.py")["passed"] == 1
