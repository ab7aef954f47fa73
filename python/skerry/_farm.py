"""Evaluations on an executor. Who does which, and when, changes no result."""

import contextlib
import math
import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ._callee import Callee
from ._core import Error
from ._functions import Farm
from ._types import Array, Executor

# Long beside what a scheduler takes for a task, and short beside what a person notices.
_SECONDS_IN_A_TASK = 0.1


def _evaluate(callees: list[Callee], points: Array) -> tuple[Array, float]:
    """A worker's task. It also returns the seconds that it took."""
    start = time.perf_counter()
    batches = [points] if callees[0].vectorized else points[:, None]
    rows = [np.hstack([callee.at(batch) for callee in callees]) for batch in batches]
    return np.vstack(rows), time.perf_counter() - start


class _Farm:
    def __init__(self, pool: Any, workers: int, callees: list[Callee]) -> None:
        """`pool` is an executor, or a function like `map`."""
        self._pool = pool
        self._workers = workers
        self._task = partial(_evaluate, callees)
        self._seconds_each = 0.0 if callees[0].vectorized else math.inf

    def __call__(
        self, points: Array, results: Array, done: Array, halted: Callable[[], bool]
    ) -> None:
        todo = np.flatnonzero(done == 0)
        if todo.size == 0:
            return
        rounds = self._seconds_each * todo.size / self._workers / _SECONDS_IN_A_TASK
        tasks = self._workers * max(1, math.ceil(min(rounds, todo.size)))
        shares = np.array_split(todo, min(tasks, todo.size))
        seconds = 0.0

        def keep(share: Any, reply: tuple[Array, float]) -> bool:
            """Returns whether to go on."""
            nonlocal seconds
            results[share] = reply[0]
            done[share] = 1
            seconds += reply[1]
            return not halted()

        if hasattr(self._pool, "submit"):
            self._submit(points, shares, keep)
        else:
            replies = self._pool(self._task, [points[share] for share in shares])
            for share, reply in zip(shares, replies, strict=True):
                if not keep(share, reply):
                    break
        if self._seconds_each > 0:
            self._seconds_each = seconds / todo.size

    def _submit(self, points: Array, shares: list[Any], keep: Callable[[Any, Any], bool]) -> None:
        pending: dict[Any, Any] = {}
        try:
            for share in shares:
                pending[self._pool.submit(self._task, points[share])] = share
            for future, share in list(pending.items()):
                reply = future.result()
                del pending[future]
                if not keep(share, reply):
                    break
        finally:
            for future, share in pending.items():
                if not future.cancel() and future.done() and future.exception() is None:
                    keep(share, future.result())


@contextlib.contextmanager
def farm_of(executor: Executor | None, workers: Any) -> Iterator[Farm]:
    """`workers` is as in SciPy. Beside an executor, it says how many that has."""
    cores = len(os.sched_getaffinity(0))
    if callable(workers):
        if executor is not None:
            raise Error("give either an executor, or a function like map as workers")
        yield partial(_Farm, workers, cores)
        return
    if workers is not None and not (hasattr(workers, "__index__") and workers >= -1 and workers):
        raise Error(f"workers is {workers!r}, but it must be a count, -1 or a function like map")
    count = cores if workers in (None, -1) else workers
    if executor is None:
        from concurrent.futures import ProcessPoolExecutor

        with ProcessPoolExecutor(count) as processes:
            yield partial(_Farm, processes, count)
        return
    if hasattr(executor, "get_executor"):  # A Dask client.
        count = workers or max(1, sum(executor.nthreads().values()))  # type: ignore[attr-defined]
        executor = executor.get_executor(pure=False)
    if not hasattr(executor, "submit"):
        raise TypeError(f"executor is {executor!r:.60}, but it must be like concurrent.futures'")
    yield partial(_Farm, executor, workers or getattr(executor, "_max_workers", count))
