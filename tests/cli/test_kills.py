"""Kills jobs at seeded moments, and resumes them on other ranks.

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


@pytest.mark.parametrize("seed", range(TRIALS))
def test_a_killed_job_resumes_to_the_same_digest(seed, monkeypatch):
    draw = random.Random(seed)
    name = list(JOBS)[seed % 3]
    ranks, other_ranks = draw.choice([(2, 0), (2, 3), (3, 0), (3, 2), (2, 4), (4, 2)])
    victim = draw.choice([*range(ranks), "mpirun"])
    expected, seconds = undisturbed(name, monkeypatch)
    moment = draw.uniform(0, 1.1) * seconds
    write_many_tasks()

    with started(*JOBS[name], *OUTPUTS, "--resume", ranks=ranks) as job:
        wait_for(lambda: len(job.ranks()) == ranks or job.poll() is not None)
        pids = job.ranks()
        # Most trials let the ranks join one another first.
        if draw.random() < 0.9:
            wait_for(lambda: Path("out.h5.journal").exists() or job.poll() is not None)
        moment += cpu_seconds(pids.values())
        while job.poll() is None and cpu_seconds(pids.values()) < moment:
            time.sleep(0.005)
        if job.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(job.pid if victim == "mpirun" else pids[victim], signal.SIGKILL)
        # Not for its pipes: the next run may have to wait for the ranks that outlive mpirun.
        job.wait(timeout=100)
        landed = where_it_landed()
        result = report(*JOBS[name], *OUTPUTS, "--resume", ranks=other_ranks)

    assert outcome(result) == expected
    assert (result["finished"], result["skipped"]) == (True, {})
    assert [path for path in os.listdir() if path.startswith(".")] == []
    LANDED["landed", landed] += 1
    LANDED["killed", "mpirun" if victim == "mpirun" else "a peer" if victim else "rank 0"] += 1
    LANDED[
        "resumed", name, "from a run that had not ended" if result["runs"] > 1 else "otherwise"
    ] += 1
