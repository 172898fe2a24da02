"""The commands under real mpirun, and the digest across all that must not change it."""

import os
from pathlib import Path

import pandas as pd
import pytest
from support import SHARED, arcbatt, needs_shared, report, the_error, write

JOBS = [
    pytest.param(["run", "--all"], id="embedded"),
    pytest.param(
        ["run", SHARED / "arc/arc1-training", "-c", -40, "--battery", 48],
        id="training",
        marks=needs_shared,
    ),
]


@pytest.mark.parametrize("job", JOBS)
def test_the_digest_is_the_same_on_any_number_of_ranks(job):
    alone = report(*job)
    for ranks in (1, 2, 3):
        result = report(*job, "-o", "run.h5", ranks=ranks)
        assert (result["digest"], result["score"]) == (alone["digest"], alone["score"])
        table = pd.read_hdf("run.h5", "ranks")
        assert (list(table["rank"]), table.tasks.sum()) == (list(range(ranks)), alone["tasks"])


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("isa", ["portable", "avx2", "avx512"])
def test_the_digest_is_the_same_on_each_instruction_set_and_executor(job, isa):
    if arcbatt("info", "--isa", isa).returncode == 2 and isa != "portable":
        pytest.skip(f"this CPU lacks {isa}")
    expected = report(*job)["digest"]
    for executor in ("auto", "interpreter"):
        result = report(*job, "--isa", isa, "--executor", executor)
        assert (result["isa"], result["digest"]) == (isa, expected)
    assert result["statistics"]["cpu_tape_evaluations"] == 0


@pytest.mark.parametrize("ranks", [0, 1, 2, 3])
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tasks", "bad.json"], "bad.json:1:12: invalid JSON"),
        (["--solvers", "bad.py"], "bad.py:2:12: "),
        (["-c", "x"], "-c: expected"),
        (["--device", "cuda"], "cuda"),
    ],
)
def test_bad_input_is_one_message_and_leaves_earlier_outputs(ranks, arguments, cause):
    write("bad.json", '{"train": [')
    write("bad.py", "def solve(I):\n    return x1\n")
    outputs = [write(f"out/{name}", "earlier") for name in ("run.h5", "submission.json")]
    done = arcbatt(
        *("run", *arguments, "-o", outputs[0], "--submission", outputs[1]),
        ranks=ranks,
        env={**os.environ, "CUDA_VISIBLE_DEVICES": ""},
    )
    assert cause.lower() in the_error(done).lower()
    assert [path.read_text() for path in Path("out").iterdir()] == ["earlier"] * 2


def test_check_eval_and_help_print_once():
    check = ("check", "tasks", "--solvers", "solvers.py")
    assert report(*check, ranks=2)["passed"] == 2
    write("solvers.py", "def solve_other(I):\n    return I\n")
    assert report(*check, ranks=2, status=1)["failed"] == ["other"]
    assert arcbatt("eval", stdin="add(1, 2)\n", ranks=2).stdout == "3\n"
    assert arcbatt("--help", ranks=2).stdout == arcbatt("--help").stdout


def test_info_has_a_row_for_each_rank():
    ranks = report("info", "--device", "cpu", ranks=3)["ranks"]
    assert [(r["rank"], r["device"], r["collectives"]) for r in ranks] == [
        (rank, "cpu", "mpi") for rank in range(3)
    ]
    assert all(rank["host"] and rank["cores"] and rank["device_note"] for rank in ranks)
    _, row = arcbatt("info", "--device", "cpu").stdout.splitlines()
    assert row.split()[:2] == ["0", ranks[0]["host"]]
