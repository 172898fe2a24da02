"""`evaluate` and `run`: each program gets its own result, and it is the command's."""

import os
import random
import re
import subprocess
import sys
from pathlib import Path

import arcbatt
import numpy as np
import pytest
from arcbatt import Outcome

ROOT = Path(__file__).resolve().parents[2]
TASKS = arcbatt.load_tasks()
FLIP = TASKS["flip_left_right"]
GOOD = "def solve(I):\n    return vmirror(I)\n"
LOOP = "power(rot180, 1000000000000)(I)"


def task_of(demos, *tests):
    def pairs(items):
        return [dict(zip(("input", "output"), item, strict=False)) for item in items]

    return arcbatt.Task({"train": pairs(demos), "test": pairs(tests)})


@pytest.mark.parametrize(
    "text",
    [
        "vmirror(I)",
        "  vmirror(\n    I)  # mirror\n",
        *(GOOD.replace("solve", name) for name in ["p", "differ", "vmirror_é", "verify_007"]),
        "def solve(S, I, C):\n    return mir_rot_t(I, R2)",
        f"Here's my answer (finally:\n```python\nfrom dsl import *\n{GOOD}```\nIt's a mirror.",
        "\ufeff" + GOOD.replace("\n", "\r\n"),
        "    def solve(I):\n        return vmirror(I)",
        GOOD + "def main():\n    print(solve(1))\nif __name__ == '__main__':\n    main()",
        "def solve(I):\n    return I\n" + GOOD,
        "TURN = vmirror\ndef f(x):\n    return TURN(x)",
        GOOD + "# \ud83d",
    ],
)
def test_a_program_as_a_model_writes_it(text):
    assert arcbatt.evaluate(text, FLIP).reasons.tolist() == [""]


BAD = [
    ("", Outcome.INVALID, "1:1: expected an expression"),
    (None, Outcome.INVALID, "a program is a str, not NoneType"),
    (GOOD.encode(), Outcome.INVALID, "a program is a str, not bytes"),
    ("def solve(I):\n    return vmirror(I", Outcome.INVALID, "2:20: expected `,` or `)`"),
    ('def solve(I):\n    """never closed', Outcome.INVALID, "a string that is never closed"),
    ("def solve(I):\n    while True: pass", Outcome.OVER_BUDGET, "line 2: met the work limit"),
    ("def solve(I):\n    return open(I)", Outcome.INVALID, "2:12: `open` is not supported"),
    ("def solve(I):\n    return solve(I)", Outcome.OVER_BUDGET, "met the nesting limit"),
    ("def solve(a, b):\n    return a", Outcome.INVALID, "parameters are"),
    ("def", Outcome.INVALID, "expected an expression, not `def`"),
    ("vmirror = hmirror", Outcome.INVALID, "assignments need a function"),
    ("J", Outcome.INVALID, "`J` is not defined"),
    ("I\0", Outcome.INVALID, "a NUL byte"),
    ("a" + "é" * 99, Outcome.INVALID, "is not defined"),
    ("(" * 5000, Outcome.INVALID, "nested more than"),
    ("\n\nfirst(())", Outcome.FAILED, "line 3: first: the container is empty"),
    (LOOP, Outcome.OVER_BUDGET, "met the work limit (max_work)"),
    ("canvas(0, (99999, 99999))", Outcome.OVER_BUDGET, "met the memory limit (max_memory)"),
    ("vmirror", Outcome.WRONG, "the result is not a grid"),
    ("((1,), (1, 2))", Outcome.WRONG, "the result is not a grid"),
    ("((1,),)", Outcome.WRONG, "wrong shape: 1 by 1, not"),
    ("I", Outcome.WRONG, "wrong cells:"),
]


def test_each_bad_program_has_its_own_reason_and_spoils_no_other():
    programs = arcbatt.Programs(text for bad, _, _ in BAD for text in (bad, GOOD))
    attempts = arcbatt.evaluate(programs, [FLIP, FLIP], max_work=1e6)
    assert attempts.fits[1::2].all()
    assert attempts.reasons[:, 0].tolist() == attempts.reasons[:, 1].tolist()
    outputs = arcbatt.run(programs, [FLIP.train[0].input] * 2, max_work=1e6)
    for n, (text, outcome, reason) in enumerate(BAD):
        assert attempts.outcomes[2 * n, 1] == outcome, text
        assert reason in attempts.reasons[2 * n, 1]
        assert (2 * n in programs.errors) == (outcome == Outcome.INVALID)
        assert attempts.answers(2 * n, 0) is None
        assert outputs.ok[2 * n, 1] == reason.startswith("wrong")
        assert outputs.reasons[2 * n, 1] == (
            "" if outputs.ok[2 * n, 1] else attempts.reasons[2 * n, 1]
        )


@pytest.fixture(scope="module")
def battery():
    """The embedded battery's functions, each with the file's constants."""
    text = (ROOT / "src/engine/battery.dsl").read_text()
    constants = "".join(re.findall(r"^\w+ = .*\n(?: .*\n|\).*\n)*", text, re.MULTILINE))
    constants += "# Sets iterate in ascending order.\n"
    return [constants + found for found in re.findall(r"^def .*\n(?: .*\n)+", text, re.MULTILINE)]


