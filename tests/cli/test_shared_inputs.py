"""Every file of ../shared/inputs, and the real data sets."""

import re

import pytest
from support import SHARED, arcbatt, needs_shared, report, task, the_error, write

pytestmark = needs_shared

TASKS = SHARED / "inputs/tasks"
SOLVERS = SHARED / "inputs/solvers"
PLAIN_TASK = TASKS / "good/plain.json"
PLAIN_SOLVER = SOLVERS / "good/plain.py"


def each_of(folder):
    return pytest.mark.parametrize("path", sorted(folder.glob("*")), ids=lambda path: path.name)


@each_of(TASKS / "good")
def test_a_good_task_file_loads_and_is_solved(path):
    tasks = 2 if path.name in ("bundle.json", "lines.jsonl") else 1
    score = 0 if path.name in ("pair_list.json", "no_test_output.json") else tasks
    result = report("run", path, "--solvers", PLAIN_SOLVER)
    assert (result["tasks"], result["fitted"], result["score"]) == (tasks, tasks, score)


def test_the_good_task_files_load_together():
    result = report("run", TASKS / "good", "--solvers", SOLVERS / "good", "--all")
    assert result["tasks"] == result["fitted"] == len(list(TASKS.glob("good/*"))) + 2


@each_of(TASKS / "bad")
def test_a_bad_task_file_is_named_with_its_place_and_cause(path):
    cause = {
        "colour_10": "train pair 2 input, row 1, column 2: 10 is not a colour",
        "colour_fraction": "train pair 2 input, row 1, column 2: 2.5 is not a colour",
        "cut_short": ":1:71: invalid JSON: unexpected end",
        "empty_grid": "train pair 2 input: the grid is empty",
        "no_train": '"train" is missing',
        "ragged_row": "train pair 2 input, row 2: ragged",
        "train_without_output": 'train pair 1: "output" is missing',
    }[path.stem]
    message = the_error(arcbatt("run", path))
    assert message.startswith(str(path)) and cause in message


@each_of(SOLVERS / "good")
def test_a_good_solver_mirrors(path):
    assert report("run", PLAIN_TASK, "--solvers", path)["score"] == 1


@each_of(SOLVERS / "bad")
@pytest.mark.parametrize("subcommand", ["run", "check"])
def test_a_bad_solver_is_named_with_its_place_and_cause(path, subcommand):
    if path.stem == "loop":
        write("plain.json", task(lambda grid: [row[::-1] for row in grid[::-1]]))
        assert report("run", "plain.json", "--solvers", path)["score"] == 1
        return
    cause = {"arity": "fill", "misspelt": "vmirror", "undefined": "x1"}[path.stem]
    message = the_error(arcbatt(subcommand, PLAIN_TASK, "--solvers", path))
    assert re.fullmatch(rf"{re.escape(str(path))}:2:\d+: .*{cause}.*\n", message)


@each_of(SOLVERS / "costly")
def test_a_costly_solver_fails_at_a_limit_that_is_named(path):
    done = arcbatt("run", PLAIN_TASK, "--solvers", path, PLAIN_SOLVER)
    assert "Fitted   1 of 1" in done.stdout
    assert re.search(r"1 attempt over budget.*(work|memory|nest)", done.stdout)
    result = report("check", PLAIN_TASK, "--solvers", path, status=1)
    assert re.search("work|memory|nest", result["failures"][0]["why"])


@pytest.mark.parametrize(
    ("name", "tasks"), [("arc1-training", 400), ("arc1-dev", 200), ("arc2-new", 233)]
)
def test_a_data_set_loads_with_its_solutions(name, tasks):
    result = report("run", SHARED / "arc" / name, "--solvers", PLAIN_SOLVER)
    assert (result["tasks"], result["tasks_unknown"]) == (tasks, 0)
