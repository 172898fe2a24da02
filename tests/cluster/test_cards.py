"""Which rank gets which emulated card, and what happens when there is none or it fails."""

import json

import pytest
from emulated import CARD, arcbatt, assert_right, run
from ranks import nccl_calls

NO_DRIVER = {"ARCBATT_EMULATOR_DRIVER": "0"}
FAILING_CARD = {"ARCBATT_EMULATOR_FAIL_LAUNCH": "1"}


def launches(outcome):
    return [own["gpu_kernel_calls"] for own in outcome.by_rank("statistics")]


def test_two_ranks_with_cards_work_beside_two_without(tmp_path, digest):
    outcome = run(tmp_path, ranks=4)
    assert_right(outcome, digest)
    assert outcome.warnings == []
    assert outcome.by_rank("device") == [CARD, CARD, "cpu", "cpu"]
    assert outcome.by_rank("collectives") == ["nccl", "nccl", "mpi", "mpi"]
    assert [count > 0 for count in launches(outcome)] == [True, True, False, False]
    assert all(outcome.by_rank("tasks"))
    assert outcome.by_rank("device_note")[3] == "the 2 cards that it sees went to other ranks"


def test_rank_0_needs_no_card(tmp_path, digest):
    outcome = run(tmp_path, ranks=4, by_rank={0: NO_DRIVER})
    assert_right(outcome, digest)
    assert outcome.by_rank("collectives") == ["mpi", "nccl", "nccl", "mpi"]
    assert outcome.by_rank("device_note")[0] == "no CUDA driver"
    assert nccl_calls(tmp_path)[1] == ["init 0/2", "broadcast 0/2", "sum 0/2", "abort"]


def test_ranks_that_see_the_same_card_neither_share_it_nor_start_nccl(tmp_path, digest):
    outcome = run(tmp_path, ranks=2, cards=1)
    assert_right(outcome, digest)
    assert outcome.by_rank("device") == [CARD, "cpu"]
    assert (outcome.warnings, nccl_calls(tmp_path)) == ([], {})


@pytest.mark.parametrize("ranks", [0, 3])
def test_cuda_without_any_card_is_one_error(tmp_path, ranks):
    outcome = run(tmp_path, ranks=ranks, cards=0)
    assert outcome.status == 2
    assert outcome.errors == ["--device cuda: there is no usable card: no CUDA card"]


def test_cards_that_fail_in_mid_run_under_cuda_are_one_error(tmp_path):
    outcome = run(tmp_path, ranks=3, everywhere=FAILING_CARD)
    [error] = outcome.errors
    assert outcome.status == 1 and "launch failure" in error


def test_cards_that_fail_in_mid_run_under_auto_leave_right_results(tmp_path):
    # `auto` takes a card only for a million evaluations on each rank.
    pair = {"input": [[1, 2]], "output": [[2, 1]]}
    for number in range(100):
        (tmp_path / f"{number}.json").write_text(json.dumps({"train": [pair] * 20, "test": [pair]}))
    solvers = tmp_path / "solvers.py"
    solvers.write_text("".join(f"def solve_{n}(I):\n    return vmirror(I)\n" for n in range(1000)))
    job = ["run", *tmp_path.glob("*.json"), "--solvers", solvers, "--all"]

    on_cpu = arcbatt(tmp_path, *job, "--device", "cpu", ranks=2)
    outcome = arcbatt(tmp_path, *job, ranks=2, everywhere=FAILING_CARD)
    assert (outcome.status, outcome.report["digest"]) == (0, on_cpu.report["digest"])
    assert outcome.by_rank("device") == ["cpu", "cpu"]
    assert all("launch failure" in note for note in outcome.by_rank("device_note"))
    # NCCL had worked, and its cards are gone by the time of the sum.
    assert nccl_calls(tmp_path)[0] == ["init 0/2", "broadcast 0/2", "abort"]
    assert sorted(warning.split()[0] for warning in outcome.warnings) == ["NCCL", "rank", "rank"]


def test_a_small_job_leaves_the_driver_alone(tmp_path, digest):
    # The emulator throws at this value, on the first call to it.
    outcome = run(tmp_path, device="auto", ranks=2, cards="untouched")
    assert_right(outcome, digest)
    assert outcome.by_rank("device") == ["cpu", "cpu"]
    assert all(outcome.by_rank("device_note"))


def test_peers_draw_the_same_sample_of_the_battery(tmp_path):
    alone = run(tmp_path, "--battery", "2", "--seed", "3", device="cpu", ranks=0)
    assert alone.report["solvers"] == 2
    shared = run(tmp_path, "--battery", "2", "--seed", "3", device="cpu", ranks=3)
    assert_right(shared, alone.report["digest"])


def test_info_shows_what_a_large_job_would_use(tmp_path):
    outcome = arcbatt(tmp_path, "info", ranks=3)
    assert outcome.by_rank("rank") == [0, 1, 2]
    assert outcome.by_rank("device") == [CARD, CARD, "cpu"]
    assert outcome.by_rank("collectives") == ["nccl", "nccl", "mpi"]
    assert [bool(note) for note in outcome.by_rank("device_note")] == [False, False, True]
    assert all(outcome.by_rank("host") + outcome.by_rank("cores") + outcome.by_rank("isa"))


def test_info_does_not_promise_an_nccl_that_cannot_exchange(tmp_path):
    outcome = arcbatt(tmp_path, "info", ranks=2, everywhere={"FAKE_NCCL_FAULTS": "sum:fail"})
    assert outcome.by_rank("collectives") == ["mpi", "mpi"]
    assert len(outcome.warnings) == 1
