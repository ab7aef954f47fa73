"""The Python package beside SciPy's differential evolution and the command."""

import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from harness import CORES, ROOT, Bench, Floats, heading, ms, rates_row, row, timed
from scipy.optimize import differential_evolution

import skerry

ROSENBROCK = "sum(i in 1..29, 100*(x[i+1] - x[i]^2)^2 + (1 - x[i])^2)"


def rosenbrock(x: Floats) -> Any:
    return (100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2).sum(axis=0)


def least(runs: int, work: Callable[[], object]) -> float:
    return min(timed(work)[1] for _ in range(runs))


def python_overhead(bench: Bench) -> None:
    """All the time of a search, less that of calling its function in a plain loop."""

    def first(x: Floats) -> Any:
        return x[0]

    count = 2000 if bench.quick else 200_000
    heading("Variables", "auto", "de", "cmaes", "SciPy")
    for size in (2, 10, 30, 100):
        bounds, x = [(-5, 5)] * size, np.zeros(size)
        alone = least(3, lambda: [first(x) for _ in range(count)]) / count  # noqa: B023
        search = partial(skerry.minimize, first, bounds, max_evaluations=count)
        each = [least(3, partial(search, algorithm=a)) / count for a in ("auto", "de", "cmaes")]
        theirs, seconds = timed(
            partial(differential_evolution, first, bounds, maxiter=20, tol=0, polish=False, rng=0)
        )
        row(size, *(f"{(t - alone) * 1e6:.2f} µs" for t in [*each, seconds / theirs.nfev]))


def python_vectorised(bench: Bench) -> None:
    bounds, generations = [(-5, 5)] * 30, 10 if bench.quick else 1000
    scipy = partial(
        differential_evolution,
        rosenbrock,
        bounds,
        init=np.random.default_rng(0).uniform(-5, 5, (128, 30)),
        maxiter=generations - 1,
        vectorized=True,
        updating="deferred",
        tol=0,
        polish=False,
    )
    count = 128 * generations
    theirs = count / least(3, scipy)
    search = partial(skerry.minimize, rosenbrock, bounds, vectorized=True, population=128)
    heading("Algorithm", "Evaluations/s", "SciPy", "Ratio")
    for name in ("de", "auto"):
        seconds = least(3, partial(search, algorithm=name, max_evaluations=count))
        rates_row(name, count / seconds, theirs)


def python_formula(bench: Bench) -> None:
    path = bench.scratch / "rosenbrock.toml"
    path.write_text(f'minimize = "{ROSENBROCK}"\nvariables.x = {{ bounds = [-5, 5], size = 30 }}')
    heading("Device", "Evaluations", "Python", "Command", "Its search alone", "Ratios")
    for device in bench.devices:
        islands = 1024 if device == "cuda" else 1
        for count in (10**5 * islands, (10**5 if bench.quick else 3 * 10**6) * islands):
            options: dict[str, Any] = {"algorithm": "de", "islands": islands, "device": device}
            flags = [f"--{name}={value}" for name, value in options.items()]
            flags += ["--json", f"--evaluations={count}"]
            search = partial(
                skerry.minimize, ROSENBROCK, [(-5, 5)] * 30, max_evaluations=count, **options
            )
            ours, theirs = [], []
            for _ in range(7):
                ours.append(timed(search)[1])
                theirs.append(bench.median(1, "skerry", "optimize", path, *flags))
            a = statistics.median(ours)
            b, c = (statistics.median(run[key] for run in theirs) for key in ("process", "warm"))
            row(device, f"{count:.0e}", ms(a), ms(b), ms(c), f"{a / b:.3f}, {a / c:.3f}")


def python_import(_: Bench) -> None:
    heading("After NumPy", "Time")
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    for code in ("import skerry", "from skerry import minimize", "from skerry import *"):
        script = (
            f"import numpy, time; t = time.perf_counter(); {code}; print(time.perf_counter() - t)"
        )
        command = [sys.executable, "-c", script]
        seconds = [float(subprocess.check_output(command, env=environment)) for _ in range(7)]
        row(f"`{code}`", ms(statistics.median(seconds)))


def busy(x: Floats) -> Any:
    """It burns 10 ms of processor time, so that workers need cores of their own."""
    end = time.thread_time() + 0.01
    while time.thread_time() < end:
        pass
    return rosenbrock(x)


def waiting(x: Floats) -> Any:
    time.sleep(0.01)
    return rosenbrock(x)


