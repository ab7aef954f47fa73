"""Running skerry, timing and printing, for every table."""

import functools
import json
import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[1]
CORES = len(os.sched_getaffinity(0))

Floats = NDArray[np.float64]
T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


@dataclass
class Bench:
    folder: Path
    scratch: Path
    who: str
    quick: bool
    variables: list[int] | None
    instances: str

    def wants(self, optimiser: str) -> bool:
        return re.search(self.who, optimiser, re.IGNORECASE) is not None

    @functools.cached_property
    def devices(self) -> list[str]:
        probe = self.run("skerry", "nash", ROOT / "examples/tariff.toml", "--device", "cuda")
        return ["cpu", "cuda"] if probe.returncode == 0 else ["cpu"]

    def run(self, program: str, *arguments: object) -> subprocess.CompletedProcess[bytes]:
        command: list[str | Path] = [self.folder / program, *map(str, arguments)]
        return subprocess.run(command, capture_output=True)

    def median(self, runs: int, program: str, *arguments: object) -> dict[str, Any]:
        """The last result, with the median `process` time and `warm` time, which omits start-up."""
        timings = [timed(lambda: self.run(program, *arguments)) for _ in range(runs)]
        if not timings[-1][0].stdout:
            raise SystemExit(timings[-1][0].stderr.decode())
        results = [json.loads(done.stdout) for done, _ in timings]
        warm = statistics.median(r["seconds"] - r["startup_seconds"] for r in results)
        process = statistics.median(seconds for _, seconds in timings)
        return {**results[-1], "warm": warm, "process": process}

    def optimize(self, runs: int, problem: str, **options: object) -> dict[str, Any]:
        """`median` for the text of a problem file, with the evaluations per second as `rate`."""
        path = self.scratch / f"{hash((problem, *options.values())):x}.toml"
        path.write_text(problem)
        flags = [f"--{name}={value}" for name, value in options.items()]
        result = self.median(runs, "skerry", "optimize", path, "--json", "--quiet", *flags)
        return {**result, "rate": result["evaluations"] / result["warm"]}


def ms(seconds: float) -> str:
    return f"{seconds * 1e3:,.{2 if seconds < 1e-3 else 1 if seconds < 0.1 else 0}f} ms"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def rates_row(label: str, ours: float | None, theirs: float | None, *more: object) -> None:
    """Two rates and their ratio. One that was not run is left blank."""
    rates = (f"{rate:.2e}" if rate else "" for rate in (ours, theirs))
    row(label, *rates, f"{ours / theirs:,.1f}x" if ours and theirs else "", *more)
