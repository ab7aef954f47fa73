"""Sweeps, beside the same games' first-order conditions in JAX and SciPy."""

import json
import statistics
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from harness import ROOT, Bench, Floats, heading, ms, row, timed

OLIGOPOLY = ROOT / "examples/oligopoly.toml"

COURNOT = """[parameters]
a = 100
[players.firm]
count = {n}
variables = {{ q = [0, 100] }}
maximize = "q[me]*({price} - 40*me/{n})"
"""
KINKS = (ROOT / "tests/games/kinks.toml").read_text().replace("y - 1", "y - a")


def measure(bench: Bench, game: Path, axes: list[str], device: str) -> tuple[float, float]:
    """The median seconds to solve and check, without start-up, and of a process that writes CSV."""
    command = [str(bench.folder / "skerry"), "nash", str(game), "--device", device]
    command += [f"--sweep={axis}" for axis in axes]
    out = bench.scratch / "sweep.out"

    def process(*more: str) -> float:
        with out.open("wb") as file:
            return timed(lambda: subprocess.run([*command, *more], stdout=file, check=True))[1]

    def warm() -> float:
        process("--json")
        with out.open() as file:
            summary = json.loads(file.readline() + "]}")
        return float(summary["seconds"] - summary["startup_seconds"])

    runs = range(1 if bench.quick else 3)
    return statistics.median(warm() for _ in runs), statistics.median(process() for _ in runs)


def slopes(xp: Any, q: Any, tax: Any) -> Any:
    """Of the oligopoly's payoffs, derived by hand."""
    cost, returns = xp.array([10, 8, 6, 4, 2]), xp.array([1.2, 1.1, 1.0, 0.9, 0.8])
    price = (5000 / q.sum()) ** (1 / 1.1)
    return price * (1 - q / q.sum() / 1.1) - cost - tax - (q / 5) ** (1 / returns)


def with_scipy(taxes: Floats) -> tuple[Floats, float]:
    from scipy.optimize import root

    def solve() -> Floats:
        found = [np.full(5, 40.0)]
        for tax in taxes:
            found.append(root(lambda q, t: slopes(np, q, t), found[-1], (tax,)).x)
        return np.array(found[1:])

    return timed(solve)


def with_jax(taxes: Floats) -> tuple[Floats, float]:
    """Six steps of Newton's method on all games at once."""
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)

    def newton(tax: Any) -> Any:
        def step(_: int, q: Any) -> Any:
            rates = jax.jacfwd(lambda at: slopes(jnp, at, tax))(q)
            return q - jnp.linalg.solve(rates, slopes(jnp, q, tax))

        return jax.lax.fori_loop(0, 6, step, jnp.full(5, 25.0))

    solve = jax.jit(jax.vmap(newton))
    return min((timed(lambda: np.array(solve(taxes))) for _ in range(5)), key=lambda run: run[1])


def sweep(bench: Bench) -> None:
    def written(name: str, text: str) -> Path:
        (bench.scratch / name).write_text(text)
        return bench.scratch / name

    def cournot(n: int, price: str) -> Path:
        total = f"sum(j in 1..{n}, q[j])"
        return written(f"cournot{n}.toml", COURNOT.format(n=n, price=price.format(total)))

    steps, side = (100, 30) if bench.quick else (10_000, 1000)
    thirty = cournot(30, "a*exp(-{}/100)")
    cases = [
        ("`oligopoly`", OLIGOPOLY, [f"tax=0:10:{steps}"]),
        ("The same, 100 x 100", OLIGOPOLY, ["tax=0:10:100", "elasticity=1:1.5:100"]),
        ("The same, 1,000 x 1,000", OLIGOPOLY, [f"tax=0:10:{side}", f"elasticity=1:1.5:{side}"]),
        ("5 linear Cournot firms", cournot(5, "a - {}"), [f"a=20:200:{steps}"]),
        ("30 firms, exponential demand", thirty, [f"a=50:500:{steps}"]),
        ("The same, 300,000 games", thirty, [f"a=50:500:{30 * steps}"]),
        ("`river`", ROOT / "examples/river.toml", [f"linear[1]=0:2:{steps}"]),
        ("`market`", ROOT / "examples/market.toml", [f"capacity[1]=0:40:{steps}"]),
        ("`kinks`", written("kinks.toml", KINKS + "[parameters]\na = 1"), [f"a=-2:2:{steps}"]),
    ]
    heading("Sweep", "Device", "Solve and check", "Process")
    for label, game, axes in cases:
        for device in bench.devices:
            row(label, device, *map(ms, measure(bench, game, axes, device)))

    heading("`oligopoly`, with no check", "Solve", "Distance from skerry")
    ours = bench.median(1, "skerry", "nash", OLIGOPOLY, "--json", f"--sweep=tax=0:10:{steps}")
    profiles = np.array([game["profile"]["q"] for game in ours["sweep"]])
    for name, peer in [("SciPy", with_scipy), ("JAX", with_jax)]:
        if bench.wants(name):
            found, seconds = peer(np.linspace(0, 10, steps))
            row(name, ms(seconds), f"{abs(found - profiles).max():.0e}")
