"""The embedded example tasks and the embedded battery."""

import json
import random
import re

import pytest
from support import ROOT, SHARED, arcbatt, needs_shared, report, write

EXAMPLES = [json.loads(line) for line in (ROOT / "src/io/examples.jsonl").read_text().splitlines()]
BATTERY = (ROOT / "src/engine/battery.dsl").read_text()

# No solver has these tasks' rules, so a fit would be an accident.
UNSOLVED = {"bouncing_ball", "game_of_life_step", "path_through_maze", "sort_the_bars"}
SOLVED = {task["id"] for task in EXAMPLES} - UNSOLVED


def write_examples(change_pair):
    for task in EXAMPLES:
        pairs = {part: [change_pair(pair) for pair in task[part]] for part in ("train", "test")}
        write(f"changed/{task['id']}.json", pairs)
    return "changed"


def test_every_embedded_task_and_solver_loads_without_a_warning():
    done = arcbatt("run", "--json")
    assert (done.returncode, done.stderr) == (0, "")
    result = json.loads(done.stdout)
    assert result["tasks"] == len(EXAMPLES) >= 24
    assert result["solvers"] == len(set(re.findall(r"^def (\w+)", BATTERY, re.MULTILINE))) >= 64


def test_the_battery_solves_the_examples_whose_rules_it_has():
    result = report("run")
    assert set(result["fits"]) == SOLVED
    assert result["score"] == len(SOLVED)
    assert result["over_budget_attempts"] == 0


def test_the_examples_lie_on_both_sides_of_the_hybrid_threshold():
    grids = [pair["input"] for task in EXAMPLES for pair in task["train"]]
    large = sum(len(grid) * len(grid[0]) >= 70 for grid in grids)
    assert len(grids) / 4 <= large <= len(grids) * 3 / 4


@pytest.mark.parametrize("seed", range(3))
def test_the_solvers_read_their_colours_from_the_demos(seed):
    colours = [0, *random.Random(seed).sample(range(1, 10), 9)]

    def recolour(pair):
        return {side: [[colours[c] for c in row] for row in grid] for side, grid in pair.items()}

    assert report("run", write_examples(recolour))["score"] == len(SOLVED)


def test_no_solver_fits_outputs_that_follow_no_rule():
    draw = random.Random(0)

    def scramble(pair):
        return {**pair, "output": [[draw.randrange(10) for _ in row] for row in pair["input"]]}

    assert report("run", write_examples(scramble))["fits"] == {}


@needs_shared
def test_the_battery_solves_real_tasks():
    result = report("run", SHARED / "arc/arc1-training")
    assert result["score"] >= 140
    assert result["fitted"] - result["score"] <= 5
