"""COCO's bbob suite: the share of targets that each optimiser reaches on a fixed budget."""

import ctypes
import functools
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import cocoex
import numpy as np
from harness import Bench, heading, row
from solvers import PEERS, Finished, Task, solve

TARGETS = np.logspace(2, -8, 51)
GROUPS = {"f1-5": (0, 5), "f6-9": (5, 9), "f10-14": (9, 14), "f15-19": (14, 19), "f20-24": (19, 24)}


def skerry(bench: Bench, task: Task, seed: int) -> None:
    def evaluate(points: Any, count: int, values: Any) -> bool:
        try:
            found = task(np.ctypeslib.as_array(points, (count, task.size)))
        except Finished:
            return False
        np.ctypeslib.as_array(values, (count,))[:] = found
        return True

    doubles = ctypes.POINTER(ctypes.c_double)
    ctypes.CDLL(str(bench.folder / "libbench_ask_tell.so")).minimize(
        task.size,
        ctypes.c_double(task.bound),
        ctypes.c_uint64(task.evaluations),
        ctypes.c_uint64(seed),
        ctypes.CFUNCTYPE(ctypes.c_bool, doubles, ctypes.c_int, doubles)(evaluate),
    )


def share(bench: Bench, who: str, size: int, case: tuple[int, int]) -> float:
    function, instance = case
    problem = cocoex.BareProblem("bbob", function, size, instance)
    least = problem.best_value()
    budget = 1000 if bench.quick else 100_000
    task = Task(lambda points: [problem(x) - least for x in points], size, 5, budget)
    if who == "skerry":
        skerry(bench, task, 100 * function + instance)
    else:
        solve(who, task, 100 * function + instance)
    return float(np.mean(task.best <= TARGETS))


def bbob(bench: Bench) -> None:
    first, last = map(int, bench.instances.split("-"))
    instances = range(first, (first if bench.quick else last) + 1)
    cases = [(function, instance) for function in range(1, 25) for instance in instances]
    heading(f"bbob, instances {bench.instances}", "Variables", "Share of targets", *GROUPS)
    with ProcessPoolExecutor() as pool:
        for size in bench.variables or [2, 5, 10, 20, 40]:
            for who in filter(bench.wants, ["skerry", *PEERS]):
                shares = pool.map(functools.partial(share, bench, who, size), cases)
                table = np.reshape(list(shares), (24, -1))
                groups = (f"{table[a:b].mean():.2f}" for a, b in GROUPS.values())
                row(who, size, f"{table.mean():.3f}", *groups)
