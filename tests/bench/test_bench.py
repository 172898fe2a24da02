"""The form of `arcbatt bench`'s reports. Nothing here depends on how long anything takes."""

import json
import os
import subprocess
from pathlib import Path

import pytest

KERNELS = ["o_g", "fgpartition", "p_g", "occurrences", "gravitate", "orient", "shift", "compare"]
JOB = ["tasks", "--solvers", "solvers.py"]


def bench(*arguments, program="ARCBATT", **environment):
    command = [os.environ[program], "bench", "--repeat", "1", *arguments]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=120, env=os.environ | environment
    )


def report(*arguments, **options):
    done = bench(*arguments, "--json", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def test_the_defaults_check_and_time_everything():
    found = report("--device", "cpu", "--batches", "50", "1", "50", "--repeat", "2")
    assert list(found["benchmarks"]) == [*KERNELS, "pipeline", "tapes"]
    assert (found["mismatches"], found["device"], found["emulated"]) == ([], "cpu", False)
    assert found["tasks"] >= 24 and found["solvers"] >= 64
    for series in found["benchmarks"].values():
        assert [row.pop("batch") for row in series["batches"]] == [1, 50]
        assert "crossover" not in series
        for row in series["batches"]:
            assert list(row) == ["plain", "vectors"]
            assert all(0 < way["least"] <= way["median"] <= way["greatest"] for way in row.values())


def test_a_batch_may_take_several_calls():
    found = report(*JOB, "--device", "cpu", "--only", "compare", "--batches", "40000")
    assert list(found["benchmarks"]) == ["compare"]
    assert found["benchmarks"]["compare"]["batches"][0]["batch"] == 40000


def test_an_emulated_card_is_called_that():
    found = report(*JOB, "--batches", "1", "9", program="ARCBATT_EMULATED")
    assert (found["device"], found["emulated"]) == ("warp emulator", True)
    assert all("cuda" in row for one in found["benchmarks"].values() for row in one["batches"])
    assert found["benchmarks"]["tapes"]["on_cpu_tapes"] == 1
    assert found["benchmarks"]["tapes"]["on_card_tapes"] == 1
    text = bench(*JOB, "--only", "p_g", "--batches", "1", program="ARCBATT_EMULATED").stdout
    assert "its figures are emulated" in text
    assert "emulated crossover" in text


def test_without_a_card_it_says_so():
    no_card = {"program": "ARCBATT_EMULATED", "ARCBATT_EMULATOR_DRIVER": "0"}
    done = bench("--only", "p_g", "--batches", "1", **no_card)
    assert done.returncode == 0
    assert "none: no CUDA driver" in done.stdout
    assert "no crossover to measure" in done.stdout
    done = bench("--device", "cuda", **no_card)
    assert (done.returncode, done.stdout) == (2, "")
    assert "no CUDA driver" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--batches", "0"], "from 1 up"),
        (["--batches", "10,000"], "found '10,000'"),
        (["--only", "objects"], "o_g"),
        (["wide.json"], "at most 32 by 32"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    Path("wide.json").write_text(json.dumps([{"input": [[0] * 33], "output": [[0]]}]))
    done = bench(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
