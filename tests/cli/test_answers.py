"""Confidences, candidates and steps, and answers in the terminal."""

import json
import shutil
import signal
from pathlib import Path

import h5py
import pytest
from jobs import JOBS, started, wait_for, write_many_tasks
from support import ROOT, arcbatt, mirror, report, task, the_error, write

QUICK = ("solve", "tasks", "--solvers", "solvers.py", "--evaluations", "2k")


def read(path):
    return json.loads(Path(path).read_text())


def lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    """The embedded examples' job, and the folder with all its files."""
    folder = tmp_path_factory.mktemp("examples")
    files = ("-o", "out.h5", "--submission", "submission.json", "--programs", "programs.py")
    more = ("--candidates", "candidates.json", "--steps", "steps.jsonl")
    return report("solve", "--evaluations", "20k", *files, *more, cwd=folder), folder


def test_every_file_has_the_same_answers_and_confidences(examples):
    job, folder = examples
    candidates, submission = read(folder / "candidates.json"), read(folder / "submission.json")
    assert candidates.keys() == submission.keys() == job["confidences"].keys()
    for name, tests in candidates.items():
        for answers, entry, pair in zip(
            tests, submission[name], job["confidences"][name], strict=True
        ):
            chances = [answer["confidence"] for answer in answers]
            assert [answer["grid"] for answer in answers[:2]] == list(entry.values())
            assert chances[:2] == pair and chances == sorted(chances, reverse=True)
            assert chances[-1] >= 0 and sum(chances) <= 1 + 1e-9
            assert len({json.dumps(answer["grid"]) for answer in answers}) == len(answers) <= 10
    assert max(len(answers) for tests in candidates.values() for answers in tests) > 2
    with h5py.File(folder / "out.h5") as file:
        for row in file["answers"]:
            name = file["tasks"][row["task"]]["id"].decode()
            assert row["confidence"] == job["confidences"][name][row["test"]][row["attempt"] - 1]
    expected = sum(sum(map(sum, tests)) / len(tests) for tests in job["confidences"].values())
    assert job["expected_score"] == pytest.approx(expected)


def test_each_candidates_program_gives_its_grid(examples):
    _, folder = examples
    tasks = {each["id"]: each for each in lines(ROOT / "src/io/examples.jsonl")}
    own_tasks, programs = {}, []
    for name, tests in read(folder / "candidates.json").items():
        for test, answers in enumerate(tests):
            for n, answer in enumerate(answers):
                pair = {"input": tasks[name]["test"][test]["input"], "output": answer["grid"]}
                own_tasks[f"{name}_{test}_{n}"] = {"train": tasks[name]["train"], "test": [pair]}
                programs.append({"task_id": f"{name}_{test}_{n}", "program": answer["program"]})
    write("own.json", own_tasks)
    write("own.jsonl", "\n".join(map(json.dumps, programs)))
    shown = report("show", "own.json", "--solvers", "own.jsonl", "--test", 1)["tasks"]
    assert len(shown) > 80
    assert {each["solvers"][0]["pairs"][0]["verdict"] for each in shown} == {"right"}


def test_the_calibration_is_that_of_the_benchmark_and_the_report(examples):
    job, folder = examples
    outputs = {each["id"]: each["test"] for each in lines(ROOT / "src/io/examples.jsonl")}
    gaps, count = [0] * 5, 0
    for name, tests in read(folder / "candidates.json").items():
        for answers, pair in zip(tests, outputs[name], strict=True):
            for answer in filter(lambda answer: answer["confidence"] > 0, answers[:2]):
                chance, count = answer["confidence"], count + 1
                gaps[min(int(5 * chance), 4)] += chance - (answer["grid"] == pair["output"])
    assert job["calibration"]["error"] == pytest.approx(sum(map(abs, gaps)) / count)
    again = report("report", folder / "out.h5", "-o", "page.html")["calibration"]
    assert again["error"] == pytest.approx(job["calibration"]["error"])
    assert again["all"]["answers"] == count and again["all"]["right"] <= job["outputs_right"]


def test_the_steps_are_of_the_solved_tasks_and_serve_as_solvers(examples):
    job, folder = examples
    solved = lines(folder / "steps.jsonl")
    assert {line["task_id"] for line in solved} <= {n for n, s in job["scores"].items() if s == 1}
    assert len(solved) >= job["tasks_right"] - 2
    for line in solved:
        assert line["sentences"][-1] == line["steps"][-1]["sentence"]
        assert len(line["confidences"]) == len(line["test"])
        for pair in line["train"] + line["test"]:
            assert len(pair["grids"]) == len(line["steps"]) and pair["grids"][-1] == pair["output"]
    checked = report("check", ROOT / "src/io/examples.jsonl", "--solvers", folder / "steps.jsonl")
    assert checked["failed"] == []


