"""Reading the HDF5 file that the command's `-o` writes."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core import InputError
from ._engine import decoded
from ._grids import Grid
from ._tasks import Path

_FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """A results file, read whole."""

    attributes: dict[str, Any]
    """Such as `kind`, `score` and `command`."""
    tables: dict[str, NDArray[Any]]
    """Each dataset by name. Most are structured arrays, which `pandas.DataFrame` takes."""

    def _rows(self, task_id: str) -> list[NDArray[Any]]:
        """For each test input of the task, its rows of `answers` in order."""
        tasks, answers = self.tables["tasks"], self.tables["answers"]
        rows = np.flatnonzero(tasks["id"] == task_id)
        if len(rows) == 0:
            raise KeyError(task_id)
        own = np.sort(answers[answers["task"] == rows[0]], order="attempt")
        return [own[own["test"] == test] for test in range(tasks["tests"][rows[0]])]

    def _grid(self, answer: Any) -> Grid:
        first, height, width = (int(answer[name]) for name in ("offset", "height", "width"))
        cells = self.tables["answer_cells"][first : first + height * width]
        return cells.reshape(height, width).astype(np.int8)

    def answers(self, task_id: str) -> list[list[Grid]]:
        """For each test input of the task, its attempts in order. There may be none."""
        return [[self._grid(answer) for answer in rows] for rows in self._rows(task_id)]

    def confidences(self, task_id: str) -> list[list[float]] | None:
        """Those of `answers`. None for a file that has none, as those of `run` and of 0.1.0."""
        tests = self._rows(task_id)
        if "confidence" not in (self.tables["answers"].dtype.names or ()):
            return None
        return [rows["confidence"].tolist() for rows in tests]

    def __repr__(self) -> str:
        kind, score = self.attributes["kind"], self.attributes["score"]
        return f"<Results of {kind}: score {score:g} of {len(self.tables['tasks'])} tasks>"


def _with_text(table: NDArray[Any]) -> NDArray[Any]:
    """The table with `str` in place of bytes."""
    kind = table.dtype
    if kind.names is None:
        is_text = kind.kind in "OS"
        return np.array([decoded(text) for text in table], object) if is_text else table
    result = np.empty(
        len(table),
        [(name, object if kind[name].kind == "S" else kind[name]) for name in kind.names],
    )
    for name in kind.names:
        result[name] = _with_text(table[name])
    return result


def _attribute(value: Any) -> Any:
    if isinstance(value, bytes):
        return decoded(value)
    return value.item() if isinstance(value, np.generic) else value


def open_results(path: Path) -> Results:
    """Reads the file of `run`, `solve` or `evolve`. Raises `InputError` for any other."""
    # It takes as long to import as all the rest.
    import h5py

    name = os.path.expanduser(path)
    try:
        with h5py.File(name, "r", locking=False) as file:
            attributes = {key: _attribute(value) for key, value in file.attrs.items()}
            if attributes.get("format") != "arcbatt-results":
                raise InputError(f"{name}: this HDF5 file does not hold arcbatt's results")
            if (version := attributes.get("format_version")) != _FORMAT_VERSION:
                raise InputError(f"{name}: its format version, {version}, needs a newer arcbatt")
            datasets = (item for item in file.items() if isinstance(item[1], h5py.Dataset))
            return Results(attributes, {key: _with_text(data[()]) for key, data in datasets})
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else f"not a whole HDF5 file: {error}"
        raise InputError(f"{name}: {cause}") from None
