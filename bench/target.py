"""Wall time to 1e-8 on shifted and rotated functions, for a whole process on one core.

Run by itself, as `target.py PEER FUNCTION VARIABLES SEED SECONDS`, it is that process for a peer.
"""

import functools
import math
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from harness import CORES, Bench, heading, ms, row, timed
from problems import FUNCTIONS, rotated
from solvers import PEERS, TARGET, Task, solve

EVALUATIONS_PER_VARIABLE = 10_000  # What a peer plans for. It starts again while time is left.


class Outcome(NamedTuple):
    solved: bool
    process: float
    search: float  # From the first evaluation.


def peer_process(peer: str, name: str, size: int, seed: int, seconds: float) -> None:
    _, function, bound = rotated(name, size, seed)
    deadline = time.perf_counter() + seconds
    began = functools.cache(time.perf_counter)
    best = math.inf
    while best > TARGET and time.perf_counter() < deadline:
        task = Task(
            lambda x: (began(), function(x))[1],
            size,
            bound,
            EVALUATIONS_PER_VARIABLE * size,
            deadline,
        )
        seed += 100
        solve(peer, task, seed)
        best = task.best
    print(best, time.perf_counter() - began())


def attempt(bench: Bench, who: str, name: str, size: int, seed: int) -> Outcome:
    limit = 1 if bench.quick else 5
    if who == "skerry":
        text = rotated(name, size, seed)[0]
        result = bench.optimize(1, text, target=TARGET, time=limit, threads=1, seed=seed)
        best = result["solutions"][0]["objectives"][0]
        return Outcome(best <= TARGET, result["process"], result["seconds"])
    command = [sys.executable, __file__, *map(str, (who, name, size, seed, limit))]
    output, seconds = timed(lambda: subprocess.check_output(command))
    best, search = map(float, output.split()[-2:])
    return Outcome(best <= TARGET, seconds, search)


def expected(outcomes: list[Outcome], part: str) -> float:
    """The time of all runs, failed ones included, for each that succeeded."""
    solved = sum(outcome.solved for outcome in outcomes)
    return sum(getattr(outcome, part) for outcome in outcomes) / solved if solved else math.inf


def cell(outcomes: list[Outcome], part: str) -> str:
    solved = sum(outcome.solved for outcome in outcomes)
    return f"{ms(expected(outcomes, part)) if solved else 'never'} ({solved}/{len(outcomes)})"


def to_target(bench: Bench) -> None:
    heading("Time to 1e-8 (runs solved)", "skerry", "Fastest peer", "Fastest without start-up")
    seeds = range(1 if bench.quick else 5)
    everyone = list(filter(bench.wants, ["skerry", *PEERS]))
    with ThreadPoolExecutor(max(1, CORES // 2)) as pool:
        for size in bench.variables or [10, 30]:
            for name in FUNCTIONS:
                jobs = {
                    who: [pool.submit(attempt, bench, who, name, size, seed) for seed in seeds]
                    for who in everyone
                }
                runs = {who: [job.result() for job in own] for who, own in jobs.items()}
                cells = [cell(runs.pop("skerry"), "process") if "skerry" in runs else ""]
                for part in ("process", "search") if runs else ():
                    seconds, who = min((expected(own, part), who) for who, own in runs.items())
                    cells.append(
                        f"{cell(runs[who], part)}, {who}" if seconds < math.inf else "none"
                    )
                row(f"{name}-{size}", *cells)


if __name__ == "__main__":
    peer_process(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4]), float(sys.argv[5]))
