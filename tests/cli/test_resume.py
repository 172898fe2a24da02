"""The journal and --resume. A journal that is cut short is what a crash at that moment leaves."""

import json
import os
import resource
import shutil
from pathlib import Path

import h5py
import pytest
from jobs import JOBS, JOURNAL, OUTPUTS, SIGNATURE, Kind, frames, kinds, submission
from support import ROOT, SOLVERS, arcbatt, flip, mirror, report, task, the_error, write

SMALL = {
    "run": ("run", "tasks", "--solvers", "solvers.py", "--all"),
    "solve": ("solve", "tasks", "--solvers", "solvers.py", "--evaluations", "31k"),
    "evolve": (
        "evolve",
        "tasks",
        "--solvers",
        "solvers.py",
        "--generations",
        3,
        "--library",
        "lib",
    ),
}
RUN = (*SMALL["run"], *OUTPUTS)
# Tables that hold no time.
TABLES = ("answers", "answer_cells", "grids", "grid_cells", "sources")


def cut(size):
    os.truncate(JOURNAL, size)


def cut_after(kind, which=0):
    cut([frame for frame in frames() if frame.kind == kind][which].end)


def tables(path):
    with h5py.File(path) as file:
        tasks = [(row["id"], row["outcome"], row["score"]) for row in file["tasks"]]
        return file.attrs["digest"], tasks, [file[name][:].tolist() for name in TABLES]


def outcomes(path="out.h5"):
    return {name.decode(): outcome.decode() for name, outcome, _ in tables(path)[1]}


@pytest.mark.parametrize("name", ["run", "solve"])
def test_a_journal_that_is_cut_anywhere_resumes_to_the_same_results(name):
    # One task at a time, so that there are many frames.
    job = (*SMALL[name], *OUTPUTS)
    whole = report(*job, ranks=2)
    expected, journal = tables("out.h5"), JOURNAL.read_bytes()
    ends = [frame.end for frame in frames()]
    for size in [0, 5, len(SIGNATURE), ends[0] - 1, *ends[:-1:2], *(end - 3 for end in ends[2::4])]:
        JOURNAL.write_bytes(journal[:size])
        os.remove("out.h5")
        done = arcbatt(*job, "--resume", "--json")
        assert ("torn tail" in done.stderr) == (size > ends[0] and size not in ends)
        result = json.loads(done.stdout)
        assert tables("out.h5") == expected
        assert [(one["tasks"], one["evaluations"]) for one in result.get("rounds", [])] == [
            (one["tasks"], one["evaluations"]) for one in whole.get("rounds", [])
        ]
        assert kinds()[-1] == Kind.DELIVERED


def test_finished_work_is_not_done_again():
    report(*RUN, ranks=2)
    cut_after(Kind.ATTEMPTS)
    result = report(*RUN, "--resume")
    assert (result["runs"], result["ranks"][0]["tasks"]) == (2, 2)
    assert 0 < result["earlier_seconds"] < result["seconds"]
    with h5py.File("out.h5") as file:
        assert list(file["solvers"]["attempts"]) == [3, 3, 3]


def test_evolve_goes_on_from_its_last_checkpoint():
    # Written whole by a stop, after which a signal that is waiting makes no more work.
    whole = report(*JOBS["evolve"], *OUTPUTS)
    shutil.rmtree("lib")
    cut_after(Kind.DEALT)
    again = report(*JOBS["evolve"], *OUTPUTS, "--resume")
    assert (again["digest"], again["programs"]) == (whole["digest"], whole["programs"])


def test_a_frame_that_fails_its_checksum_ends_the_journal():
    digest = report(*RUN)["digest"]
    data = bytearray(JOURNAL.read_bytes())
    data[next(frame.end for frame in frames() if frame.kind == Kind.ATTEMPTS) - 20] ^= 1
    JOURNAL.write_bytes(data)
    done = arcbatt(*RUN, "--resume")
    assert "dropping a torn tail" in done.stderr and digest in done.stdout


