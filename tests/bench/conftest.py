import json

import pytest

SOLVERS = """\
def solve_crop(I):
    x1 = objects(I, T, F, T)
    x2 = argmax(x1, size)
    return subgrid(x2, I)

def solve_mirror(I):
    return vmirror(I)
"""


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """Each test runs in a folder with `solvers.py`, and `tasks/` large enough for hybrid o_g."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tasks").mkdir()
    for number in range(3):
        grids = [[[c, c, 0, number] + [0] * 5] + [[0] * 9] * 7 for c in (1, 2, 3)]
        pairs = [{"input": grid, "output": [row[::-1] for row in grid]} for grid in grids]
        task = {"train": pairs[:2], "test": pairs[2:]}
        (tmp_path / f"tasks/task{number}.json").write_text(json.dumps(task))
    (tmp_path / "solvers.py").write_text(SOLVERS)
