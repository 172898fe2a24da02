"""Tasks, solving, results files, drawing, and the package's manners in a process."""

import ast
import gzip
import json
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import arcbatt
import h5py
import numpy as np
import pytest

TASKS = arcbatt.load_tasks()
FLIP = TASKS["flip_left_right"]
DATA = {"train": [{"input": [[1, 2]], "output": [[2, 1]]}], "test": [{"input": [[3, 4]]}]}
LOOP = "power(identity, 1000000000000)(I)"


def command(folder, *arguments):
    subprocess.run([os.environ["ARCBATT"], *arguments], cwd=folder, check=True)


def test_tasks_from_kaggles_files(tmp_path):
    (tmp_path / "arc-agi_training_challenges.json").write_text(json.dumps({"é": DATA}))
    (tmp_path / "arc-agi_test_challenges.json").write_text(json.dumps({"other": DATA}))
    (tmp_path / "arc-agi_training_solutions.json").write_text(json.dumps({"é": [[[4, 3]]]}))
    assert arcbatt.load_tasks([tmp_path])["other"].test_outputs == (None,)
    ((name, task),) = arcbatt.load_tasks(str(tmp_path), split="training").items()
    assert (name, task.id, task.test_outputs[0].tolist()) == ("é", "é", [[4, 3]])


def test_a_bad_file_is_named(tmp_path):
    (tmp_path / "cut.json").write_text('{"train": [')
    for path in (tmp_path / "cut.json", tmp_path / "absent"):
        with pytest.raises(arcbatt.InputError, match=path.name):
            arcbatt.load_tasks(path)
    with pytest.raises(arcbatt.InputError, match="empty"):
        arcbatt.load_tasks(tmp_path.glob("*.jsonl"))


def test_tasks_from_data():
    arrays = [{"input": np.array([[1, 2]]), "output": [[np.int8(2), 1.0]]}]
    task = arcbatt.Task(DATA | {"train": arrays, "name": "x"}, "mine")
    copy = pickle.loads(pickle.dumps(task))
    assert (copy.id, copy.to_dict()) == ("mine", DATA)
    with pytest.raises(ValueError, match="read-only"):
        task.train[0].input[0, 0] = 5
    with pytest.raises(arcbatt.InputError, match="2 tasks"):
        arcbatt.Task({"a": DATA, "b": DATA})
    with pytest.raises(arcbatt.InputError, match="10"):
        arcbatt.Task([{"input": [[10]], "output": [[1]]}])


def test_solve_gives_the_commands_answers(tmp_path):
    names = ["bouncing_ball", "flip_left_right", "game_of_life_step", "path_through_maze"]
    command(tmp_path, "solve", "-i", *names, "--evaluations", "60k", "--seed", "3", "-o", "out.h5")
    results = arcbatt.open_results(tmp_path / "out.h5")
    assert results.tables["programs"]["stage"].tolist().count("battery") < len(names)
    sources = {re.sub(r"def solve\w+", "def solve", text) for text in results.tables["sources"]}
    for row in results.tables["tasks"]:
        task = TASKS[row["id"]]
        solution = arcbatt.solve(task, evaluations=60_000, seed=3)
        assert (solution.fits, solution.score) == (row["outcome"] == "fitted", row["score"])
        assert solution.program in sources
        for test, expected in enumerate(results.answers(task.id)):
            for answer, grid in zip(solution.answers[test], expected, strict=True):
                assert np.array_equal(answer.grid, grid)
                assert answer.program in sources
                assert arcbatt.evaluate(answer.program, task).fits[0] == answer.fits


def noise():
    grids = np.random.default_rng(0).integers(0, 10, (3, 2, 12, 12))
    pairs = [{"input": given, "output": wanted} for given, wanted in grids]
    return arcbatt.Task({"train": pairs[:2], "test": pairs[2:]})


def test_solve_ends_on_time_and_needs_no_test_input():
    assert not arcbatt.solve(noise(), seconds=0.1).fits
    solution = arcbatt.solve(arcbatt.Task(DATA["train"]), evaluations=0)
    assert solution.answers == () and "def solve" in solution.program
    with pytest.raises(ValueError, match="seconds"):
        arcbatt.solve(FLIP, seconds=0)


