"""One of the caller's Python functions, and what it must return."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ._core import Error
from ._types import Array


class Callee(NamedTuple):
    role: str
    function: Callable[..., Any]
    args: tuple[Any, ...]
    vectorized: bool
    width: int = 1
    # Whether an ArithmeticError or a ValueError at a point only means that it is undefined there.
    excuses: Callable[[Array, Exception], bool] | None = None

    def coerce(self, value: Any, shape: tuple[int, ...]) -> Array:
        """`shape` is (width,) for a point, and (width, points) for a batch."""
        array = self.numbers_in(value)
        if array.size == math.prod(shape) and (
            len(shape) == 1 or [n for n in array.shape if n != 1] == [n for n in shape if n != 1]
        ):
            return array.reshape(shape)
        raise self.misshapen(array.shape, shape)

    def misshapen(self, given: tuple[int, ...], shape: tuple[int, ...]) -> Error:
        if len(shape) == 1:
            wanted = "one number" if self.width == 1 else f"{self.width} numbers"
        else:
            wanted = f"shape {shape[self.width == 1 :]}, as x has a column for each point"
        return Error(f"{self.role} returned shape {given}, but it must return {wanted}")

    def measured(self, x: Array, *member: int) -> "Callee":
        """With the width that it turns out to have at a point."""
        value = self.function(
            x[:, None].copy() if self.vectorized else x.copy(), *member, *self.args
        )
        return self._replace(width=self.numbers_in(value).size)

    def at(self, points: Array) -> Array:
        """A row of results for each row of `points`."""
        if self.vectorized:
            value = self.function(points.T.copy(), *self.args)
            return self.coerce(value, (self.width, len(points))).T
        return np.array([self.coerce(self._at(x), (self.width,)) for x in points])

    def _at(self, x: Array) -> Any:
        try:
            return self.function(x.copy(), *self.args)
        except (ArithmeticError, ValueError) as error:
            if self.excuses is None or not self.excuses(x, error):
                raise
            return np.full(self.width, np.nan)

    def numbers_in(self, value: Any) -> Array:
        try:
            masked = hasattr(value, "filled") and hasattr(value, "mask")
            array = np.where(value.mask, np.nan, value.data) if masked else np.asarray(value)
            if array.dtype == object:
                array = np.reshape([float(entry) for entry in array.flat], array.shape)
            return array.astype(float, order="C", casting="same_kind")
        except (TypeError, ValueError) as error:
            raise TypeError(
                f"{self.role} returned {value!r:.60}, but it must return real numbers"
            ) from error
