"""What `report` reads from a results file. test_report_page.py has what it draws."""

import json
import os
import struct
from pathlib import Path

import h5py
import numpy as np
import pytest
from jobs import Kind, frames
from support import SHARED, arcbatt, flip, mirror, needs_shared, report, task, the_error, write

TOTALS = ("tasks", "score", "outputs", "outputs_right", "tasks_right", "tasks_unknown")


def run(name="run.h5", solvers="solvers.py", *options, **more):
    return report("run", "tasks", "--solvers", solvers, "-o", name, *options, **more)


def spoilt(rule, cells):
    """A task of this rule, but for so many cells of its last demo."""
    content = task(rule)
    content["train"][-1]["output"] = [row[:] for row in content["train"][-1]["output"]]
    content["train"][-1]["output"][0][:cells] = [9] * cells
    return content


def test_the_file_holds_the_tasks_and_each_ranks_timeline():
    hidden = task(flip)
    del hidden["test"][0]["output"]
    write("tasks/flip.json", hidden)
    run(ranks=2)
    with h5py.File("run.h5") as file:
        cells, ranks, timeline = (file[name][:] for name in ("grid_cells", "ranks", "timeline"))
        grids = {
            (task, role.decode(), pair): cells[at : at + h * w].reshape(h, w).tolist()
            for task, role, pair, h, w, at in file["grids"][:].tolist()
        }
        assert all(0 < time < file.attrs["seconds"] for time in file["tasks"]["finished"])
    assert grids[1, "demo_output", 1] == task(mirror)["train"][1]["output"]
    assert grids[2, "test_output", 0] == [[9, 9, 9]]
    assert (0, "test_input", 0) in grids and (0, "test_output", 0) not in grids
    for rank in ranks:
        own = timeline[timeline["rank"] == rank["rank"]]
        assert own["tasks"].sum() == rank["tasks"]
        assert (own["end"] >= own["start"]).all() and (np.diff(own["end"]) >= 0).all()
        for phase in ("start_up", "load", "work", "gather"):
            busy = own["busy_seconds"][own["phase"] == phase.encode()].sum()
            assert busy == pytest.approx(rank[f"{phase}_seconds"])


@pytest.mark.parametrize("options", [(), ("--all",)])
def test_misses_come_nearest_first_from_the_file_alone(options):
    write("tasks/far.json", spoilt(flip, 3))
    write("tasks/near.json", spoilt(mirror, 1))
    write("tasks/same.json", spoilt(lambda grid: grid, 1))
    result = run("out/run.h5", "solvers.py", *options)
    Path("tasks").rename("gone")
    Path("solvers.py").unlink()
    found = report("report", "out/run.h5")
    assert [found[key] for key in TOTALS] == [result[key] for key in TOTALS]
    assert found["misses"] == [
        {"task": "near", "program": "solve_mirror", "cells_wrong": 1, "cells": 14},
        {"task": "far", "program": "solve_flip", "cells_wrong": 3, "cells": 14},
    ]
    assert Path("out/run.html").read_text().startswith("<!doctype html>")


def test_a_program_that_does_not_reproduce_its_results_is_not_believed():
    write("solvers.py", "rot180 = hmirror\n\ndef solve_flip(I):\n    return rot180(I)\n")
    run()
    done = arcbatt("report", "run.h5")
    assert done.returncode == 0
    assert "does not reproduce its results" in done.stderr and "1 task: flip" in done.stderr
    assert "warning" not in done.stdout


def test_two_runs_compare_by_id_and_only_on_equal_cells():
    write("tasks/old.json", task(flip))
    write("tasks/changed.json", task(flip))
    write("first.py", "def solve_flip(I):\n    return hmirror(I)\n")
    run("a.h5", "first.py")
    Path("tasks/old.json").rename("tasks/new.json")
    write("tasks/changed.json", task(mirror))
    write("second.py", "def solve_mirror(I):\n    return vmirror(I)\n")
    run("b.h5", "second.py")
    # In order of ID: changed, flip, mirror, old or new, other.
    for name, seconds in ("a.h5", [1, 1, 1e-4, 1, 3]), ("b.h5", [9, 1.5, 9e-4, 9, 1]):
        with h5py.File(name, "r+") as file:
            file["tasks"]["seconds"] = seconds
    found = report("report", "a.h5", "b.h5")
    keys = ("gained", "lost", "slowed", "quickened", "altered", "added", "dropped")
    assert [found[key] for key in keys] == [
        [name] for name in ("mirror", "flip", "flip", "other", "changed", "new", "old")
    ]
    assert (found["earlier"]["score"], found["score"]) == (3, 2)
    done = arcbatt("report", "a.h5", "b.h5")
    assert "Gained   1 task: mirror\nLost     1 task: flip\n" in done.stdout
    assert "different cells" in done.stderr


