import json
from pathlib import Path

import pytest
from support import ROOT, arcbatt, flip, mirror, report, task, the_error, write

TOTALS = ("tasks", "score", "outputs", "outputs_right", "tasks_right", "tasks_unknown")
BLANK = [[0]]
FLIPPED = task(flip)["test"][0]["output"]


def item(first=BLANK, second=BLANK):
    return {"attempt_1": first, "attempt_2": second}


def submit(**entries):
    """A sound submission that scores nothing, but for `entries`."""
    whole = {"flip": [item()], "mirror": [item()], "other": [item()], **entries}
    return write("sub.json", {key: value for key, value in whole.items() if value != "absent"})


def test_the_three_scores_differ_as_they_should():
    three = task(mirror, tests=([[1, 2]], [[3, 4]], [[5, 6]]))
    write("tasks/mirror.json", three)
    submit(flip=[item(second=FLIPPED)], mirror=[item([[2.0, 1]]), item(), item([[5, 6]])])
    done = arcbatt("score", "sub.json", "tasks")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == [
        "Valid    for 3 tasks and 5 test inputs",
        "Score    1.33 of 3 (44.44%), each task counting its share of outputs right",
        "Outputs  2 of 5 (40.00%) right",
        "Tasks    1 of 3 (33.33%) wholly right",
    ]
    assert report("score", "sub.json", "tasks")["scores"] == {
        "flip": 1,
        "mirror": 1 / 3,
        "other": 0,
    }


def test_our_own_submission_is_valid_and_scores_as_its_job_said():
    job = report("run", "--battery", 20, "--submission", "sub.json")
    Path("sub.json").write_bytes(Path("sub.json").read_text().encode("utf-16"))
    found = report("score", "sub.json", ROOT / "src/io/examples.jsonl")
    assert found["valid"] and 0 < found["score"] < found["tasks"]
    assert [found[key] for key in TOTALS] == [job[key] for key in TOTALS]


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ("absent", ": it is missing"),
        (item(), ": expected a list with an item for each test input, found an object"),
        ([item(), item()], ": the list has 2 items, and the task has 1 test input"),
        ([], ": the list has 0 items"),
        ([BLANK], ', test 1: expected an object with "attempt_1" and "attempt_2", found a list'),
        ([{"attempt_1": BLANK}], ", test 1, attempt_2: it is missing"),
        ([{**item(), "attempt_3": BLANK}], ', test 1: the key "attempt_3" is neither'),
        ([item(None)], ", test 1, attempt_1: expected a list of rows, found null"),
        ([item([])], ", test 1, attempt_1: the grid is empty"),
        ([item([[]])], ", test 1, attempt_1, row 1: the row is empty"),
        ([item([[1], 2])], ", test 1, attempt_1, row 2: expected a list of colours, found 2"),
        ([item([[1], [2, 3]])], ", test 1, attempt_1, row 2: ragged grid"),
        ([item(second=[[0] * 31])], ", test 1, attempt_2: the grid is 1x31"),
        ([item([[0]] * 31)], ", test 1, attempt_1: the grid is 31x1"),
        *[
            ([item([[0, 0], [0, cell]])], f", test 1, attempt_1, row 2, column 2: {word} is not a")
            for cell, word in ((10, "10"), (-1, "-1"), (256, "256"), (0.5, "0.5"), (True, "true"))
        ],
    ],
)
def test_a_fault_is_placed_and_the_rest_still_scores(entry, fault):
    submit(flip=[item(FLIPPED)], mirror=entry)
    done = arcbatt("score", "sub.json", "tasks")
    assert done.returncode == 1
    first, verdict, score, *_ = done.stdout.splitlines()
    assert first.startswith("sub.json: task mirror" + fault)
    assert verdict.startswith("Invalid  1 fault,") and score.startswith("Score    1.00 of 3")


def test_every_fault_is_listed():
    text = submit(flip=[item([[77] * 8], FLIPPED)], **{"\x1b[2J": []}).read_text()
    write("sub.json", text[:-1] + ', "other": [{"attempt_1": [[1]], "attempt_1": [[1]]}]}')
    found = report("score", "sub.json", "tasks", status=1)
    assert (found["valid"], found["score"]) == (False, 1)
    assert [fault.get("column") for fault in found["faults"][:8]] == list(range(1, 9))
    assert found["faults"][8:] == [
        {"task": "other", "why": "its ID appears 2 times"},
        {"task": "other", "test": 1, "attempt": 1, "why": "it appears more than once"},
        {"task": "other", "test": 1, "attempt": 2, "why": "it is missing"},
        {"task": "\\x1b[2J", "why": "no such ID is among the tasks"},
    ]
    text = arcbatt("score", "sub.json", "tasks").stdout
    assert "attempt_1: 3 more in this grid" in text and "\x1b" not in text


def test_tasks_that_are_not_selected_are_not_checked():
    submit(mirror="absent", other=5)
    assert report("score", "sub.json", "tasks", "-i", "flip")["tasks"] == 1


def test_a_large_task_may_have_a_large_answer():
    wide = [[1, 2] * 20]
    write("tasks/mirror.json", task(mirror, tests=[wide]))
    assert report("score", submit(mirror=[item(mirror(wide))]), "tasks")["score"] == 1


def test_without_solutions_it_only_validates():
    hidden = task(flip)
    del hidden["test"][0]["output"]
    write("challenges.json", {"flip": hidden})
    write("sub.json", {"flip": [item(FLIPPED)]})
    done = arcbatt("score", "sub.json", "challenges.json")
    assert done.returncode == 0 and "Score    unknown" in done.stdout
    write("key.json", {"flip": [FLIPPED]})
    assert report("score", "sub.json", "challenges.json", "--solutions", "key.json")["score"] == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"flip":\n [{"attempt_1": [[NaN]]}]}', "sub.json:2:19: invalid JSON"),
        ('{"flip": [', "cut short"),
        ("[]", "expected a submission"),
        (json.dumps(task(flip)), "expected a submission"),
    ],
)
def test_what_is_no_submission_is_bad_input(text, cause):
    assert cause in the_error(arcbatt("score", write("sub.json", text), "tasks"))


def test_it_asks_for_the_tasks():
    assert "TASKS is required" in the_error(arcbatt("score", submit()))
