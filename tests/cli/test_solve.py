"""`solve` as a user runs it. What each stage of the search finds is tested in tests/search."""

import json
import random
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import h5py
import pandas as pd
import pytest
from jobs import JOURNAL, Kind, frames, started, wait_for
from support import (
    SHARED,
    arcbatt,
    command,
    flip,
    mirror,
    needs_shared,
    report,
    task,
    the_error,
    write,
)

QUICK = ("--evaluations", "30k")
OUTPUTS = ("--submission", "submission.json", "--programs", "programs.py")
BATTERY_ONLY = ("--solvers", "solvers.py", "--evaluations", 0)


def noise(seed, height=8, width=8):
    generator = random.Random(seed)
    return [[generator.randrange(10) for _ in range(width)] for _ in range(height)]


def riddle():
    """A task that nothing solves, and on which there is always more to try."""
    seeds = iter(range(100, 200))
    return task(lambda grid: noise(next(seeds)), [noise(1), noise(2), noise(3)], [noise(4)])


def turn_and_recolour(grid):
    """No solver of the embedded battery does this."""
    return [[3 if cell == 0 else cell for cell in row] for row in mirror(flip(grid))]


def add_searched_tasks():
    demos = [[1, 0, 2], [0, 0, 4]], [[5, 0], [0, 6], [7, 7]], [[0, 8, 8, 1], [2, 0, 0, 9]]
    tests = [[0, 1, 2], [4, 0, 0], [0, 0, 9]], [[6, 0]]
    write("tasks/searched.json", task(turn_and_recolour, demos, tests))
    write("tasks/riddle.json", riddle())


def submission():
    return json.loads(Path("submission.json").read_text(encoding="utf-8"))


def check(*tasks, **options):
    files = ("--solvers", "programs.py", "--submission", "submission.json")
    return report("check", *tasks, *files, **options)


def expect_two_answers_from_the_programs(*tasks):
    answers = submission()
    assert all(one["attempt_1"] != one["attempt_2"] for each in answers.values() for one in each)
    assert check(*tasks)["passed"] == len(answers)


def test_it_needs_no_files_at_all():
    result = report("solve", *QUICK)
    assert result["score"] >= report("run")["score"] > 0


def test_the_search_finds_what_the_battery_does_not():
    add_searched_tasks()
    assert report("solve", "tasks", "--evaluations", 0)["scores"]["searched"] == 0
    result = report("solve", "tasks", "-i", "searched", "mirror")
    assert result["scores"] == {"mirror": 1, "searched": 1}
    assert result["fits"]["searched"] != "battery"


def test_the_answers_owe_nothing_to_the_solutions():
    add_searched_tasks()
    tasks = {path.stem: json.loads(path.read_text()) for path in Path("tasks").iterdir()}
    right = {name: [pair.pop("output") for pair in one["test"]] for name, one in tasks.items()}
    wrong = {name: [[[7]]] * len(grids) for name, grids in right.items()}
    write("kaggle/arc-agi_test_challenges.json", tasks)
    scores, found = [], set()
    for solutions in (None, right, wrong):
        if solutions:
            write("kaggle/arc-agi_test_solutions.json", solutions)
        result = report("solve", "kaggle", *QUICK, *OUTPUTS)
        scores.append(result["score"])
        found.add((result["digest"], *(Path(name).read_bytes() for name in OUTPUTS[1::2])))
    assert len(found) == 1
    assert scores[0] == scores[2] == 0 and scores[1] >= 2


def test_check_reproduces_the_answers_and_notices_a_changed_one():
    add_searched_tasks()
    report("solve", "tasks", *QUICK, *OUTPUTS)
    expect_two_answers_from_the_programs("tasks")
    answers = submission()
    answers["searched"][1]["attempt_2"] = [[4, 4, 4, 4]]
    del answers["flip"]
    write("submission.json", answers)
    failures = {one["task"]: one["why"] for one in check("tasks", status=1)["failures"]}
    assert failures == {
        "flip": "the submission answers 0 test inputs, not 1",
        "searched": "test 2: no solver gives attempt_2",
    }


