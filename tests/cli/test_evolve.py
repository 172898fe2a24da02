"""`arcbatt evolve`, and differs. The tasks and the solvers are model-written."""

import json
import random
import re
import signal
import subprocess
import time
from pathlib import Path

import h5py
import pandas as pd
import pytest
from support import arcbatt, command, flip, mirror, report, task, the_error, write

SEEDS = """\
def solve_mirror(I):
    return vmirror(I)

def solve_shadow(I):
    return underfill(I, FOUR, shift(ofcolor(I, ONE), DOWN))
"""

DIFFERS = """\
def differ_shape(S, I, C):
    return (branch(equality(shape(I), shape(C)), 5000, -7),)

def differ_demos(S, I, C):
    return (size(S), I)

def differ_broken(S, I, C):
    return (divide(1, 0),)
"""


def scene(seed, colours=(1, 2)):
    """Scattered cells on black."""
    draw = random.Random(seed)
    height, width = draw.randint(6, 9), draw.randint(6, 9)
    return [[draw.choice([0] * 8 + [*colours]) for _ in range(width)] for _ in range(height)]


def shadow(colour, ink, step):
    def rule(grid):
        cast = {
            (i + step[0], j + step[1])
            for i, row in enumerate(grid)
            for j, cell in enumerate(row)
            if cell == colour
        }
        return [
            [ink if cell == 0 and (i, j) in cast else cell for j, cell in enumerate(row)]
            for i, row in enumerate(grid)
        ]

    return rule


def add_task(name, rule, colours=(1, 2)):
    grids = [scene(f"{name} {n}", colours) for n in range(4)]
    write(f"jobs/{name}.json", task(rule, grids[:3], grids[3:]))


def noise(grid):
    return scene(str(grid), range(1, 10))


@pytest.fixture(autouse=True)
def jobs(workspace):
    write("seeds.py", SEEDS)
    write("differs.py", DIFFERS)
    add_task("mirror", mirror)
    add_task("recoloured", shadow(3, 8, (1, 0)), (3, 5))
    add_task("two_shadows", lambda grid: shadow(2, 6, (0, 1))(shadow(1, 4, (1, 0))(grid)))
    add_task("turned", lambda grid: flip(shadow(1, 4, (1, 0))(grid)))
    add_task("noise", noise)


def arguments(*options, library="lib"):
    return ("evolve", "jobs", "--library", library, "--solvers", "seeds.py", *options)


def evolve(*options, library="lib", ranks=0):
    return report(*arguments(*options, library=library), ranks=ranks)


def stored(folder="lib"):
    return {
        shelf["task"]: shelf["programs"]
        for shelf in (json.loads(path.read_text()) for path in Path(folder).glob("*.shelf"))
    }


