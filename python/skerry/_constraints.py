"""SciPy's constraints, and formulas, in one form."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ._core import Error
from ._types import Array
from ._variables import numbers_in


class Limit(NamedTuple):
    """That `sign * (result - bound)` is at most 0, or just 0."""

    result: int
    sign: float
    bound: float
    equality: bool


class Constraint(NamedTuple):
    """That `lower <= matrix @ x <= upper`, or the same of `function(x, *args)`."""

    name: str
    lower: Array
    upper: Array
    matrix: Array | None = None
    function: Any = None
    args: tuple[Any, ...] = ()

    def limits(self, width: int) -> list[Limit]:
        if {self.lower.size, self.upper.size} - {1, width}:
            raise Error(
                f"{self.name} has {width} values, but {self.lower.size} lower and "
                f"{self.upper.size} upper limits"
            )
        limits = []
        ends = zip(np.resize(self.lower, width), np.resize(self.upper, width), strict=True)
        for j, (lower, upper) in enumerate(ends):
            if not lower <= upper or lower == np.inf or upper == -np.inf:
                raise Error(f"{self.name} has the limits {lower} and {upper}, which nothing meets")
            if upper < np.inf:
                limits.append(Limit(j, 1, float(upper), bool(lower == upper)))
            if -np.inf < lower < upper:
                limits.append(Limit(j, -1, float(lower), False))
        return limits

    def holds(self, x: Array) -> bool:
        values = self.function(x.copy(), *self.args) if self.matrix is None else self.matrix @ x
        return bool(np.all((self.lower <= np.ravel(values)) & (np.ravel(values) <= self.upper)))

    def formulas(self, names: list[str]) -> list[str]:
        """A linear one as tests."""
        assert self.matrix is not None
        tests = []
        for j, sign, bound, equality in self.limits(len(self.matrix)):
            terms = [f"{float(self.matrix[j, k])}*{names[k]}" for k in self.matrix[j].nonzero()[0]]
            relation = "==" if equality else "<=" if sign > 0 else ">="
            tests.append(f"{' + '.join(terms) or f'0*{names[0]}'} {relation} {bound}")
        return tests


def _one_of(given: Any, name: str, size: int) -> Constraint:
    if isinstance(given, Mapping) and given.get("type") in ("eq", "ineq") and "fun" in given:
        upper = np.array([0 if given["type"] == "eq" else np.inf])
        return Constraint(
            name, np.zeros(1), upper, None, given["fun"], tuple(given.get("args", ()))
        )
    if not hasattr(given, "lb"):
        raise TypeError(
            f"{name} is {given!r:.60}, but it must be a LinearConstraint, a NonlinearConstraint, "
            "a Bounds or a formula such as 'x[1] + x[2] <= 3'"
        )
    lower, upper = (numbers_in(end, f"a limit of {name}").ravel() for end in (given.lb, given.ub))
    if hasattr(given, "fun"):
        return Constraint(name, lower, upper, function=given.fun)
    factors = given.A if hasattr(given, "A") else np.eye(size)
    factors = factors.toarray() if hasattr(factors, "toarray") else factors
    matrix = np.atleast_2d(numbers_in(factors, f"the matrix of {name}"))
    if matrix.shape[1:] != (size,) or not np.isfinite(matrix).all():
        raise Error(
            f"{name} has a matrix of shape {matrix.shape}, but it needs {size} finite columns"
        )
    return Constraint(name, lower, upper, matrix)


def listed(given: Any) -> list[Any]:
    if isinstance(given, str | Mapping) or not hasattr(given, "__iter__"):
        return [] if given is None else [given]
    return list(given)


def formulas_in(given: list[Any]) -> list[str]:
    return [each for each in given if isinstance(each, str)]


def constraints_in(given: list[Any], size: int) -> list[Constraint]:
    """Those that are not formulas."""
    return [
        _one_of(each, f"constraints[{i}]", size)
        for i, each in enumerate(given)
        if not isinstance(each, str)
    ]
