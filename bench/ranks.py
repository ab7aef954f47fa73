"""One thread, a thread for each core, and a rank for each core, on the same search."""

import json
import os
import shutil
import subprocess
from collections.abc import Callable
from typing import Any

from harness import CORES, Bench, heading, row, timed
from problems import FUNCTIONS

BOX = "[variables]\nx = { bounds = [-5, 5], size = 4 }\n"
DEAR_SECONDS = 0.01


def sleeper(microseconds: int) -> str:
    return f'command = ["sh", "-c", "echo 1; exec sleep {microseconds / 1e6}"]\n{BOX}'


def busy_program(turns: int) -> str:
    program = f"BEGIN {{ for (k = 0; k < {turns}; k++) s += sin(k); print s }}"
    return f'command = ["awk", "{program}"]\n{BOX}'


def long_formula(terms: int) -> str:
    term = f"(x[1]*sin(k/{terms}*x[2]) + x[3]*cos(k/{terms}*x[4]) - 1)^2"
    return f'minimize = "sum(k in 1..{terms}, {term})"\n{BOX}'


def search(bench: Bench, count: int, problem: str, options: str) -> dict[str, Any]:
    """On `count` ranks, or with no launcher for 0. `process` is the whole time, mpirun's too."""
    path = bench.scratch / "ranks.toml"
    path.write_text(problem)
    launcher = ["mpirun", "--bind-to", "core", "-n", str(count)] if count else []
    command = [*launcher, str(bench.folder / "skerry"), "optimize", str(path), "--json", "--quiet"]
    root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    output, seconds = timed(
        lambda: subprocess.check_output([*command, *options.split()], env=os.environ | root)
    )
    result = json.loads(output)
    return {**result, "warm": result["seconds"] - result["startup_seconds"], "process": seconds}


def dear(bench: Bench, problem: Callable[[int], str], size: int) -> str:
    """The problem at the size for which an evaluation takes 10 ms, with any program's start."""
    for _ in range(3):
        probe = "--algorithm de --population 32 --generations 0 --threads 1 --device cpu"
        size = round(size * DEAR_SECONDS * 32 / search(bench, 0, problem(size), probe)["warm"])
    return problem(size)


def ranks(bench: Bench) -> None:
    if not shutil.which("mpirun"):
        return
    scale = 10 if bench.quick else 1
    de = "--algorithm de --population 128 --generations"
    cheap = FUNCTIONS["Rastrigin"].file(30)
    cases = {
        "10 ms program, asleep": (dear(bench, sleeper, 8000), f"{de} {9 // scale}"),
        "10 ms program, busy": (dear(bench, busy_program, 200_000), f"{de} {9 // scale}"),
        "10 ms formula": (
            dear(bench, long_formula, 500_000),
            # A thread needs 32 candidates to fill its vector lanes.
            f"--algorithm de --population {32 * CORES} --generations {3 // scale}",
        ),
        "de, Rastrigin-30": (cheap, f"--islands 64 {de} {10_000 // scale}"),
        "cmaes, Rastrigin-30": (
            cheap,
            f"--islands 64 --algorithm cmaes --population 128 --generations {1000 // scale}",
        ),
        "auto, Rastrigin-30": (cheap, f"--islands 16 --evaluations {10_000_000 // scale}"),
    }
    heading("Search", "One thread", f"{CORES} threads", f"{CORES} ranks", "With mpirun's start")
    for name, (problem, options) in cases.items():
        if not bench.wants(name):
            continue
        one, threads, many = (
            search(bench, count, problem, f"{options} --device cpu --threads {each}")
            for count, each in [(0, 1), (0, CORES), (CORES, 1)]
        )
        assert one["solutions"] == threads["solutions"] == many["solutions"]
        gains = (f"{one['seconds'] / result['seconds']:.1f}x" for result in (threads, many))
        row(name, f"{one['seconds']:.1f} s", *gains, f"{one['process'] / many['process']:.1f}x")


def gpu_ranks(bench: Bench) -> None:
    if not shutil.which("mpirun") or "cuda" not in bench.devices:
        return
    problem = FUNCTIONS["Rastrigin"].file(32)
    options = "--algorithm de --islands 8192 --population 128 --precision single --device cuda"
    options += f" --generations {500 if bench.quick else 10_000}"
    heading("Ranks on this machine's GPUs", "Evaluations/s")
    results = {
        count: search(bench, count, problem, options) for count in (1, 2, 4) if count <= CORES
    }
    for count, result in results.items():
        assert result["solutions"] == results[1]["solutions"]
        row(count, f"{result['evaluations'] / result['warm']:.2e}")
