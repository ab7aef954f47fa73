"""Builds a CMake project with -Oz, and then through the launcher, and runs its tests both times."""

import argparse
import json
import resource
import subprocess
import tempfile
from pathlib import Path

from shrink import ROOT, sizes_of


def run(*words: object) -> tuple[str, float]:
    """Its output and its CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.check_output(list(map(str, words)), text=True, stderr=subprocess.STDOUT)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("binaries", nargs="+", help="to measure, within the build folder")
    parser.add_argument("--time", type=float, default=60)
    parser.add_argument("--skerry", type=Path, default=ROOT / "build/bin/skerry")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        lock = Path(scratch) / "skerry.lock"

        def build(name: str, *settings: str) -> Path:
            folder = Path(scratch) / name
            clang = ["-DCMAKE_C_COMPILER=clang-19", "-DCMAKE_CXX_COMPILER=clang++-19"]
            small = ["-DCMAKE_C_FLAGS=-Oz", "-DCMAKE_CXX_FLAGS=-Oz"]
            listed = "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
            run("cmake", options.source, "-B", folder, "-GNinja", *clang, *small, listed, *settings)
            _, seconds = run("cmake", "--build", folder)
            tests = run("ctest", "--test-dir", folder, "--no-tests=error")[0]
            verdict = next(line for line in tests.splitlines() if "tests passed" in line)
            sizes = {binary: sizes_of(folder / binary)[0] for binary in options.binaries}
            print(f"{name}: {sizes}; built in {seconds:.1f} CPU seconds; {verdict}")
            return folder

        database = build("ordinary") / "compile_commands.json"
        search = ["shrink", database, "--lock", lock, "--time", options.time, "--json", "--quiet"]
        result = json.loads(run(options.skerry, *search)[0])
        print(f"objects: {result['ratio']:.3f}x; lock file: {lock.stat().st_size} bytes")
        launcher = f"{options.skerry};launch;--lock;{lock}"
        build(
            "launched", *(f"-DCMAKE_{each}_COMPILER_LAUNCHER={launcher}" for each in ("C", "CXX"))
        )


if __name__ == "__main__":
    main()
