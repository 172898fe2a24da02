"""Jobs that are divided within a task: a long search, and a battery whose attempts are packed."""

import os

import h5py
import numpy as np
import pytest
from jobs import JOURNAL, OUTPUTS, Kind, frames, submission
from support import flip, mirror, report, task, write

SOLVERS = 9000
TASKS = 120
# The one that fits the first task is beyond the first slice of the battery.
FIT = 8500


def write_large_battery():
    bodies = ["rot90(I)", "paint(I, argmax(objects(I, T, F, T), size))", "crop(I, ORIGIN, UNITY)"]
    bodies = [bodies[n % 3] for n in range(SOLVERS)]
    bodies[FIT] = "vmirror(I)"
    bodies[7] = "hmirror(I)"
    text = "".join(f"def solve_{n}(I):\n    return {body}\n" for n, body in enumerate(bodies))
    write("large.py", text)
    grids = [[[1, 2], [3, 4]], [[5, 0], [6, 7]]]
    tasks = {f"t{n:03}": task(flip, grids, grids[:1]) for n in range(TASKS)}
    tasks["t000"] = task(mirror, grids, grids[:1])
    tasks["t001"] = task(lambda _: [[9]], [[[0]], [[0, 0]]], [[[0]]])
    write("large.json", tasks)


def tables(path="out.h5"):
    with h5py.File(path) as file:
        return {name: file[name][:] for name in ("attempts", "solvers", "tasks", "faults")}


def untimed(found):
    timed = {"seconds", "finished"}
    return {
        name: table[[column for column in table.dtype.names if column not in timed]].tolist()
        for name, table in found.items()
    }


def test_a_large_run_keeps_every_attempt_on_any_ranks_and_through_a_cut():
    write_large_battery()
    job = ("run", "large.json", "--solvers", "large.py", *OUTPUTS)
    report(*job, "-i", "t000", "t001", "t002")
    assert Kind.PACKED not in {frame.kind for frame in frames()}
    plain = untimed(tables())

    whole = report(*job)
    found = tables()
    attempts, solvers = found["attempts"], found["solvers"]
    assert whole["attempts"] == len(attempts) == FIT + 1 + SOLVERS + 8 * (TASKS - 2)
    assert (whole["fitted"], whole["failed_attempts"]) == (TASKS - 1, SOLVERS // 3 - 2)
    assert untimed(found)["attempts"][: len(plain["attempts"])] == plain["attempts"]
    assert np.array_equal(np.bincount(attempts["solver"]), solvers["attempts"])

    assert report(*job, ranks=3)["digest"] == whole["digest"]
    assert untimed(tables()) == untimed(found)
    packed = [frame for frame in frames() if frame.kind == Kind.PACKED]
    assert len(packed) > TASKS
    os.truncate(JOURNAL, packed[-1].end)
    assert report(*job, "--resume")["digest"] == whole["digest"]
    assert untimed(tables()) == untimed(found)
    assert report("journal", JOURNAL, "-o", "again.h5")["digest"] == whole["digest"]
    assert untimed(tables("again.h5")) == untimed(found)


def test_the_matrix_of_a_sliced_battery_is_whole():
    write_large_battery()
    job = ("run", "large.json", "--solvers", "large.py", "-i", "t000", "--all", *OUTPUTS)
    assert report(*job, ranks=2)["attempts"] == SOLVERS
    with h5py.File("out.h5") as file:
        matrix = file["matrix"][:]
    assert matrix["solver"].tolist() == [n // 2 for n in range(2 * SOLVERS)]
    assert matrix["solver"][matrix["outcome"] == 0].tolist() == [FIT, FIT]


def test_a_large_run_names_the_solver_that_a_differ_prefers():
    write_large_battery()
    write("differs.py", "def differ(S, I, C):\n    return branch(equality(I, C), 1000, 0)\n")
    tasks = {f"t{n}": task(flip, [[[1], [2]]], []) for n in range(TASKS)}
    write("tiny.json", tasks)
    result = report("run", "tiny.json", "--solvers", "large.py", "--differs", "differs.py")
    assert "solve_7" in str(result["differs"]) and "solve_0" not in str(result["differs"])


@pytest.mark.skipif("ARCBATT_SANITIZE" in os.environ, reason="a round in shards takes too long")
def test_ranks_share_one_task_and_find_what_one_process_finds():
    outputs = iter([[[3, 1], [4, 1]], [[5, 9], [2, 6]], [[8, 7], [7, 0]], [[0, 0], [0, 0]]])
    grids = [[[n, 2], [0, n + 1]] for n in range(4)]
    write("hard.json", task(lambda _: next(outputs), grids[:3], grids[3:]))
    job = ("solve", "hard.json", "--evaluations", "3400k", *OUTPUTS)
    whole = report(*job, ranks=2)
    answers = submission()
    shards = [f for f in frames() if f.kind == Kind.FINDINGS and f.value[0][-1] > 1]
    assert sorted(frame.value[0][-2] for frame in shards) == [0, 1, 2, 3]
    # One process does the shards that are then missing.
    os.truncate(JOURNAL, shards[1].end)
    again = report(*job, "--resume")
    assert (again["digest"], again["ranks"][0]["tasks"]) == (whole["digest"], 2)
    assert submission() == answers
