"""One table: every command that runs a job, through everything that could lose its work."""

import json
import os
import shutil
import signal
from pathlib import Path

import h5py
import pytest
from jobs import (
    JOBS,
    JOURNAL,
    OUTPUTS,
    Kind,
    file_size_limit,
    frames,
    is_under_way,
    outcome,
    started,
    submission,
    wait_for,
    write_many_tasks,
)
from support import arcbatt, report, the_error

FILES = ("out.h5", "submission.json")


@pytest.fixture(scope="module", params=JOBS)
def finished(request, tmp_path_factory):
    """A job, its outcome when nothing disturbs it, and the folder that this leaves."""
    folder = tmp_path_factory.mktemp(request.param)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        write_many_tasks()
        job = JOBS[request.param]
        return job, outcome(report(*job, *OUTPUTS)), folder


def interrupt(job, sent, journal=JOURNAL):
    with started(*job, "--json") as process:
        wait_for(lambda: is_under_way(journal))
        process.send_signal(sent)
        return process.finish()


def a_stop(job, _):
    assert interrupt((*job, *OUTPUTS), signal.SIGTERM).returncode == 75
    assert submission()
    return OUTPUTS


def a_kill(job, _):
    assert interrupt((*job, *OUTPUTS), signal.SIGKILL).returncode == -signal.SIGKILL
    return OUTPUTS


def a_full_disk(job, folder):
    room = next(frame.end for frame in frames(folder / JOURNAL) if frame.kind == Kind.DEALT)
    done = arcbatt(*job, "--journal", JOURNAL, preexec_fn=file_size_limit(room + 500))
    assert "File too large" in the_error(done)
    return OUTPUTS


def a_stopped_rerun(job, folder):
    for name in FILES:
        shutil.copy(folder / name, name)
    done = interrupt((*job, *OUTPUTS), signal.SIGTERM)
    for name in FILES:
        assert f"the earlier {name} is now {name}.1" in done.stderr
        assert Path(f"{name}.1").read_bytes() == (folder / name).read_bytes()
    return OUTPUTS


def an_output_added(job, _):
    first = "lib.journal" if "lib" in job else "submission.json.journal"
    interrupt((*job, *(() if "lib" in job else OUTPUTS[2:])), signal.SIGTERM, first)
    return OUTPUTS


def an_output_dropped(job, _):
    interrupt((*job, "-o", "far/r.h5", *OUTPUTS[2:]), signal.SIGKILL, "far/r.h5.journal")
    return OUTPUTS[2:]


def every_output_renamed(job, _):
    interrupt((*job, "-o", "first.h5"), signal.SIGTERM, "first.h5.journal")
    return OUTPUTS


@pytest.mark.parametrize(
    "mishap",
    [
        a_stop,
        a_kill,
        a_full_disk,
        a_stopped_rerun,
        an_output_added,
        an_output_dropped,
        every_output_renamed,
    ],
)
def test_a_job_resumes_to_the_same_outcome_after(mishap, finished):
    job, expected, folder = finished
    write_many_tasks()
    outputs = mishap(job, folder)
    before = set(Path().glob("*.[0-9]"))
    result = report(*job, *outputs, "--resume")
    assert outcome(result) == expected
    assert (result["runs"], result["finished"], result["skipped"]) == (2, True, {})
    assert set(Path().glob("*.[0-9]")) == before
    assert [name for name in os.listdir() if name.startswith(".")] == []


def test_a_rerun_on_a_subset_keeps_the_other_tasks(finished):
    job, _, folder = finished
    shutil.copytree(folder, ".", dirs_exist_ok=True)
    answers = submission()
    chosen = min(answers)
    spoilt = [{"attempt_1": [[7]], "attempt_2": [[7]]}] * len(answers[chosen])
    Path("submission.json").write_text(json.dumps(answers | {chosen: spoilt}))
    done = arcbatt(*job, *OUTPUTS, "-i", chosen)
    assert done.returncode == 0 and "the earlier out.h5 is now out.h5.1" in done.stderr
    assert submission()[chosen] != spoilt
    assert submission() | {chosen: answers[chosen]} == answers
    assert Path("out.h5.1").read_bytes() == (folder / "out.h5").read_bytes()
    with h5py.File("out.h5") as file:
        assert len(file["tasks"]) == 1
