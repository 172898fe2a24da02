"""What release 0.1.0 stored opens whole, and its jobs go on, whatever the search has become."""

import gzip
import json
import os
import re
import shlex
import shutil
import signal
from pathlib import Path

import h5py
import pytest
from jobs import SIGNATURE, Kind, frames, kinds, started, wait_for
from support import ROOT, arcbatt, report

JOURNALS = {name: f"{name}.h5.journal" for name in ("run", "solve", "evolve")}
JOURNALS["stopped"] = "stopped.journal"
EXAMPLES = ROOT / "src/io/examples.jsonl"


@pytest.fixture(autouse=True)
def released(workspace):
    shutil.copytree(ROOT / "tests/cli/released/0.1.0", ".", dirs_exist_ok=True)


def summary(name):
    return json.loads(Path(f"{name}.json").read_text())


def command_of(name):
    with h5py.File(f"{name}.h5") as file:
        line = file.attrs["command"]
    return shlex.split(line.decode() if isinstance(line, bytes) else line)[1:]


def columns(path):
    """Every column of every table. The job read its clock apart from the journal."""
    found = {}
    with h5py.File(path) as file:
        for name, table in file.items():
            for column in table.dtype.names or [None]:
                found[name, column] = (table[column] if column else table[:]).tolist()
    return found | {("tasks", "finished"): None, ("rounds", "seconds"): None}


@pytest.mark.parametrize("name", JOURNALS)
def test_a_journal_gives_the_results_that_its_job_wrote(name):
    stored = Path(JOURNALS[name]).read_bytes()
    result = report("journal", JOURNALS[name], "-o", "new.h5")
    for key in ("tasks", "fitted", "score", "evaluations", "digest", "data_hash", "finished"):
        assert result[key] == summary(name)[key]
    old, new = columns(f"{name}.h5"), columns("new.h5")
    # The programs of `solve` are written anew for reading.
    rewritten = [("sources", None)] if "--evaluations" in command_of(name) else []
    assert [key for key in old if old[key] != new[key]] == rewritten
    assert Path(JOURNALS[name]).read_bytes() == stored


@pytest.mark.parametrize("name", JOURNALS)
def test_results_open(name):
    assert arcbatt("report", f"{name}.h5").returncode == 0
    assert summary(name)["digest"] in Path(f"{name}.html").read_text()


def test_the_submission_the_programs_and_the_library_open():
    report("journal", JOURNALS["solve"], "--submission", "new.json", "--programs", "new.py")
    assert Path("new.json").read_text() == Path("submission.json").read_text()
    old, new = (
        re.findall("^(?:# Task|def).*", Path(p).read_text(), re.M)
        for p in ("programs.py", "new.py")
    )
    assert [line.replace("(S, I)", "(I)") for line in old] == [
        line.replace("(S, I)", "(I)") for line in new
    ]
    assert report("score", "submission.json", EXAMPLES)["score"] == summary("solve")["score"]
    for programs in ("programs.py", "new.py"):
        checked = report("check", EXAMPLES, "--solvers", programs, "--submission", "new.json")
        assert (checked["passed"], checked["failed"]) == (summary("solve")["tasks"], [])
    assert report("library", "verify", "library", EXAMPLES)["passed"] == summary("evolve")["stored"]


@pytest.mark.parametrize("name", ["run", "solve", "evolve"])
def test_a_finished_job_is_still_finished(name):
    result = json.loads(arcbatt(*command_of(name), "--resume").stdout)
    assert (result["runs"], result["digest"]) == (1, summary(name)["digest"])


def units_of(journal):
    """Of each unit in a journal of today's version: its task, and its candidates' answers."""
    found = (one for frame in frames(journal) if frame.kind == Kind.FINDINGS for one in frame.value)
    return [(unit[0], [candidate[5] for candidate in unit[3]]) for unit in found]


def test_the_stopped_job_goes_on_and_keeps_its_answers():
    """Today's search may find better ones, which then come before them."""
    journal = JOURNALS["stopped"]
    report("journal", journal, "--submission", "before.json")
    chunks = kinds(journal).count(Kind.FINDINGS)
    with started(*command_of("stopped"), "--resume", "--submission", "after.json") as job:
        wait_for(lambda: kinds(journal).count(Kind.FINDINGS) > chunks or job.poll() is not None)
        job.send_signal(signal.SIGUSR1)
        done = job.finish()
    assert done.returncode in (0, 75), done.stderr
    before, after = summary("stopped"), json.loads(done.stdout)
    assert after["runs"] == 2 and after["evaluations"] > before["evaluations"]
    assert Path(journal).read_bytes().startswith(SIGNATURE)
    assert report("journal", journal)["digest"] == after["digest"]

    units, count = units_of(journal), sum(one["tasks"] for one in before["rounds"])
    earlier, later = dict(units[:count]), dict(units[count:])
    old, new = (json.loads(Path(f"{name}.json").read_text()) for name in ("before", "after"))
    assert later and report("score", "before.json", EXAMPLES)["score"] == before["score"]
    for place, task in enumerate(sorted(old)):
        if place not in later:
            assert new[task] == old[task]
        elif task in before["fits"]:
            assert earlier[place][0] in later[place]


def test_a_run_that_died_goes_on():
    cut = next(frame.end for frame in frames(JOURNALS["run"]) if frame.kind == Kind.DEALT)
    os.truncate(JOURNALS["run"], cut + 9)
    done = arcbatt(*command_of("run"), "--resume")
    result = json.loads(done.stdout)
    assert "torn tail" in done.stderr
    assert (result["runs"], result["fits"]) == (2, summary("run")["fits"])


def test_a_stopped_evolution_goes_on_from_its_shelves():
    packed = ROOT / "tests/cli/released/evolve-stopped.journal.gz"
    Path("j").write_bytes(gzip.decompress(packed.read_bytes()))
    before = report("journal", "j")
    result = report(*shlex.split(before["command_line"])[1:], "--resume")
    assert (before["finished"], result["finished"], result["runs"]) == (False, True, 2)
    assert result["fitted"] >= before["fitted"] > 0 and result["generations"] == 30
    assert result["evaluations"] > before["evaluations"]
    assert report("library", "verify", "lib", "tasks")["passed"] == result["stored"]
