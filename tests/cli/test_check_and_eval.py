import subprocess

import pytest
from support import arcbatt, command, flip, mirror, report, task, the_error, write

CHECK = ("check", "tasks", "--solvers", "solvers.py")


def test_check_runs_each_solver_on_its_own_task_and_skips_the_rest():
    result = report(*CHECK, "--repeat", 3)
    assert (result["passed"], result["failed"], result["skipped"]) == (2, [], 1)
    assert sorted(result["solver_seconds"]) == ["flip", "mirror"]
    assert min(result["solver_seconds"].values()) > 0
    assert report(*CHECK, "-i", "flip")["passed"] == 1


@pytest.mark.parametrize(("part", "index", "pair"), [("train", 1, "demo 2"), ("test", 0, "test 1")])
def test_check_names_the_failing_pair(part, index, pair):
    spoilt = task(mirror)
    spoilt[part][index] = task(flip)[part][index]
    write("tasks/mirror.json", spoilt)
    assert report(*CHECK, status=1)["failed"] == ["mirror"]
    failure, totals = arcbatt(*CHECK, "-q").stdout.splitlines()
    assert failure.startswith(f"FAIL  solve_mirror on mirror: {pair}")
    assert totals.startswith("1 passed, 1 failed, 1 skipped")


def test_a_function_that_does_not_load_fails_if_its_task_is_given():
    write("solvers.py", "def solve_flip(I):\n    return x\ndef solve_z(I):\n    return I\n")
    result = report(*CHECK, status=1)
    assert (result["passed"], result["failed"], result["skipped"]) == (0, ["flip"], 1)
    assert result["failures"][0]["why"].startswith("solvers.py:2:12:")


def test_nothing_to_check_is_an_error():
    alone = arcbatt("check", "tasks/other.json", "--solvers", "solvers.py")
    assert "nothing to check" in the_error(alone)
    assert "-i other: no solver" in the_error(arcbatt(*CHECK, "-i", "flip", "other"))


def test_check_profiles():
    assert "hmirror" in arcbatt(*CHECK, "-q", "--profile").stdout


@pytest.mark.parametrize(
    ("arguments", "status", "printed"),
    [
        (["vmirror(((1, 2), (3, 4)))"], 0, "((2, 1), (4, 3))"),
        (["-5"], 0, "-5"),
        (["first(asobject(((7,),)))"], 0, "(7, (0, 0))"),
        (["--dialect", "first(asobject(((7,),)))"], 0, "(0, 0, 7)"),
        (["divide(1, 0)"], 1, "error"),
        (["add(1,"], 2, "error"),
        ([""], 2, "error"),
    ],
)
def test_eval_of_an_argument(arguments, status, printed):
    done = arcbatt("eval", *arguments)
    assert (done.returncode, done.stdout) == (status, printed + "\n")
    assert done.stderr.count("\n") == (1 if status else 0)


def test_eval_answers_every_line_with_one_line():
    done = arcbatt("eval", stdin="\ufeffadd(1, 2)\r\n\n(\ndivide(1, 0)\n  ONE\t\nTWO")
    assert done.returncode == 0
    assert done.stdout.splitlines() == ["3", "error", "error", "error", "1", "2"]


def test_eval_answers_a_line_before_it_has_the_next():
    pipe = subprocess.PIPE
    with subprocess.Popen(command("eval"), stdin=pipe, stdout=pipe, bufsize=0) as process:
        process.stdin.write(b"add(1, 2)\n")
        assert process.stdout.readline() == b"3\n"