def test_the_page_may_not_replace_a_results_file():
    run()
    before = Path("run.h5").read_bytes()
    assert "run.h5" in the_error(arcbatt("report", "run.h5", "-o", "./run.h5"))
    assert Path("run.h5").read_bytes() == before


def test_what_is_no_results_file_is_named():
    run()
    whole = Path("run.h5").read_bytes()
    Path("cut.h5").write_bytes(whole[: len(whole) // 2])
    h5py.File("foreign.h5", "w").close()
    for path, cause in {
        "absent.h5": "No such file",
        "tasks": "folder",
        "solvers.py": "not an HDF5 file",
        "cut.h5": "damaged or cut short",
        "foreign.h5": "not a results file",
    }.items():
        message = the_error(arcbatt("report", path, "-o", "page.html"))
        assert message.startswith(f"{path}: ") and cause in message
    assert not Path("page.html").exists()


def test_a_change_to_any_byte_breaks_the_checksum():
    run()
    whole = Path("run.h5").read_bytes()
    for place in [*range(0, len(whole) - 29, len(whole) // 40), len(whole) - 1]:
        Path("bad.h5").write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        assert "its checksum is wrong" in the_error(arcbatt("report", "bad.h5"))


def test_a_file_that_another_program_has_added_to_is_read():
    run()
    with h5py.File("run.h5", "r+") as file:
        file.attrs["note"] = "mine"
    assert report("report", "run.h5")["tasks"] == 3


@pytest.mark.parametrize(
    ("place", "value"), [(24, 1 << 28), (24, 4048)], ids=["past the heap", "into its free space"]
)
def test_damage_that_would_crash_or_hang_the_library_gets_a_message(place, value):
    run()
    # Without its checksum. The first string of the global heap gets another size.
    damaged = bytearray(Path("run.h5").read_bytes()[:-29])
    struct.pack_into("<Q", damaged, damaged.index(b"GCOL") + place, value)
    Path("bad.h5").write_bytes(damaged)
    message = the_error(arcbatt("report", "bad.h5"))
    assert message.startswith("bad.h5: ") and "damaged" in message


@needs_shared
@pytest.mark.parametrize("name", ["run", "solve", "evolve", "stopped"])
def test_the_first_releases_files_open_whole(name):
    released = SHARED / "released/0.1.0"
    job = json.loads((released / f"{name}.json").read_text())
    found = report("report", released / f"{name}.h5", "-o", "page.html")
    assert [found[key] for key in TOTALS] == [job[key] for key in TOTALS]


@pytest.mark.parametrize(
    ("table", "column", "value", "cause"),
    [
        ("answers", "offset", 10**9, "answers.offset is out of range in row 0"),
        ("answers", "test", 1, "answers.test is out of range"),
        ("grids", "height", -1, "grids.height is out of range"),
        ("grids", "task", 0, "does not hold the pairs of task flip"),
        ("tasks", "solver", 3, "tasks.solver is out of range"),
        ("attempts", "solver", 3, "attempts.solver is out of range"),
        ("sources", None, None, "the dataset sources is missing"),
        (None, "format_version", 2, "newer"),
    ],
)
def test_a_file_that_contradicts_itself_is_refused(table, column, value, cause):
    run()
    with h5py.File("run.h5", "r+") as file:
        if table is None:
            file.attrs[column] = value
        elif column is None:
            del file[table]
        else:
            file[table][column] = [value] * len(file[table])
    assert cause in the_error(arcbatt("report", "run.h5"))


def test_an_unfinished_job_is_named_and_its_untried_tasks_are_not_lost():
    run("whole.h5")
    run("cut.h5")
    dealt = next(frame for frame in frames(Path("cut.h5.journal")) if frame.kind == Kind.DEALT)
    os.truncate("cut.h5.journal", dealt.end)
    report("journal", "cut.h5.journal", "-o", "cut.h5")
    done = arcbatt("report", "whole.h5", "cut.h5", "--json")
    assert "cut.h5 is of a job that has not finished" in done.stderr
    result = json.loads(done.stdout)
    assert (result["finished"], result["earlier"]["finished"], result["lost"]) == (False, True, [])


@pytest.mark.parametrize(
    "words",
    [("report", "a.h5", "-o"), ("run", "--submission"), ("solve", "--programs")],
)
def test_a_text_never_replaces_a_results_file(words):
    run("a.h5")
    run("b.h5")
    kept = Path("b.h5").read_bytes()
    assert "would replace a results file" in the_error(arcbatt(*words, "b.h5"))
    assert Path("b.h5").read_bytes() == kept
