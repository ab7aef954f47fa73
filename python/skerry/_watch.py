"""Callbacks in either of SciPy's forms, and its `disp`."""

import inspect
from collections.abc import Callable
from typing import Any

from ._core import Answer


def _form_of(callback: Callable[..., Any]) -> Callable[[Any], Any]:
    if not callable(callback):
        raise TypeError(f"callback is {callback!r:.60}, but it must be a function")
    try:
        parameters = inspect.signature(callback).parameters
    except ValueError:  # Some functions in C have none.
        return callback
    if list(parameters) == ["intermediate_result"]:
        return lambda result: callback(intermediate_result=result)
    if list(parameters) in (["x"], ["xk"]):
        return lambda result: callback(result.x)
    if len(parameters) == 1 and "convergence" not in parameters:
        first = next(iter(parameters.values()))
        if first.kind != first.VAR_POSITIONAL:
            return callback
    # No one number says how near unlike islands are to stopping.
    return lambda result: callback(result.x, 0.0)


def watcher_of(
    callback: Callable[..., Any] | None, disp: bool, result_of: Callable[[Answer], Any]
) -> Callable[[Answer], bool]:
    """Its answer is whether to stop."""
    tell = None if callback is None else _form_of(callback)

    def watch(answer: Answer) -> bool:
        result = result_of(answer)
        result.update(success=True, status=0, stop=None, message="In progress.")
        if disp:
            best = f"{len(result.x)} points" if "knee" in result else f"f(x) = {result.fun:.10g}"
            print(f"generation {result.nit}, {result.nfev:,} evaluations: {best}", flush=True)
        try:
            return bool(tell and tell(result))
        except StopIteration:
            return True

    return watch
