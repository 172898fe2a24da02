"""Found programs under CPython, in words, and as a source of new pairs."""

import inspect
import itertools
import json
import os
import pickle
import runpy
import subprocess
from pathlib import Path

import arcbatt
import numpy as np
import pytest
from arcbatt import dsl

ROOT = Path(__file__).resolve().parents[2]
TASKS = arcbatt.load_tasks()


def command(*arguments):
    subprocess.run([os.environ["ARCBATT"], *map(str, arguments)], check=True, capture_output=True)


def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "src/bench/scripts")
    import bench_programs

    return bench_programs


@pytest.mark.parametrize("tasks", [[], [ROOT.parent / "shared/arc/arc1-training"]])
def test_every_found_program_gives_the_same_grids(tasks, tmp_path, monkeypatch):
    if tasks and not tasks[0].exists():
        pytest.skip("../shared is absent")
    path = tmp_path / "programs.py"
    command("solve", *tasks, "--evaluations", "5k", "-c", -100, "--programs", path)
    programs, grids, differing = benchmark(monkeypatch).differences(
        path, arcbatt.load_tasks(*tasks)
    )
    assert differing == [] and programs > 60 and grids > 200


def test_every_solver_of_the_battery_gives_the_same_grids(monkeypatch):
    text = (ROOT / "src/engine/battery.dsl").read_text()
    functions = {}
    exec("from arcbatt.dsl import *\n" + text, functions)
    order = "\n# Sets iterate in ascending order."
    sources = ["def " + part + order for part in text.split("\ndef ")[1:]]
    compared = 0
    for task in list(TASKS.values())[::4]:
        grid = task.test_inputs[0]
        for source, output in zip(sources, arcbatt.run(sources, [grid], task=task), strict=True):
            function = functions[source[4 : source.index("(")]]
            found = benchmark(monkeypatch).under_cpython(function, task.train, grid)
            assert output is None or found == output.tolist(), source
            compared += output is not None
    assert compared > 500


def test_a_solver_in_the_dialect_has_the_dialects_cells(tmp_path):
    solver = tmp_path / "mine.py"
    solver.write_text(
        "def solve(S, I, C):\n"
        "    turned = asobject(vmirror(I))\n"
        "    return paint(I, sfilter(turned, compose(positive, compose(increment, last))))\n"
    )
    path = tmp_path / "programs.py"
    command(
        "solve",
        "-i",
        "flip_left_right",
        "--solvers",
        solver,
        "--evaluations",
        0,
        "--programs",
        path,
    )
    found = runpy.run_path(str(path))["solve_flip_left_right"]
    assert found((), [[1, 2]], None) == ((2, 1),)
    assert dsl.asobject([[7]]) == {(7, (0, 0))}


@pytest.mark.parametrize(
    "grid",
    [
        [[1, 2], [3, 4]],
        [np.array([1, 2]), (np.int8(3), 4.0)],
        np.array([[1, 3], [2, 4]], np.uint8).T,
    ],
)
def test_a_grid_may_be_lists_or_arrays(grid):
    assert dsl.vmirror(grid) == ((2, 1), (4, 3))


def test_pythons_functions_and_the_languages_mix():
    def times(a, b):
        return a * b

    assert dsl.apply(dsl.compose(dsl.increment, dsl.rbind(times, 3)), range(3)) == (1, 4, 7)
    assert dsl.argmax({(1,), (2, 3)}, len) == (2, 3)
    assert dsl.first((times, 1)) is times
    assert list(map(dsl.fork(dsl.add, dsl.identity, dsl.double), [1, 2])) == [3, 6]
    assert dsl.canvas(dimensions=(1, 2), color=dsl.RED) == ((2, 2),)
    assert list(inspect.signature(dsl.tint).parameters) == ["layer", "colour"]
    assert pickle.loads(pickle.dumps(dsl.rbind(dsl.upscale, 2)))([[1]]) == ((1, 1), (1, 1))


def test_a_primitive_calls_a_helper_function():
    source = (
        "def solve(I):\n"
        "    def change(part):\n"
        "        return replace(part, BLUE, RED)\n"
        "    def spread(part):\n"
        "        return overlay(part, tint(halo(only(part, RED), EAST), RED))\n"
        "    return until_stable(for_each(I, I, (BY_SIDES, 0, OVER_OTHERS), change), spread)\n"
    )
    functions = {}
    exec("from arcbatt.dsl import *\n" + source, functions)
    assert functions["solve"]([[0, 1, 0, 0]]) == ((0, 2, 2, 2),)
    assert arcbatt.run([source], [[[0, 1, 0, 0]]])[0, 0].tolist() == [[0, 2, 2, 2]]


def test_failures_are_exceptions():
    with pytest.raises(dsl.Failure, match="argmax: the container is empty"):
        dsl.argmax(frozenset(), dsl.size)
    with pytest.raises(ZeroDivisionError):
        dsl.apply(lambda n: 1 // n, (1, 0))
    with pytest.raises(TypeError, match="has no str"):
        dsl.vmirror("12")
    with pytest.raises(OverflowError):
        dsl.increment(2**70)
    loop = []
    loop.append(loop)
    with pytest.raises(dsl.Failure, match="nesting"):
        dsl.size(loop)


def test_a_solution_has_the_commands_candidates(tmp_path):
    name = "fill_closed_pens"
    files = ("--candidates", tmp_path / "c.json", "-o", tmp_path / "out.h5", "--top", 3)
    command("solve", "-i", name, "--evaluations", "20k", *files)
    solution = arcbatt.solve(TASKS[name], evaluations=20_000, top=3)
    found = [
        [
            {"grid": a.grid.tolist(), "confidence": a.confidence, "program": a.program}
            for a in answers
        ]
        for answers in solution.candidates
    ]
    assert found == json.loads((tmp_path / "c.json").read_text())[name]
    first, second = solution.answers[0]
    assert first.sentences[-1].startswith("The output is ")
    chances = arcbatt.open_results(tmp_path / "out.h5").confidences(name)
    assert chances == [[first.confidence, second.confidence]]
    assert (
        arcbatt.open_results(ROOT / "tests/cli/released/0.1.0/solve.h5").confidences(name) is None
    )


def test_pairs_come_in_full_batches_without_the_inputs_that_fail():
    grids = [[[n % 10, 0], [0, 0]] for n in range(25)]
    batches = list(arcbatt.pairs("crop_to(I, without(I, BLACK), 0)", grids, batch_size=10))
    assert [len(batch) for batch in batches] == [10, 10, 2]
    for grid, output in itertools.chain(*batches):
        assert output.tolist() == [[grid[0, 0]]] != [[0]]


def test_pairs_take_the_demos_of_a_task_and_a_source_that_reuses_its_array():
    program = "def solve(S, I):\n    return mir_rot_t(I, a_mr(S))"
    cells = np.zeros((1, 2), np.int8)

    def source():
        cells[0, 0] += 1
        return cells

    batch = next(arcbatt.pairs(program, source, batch_size=2, task=TASKS["flip_left_right"]))
    assert [(a.tolist(), b.tolist()) for a, b in batch] == [
        ([[1, 0]], [[0, 1]]),
        ([[2, 0]], [[0, 2]]),
    ]


def test_pairs_say_why_there_are_none():
    with pytest.raises(arcbatt.InputError, match="`vmiror` is not defined"):
        arcbatt.pairs("vmiror(I)", [])
    with pytest.raises(arcbatt.InputError, match="a colour is not from 0 to 9"):
        next(arcbatt.pairs("only(I, RED)", itertools.repeat([[1]])))
    assert list(arcbatt.pairs("I", [])) == []