def test_what_is_no_results_file_is_named(tmp_path):
    command(tmp_path, "run", "-c", "1", "-o", "newer.h5")
    whole = (tmp_path / "newer.h5").read_bytes()
    (tmp_path / "cut.h5").write_bytes(whole[: len(whole) // 2])
    h5py.File(tmp_path / "other.h5", "w").close()
    with h5py.File(tmp_path / "newer.h5", "r+") as file:
        file.attrs["format_version"] = 2
    causes = {"newer": "newer arcbatt", "cut": "not a whole", "other": "not hold", "no": "No such"}
    for name, cause in causes.items():
        with pytest.raises(arcbatt.InputError, match=f"{name}.h5: .*{cause}"):
            arcbatt.open_results(tmp_path / f"{name}.h5")


def parsed(thing):
    return ElementTree.fromstring(f"<div>{thing._repr_html_()}</div>")


def test_a_drawing_has_each_cell_in_its_colour():
    paths = parsed(arcbatt.draw([[0, 2], [2, 42]])).findall(".//{*}path[@fill]")
    assert {path.get("fill"): path.get("d").replace("h1v1h-1z", ";") for path in paths} == {
        "#000000": "M0 0;",
        "#ff4136": "M1 0;M0 1;",
        "#ffffff": "M1 1;",
    }


def test_things_draw_themselves_and_text_stays_text():
    name = "<script>&"
    things = [
        (arcbatt.Task(DATA, name), 3, name),
        (arcbatt.draw(None, [[1]], captions=[name, ""]), 1, name),
        (arcbatt.run(["I", "I <"], [[[1]]]), 1, "`<`"),
        (arcbatt.Batch([[[1]]] * 60).fetch(), 50, "and 10 more"),
        (arcbatt.solve(arcbatt.Task(DATA), evaluations=0), 2, "def solve"),
    ]
    for thing, grids, text in things:
        page = parsed(thing)
        assert len(page.findall(".//{*}svg")) == grids and text in "".join(page.itertext())


BATCH = arcbatt.Batch([[[1, 2]]], max_work=2**62)
ENDLESS = {
    "evaluate": lambda: arcbatt.evaluate(LOOP, FLIP, max_work=2**62),
    "run": lambda: arcbatt.run(LOOP, [[[1]]], max_work=2**62),
    "solve": lambda: arcbatt.solve(noise(), seconds=600),
    "apply": lambda: BATCH.apply("rot90(I)", LOOP),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_another_thread_runs_meanwhile_and_its_ctrl_c_ends_the_call(name):
    # A shell starts a background job with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        ENDLESS[name]()
    assert arcbatt.evaluate("vmirror(I)", FLIP).fits[0]
    assert BATCH.apply("vmirror(I)").fetch()[0].tolist() == [[2, 1]]


def test_threads_share_programs_tasks_and_batches():
    programs = arcbatt.Programs(["vmirror(I)", "subgrid(first(objects(I, T, F, T)), I)", "("])
    batch = arcbatt.Batch([task.train[0].input for task in TASKS.values()])

    def work(n):
        grids = batch.apply(f"roll(I, ({n % 3}, 0))", "compress(I)").fetch()
        return arcbatt.evaluate(programs, TASKS).reasons.tolist(), grids.padded().tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(60))) == list(map(work, range(3))) * 20


def test_mpi_is_never_loaded_even_under_a_launcher():
    job = "import arcbatt as a; a.solve(a.load_tasks()['wallpaper'], evaluations=0);"
    job += "print(open('/proc/self/maps').read())"
    launched = os.environ | {"OMPI_COMM_WORLD_SIZE": "2", "PMIX_RANK": "1"}
    loaded = subprocess.check_output([sys.executable, "-B", "-c", job], env=launched, text=True)
    assert "_core" in loaded and "libmpi" not in loaded


def test_the_stub_has_the_modules_names():
    def names(body):
        found = {getattr(node, "name", None) or node.target.id: node for node in body}
        return {name: node for name, node in found.items() if not name.startswith("_")}

    def public(thing):
        return {name for name in vars(thing) if not name.startswith("_")}

    tree = ast.parse(Path(arcbatt.__file__).with_name("_core.pyi").read_text())
    stub = names(node for node in tree.body if not isinstance(node, ast.Import | ast.ImportFrom))
    assert set(stub) == public(arcbatt._core)
    for name in ("Task", "Programs", "Batch"):
        assert set(names(stub[name].body)) == public(getattr(arcbatt._core, name))


def test_tasks_load_as_they_are_published(tmp_path):
    data = {"train": [{"input": [[1, 2]], "output": [[2, 1]]}], "test": [{"input": [[3]]}]}
    renamed = {"demos": [([[1, 2]], [[2, 1]])], "test_examples": [{"input_grid": [[3]]}]}
    (tmp_path / "a").mkdir()
    (tmp_path / "a/task.json.gz").write_bytes(gzip.compress(json.dumps(renamed).encode()))
    (tmp_path / "bundle.json").write_text(json.dumps({"task-0": data | {"id": "b"}}))
    tasks = arcbatt.load_tasks(tmp_path)
    assert {id: task.to_dict() for id, task in tasks.items()} == {"a": data, "b": data}
    assert arcbatt.Task(renamed).to_dict() == data
