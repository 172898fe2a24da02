"""The CPython side of the benchmarks. It imports little, since its whole process is timed.

Usage: cpython_loop.py own SOLVERS.py TASKS REPEATS
       cpython_loop.py battery SOLVERS.py TASKS COUNT
       cpython_loop.py attempts SOLVERS.py TASKS PATIENCE ATTEMPTS.json
The solvers import their primitives through PYTHONPATH. Each mode prints one JSON object.
"""

import importlib
import json
import os
import signal
import sys
import time
from collections.abc import Callable

Grid = tuple[tuple[int, ...], ...]
Pair = tuple[Grid, Grid]
Solver = Callable[[Grid], object]


def load_solvers(path: str) -> dict[str, Solver]:
    """By the ID of their task."""
    folder, name = os.path.split(path)
    sys.path.insert(0, folder)
    functions = vars(importlib.import_module(name.removesuffix(".py")))
    return {
        name.removeprefix("solve_"): function
        for name, function in functions.items()
        if name.startswith("solve_")
    }


def task_ids(folder: str) -> list[str]:
    names = (name for name in os.listdir(folder) if not name.startswith("."))
    return sorted(name.removesuffix(".json") for name in names if name.endswith(".json"))


def load_pairs(folder: str, task_id: str, *parts: str) -> list[Pair]:
    with open(os.path.join(folder, task_id + ".json"), "rb") as file:
        task = json.load(file)
    return [
        (tuple(map(tuple, pair["input"])), tuple(map(tuple, pair["output"])))
        for part in parts
        for pair in task[part]
    ]


def evaluate(solver: Solver, grid: Grid) -> object:
    try:
        return solver(grid)
    except Exception:  # A solver that does not suit a grid raises anything.
        return None


def time_solver(solver: Solver, pairs: list[Pair], repeats: int) -> float | None:
    """The best time for all the pairs, or None if it gets one wrong."""
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        try:
            outputs = [solver(grid) for grid, _ in pairs]
        except Exception:
            return None
        best = min(best, time.perf_counter() - start)
        if outputs != [expected for _, expected in pairs]:
            return None
    return best


def own(solvers: dict[str, Solver], folder: str, repeats: int) -> object:
    return {
        task_id: time_solver(
            solvers[task_id], load_pairs(folder, task_id, "train", "test"), repeats
        )
        for task_id in task_ids(folder)
        if task_id in solvers
    }


def battery(solvers: dict[str, Solver], folder: str, count: int) -> object:
    evaluations = fitted = 0
    for task_id in task_ids(folder)[:count]:
        demos = load_pairs(folder, task_id, "train")
        right = [
            sum(evaluate(solver, grid) == expected for grid, expected in demos)
            for solver in solvers.values()
        ]
        evaluations += len(solvers) * len(demos)
        fitted += len(demos) in right
    return {"evaluations": evaluations, "fitted": fitted}


def time_attempt(solver: Solver, demos: list[Pair], patience: int) -> float | None:
    """The time for all the demos, or None if it passes `patience` seconds."""
    try:
        signal.alarm(patience)
        start = time.perf_counter()
        for grid, _ in demos:
            evaluate(solver, grid)
        seconds = time.perf_counter() - start
        signal.alarm(0)
        return seconds
    except TimeIsUp:
        return None


class TimeIsUp(BaseException):
    """Not an Exception, which would count as the solver's."""


def give_up(*_: object) -> None:
    raise TimeIsUp


def attempts(solvers: dict[str, Solver], folder: str, patience: int) -> object:
    signal.signal(signal.SIGALRM, give_up)
    with open(sys.argv[5], "rb") as file:
        wanted = json.load(file)
    demos = {task_id: load_pairs(folder, task_id, "train") for task_id in dict(wanted)}
    return {
        "seconds": [
            time_attempt(solvers[name.removeprefix("solve_")], demos[task_id], patience)
            for task_id, name in wanted
        ]
    }


if __name__ == "__main__":
    mode = {"own": own, "battery": battery, "attempts": attempts}[sys.argv[1]]
    print(json.dumps(mode(load_solvers(sys.argv[2]), sys.argv[3], int(sys.argv[4]))))
