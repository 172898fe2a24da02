"""Solves tasks, runs the file of programs under CPython, and compares its grids with the engine's.

Each program runs on every demo and test input of its task, given as lists and as NumPy arrays.
The status is 1 if any differs. PYTHONPATH must lead to the package, unless that is installed.
"""

import argparse
import re
import runpy
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import arcbatt
import numpy as np
from answers import BUILD
from arcbatt.dsl import Failure


def under_cpython(function: Callable[..., Any], demos: Any, grid: Any) -> Any:
    """As lists, or None where it gives no grid."""
    count = function.__code__.co_argcount
    try:
        output = np.array(function(*[demos, grid, None][:count] if count > 1 else [grid]))
    except (Failure, ValueError):
        return None
    return output.tolist() if output.ndim == 2 and output.size > 0 else None


def differences(path: Path, tasks: dict[str, arcbatt.Task]) -> tuple[int, int, list[str]]:
    """The numbers of programs and of grids, and the names of the programs that differ."""
    functions = runpy.run_path(str(path))
    parts = path.read_text().split("\n\n# Task ")[1:]
    grids, differing = 0, []
    for part in parts:
        task = tasks[part.partition("\n")[0].rpartition(": ")[0]]
        name = re.findall(r"^def (\w+)", part, re.MULTILINE)[0]
        inputs = [*(demo.input for demo in task.train), *task.test_inputs]
        outputs = arcbatt.run("# " + part, inputs, task=task)
        expected = [None if grid is None else grid.tolist() for grid in outputs]
        listed = [[side.tolist() for side in demo] for demo in task.train]
        from_lists = [under_cpython(functions[name], listed, grid.tolist()) for grid in inputs]
        from_arrays = [under_cpython(functions[name], task.train, grid) for grid in inputs]
        grids += sum(grid is not None for grid in expected)
        if not expected == from_lists == from_arrays:
            differing.append(name)
    return len(parts), grids, differing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", metavar="TASKS", nargs="*", type=Path)
    parser.add_argument("--evaluations", default="20k")
    parser.add_argument("--arcbatt", type=Path, default=BUILD / "arcbatt")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "programs.py")
        command = [options.arcbatt, "solve", *options.tasks, "--evaluations", options.evaluations]
        subprocess.run([*command, "--programs", path], check=True, stdout=subprocess.DEVNULL)
        programs, grids, differing = differences(path, arcbatt.load_tasks(options.tasks or None))
    print("# Found programs under CPython\n")
    print(f"{programs - len(differing)} of {programs} programs give the same, in {grids} grids.")
    if differing:
        sys.exit(f"bench programs: these differ: {' '.join(differing)}")


if __name__ == "__main__":
    main()
