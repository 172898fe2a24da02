"""The bundle, and the notebook's code on it. launch/kaggle/check does the costly, real build."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from jobs import ARCBATT, LAUNCH, run, script

pytestmark = pytest.mark.skipif(not shutil.which("dpkg-query"), reason="the bundle needs dpkg")

# In place of compiling, it supplies the program that the test has made.
CMAKE = """\
echo "$@" >>cmake.log
[[ $* != *CUDA=ON* || -z $NO_NVCC ]] || { echo "nvcc is broken" >&2; exit 1; }
[[ $1 != --build ]] || { mkdir -p "$2" && cp program "$2/arcbatt"; }
"""


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("the bundle")
    done = run(LAUNCH / "kaggle/bundle", folder)
    assert done.returncode == 0, done.stderr
    return folder


def unpack(bundle, folder):
    """As Kaggle does with an upload, which loses the files' modes."""
    Path(folder).mkdir(parents=True)
    assert run("tar", "-C", folder, "-xzf", bundle / "arcbatt-source.tar.gz").returncode == 0
    for path in Path(folder).rglob("*"):
        path.chmod(0o755 if path.is_dir() else 0o444)
    return Path(folder, "arcbatt").resolve()


def rehearse(bundle, cards="", before="", seconds=60, others=(), **settings):
    script("bin/cmake", CMAKE)
    script("bin/nvidia-smi", f"printf '%s\\n' {cards}" if cards else "echo No devices; exit 6")
    quick = '[[ $1 != solve ]] || set -- "$@" --evaluations 0'
    script("program", f'echo "$@" >>starts\n{before}\n{quick}\nexec \'{ARCBATT}\' "$@"')
    two = ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))
    command = [sys.executable, "-B", LAUNCH / "kaggle/rehearse.py", bundle / "arcbatt.ipynb", "."]
    command += ["--other", *others] if others else []
    path = f"{Path.cwd()}/bin:{os.environ['PATH']}"
    return run("taskset", "-c", two, *command, "--seconds", seconds, PATH=path, **settings)


def assert_answered(done):
    assert done.returncode == 0, done.stdout + done.stderr
    assert "answers all 32 tasks" in done.stdout
    assert int(re.search(r"(\d+) of \d+ outputs are right", done.stdout)[1]) > 10


def test_the_bundle_brings_the_libraries_that_kaggle_lacks(bundle):
    source = unpack(bundle, "unpacked")
    prefix = source / "third_party"
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DARCBATT_TESTS=OFF", "-DARCBATT_CUDA=OFF"]
    done = run("cmake", "-S", source, "-B", "build", *options)
    assert done.returncode == 0, done.stderr
    cache = Path("build/CMakeCache.txt").read_text()
    assert f"CLI11_DIR:PATH={prefix}/" in cache
    for name in ("RAPIDJSON", "XXHASH", "TOML11", "FCCP"):
        assert f"{name}_INCLUDE_DIR:PATH={prefix}/" in cache
    licences = [path.read_text() for path in (prefix / "licences").iterdir()]
    assert len(licences) == 5 and all("Copyright" in text for text in licences)


def test_the_notebook_builds_for_the_cards_that_there_are(bundle):
    shutil.copytree(bundle, "input/dataset")
    assert_answered(rehearse(bundle, cards="8.9 7.5 7.5"))
    assert "-DCMAKE_CUDA_ARCHITECTURES=75-real;89-real" in Path("cmake.log").read_text()


def test_the_notebook_survives_a_broken_nvcc_and_a_crash(bundle):
    unpack(bundle, "input/dataset/arcbatt-source")
    crash_once = "! mkdir crashed 2>/dev/null || kill -KILL $$"
    done = rehearse(bundle, cards="6.0", before=crash_once, NO_NVCC=1)
    assert_answered(done)
    assert "nvcc is broken" in done.stdout and "ended with status 137" in done.stdout


def test_the_notebook_searches_in_the_background_and_merges_with_a_model(bundle):
    shutil.copytree(bundle, "input/dataset")

    def right(done):
        assert_answered(done)
        return int(re.search(r"(\d+) of \d+ outputs are right", done.stdout)[1])

    alone = right(rehearse(bundle))
    examples = (LAUNCH.parent / "src/io/examples.jsonl").read_text().splitlines()
    model = {
        task["id"]: [
            dict.fromkeys(["attempt_1", "attempt_2"], pair["output"]) for pair in task["test"]
        ]
        for task in map(json.loads, examples[::2])
    }
    Path("working/submission.json").write_text(json.dumps(model))
    Path("starts").unlink()
    note = '[[ $1 != solve ]] || echo "$(nice) ${CUDA_VISIBLE_DEVICES-unset}." >manners'
    done = rehearse(bundle, before=note, others=["working/submission.json", "crashed.json"])
    assert right(done) > alone and "crashed.json" in done.stdout
    assert json.loads(Path("working/unmerged-submission.json").read_text()) == model
    assert Path("manners").read_text() == f"{min(os.nice(0) + 10, 19)} .\n"
    ranks = min(len(os.sched_getaffinity(0)), 2)
    assert f"--memory {4096 // ranks}M" in Path("starts").read_text()


def test_a_scored_run_takes_the_build_out_of_its_time(bundle):
    shutil.copytree(bundle, "input/dataset")
    assert_answered(rehearse(bundle, seconds=41400, KAGGLE_IS_COMPETITION_RERUN=1))
    assert "-DARCBATT_CUDA=OFF" in Path("cmake.log").read_text()
    assert 41000 < float(re.search(r"--time (\S+)", Path("starts").read_text())[1]) <= 41340


def test_a_build_is_kept_only_for_the_sources_that_it_came_from(bundle):
    header = unpack(bundle, "input/dataset/arcbatt-source") / "src/lang/graph.hpp"
    assert_answered(rehearse(bundle))
    built = Path("scratch/cpu/graph.o")
    built.touch()
    assert_answered(rehearse(bundle))
    assert built.exists()
    header.chmod(0o644)
    header.write_text("// Another release's.\n")
    os.utime(header, (0, 0))
    assert_answered(rehearse(bundle))
    assert not built.exists()


def test_the_notebook_says_what_is_missing(bundle):
    done = rehearse(bundle)
    assert "the inputs must hold one arcbatt-source.tar.gz, and hold none" in done.stderr


@pytest.mark.parametrize("grid", [[], [[]], [[10]], [[1], [1, 2]], [[0] * 31], [[True]], None])
def test_a_submission_that_kaggle_would_reject_is_caught(grid, monkeypatch):
    monkeypatch.syspath_prepend(LAUNCH / "kaggle")
    from kaggle_steps import check

    Path("asked").write_text(json.dumps({"a": {"test": [{"input": [[0]]}]}}))
    Path("given").write_text(json.dumps({"a": [{"attempt_1": [[0]], "attempt_2": grid}]}))
    with pytest.raises(RuntimeError, match="no grid"):
        check(Path("asked"), Path("given"))
