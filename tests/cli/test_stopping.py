"""Signals, silent ranks, full disks and rival jobs."""

import json
import os
import shutil
import signal
import subprocess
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
    has_work,
    is_alive,
    is_under_way,
    kinds,
    started,
    submission,
    wait_for,
    write_many_tasks,
)
from support import arcbatt, command, report, the_error, write

ENDLESS = ("solve", "--time", "1h", *OUTPUTS)


def has_begun_to_search():
    return Kind.ROUND in kinds()


@pytest.mark.parametrize(
    ("name", "stop", "ranks", "target"),
    [
        ("run", signal.SIGINT, 0, None),
        ("solve", signal.SIGUSR1, 2, None),
        ("evolve", signal.SIGTERM, 3, 2),
    ],
)
def test_a_stopped_job_leaves_valid_outputs_and_resumes(name, stop, ranks, target):
    write_many_tasks()
    job = (*JOBS[name], *OUTPUTS, "--json")
    whole = report(*job)
    answers = submission()
    os.remove(JOURNAL)
    shutil.rmtree("lib", ignore_errors=True)
    with started(*job, ranks=ranks) as process:
        wait_for(is_under_way)
        os.kill(process.pid if target is None else process.ranks()[target], stop)
        done = process.finish()
    assert done.returncode == 75 and "go on with --resume" in done.stderr
    so_far = json.loads(done.stdout)
    assert not so_far["finished"] and 0 < so_far["evaluations"] < whole["evaluations"]
    assert {name: len(tests) for name, tests in submission().items()} == {
        name: len(tests) for name, tests in answers.items()
    }
    with h5py.File("out.h5") as file:
        assert (file.attrs["finished"], file.attrs["digest"]) == (0, so_far["digest"])
    assert report("journal", JOURNAL)["digest"] == so_far["digest"]

    result = report(*job, "--resume", ranks=0 if ranks == 2 else 2)
    for key in ("digest", "evaluations", "programs", "generations", "attempts"):
        assert result.get(key) == whole.get(key)
    assert len(result.get("rounds", [])) == len(whole.get("rounds", []))
    assert (submission(), result["runs"]) == (answers, 2)


def test_every_rank_exits_with_the_same_status():
    launcher = command(ranks=2)
    shell = [
        *launcher[:-1],
        "sh",
        "-c",
        '"$@" & echo $! >pid$OMPI_COMM_WORLD_RANK; wait $!; echo $?',
    ]
    with subprocess.Popen(
        [*shell, "sh", launcher[-1], "solve", "--time", "1m", "--journal", JOURNAL],
        stdout=subprocess.PIPE,
        stdin=subprocess.DEVNULL,
        text=True,
    ) as process:
        wait_for(has_work)
        os.kill(int(Path("pid0").read_text()), signal.SIGUSR1)
        assert process.communicate(timeout=100)[0].splitlines().count("75") == 2


def test_a_job_that_waits_for_its_input_can_be_stopped():
    os.mkfifo("never.json")
    with started("run", "never.json", *OUTPUTS) as process, open("never.json", "wb"):
        process.terminate()
        assert process.finish().returncode == 75


@pytest.mark.parametrize("rank", [0, 1])
def test_a_silent_rank_is_named_and_the_job_aborts(rank):
    with started(*ENDLESS, "--rank-timeout", "1s", ranks=2) as process:
        wait_for(has_begun_to_search)
        pids = process.ranks()
        os.kill(pids[rank], signal.SIGSTOP)
        done = process.finish()
    assert done.returncode == 1 and done.stderr.count("arcbatt: error") == 1
    assert f"rank {rank} on {os.uname().nodename} has not answered for 1.00 s" in done.stderr
    wait_for(lambda: not any(map(is_alive, pids.values())))
    assert report("journal", JOURNAL)["fitted"] > 0


def test_a_job_that_crashes_leaves_earlier_results_alone():
    write("out.h5", "earlier")
    with started(*ENDLESS, ranks=2) as process:
        wait_for(has_begun_to_search)
        # mpirun now sends TERM to rank 0, which must not take it for a stop.
        os.kill(process.ranks()[1], signal.SIGKILL)
        assert process.finish().returncode not in (0, 75)
    assert Path("out.h5").read_text() == "earlier"
    assert Kind.ENDED not in kinds() and submission()


def test_two_jobs_cannot_write_one_output():
    os.symlink("out.h5", "link.h5")
    with started(*ENDLESS) as process:
        wait_for(has_begun_to_search)
        process.send_signal(signal.SIGSTOP)
        for option, path in [
            ("-o", "link.h5"),
            ("--submission", "./submission.json"),
            ("--journal", JOURNAL),
        ]:
            message = the_error(arcbatt("run", option, path))
            assert message == f"{path}: cannot write: another job is writing it\n"
        assert "another job" in the_error(arcbatt("journal", JOURNAL, "-o", "out.h5"))
        assert report("journal", JOURNAL, "-o", "so-far.h5")["fitted"] > 0
        process.kill()
    write(".out.h5.123.tmp", "a draft of the job that was killed")
    report("run", *OUTPUTS)
    assert [name for name in os.listdir() if name.startswith(".")] == []


def test_a_journal_that_finds_no_room_is_a_clear_error_and_no_crash():
    job = ("solve", "tasks", "--solvers", "solvers.py", "--evaluations", 100, "--resume")
    job += ("--submission", "submission.json", "--journal", JOURNAL)
    digest = report(*job)["digest"]
    limit = next(frame.end for frame in frames() if frame.kind == Kind.DEALT)
    os.remove(JOURNAL)
    write("submission.json", "earlier")
    for _ in range(4):
        message = the_error(arcbatt(*job, preexec_fn=file_size_limit(limit + 10)))
        assert message.startswith(f"{JOURNAL}: cannot write: File too large")
        assert frames()[-1].end == JOURNAL.stat().st_size
        assert Path("submission.json").read_text() == "earlier"
        limit = JOURNAL.stat().st_size + 290
    result = report(*job)
    assert (result["digest"], result["skipped"]) == (digest, {})


def test_results_that_find_no_room_replace_nothing_and_are_not_lost():
    job = ("run", "tasks", "--solvers", "solvers.py", *OUTPUTS)
    for path in OUTPUTS[1::2]:
        write(path, "earlier")
    message = the_error(arcbatt(*job, preexec_fn=file_size_limit(16_000)))
    assert message == "out.h5: cannot write: File too large\n"
    assert [Path(path).read_text() for path in OUTPUTS[1::2]] == ["earlier"] * 2
    result = report(*job, "--resume")
    assert (result["runs"], result["fitted"]) == (1, 2)


def test_a_matrix_that_cannot_fit_is_refused_before_the_work():
    done = arcbatt("run", "--all", *OUTPUTS, preexec_fn=file_size_limit(50_000))
    assert "out.h5: cannot write: File too large: it will take over" in the_error(done)
    assert not JOURNAL.exists()


def test_a_full_disk_is_found_before_the_work():
    mount = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    fill = "mkdir -p disk && mount -t tmpfs -o size=64k none disk && head -c 64k /dev/zero >disk/x"
    if (
        not shutil.which("unshare")
        or subprocess.run([*mount, fill], capture_output=True).returncode
    ):
        pytest.skip("a tiny file system cannot be mounted here")
    job = command("run", "-o", "out.h5", "--submission", "disk/submission.json")
    done = subprocess.run([*mount, fill + ' && "$@"', "sh", *job], capture_output=True, text=True)
    assert the_error(done) == "disk/submission.json: cannot write: No space left on device\n"
    assert not JOURNAL.exists()