@pytest.mark.parametrize("name", SMALL)
def test_resuming_a_finished_job_only_writes_its_outputs_again(name):
    job = (*SMALL[name], *OUTPUTS, "--resume")
    first = report(*job)
    assert (first["finished"], first["runs"], first["earlier_seconds"]) == (True, 1, 0)
    expected, journal = (tables("out.h5"), submission()), JOURNAL.read_bytes()
    os.remove("out.h5")
    os.remove("submission.json")
    assert report(*job)["ranks"] == first["ranks"]
    assert (tables("out.h5"), submission()) == expected
    assert JOURNAL.read_bytes() == journal


@pytest.mark.parametrize("name", SMALL)
def test_the_outputs_are_built_from_a_journal_alone(name):
    digest = report(*SMALL[name], *OUTPUTS)["digest"]
    for folder in ("tasks", "lib"):
        shutil.rmtree(folder, ignore_errors=True)
    os.remove("solvers.py")
    result = report("journal", JOURNAL, "-o", "new.h5", "--submission", "new.json")
    assert (result["command"], result["finished"], result["digest"]) == (name, True, digest)
    assert tables("new.h5") == tables("out.h5")
    assert json.loads(Path("new.json").read_text()) == submission()

    cut_after(Kind.DEALT)
    done = arcbatt("journal", JOURNAL, "-o", "new.h5")
    assert done.returncode == 0 and "has not ended" in done.stdout
    assert set(outcomes("new.h5").values()) == {"untried" if name == "run" else "unfitted"}
    assert "it is an input" in the_error(arcbatt("journal", JOURNAL, "-o", JOURNAL))


@pytest.mark.parametrize(
    ("arguments", "path"),
    [
        (("run", "--submission", "a/s.json", "-o", "b/r.h5"), "b/r.h5.journal"),
        (("run", "--submission", "a/s.json"), "a/s.json.journal"),
        (("run", "-o", "r.h5", "--journal", "a/log"), "a/log"),
        (("run", "--journal", "log"), "log"),
        (("solve", "--evaluations", 0, "--programs", "p.py"), "p.py.journal"),
        (("evolve", "--generations", 0, "--library", "a/lib/"), "a/lib.journal"),
        (("run",), None),
    ],
)
def test_where_the_journal_is(arguments, path):
    report(arguments[0], "tasks", "--solvers", "solvers.py", *arguments[1:])
    files = [str(file) for file in Path().rglob("*") if file.is_file()]
    assert [file for file in files if Path(file).read_bytes().startswith(SIGNATURE)] == (
        [path] if path else []
    )


def test_resume_needs_a_journal_to_look_for():
    assert "--resume needs a journal" in the_error(arcbatt("run", "--resume"))


@pytest.mark.parametrize(
    ("name", "change", "causes"),
    [
        ("run", ("--seed", 3, "-t", 9), ["--seed was 0 and is now 3", "--timeout was 0 and is"]),
        ("run", ("--battery", 2, "--max-work", 99), ["--battery was 0", "--max-work was"]),
        ("run", ("-c", 2), ["the number of tasks was 3 and is now 2"]),
        ("run", ("tasks/flip.json", task(mirror)), ["task flip has other grids"]),
        ("run", ("solvers.py", SOLVERS + "# more\n"), ["--solvers solvers.py has other text"]),
        ("solve", ("--evaluations", 9), ["--evaluations was 31000 and is now 9"]),
        ("solve", ("--time", "1m"), ["--time was not given and is now 60"]),
        ("solve", ("--without", "views", "--memory", "1G"), ["is now views", "--memory was"]),
        ("evolve", ("--generations", 4), ["--generations was 3 and is now 4"]),
    ],
)
def test_another_job_is_refused_with_what_differs(name, change, causes):
    report(*SMALL[name], *OUTPUTS)
    before = JOURNAL.read_bytes(), Path("out.h5").read_bytes()
    if not change[0].startswith("-"):
        write(*change)
        change = ()
    message = the_error(arcbatt(*SMALL[name], *OUTPUTS, *change, "--resume"))
    assert message.startswith("out.h5.journal: cannot resume")
    assert all(cause in message for cause in causes) and message.count(";") == len(causes) - 1
    assert (JOURNAL.read_bytes(), Path("out.h5").read_bytes()) == before