def test_the_attempts_are_the_commands(battery, tmp_path):
    file = tmp_path / "run.h5"
    subprocess.run([os.environ["ARCBATT"], "run", "--all", "-o", file], check=True)
    results = arcbatt.open_results(file)
    rows = np.sort(results.tables["attempts"], order=["solver", "task"]).reshape(len(battery), -1)
    attempts = arcbatt.evaluate(battery, TASKS)
    assert attempts.fits.any() and (attempts.outcomes == Outcome.FAILED).any()
    assert (attempts.outcomes == rows["outcome"]).all()
    assert (attempts.demos_right == rows["demos_right"]).all()
    assert (attempts.cells_right == rows["cells_right"]).all()
    assert (
        attempts.stopped_at == np.where(attempts.fits, -1, rows["stopped_at"].astype(int))
    ).all()
    for column, row in enumerate(results.tables["tasks"]):
        if row["solver"] >= 0:
            expected = [both[0].tolist() for both in results.answers(row["id"])]
            assert [grid.tolist() for grid in attempts.answers(row["solver"], column)] == expected
            assert attempts.scores[row["solver"], column] <= row["score"]

    early = arcbatt.evaluate(battery, TASKS, stop_early=True)
    assert (early.reasons == attempts.reasons).all() and (early.scores == attempts.scores).all()
    assert (early.cells_right < attempts.cells_right).any()

    chosen = [*np.argwhere(attempts.fits), *np.argwhere(~attempts.fits)[::3]]
    random.Random(0).shuffle(chosen)
    solvers, columns = np.transpose(chosen)
    listed = list(TASKS.values())
    paired = arcbatt.evaluate(
        [battery[n] for n in solvers], [listed[n] for n in columns], paired=True
    )
    assert (paired.reasons == attempts.reasons[solvers, columns]).all()
    assert (paired.scores == attempts.scores[solvers, columns]).all()


def test_damaged_programs_give_in_a_batch_what_they_give_alone(battery):
    draw = random.Random(1)
    texts = []
    for _ in range(300):
        text = draw.choice(battery)
        at = draw.randrange(text.index("def "), len(text))
        texts.append(text[:at] + draw.choice("(),'\"\n\\#é1 ") + text[at + draw.randrange(3) :])
    together = arcbatt.evaluate(texts, FLIP, max_work=1e6)
    assert len(set(together.outcomes)) >= 3
    assert [arcbatt.evaluate(text, FLIP, max_work=1e6).reasons[0] for text in texts] == list(
        together.reasons
    )


def test_test_inputs_are_answered_and_scored():
    task = task_of([([[1, 2]], [[2, 1]])], ([[3, 4]], [[4, 3]]), ([[5, 6]], [[0]]), ([[7], [7]],))
    only_wide = "crop(vmirror(I), (0, 0), (1, divide(2, decrement(width(I)))))"
    attempts = arcbatt.evaluate(["vmirror(I)", only_wide, "replace(vmirror(I), 5, 11)"], task)
    assert attempts.outcomes.tolist() == [Outcome.RIGHT, Outcome.NO_ANSWER, Outcome.NO_ANSWER]
    assert attempts.stopped_at.tolist() == [-1, 3, 2]
    assert attempts.reasons[1:].tolist() == [
        "line 1: divide: division by zero",
        "the grid has a colour outside 0 to 9",
    ]
    assert attempts.scores.tolist() == [pytest.approx(1 / 3), 0, 0]
    assert [grid.tolist() for grid in attempts.answers(0)] == [[[4, 3]], [[6, 5]], [[7], [7]]]
    assert arcbatt.evaluate("vmirror(I)", task_of([([[1, 2]], [[2, 1]])])).answers(0) == []


def test_run_gives_every_output_at_its_place():
    draw = np.random.default_rng(0)
    grids = [draw.integers(0, 10, draw.integers(1, 40, 2)) for _ in range(700)]
    outputs = arcbatt.run(["rot90(I)", "(", "dmirror(I)"], grids)
    assert outputs.shape == (3, 700) and outputs.ok.sum(axis=1).tolist() == [700, 0, 700]
    expected = np.full((3, 700, 39, 39), 77)
    for n, grid in enumerate(grids):
        assert np.array_equal(outputs[0, n], np.rot90(grid, -1))
        expected[::2, n, : grid.shape[1], : grid.shape[0]] = np.rot90(grid, -1), grid.T
    assert np.array_equal(outputs.padded(77), expected)
    assert all(map(np.array_equal, outputs.part(2), map(np.transpose, grids)))
    with pytest.raises(IndexError, match="2 indices"):
        outputs[0]


def test_nothing_gives_empty_arrays():
    assert arcbatt.evaluate([], TASKS).reasons.shape == (0, len(TASKS))
    assert arcbatt.evaluate(["(", "I"], []).reasons.shape == (2, 0)
    assert arcbatt.evaluate([], [], paired=True).fits.shape == (0,)
    assert arcbatt.run(["(", "I"], []).padded().shape == (2, 0, 0, 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"device": "gpu"}, "device must be"),
        ({"max_work": 0}, "max_work must be"),
        ({"max_memory": 1.5}, "max_memory must be"),
        ({"paired": True}, "2 programs cannot be paired with 1 tasks"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        arcbatt.evaluate(["I", "I"], FLIP, **options)


def test_json_in_place_of_a_task_says_what_to_do():
    with pytest.raises(TypeError, match=r"Task\(\)"):
        arcbatt.evaluate("I", FLIP.to_dict())


def test_the_benchmark_compares_the_same_work():
    command = [ROOT / "launch/bench", "python", "--programs", "300", "--repeat", "1"]
    report = subprocess.check_output(
        [*command, "--arcbatt", os.environ["ARCBATT"]], env=os.environ | {"PYTHON": sys.executable}
    )
    assert len(re.findall(rb"^\| \d+% .* MB \| \d", report, re.MULTILINE)) == 3
