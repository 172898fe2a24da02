"""Runs programs in CPython and under `arcbatt check`, and says where they disagree."""

import json
import os
import re
import sys
import warnings
from pathlib import Path

from support import arcbatt, write

DATA = Path(__file__).with_name("python")
# A checkout of michaelhodel/arc-dsl, which the tests cannot fetch.
ARC_DSL = os.environ.get("ARCBATT_ARC_DSL")

# Any value as a grid, by its text. That shows the order of its sets too.
SHOWN = """
def shown(*values):
    total = 0
    for letter in repr(values):
        total = (total * 131 + ord(letter)) % 1000000007
    return [[int(digit) for digit in str(total)]]
"""


def primitives():
    if ARC_DSL not in sys.path:
        sys.path.append(ARC_DSL)
    names = {}
    exec("from dsl import *\nfrom constants import *", names)
    return names


def in_cpython(program, grid, names=()):
    """The program's grid, or None if it raises or gives something else."""
    scope = {**dict(names), "__name__": "solver", "print": lambda *values, **options: None}
    fenced = re.search(r"```python\n(.*?)```", program, re.DOTALL)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            code = compile(fenced[1] if fenced else program, "program", "exec")
    except SyntaxError as error:
        raise AssertionError(program) from error
    try:
        exec(code, scope)
        result = scope.get("solve", scope.get("transform"))(tuple(map(tuple, grid)))
        rows = [list(row) for row in result if isinstance(row, (tuple, list))]
        is_grid = isinstance(result, (tuple, list)) and len(rows) == len(result) and rows[0]
        if is_grid and all(len(row) == len(rows[0]) and set(row) <= set(range(10)) for row in rows):
            return [list(map(int, row)) for row in rows]
    except Exception:
        pass
    return None


def check(programs, tasks, *options):
    """The report on each program with the task of the same key."""
    write("tasks.json", tasks)
    lines = (json.dumps({"task_id": key, "program": text}) for key, text in programs.items())
    write("programs.jsonl", "\n".join(lines))
    done = arcbatt("check", "tasks.json", "--solvers", "programs.jsonl", "--json", *options)
    assert done.returncode in (0, 1), done.stderr
    report = json.loads(done.stdout)
    assert report["passed"] + len(report["failures"]) == len(programs)
    return report


def disagreements(cases, *options):
    """Of (program, grid, CPython's result): those to which arcbatt gives another, and why."""
    tasks = {}
    for n, (_, grid, result) in enumerate(cases):
        tasks[str(n)] = {"train": [{"input": grid, "output": result or [[0] * 99]}], "test": []}
    report = check({str(n): case[0] for n, case in enumerate(cases)}, tasks, *options)
    whys = {int(failure["task"]): failure["why"] for failure in report["failures"]}
    wrong = []
    for n, (program, grid, result) in enumerate(cases):
        why = whys.get(n, "")
        gives_no_grid = re.match(r"demo 1: (line|the result is not a grid)", why)
        if why if result else not gives_no_grid or "support" in why:
            wrong.append(f"{program}# On {grid}: {why}; CPython gives {result}")
    return wrong
