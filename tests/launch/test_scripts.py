"""The launch scripts that need no scheduler."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from jobs import (
    ARCBATT,
    JOB,
    LAUNCH,
    OUTPUT,
    await_warning,
    hold_in_mid_run,
    run,
    script,
    signal_all,
)


def test_local_takes_every_processor():
    allowed = sorted(os.sched_getaffinity(0))[:2]
    command = ["taskset", "-c", ",".join(map(str, allowed)), LAUNCH / "local", "info", "--json"]
    done = run(*command, OMP_NUM_THREADS=1)
    assert len(json.loads(done.stdout)["ranks"]) == len(allowed)


def test_local_passes_the_warning_signal_on():
    command = [LAUNCH / "local", *JOB, *OUTPUT]
    with subprocess.Popen(command, env=os.environ | {"RANKS": "2"}) as job:
        ranks = hold_in_mid_run()
        try:
            job.send_signal(signal.SIGUSR1)
            await_warning(ranks)
        finally:
            signal_all(ranks, signal.SIGCONT)
    assert job.returncode == 75


@pytest.mark.parametrize(
    "words",
    [
        ["run", "--differs", "differs.py"],
        ["solve", "--evaluations", "1k"],
        ["evolve", "--generations", "1", "--library", "library"],
    ],
    ids=lambda words: words[0],
)
def test_only_rank_0_needs_the_files(words):
    Path("solvers.py").write_text("def solve_mirror(I):\n    return vmirror(I)\n")
    Path("differs.py").write_text("def differ_demos(S, I, C):\n    return (size(S),)\n")
    Path("empty").mkdir()
    apart = f"[[ $OMPI_COMM_WORLD_RANK == 0 ]] || cd empty\nexec '{ARCBATT}' \"$@\""
    job = [words[0], "tasks.json", "--solvers", "solvers.py", *words[1:], "-o", "out.h5", "--json"]
    done = run(LAUNCH / "local", *job, RANKS=2, ARCBATT=script("apart", apart))
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["ranks"][1]["tasks"] > 0
    assert Path("out.h5").exists() and not any(Path("empty").iterdir())


def test_two_t4_shows_the_calls_of_each_rank():
    Path("solvers.py").write_text("def solve_mirror(I):\n    return vmirror(I)\n")
    job = ["run", "tasks.json", "--solvers", "solvers.py", "--collectives", "mpi"]
    emulated = {"ARCBATT": os.environ["ARCBATT_EMULATED"], "ARCBATT_EMULATOR_CARDS": 2}
    done = run(LAUNCH / "two-t4", *job, **emulated)
    assert "2 ranks on warp emulator" in done.stdout, done.stderr
    table = done.stdout.split("GPU calls  CPU calls  GPU evaluations  CPU evaluations\n")[1]
    rows = [[int(cell) for cell in line.split()] for line in table.split("\n\n")[0].splitlines()]
    assert [row[0] for row in rows] == [0, 1] and all(row[1] > 0 for row in rows)
    assert sum(row[3] for row in rows) == 12


def test_the_benchmark_of_ranks_compares_one_job():
    options = ["--seconds", 0, "--repeat", 1, "--arcbatt", ARCBATT]
    done = run(LAUNCH / "bench", "ranks", "tasks.json", *options)
    one, two = map(float, re.findall(r"^\| \d \| ([\d.]+) s", done.stdout, re.MULTILINE))
    ratio = float(re.search(r"\*\*([\d.]+)\*\*", done.stdout)[1])
    assert ratio == pytest.approx(one / two, rel=0.2, abs=0.03)
