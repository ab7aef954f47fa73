"""Several objectives on the CPU: speed beside pagmo, and hypervolume beside pymoo."""

import itertools
import statistics
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np
import pygmo
from harness import Bench, heading, rates_row, row
from problems import DTLZ2, ZDT1, ZDT4
from throughput import pagmo_rate

PROBLEMS = {"ZDT1": ZDT1, "ZDT4": ZDT4, "DTLZ2": DTLZ2}


def front_speed(bench: Bench) -> None:
    heading("NSGA-II on ZDT1-30, evaluations/s on one core", "skerry", "pagmo", "Ratio")
    # pagmo needs seconds for one generation of the largest.
    cases = [(100, 1000, 1000), (1000, 250, 25), (10_000, 100, 2)]
    for population, generations, pagmo_generations in cases[: 1 if bench.quick else None]:
        ours, theirs = None, None
        if bench.wants("skerry"):
            ours = bench.optimize(
                5,
                ZDT1,
                algorithm="nsga2",
                device="cpu",
                threads=1,
                population=population,
                generations=generations,
            )["rate"]
        if bench.wants("pagmo"):
            algorithm = pygmo.nsga2(pagmo_generations, m=1 / 30, seed=0)
            theirs = pagmo_rate(algorithm, pygmo.zdt(1, 30), population, 3)
        rates_row(f"Population {population:,}", ours, theirs)


def volume_of(front: Any) -> float:
    """Up to 1.1 in every objective."""
    points = np.asarray(front)
    inside = points[(points < 1.1).all(axis=1)]
    reference = [1.1] * points.shape[1]
    return float(pygmo.hypervolume(inside).compute(reference)) if len(inside) else 0.0


def front_by(bench: Bench, who: str, name: str, seed: int) -> Any:
    tool, algorithm = who.split()
    evaluations = 2000 if bench.quick else 25_000
    if tool == "skerry":
        options = {} if algorithm == "default" else {"algorithm": algorithm}
        result = bench.optimize(1, PROBLEMS[name], evaluations=evaluations, seed=seed, **options)
        return [solution["objectives"] for solution in result["solutions"]]

    from pymoo.algorithms.moo import nsga2, nsga3
    from pymoo.optimize import minimize
    from pymoo.problems import get_problem
    from pymoo.util.ref_dirs import get_reference_directions

    problem = get_problem(name, n_var=12) if name == "DTLZ2" else get_problem(name)
    divisions = 12 if name == "DTLZ2" else 99
    directions = get_reference_directions("das-dennis", problem.n_obj, n_partitions=divisions)
    search = nsga2.NSGA2(100) if algorithm == "nsga2" else nsga3.NSGA3(directions, 100)
    return minimize(problem, search, ("n_eval", evaluations), seed=seed).F


def hypervolume(bench: Bench) -> None:
    heading("Hypervolume: median (least to most)", *PROBLEMS, "Most points")
    seeds = range(1 if bench.quick else 11)
    everyone = ["skerry default", "skerry nsga2", "skerry nsga3", "pymoo nsga2", "pymoo nsga3"]
    with ProcessPoolExecutor() as pool:
        for who in filter(bench.wants, everyone):
            jobs = [[pool.submit(front_by, bench, who, p, s) for s in seeds] for p in PROBLEMS]
            volumes = [[volume_of(job.result()) for job in problem] for problem in jobs]
            cells = (f"{statistics.median(v):.4f} ({min(v):.4f} to {max(v):.4f})" for v in volumes)
            row(who, *cells, max(len(job.result()) for job in itertools.chain(*jobs)))
