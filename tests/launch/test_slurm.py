"""launch/slurm.sbatch under a real Slurm, whose two GPUs are only names."""

import re
import signal
from pathlib import Path

import pytest
from jobs import (
    ARCBATT,
    JOB,
    LAUNCH,
    OUTPUT,
    assert_resumed,
    hold_in_mid_run,
    script,
    signal_all,
    wait_for,
)
from one_node_slurm import one_node_slurm, why_not

pytestmark = pytest.mark.skipif(bool(why_not()), reason=why_not())

# It notes which GPUs each task of each start can see.
PROGRAM = f"""\
echo "${{SLURM_RESTART_COUNT:-0}} $SLURM_PROCID $CUDA_VISIBLE_DEVICES" >>starts
exec '{ARCBATT}' "$@"
"""


@pytest.fixture(scope="module")
def slurm(tmp_path_factory):
    with one_node_slurm(tmp_path_factory.mktemp("slurm")) as on_node:
        yield on_node


def submit(slurm):
    command = ["sbatch", "--parsable", "--output=log", LAUNCH / "slurm.sbatch", *JOB, *OUTPUT]
    return slurm(*command, ARCBATT=str(script("program", PROGRAM)), OMPI_MCA_pml="ob1")


def ending(slurm, job):
    """The state in which the job ends, and how often it was requeued."""
    wait_for(lambda: not slurm("squeue", "--noheader"), "the job's end", 0.3)
    print(Path("log").read_text())
    facts = dict(re.findall(r"(\w+)=(\S*)", slurm("scontrol", "show", "job", job)))
    return facts["JobState"], int(facts["Restarts"])


# Slurm looks at time limits every 30 seconds, so the other tests go first and use up that wait.
def test_a_cancelled_job_is_not_requeued(slurm):
    job = submit(slurm)
    hold_in_mid_run()
    slurm("scancel", job)
    assert ending(slurm, job) == ("CANCELLED", 0)


def test_a_rank_that_dies_ends_the_job(slurm):
    job = submit(slurm)
    first, second = hold_in_mid_run()
    signal_all([first], signal.SIGCONT)
    signal_all([second], signal.SIGKILL)
    assert ending(slurm, job) == ("FAILED", 0)


def test_the_warning_signal_requeues_the_job_and_it_resumes(slurm, whole):
    job = submit(slurm)
    hold_in_mid_run()
    # With the limit within the script's two minutes, Slurm itself sends CONT and then the warning.
    slurm("scontrol", "update", f"JobId={job}", "TimeLimit=2")
    wait_for(lambda: "requeueing" in Path("log").read_text(), "the warning", 0.2)
    slurm("scontrol", "update", f"JobId={job}", "TimeLimit=60")

    assert ending(slurm, job) == ("COMPLETED", 1)
    before, after = Path("log").read_text().split(f"requeueing job {job}\n")
    assert "exit code 75" in before
    assert_resumed(after, whole)
    assert sorted(Path("starts").read_text().splitlines()) == [
        f"{start} {task} 0,1" for start in (0, 1) for task in (0, 1)
    ]
