"""Every primitive and constant of the solver language, for `from arcbatt.dsl import *`.

>>> from arcbatt.dsl import *
>>> tint(without([[0, 1], [2, 0]], BLACK), GREEN)
((-1, 3), (3, -1))
"""

from typing import Any

from . import _core, _functions
from ._functions import Failure as Failure

_NAMES = _core.names(_functions)
__all__ = sorted(_NAMES)


def __getattr__(name: str) -> Any:
    if name not in _NAMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _NAMES[name]


def __dir__() -> list[str]:
    return [*__all__, "Failure"]
