"""Whole runs on emulated cards, with a stand-in for NCCL that works, fails or hangs."""

import h5py
import pytest
from emulated import CARD, TASKS, assert_right, run
from ranks import SHORT_DEADLINE, nccl_calls

ABSENT = {"ARCBATT_NCCL_LIBRARY": "libnccl-absent.so.2"}


def faults(text):
    return {"FAKE_NCCL_FAULTS": text}


def assert_fell_back(outcome, digest, *words):
    assert_right(outcome, digest)
    assert set(outcome.by_rank("collectives")) == {"mpi"}
    [warning] = outcome.warnings
    for word in (*words, "using MPI instead"):
        assert word in warning


def test_two_cards_use_nccl(tmp_path, digest):
    outcome = run(tmp_path, ranks=2)
    assert_right(outcome, digest)
    assert (outcome.by_rank("collectives"), outcome.warnings) == (["nccl", "nccl"], [])
    assert nccl_calls(tmp_path) == {
        rank: [f"init {rank}/2", f"broadcast {rank}/2", f"sum {rank}/2", "abort"] for rank in (0, 1)
    }


def test_mpi_can_be_chosen_instead(tmp_path, digest):
    outcome = run(tmp_path, "--collectives", "mpi", ranks=2)
    assert_right(outcome, digest)
    assert (outcome.by_rank("device"), nccl_calls(tmp_path)) == ([CARD, CARD], {})


@pytest.mark.parametrize("ranks", [0, 2])
def test_one_card_makes_a_one_rank_communicator_on_request(tmp_path, digest, ranks):
    outcome = run(tmp_path, "--collectives", "nccl", ranks=ranks, cards=1)
    assert_right(outcome, digest)
    assert (outcome.report["collectives"], outcome.warnings) == ("nccl", [])
    assert nccl_calls(tmp_path) == {0: ["init 0/1", "broadcast 0/1", "sum 0/1", "abort"]}


def test_nccl_without_a_card_warns_once(tmp_path, digest):
    outcome = run(tmp_path, "--collectives", "nccl", device="cpu", ranks=3)
    assert_fell_back(outcome, digest, "NCCL needs a card")


def test_a_lone_process_carries_on_without_nccl(tmp_path, digest):
    outcome = run(tmp_path, "--collectives", "nccl", ranks=0, everywhere=ABSENT)
    assert_right(outcome, digest)
    assert (outcome.report["collectives"], len(outcome.warnings)) == ("none", 1)


def test_the_totals_are_those_that_nccl_reduced(tmp_path):
    # The first counter is the first solver's attempts, and the stand-in flips its bits.
    run(tmp_path, "-o", tmp_path / "run.h5", ranks=2, everywhere=faults("sum:garble"))
    with h5py.File(tmp_path / "run.h5") as results:
        assert results["solvers"]["attempts"].tolist() == [2**64 - 1 - TASKS, TASKS, TASKS]


def test_the_tasks_are_those_that_nccl_delivered(tmp_path):
    outcome = run(tmp_path, ranks=3, by_rank={1: faults("broadcast:garble")})
    [error] = outcome.errors
    assert error.startswith("rank 1 on ") and error.endswith("is malformed")
    assert (outcome.status, outcome.report) == (1, {})


@pytest.mark.parametrize("lacking", [[0, 1], [1]])
def test_an_absent_library(tmp_path, digest, lacking):
    outcome = run(tmp_path, ranks=3, by_rank=dict.fromkeys(lacking, ABSENT))
    assert_fell_back(outcome, digest, f"rank {lacking[0]} while loading", "libnccl-absent")
    assert outcome.by_rank("device") == [CARD, CARD, "cpu"]


def test_a_library_without_the_calls(tmp_path, digest):
    outcome = run(tmp_path, ranks=2, everywhere={"ARCBATT_NCCL_LIBRARY": "libm.so.6"})
    assert_fell_back(outcome, digest, "NCCL 2.14 or later")


@pytest.mark.parametrize(
    ("fault", "failing", "stage"),
    [
        ("id:fail", [0], "loading"),
        ("init:fail", [1], "connecting"),
        ("init:late", [0, 1], "connecting"),
        ("broadcast:fail", [0], "broadcasting"),
        ("broadcast:late", [1], "broadcasting"),
        ("sum:fail abort:fail", [1], "summing"),
        ("sum:late", [0], "summing"),
    ],
)
def test_a_failure_needs_no_deadline(tmp_path, digest, fault, failing, stage):
    outcome = run(
        tmp_path,
        ranks=3,
        everywhere={"ARCBATT_NCCL_TIMEOUT": "1000"},
        by_rank=dict.fromkeys(failing, faults(fault)),
    )
    assert_fell_back(outcome, digest, f"while {stage}")
    assert any(f"on rank {rank} " in outcome.warnings[0] for rank in failing)
    assert outcome.by_rank("device") == [CARD, CARD, "cpu"]


@pytest.mark.parametrize(
    ("fault", "hanging", "stage", "devices"),
    [
        ("init:stall", [0, 1], "connecting", [CARD, CARD]),
        ("init:block", [1], "connecting", [CARD, "cpu"]),
        ("broadcast:stall abort:block", [0], "broadcasting", ["cpu", CARD]),
        ("sum:block", [1], "summing", [CARD, CARD]),
    ],
)
def test_a_hang_meets_its_deadline(tmp_path, digest, fault, hanging, stage, devices):
    by_rank = dict.fromkeys(hanging, faults(fault))
    outcome = run(tmp_path, ranks=3, everywhere=SHORT_DEADLINE, by_rank=by_rank)
    assert_fell_back(outcome, digest, f"while {stage}", "no answer within")
    assert outcome.by_rank("device") == [*devices, "cpu"]


def test_a_stop_does_not_wait_for_the_deadline(tmp_path):
    outcome = run(tmp_path, ranks=2, by_rank={1: faults("init:stall init:signal")})
    assert outcome.status == 75 and "no answer within 2 s" in outcome.warnings[0]


def test_a_deadline_that_is_no_number_is_bad_input(tmp_path):
    outcome = run(tmp_path, ranks=2, everywhere={"ARCBATT_NCCL_TIMEOUT": "soon"})
    [error] = outcome.errors
    assert outcome.status == 2 and "ARCBATT_NCCL_TIMEOUT is 'soon'" in error
