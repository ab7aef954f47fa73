"""The peers for one objective. Each starts again if it stops with evaluations left."""

import functools
import itertools
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from harness import Floats

TARGET = 1e-8


class Finished(Exception):
    pass


@dataclass
class Task:
    """A function whose least value is 0, which keeps the score and ends the search itself."""

    function: Callable[[Floats], Any]
    size: int
    bound: float
    evaluations: int
    deadline: float = math.inf
    best: float = math.inf

    def __call__(self, points: Any) -> Floats:
        batch = np.asarray(points).reshape(-1, self.size)[: self.evaluations]
        values = np.asarray(self.function(batch), float)
        self.evaluations -= len(values)
        self.best = min(self.best, values.min())
        if self.finished:
            raise Finished
        return values

    @property
    def finished(self) -> bool:
        return self.best <= TARGET or self.evaluations == 0 or time.perf_counter() > self.deadline

    @property
    def box(self) -> list[tuple[float, float]]:
        return [(-self.bound, self.bound)] * self.size


def pycma_bipop(task: Task, seed: int) -> None:
    """As Hansen set it up for this suite, which is without bounds."""
    import cma

    random = np.random.default_rng(seed)
    cma.fmin2(
        None,
        lambda: random.uniform(-0.8, 0.8, task.size) * task.bound,
        0.4 * task.bound,
        {"seed": seed, "verbose": -9},
        parallel_objective=lambda points: task(points).tolist(),
        restarts=9,
        bipop=True,
    )


def minion(algorithm: str, task: Task, seed: int) -> None:
    import minionpy

    minionpy.Minimizer(
        lambda points: task(points).tolist(),
        task.box,
        algo=algorithm,
        maxevals=task.evaluations,
        seed=seed,
    ).optimize()


def scipy_de(task: Task, seed: int) -> None:
    from scipy.optimize import differential_evolution

    options = {"vectorized": True, "updating": "deferred", "polish": False, "tol": 1e-10}
    differential_evolution(lambda x: task(x.T), task.box, maxiter=10**6, rng=seed, **options)


PEERS: dict[str, Callable[[Task, int], None]] = {
    "pycma BIPOP": pycma_bipop,
    "Minion L-SHADE": functools.partial(minion, "LSHADE"),
    "Minion ARRDE": functools.partial(minion, "ARRDE"),
    "Minion BIPOP": functools.partial(minion, "BIPOP_aCMAES"),
    "SciPy DE": scipy_de,
}


def solve(peer: str, task: Task, seed: int) -> None:
    try:
        for attempt in itertools.count(1):
            PEERS[peer](task, 1000 * seed + attempt)
    except (Finished, RuntimeError):  # Minion turns the one into the other.
        if not task.finished:
            raise
