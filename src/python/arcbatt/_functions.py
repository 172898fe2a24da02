"""The language's functions as Python objects. The C++ side calls back into this module."""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from . import _core

_PRIMITIVES = _core.primitives()


class Failure(ValueError):
    """A primitive has no result for its arguments."""


def _is_dialect(frame: FrameType | None) -> bool:
    """Whether the nearest solver among the callers is `(S, I, C)`, as the engine tells it too."""
    while frame is not None:
        code = frame.f_code
        if code.co_argcount == 3 and code.co_varnames[:2] == ("S", "I"):
            return True
        if code.co_name.startswith("solve"):
            return False
        frame = frame.f_back
    return False


class Function:
    """A primitive, or with `parts` the function that `compose`, `fork` or the like has made."""

    def __init__(self, number: int, parts: tuple[Any, ...] = ()) -> None:
        self._primitive = number
        self._parts = parts
        self.__name__, self._parameters, self.__doc__ = _PRIMITIVES[number]

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if named:
            # The dialect says `color` where arc-dsl says `value`.
            if "color" in named and "color" not in self._parameters:
                named["value"] = named.pop("color")
            bound = self.__signature__.bind_partial(*arguments, **named)
            if bound.kwargs:
                raise TypeError(f"{self.__name__}() lacks an argument before {[*bound.kwargs][0]}")
            arguments = bound.args
        return _core.call(sys.modules[__name__], self, arguments, _is_dialect(sys._getframe(1)))

    @property
    def __signature__(self) -> inspect.Signature:
        if self._parts:
            return inspect.Signature([inspect.Parameter("x", inspect.Parameter.VAR_POSITIONAL)])
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        return inspect.Signature([inspect.Parameter(name, kind) for name in self._parameters])

    def __reduce__(self) -> str | tuple[Any, ...]:
        """So that a pool of processes can be handed one."""
        return (
            (Function, (self._primitive, self._parts))
            if self._parts
            else (primitive, (self._primitive,))
        )

    def __repr__(self) -> str:
        return self.__name__ + (f"({', '.join(map(repr, self._parts))})" if self._parts else "")


@functools.cache
def primitive(number: int) -> Function:
    return Function(number)


def arity(function: Callable[..., Any]) -> int:
    """The arguments that it cannot do without, or 1 if it does not say."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return 1
    needed = (p for p in parameters if p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD)
    return max(sum(1 for _ in needed), 1)


def plain(value: Any) -> Any:
    """A NumPy array or number, a range or an iterator, in Python's own types."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, range | Iterator):
        return tuple(value)
    raise TypeError(f"the solver language has no {type(value).__name__}, such as {value!r:.40}")
