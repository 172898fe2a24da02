"""Submissions as a file for each task, and as Kaggle's CSV of 2020."""

from pathlib import Path

import pytest
from support import arcbatt, flip, mirror, report, task, the_error, write

TWO = task(mirror, tests=([[1, 2]], [[3, 4], [5, 6]]))
FIRST, SECOND = (pair["output"] for pair in TWO["test"])
WRONG = [[0]]
HEADER = "output_id,output\n"


@pytest.fixture(autouse=True)
def one_task(workspace):
    write("t/mirror.json", TWO)


def item(*grids, index=None):
    metadata = {"model": "any"} if index is None else {"pair_index": index}
    attempts = [grid and {"answer": grid, "metadata": metadata} for grid in grids]
    return {f"attempt_{n + 1}": attempt for n, attempt in enumerate(attempts)}


def outcome(path):
    """The score, and the faults as `score` prints them."""
    done = arcbatt("score", path, "t")
    faults = [line.split(": task ", 1)[1] for line in done.stdout.splitlines() if ": task " in line]
    return report("score", path, "t", status=int(bool(faults)))["score"], faults


@pytest.mark.parametrize(
    ("content", "score", "fault"),
    [
        ([item(WRONG, FIRST), item(SECOND)], 1, None),
        ([{"attempt_1": FIRST, "attempt_2": WRONG}, {"attempt_1": SECOND, "cost": 1}], 1, None),
        ([item(None, SECOND, index=1), item(FIRST, [], index=0)], 1, None),
        ([None, item(SECOND)], 0.5, None),
        ([item(SECOND, index=1)], 0.5, "mirror, test 1: it is missing"),
        (item(FIRST), 0.5, "mirror, test 2: it is missing"),
        ([item(FIRST), item(SECOND), item(WRONG)], 1, "mirror, test 3: the task has 2 test inputs"),
        ([item(FIRST), item(SECOND), item(WRONG, index=0)], 0.5, "mirror, test 1: it appears more"),
        ([item("none", FIRST), item(SECOND)], 1, "mirror, test 1, attempt_1: expected a list"),
    ],
)
def test_a_file_for_each_task_is_scored(content, score, fault):
    path = write("sub/mirror.json", content)
    write("sub/results.json", {"score": 1, "task_results": {}})
    for given in ("sub", path):
        found, faults = outcome(given)
        assert found == score and [text[: len(fault)] for text in faults] == [fault] * bool(fault)


def test_a_folder_may_mix_its_forms_and_one_bad_file_spoils_one_task():
    write("t/flip.json", task(flip))
    write("t/cut.json", task(flip))
    write("sub/mirror/submission.json", [item(FIRST), item(SECOND)])
    flipped = task(flip)["test"][0]["output"]
    write("sub/rank0.json", {"flip": [{"attempt_1": flipped, "attempt_2": WRONG}]})
    write("sub/cut.json", '[{"attempt_1": ')
    score, (fault,) = outcome("sub")
    assert score == 2 and fault.startswith("cut: sub/cut.json:1:16: invalid JSON")
    write("sub/again/flip.json", [item(WRONG)])
    assert "flip: its ID appears 2 times" in outcome("sub")[1]
    assert "expected a submission" in the_error(arcbatt("score", "t", "t"))


def test_the_files_of_a_submission_are_no_tasks():
    write("t/sub/mirror.json", [item(FIRST), item(SECOND)])
    assert report("score", "t/sub", "t")["score"] == 1


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "mirror_0,|21|\nmirror_1,|0| |43|65| ",
        "output_id,output\rmirror_0,|21|\rmirror_1,|43|65|\r",
        "\ufeffoutput_id,output\r\n\r\nmirror_1, |43|65|\r\nmirror_0,|0|  |21|\r\n,\r\n",
        ',"output","output_id"\n0,"|21| |21| |21|","mirror_0"\n1,"|43|65|","mirror_1"\n',
    ],
)
def test_a_csv_is_scored_however_it_was_saved(text):
    assert outcome(write("sub.txt", text)) == (1, [])


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("", ", test 2: it is missing"),
        ("mirror_1,", ", test 2: it has no attempt"),
        ("mirror_1,|43|6", ", test 2, attempt_1: expected rows between bars"),
        ("mirror_1,|0| |43|6|", ", test 2, attempt_2, row 2: ragged grid"),
        ("mirror_1,|4x|", ', test 2, attempt_1, row 1, column 2: the string "x" is not a colour'),
        ("mirror_1,||", ", test 2, attempt_1, row 1: the row is empty"),
        (f"mirror_1,|{'0' * 31}|", ", test 2, attempt_1: the grid is 1x31"),
        ("mirror_1,|43|65|\nmirror_1,|0|", ", test 2: it appears more than once"),
        ("mirror_1,|0|\nmirror_4000000000,|0|", ", test 4000000001: the task has 2"),
        ("mirror_1,|0|\nmirror,|0|", ": an output_id ends in its test input's number"),
    ],
)
def test_a_fault_in_a_csv_is_placed_and_the_rest_still_scores(row, fault):
    score, (found,) = outcome(write("sub.csv", f"{HEADER}mirror_0,|21|\n{row}"))
    assert score == 0.5 and found.startswith("mirror" + fault)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("output_id;output\nmirror_0;|21|\n", "sub.csv:1: Kaggle's CSV of 2020 starts with"),
        ("mirror_0,|21|\n", "sub.csv:1: Kaggle's CSV of 2020 starts with"),
        (HEADER + "mirror_0,|21|,|0|\n", "sub.csv:2: invalid CSV: Too many columns"),
        (HEADER + 'mirror_0,|21|\nmirror_1,"|0|\n', "sub.csv:3: invalid CSV"),
    ],
)
def test_a_malformed_csv_is_bad_input(text, message):
    assert the_error(arcbatt("score", write("sub.csv", text), "t")).startswith(message)


def test_a_third_attempt_is_scored_apart():
    write("sub.csv", HEADER + "mirror_0,|21| |0| |21|\nmirror_1,|0| |0| |43|65|\n")
    write("sub/mirror.json", [item(FIRST), item(WRONG, WRONG, SECOND)])
    for path in ("sub.csv", "sub"):
        found = report("score", path, "t")
        assert (found["score"], found["score_of_all_attempts"]) == (0.5, 1)
        assert "1.00 of 1 (100.00%), if attempts after" in arcbatt("score", path, "t").stdout


def test_check_reproduces_a_submission_of_any_form():
    check = ("check", "t", "--solvers", "solvers.py", "--submission")
    write("sub/mirror.json", [item(None, SECOND, index=1), item(FIRST, index=0)])
    rows = HEADER + "mirror_0,|21|\nmirror_1,|43|65|\n"
    assert report(*check, "sub")["passed"] == report(*check, write("a.csv", rows))["passed"] == 1
    assert report(*check, write("a.csv", rows.replace("65", "66")), status=1)["passed"] == 0
    assert "ragged" in the_error(arcbatt(*check, write("a.csv", rows.replace("65", "6"))))
    assert "too many before" in the_error(arcbatt(*check, write("a.csv", rows + "x_99999,|0|")))


def test_a_job_sets_another_form_aside_rather_than_replace_it():
    rows = HEADER + "mirror_0,|0| |1| |2|\nmirror_1,|0|\n"
    write("sub.csv", rows)
    assert report("run", "t", "--solvers", "solvers.py", "--submission", "sub.csv")["score"] == 1
    assert Path("sub.csv.1").read_text() == rows
