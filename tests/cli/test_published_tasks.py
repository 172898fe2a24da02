"""Tasks and solvers as public projects lay them out. The files of `reported/` are model-written."""

import gzip
import json
import lzma
import shutil
import subprocess
from pathlib import Path

import pytest
from support import SOLVERS, arcbatt, command, flip, mirror, report, task, the_error, write

REPORTED = Path(__file__).parent / "reported"
MIRROR, FLIP = task(mirror), task(flip)
INPUTS = ("--solvers", "solvers.py")


def write_gzip(path, content):
    text = content if isinstance(content, str) else json.dumps(content)
    write(path, "").write_bytes(gzip.compress(text.encode()))
    return Path(path)


def ids(*arguments):
    """Of the tasks that solvers.py solves."""
    found = report("run", *arguments, *INPUTS)
    assert found["score"] == found["tasks"]
    return sorted(found["fits"])


def failing_pairs(*arguments, **options):
    failures = report("check", *arguments, status=1, **options)["failures"]
    return [failure["pairs"] for failure in failures]


@pytest.mark.parametrize(
    ("folder", "line", "expected"),
    [
        ("gzip", "run set.json.gz", {"score": 1, "tasks": 1}),
        ("id-clash", "run v1 v2 -i aa", {"score": 1, "tasks": 1}),
        ("id-inside-bundle", "check b.json --solvers s.py", {"passed": 2}),
        ("one-bad-solver-file", "check t --solvers s/aa.py s/bb.py", {"passed": 1}),
        ("renamed-task-keys", "run t -i aa bb", {"score": 2, "tasks": 2}),
        ("renamed-task-keys", "run t", {"score": 2, "tasks": 2}),
        ("renamed-task-keys", "check t --solvers t/aa.json t/bb.json", {"passed": 2}),
        ("same-file-name", "check t --solvers s.py", {"passed": 2}),
        ("csv-submission", "score sub.csv t", {"score": 1, "tasks": 1}),
        ("per-task-submission", "score sub t", {"score": 1, "tasks": 1}),
    ],
)
def test_a_reported_layout_gives_its_result(folder, line, expected):
    found = report(*line.split(), cwd=REPORTED / folder)
    assert {key: found[key] for key in expected} == expected


def test_the_reported_failures_are_named():
    check = ("aa.json", "--solvers", "s.py")
    pairs = failing_pairs(*check, cwd=REPORTED / "every-failing-pair")
    assert pairs == [["demo 1", "demo 3", "test 1"]]
    lines = arcbatt("check", *check, cwd=REPORTED / "every-failing-pair").stdout.splitlines()
    assert [line.split(": ")[-2].strip() for line in lines[:-1]] == pairs[0]
    pairs = failing_pairs("g.json", "--solvers", "s.py", cwd=REPORTED / "extra-pairs-key")
    assert pairs == [['"arc-gen" pair 1', '"arc-gen" pair 2']]
    assert "single quotes" in the_error(arcbatt("check", *check, cwd=REPORTED / "python-repr"))


def test_every_input_may_be_gzipped():
    hidden = {"train": FLIP["train"], "test": [{"input": FLIP["test"][0]["input"]}]}
    write_gzip("z/mirror.json.gz", MIRROR)
    write_gzip("z/lines.JSONL.GZ", MIRROR | {"id": "line"})
    write_gzip("z/challenges.json.gz", {"flip": hidden})
    write_gzip("s/mirror.py.gz", "def solve(I):\n    return vmirror(I)\n")
    assert report("check", "z", "--solvers", "s")["passed"] == 1
    write_gzip("z/solutions.json.gz", {"flip": [FLIP["test"][0]["output"]]})
    assert ids("z") == ["flip", "line", "mirror"]
    assert ids("z/challenges.json.gz") == ["flip"]
    job = ("z", "--solvers", write_gzip("solvers.py.gz", SOLVERS))
    assert report("solve", *job, "--evaluations", 0, "--submission", "sub.json")["score"] == 3
    assert report("evolve", *job, "--library", "a", "--generations", 0)["score"] == 3
    assert report("library", "import", "b", *job)["passed"] == 2
    assert len(report("show", *job, "-i", "flip")["tasks"]) == 1
    assert report("score", write_gzip("sub.gz", Path("sub.json").read_text()), "z")["score"] == 3


