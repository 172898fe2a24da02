"""Evaluate and search for ARC-AGI programs, with arcbatt's C++ engine.

>>> tasks = load_tasks()  # The embedded examples.
>>> evaluate(["vmirror(I)", "rot90(I)"], tasks["flip_left_right"]).fits
array([ True, False])
"""

from . import _core
from ._batch import Batch, Comparison
from ._core import InputError
from ._drawing import Drawing, draw
from ._grids import Grid, Grids
from ._programs import Attempts, Outcome, Programs, evaluate, run
from ._results import Results, open_results
from ._solving import Answer, Solution, solve
from ._tasks import Pair, Task, load_tasks
from ._training import explain, pairs

__version__: str = _core.VERSION

__all__ = [
    "Answer",
    "Attempts",
    "Batch",
    "Comparison",
    "Drawing",
    "Grid",
    "Grids",
    "InputError",
    "Outcome",
    "Pair",
    "Programs",
    "Results",
    "Solution",
    "Task",
    "draw",
    "evaluate",
    "explain",
    "load_tasks",
    "open_results",
    "pairs",
    "run",
    "solve",
]
