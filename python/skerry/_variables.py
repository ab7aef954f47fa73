"""What a search may choose, from any of the forms that `bounds` takes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _core
from ._core import Error
from ._documents import text_of
from ._types import Array


def numbers_in(value: Any, name: str) -> Array:
    try:
        return np.array(value, dtype=float, order="C")
    except (TypeError, ValueError) as error:
        raise Error(f"{name} must be an array of numbers, but is {value!r:.60}") from error


def _box_of(bounds: Any, integrality: Any) -> Array:
    """Rows of lower bounds, upper bounds, and 1 for a whole number."""
    if hasattr(bounds, "lb"):
        ends = numbers_in(np.broadcast_arrays(*np.atleast_1d(bounds.lb, bounds.ub)), "bounds")
    else:
        ends = numbers_in(bounds, "bounds").T
    if ends.ndim != 2 or len(ends) != 2:
        raise Error(
            f"bounds must be a (lower, upper) pair for each variable, as in [(0, 1), (-5, 5)], "
            f"but is {bounds!r:.60}"
        )
    box = np.zeros((3, ends.shape[1]))
    box[:2] = ends
    if not np.isfinite(ends).all():
        k = np.flatnonzero(~np.isfinite(ends).all(axis=0))[0]
        raise Error(f"bounds[{k}] is open at an end, but a global search needs finite bounds")
    if integrality is not None:
        whole = numbers_in(integrality, "integrality") != 0
        if whole.ndim > 1 or whole.size not in (1, box.shape[1]):
            raise Error(f"integrality has {whole.size} entries, but bounds has {box.shape[1]}")
        box[2] = whole
        box[:2] = np.where(whole, [np.ceil(ends[0]), np.floor(ends[1])], ends)
        for k in np.flatnonzero((box[0] > box[1]) & (ends[0] <= ends[1]))[:1]:
            raise Error(f"bounds[{k}] has no whole number, from {ends[0, k]} to {ends[1, k]}")
    return box


class Variables:
    """Either named, as in a file's `[variables]`, or the entries of one list `x`."""

    def __init__(self, bounds: Any, integrality: Any = None) -> None:
        self.box: Array | None = None
        self.named: Mapping[str, Any] = {}
        if bounds is None:
            raise TypeError("bounds is missing: give a (lower, upper) pair for each variable")
        if not isinstance(bounds, Mapping):
            iterator = hasattr(bounds, "__next__")
            self.box = _box_of(list(bounds) if iterator else bounds, integrality)
        elif integrality is None:
            self.named = bounds
        else:
            raise Error("a named variable is made whole by {'integer': [1, 8]}, not by integrality")

    def problem(self, **formulas: Any) -> _core.Problem:
        """`formulas` are the other keys of a problem file."""
        if self.box is not None and not formulas.keys() & {"minimize", "constraints"}:
            return _core.Problem.of_box(self.box)
        table = self.named
        if self.box is not None:
            _core.Problem.of_box(self.box)  # It names a faulty entry as the caller counts them.
            kind = "integer" if self.box[2].all() else "bounds"
            hull = [self.box[0].min(), self.box[1].max()]
            table = {"x": {kind: hull, "size": self.box.shape[1]}}
        text = text_of({"minimize": "0", **formulas, "variables": table})
        problem = _core.Problem.parse(text, "problem")
        if self.box is not None:
            problem.set_box(self.box)
        return problem


def _numbers_of(point: Mapping[str, Any], problem: _core.Problem, name: str) -> list[Any]:
    variables = problem.variables
    if point.keys() != {variable[0] for variable in variables}:
        wanted = ", ".join(variable[0] for variable in variables[:20])
        raise Error(f"{name} has {', '.join(map(str, point))}, but the variables are {wanted}")
    numbers = []
    for variable, size, words in variables:
        given = point[variable]
        for value in [given] * max(size, 1) if np.ndim(given) == 0 else given:
            if words and value not in words:
                raise Error(f"{name} has {variable} = {value!r}, but it must be one of {words}")
            numbers.append(words.index(value) + 1 if words else value)
    return numbers


def starts_of(x0: Any, init: Any, problem: _core.Problem, box: Array | None) -> Array:
    """A row for each starting point. As in SciPy, those of `init` are moved into the bounds."""
    starts = [np.empty((0, problem.size))]
    for name, given in (("x0", x0), ("init", None if isinstance(init, str) else init)):
        if given is None:
            continue
        named = isinstance(given, Mapping)
        points = np.atleast_2d(
            numbers_in(_numbers_of(given, problem, name) if named else given, name)
        )
        if points.ndim != 2 or points.shape[1] != problem.size:
            raise Error(
                f"{name} has shape {np.shape(given)}, but a point has {problem.size} numbers"
            )
        if box is not None:
            points = np.where(box[2], np.round(points), points)
            points = np.clip(points, box[0], box[1]) if name == "init" else points
        starts.append(points)
    return np.ascontiguousarray(np.concatenate(starts))
