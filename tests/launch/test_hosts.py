"""Jobs across two hosts, under the system's Open MPI and under version 5."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from jobs import (
    ARCBATT,
    JOB,
    LAUNCH,
    OUTPUT,
    assert_resumed,
    await_warning,
    hold_in_mid_run,
    run,
    script,
    signal_all,
    wait_for,
)
from two_hosts import two_hosts, why_not

pytestmark = pytest.mark.skipif(bool(why_not()), reason=why_not())

OPEN_MPI_5 = Path(os.environ.get("ARCBATT_OPEN_MPI_5", LAUNCH.parent / "build/openmpi5"))
needs_5 = pytest.mark.skipif(not OPEN_MPI_5.is_dir(), reason=f"{OPEN_MPI_5} is absent")


@pytest.fixture(params=["system", pytest.param("5", marks=needs_5)])
def on_a(request, workspace, monkeypatch, tmp_path_factory):
    """The words that run a command on `a`, where $ARCBATT is a program that both hosts have."""
    settings = "export ASAN_OPTIONS=detect_leaks=0"
    if request.param == "5":
        monkeypatch.setenv("PATH", f"{OPEN_MPI_5}/bin", prepend=os.pathsep)
        # The two versions' libraries have one interface.
        settings += f" LD_LIBRARY_PATH='{OPEN_MPI_5}/lib'"
    # It notes the cards that each host is given.
    text = (
        f"""{settings}\necho "$(hostname) sees $CUDA_VISIBLE_DEVICES" >&2\nexec '{ARCBATT}' "$@" """
    )
    monkeypatch.setenv("ARCBATT", str(script(tmp_path_factory.mktemp("bin") / "arcbatt", text)))
    monkeypatch.setenv("OMPI_ALLOW_RUN_AS_ROOT", "1")
    monkeypatch.setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")
    monkeypatch.setenv("OMPI_MCA_pml", "ob1")
    monkeypatch.setenv("OMPI_MCA_btl", "self,tcp")
    with two_hosts() as words:
        yield words


def across(on_a, *job):
    ssh = script("remote-shell", f"shift\nexec '{Path.cwd()}/on-b' sh -c \"$*\"")
    mpirun = ["mpirun", "--host", "a,b", "--bind-to", "none", "--mca", "plm_rsh_agent", f"sh {ssh}"]
    return [*on_a, *mpirun, os.environ["ARCBATT"], *job]


@pytest.mark.parametrize(
    "job",
    [
        ["run", "tasks.json", "--all", "--json"],
        JOB,
        ["evolve", "tasks.json", "--generations", "2", "--library", "library", "--json"],
    ],
    ids=lambda job: job[0],
)
def test_a_whole_job_has_the_digest_of_one_process(on_a, job):
    done = run(*across(on_a, *job, "-o", "out.h5"))
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert [(rank["host"], rank["tasks"] > 0) for rank in found["ranks"]] == [
        ("a", True),
        ("b", True),
    ]
    assert Path("out.h5").exists()
    assert run(*on_a, "./on-b", "ls", "-A", Path.cwd()).stdout == ""
    alone = ["alone" if word == "library" else word for word in job]
    assert found["digest"] == json.loads(run(ARCBATT, *alone).stdout)["digest"]


def test_a_lost_host_ends_the_job_and_it_resumes(on_a, whole):
    command = across(on_a, *JOB, *OUTPUT, "--resume")
    with open("messages", "w") as messages:
        job = subprocess.Popen([*command, "--rank-timeout", "3"], stderr=messages)
    ranks = hold_in_mid_run()
    # Unlike a kill, this closes no connection.
    run(*on_a, "./on-b", "ip", "link", "set", "wire", "down")
    signal_all(ranks, signal.SIGCONT)
    wait_for(lambda: "rank 1 on b has not answered" in Path("messages").read_text(), "the timeout")

    # mpirun itself waits until TCP gives up, or the host is back.
    run(*on_a, "./on-b", "ip", "link", "set", "wire", "up")
    assert job.wait(60) == 1
    assert_resumed(run(*command).stdout, whole)


def test_local_needs_no_other_host(on_a, whole):
    done = run(*on_a, LAUNCH / "local", *JOB, RANKS=2)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["digest"] == whole["digest"]


def test_the_pbs_job_tells_each_host_its_cards_and_stops_in_time(on_a, whole):
    script("bin/qstat", 'echo "    Resource_List.walltime = $WALLTIME"')
    script("bin/qsub", 'echo "$@" >>submitted')
    # Like the real one, it takes no options and starts no shell, and PBS's hook sets the cards.
    script("bin/pbs_tmrsh", '[[ $1 == b ]] && exec ./on-b CUDA_VISIBLE_DEVICES=3 "${@:2}"')
    Path("nodes").write_text("a\nb\n")
    environment = os.environ | {
        "PATH": f"{Path.cwd()}/bin:{os.environ['PATH']}",
        "PBS_O_WORKDIR": str(Path.cwd()),
        "PBS_NODEFILE": str(Path("nodes").resolve()),
        "PBS_JOBID": "1.server",
        "CUDA_VISIBLE_DEVICES": "1",
        "JOB": " ".join(JOB + OUTPUT),
    }
    command = [*on_a, LAUNCH / "job.pbs"]
    with subprocess.Popen(command, env=environment | {"WALLTIME": "00:02:09"}) as first:
        ranks = hold_in_mid_run()
        try:
            await_warning(ranks)
        finally:
            signal_all(ranks, signal.SIGCONT)
    second = run(*command, **environment, WALLTIME="01:00:00")
    assert (first.returncode, second.returncode) == (0, 0), second.stderr
    assert {"a sees 1", "b sees 3"} <= set(second.stderr.splitlines())
    assert_resumed(second.stdout, whole)
    assert Path("submitted").read_text() == f"{LAUNCH / 'job.pbs'}\n"
