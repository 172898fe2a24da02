"""Checks programs under CPython: in a pool, each under an alarm and a memory limit.

Usage: cpython_pool.py PROGRAMS.jsonl TASKS SECONDS. It prints which programs passed, as JSON.
"""

import json
import multiprocessing
import os
import re
import resource
import signal
import sys
from functools import cache
from pathlib import Path
from typing import Any

MEMORY = 1 << 30
Grid = tuple[tuple[int, ...], ...]


class Late(BaseException):
    """No program's `except Exception` catches it."""


def ring(*_: object) -> None:
    raise Late


@cache
def primitives() -> dict[str, Any]:
    names: dict[str, Any] = {"print": lambda *values, **options: None}
    exec("from dsl import *\nfrom constants import *", names)
    return names


@cache
def pairs_of(task: str) -> list[tuple[Grid, list[list[int]]]]:
    data = json.loads(Path(sys.argv[2], f"{task}.json").read_text())
    return [(tuple(map(tuple, p["input"])), p["output"]) for p in data["train"] + data["test"]]


def prepare() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    signal.signal(signal.SIGPROF, ring)


def passes(line: str) -> bool:
    entry = json.loads(line)
    fenced = re.search(r"```python\n(.*?)```", entry["program"], re.DOTALL)
    scope = dict(primitives())
    try:
        # By CPU time, so that the machine's load changes no verdict.
        signal.setitimer(signal.ITIMER_PROF, float(sys.argv[3]))
        try:
            exec(fenced[1] if fenced else entry["program"], scope)
            solve = scope.get("solve") or scope["transform"]
            pairs = pairs_of(entry["task_id"])
            return all(list(map(list, solve(grid))) == wanted for grid, wanted in pairs)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except (Exception, Late):
        return False


if __name__ == "__main__":
    pool = multiprocessing.Pool(len(os.sched_getaffinity(0)), prepare)
    verdicts = pool.map(passes, Path(sys.argv[1]).read_text().splitlines(), chunksize=50)
    pool.close()
    pool.join()
    print(json.dumps({"passed": sum(verdicts), "verdicts": verdicts}))
