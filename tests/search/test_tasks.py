"""Each stage of the search answers the model-written tasks in tasks/.

A file there starts a task with `task WORDS`, and parts its pairs by blank lines. A line of a pair
is a row of the input and then one of the output, with `-` where a grid has no more rows. The last
pair is the test. `#` starts a comment. The rules stage alone must answer, unless the file has the
name of another stage: then that stage is needed, with those that it builds on.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ARCBATT = os.environ.get("ARCBATT", str(HERE.parents[1] / "build" / "arcbatt"))
STAGES = {"battery", "enumeration", "composition", "rules", "views", "splits", "repeats"}
BUILDS_ON = {
    "enumeration": set(),
    "composition": {"enumeration"},
    "views": {"enumeration", "composition"},
}


def read_pair(text):
    sides = zip(*(line.split() for line in text.strip().splitlines()), strict=True)
    grids = [[[int(cell) for cell in row] for row in side if row != "-"] for side in sides]
    return dict(zip(("input", "output"), grids, strict=True))


def read_tasks(path):
    lines = [line.strip() for line in path.read_text().splitlines() if not line.startswith("#")]
    tasks = {}
    for block in "\n".join(["", *lines]).split("\ntask ")[1:]:
        words, _, body = block.partition("\n")
        *demos, test = (read_pair(text) for text in body.split("\n\n") if text.strip())
        tasks["_".join(words.split())] = {"train": demos, "test": [test]}
    return tasks


def solve(tasks, stages, folder):
    (folder / "tasks.json").write_text(json.dumps(tasks))
    off = sorted(STAGES - stages)
    command = [ARCBATT, "solve", folder / "tasks.json", "--json", "--evaluations", "1M"]
    done = subprocess.run([*command, "--without", ",".join(off)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("path", sorted(HERE.glob("tasks/*.txt")), ids=lambda path: path.stem)
def test_a_stage_answers_its_tasks(path, tmp_path):
    tasks = read_tasks(path)
    assert tasks
    stage = path.stem if path.stem in BUILDS_ON else "rules"
    report = solve(tasks, {stage} | BUILDS_ON.get(stage, set()), tmp_path)
    assert report["scores"] == dict.fromkeys(tasks, 1)
    assert report["fits"] == dict.fromkeys(tasks, stage)
