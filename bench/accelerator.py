"""Whole searches on the GPU, beside compiled EvoX. Neither side's start-up or compiling counts."""

import statistics
from collections.abc import Callable
from typing import Any

import evox
import torch
from evox.problems.numerical.basic import rastrigin_func
from harness import Bench, heading, rates_row, timed
from problems import FUNCTIONS, ZDT1

RASTRIGIN = FUNCTIONS["Rastrigin"]


def evox_rate(algorithm: Any, evaluate: Callable[[Any], Any]) -> float:
    problem = evox.core.Problem()
    problem.evaluate = evaluate
    workflow = evox.workflows.StdWorkflow(algorithm, problem)
    workflow.init_step()
    torch.compiler.reset()  # Or it would compile for shapes in general, which runs slower.
    step = evox.compile(workflow.step)

    def seconds_for(steps: int) -> float:
        def work() -> None:
            for _ in range(steps):
                step()
            torch.cuda.synchronize()

        return timed(work)[1]

    seconds_for(3)
    steps = max(5, round(0.2 / seconds_for(3) * 3))
    seconds = statistics.median(seconds_for(steps) for _ in range(3))
    return float(algorithm.pop_size * steps / seconds)


def evox_de(population: int, n: int) -> float:
    lower, upper = (torch.full((n,), bound) for bound in RASTRIGIN.bounds)
    algorithm = evox.algorithms.DE(population, lower, upper)
    return evox_rate(algorithm, rastrigin_func)


def evox_zdt1(x: Any) -> Any:
    g = 1 + 9 * x[:, 1:].mean(1)
    return torch.stack([x[:, 0], g * (1 - torch.sqrt(x[:, 0] / g))], 1)


def begin(bench: Bench, title: str) -> bool:
    if not torch.cuda.is_available():
        print(f"\n{title}: there is no GPU")
        return False
    torch.set_default_device("cuda")
    heading(f"{title}, evaluations/s on {torch.cuda.get_device_name()}", "skerry", "EvoX", "Ratio")
    return True


def skerry_rate(bench: Bench, problem: str, **options: object) -> float | None:
    if not bench.wants("skerry"):
        return None
    return float(bench.optimize(1 if bench.quick else 3, problem, device="cuda", **options)["rate"])


def gpu_de(bench: Bench) -> None:
    if not begin(bench, "DE on Rastrigin-32 in single precision"):
        return
    million = 1 << 20
    theirs = evox_de(million, 32) if bench.wants("EvoX") else None
    for islands, generations in [(8192, 5000), (1, 2000)]:
        ours = skerry_rate(
            bench,
            RASTRIGIN.file(32),
            algorithm="de",
            precision="single",
            islands=islands,
            population=million // islands,
            generations=generations,
        )
        rates_row(f"{islands:,} x {million // islands:,}", ours, theirs)


def gpu_wide(bench: Bench) -> None:
    if not begin(bench, "DE on Rastrigin-1000 in single precision"):
        return
    for population, generations in [(1000, 10_000), (10_000, 4000), (100_000, 500)]:
        ours = skerry_rate(
            bench,
            RASTRIGIN.file(1000),
            algorithm="de",
            precision="single",
            islands=1,
            population=population,
            generations=generations,
        )
        theirs = evox_de(population, 1000) if bench.wants("EvoX") else None
        rates_row(f"Population {population:,}", ours, theirs)


def gpu_nsga2(bench: Bench) -> None:
    if not begin(bench, "NSGA-II on ZDT1-30, population 10,000"):
        return
    theirs = None
    if bench.wants("EvoX"):
        algorithm = evox.algorithms.NSGA2(10_000, 2, torch.zeros(30), torch.ones(30))
        theirs = evox_rate(algorithm, evox_zdt1)
    for precision in ("single", "double"):
        options = {"population": 10_000, "generations": 250, "precision": precision}
        ours = skerry_rate(bench, ZDT1, algorithm="nsga2", **options)
        rates_row(f"skerry in {precision} precision", ours, theirs)