@needs_shared
def test_check_reproduces_the_answers_to_real_tasks():
    tasks = (SHARED / "arc/arc2-new", "-c", -30)
    report("solve", *tasks, *QUICK, *OUTPUTS)
    assert check(*tasks)["passed"] == 30


def test_the_digest_and_the_answers_are_the_same_on_any_number_of_ranks():
    add_searched_tasks()
    alone = report("solve", "tasks", *QUICK, *OUTPUTS)
    answers = submission()
    assert len(alone["rounds"]) > 2
    for ranks in (1, 2, 3):
        result = report("solve", "tasks", *QUICK, *OUTPUTS, ranks=ranks)
        assert (result["digest"], len(result["ranks"])) == (alone["digest"], ranks)
        assert submission() == answers


def test_the_battery_gives_the_first_two_fits_that_differ_and_a_wrong_fit_is_counted():
    symmetric = [[1, 2, 1], [3, 4, 3], [1, 2, 1]]
    write("tasks/both.json", task(flip, demos=[symmetric]))
    write("tasks/neither.json", task(lambda grid: grid, demos=[symmetric]))
    result = report("solve", "tasks", *BATTERY_ONLY, *OUTPUTS)
    assert submission()["both"] == [{"attempt_1": [[9, 8], [1, 0]], "attempt_2": [[0, 1], [8, 9]]}]
    assert result["scores"] == {"both": 1, "flip": 1, "mirror": 1, "neither": 0, "other": 0}
    assert (result["fitted"], result["fitted_wrong"], result["tasks_right"]) == (4, 1, 3)
    assert result["right_by_stage"] == {"battery": 3}
    text = arcbatt("solve", "tasks", *BATTERY_ONLY).stdout
    assert "4 of 5 tasks; wrong on the test in 1 of them" in text
    assert result["digest"] in text
    fits = report("solve", "tasks", *BATTERY_ONLY, "--without", "battery")["fits"]
    assert fits == {"both": "fallback", "neither": "fallback"}


def test_a_users_solver_takes_its_file_level_names_into_the_program():
    write(
        "solvers.py",
        "x1 = vmirror\nTURN = compose(x1, identity)\n\n"
        "def solve_a(I):\n    x1 = TURN(I)\n    return x1\n\n"
        "def solve_b(S, I, C):\n    return mir_rot_t(I, R0)\n",
    )
    assert report("solve", "tasks", *BATTERY_ONLY, *OUTPUTS)["score"] == 2
    expect_two_answers_from_the_programs("tasks")


def test_tasks_that_are_left_out_get_blank_answers():
    result = report("solve", "tasks", "-s", 1, "-c", 1, *QUICK, *OUTPUTS)
    assert result["scores"] == {"mirror": 1}
    assert submission()["flip"] == [{"attempt_1": [[0, 0], [0, 0]], "attempt_2": [[0, 0], [0, 0]]}]
    assert check("tasks")["passed"] == 1


def test_the_hdf5_file_holds_the_answers_and_their_programs():
    add_searched_tasks()
    result = report("solve", "tasks", *QUICK, *OUTPUTS, "-o", "solve.h5")
    tasks, answers, programs, rounds = (
        pd.read_hdf("solve.h5", name) for name in ("tasks", "answers", "programs", "rounds")
    )
    assert dict(zip(tasks.id, tasks.score, strict=True)) == result["scores"]
    assert set(tasks.id[tasks.outcome == "fitted"]) == set(result["fits"])
    assert tasks.evaluations.sum() == rounds.evaluations.sum() == result["evaluations"]
    assert rounds.score.iloc[-1] == result["score"]
    assert len(answers) == 2 * tasks.tests.sum()
    with h5py.File("solve.h5") as file:
        assert (file.attrs["kind"], file.attrs["digest"]) == ("solve", result["digest"])
        for row in answers.itertuples():
            cells = file["answer_cells"][row.offset : row.offset + row.height * row.width]
            submitted = submission()[tasks.id[row.task]][row.test][f"attempt_{row.attempt}"]
            assert cells.reshape(row.height, row.width).tolist() == submitted
            assert programs.task[row.program] == row.task
            source = file["sources"].asstr()[row.program]
            assert f"def {programs.name[row.program]}(" in source
            assert source in Path("programs.py").read_text()