def test_gzip_may_have_several_members_and_come_through_a_pipe():
    lines = [json.dumps(MIRROR | {"id": name}) + "\n" for name in "ab"]
    stream = b"".join(gzip.compress(line.encode()) for line in lines)
    line = command("run", "/dev/stdin", *INPUTS, "--json")
    assert json.loads(subprocess.run(line, input=stream, capture_output=True).stdout)["score"] == 2


@pytest.mark.parametrize("spoil", [lambda z: z[:-1], lambda z: z[:30], lambda z: z[:-8] + bytes(8)])
def test_a_damaged_gzip_file_is_refused(spoil):
    path = write_gzip("t.json.gz", MIRROR)
    path.write_bytes(spoil(path.read_bytes()))
    message = the_error(arcbatt("run", path))
    assert message.startswith("t.json.gz: ") and "gzip file is damaged or cut short" in message


def test_the_limits_hold_for_what_a_file_expands_to():
    Path("bomb.py.gz").write_bytes(gzip.compress(b"#" * (1 << 20)) * 129)
    message = the_error(arcbatt("run", "tasks", "--solvers", "bomb.py.gz"))
    assert "bomb.py.gz: once expanded, larger than the limit of 128 MiB" in message


def test_another_format_is_named():
    Path("t.xz").write_bytes(lzma.compress(json.dumps(MIRROR).encode()))
    for path, cause in [
        (shutil.make_archive("t", "zip", "tasks"), "a zip archive"),
        (shutil.make_archive("t", "gztar", "tasks"), "a tar archive"),
        ("t.xz", "is xz"),
        (write("t.csv", "output_id,output\n"), "CSV of 2020"),
        (write("t.json", repr(MIRROR)), "single quotes"),
        (write("tuples.json", '[{"input": ((1,),)}]'), "tuples"),
        (write("none.json", '[{"input": [[1]], "output": None}]'), "None, as Python prints"),
    ]:
        assert cause in the_error(arcbatt("run", path))


def test_solutions_follow_the_keys_of_a_bundle_whose_tasks_name_themselves():
    for split, name, whole in [("training", "flip", FLIP), ("evaluation", "mirror", MIRROR)]:
        hidden = whole | {"id": name, "test": [{"input": whole["test"][0]["input"]}]}
        write(f"k/{split}_challenges.json", {"task-0": hidden})
        write(f"k/{split}_solutions.json", {"task-0": [whole["test"][0]["output"]]})
    assert ids("k") == ["flip", "mirror"]
    given = shutil.copy("k/training_solutions.json", "given.json")
    assert "key of several tasks" in the_error(arcbatt("run", "k", "--solutions", given))


def test_a_task_is_named_by_its_folder_where_its_file_says_nothing():
    for name, content in [("flip", FLIP), ("mirror", MIRROR)]:
        write(f"t/{name}/task.json", content)
        write(f"t/{name}/solution.py", f"def solve(I):\n    return {'hv'[name > 'g']}mirror(I)\n")
    assert ids("t") == ids("t/flip", "t/mirror/task.json") == ["flip", "mirror"]
    assert report("check", "t", "--solvers", "t")["passed"] == 2
    shutil.rmtree("t/mirror")
    assert ids("t") == ["flip"]
    assert ids("t/flip") == ids("t/flip/task.json") == ["task"]
    assert ids(write("0a1b2c3d/data.json", FLIP)) == ["0a1b2c3d"]
    made = [write(f"{name}/generated.json", FLIP) for name in ("0000000a", "0000000b")]
    assert ids(*made) == ["0000000a", "0000000b"]


def test_a_clash_matters_only_for_a_task_that_runs():
    write("more/other.json", MIRROR)
    both = ("tasks", "more")
    assert ids(*both, "-c", 2) == ids(*both, "-i", "flip", "mirror") == ["flip", "mirror"]
    assert report("check", *both, *INPUTS)["passed"] == 2
    assert report("solve", *both, "-i", "flip", "--submission", "sub.json")["score"] == 1
    assert report("score", "sub.json", *both, "-i", "flip")["score"] == 1
    for choice in [(), ("-s", 2), ("-i", "other")]:
        message = the_error(arcbatt("run", *both, *choice))
        assert "more/other.json: task other" in message and "--split" not in message
    write("more/flip.json", FLIP | {"test": [FLIP["test"][0] | {"output": [[1]]}]})
    assert ids(*both, "-i", "mirror") == ["mirror"]
    assert "task flip: test output 1 differs" in the_error(arcbatt("check", *both, *INPUTS))
    write("v/training/a.json", FLIP)
    write("v/evaluation/a.json", MIRROR)
    assert "choose with --split" in the_error(arcbatt("run", "v"))


