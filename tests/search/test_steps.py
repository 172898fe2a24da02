"""Model-written tasks of several steps, each of which needs one mechanism of the search."""

import json
import random
import shutil

import pytest
from test_signature import report
from test_tasks import HERE

SIDE = 15


def blank():
    return [[0] * SIDE for _ in range(SIDE)]


def counted_move(chance):
    """A shape moves right by as many cells as there are yellow dots in the last row."""
    given, wanted = blank(), blank()
    dots = chance.sample(range(0, SIDE, 2), chance.randint(2, 7))
    for j in dots:
        given[-1][j] = wanted[-1][j] = 4
    for _ in range(9):
        i, j = chance.randrange(8), chance.randrange(6)
        given[i][j] = wanted[i][j + len(dots)] = 2
    return given, wanted


def ripples(chance):
    """Waves spread from a blue dot round gray walls, in blue, red and green by turns."""
    given = [[5 if chance.random() < 0.2 else 0 for _ in range(9)] for _ in range(9)]
    front = [(chance.randrange(9), chance.randrange(9))]
    given[front[0][0]][front[0][1]] = 1
    wanted = [list(row) for row in given]
    for i, j in front:
        for k, m in ((i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)):
            if 0 <= k < 9 and 0 <= m < 9 and wanted[k][m] == 0:
                wanted[k][m] = wanted[i][j] % 3 + 1
                front.append((k, m))
    return given, wanted


def write_task(make, path):
    chance = random.Random(1)
    pairs = [dict(zip(("input", "output"), make(chance), strict=True)) for _ in range(7)]
    path.write_text(json.dumps({"train": pairs[:4], "test": pairs[4:]}))


def solve(folder, *options):
    return report(folder, "solve", "task.json", "--evaluations", "1M", *options)


@pytest.mark.parametrize(
    ("task", "stage", "off"),
    [
        ("majority_in_each_box", "splits", "battery"),
        ("moves_in_top_row", "repeats", "battery"),
        (ripples, "repeats", "rules"),
        (counted_move, "context", "rules"),
    ],
)
def test_a_task_needs_its_mechanism_and_its_program_gives_its_answers(task, stage, off, tmp_path):
    if callable(task):
        write_task(task, tmp_path / "task.json")
    else:
        shutil.copy(HERE / "steps" / f"{task}.json", tmp_path / "task.json")
    assert (
        solve(
            tmp_path, "--without", off, "--programs", "programs.py", "--submission", "answers.json"
        )["score"]
        == 1
    )
    files = ("--solvers", "programs.py", "--submission", "answers.json")
    assert report(tmp_path, "check", "task.json", *files)["passed"] == 1
    assert solve(tmp_path, "--without", off, stage)["score"] < 1


def test_one_wrong_cell_in_a_demo_does_not_lose_the_rule(tmp_path):
    assert report(tmp_path, "solve", HERE / "steps" / "slip.json")["score"] == 1
