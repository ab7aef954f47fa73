"""Evaluations per second on the CPU, beside pagmo with its own C++ problems."""

import statistics
from typing import Any

import pygmo
from harness import Bench, heading, rates_row, timed
from problems import FUNCTIONS

SIZE = 30
POPULATION = 128


def pagmo_rate(algorithm: Any, problem: Any, size: int, runs: int) -> float:
    start = pygmo.population(problem, size, seed=0)
    evolve = pygmo.algorithm(algorithm).evolve
    results = [timed(lambda: evolve(start)) for _ in range(runs)]
    return float(statistics.median((p.problem.get_fevals() - size) / t for p, t in results))


def fastest_pagmo(algorithm: str, problem: Any, generations: int) -> tuple[float, str]:
    """It tries each of pagmo's variants, and times the fastest afresh."""
    options = {"gen": generations, "ftol": 0, "xtol": 0, "seed": 0}
    if algorithm == "cmaes":
        variants = {"cmaes": pygmo.cmaes(**options)}
    else:
        variants = {
            f"{kind.__name__}, variant {variant}": kind(variant=variant, **options)
            for kind, count in [(pygmo.de, 10), (pygmo.sade, 18)]
            for variant in range(1, count + 1)
        }
    name = max(variants, key=lambda name: pagmo_rate(variants[name], problem, POPULATION, 1))
    return pagmo_rate(variants[name], problem, POPULATION, 5), name


def one_core(bench: Bench) -> None:
    heading("Evaluations/s on one core", "skerry", "pagmo", "Ratio", "pagmo's fastest")
    for algorithm, generations in [("de", 2000), ("cmaes", 300)]:
        generations //= 20 if bench.quick else 1
        for name in ("Rastrigin", "Rosenbrock"):
            ours, theirs, variant = None, None, ""
            if bench.wants("skerry"):
                ours = bench.optimize(
                    9,
                    FUNCTIONS[name].file(SIZE),
                    algorithm=algorithm,
                    device="cpu",
                    threads=1,
                    islands=1,
                    population=POPULATION,
                    evaluations=generations * POPULATION,
                )["rate"]
            if bench.wants("pagmo"):
                problem = getattr(pygmo, name.lower())(SIZE)
                theirs, variant = fastest_pagmo(algorithm, problem, generations)
            rates_row(f"{algorithm}, {name}-{SIZE}", ours, theirs, variant)


def two_threads(bench: Bench) -> None:
    if not bench.wants("skerry"):
        return
    heading("Evaluations/s on 8 islands", "Two threads", "One thread", "Ratio")
    for algorithm, generations in [("de", 10_000), ("cmaes", 500)]:
        for name in ("Rastrigin", "Rosenbrock"):
            two, one = (
                bench.optimize(
                    5,
                    FUNCTIONS[name].file(SIZE),
                    algorithm=algorithm,
                    device="cpu",
                    threads=threads,
                    islands=8,
                    population=POPULATION,
                    generations=generations // (20 if bench.quick else 1),
                )["rate"]
                for threads in (2, 1)
            )
            rates_row(f"{algorithm}, {name}-{SIZE}", two, one)
