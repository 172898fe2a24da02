"""What an output may replace, what it keeps of an earlier file, and where its journal is found."""

import json
import os
import shutil
from pathlib import Path

import h5py
import pytest
from jobs import JOURNAL, OUTPUTS, Kind, frames, submission
from support import SOLVERS, arcbatt, flip, mirror, report, task, the_error, write

SOLVE = ("solve", "tasks", "--solvers", "solvers.py", "--evaluations", 0)
JOBS = {
    "run": ("run", "tasks", "--solvers", "solvers.py"),
    "solve": SOLVE,
    "evolve": ("evolve", "tasks", "--solvers", "solvers.py", "--generations", 0, "--library", "L"),
}
# A file of each kind, and the command that writes that kind at the path which follows.
WRITERS = {
    "out.h5": (*SOLVE, "--journal", "j1", "-o"),
    "submission.json": (*JOBS["evolve"], "--journal", "j2", "--submission"),
    "programs.py": ("journal", "j1", "--programs"),
    "log": (*SOLVE, "--submission", "s.json", "--journal"),
    "export.py": ("library", "export", "L", "-o"),
    "page.html": ("report", "out.h5", "-o"),
}


def test_no_output_replaces_a_file_of_another_kind():
    for path, writer in WRITERS.items():
        assert arcbatt(*writer, path).returncode == 0
    write("mine.py", "# notes\n")
    write("mine.txt", SOLVERS)
    write("mine.jsonl", '{"program": "I"}\n')
    write("spare.json", task(flip))
    shelf = str(min(Path("L").glob("*.shelf")))
    stored = [*WRITERS, shelf, "L/arcbatt.library", "mine.py", "mine.txt", "mine.jsonl"]
    before = {path: Path(path).read_bytes() for path in [*stored, "spare.json"]}
    for own, writer in WRITERS.items():
        for path in {*before, "L/new.shelf"} - {own}:
            assert the_error(arcbatt(*writer, path)).startswith(f"{path}: cannot write: it ")
    assert {path: Path(path).read_bytes() for path in before} == before
    for path, writer in WRITERS.items():
        done = arcbatt(*writer, path)
        assert (done.returncode, done.stderr) == (0, "")


def test_a_file_of_no_known_kind_is_set_aside():
    for path, writer in WRITERS.items():
        assert arcbatt(*writer, path).returncode == 0
        if path != "log":
            notes = write(f"notes_{Path(path).stem}", "my notes\n")
            assert f"{notes} is now {notes}.1" in arcbatt(*writer, notes).stderr
            assert Path(f"{notes}.1").read_text() == "my notes\n"


def test_programs_and_answers_of_other_tasks_are_kept():
    outputs = ("--submission", "submission.json", "--programs", "programs.py")
    report(*SOLVE, *outputs)
    before = submission(), Path("programs.py").read_text()
    for subset in (("tasks", "-i", "flip"), ("tasks/mirror.json",), ("tasks", "-s", 2)):
        assert arcbatt("solve", *subset, *SOLVE[2:], *outputs).stderr == ""
        assert (submission(), Path("programs.py").read_text()) == before
    report("journal", "submission.json.journal", *outputs)
    assert (submission(), Path("programs.py").read_text()) == before


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_programs_are_kept_whatever_their_line_ends(line_end):
    report(*SOLVE, "--programs", "p.py")
    before = Path("p.py").read_bytes()
    Path("p.py").write_bytes(before.replace(b"\n", line_end.encode()))
    assert arcbatt(*SOLVE, "--programs", "p.py", "-i", "flip").stderr == ""
    assert Path("p.py").read_bytes() == before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("# Task ", "# "),
        ("def solve_mirror", "def mine(I):\n    return I\ndef solve_mirror"),
        ("def solve_mirror", "MINE = 3\ndef solve_mirror"),
        ("def solve_mirror", "print(1)\ndef solve_mirror"),
    ],
)
def test_programs_with_code_that_a_job_would_drop_are_set_aside(old, new):
    report(*SOLVE, "--programs", "p.py")
    edited = Path("p.py").read_text().replace(old, new)
    write("p.py", edited)
    assert "is now p.py.1" in arcbatt(*SOLVE, "--programs", "p.py", "-i", "mirror").stderr
    assert Path("p.py.1").read_text() == edited


