"""Programs in words, and new pairs from them."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._core import InputError
from ._engine import Device, decoded, encoded, whole_number
from ._programs import Programs, run
from ._tasks import Pair, Task

# A source without an end must not be read for ever in vain.
_MOST_FAILURES = 10_000


def explain(program: str) -> list[str]:
    """A few plain sentences for a function such as `solve` finds: one for each of its steps."""
    return [decoded(sentence) for sentence in _core.explain(encoded(program))]


def pairs(
    program: str,
    inputs: Iterable[ArrayLike] | Callable[[], ArrayLike],
    *,
    batch_size: int = 256,
    task: Task | None = None,
    device: Device = "auto",
) -> Iterator[list[Pair]]:
    """Batches of the inputs, each with the program's output. Only the last may be short.

    `inputs` may be endless, or a function that gives one grid a call. An input is skipped unless
    the program gives a grid of the colours 0 to 9 for it. `task` has the demos, for a program that
    reads `S`. Raises `InputError` if the program does not compile, or if it gives no such grid for
    any input or for 10,000 in a row.
    """
    compiled = Programs(program)
    if compiled.errors:
        raise InputError(f"program:{compiled.errors[0]}")
    source = (inputs() for _ in itertools.count()) if callable(inputs) else iter(inputs)
    return _batches(compiled, source, whole_number("batch_size", batch_size, 1), task, device)


def _batches(
    program: Programs, source: Iterator[ArrayLike], size: int, task: Task | None, device: Device
) -> Iterator[list[Pair]]:
    batch: list[Pair] = []
    failures, reason, has_pairs = 0, "", False
    # Copied at once, as a source may fill one array again and again.
    while grids := [np.array(grid) for grid in itertools.islice(source, size - len(batch))]:
        outputs = run(program, grids, task=task, device=device)
        for n, (grid, output) in enumerate(zip(grids, outputs, strict=True)):
            if output is not None and output.min() >= 0 and output.max() <= 9:
                batch.append(Pair(grid.astype(np.int8), output))
                failures, has_pairs = 0, True
            else:
                failures += 1
                reason = outputs.reasons[0, n] or "a colour is not from 0 to 9"
        if failures >= _MOST_FAILURES:
            break
        if len(batch) == size:
            yield batch
            batch = []
    if batch:
        yield batch
    if failures >= _MOST_FAILURES or (failures > 0 and not has_pairs):
        raise InputError(f"the program gave no grid for {failures} inputs in a row: {reason}")