def test_files_of_one_task_under_unknown_keys_are_told_what_to_do():
    for name, one in [("a", FLIP), ("b", MIRROR)]:
        write(f"t/{name}.json", {"shown": one["train"], "asked": one["test"]})
    assert 'name its keys "train" and "test"' in the_error(arcbatt("run", "t"))


def test_further_pairs_are_for_check_alone():
    further = {
        "generated": [*MIRROR["train"], FLIP["train"][0], {"input": [[1]]}],
        "one": FLIP["test"][0],
        "log": [{"input": "a prompt", "output": "a reply"}],
    }
    write("tasks/mirror.json", MIRROR | further)
    write("again/mirror.json", MIRROR | {"one": further["one"], "more": FLIP["train"][:1]})
    expected = ['"generated" pair 3', '"one" pair 1']
    assert failing_pairs("tasks", *INPUTS) == [expected]
    assert failing_pairs("tasks", "again", *INPUTS) == [[*expected, '"more" pair 1']]
    job = ("tasks/mirror.json", *INPUTS, "--submission", "sub.json")
    assert [report("run", *job)[key] for key in ("score", "outputs")] == [1, 1]
    assert report("check", *job)["passed"] == 1
    write("tasks/mirror.json", MIRROR | {"more": [{"input": [[10]], "output": [[1]]}]})
    assert '"more" pair 1 input, row 1' in the_error(arcbatt("check", "tasks", *INPUTS))
    assert ids("tasks/mirror.json") == ["mirror"]


def test_many_failing_pairs_are_named_in_runs():
    pairs = [FLIP["train"][0]] * 9
    pairs[6] = MIRROR["train"][0]
    write("tasks/mirror.json", {"train": pairs, "test": FLIP["test"]})
    lines = arcbatt("check", "tasks", *INPUTS, "-q").stdout.splitlines()
    assert lines[4].startswith("      demo 5: 4 of 4 cells differ")
    assert lines[5] == "      9 pairs fail: demo 1 to 6, demo 8 to 9, test 1"


def test_the_pairs_after_a_spent_budget_are_said_to_be_untried():
    write("solvers.py", "def solve_flip(I):\n    return upscale(I, 100000)\n")
    (failure,) = report("check", "tasks", *INPUTS, status=1)["failures"]
    assert (failure["pairs"], failure["untried"]) == (["demo 1"], 2)
    assert "2 later pairs not tried" in arcbatt("check", "tasks", *INPUTS).stdout


BAD_SOLVER_FILES = {
    "empty.py": b"",
    "blank.py": b"\r\n",
    "syntax.py": b"def solve_x(I):\n    return )\n",
    "binary.py": b"\xff\xfe\x00\xd8",
    "cut.py.gz": gzip.compress(SOLVERS.encode())[:40],
    "remark.py": b"# to do\n",
    "empty.jsonl": b"",
    "cut.json": b'{"program": "vmirror(',
}


@pytest.mark.parametrize("name", BAD_SOLVER_FILES)
def test_one_bad_solver_file_among_many_gets_a_warning(name):
    write("s/__init__.py", "")
    good = write("s/good.py", SOLVERS)
    bad = Path("s", name)
    bad.write_bytes(BAD_SOLVER_FILES[name])
    is_found_in_folder = ".py" in name and name != "remark.py"
    for paths in [(bad, good), ("s",)][: 1 + is_found_in_folder]:
        for job, key in [("check", "passed"), ("run", "score")]:
            done = arcbatt(job, "tasks", "--solvers", *paths, "--json")
            assert (done.returncode, json.loads(done.stdout)[key]) == (0, 2)
            assert done.stderr.startswith(f"arcbatt: warning: {bad}:")
            assert done.stderr.count("\n") == 1
    assert the_error(arcbatt("run", "tasks", "--solvers", bad)).startswith(f"{bad}:")