def test_another_command_or_other_solutions_are_refused():
    report(*RUN)
    assert "was run and is now solve" in the_error(arcbatt(*SMALL["solve"], *OUTPUTS, "--resume"))
    changed = task(flip)
    changed["test"][0]["output"] = [[1]]
    write("tasks/flip.json", changed)
    assert "task flip has other solutions" in the_error(arcbatt(*RUN, "--resume"))


def test_files_may_move_and_options_that_change_no_result_may_differ():
    digest = report(*RUN)["digest"]
    cut_after(Kind.DEALT)
    os.rename("tasks", "moved")
    os.rename("solvers.py", "moved.py")
    job = ("run", "moved", "--solvers", "moved.py", "--all", "--journal", JOURNAL, "-o", "new.h5")
    result = report(*job, "--resume", "--isa", "portable", "--executor", "interpreter")
    assert (result["runs"], result["digest"]) == (2, digest)


def test_evolve_resumes_with_its_own_library_for_seeds():
    report(*SMALL["evolve"])
    job = ("evolve", "tasks", "--solvers", "lib", "--generations", 3, "--library", "lib", *OUTPUTS)
    write("tasks/twice.json", task(lambda grid: flip(mirror(grid))))
    digest = report(*job)["digest"]
    cut_after(Kind.DEALT)
    assert report(*job, "--resume")["digest"] == digest


def test_a_fresh_start_sets_unfinished_work_aside():
    digest = report(*RUN)["digest"]
    assert arcbatt(*RUN).stderr == ""
    for number in (1, 2):
        cut_after(Kind.ATTEMPTS)
        unfinished = JOURNAL.read_bytes()
        done = arcbatt(*RUN)
        assert done.returncode == 0 and f"is now out.h5.journal.{number}" in done.stderr
        assert Path(f"{JOURNAL}.{number}").read_bytes() == unfinished
    result = report(*RUN, "--resume", "--journal", f"{JOURNAL}.1")
    assert (result["runs"], result["digest"]) == (2, digest)


