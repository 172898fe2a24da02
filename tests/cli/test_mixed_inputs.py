"""Programs in JSON Lines, and bad inputs among good ones."""

import json

import pytest
from support import arcbatt, flip, mirror, report, task, the_error, write

PROGRAMS = [
    {"program": "def transform(I):\n    return vmirror(I)\n", "task_id": "mirror", "model": "any"},
    {"program": "def solve(I):\n    return hmiror(I)\n", "task_id": "flip"},
    {"program": "rot180(vmirror(I))", "task_id": "flip"},
    {"program": "def solve_other(I):\n    return canvas(NINE, (1, 3))", "task_id": None},
]


def lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


@pytest.mark.parametrize(
    "name, text", [("programs.jsonl", lines(PROGRAMS)), ("any.txt", json.dumps(PROGRAMS, indent=1))]
)
def test_listed_programs_are_checked_on_their_own_tasks(name, text):
    write(name, text)
    done = arcbatt("check", "tasks", "--solvers", name, "--json")
    assert [json.loads(done.stdout)[key] for key in ("passed", "failed")] == [3, ["flip"]]
    assert f"{name}[2]:2:12: " in done.stderr and "hmirror" in done.stderr


def test_listed_programs_serve_every_command():
    write("programs.jsonl", lines(PROGRAMS))
    inputs = ("tasks", "--solvers", "programs.jsonl")
    assert report("run", *inputs)["score"] == 3
    files = ("--submission", "answers.json")
    assert report("solve", *inputs, "--evaluations", 0, "--programs", "p.py", *files)["score"] == 3
    assert report("check", "tasks", "--solvers", "p.py", *files)["passed"] == 3
    assert report("evolve", *inputs, "--library", "a", "--generations", 0, ranks=2)["score"] == 3
    arcbatt("library", "import", "b", *inputs)
    assert report("run", "tasks", "--solvers", "b")["score"] == 3


def test_an_output_may_not_replace_a_list_of_programs():
    write("programs.jsonl", lines(PROGRAMS))
    done = arcbatt("run", "tasks", "--solvers", "programs.jsonl", "-o", "programs.jsonl")
    assert "input" in the_error(done)


@pytest.mark.parametrize(
    "line, cause",
    [
        ('{"program": "vmirror(I', "programs.jsonl:2:23: invalid JSON"),
        ('{"code": "I"}', 'programs.jsonl[2]: expected an object with a "program"'),
        ('{"program": null}', 'programs.jsonl[2]: "program" is null'),
        ('{"program": "I", "task_id": []}', 'programs.jsonl[2]: "task_id" is a list'),
    ],
)
def test_a_bad_line_of_programs_stops_the_job_or_is_left_out(line, cause):
    write("programs.jsonl", lines(PROGRAMS[:1]) + line + "\n" + lines(PROGRAMS[2:]))
    job = ("run", "tasks", "--solvers", "programs.jsonl", "--json")
    assert cause in the_error(arcbatt(*job))
    done = arcbatt(*job, "--keep-going")
    assert json.loads(done.stdout)["score"] == 3 and cause in done.stderr


def test_every_bad_task_is_reported_and_keep_going_runs_the_rest():
    bad = {"train": [{"input": [[10]], "output": [[1]]}]}
    write("tasks/cut.json", '{"train": [')
    write("tasks/deep/bundle.json", {"bad": bad, "in_bundle": task(flip)})
    good = [task(mirror) | {"id": name} for name in ("before", "after")]
    write("tasks/lines.jsonl", lines(good[:1]) + '{"train": oops}\n' + lines([bad, good[1]]))
    places = ["cut.json:1:12", "bundle.json: task bad", "lines.jsonl:2:11", "lines.jsonl:3: task"]
    job = ("run", "tasks", "--solvers", "solvers.py", "--json")

    error = the_error(arcbatt(*job))
    assert all(place in error for place in places)
    assert "--keep-going runs the other 6 tasks" in error

    done = arcbatt(*job, "--keep-going")
    assert [json.loads(done.stdout)[key] for key in ("tasks", "score")] == [9, 5]
    assert all(place in done.stderr for place in places)
    assert done.stderr.count("left out") == len(places)


def test_keep_going_does_not_guess_or_run_nothing():
    write("bad.json", "{")
    assert "bad.json" in the_error(arcbatt("run", "bad.json", "--keep-going"))
    assert "absent" in the_error(arcbatt("run", "tasks", "absent", "--keep-going"))
    write("more/flip.json", task(mirror))
    error = the_error(arcbatt("run", "tasks", "more", "--keep-going"))
    assert "tasks/flip.json" in error and "more/flip.json" in error


def test_listed_programs_are_known_by_their_places_and_may_be_fenced():
    programs = [{"program": "I"}, {"program": "```python\nvmirror(I)\n```"}]
    write("p.jsonl", "# exported\n" + lines(programs))
    job = ("tasks", "-i", "mirror", "--solvers", "p.jsonl")
    assert "p.jsonl" in the_error(arcbatt("run", *job))
    assert report("run", *job, "--keep-going")["fits"] == {"mirror": "solve (p.jsonl[3])"}
    shown = report("show", *job, "--keep-going", "--solver", "p.jsonl[2]")
    assert [solver["path"] for solver in shown["tasks"][0]["solvers"]] == ["p.jsonl[2]"]
    write("p.jsonl", lines([{"program": "vmirror(", "task_id": "mirror"}]) + lines(programs))
    assert "FAIL  p.jsonl[1] on mirror" in arcbatt("check", *job).stdout
