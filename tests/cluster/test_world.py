"""Errors, the handing out of work and the bridge to NCCL, as programs/scenarios.cpp plays them."""

import os
import re

import pytest
from ranks import launch, nccl_calls

SCENARIOS = os.environ["ARCBATT_SCENARIOS"]


def said(done):
    return re.findall(r"^said: (.*)$", done.stderr, re.MULTILINE)


def statuses(done):
    return re.findall(r"^status (\d+)$", done.stderr, re.MULTILINE)


@pytest.mark.parametrize("ranks", [0, 3])
def test_bad_input_on_rank_0_ends_every_rank_with_status_2(tmp_path, ranks):
    done = launch([SCENARIOS, "on_root", 0], tmp_path, ranks)
    assert (done.returncode, said(done)) == (2, ["bad input"])
    assert statuses(done) == ["2"] * max(ranks, 1)


@pytest.mark.parametrize(
    ("failing", "message"), [([0, 1, 2], "bad input"), ([1, 2], r"rank 1 on \S+: bad input")]
)
def test_an_error_in_set_up_is_said_once(tmp_path, failing, message):
    done = launch([SCENARIOS, "together", *failing], tmp_path, 3)
    [line] = said(done)
    assert re.fullmatch(message, line)
    assert statuses(done) == ["2"] * 3


def test_one_ranks_status_becomes_everyones(tmp_path):
    assert statuses(launch([SCENARIOS, "status", 0], tmp_path, 2)) == ["1", "1"]


@pytest.mark.parametrize("failing", [[0], [2], [1, 2], [0, 1, 2]])
def test_an_error_in_mid_run_ends_ranks_that_would_work_for_ever(tmp_path, failing):
    done = launch([SCENARIOS, "dispatch", *failing], tmp_path, 3)
    [line] = said(done)
    assert line.endswith("the work broke")
    assert done.returncode == 1


@pytest.mark.parametrize("copying", ["cma", "none"])
def test_rank_0_serves_its_peers_while_it_works(tmp_path, copying):
    # Without cross-memory attach, as in many containers, a transfer needs both of its ends.
    settings = {"OMPI_MCA_btl_vader_single_copy_mechanism": copying} if copying == "none" else {}
    done = launch([SCENARIOS, "dispatch"], tmp_path, 3, settings)
    assert done.returncode == 0, done.stderr
    records = [tuple(map(int, line.split())) for line in done.stdout.splitlines()]
    assert [unit for unit, _ in records] == list(range(200))
    assert {rank for _, rank in records} == {0, 1, 2}
    assert [unit for unit, rank in records if rank == 0] == list(range(200 // (4 * 3)))


@pytest.mark.parametrize("cards", [[0, 1], [1, 3], [2], [0, 1, 2, 3]])
def test_every_rank_of_a_mixed_job_gets_the_bytes_and_the_sums(tmp_path, cards):
    done = launch([SCENARIOS, "collectives", *cards], tmp_path, 4)
    total = sum(1 << (10 * rank) for rank in range(4))
    assert sorted(done.stdout.splitlines()) == [
        f"{rank} {'nccl' if rank in cards else 'mpi'} grids {total} 4" for rank in range(4)
    ]
    assert sorted(nccl_calls(tmp_path)) == cards
    assert said(done) == []


@pytest.mark.parametrize("stage", ["broadcast", "sum"])
def test_a_collective_that_fails_on_one_rank_is_redone_from_the_originals(tmp_path, stage):
    faults = {3: {"FAKE_NCCL_FAULTS": f"{stage}:late"}}
    done = launch([SCENARIOS, "collectives", 1, 3], tmp_path, 4, by_rank=faults)
    total = sum(1 << (10 * rank) for rank in range(4))
    assert sorted(done.stdout.splitlines()) == [f"{rank} mpi grids {total} 4" for rank in range(4)]
    [line] = said(done)
    assert line.startswith("NCCL failed on rank 3")


def test_probing_is_skipped_on_one_host_unless_the_user_chose(tmp_path):
    def pml(*options):
        return launch([SCENARIOS, "transport"], tmp_path, 2, mpirun_options=options).stdout.strip()

    assert pml() == "ob1"
    assert pml("--mca", "pml", "^cm,ucx") == "^cm,ucx"
    (tmp_path / ".openmpi").mkdir()
    (tmp_path / ".openmpi/mca-params.conf").write_text("pml = ob1\n")
    assert pml() == "unset"


def test_a_slurm_batch_shell_is_no_launcher(tmp_path):
    # MPI_Init would fail on this transport.
    shell = {"SLURM_PROCID": "0", "SLURM_LOCALID": "0", "OMPI_MCA_pml": "no_such_layer"}
    assert launch([SCENARIOS, "status"], tmp_path, 0, shell).returncode == 0
