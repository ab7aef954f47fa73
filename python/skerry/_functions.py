"""Hands the caller's functions to the engine, each by the quickest way that it allows."""

import zlib
from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._callee import Callee
from ._constraints import Constraint, Limit
from ._native import native_of
from ._types import Array

Farm = Callable[[list[Callee]], Callable[[Array, Array, Array, Callable[[], bool]], None]]


class Source(NamedTuple):
    """Where one function's results are: from `first` on, among Python's or among the rest."""

    first: int
    width: int
    python: bool = False


def _digest(value: Any) -> str:
    """What a checkpoint can tell of a function or an argument, the same in every process."""
    if isinstance(value, partial):
        return _digest([value.func, value.args, sorted(value.keywords.items())])
    if isinstance(value, list | tuple):
        return f"({' '.join(map(_digest, value))})"
    if isinstance(value, Real | str):
        return str(value)
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return f"{value.shape}{zlib.crc32(value.tobytes())}"
    return getattr(value, "__qualname__", type(value).__qualname__)


class Functions:
    def __init__(self, call: _core.Call, vectorized: bool, probe: Callable[[], Array]) -> None:
        """`probe` gives a point at which to see how many numbers a function returns."""
        self.core = _core.Functions(call)
        self.member: tuple[int, ...] = ()
        self.excuses: Callable[[Array, Exception], bool] | None = None
        self.callees: list[Callee] = []
        self._given: list[Any] = []
        self._vectorized = vectorized
        self._probe = probe
        self._outputs: list[tuple[Source, Limit]] = []

    def add(self, role: str, function: Any, args: tuple[Any, ...], width: int | None) -> Source:
        if native := native_of(function):
            self._given.append(function)
            if args or self.member:
                raise TypeError(
                    f"{role} is compiled, so it takes neither args nor a member's number"
                )
            return Source(self.core.add_native(*native), 1)
        callee = self._callee_of(role, function, args, width or 1)
        if width is None:
            callee = callee.measured(self._probe(), *self.member)
        first = sum(other.width for other in self.callees)
        self.callees.append(callee)
        return Source(first, callee.width, python=True)

    def _callee_of(self, role: str, function: Any, args: tuple[Any, ...], width: int) -> Callee:
        if not callable(function):
            raise TypeError(f"{role} is {function!r:.60}, but it must be a function or a formula")
        self._given.append((function, args))
        return Callee(role, function, args, self._vectorized, width, self.excuses)

    def add_formulas(self, problem: _core.Problem) -> Source:
        return Source(self.core.add_formulas(problem), sum(problem.goals))

    def add_constraint(self, constraint: Constraint) -> list[tuple[Source, Limit]]:
        if constraint.matrix is not None:
            source = Source(self.core.add_matrix(constraint.matrix), len(constraint.matrix))
        else:
            stated = max(constraint.lower.size, constraint.upper.size)
            width = stated if stated > 1 else None
            source = self.add(constraint.name, constraint.function, constraint.args, width)
        return [(source, limit) for limit in constraint.limits(source.width)]

    def output(self, source: Source, limit: Limit) -> None:
        self._outputs.append((source, limit))

    def identity(self) -> str:
        return _digest(self._given)

    def serve(self, problem: _core.Problem, farm: Farm | None, identity: str) -> None:
        problem.set_functions(self.finish(farm), identity)

    def finish(self, farm: Farm | None = None) -> _core.Functions:
        """`farm` makes one function that runs all the Python ones elsewhere."""
        firsts = [0]
        if farm and self.callees:
            width = sum(callee.width for callee in self.callees)
            whole = farm(self.callees)
            firsts = [self.core.add_python(whole, (), width, _core.Manner.farmed, whole)]
        elif self.callees:
            manner = _core.Manner.together if self._vectorized else _core.Manner.each
            firsts = [
                self.core.add_python(callee.function, callee.args, callee.width, manner, callee)
                for callee in self.callees
            ]
        for source, limit in self._outputs:
            first = source.first + (firsts[0] if source.python else 0)
            self.core.add_output(first + limit.result, limit.sign, limit.bound)
        return self.core
