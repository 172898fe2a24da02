"""Checks model-written programs, some of which never end or eat memory, beside a CPython pool."""

import argparse
import json
import re
import resource
import sys
from collections.abc import Callable
from pathlib import Path

from beside_cpython import ROOT, Bench, Process, parse_arguments, pinned_bench, run
from reporting import duration, spread, table

PROGRAMS = ROOT / "tests/cli/python/model_written.txt"
# The slips that make a program run away. The first three never end, and the others eat memory.
RUNAWAYS = [
    "i = 0\n    while i < len(I):\n        row = I[i]",
    "todo = [(0, 0)]\n    while todo:\n        i, j = todo.pop()\n        todo.append((j, i))",
    "while numcolors(I) > 0:\n        I = rot90(I)",
    "cells = []\n    while len(cells) != -1:\n        cells.append(list(I[0]))",
    "while height(I) > 0:\n        I = vconcat(I, I)",
    "seen = {(0, 0)}\n    while seen:\n        seen |= {(i + len(seen), j) for i, j in seen}",
]


def entries(bench: Bench, count: int, stride: int) -> list[dict[str, str]]:
    """The programs over and over, with a runaway for every `stride`th, unless that is 0."""
    parts = re.split(r"(?m)^#### (\w+)\n", PROGRAMS.read_text())[1:]
    usable = [
        (task, text)
        for task, text in zip(parts[::2], parts[1::2], strict=True)
        if (bench.tasks / f"{task}.json").is_file() and not re.search(r"numpy|(^|\n)class ", text)
    ]
    if not usable:
        sys.exit(f"bench pool: {bench.tasks} has none of ARC-AGI-1's training tasks")
    listed = []
    for n in range(count):
        task, text = usable[n % len(usable)]
        if stride and n % stride == stride - 1:
            text = f"def solve(I):\n    {RUNAWAYS[n // stride % len(RUNAWAYS)]}\n    return I\n"
        listed.append({"task_id": task, "program": text})
    return listed


def timed(start: Callable[[], Process]) -> Process:
    """With the CPU time of all its processes."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    process = start()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    process.seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return process


def compare(bench: Bench, listed: list[dict[str, str]], timeout: float) -> list[list[str]]:
    path = bench.scratch / "programs.jsonl"
    path.write_text("".join(json.dumps(entry) + "\n" for entry in listed))
    pool = [sys.executable, Path(__file__).with_name("cpython_pool.py"), path, bench.tasks, timeout]
    settings = {"PYTHONPATH": str(bench.checkout), "PYTHONDONTWRITEBYTECODE": "1"}
    python, engine = [], []
    for _ in range(bench.repeats):
        python.append(timed(lambda: run(pool, settings, (0,))))
        engine.append(timed(lambda: bench.engine("check", path)))
    failed = (n + 1 for n, passed in enumerate(python[0].report["verdicts"]) if not passed)
    lines = (re.search(r"\[(\d+)\]", one["solver"]) for one in engine[0].report["failures"])
    if set(failed) != {int(line[1]) if line else 0 for line in lines}:
        sys.exit("bench pool: the verdicts differ, so the times say nothing")
    ratios = [slow.seconds / fast.seconds for slow, fast in zip(python, engine, strict=True)]
    return [
        [
            name,
            f"{turns[0].report['passed']:,}",
            duration(best := min(turn.seconds for turn in turns)),
            f"{len(listed) / best:,.0f}",
            f"{max(turn.peak_bytes for turn in turns) / 1e6:,.0f} MB",
            ratio,
        ]
        for name, turns, ratio in (("CPython", python, ""), ("arcbatt", engine, spread(ratios)))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=10_000, metavar="N", help="default: 10000")
    parser.add_argument(
        "--timeout", type=float, default=2, metavar="SECONDS", help="the pool's; default: 2"
    )
    arguments = parse_arguments(parser)
    options = ["--programs", arguments.programs, "--timeout", arguments.timeout]
    with pinned_bench(arguments) as bench:
        parts = bench.heading("Checking programs beside a CPython pool", *options)
        for title, stride in (("One in 100 runs away", 100), ("None runs away", 0)):
            rows = compare(bench, entries(bench, arguments.programs, stride), arguments.timeout)
            headings = ["", "Passed", "CPU time", "A second", "Peak memory", "Times as fast"]
            parts += [f"## {title}", table(headings, rows)]
        print("\n\n".join(parts))


if __name__ == "__main__":
    main()