def python_workers(bench: Bench) -> None:
    bounds, count = [(-5, 5)] * 30, (8 if bench.quick else 256) * CORES

    def rate(fun: Callable[[Floats], Any], evaluations: int, **options: Any) -> float:
        search = partial(skerry.minimize, fun, bounds, max_evaluations=evaluations, **options)
        return evaluations / timed(search)[1]

    one = {fun.__name__: rate(fun, 128, algorithm="de") for fun in (busy, waiting)}
    heading(f"{CORES} workers", "Objective", "de", "auto")

    def measure(label: str, fun: Callable[[Floats], Any], **options: Any) -> None:
        rate(fun, 2 * CORES, algorithm="de", **options)  # Workers start, and import.
        rates = (rate(fun, count, algorithm=name, **options) for name in ("de", "auto"))
        row(label, fun.__name__, *(f"{each / one[fun.__name__]:.1f}x" for each in rates))

    with ProcessPoolExecutor(CORES) as processes:
        measure("ProcessPoolExecutor", busy, executor=processes)
    with ThreadPoolExecutor(CORES) as threads:
        measure("ThreadPoolExecutor", waiting, executor=threads)
    if bench.wants("dask"):
        from distributed import Client, LocalCluster

        cluster = LocalCluster(n_workers=CORES, threads_per_worker=1, dashboard_address=None)
        with cluster, Client(cluster) as client:
            measure("Dask", busy, executor=client)


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def python_memory(bench: Bench) -> None:
    bounds, calls = [(-5, 5)] * 30, 100 if bench.quick else 10_000
    search = partial(skerry.minimize, bounds=bounds, max_evaluations=200)
    tariff = [lambda x: -x[0] * (x[0] - x[1] - 2), lambda x: -x[1] * (x[1] - x[0] - 8)]
    kinds: dict[str, Callable[[], object]] = {
        "function": partial(search, lambda x: x[0], callback=lambda result: False),
        "vectorised": partial(search, rosenbrock, vectorized=True),
        "formula": partial(search, ROSENBROCK),
        "game file": partial(skerry.nash, ROOT / "examples/tariff.toml"),
        "game of functions": partial(
            skerry.nash, tariff, [(0, 20)] * 2, max_evaluations=100, costly=True
        ),
    }
    heading("Call", f"Growth over {calls:,} calls", "Each")
    for label, call in kinds.items():
        for _ in range(200):
            call()
        before, start = resident_megabytes(), time.perf_counter()
        for _ in range(calls):
            call()
        each = (time.perf_counter() - start) / calls
        row(label, f"{resident_megabytes() - before:.2f} MB", ms(each))


def eggholder(x: Floats) -> float:
    a, b = x[0], x[1] + 47
    return float(-b * math.sin(abs(a / 2 + b) ** 0.5) - a * math.sin(abs(a - b) ** 0.5))


def ackley(x: Floats) -> Any:
    waves = np.exp(np.cos(2 * np.pi * (x - 1)).mean())
    return 20 + np.e - 20 * np.exp(-0.2 * np.sqrt(((x - 1) ** 2).mean())) - waves


def rastrigin(x: Floats) -> Any:
    return ((x - 1.3) ** 2 + 10 - 10 * np.cos(2 * np.pi * (x - 1.3))).sum()


def griewank(x: Floats) -> Any:
    y = x - 100
    return 1 + y @ y / 4000 - np.cos(y / np.sqrt(np.arange(1, len(y) + 1))).prod()


def schwefel(x: Floats) -> Any:
    return (418.9828872724338 - x * np.sin(np.sqrt(abs(x)))).sum()


def python_defaults(bench: Bench) -> None:
    """Both with no options but a seed. A run succeeds if it ends within 1e-4 of the least value."""
    seeds = range(2 if bench.quick else 10)
    heading("Function", "Solved", "SciPy", "Time", "SciPy", "Evaluations", "SciPy")
    for fun, size, reach, best in (
        (rosenbrock, 2, 5, 0),
        (rosenbrock, 10, 5, 0),
        (eggholder, 2, 512, -959.6406627),
        (ackley, 5, 32, 0),
        (rastrigin, 2, 5.12, 0),
        (rastrigin, 10, 5.12, 0),
        (griewank, 2, 600, 0),
        (schwefel, 5, 500, 0),
    ):
        cells = []
        for search in (skerry.minimize, differential_evolution):
            runs = [timed(partial(search, fun, [(-reach, reach)] * size, rng=s)) for s in seeds]
            solved = sum(result.fun < best + 1e-4 for result, _ in runs)
            seconds = statistics.median(seconds for _, seconds in runs)
            count = statistics.median(result.nfev for result, _ in runs)
            cells.append((f"{solved}/{len(seeds)}", ms(seconds), f"{count:,.0f}"))
        row(f"{fun.__name__} {size}", *(cell for pair in zip(*cells, strict=True) for cell in pair))
