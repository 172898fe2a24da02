"""Input at each limit of docs/limits.md works, and input past it is refused by name."""

import os
import random
import subprocess

import pytest
from support import arcbatt, command, mirror, report, task, the_error, write

SIDE, SEARCHED_SIDE, PAIRS, ASSIGNMENTS = 1024, 128, 10_000, 10_000
EVOLVE = ["evolve", "--library", "library", "--generations", 1]


def grid(height, width, seed=0):
    """A few cells on black, which no mirror maps onto themselves."""
    draw = random.Random(seed)
    cells = [[0] * width for _ in range(height)]
    for _ in range(min(height * width // 3, 40)):
        cells[draw.randrange(height)][draw.randrange(width)] = draw.randint(1, 3)
    cells[0][0] = 4
    return cells


def square_task(rule, side):
    return task(rule, [grid(side, side, seed) for seed in (1, 2)], [grid(side, side, 3)])


def chain(assignments):
    steps = "".join(f"    x{n + 1} = vmirror(x{n})\n" for n in range(assignments))
    return f"def solve_mirror(x0):\n{steps}    return vmirror(x{assignments})\n"


@pytest.mark.parametrize("job", [["run"], ["solve"], EVOLVE], ids=lambda job: job[0])
def test_the_largest_tasks_are_solved(job):
    small = [grid(2, 3, seed) for seed in range(PAIRS)]
    write("large/side128.json", square_task(mirror, SEARCHED_SIDE))
    write("large/side.json", task(mirror, [grid(SIDE, SIDE)], [grid(SIDE, SIDE, 1)]))
    write("large/pairs.json", task(mirror, small, small))
    write("large.py", "def solve(I):\n    return vmirror(I)\n")
    budget = ["--evaluations", "2k"] if job == ["solve"] else []
    found = report(job[0], "large", *job[1:], *budget, "--solvers", "large.py", "-o", "large.h5")
    assert (found["tasks_right"], found["outputs_right"]) == (3, PAIRS + 2)


def recolour(cells):
    return [[7 if cell == 2 else cell for cell in row] for row in cells]


def test_the_search_works_on_the_most_pairs_and_checks_them_all():
    many = task(recolour, [grid(3, 3, seed) for seed in range(PAIRS)], [grid(4, 4)] * 9)
    write("large/many.json", many)
    many["train"][PAIRS // 2]["output"][0][0] = 9
    write("large/spoilt.json", many)
    found = report("solve", "large", "--solvers", "solvers.py", "--evaluations", "30k")
    assert (list(found["fits"]), found["scores"]["many"]) == (["many"], 1)
    assert found["evaluations"] < 2 * (30_000 + 2 * PAIRS)


def test_the_search_works_up_to_its_side_and_says_so_beyond():
    write("large/within.json", square_task(recolour, SEARCHED_SIDE))
    write("large/beyond.json", square_task(recolour, SEARCHED_SIDE + 1))
    job = ["solve", "large", "--solvers", "solvers.py", "--evaluations", "50k"]
    assert report(*job)["scores"] == {"within": 1, "beyond": 0}
    warning = arcbatt(*job, "-i", "beyond").stderr
    assert "beyond" in warning and f"the search's limit of {SEARCHED_SIDE} a side" in warning


ONE = [[1]]
REFUSED_TASKS = {
    "the grid has 1,025 rows, and the limit is 1,024": task(mirror, [grid(SIDE + 1, 1)]),
    "the grid has 1,025 columns, and the limit is 1,024": task(mirror, [ONE], [grid(1, SIDE + 1)]),
    "10,001 train pairs, and the limit is 10,000": task(mirror, [ONE] * (PAIRS + 1)),
    "10,001 test pairs, and the limit is 10,000": task(mirror, [ONE], [ONE] * (PAIRS + 1)),
    "ID has 256 bytes, and the limit is 255": {"x" * 256: task(mirror)},
    "nested deeper than the limit of 100": "[" * 101 + "]" * 101,
}


@pytest.mark.parametrize("cause", REFUSED_TASKS)
def test_a_task_past_a_limit_is_refused(cause):
    message = the_error(arcbatt("run", write("past.json", REFUSED_TASKS[cause])))
    assert message.startswith("past.json") and cause in message


def test_the_longest_id_can_be_stored():
    name = "x" * 255
    write("long.json", {name: task(mirror)})
    assert list(report(EVOLVE[0], "long.json", *EVOLVE[1:], "-o", "long.h5")["fits"]) == [name]


@pytest.mark.parametrize(
    ("arguments", "mebibytes", "kind"),
    [
        ([], 2048, "an input file"),
        (["tasks", "--solutions"], 2048, "an input file"),
        (["tasks", "--solvers"], 128, "a solver file"),
        (["tasks", "--differs"], 128, "a solver file"),
    ],
)
def test_a_file_past_its_limit_is_refused_unread(arguments, mebibytes, kind):
    os.truncate(write("huge", ""), (mebibytes << 20) + 1)
    with subprocess.Popen(command("run", *arguments, "huge"), stderr=subprocess.PIPE) as process:
        message = process.stderr.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) == 2
    assert f"huge: larger than the limit of {mebibytes:,} MiB for {kind}" in message
    assert usage.ru_minflt * os.sysconf("SC_PAGESIZE") < mebibytes << 20


def test_an_endless_stream_is_refused():
    assert "limit of 128 MiB" in the_error(arcbatt("run", "tasks", "--solvers", "/dev/zero"))


@pytest.mark.parametrize("job", [["run"], ["check"], ["solve"], EVOLVE], ids=lambda job: job[0])
def test_the_longest_function_runs(job):
    write("long.py", chain(ASSIGNMENTS))
    found = report(job[0], "tasks/mirror.json", *job[1:], "--solvers", "long.py")
    assert found["passed" if job == ["check"] else "tasks_right"] == 1


def test_a_longer_function_runs_as_ordinary_python():
    write("long.py", chain(ASSIGNMENTS + 2))
    found = report("run", "tasks/mirror.json", "--solvers", "long.py")
    assert found["lowering"]["refused"] == {"it is not straight-line": 1}


REFUSED_SOLVERS = {
    "longer than the limit of 1000000 names": f"def solve(I):\n return ({'1,' * 500_000})",
    "nested more than 400 deep": f"def solve(I):\n return {'(' * 400}I{')' * 400}",
    "through more than 16 names": "".join(f"A{n} = A{n + 1}\n" for n in range(16))
    + "A16 = 1\ndef solve(I):\n return A0",
}


@pytest.mark.parametrize("cause", REFUSED_SOLVERS)
def test_a_solver_past_a_limit_is_refused(cause):
    write("past.py", REFUSED_SOLVERS[cause])
    message = the_error(arcbatt("run", "tasks", "--solvers", "past.py"))
    assert message.startswith("past.py:") and cause in message
