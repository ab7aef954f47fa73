"""`minimize` and `pareto`."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Unpack, cast

from . import _core
from ._core import Error
from ._functions import Functions
from ._options import SCIPY_ORDER, search_options
from ._problems import Task
from ._results import OptimizeResult, ParetoResult, delivered, result_of
from ._types import Bounds, Constraints, Executor, Function, Path, SearchOptions, Workers


def minimize(
    fun: Function | Path | Mapping[str, Any],
    bounds: Bounds | None = None,
    args: Any = (),
    *,
    x0: Any = None,
    constraints: Constraints = (),
    integrality: Any = None,
    vectorized: bool = False,
    parameters: Mapping[str, Any] | None = None,
    callback: Callable[..., Any] | None = None,
    disp: bool = False,
    executor: Executor | None = None,
    workers: Workers | None = None,
    costly: bool = False,
    **options: Unpack[SearchOptions],
) -> OptimizeResult:
    """Finds the least value of a function within bounds. It needs no gradient.

    >>> minimize(lambda x: (x[0] - 1) ** 2 + abs(x[1]), [(-5, 5), (-5, 5)]).x.round(6) + 0
    array([1., 0.])

    Parameters
    ----------
    fun
        `fun(x, *args)`, a compiled function, or a formula such as "(x[1] - 1)^2", which counts
        from 1. With no bounds, a problem file: its path, its text, or a dict of its keys.
    bounds
        A (lower, upper) pair for each variable, SciPy's `Bounds`, or a dict of named variables
        such as `{"a": (0, 1), "ribs": {"integer": (1, 8)}}`.
    x0
        A point to start from, or a row for each of several.
    constraints
        SciPy's `LinearConstraint`, `NonlinearConstraint` or `Bounds`, or tests such as
        "x[1] + x[2] <= 3".
    integrality
        For each variable, whether it is a whole number.
    vectorized
        Whether Python functions take many points at once, a column for each.
    parameters
        Numbers and arrays for formulas, by name.
    callback
        `callback(intermediate_result)` sees the best so far, and stops the search by returning
        True or raising StopIteration. `disp` prints it.
    executor
        Runs Python functions, as those of `concurrent.futures` do. `workers` alone starts that
        many processes, or with -1 one for each core.
    costly
        Whether an evaluation is so dear that the search should make as few as it can.
    xp
        `torch`, `cupy` or `jax.numpy`, for vectorised functions that take and return its arrays on
        the GPU. With `device="cuda"` alone they get an object for any library's `from_dlpack`.
    **options
        `seed`, `device`, `threads`, `algorithm`, `islands`, `population`, `checkpoint` and the
        rest of `skerry optimize`. It stops by itself unless it has `max_evaluations`,
        `max_generations`, `max_time` or `patience`, and always at a `target`.

    Returns
    -------
    OptimizeResult
        With `x`, `fun`, `success`, `message`, `nfev` and `nit`. An exception or Ctrl-C during the
        search carries the best so far as its `result`.
    """
    task = Task(fun, bounds, args, x0, constraints, integrality, vectorized, parameters, options, 1)
    result = _search(task, False, callback, disp, executor, workers, costly)
    return cast(OptimizeResult, result)


def differential_evolution(
    func: Function, bounds: Bounds, args: Any = (), *more: Any, **options: Any
) -> OptimizeResult:
    """`minimize`, for a program that was written for SciPy's function of this name."""
    if len(more) > len(SCIPY_ORDER):
        raise TypeError(f"the arguments after {SCIPY_ORDER[-1]} must be given by name")
    args = () if args is None else tuple(args)
    return minimize(func, bounds, args, **dict(zip(SCIPY_ORDER, more, strict=False)), **options)


def pareto(
    fun: Function | Sequence[Function] | Path | Mapping[str, Any],
    bounds: Bounds | None = None,
    args: Any = (),
    *,
    objectives: int | None = None,
    x0: Any = None,
    constraints: Constraints = (),
    integrality: Any = None,
    vectorized: bool = False,
    parameters: Mapping[str, Any] | None = None,
    callback: Callable[..., Any] | None = None,
    disp: bool = False,
    executor: Executor | None = None,
    workers: Workers | None = None,
    costly: bool = False,
    **options: Unpack[SearchOptions],
) -> ParetoResult:
    """Finds the best trade-offs among several objectives, all to be minimised.

    `fun` is a list of functions or formulas, or one function that returns all the objectives: a
    row for each, if it is vectorised. That is called once to count them, unless `objectives` says
    how many there are. The other arguments are those of `minimize`, and `population` limits the
    size of the front.

    Returns
    -------
    ParetoResult
        With a row of `x` and of `fun` for each point. `knee` is the row that gives up least of one
        objective for another.
    """
    task = Task(
        fun, bounds, args, x0, constraints, integrality, vectorized, parameters, options, objectives
    )
    return cast(ParetoResult, _search(task, True, callback, disp, executor, workers, costly))


def _search(
    task: Task,
    front: bool,
    callback: Callable[..., Any] | None,
    disp: bool,
    executor: Executor | None,
    workers: Any,
    costly: bool,
) -> Any:
    call = _core.Call()
    to_result = partial(result_of, named=task.named, front=front)
    watch = None
    if callback is not None or disp:
        from ._watch import watcher_of

        watch = watcher_of(callback, disp, to_result)
    with contextlib.ExitStack() as stack:
        farm = None
        if executor is not None or workers not in (None, 1):
            from ._farm import farm_of

            farm = stack.enter_context(farm_of(executor, workers))
        kind: Callable[..., Functions] = Functions
        given = dict(task.options)
        if (xp := given.pop("xp", None)) is not None or given.get("device") == "cuda":
            from ._gpu_arrays import GpuFunctions

            kind = partial(GpuFunctions, xp=xp, options=given, costly=costly)
        problem = task.problem(call, farm, kind)
        if front != (problem.goals[0] > 1):
            raise Error(
                "there is only one objective, so use skerry.minimize"
                if front
                else f"there are {problem.goals[0]} objectives, so use skerry.pareto"
            )
        if costly:
            problem.set_costly()
        options = search_options(given, problem.size)
        _fit_options(options, task, executor, workers)
        result = to_result(_core.optimize(call, problem, options, watch))
    result.nfev += task.probes
    return delivered(call, result)


def _fit_options(options: dict[str, Any], task: Task, executor: object, workers: Any) -> None:
    if not task.has_python:
        if executor is not None or callable(workers):
            raise Error("an executor runs Python functions; formulas and compiled ones use threads")
        # Nothing says that a compiled function is safe on several threads, unless the caller does.
        usual = 1 if task.has_functions else None
        threads = usual if workers is None else max(0, workers)
        options["threads"] = threads if options.get("threads") is None else options["threads"]
    if task.probes and (budget := options.get("max_evaluations")) and budget > task.probes:
        options["max_evaluations"] = budget - task.probes
