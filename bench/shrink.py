"""Measures `skerry shrink` on a folder of programs, which shrink_programs.py describes."""

import argparse
import csv
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from shrink_programs import TARGETS, Program, bitcode_of, check_script, programs_in

ROOT = Path(__file__).resolve().parents[1]
T = TypeVar("T")
Result = dict[str, Any]

# What a developer could try without skerry. Those of the first kind leave marks in the bitcode.
FRONT_OPTIONS = ["-Os", "-fno-omit-frame-pointer", "-fomit-frame-pointer", "-fno-jump-tables"]
BACK_OPTIONS = [
    "-Xclang -fmerge-functions",
    "-mllvm -enable-machine-outliner=always -mllvm -machine-outliner-reruns=2",
    "-mllvm -disable-lsr",
    "-mllvm -disable-machine-licm",
]
PATIENCES = [0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 1.75, 2.0]


def sizes_of(path: Path) -> tuple[int, int]:
    """Text and data as `size` counts them, and the same without the unwind tables."""
    brief, full = (
        subprocess.check_output(["llvm-size-19", style, path], text=True).splitlines()
        for style in ("-B", "-A")
    )
    total = sum(map(int, brief[1].split()[:2]))
    tables = (".eh_frame", ".ARM.exidx", ".ARM.extab")
    return total, total - sum(int(row.split()[1]) for row in full if row.startswith(tables))


