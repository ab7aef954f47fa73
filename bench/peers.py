"""The other tools for games, each given a problem in the form that suits it best."""

import functools
import re
import tomllib
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from harness import Floats, timed
from scipy import optimize

jax.config.update("jax_enable_x64", True)


def jax_function(text: str, names: list[str], parameters: dict[str, float]) -> Any:
    """A formula as a function of the profile. It reads only this project's own games."""
    code = compile(re.sub(r"\bif\(", "where(", text.replace("^", "**")), "payoff", "eval")
    scope = {**vars(jnp), "min": jnp.minimum, "max": jnp.maximum, **parameters}
    return lambda x: eval(code, {**scope, **dict(zip(names, x, strict=True))})


def nashopt(path: Path) -> tuple[dict[str, float], float, float]:
    """NashOpt's default method from the centre: its answer, first time and best later time."""
    from nashopt import GNEP

    game = tomllib.loads(path.read_text())
    players = list(game["players"].values())
    bounds = {name: pair for player in players for name, pair in player["variables"].items()}
    lower, upper = np.array(list(bounds.values()), float).T
    read = functools.partial(
        jax_function, names=list(bounds), parameters=game.get("parameters", {})
    )
    costs = [read(p["minimize"] if "minimize" in p else f"-({p['maximize']})") for p in players]
    tests = game.get("shared_constraints", []) + [
        c for p in players for c in p.get("constraints", [])
    ]
    sides = [re.split("(<=|>=)", test) for test in tests]
    amounts = [read(f"{1 if sign == '<=' else -1}*(({a}) - ({b}))") for a, sign, b in sides]
    limits = {
        "g": lambda x: jnp.array([g(x) for g in amounts]),
        "ng": len(amounts),
        "variational": True,
    }
    sizes = [len(player["variables"]) for player in players]
    problem, building = timed(
        lambda: GNEP(sizes, costs, lb=lower, ub=upper, **(limits if tests else {}))
    )
    runs = [timed(lambda: problem.solve((lower + upper) / 2, verbose=0)) for _ in range(6)]
    answer = np.clip(np.nan_to_num(runs[0][0].x), lower, upper)
    profile = dict(zip(bounds, answer.tolist(), strict=True))
    return profile, building + runs[0][1], min(seconds for _, seconds in runs[1:])


def scipy_cournot(firms: int, demand: float) -> tuple[Floats, float, float]:
    """A root of the conditions, derived by hand, and then a global search for each firm."""
    costs = 1 + 2 * np.arange(1, firms + 1) / firms

    def conditions(q: Floats) -> Floats:
        slopes: Floats = demand - q.sum() - q - costs
        return slopes

    def loss(q: Floats, margin: float) -> Floats:
        losses: Floats = -q[0] * (margin - q[0])
        return losses

    def check() -> None:
        for margin in demand - (root.x.sum() - root.x) - costs:
            optimize.differential_evolution(
                loss, [(0, 50)], (margin,), vectorized=True, updating="deferred", rng=0
            )

    root, solving = timed(lambda: optimize.root(conditions, np.full(firms, 25.0), method="krylov"))
    return root.x, solving, timed(check)[1]


def jax_coevolution(
    islands: int, population: int, epochs: int, interval: int
) -> tuple[float, float]:
    """The tariff game's plain co-evolution by hand, as one compiled scan: its error and time.

    Parents win tournaments of two, which costs JAX less than a knock-out's nine rounds would.
    """
    shape = (2, islands, population)
    margins = jnp.array([2.0, 8.0])[:, None, None]

    def best_of(t: Any, fitness: Any) -> Any:
        return jnp.take_along_axis(t, fitness.argmax(-1, keepdims=True), -1)

    def generation(rivals: Any, t: Any, key: Any) -> tuple[Any, None]:
        fitness = -t * (t - rivals - margins)
        draws = jax.random.uniform(key, (5, *shape), jnp.float32)
        other, mate = (draws[:2] * population).astype(jnp.int32)
        wins = fitness >= jnp.take_along_axis(fitness, other, -1)
        pool = jnp.where(wins, t, jnp.take_along_axis(t, other, -1))
        child = pool + (2 * draws[2] - 0.5) * (jnp.take_along_axis(pool, mate, -1) - pool)
        child += 20 * (2 * draws[3] - 1) * jnp.exp2(-40 * draws[4])
        return jnp.where(jnp.arange(population) == 0, best_of(t, fitness), child.clip(0, 20)), None

    def epoch(t: Any, key: Any) -> tuple[Any, None]:
        champions = t[..., :1]
        t = t.at[..., -1:].set(jnp.roll(champions, 1, axis=1))
        step = functools.partial(generation, champions[::-1])
        return jax.lax.scan(step, t, jax.random.split(key, interval), unroll=True)[0], None

    def evolve(key: Any) -> Any:
        start = jax.random.uniform(key, shape, maxval=20)
        return jax.lax.scan(epoch, start, jax.random.split(key, epochs))[0][:, 0, 0]

    key = jax.random.key(0)
    compiled = jax.jit(evolve).lower(key).compile()
    answer, seconds = min(
        (timed(lambda: np.asarray(compiled(key))) for _ in range(2)), key=lambda run: run[1]
    )
    return float(abs(answer - [4, 6]).max()), seconds


def jax_device() -> str:
    return str(jax.devices()[0].device_kind)