def test_a_steps_grid_is_its_value():
    write("mine.py", "def solve(I):\n    return rot180(hmirror(I))\n")
    report("solve", "tasks", "--solvers", "mine.py", "--evaluations", 0, "--steps", "steps.jsonl")
    (line,) = lines("steps.jsonl")
    assert [(step["name"], step["code"]) for step in line["steps"]] == [
        ("flipped", "hmirror(I)"),
        ("", "rot180(flipped)"),
    ]
    assert line["train"][0]["grids"] == [[[3, 4], [1, 2]], [[2, 1], [4, 3]]]


def test_top_limits_the_candidates_and_no_list_is_empty():
    report(*QUICK, "-i", "mirror", "--candidates", "top.json", "--top", 1)
    found = read("top.json")
    assert [len(answers) for tests in found.values() for answers in tests] == [1, 1, 1]
    assert found["mirror"][0][0]["grid"] == [[9, 8], [1, 0]]
    assert found["flip"] == [[{"grid": [[0, 0], [0, 0]], "confidence": 0, "program": ""}]]
    assert "--top: expected a whole number from 1" in the_error(arcbatt(*QUICK, "--top", 0))


def test_a_job_on_some_tasks_keeps_the_others_entries_and_the_journal_gives_them_again():
    files = ("--candidates", "c.json", "--steps", "s.jsonl")
    report(*QUICK, *files)
    whole = read("c.json"), lines("s.jsonl")
    report("journal", "c.json.journal", "--candidates", "again.json", "--steps", "again.jsonl")
    assert (read("again.json"), lines("again.jsonl")) == whole
    done = arcbatt(*QUICK, "-i", "mirror", *files)
    assert (done.stderr, read("c.json"), lines("s.jsonl")) == ("", *whole)


@pytest.mark.parametrize(
    ("option", "path", "kind"),
    [
        ("--submission", "c.json", "a file of candidates"),
        ("--candidates", "s.jsonl", "the steps of a job"),
        ("--steps", "sub.json", "a submission"),
    ],
)
def test_no_file_replaces_one_of_another_kind(option, path, kind):
    report(*QUICK, "--candidates", "c.json", "--steps", "s.jsonl", "--submission", "sub.json")
    assert f"it would replace {kind}" in the_error(arcbatt(*QUICK, option, path))


def test_the_candidates_are_there_while_the_job_runs_and_after_a_stop():
    write_many_tasks()
    files = ("--candidates", "c.json", "--steps", "s.jsonl")
    with started(*JOBS["solve"], "--evaluations", "100M", *files) as process:
        wait_for(Path("c.json").exists)
        assert all(answers for tests in read("c.json").values() for answers in tests)
        process.send_signal(signal.SIGTERM)
        assert process.finish().returncode == 75
    assert read("c.json") and lines("s.jsonl")


MIRRORED = """\
Task mirror: 2 demos, 1 test

Test 1: answer 1 is right
"""


def test_solve_draws_the_answers_of_a_few_tasks_and_show_draws_the_same():
    done = arcbatt(*QUICK, "-i", "mirror", "-o", "out.h5", "--submission", "submission.json")
    shown = arcbatt("show", "out.h5").stdout
    assert done.stdout.startswith(shown.partition("def solve")[0]) and shown.startswith(MIRRORED)
    for text in (done.stdout, shown):
        assert "answer 1, confidence " in text and "return vmirror(I)" in text
        beside = [line.split("  ")[-1] for line in text.splitlines() if "The output is" in line]
        assert [cells.strip() for cells in beside] == ["9 8"]

    plain = arcbatt("show", "tasks", "submission.json", "-i", "mirror").stdout
    assert plain.startswith(MIRRORED) and "confidence" not in plain and "Program" not in plain
    assert arcbatt("show", "tasks", "-i", "mirror", "--answers", "submission.json").stdout == plain
    assert "give its TASKS too" in the_error(arcbatt("show", "submission.json"))

    (test,) = report("show", "out.h5")["tasks"][0]["tests"]
    assert [answer["right"] for answer in test["answers"]] == [True, False]
    assert test["answers"][0]["sentences"] == ["The output is the input flipped left to right."]

    write("tasks/more.json", {f"t{n}": task(mirror) for n in range(3)})
    assert "Task " not in arcbatt(*QUICK).stdout


def test_a_drawn_program_stays_text():
    answer = {
        "grid": [[1]],
        "confidence": 1,
        "program": 'def solve(I):\n    """\x1b[2J"""\n    return I',
    }
    write("c.json", {"mirror": [[answer]]})
    shown = arcbatt("show", "tasks", "c.json", "-i", "mirror").stdout
    assert "\\x1b[2J" in shown and "\x1b" not in shown


def test_the_first_releases_results_are_drawn_without_confidences():
    shutil.copy(ROOT / "tests/cli/released/0.1.0/solve.h5", "old.h5")
    shown = arcbatt("show", "old.h5", "-i", "fill_closed_pens").stdout
    assert "answer 1 is right" in shown and "confidence" not in shown
    assert "calibration" not in report("report", "old.h5")