@pytest.mark.parametrize("ranks", [0, 2])
@pytest.mark.parametrize("option", ["--time", "--task-time"])
def test_work_that_a_time_limit_cuts_is_marked_and_still_answered(option, ranks):
    result = report("solve", "tasks", option, "1e-9", *OUTPUTS, "-o", "solve.h5", ranks=ranks)
    assert (result["timed_out"], result["fitted"]) == (3, 0)
    assert list(pd.read_hdf("solve.h5", "tasks").outcome) == ["timed_out"] * 3
    expect_two_answers_from_the_programs("tasks")


def test_the_summary_lowers_no_solver_after_the_time_is_up():
    job = ("solve", "tasks", "--evaluations", 0, "--without", "battery", "--time")
    assert report(*job, "1e-9")["lowering"] == {"lowered": 0, "refused": {}}
    assert report(*job, "1h")["lowering"]["lowered"] > 0


@pytest.mark.parametrize("option", ["--time", "--task-time"])
def test_a_time_limit_alone_ends_an_endless_search(option):
    add_searched_tasks()
    assert report("solve", "tasks", "-i", "riddle", option, "500ms")["exhausted"] == 0


def test_the_least_memory_holds_on_large_noise():
    seeds = iter(range(100, 200))
    grids = [noise(seed, 30, 30) for seed in range(5)]
    write("noise.json", task(lambda _: noise(next(seeds), 30, 30), grids[:4], grids[4:]))
    job = command("solve", "noise.json", "--memory", "64M", "--evaluations", "1500k")
    # A child's peak starts from its parent's, so the parent is a small one.
    peak = (
        "import os, sys; print(os.wait4(os.spawnv(1, sys.argv[1], sys.argv[1:]), 0)[2].ru_maxrss)"
    )
    said = subprocess.check_output([sys.executable, "-S", "-c", peak, *job], text=True)
    assert 16 << 10 < int(said.split()[-1]) < 64 << 10