def snapshot(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.shelf")}


def test_mutants_solve_what_the_seeds_do_not():
    assert list(evolve("--generations", 0, library="seeded")["fits"]) == ["mirror"]
    result = evolve("--generations", 60, "--without-pictures", "--submission", "submission.json")
    assert (result["fitted"], result["score"], result["generations"]) == (4, 4, 60)
    answers = json.loads(Path("submission.json").read_text())
    test = json.loads(Path("jobs/turned.json").read_text())["test"][0]
    assert answers["turned"][0]["attempt_1"] == test["output"]
    arcbatt("library", "export", "lib", "--keep", 1, "-o", "best.py")
    assert report("check", "jobs", "--solvers", "best.py")["passed"] == 4
    # A longer way to the same grids has given way.
    assert stored()["recoloured"][0]["size"] <= 4
    assert not {"layer", "step"} & {p["change"] for p in sum(stored().values(), [])}


def with_rays(grid):
    """Each cell of colour 1 casts a ray of colour 4 down the black cells below it."""
    return [
        [
            4 if cell == 0 and any(r[j] == 1 for r in grid[:i]) else cell
            for j, cell in enumerate(row)
        ]
        for i, row in enumerate(grid)
    ]


@pytest.mark.parametrize("parameters", ["I", "S, I, C"])
def test_the_table_of_operations_builds_on_a_seed(parameters):
    # No step of the table makes this shape.
    body = "vconcat(hconcat(I, replace(I, 2, 7)), hconcat(rot180(I), switch(I, 2, 0)))"
    write("seeds.py", f"def solve_quilt({parameters}):\n    return {body}\n")

    def quilt(grid):
        def recoloured(table):
            return [[table.get(cell, cell) for cell in row] for row in grid]

        left, right = grid + flip(mirror(grid)), recoloured({2: 7}) + recoloured({2: 0, 0: 2})
        return [a + b for a, b in zip(left, right, strict=True)]

    add_task("lit", lambda grid: with_rays(quilt(grid)))
    assert evolve("-i", "lit", "--generations", 14)["score"] == 1
    programs = stored()["lit"]
    assert any(p["founder"] == "solve_quilt" and p["change"] in ("layer", "step") for p in programs)
    assert arcbatt("library", "verify", "lib", "jobs").returncode == 0


def test_a_solver_that_cannot_be_a_seed_is_named():
    write("seeds.py", SEEDS + "\ndef solve_rows(I):\n    return [row[::-1] for row in I]\n")
    done = arcbatt(*arguments("--generations", 0))
    assert done.returncode == 0
    assert "leaves out 1 solver, such as solve_rows in seeds.py" in done.stderr


def test_stored_fits_answer_however_short_the_time():
    before = evolve("--generations", 8)
    assert before["fitted"] >= 2
    done = arcbatt(*arguments("--time", "0.001ms", "--json"))
    assert "the time ran out before 5 tasks had tried every seed" in done.stderr
    assert json.loads(done.stdout)["fitted"] == before["fitted"]


def test_a_stored_fit_that_needs_pythons_order_of_sets_answers():
    # Python's set of the blue places begins with the lower one.
    grids = [[[1, colour], [1, colour]] for colour in (2, 3, 4)]
    write("order/first.json", task(lambda grid: [grid[0], [5, grid[1][1]]], grids[:2], grids[2:]))
    write("first.py", "def solve_first(I):\n    return fill(I, 5, initset(first(ofcolor(I, 1))))\n")
    assert arcbatt("library", "import", "lib", "order", "--solvers", "first.py").returncode == 0
    options = ("--library", "lib", "--solvers", "seeds.py", "--generations", 0)
    assert report("evolve", "order", *options)["score"] == 1


def test_it_can_start_from_the_search():
    options = ("-i", "two_shadows", "--generations", 0)
    assert evolve(*options, library="seeded")["score"] == 0
    assert evolve(*options, "--search", "40k")["score"] == 1
    assert stored()["two_shadows"][0]["founder"] == "search"
    assert arcbatt("library", "verify", "lib", "jobs").returncode == 0


@pytest.mark.parametrize("seeds", [[], ["--solvers", "seeds.py"]])
def test_every_stored_program_earns_its_record(seeds):
    options = ["--library", "lib", "--differs", "differs.py", *seeds]
    result = report("evolve", "jobs", "--generations", 6, *options)
    assert result["stored"] == sum(map(len, stored().values())) > 100
    done = arcbatt("library", "verify", "lib", "jobs", "--differs", "differs.py")
    assert done.returncode == 0, done.stdout
    for programs in stored().values():
        assert len({program["behaviour"] for program in programs}) == len(programs) <= 32


def test_every_kind_of_change_is_recorded_with_its_parents():
    changes = set()
    for seed in range(4):
        evolve(
            "--generations",
            7,
            *["--without-pictures"] * (seed > 0),
            "--seed",
            seed,
            library=f"lib{seed}",
        )
        for program in sum(stored(f"lib{seed}").values(), []):
            changes.add(program["change"])
            assert program["seed"] == seed
            assert (program["generation"] == 0) == (program["parents"] == [])
            assert program["founder"] in {"identity", "solve_mirror", "solve_shadow"}
    assert changes >= {"seed", "constant", "swap", "rewire", "insert", "delete", "cross", "layer"}


@pytest.mark.parametrize("budget", [("--generations", 5), ("--evaluations", "4k")])
def test_the_ranks_make_no_difference(budget):
    results = [evolve(*budget, library=f"lib{n}", ranks=n) for n in (1, 2, 3)]
    assert sum(round["migrants"] for round in results[2]["rounds"]) > 0
    digests = {result["digest"] for result in results}
    assert len(digests) == 1
    assert snapshot("lib1") == snapshot("lib2") == snapshot("lib3") != {}
    assert evolve(*budget, "--isa", "portable", library="portable")["digest"] in digests
    assert evolve(*budget, "--seed", 1, library="other")["digest"] not in digests


def test_the_test_outputs_make_no_difference():
    first = evolve("--generations", 5, library="first")
    for path in Path("jobs").iterdir():
        content = json.loads(path.read_text())
        content["test"][0]["output"] = [[7]]
        write(path, content)
    second = evolve("--generations", 5, library="second")
    assert (second["digest"], second["score"]) == (first["digest"], 0)
    assert first["score"] > 0


def test_mutants_read_the_demos_only_through_facts():
    write("seeds.py", "def solve(S, I):\n    return vmirror(last(first(S)))\n")
    evolve("-i", "noise", "--generations", 12)
    programs = stored()["noise"]
    assert programs[0]["demos_right"] <= 1
    facts = r"(height|width|shape)\((last|first)\(first\(S\)\)\)|c_(zo|iz)\(S, p_g\)|a_mr\(S\)"
    for program in programs:
        rest = program["source"].replace("vmirror(last(first(S)))", "").split("\n", 1)[1]
        assert not re.search(r"\bS\b", re.sub(facts, "", rest))


def test_any_solver_can_be_a_seed():
    write(
        "seeds.py",
        """\
INK = 8
def solve_keywords(grid):
    unused = no_such_name(grid)
    cells = shift(ofcolor(value=3, grid=grid), directions=(1, 0))
    return underfill(grid, INK, merge((cells, cells, cells, cells, cells, cells, cells, cells)))

def solve_dialect(S, I, C):
    return mir_rot_t(I, a_mr(S))
""",
    )
    fits = evolve("--generations", 0)["fits"]
    assert fits == {"mirror": "solve_dialect", "recoloured": "solve_keywords"}
    evolve("--generations", 4)
    assert arcbatt("library", "verify", "lib", "jobs").returncode == 0


def test_a_seed_can_solve_a_task_beyond_a_board():
    wide = [[n % 7 for n in range(40)]]
    write("jobs/wide.json", task(mirror, [wide], [[wide[0][1:]]]))
    assert evolve("-i", "wide", "--evaluations", 3000)["score"] == 1


def test_a_library_grows_across_runs():
    evolve("--generations", 60, "--without-pictures")
    before = stored()
    write("seeds.py", "def solve(I):\n    return I\n")
    assert evolve("--generations", 0)["score"] == 4
    evolve("--generations", 3)
    for name, programs in stored().items():
        assert programs[0]["grade"] >= before[name][0]["grade"]
    assert stored()["noise"] != before["noise"]


def test_the_history_has_a_row_for_each_generation():
    result = evolve("--generations", 20, "--without-pictures", "--seed", 3, "-o", "out.h5")
    history = pd.read_hdf("out.h5", "history")
    assert len(history) == 21
    assert history.programs.sum() == result["programs"]
    assert history.evaluations.sum() == result["evaluations"]
    assert history.fitted.is_monotonic_increasing
    assert history.grade.iloc[-1] > history.grade[0]
    assert (history.fitted[0], history.fitted[20]) == (1, result["fitted"])
    assert list(pd.read_hdf("out.h5", "rounds").generation) == [0, 1, 3, 7, 15, 20]
    assert pd.read_hdf("out.h5", "tasks").score.sum() == result["score"]
    with h5py.File("out.h5") as file:
        assert (file.attrs["kind"], file.attrs["seed"]) == ("evolve", 3)
        assert file.attrs["digest"] == result["digest"]


def test_budgets_in_evaluations_and_in_time():
    assert 5000 <= evolve("-i", "noise", "--evaluations", 5000)["evaluations"] < 8000
    # Up to half of the time is kept for the output files.
    assert 0.15 <= evolve("--time", "300ms")["seconds"] < 20


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_without_a_budget_it_runs_until_it_is_stopped(stop):
    process = subprocess.Popen(
        command(*arguments("--submission", "submission.json")),
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        give_up = time.monotonic() + 60
        while len(snapshot("lib")) < 5 and time.monotonic() < give_up:
            time.sleep(0.05)
        assert process.poll() is None
        process.send_signal(stop)
        summary = process.communicate(timeout=60)[0]
    finally:
        process.kill()
    assert process.returncode == -stop
    assert (b"Fitted" in summary) == Path("submission.json").exists() == (stop != signal.SIGKILL)
    assert arcbatt("library", "verify", "lib", "jobs").returncode == 0


def test_differs_steer_selection():
    write("red.py", "def differ_red(S, I, C):\n    return (multiply(colorcount(I, 2), 20),)\n")
    plain = evolve("-i", "noise", "--generations", 5, library="plain")
    steered = evolve("-i", "noise", "--generations", 5, "--differs", "red.py")
    assert plain["programs"] > 0
    assert [p["source"] for p in stored()["noise"]] != [
        p["source"] for p in stored("plain")["noise"]
    ]
    assert steered["digest"] != plain["digest"]
    assert {p["differs"][0]["name"] for p in stored()["noise"]} == {"differ_red"}


@pytest.mark.parametrize("ranks", [0, 2])
def test_differs_score_the_matrix_of_run(ranks):
    run = ("run", "tasks", "--solvers", "solvers.py", "--differs", "differs.py")
    result = report(*run, "-o", "out.h5", ranks=ranks)
    shape, demos, broken = result["differs"]
    assert shape["name"] == "differ_shape"
    assert shape["best"]["flip"] == {"solver": "solve_mirror", "score": 1000}
    assert [d["best"]["other"]["score"] for d in (shape, demos, broken)] == [0, 2, 0]
    scores = pd.read_hdf("out.h5", "differ_scores").join(
        pd.read_hdf("out.h5", "matrix"), on="matrix_row"
    )
    assert len(scores) == 3 * 3 * 2 * 3
    assert list(scores[scores.differ == 1].groupby("solver").score.max()) == [0, 2, 2]
    assert "differ_demos gives a task's best solver 2.0" in arcbatt(*run).stdout


def test_bad_input():
    assert "--library is required" in the_error(arcbatt("evolve", "jobs"))
    assert "--generations" in the_error(arcbatt(*arguments("--generations", "-1")))
    assert "jobs" in the_error(arcbatt(*arguments("--generations", 1, library="jobs")))
    assert "no differ" in the_error(arcbatt(*arguments("--differs", "seeds.py"), ranks=2))
    write("bad.py", "def differ(I):\n    return (1,)\n")
    assert "bad.py:1" in the_error(arcbatt("run", "tasks", "--differs", "bad.py"))


def test_a_differ_may_return_a_bare_score():
    write("bare.py", "def differ(S, I, C):\n    return 500\n")
    result = report("run", "tasks", "--solvers", "solvers.py", "--differs", "bare.py")
    assert result["differs"][0]["best"]["flip"]["score"] == 500
