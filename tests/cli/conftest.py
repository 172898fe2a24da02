import pytest
from support import SOLVERS, flip, mirror, task, write


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, with `tasks/` and `solvers.py`."""
    monkeypatch.chdir(tmp_path)
    write("tasks/flip.json", task(flip))
    write("tasks/mirror.json", task(mirror))
    write("tasks/other.json", task(lambda grid: [[9, 9, 9]]))
    write("solvers.py", SOLVERS)