def test_a_submission_for_other_tasks_is_set_aside_and_not_mixed_in():
    report(*SOLVE, *OUTPUTS[2:])
    before = Path("submission.json").read_text()
    write("more/new.json", task(mirror))
    done = arcbatt("run", "more", *OUTPUTS[2:])
    assert "submission.json is now submission.json.1" in done.stderr
    assert (list(submission()), Path("submission.json.1").read_text()) == (["new"], before)


def test_an_unfinished_journal_sets_a_finished_file_aside_once():
    report(*SOLVE, *OUTPUTS)
    before = submission()
    os.truncate(JOURNAL, next(frame.end for frame in frames() if frame.kind == Kind.DEALT))
    for _ in range(3):
        report("journal", JOURNAL, *OUTPUTS)
    assert sorted(map(str, Path().glob("*.[0-9]"))) == ["out.h5.1", "submission.json.1"]
    assert json.loads(Path("submission.json.1").read_text()) == before != submission()


def test_a_journal_that_is_all_a_job_left_is_set_aside():
    digest = report(*SOLVE, "--journal", "log")["digest"]
    assert "is now log.1" in arcbatt(*SOLVE, "-c", 1, "--journal", "log").stderr
    assert report("journal", "log.1")["digest"] == digest


def test_resume_takes_only_a_journal_of_this_job():
    report(*SOLVE, *OUTPUTS)
    finished = JOURNAL.read_bytes()
    assert "going on from" in arcbatt(*SOLVE, *OUTPUTS[2:], "--resume").stderr
    assert arcbatt(*SOLVE, "-o", "again.h5", "--resume").stderr == ""
    assert JOURNAL.read_bytes() == finished and Path("again.h5.journal").exists()

    os.truncate(JOURNAL, next(frame.end for frame in frames() if frame.kind == Kind.DEALT))
    other = (*SOLVE, "--seed", 1, "--resume", "-o", "other.h5")
    assert "out.h5.journal: cannot resume" in the_error(arcbatt(*other, *OUTPUTS[2:]))
    assert report(*other)["runs"] == 1


@pytest.mark.parametrize("name", JOBS)
def test_a_bad_task_counts_and_gets_stand_in_answers(name):
    good = report(*JOBS[name])
    shutil.copytree("tasks", "mended")
    for bad, tests in (("colour", 2), ("cut", 1)):
        write(f"mended/{bad}.json", task(flip, tests=[[[1], [2]]] * tests))
    write("tasks/colour.json", task(flip, tests=[[[10]], [[1]]]))
    write("tasks/cut.json", '{"train": [{"input": [[1')
    write("tasks/bundle.json", '{"lost": {"train": [')
    result = report(*JOBS[name], *OUTPUTS, "--keep-going")
    assert (result["tasks"], result["outputs"]) == (5, 6)
    assert (result["score"], result["fitted"]) == (good["score"], good["fitted"])
    with h5py.File("out.h5") as file:
        assert len(file["tasks"]) == 5
    assert report("score", "submission.json", "mended")["score"] == good["score"]
    assert report("score", "submission.json", "tasks", "--keep-going")["tasks"] == 5
    assert report("journal", JOURNAL)["digest"] == result["digest"]
    assert arcbatt("report", "out.h5").returncode == 0

    report(name, "mended", *JOBS[name][2:], *OUTPUTS)
    answers = submission()
    report(*JOBS[name], *OUTPUTS, "--keep-going")
    assert submission() == answers


def test_every_output_is_written_on_a_file_system_without_locks():
    without = {"LD_PRELOAD": os.environ["NO_FLOCK"], "ASAN_OPTIONS": "verify_asan_link_order=0"}
    for job in ((*JOBS["evolve"], *OUTPUTS), ("library", "merge", "copy", "L")):
        done = arcbatt(*job, env=os.environ | without)
        assert done.returncode == 0 and "has no locks" in done.stderr
    assert report("library", "list", "copy")["shelves"] and submission()
