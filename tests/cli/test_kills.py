"""Kills jobs up to five times at seeded moments, and resumes them on other ranks.

ARCBATT_KILLS=200 runs that many trials, and `pytest -s` shows where the kills landed.
"""

import os
import random
import signal
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
from jobs import (
    JOBS,
    OUTPUTS,
    Kind,
    frames,
    has_work,
    kinds,
    outcome,
    started,
    wait_for,
    write_many_tasks,
)
from support import report

TRIALS = int(os.environ.get("ARCBATT_KILLS", "3"))
UNDISTURBED = {}
LANDED = Counter()


def undisturbed(name, monkeypatch):
    """The outcome of the job, and the CPU time that it takes."""
    if name not in UNDISTURBED:
        with monkeypatch.context() as patch:
            os.mkdir("whole")
            patch.chdir("whole")
            write_many_tasks()
            before = sum(os.times()[2:4])
            result = report(*JOBS[name], *OUTPUTS)
            seconds = sum(os.times()[2:4]) - before
            UNDISTURBED[name] = outcome(result), seconds
    return UNDISTURBED[name]


def cpu_seconds(pids):
    """A busy machine stretches a job, so its moments are measured in the work that it has done."""
    total = 0
    for pid in pids:
        with suppress(OSError):
            total += int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9
    return total


def where_it_landed():
    found = kinds()
    if Kind.DELIVERED in found:
        return "after the end"
    if Kind.ENDED in found:
        return "in the writing of the outputs"
    if has_work():
        return "mid-run, with work in the journal"
    return "mid-run, before any work was journalled" if Kind.DEALT in found else "before the work"


@pytest.fixture(scope="module", autouse=True)
def tally():
    yield
    print("", *(f"{count:4} {' '.join(what)}" for what, count in sorted(LANDED.items())), sep="\n")


def kill(job, draw, seconds):
    """Starts the job, and kills one of its processes after it has worked for `seconds`."""
    ranks = draw.choice([0, 0, 2, 3])
    victim = draw.choice([*range(ranks), "mpirun"]) if ranks else "the only process"
    runs = kinds().count(Kind.BEGUN)
    with started(*job, ranks=ranks) as process:
        wait_for(lambda: len(process.ranks()) == ranks or process.poll() is not None)
        pids = process.ranks() or {0: process.pid}
        # Most kills let the run begin first.
        if draw.random() < 0.9:
            wait_for(lambda: kinds().count(Kind.BEGUN) > runs or process.poll() is not None)
        seconds += cpu_seconds(pids.values())
        while process.poll() is None and cpu_seconds(pids.values()) < seconds:
            time.sleep(0.002)
        if process.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(pids.get(victim, process.pid), signal.SIGKILL)
        # Not for its pipes: the next run may have to wait for the ranks that outlive mpirun.
        process.wait(timeout=100)
    LANDED["landed", where_it_landed()] += 1
    LANDED["killed", {0: "rank 0", 1: "a peer", 2: "a peer"}.get(victim, victim)] += 1


@pytest.mark.parametrize("seed", range(TRIALS))
def test_a_killed_job_resumes_to_the_same_digest(seed, monkeypatch):
    draw = random.Random(seed)
    name = list(JOBS)[seed % 3]
    job = (*JOBS[name], *OUTPUTS, "--resume")
    expected, seconds = undisturbed(name, monkeypatch)
    write_many_tasks()
    kills = 5 - seed % 5
    # Some trials kill in quick succession, and the others anywhere in the job.
    span = draw.choice([0.05, 1.2]) * seconds / kills
    for _ in range(kills):
        kill(job, draw, draw.uniform(0, span))
    result = report(*job, ranks=draw.choice([0, 2, 4]))

    assert outcome(result) == expected
    assert (result["finished"], result["skipped"]) == (True, {})
    assert [path for path in os.listdir() if path.startswith(".")] == []
    alone = any(frame.value[2] for frame in frames() if frame.kind == Kind.DEALT)
    LANDED["resumed", name, "and tried a suspect alone" if alone else "without suspects"] += 1
