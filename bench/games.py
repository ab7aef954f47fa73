"""Equilibria, beside NashOpt, SciPy and JAX."""

import importlib.util
import json
from pathlib import Path
from typing import Any

import numpy as np
import peers
from harness import ROOT, Bench, heading, ms, row

EXAMPLES = ROOT / "examples"


def nash(bench: Bench, runs: int, game: Path, *arguments: object) -> dict[str, Any]:
    return bench.median(runs, "skerry", "nash", game, "--json", *arguments)


def error_of(result: dict[str, Any], exact: Any) -> str:
    found = np.array(list(result["equilibria"][0]["profile"].values()))
    return f"{abs(found - exact).max():.0e}"


def small(bench: Bench) -> None:
    if importlib.util.find_spec("nashopt") is None:
        print("\nThe small games need NashOpt: pip install -r bench/requirements.txt")
        return
    heading(
        "Game",
        "skerry, process",
        "skerry, solve and check",
        "NashOpt, first solve",
        "NashOpt, again",
        "NashOpt's answer",
    )
    answers = json.loads((ROOT / "tests/games/answers.json").read_text())
    for name in (name for name, answer in answers.items() if answer["pure"]):
        game = (EXAMPLES if name == "tariff" else ROOT / "tests/games") / f"{name}.toml"
        ours = nash(bench, 21, game)
        profile, first, again = peers.nashopt(game)
        known = np.array([[pure[v] for v in profile] for pure in answers[name]["pure"]])
        right = np.isclose(list(profile.values()), known, rtol=1e-3, atol=1e-3).all(axis=1).any()
        row(
            name,
            ms(ours["process"]),
            ms(ours["warm"]),
            ms(first),
            ms(again),
            "right" if right else "wrong",
        )


def cournot(bench: Bench) -> None:
    heading("1,000 Cournot firms", "Solve and check", "Error")
    exact = 7001 / 1001 - (1 + np.arange(1, 1001) / 500)
    for device in bench.devices:
        ours = nash(bench, 5, EXAMPLES / "cournot1000.toml", "--device", device)
        row(
            f"skerry, {device}",
            f"{ms(ours['warm'])} (process {ms(ours['process'])})",
            error_of(ours, exact),
        )
    found, solving, checking = peers.scipy_cournot(1000, 5000)
    row(
        "SciPy",
        f"{ms(solving + checking)} (solve {ms(solving)})",
        f"{abs(found - exact).max():.0e}",
    )


def coevolution(bench: Bench) -> None:
    heading("Co-evolution, 1e9 evaluations", "Without start-up", "Error")
    shape = ["--islands", 10, "--population", 500, "--generations", 100_000]
    for device in bench.devices:
        options = ["--algorithm", "coevolution", *shape, "--device", device]
        ours = nash(bench, 5, EXAMPLES / "tariff.toml", *options)
        row(f"skerry, game file, {device}", ms(ours["warm"]), error_of(ours, [4, 6]))
        for interface, label in [("game", "payoff lambdas"), ("genome", "operator lambdas")]:
            program = "bench_lambdas_cuda" if device == "cuda" else "bench_lambdas"
            ours = bench.median(3, program, interface, device)
            row(f"skerry, {label}, {device}", ms(ours["warm"]), f"{ours['error']:.0e}")
    if peers.jax_device() != "cpu":  # There it takes a quarter of an hour.
        error, seconds = peers.jax_coevolution(10, 500, 4000, 25)
        row(f"JAX by hand, {peers.jax_device()}", ms(seconds), f"{error:.0e}")


def ripples(bench: Bench) -> None:
    heading("Ripples, 30,000 variables", "Without start-up", "Process", "Error")
    sines = np.sin(np.outer(np.arange(1, 1001), np.arange(1, 31)))
    for device in bench.devices:
        ours = nash(bench, 3, EXAMPLES / "ripples.toml", "--device", device)
        error = error_of(ours, sines + sines.mean(axis=0) * 2 / 3)
        row(f"skerry, {device}", ms(ours["warm"]), ms(ours["process"]), error)
