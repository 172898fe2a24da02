"""Many programs on many tasks or grids."""

from __future__ import annotations

import enum
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._engine import Device, decoded, encoded, options
from ._grids import Grid, Grids, GridsLike, Reasons, pack
from ._tasks import Task, native_task


class Outcome(enum.IntEnum):
    """How an attempt ended. The numbers are those of the results file."""

    RIGHT = 0
    """It fits every demo and answers every test input."""
    WRONG = 1
    """It returned something other than a demo's output."""
    FAILED = 2
    """A primitive failed on a demo."""
    OVER_BUDGET = 3
    """It met the limit on work, memory or nesting on a demo."""
    TIMED_OUT = 4
    """Only in a results file: the command's `-t` cut it short."""
    NO_ANSWER = 5
    """It fits every demo, and gave no grid for a test input."""
    INVALID = 255
    """The program did not compile."""


class Programs:
    """Program strings, compiled. One that does not compile keeps its place, and has an error."""

    def __init__(self, sources: str | Iterable[str]) -> None:
        """Each source is an expression in `I`, or a text that defines a function."""
        items: list[Any] = [sources] if isinstance(sources, str) else list(sources)
        texts = [encoded(item) if isinstance(item, str) else b"" for item in items]
        self._native = _core.compile(texts)
        self._count = len(items)
        self._errors = {
            n: decoded(error)
            if isinstance(items[n], str)
            else f"a program is a str, not {type(items[n]).__name__}"
            for n, error in self._native.errors().items()
        }

    @property
    def errors(self) -> Mapping[int, str]:
        """By position, `line:column: cause` for each program that did not compile."""
        return MappingProxyType(self._errors)

    def __len__(self) -> int:
        return self._count

    def __repr__(self) -> str:
        return f"<Programs: {len(self)}, {len(self._errors)} invalid>"


@dataclass(frozen=True, eq=False, repr=False)
class Attempts:
    """What became of programs on tasks, as arrays of one shape."""

    outcomes: NDArray[np.uint8]
    """The `Outcome` of the first grid that went badly, or `RIGHT`."""
    stopped_at: NDArray[np.int32]
    """That grid, counting the demos and then the test inputs from 0, or -1."""
    demos_right: NDArray[np.int32]
    cells_right: NDArray[np.float32]
    """The mean over the demos of the share of cells right, which is 0 for a wrong shape."""
    scores: NDArray[np.float32]
    """The share of the test outputs matched; 0 unless it fits, and for those not known."""
    _reasons: Reasons
    _first_answers: NDArray[np.int64]
    _answer_counts: NDArray[np.int32]
    _answers: Grids

    @property
    def shape(self) -> tuple[int, ...]:
        return self.outcomes.shape

    @cached_property
    def fits(self) -> NDArray[np.bool_]:
        """Where the outcome is `RIGHT`."""
        return np.equal(self.outcomes, Outcome.RIGHT)

    @cached_property
    def reasons(self) -> NDArray[np.object_]:
        """What went badly, as a `str`, which is empty where the outcome is `RIGHT`."""
        return self._reasons.array()

    def answers(self, *index: SupportsIndex) -> list[Grid] | None:
        """The grids that one attempt gave for the test inputs, or None unless it fits."""
        if len(index) != len(self.shape):
            raise IndexError(f"an attempt has {len(self.shape)} indices here, not {len(index)}")
        if self.outcomes[index] != Outcome.RIGHT:
            return None
        first = self._first_answers[index]
        grids = self._answers.part(slice(first, first + self._answer_counts[index]))
        return [grid for grid in grids if grid is not None]

    def __repr__(self) -> str:
        counts = np.bincount(self.outcomes.ravel(), minlength=256)
        parts = [f"{counts[one]} {one.name}" for one in Outcome if counts[one]]
        return f"<Attempts of shape {self.shape}: {', '.join(parts) or 'none'}>"


def _compiled(programs: Programs | str | Iterable[str]) -> Programs:
    return programs if isinstance(programs, Programs) else Programs(programs)


def evaluate(
    programs: Programs | str | Iterable[str],
    tasks: Task | Mapping[str, Task] | Iterable[Task],
    *,
    paired: bool = False,
    stop_early: bool = False,
    device: Device = "auto",
    max_work: int = _core.MAX_WORK,
    max_memory: int = _core.MAX_MEMORY,
) -> Attempts:
    """Tries each program on each task's demos, and on its test inputs if it fits them all.

    The result's shape is `(programs, tasks)`. It is `(programs,)` for a single `Task`, and with
    `paired`, where `tasks` has one task for each program. With `stop_early` an attempt ends at its
    first bad demo, and the later ones count as wrong.
    """
    settings = options(device, max_work, max_memory)
    several = tasks.values() if isinstance(tasks, Mapping) else tasks
    natives = list(map(native_task, [several] if isinstance(several, Task) else several))
    tests = np.array([task.tests for task in natives], np.int32)
    compiled = _compiled(programs)
    own_tasks = np.zeros(0, np.uint32)
    if paired:
        if len(natives) != len(compiled):
            raise ValueError(f"{len(compiled)} programs cannot be paired with {len(natives)} tasks")
        places: dict[_core.Task, int] = {}
        own_tasks = np.array([places.setdefault(task, len(places)) for task in natives], np.uint32)
        natives = list(places)
    is_flat = paired or isinstance(tasks, Task)
    shape = (len(compiled),) if is_flat else (len(compiled), len(natives))
    found = compiled._native.evaluate(natives, own_tasks, bool(stop_early), settings)
    outcomes, demos_right, stopped_at, cells_right, scores, firsts, numbers, texts, answers = found
    return Attempts(
        outcomes.reshape(shape),
        stopped_at.reshape(shape),
        demos_right.reshape(shape),
        cells_right.reshape(shape),
        scores.reshape(shape),
        Reasons.of(numbers.reshape(shape), texts, compiled.errors),
        firsts.reshape(shape),
        np.broadcast_to(tests, shape),
        Grids._of(answers),
    )


def run(
    programs: Programs | str | Iterable[str],
    grids: GridsLike,
    *,
    task: Task | None = None,
    device: Device = "auto",
    max_work: int = _core.MAX_WORK,
    max_memory: int = _core.MAX_MEMORY,
) -> Grids:
    """Each program's output on each grid, in the shape `(programs, grids)`.

    `S` has the demos of `task`, or none.
    """
    settings = options(device, max_work, max_memory)
    packed = pack(grids)
    compiled = _compiled(programs)
    shape = (len(compiled), len(packed[1]) // 2)
    demos_of = [] if task is None else [native_task(task)]
    return Grids._of(compiled._native.run(packed, demos_of, settings), shape, compiled.errors)
