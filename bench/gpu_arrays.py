"""Functions of GPU arrays, beside the libraries that are written in the same arrays."""

import statistics
from collections.abc import Callable
from typing import Any

import torch
from accelerator import RASTRIGIN, evox_de, evox_rate, evox_zdt1
from harness import Bench, heading, rates_row, timed

import skerry

ISLAND = 128


def rate_of(work: Callable[[int], int]) -> float:
    """`work` makes so many generations, and returns its evaluations."""
    work(30)
    generations = max(30, round(0.25 / timed(lambda: work(30))[1] * 30))
    return statistics.median(
        evaluations / seconds
        for evaluations, seconds in (timed(lambda: work(generations)) for _ in range(3))
    )


def skerry_rate(search: Any, function: Any, bounds: Any, xp: Any, **options: Any) -> float:
    """Of whole calls, with their set-up."""
    options.update(xp=xp, vectorized=True, precision="single")
    return rate_of(lambda n: search(function, bounds, max_generations=n, **options).nfev)


def de_rate(function: Any, xp: Any, n: int, candidates: int, population: int = ISLAND) -> float:
    shape = {"islands": candidates // population, "population": population}
    return skerry_rate(skerry.minimize, function, [RASTRIGIN.bounds] * n, xp, **shape)


def compiled(function: Any) -> Any:
    torch.compiler.reset()  # Or it would compile for shapes in general, which runs slower.
    return torch.compile(function)


def begin(title: str, *columns: str) -> bool:
    if not torch.cuda.is_available():
        print(f"\n{title}: there is no GPU")
        return False
    torch.set_default_device("cpu")
    heading(f"{title}, evaluations/s on {torch.cuda.get_device_name()}", "skerry", *columns)
    return True


def torch_arrays(bench: Bench) -> None:
    import evox
    from evox.problems.numerical.basic import rastrigin_func

    def rastrigin(x: Any) -> Any:
        return rastrigin_func(x.T)

    if not begin("PyTorch", "EvoX", "Ratio", "skerry, one population", "skerry, not compiled"):
        return
    sizes = [(32, 1 << 10), (32, 1 << 15), (32, 1 << 20), (1000, 1 << 10), (1000, 1 << 16)]
    for n, candidates in sizes[:1] if bench.quick else sizes:
        function = compiled(rastrigin)
        ours = de_rate(function, torch, n, candidates)
        others = de_rate(function, torch, n, candidates, candidates)
        eager = de_rate(rastrigin, torch, n, candidates)
        with torch.device("cuda"):
            theirs = evox_de(candidates, n) if bench.wants("EvoX") else None
        label = f"DE, Rastrigin-{n}, {candidates:,} candidates"
        rates_row(label, ours, theirs, f"{others:.2e}", f"{eager:.2e}")

    options = {"objectives": 2, "algorithm": "nsga2", "population": 10_000}
    function = compiled(lambda x: evox_zdt1(x.T).T)
    ours = skerry_rate(skerry.pareto, function, [(0, 1)] * 30, torch, **options)
    theirs = None
    if bench.wants("EvoX"):
        with torch.device("cuda"):
            algorithm = evox.algorithms.NSGA2(10_000, 2, torch.zeros(30), torch.ones(30))
            theirs = evox_rate(algorithm, evox_zdt1)
    rates_row("NSGA-II, ZDT1-30, 10,000 candidates", ours, theirs, "", "")


def jax_arrays(bench: Bench) -> None:
    import jax
    import jax.numpy as jnp

    def rastrigin(x: Any, axis: int = 0) -> Any:
        return (x**2 - 10 * jnp.cos(2 * jnp.pi * x) + 10).sum(axis)

    def evosax_rate(n: int, candidates: int) -> float:
        """Its whole loop is compiled, so Python has no part in it."""
        from evosax.algorithms import DifferentialEvolution

        lower, upper = RASTRIGIN.bounds
        de = DifferentialEvolution(candidates, jnp.zeros(n))
        key, params = jax.random.key(0), de.default_params
        x = jax.random.uniform(key, (candidates, n), minval=lower, maxval=upper)
        start = de.init(key, x, rastrigin(x, 1), params)

        def step(generation: Any, state: Any) -> Any:
            ask, tell = jax.random.split(jax.random.fold_in(key, generation))
            x, state = de.ask(ask, state, params)
            return de.tell(tell, x, rastrigin(x, 1), state, params)[0]

        ten = jax.jit(
            lambda first, state: jax.lax.fori_loop(0, 10, lambda i, s: step(first + i, s), state)
        )

        def work(generations: int) -> int:
            state = start
            for first in range(0, generations, 10):
                state = ten(first, state)
            jax.block_until_ready(state)
            return 10 * len(range(0, generations, 10)) * candidates

        return rate_of(work)

    if not begin("JAX", "evosax", "Ratio"):
        return
    sizes = [(32, 1 << 7), (32, 1 << 10), (32, 1 << 13), (1000, 1 << 10)]
    for n, candidates in sizes[:1] if bench.quick else sizes:
        ours = de_rate(jax.jit(rastrigin), jnp, n, candidates)
        theirs = evosax_rate(n, candidates) if bench.wants("evosax") else None
        rates_row(f"DE, Rastrigin-{n}, {candidates:,} candidates", ours, theirs)
