"""Runs arcbatt-emulated, the whole program on emulated cards, over a tiny job."""

import json
import os
import re
from dataclasses import dataclass

from ranks import launch

PROGRAM = os.environ["ARCBATT_EMULATED"]
CARD = "warp emulator"
TASKS = 12

SOLVERS = """\
def solve_crop(I):
    x1 = objects(I, T, F, T)
    x2 = argmax(x1, size)
    return subgrid(x2, I)

def solve_mirror(I):
    return vmirror(I)

def solve_flip(I):
    return hmirror(I)
"""


def write_job(folder):
    """Each solver fits a quarter of the tasks, and none fits the rest."""
    rules = [
        lambda grid: [[grid[0][0]] * 2],
        lambda grid: [row[::-1] for row in grid],
        lambda grid: grid[::-1],
        lambda grid: [[9]],
    ]
    (folder / "tasks").mkdir(exist_ok=True)
    for number in range(TASKS):
        padding = [0] * (1 + number % 3)
        grids = [[[c, c, *padding], [0, 0, *padding], [0, 8, *padding]] for c in (1, 2, 3)]
        pairs = [{"input": grid, "output": rules[number % 4](grid)} for grid in grids]
        task = {"train": pairs[:2], "test": pairs[2:]}
        (folder / f"tasks/task{number:02}.json").write_text(json.dumps(task))
    (folder / "solvers.py").write_text(SOLVERS)


@dataclass
class Outcome:
    status: int
    report: dict
    warnings: list
    errors: list

    def by_rank(self, key):
        return [rank[key] for rank in self.report["ranks"]]


def arcbatt(folder, *arguments, ranks, cards=2, everywhere=None, by_rank=None):
    everywhere = {"ARCBATT_EMULATOR_CARDS": str(cards), **(everywhere or {})}
    done = launch([PROGRAM, *arguments, "--json"], folder, ranks, everywhere, by_rank)
    print(done.stderr)  # pytest shows it if the test fails.
    return Outcome(
        done.returncode,
        json.loads(done.stdout or "{}"),
        re.findall(r"arcbatt: warning: (.*)", done.stderr),
        re.findall(r"arcbatt: error: (.*)", done.stderr),
    )


def run(folder, *options, device="cuda", **settings):
    write_job(folder)
    job = [folder / "tasks", "--solvers", folder / "solvers.py", "--all", "--gpu-min-cells", "1"]
    return arcbatt(folder, "run", *job, "--device", device, *options, **settings)


def assert_right(outcome, digest):
    """The results are the CPU's, and the summed counters are the sums of the ranks' own."""
    assert (outcome.status, outcome.errors) == (0, [])
    assert outcome.report["digest"] == digest
    assert sum(outcome.by_rank("tasks")) == TASKS
    counters = {
        name: total for name, total in outcome.report["statistics"].items() if type(total) is int
    }
    assert any(counters.values())
    for name, total in counters.items():
        assert total == sum(own[name] for own in outcome.by_rank("statistics")), name