def test_a_time_limit_that_is_not_met_changes_nothing():
    add_searched_tasks()
    result = report("solve", "tasks", *QUICK, "--time", "11h", "--task-time", "1.5 h")
    assert (result["timed_out"], result["digest"]) == (
        0,
        report("solve", "tasks", *QUICK)["digest"],
    )


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_stopping_leaves_the_best_answers_so_far(stop):
    add_searched_tasks()
    job = command("solve", "tasks", "--time", "1h", *OUTPUTS)
    with subprocess.Popen(job, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        try:
            while process.poll() is None and not Path("programs.py").exists():
                time.sleep(0.01)
            process.send_signal(stop)
            said = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == (75 if stop == signal.SIGTERM else -stop)
    assert submission()["mirror"][0]["attempt_1"] == [[9, 8], [1, 0]]
    # SIGKILL may come between the two files.
    if stop == signal.SIGTERM:
        assert b"stopped early" in said
        expect_two_answers_from_the_programs("tasks")


@pytest.mark.parametrize(
    ("odd", "score"),
    [
        pytest.param(task(mirror, tests=[]), 0, id="no test input"),
        pytest.param(task(mirror, demos=[noise(1)], tests=[noise(2), noise(3)]), 1, id="one demo"),
        pytest.param(task(mirror, [[[1]], [[0]]], [[[0]]]), 1, id="1x1"),
        pytest.param(task(mirror, [noise(1, 40, 33)], [noise(2, 31, 50)]), 1, id="over 30"),
        pytest.param(task(mirror, tests=[noise(2, 3, 40)]), 1, id="only the test over 30"),
        pytest.param(task(mirror, [noise(1, 2, 200)], [noise(2, 130, 2)]), 1, id="over 128"),
        pytest.param(task(mirror, [noise(n, 3, 3) for n in range(70)]), 1, id="70 demos"),
    ],
)
def test_an_odd_task_is_answered(odd, score):
    write("odd.json", odd)
    assert report("solve", "odd.json", *QUICK, *OUTPUTS)["score"] == score
    expect_two_answers_from_the_programs("odd.json")
    # Now with nothing to find, so that every stage meets it.
    odd["train"][0]["output"][0][0] ^= 1
    odd["train"].append({"input": odd["train"][0]["input"], "output": noise(5, 2, 3)})
    for demos in (odd["train"], odd["train"][:-1]):
        write("odd.json", {**odd, "train": demos})
        report("solve", "odd.json", *QUICK, *OUTPUTS)
        expect_two_answers_from_the_programs("odd.json")


def test_any_id_has_programs_of_its_own():
    ids = ["a-b", "a_b", "a_2db", "a b.c", "größe", "2_a"]
    write("ids.json", {name: task([mirror, flip][n % 2]) for n, name in enumerate(ids)})
    assert report("solve", "ids.json", *BATTERY_ONLY, *OUTPUTS)["score"] == len(ids)
    expect_two_answers_from_the_programs("ids.json")
    text = Path("programs.py").read_text(encoding="utf-8")
    names = re.findall(r"^def (\w+)\(", text, re.MULTILINE)
    assert len(set(names)) == 2 * len(ids)
    compile(text, "programs.py", "exec")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--time", "0"], "--time: expected a time above 0"),
        (["--time", "5 weeks"], "found '5 weeks'"),
        (["--task-time", "nan"], "--task-time: expected"),
        (["--evaluations", "1.5"], "--evaluations: expected a whole number"),
        (["--evaluations", "10,000"], "--evaluations: expected a whole number"),
        (["--memory", "2"], "--memory: expected a size from 64M up"),
        (["--without", "magic"], "magic"),
        (["-i", "absent"], "absent"),
        (["--programs", "solvers.py", "--solvers", "solvers.py"], "solvers.py"),
        (["--programs", "submission.json"], "submission.json"),
    ],
)
def test_a_bad_option_is_one_message_and_leaves_earlier_outputs(arguments, cause):
    earlier = write("submission.json", "earlier")
    assert cause in the_error(arcbatt("solve", "tasks", "--submission", earlier, *arguments))
    assert earlier.read_text() == "earlier"


@pytest.mark.parametrize(("limit", "evaluations"), [("--time", "30k"), ("--task-time", 0)])
def test_a_large_battery_has_a_share_of_the_time_and_then_what_is_left(limit, evaluations):
    """The whole battery would take minutes. The job is stopped once it has shown its course."""

    def is_past_the_first_share():
        rounds = [frame.value[0] for frame in frames() if frame.kind == Kind.DEALT]
        return max(rounds, default=0) > bool(evaluations) or job.poll() is not None

    body = "canvas(size(objects(upscale(I, {}), T, F, F)), ({}, 1))"
    solvers = (f"def f{n}(I): return {body.format(100 + n % 200, n)}\n" for n in range(2000))
    write("slow.py", "".join(solvers))
    options = (
        "--solvers",
        "slow.py",
        "--evaluations",
        evaluations,
        limit,
        "10s",
        "--journal",
        JOURNAL,
    )
    with started("solve", "tasks", "-i", "flip", *options, "--json") as job:
        wait_for(is_past_the_first_share)
        job.terminate()
        result = json.loads(job.finish().stdout)
    assert (result["finished"], result["rounds"][0]["timed_out"]) == (False, 1)
    assert result["fitted"] == bool(evaluations)
