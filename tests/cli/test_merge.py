"""`arcbatt merge`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from support import ARCBATT, ROOT, arcbatt, mirror, report, task, the_error, write

RIGHT = [[9, 8], [1, 0]]
# These keep the shape and the colours, as every demo does.
A, B, C = [[0, 1], [8, 9]], [[1, 0], [9, 8]], [[0, 1], [9, 8]]


def candidates(*answers):
    listed = [{"grid": grid, "confidence": chance, "program": "I"} for grid, chance in answers]
    return {"mirror": [listed]}


def attempts(first, second):
    return {"mirror": [{"attempt_1": first, "attempt_2": second}]}


def merged(*files, options=(), tasks="tasks/mirror.json"):
    paths = [write(f"{n}.json", content) for n, content in enumerate(files)]
    report("merge", *paths, "--tasks", tasks, "-o", "merged.json", *options)
    return list(json.loads(Path("merged.json").read_text())["mirror"][0].values())


def test_a_sure_candidate_goes_first_and_a_doubtful_one_gives_way():
    assert merged(candidates((RIGHT, 0.95), (C, 0.01)), attempts(A, B)) == [RIGHT, A]
    assert merged(candidates((RIGHT, 0.02)), attempts(A, B)) == [A, B]


def test_agreement_lifts_two_second_choices():
    assert merged(attempts(A, RIGHT), attempts(B, RIGHT))[0] == RIGHT


def test_a_file_does_not_agree_with_itself():
    assert merged(attempts(A, A), candidates((RIGHT, 0.7)))[0] == RIGHT


@pytest.mark.parametrize("filler", [[[0, 0], [0, 0]], [[0]], mirror(RIGHT)])
def test_files_that_have_no_answer_do_not_agree_on_one(filler):
    empty = attempts(filler, filler)
    assert merged(empty, empty, attempts(A, RIGHT)) == [A, RIGHT]
    assert merged(empty, empty, attempts(A, A), options=("--weights", "1,1,0")) == [A, filler]
    result = report("merge", "0.json", "1.json", "--tasks", "tasks/mirror.json")
    assert (result["agreed"], result["unanswered"]) == (0, ["mirror"])
    assert [file["answered"] for file in result["files"]] == [0, 0]


def test_a_blank_grid_is_an_answer_where_a_demo_has_it():
    demos = [{"input": A, "output": [[0]]}, {"input": B, "output": [[1]]}]
    write("dot/mirror.json", {"train": demos, "test": [{"input": C}]})
    blank = attempts([[0]], [[0]])
    assert merged(attempts([[1]], [[1]]), blank, blank, tasks="dot")[0] == [[0]]


def test_what_the_demos_rule_out_gives_way():
    assert sorted(merged(attempts([[9, 8, 1, 0]], A), attempts([[8, 9], [0, 1]], B))) == [A, B]


def test_a_near_miss_speaks_for_the_grid_that_it_is_near():
    near = [[9, 8], [1, 1]]
    found = candidates((A, 0.12), (B, 0.11), (RIGHT, 0.1))
    assert merged(found) == [A, B]
    assert (
        merged(found, {"mirror": [[{"grid": near, "confidence": 0.4, "program": "I"}]]})[1] == RIGHT
    )


def test_a_submission_is_trusted_as_far_as_it_agrees_with_sure_answers_elsewhere():
    others = [f"t{n}" for n in range(40)]
    write("many.json", {name: task(mirror) for name in ["mirror", *others]})
    found = dict.fromkeys(others, candidates((RIGHT, 0.98))["mirror"]) | candidates((B, 0.4))
    for elsewhere, first in ((RIGHT, A), (C, B)):
        model = dict.fromkeys(others, attempts(elsewhere, elsewhere)["mirror"]) | attempts(A, A)
        assert merged(found, model, tasks="many.json")[0] == first


def test_weights_decide_between_equals():
    files = attempts(A, A), attempts(B, B)
    assert merged(*files, options=("--weights", 1, 2)) == [B, A]
    assert merged(*files, options=("--weights", "0.5,0")) == [A, B]
    wrong = arcbatt("merge", "0.json", "1.json", "--tasks", "tasks", "--weights", 1)
    assert "expected one for each of the 2 files, found 1" in the_error(wrong)
    for text in ("-1", "nan", "inf", "much"):
        assert "--weights" in the_error(
            arcbatt("merge", "0.json", "--tasks", "tasks", "--weights", text)
        )


def test_the_test_outputs_have_no_say():
    files = attempts(A, B), attempts(C, RIGHT)
    with_outputs = merged(*files)
    hidden = task(mirror)
    del hidden["test"][0]["output"]
    write("hidden/mirror.json", hidden)
    assert merged(*files, tasks="hidden") == with_outputs == [A, C]


def test_a_task_that_one_file_lacks_comes_from_the_others():
    write("a.json", attempts(RIGHT, A))
    write("b.json", {"flip": [[{"grid": [[0, 1], [8, 9]]}]]})
    result = report("merge", "a.json", "b.json", "--tasks", "tasks", "-o", "out.json")
    assert (result["score"], result["unanswered"]) == (2, ["other"])
    assert [file["score"] for file in result["files"]] == [1, 1]
    assert result["answers"]["flip"][0][0]["files"] == [1]
    assert report("score", "out.json", "tasks")["valid"]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ([{"attempt_1": [[1], [1, 2]], "attempt_2": A}], "test 1, attempt_1, row 2: ragged grid"),
        ([{"attempt_1": [[0] * 31], "attempt_2": A}], "test 1: a grid has a side of more than 30"),
        ([[{"grid": B, "confidence": 1.5}, {"grid": A}]], "is not a number from 0 to 1"),
        ([[{"grid": B, "confidence": "high"}, {"grid": A}]], "is not a number from 0 to 1"),
        ([[{"confidence": 0.5}, {"grid": A}]], 'expected an object with a "grid"'),
        ([[{"grid": A}], [{"grid": B}]], "has answers for 2 test inputs, and the task has 1"),
    ],
)
def test_a_bad_entry_is_named_and_the_rest_counts(entry, message):
    write("bad.json", {"mirror": entry, "unknown": []})
    write("good.json", attempts(RIGHT, RIGHT))
    done = arcbatt("merge", "bad.json", "good.json", "--tasks", "tasks", "-o", "out.json")
    assert (
        done.returncode == 0 and "bad.json: task mirror" in done.stderr and message in done.stderr
    )
    assert "bad.json: task unknown: no such ID" in done.stderr
    chosen = json.loads(Path("out.json").read_text())["mirror"][0].values()
    assert sorted(chosen) == [A, RIGHT]


def test_an_unreadable_file_is_an_error_unless_it_is_to_keep_going():
    write("good.json", attempts(RIGHT, A))
    write("cut.json", json.dumps(attempts(A, B))[:20])
    command = ("merge", "good.json", "cut.json", "--tasks", "tasks", "-o", "out.json")
    assert the_error(arcbatt(*command)).startswith("cut.json:1:") and not Path("out.json").exists()
    assert report(*command, "--keep-going")["score"] == 1
    itself = arcbatt("merge", "good.json", "--tasks", "tasks", "-o", "good.json")
    assert "it is an input of this run" in the_error(itself)
    elsewhere = arcbatt("merge", "good.json", "--tasks", "tasks/flip.json")
    assert "no file answers any of the 1 task" in the_error(elsewhere)


def test_the_benchmarks_read_a_jobs_candidates():
    examples = ROOT / "src/io/examples.jsonl"
    job = report("solve", "--evaluations", "2k", "--candidates", "c.json")

    def bench(name, *options):
        script = ROOT / f"src/bench/scripts/bench_{name}.py"
        command = [script, "c.json", "--tasks", examples, "--arcbatt", ARCBATT, *options]
        text = subprocess.check_output([sys.executable, "-B", *command], text=True)
        return {row[0]: row[1:] for row in (line[2:-2].split(" | ") for line in text.splitlines())}

    assert bench("calibration")["Both attempts"][2] == f"{job['calibration']['error']:.3f}"
    scores = bench("merge", "--seeds", "1", "--right", "1")
    assert scores["arcbatt alone"][0].startswith(f"**{job['score']:.1f}**")
    assert scores["The best choice"][0].startswith("**32.0**")
