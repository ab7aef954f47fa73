"""Times skerry beside its peers, and prints the tables of docs/performance.md.

usage: run.py [--bin FOLDER] [small] [cournot] [coevolution] [ripples]
"""

import argparse
import importlib.util
import json
import os
import statistics
import subprocess
from pathlib import Path
from typing import Any

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # The GPU is shared with skerry.

import numpy as np
import peers

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = ROOT / "examples"


class Skerry:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        probe = self.run("skerry", "nash", EXAMPLES / "tariff.toml", "--device", "cuda")
        self.devices = ["cpu", "cuda"] if probe.returncode == 0 else ["cpu"]

    def run(self, program: str, *arguments: object) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run([self.folder / program, *map(str, arguments)], capture_output=True)

    def median(self, runs: int, program: str, *arguments: object) -> dict[str, Any]:
        """The last result, with the median `process` time and `warm` time, which omits start-up."""
        timings = [peers.timed(lambda: self.run(program, *arguments)) for _ in range(runs)]
        results = [json.loads(done.stdout) for done, _ in timings]
        warm = statistics.median(r["seconds"] - r["startup_seconds"] for r in results)
        process = statistics.median(seconds for _, seconds in timings)
        return {**results[-1], "warm": warm, "process": process}

    def nash(self, runs: int, game: Path, *arguments: object) -> dict[str, Any]:
        return self.median(runs, "skerry", "nash", game, "--json", *arguments)


def ms(seconds: float) -> str:
    return f"{seconds * 1e3:,.{1 if seconds < 0.1 else 0}f} ms"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def error_of(result: dict[str, Any], exact: Any) -> str:
    found = np.array(list(result["equilibria"][0]["profile"].values()))
    return f"{abs(found - exact).max():.0e}"


def small(skerry: Skerry) -> None:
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
        ours = skerry.nash(21, game)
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


def cournot(skerry: Skerry) -> None:
    heading("1,000 Cournot firms", "Solve and check", "Error")
    exact = 7001 / 1001 - (1 + np.arange(1, 1001) / 500)
    for device in skerry.devices:
        ours = skerry.nash(5, EXAMPLES / "cournot1000.toml", "--device", device)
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


def coevolution(skerry: Skerry) -> None:
    heading("Co-evolution, 1e9 evaluations", "Without start-up", "Error")
    shape = ["--islands", 10, "--population", 500, "--generations", 100_000]
    for device in skerry.devices:
        options = ["--algorithm", "coevolution", *shape, "--device", device]
        ours = skerry.nash(5, EXAMPLES / "tariff.toml", *options)
        row(f"skerry, game file, {device}", ms(ours["warm"]), error_of(ours, [4, 6]))
        for interface, label in [("game", "payoff lambdas"), ("genome", "operator lambdas")]:
            program = "bench_lambdas_cuda" if device == "cuda" else "bench_lambdas"
            ours = skerry.median(3, program, interface, device)
            row(f"skerry, {label}, {device}", ms(ours["warm"]), f"{ours['error']:.0e}")
    if peers.jax_device() != "cpu":  # There it takes a quarter of an hour.
        error, seconds = peers.jax_coevolution(10, 500, 4000, 25)
        row(f"JAX by hand, {peers.jax_device()}", ms(seconds), f"{error:.0e}")


def ripples(skerry: Skerry) -> None:
    heading("Ripples, 30,000 variables", "Without start-up", "Process", "Error")
    sines = np.sin(np.outer(np.arange(1, 1001), np.arange(1, 31)))
    for device in skerry.devices:
        ours = skerry.nash(3, EXAMPLES / "ripples.toml", "--device", device)
        error = error_of(ours, sines + sines.mean(axis=0) * 2 / 3)
        row(f"skerry, {device}", ms(ours["warm"]), ms(ours["process"]), error)


def main() -> None:
    tables = {table.__name__: table for table in (small, cournot, coevolution, ripples)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin")
    parser.add_argument("tables", nargs="*", default=list(tables))
    arguments = parser.parse_args()
    skerry = Skerry(arguments.bin.resolve())
    print(f"{len(os.sched_getaffinity(0))} cores; JAX runs on {peers.jax_device()}")
    for name in arguments.tables:
        tables[name](skerry)


if __name__ == "__main__":
    main()
