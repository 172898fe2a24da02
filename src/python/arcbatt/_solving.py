"""Searching for a task's programs."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from . import _core, _svg
from ._engine import Device, decoded, options, whole_number
from ._grids import Grid, Grids
from ._tasks import Task, native_task
from ._training import explain

# The command's, for when no limit is given.
_DEFAULT_EVALUATIONS = 500_000


@dataclass(frozen=True, eq=False)
class Answer:
    grid: Grid
    program: str
    """The function, named `solve`, that gives the grid."""
    stage: str
    """The part of the search that found the program, or `"fallback"`."""
    fits: bool
    """Whether the program reproduces every demo."""
    confidence: float = 0.0
    """The probability that the grid is right."""

    @property
    def sentences(self) -> list[str]:
        """What the program does, in plain words."""
        return explain(self.program)


@dataclass(frozen=True, eq=False)
class Solution:
    fits: bool
    """Whether an answering program reproduces every demo."""
    score: float
    """The share of the test outputs that an answer matches; one that is not known is not."""
    answers: tuple[tuple[Answer, Answer], ...] = field(repr=False)
    """For each test input, two that differ, the likelier first."""
    program: str | None = field(repr=False)
    """The likeliest one. None only for a task without test inputs, for which nothing was found."""
    candidates: tuple[tuple[Answer, ...], ...] = field(default=(), repr=False)
    """For each test input, up to `top` that differ, the likeliest first."""

    def _repr_html_(self) -> str:
        rows = [
            _svg.row(
                _svg.figure(answer.grid, f"test {test}, attempt {attempt}: {answer.confidence:.0%}")
                for attempt, answer in enumerate(pair, 1)
            )
            for test, pair in enumerate(self.answers)
        ]
        return "".join([_svg.text(repr(self)), *rows, _svg.text(self.program or "")])


def solve(
    task: Task,
    *,
    seconds: float | None = None,
    evaluations: int | None = None,
    seed: int = 0,
    top: int = 10,
    device: Device = "auto",
) -> Solution:
    """Searches as `arcbatt solve` does. The limits combine; without one, `evaluations` is 500,000.

    Without `seconds` the result is repeatable, and is the command's. `seed` changes nothing.
    """
    if seconds is not None and not 0 < seconds < math.inf:
        raise ValueError(f"seconds must be positive and finite, not {seconds!r}")
    if evaluations is None:
        budget = _DEFAULT_EVALUATIONS if seconds is None else math.inf
    else:
        budget = whole_number("evaluations", evaluations, 0)
    whole_number("seed", seed, 0)
    most = whole_number("top", top, 1)
    grids, chosen, found, fits, score = _core.solve(
        native_task(task),
        float(seconds or math.inf),
        float(budget),
        most,
        options(device),
    )
    programs = [(decoded(text), decoded(stage), fit) for text, stage, fit in found]
    present = (grid for grid in Grids._of(grids) if grid is not None)
    ranked = [
        [Answer(next(present), *programs[n], chance) for n, chance in test] for test in chosen
    ]
    return Solution(
        fits,
        score,
        tuple((answers[0], answers[1]) for answers in ranked),
        programs[0][0] if programs else None,
        tuple(tuple(answers[:most]) for answers in ranked),
    )