def output_of(script: Path, made: Path) -> bytes:
    return subprocess.check_output(["sh", script, made])


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.programs = programs_in(options.programs)
        self.target = TARGETS[options.target][:1]
        for program in self.programs:
            self.bitcode(program)

    def bitcode(self, program: Program, *front: str) -> Path:
        return bitcode_of(program, self.options.target, self.options.cache, *front)

    def each(self, work: Callable[[Program, int], T]) -> list[T]:
        """For each seed and program, with as many at once as leaves each its threads."""
        jobs = [(program, seed) for seed in self.options.seeds for program in self.programs]
        cores = len(os.sched_getaffinity(0))
        with ThreadPoolExecutor(max(1, cores // self.options.threads)) as pool:
            return list(pool.map(lambda job: work(*job), jobs))

    def shrink(self, program: Program, seed: int, *more: object) -> Result:
        options = self.options
        command = [options.skerry, "shrink", self.bitcode(program), "--json", "--quiet", *more]
        command += ["--seed", seed, "--time", options.time, "--threads", options.threads]
        command += ["--algorithm", options.algorithm]
        start = time.perf_counter()
        with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as process:
            assert process.stdout
            result: Result = json.load(process.stdout)
            usage = os.wait4(process.pid, 0)[2]
        timings = {"wall": time.perf_counter() - start, "cpu": usage.ru_utime + usage.ru_stime}
        return {**result, **timings, "program": program.name}

    def clang(self, bitcode: Path, name: str, *flags: str) -> Path:
        made = self.scratch / f"{name}.o"
        subprocess.run(
            ["clang-19", *self.target, "-Oz", *flags, "-c", bitcode, "-o", made], check=True
        )
        return made

    def script(self, program: Program) -> Path | None:
        if not self.options.datasets or not program.runs:
            return None
        path = self.scratch / f"{program.name}.sh"
        path.write_text(check_script(program, self.options.datasets.resolve()))
        return path

    def bytes(self) -> None:
        scripts = {program.name: self.script(program) for program in self.programs}
        baselines = {p.name: self.clang(self.bitcode(p), p.name) for p in self.programs}
        expected = {}
        for program in self.programs:
            if script := scripts[program.name]:
                other = self.clang(self.bitcode(program, "-O0"), "other", "-O0")
                output = output_of(script, baselines[program.name])
                if output == output_of(script, other):
                    expected[program.name] = output
                else:
                    print(f"{program.name} cannot be checked: clang's -Oz and -O0 disagree on it")

        def work(program: Program, seed: int) -> Result:
            made = self.scratch / f"{program.name}.{seed}.o"
            script, baseline = scripts[program.name], baselines[program.name]
            test = ["--test", f"sh {script} {{}}"] if self.options.test else []
            result = self.shrink(program, seed, "-o", made, *test)
            before, after = sizes_of(baseline), sizes_of(made)
            result |= {"ratio": before[0] / after[0], "bare": before[1] / after[1]}
            if script and program.name in expected:
                result["same"] = output_of(script, made) == expected[program.name]
            show(result, "baseline_bytes", "ratio", "bare", "cpu", "lost", "same", "stop", "notes")
            return result

        results = self.each(work)
        summarise(results, "ratio", "bare")
        checked = [result["same"] for result in results if "same" in result]
        print(f"same output: {sum(checked)} of {len(checked)}")

    def plain(self) -> None:
        """Keeps each option that makes a program smaller."""

        def work(program: Program) -> Result:
            def size(kept: list[str]) -> int:
                front = [option for option in kept if option in FRONT_OPTIONS]
                flags = " ".join(kept).split()
                return sizes_of(self.clang(self.bitcode(program, *front), program.name, *flags))[0]

            kept: list[str] = []
            baseline = best = size(kept)
            for option in FRONT_OPTIONS + BACK_OPTIONS:
                if (tried := size([*kept, option])) < best:
                    best, kept = tried, [*kept, option]
            result = {"program": program.name, "seed": 0, "ratio": baseline / best, "kept": kept}
            show(result, "ratio", "kept")
            return result

        summarise(list(map(work, self.programs)), "ratio")

    def scores(self, patience: float) -> list[Result]:
        def work(program: Program, seed: int) -> Result:
            # The score is the search's own, so this test only has to unlock all the passes.
            test = ["--test", "clang-19 {} -lm -w -o /dev/null"] if self.options.test else []
            settings = ["--objective", "instructions", "--patience", patience, *test]
            result = self.shrink(program, seed, *settings)
            result["ratio"] = result["baseline_instructions"] / result["found_instructions"]
            show(result, "baseline_instructions", "score", "ratio", "wall", "evaluations", "lost")
            return result

        return self.each(work)

    def instructions(self) -> None:
        results = self.scores(self.options.patience)
        summarise(results, "score", "ratio")
        with self.options.csv.open("w", newline="") as file:
            table = csv.writer(file)
            table.writerow(["benchmark", "reward", "walltime", "commandline"])
            for result in results:
                command = (
                    f"skerry shrink {result['program']}.bc --objective instructions --algorithm "
                    f"{self.options.algorithm} --time {self.options.time} --seed {result['seed']}"
                )
                table.writerow([result["program"], result["score"], result["wall"], command])

    def patience(self) -> None:
        self.options.algorithm = "random"
        for ratio in PATIENCES:
            print(f"patience {ratio}: score {mean(self.scores(ratio), 'score'):.4f}")


def show(result: Result, *keys: str) -> None:
    values = (result.get(key, "") for key in keys)
    cells = (f"{value:.3f}" if isinstance(value, float) else value for value in values)
    print(f"{result['program']:14} seed {result['seed']}", *cells, sep="  ", flush=True)


def mean(results: Iterable[Result], key: str) -> float:
    return statistics.geometric_mean(result[key] for result in results)


def summarise(results: list[Result], *keys: str) -> None:
    seeds = sorted({result["seed"] for result in results})
    for key in keys:
        by_seed = (f"{mean((r for r in results if r['seed'] == s), key):.4f}" for s in seeds)
        print(f"{key}: {mean(results, key):.4f}; by seed", *by_seed)
    for key in {"cpu", "wall"} & results[0].keys():
        seconds = [result[key] for result in results]
        print(f"{key} seconds: mean {statistics.mean(seconds):.1f}, most {max(seconds):.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["bytes", "plain", "instructions", "patience"])
    parser.add_argument("programs", type=Path)
    parser.add_argument("--datasets", type=Path, help="cTuning's, to check each winner's output")
    parser.add_argument("--test", action="store_true", help="give skerry a test, and so all passes")
    parser.add_argument("--target", choices=TARGETS, default="x86-64")
    parser.add_argument("--time", type=float, default=60)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--algorithm", choices=["islands", "random"], default="islands")
    parser.add_argument("--patience", type=float, default=1.25)
    parser.add_argument("--csv", type=Path, default=ROOT / "build/leaderboard.csv")
    parser.add_argument("--skerry", type=Path, default=ROOT / "build/bin/skerry")
    parser.add_argument("--cache", type=Path, default=ROOT / "build/shrink-programs")
    options = parser.parse_args()
    if options.test and options.table == "bytes" and not options.datasets:
        parser.error("--test needs --datasets")
    with tempfile.TemporaryDirectory() as scratch:
        getattr(Bench(options, Path(scratch)), options.table)()


if __name__ == "__main__":
    main()