@pytest.mark.parametrize(
    ("content", "resume", "cause"),
    [
        (b"my notes\n", (), "it is not a journal"),
        (b"my notes\n", ("--resume",), "it is not a journal"),
        (b"arcbatt journal 12\n" + bytes(64), ("--resume",), "a format that this arcbatt does not"),
        (SIGNATURE + bytes(64), ("--resume",), "heading is cut short or damaged"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_alone(content, resume, cause):
    JOURNAL.write_bytes(content)
    assert cause in the_error(arcbatt(*RUN, *resume))
    assert cause in the_error(arcbatt("journal", JOURNAL))
    assert JOURNAL.read_bytes() == content


@pytest.mark.parametrize("name", ["solve", "evolve"])
def test_time_counts_the_earlier_runs(name):
    job = (name, "tasks", "--time", "400ms", *OUTPUTS, *(["--library", "lib"] * (name == "evolve")))
    write("tasks/noise.json", task(lambda grid: [[grid[0][0] * 7 % 10, 3], [1, len(grid[0])]]))
    report(*job)
    last = [frame for frame in frames() if frame.kind == Kind.DEALT][-1]
    cut(last.end)
    result = report(*job, "--resume")
    assert result["earlier_seconds"] == pytest.approx(last.seconds)
    assert frames()[-1].seconds > last.seconds
    assert next(frame for frame in frames() if frame.end > last.end).seconds > last.seconds


@pytest.mark.skipif("ARCBATT_SANITIZE" in os.environ, reason="ASan needs unlimited address space")
@pytest.mark.parametrize(("name", "ranks"), [("run", 2), ("solve", 0), ("evolve", 2)])
def test_a_task_that_crashes_the_job_is_tried_alone_and_then_skipped(name, ranks):
    """Only on the task `giant` does the solver need more memory than a process is allowed."""

    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 28, 1 << 28))

    write("tasks/giant.json", task(flip, demos=[[[row, 2, 3] for row in range(9)]]))
    write(
        "greedy.py",
        "def solve(I):\n    return upscale(I, branch(greater(height(I), 8), 4000, 1))\n",
    )
    job = (name, "tasks", "--solvers", "greedy.py", "solvers.py", *OUTPUTS, "--resume")
    job += (
        "--max-memory",
        "64G",
        "--max-work",
        10**11,
        *["--evaluations", 100] * (name != "run"),
        *["--library", "lib"] * (name == "evolve"),
    )
    write("out.h5", "earlier")
    for _ in range(3):
        done = arcbatt(*job, ranks=ranks, preexec_fn=limit_memory)
        assert done.returncode == 1
        assert done.stderr.count("arcbatt: ") == 1 and "out of memory" in done.stderr
        assert Path("out.h5").read_text() == "earlier"
    done = arcbatt(*job, "--json", ranks=ranks, preexec_fn=limit_memory)
    assert done.returncode == 0 and "skipping task giant" in done.stderr
    result = json.loads(done.stdout)
    assert (result["skipped"], result["runs"], result["finished"]) == ({"giant": 0}, 4, True)
    assert [outcomes()[each] for each in ("giant", "flip", "mirror")] == [
        "skipped",
        *["fitted"] * 2,
    ]
    assert "Skipped  giant" in arcbatt("journal", JOURNAL).stdout


@pytest.mark.parametrize("name", SMALL)
def test_no_task_is_skipped_however_often_it_is_killed(name):
    def first_deal():
        """In the last run, of the last round that all the commands have."""
        begun = max(n for n, kind in enumerate(kinds()) if kind == Kind.BEGUN)
        dealt = [frame for frame in frames()[begun:] if frame.kind == Kind.DEALT]
        return next(frame for frame in dealt if frame.value[0] == (name != "run"))

    job = (*SMALL[name], *OUTPUTS, "--resume")
    digest = report(*job)["digest"]
    for kills in range(1, 6):
        assert (first_deal().value[2] is not None) == (kills > 2), "alone after two deaths"
        cut(first_deal().end)
        result = report(*job, ranks=3 * (kills == 2))
        assert (result["digest"], result["skipped"], result["runs"]) == (digest, {}, kills + 1)


def test_the_first_task_is_saved_before_the_second_starts():
    report("run", "--all", "--journal", JOURNAL)
    work = [frame for frame in frames() if frame.kind in (Kind.DEALT, Kind.ATTEMPTS)]
    assert (len(work[0].value[1]), work[1].kind) == (1, Kind.ATTEMPTS)


def test_a_journal_reads_as_its_page_says():
    report(*SMALL["solve"], *OUTPUTS, "--seed", 300)
    command, _, _, seed, settings, tasks, solutions, *_ = frames()[0].value
    assert (command, seed, settings[b"--evaluations"]) == (1, 300, b"31000")
    assert (tasks[0][0], solutions[0]) == (b"flip", [[2, 2, bytes([0, 1, 8, 9])]])
    found = [one for frame in frames() if frame.kind == Kind.FINDINGS for one in frame.value]
    source, stage, _, demos_wrong, _, answers, _ = next(one for one in found if one[0] == 0)[3][0]
    assert b"hmirror" in source and (stage, demos_wrong, answers) == (b"battery", 0, solutions[0])


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("run", "7e8ac382d07ea28115763113f42a6889"),
        ("solve", "fbd47916d207b5d92ca6403be542c03a"),
        ("evolve", "80259f2e00aebdd61bbd676dbea239d9"),
    ],
)
def test_a_stored_journal_of_version_1_opens_whole(name, digest):
    result = report("journal", ROOT / "tests/fuzz/seeds/journal" / name, *OUTPUTS)
    assert (result["command"], result["finished"], result["digest"]) == (name, True, digest)
    assert submission()["a"][0]["attempt_1"] == [[4, 3]]
