"""A folder of C programs, each as one module of bitcode.

A program is a subfolder. If it has the `.cm/meta.json` of cTuning's cBench, that lists its files
and definitions. Otherwise it is all of its `*.c`, with the flags in a file named `flags`.
"""

import json
import shlex
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# The programs call POSIX, so the bare Thumb target borrows Debian's libc6-dev-armhf-cross.
TARGETS = {
    "x86-64": ["--target=x86_64-linux-gnu"],
    "thumbv7em": ["--target=thumbv7em-none-eabihf", "-isystem", "/usr/arm-linux-gnueabihf/include"],
    "leaderboard": ["--target=x86_64-linux-gnu", "-O0", "-Xclang", "-disable-O0-optnone"],
}


@dataclass(frozen=True)
class Program:
    name: str
    folder: Path
    sources: list[Path]
    flags: list[str]
    runs: list[dict[str, Any]] = field(default_factory=list)


def read_program(folder: Path) -> Program:
    meta = folder / ".cm" / "meta.json"
    if not meta.exists():
        flags = folder / "flags"
        words = shlex.split(flags.read_text()) if flags.exists() else []
        return Program(folder.name, folder, sorted(folder.glob("*.c")), words)
    facts = json.loads(meta.read_text())
    defined = [
        f"-D{name}={value}" if value != "" else f"-D{name}"
        for name, value in facts["build_compiler_vars"].items()
        if name != "XOPENME"  # A timing library of the suite's own.
    ]
    sources = [folder / name for name in facts["source_files"]]
    runs = list(facts["run_cmds"].values())
    name = folder.name.removeprefix("cbench-").split("-", 1)[-1]
    return Program(name, folder, sources, ["-std=gnu89", "-fcommon", *defined], runs)


def programs_in(folder: Path) -> list[Program]:
    return [read_program(each) for each in sorted(folder.iterdir()) if each.is_dir()]


def bitcode_of(program: Program, target: str, cache: Path, *options: str) -> Path:
    """Unoptimised and linked, with only `main` visible. Search and baseline both start from it.

    The leaderboard's modules are made as CompilerGym makes them: with -O0, and all symbols visible.
    """
    linked = cache / f"{program.name}.{target}{''.join(options)}.bc"
    if linked.exists():
        return linked
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:

        def front_end(source: Path) -> str:
            part = f"{scratch}/{source.stem}.bc"
            flags = ["-Oz", *TARGETS[target], *program.flags, "-w", "-Wno-everything", *options]
            raw = ["-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes"]
            subprocess.run(["clang-19", *flags, *raw, source, "-o", part], check=True)
            return part

        with ThreadPoolExecutor(2) as pool:
            parts = list(pool.map(front_end, program.sources))
        joined = subprocess.run(["llvm-link-19", *parts], check=True, capture_output=True).stdout
    if target == "leaderboard":
        linked.write_bytes(joined)
        return linked
    only_main = ["-passes=internalize", "-internalize-public-api-list=main"]
    subprocess.run(["opt-19", *only_main, "-o", linked], input=joined, check=True)
    return linked


def check_script(program: Program, datasets: Path) -> str:
    """A shell script that links the object `$1`, runs it on each of its inputs in cTuning's
    datasets, and prints checksums of all that it wrote, with its exit status."""
    known = {
        path.parents[1]: json.loads(path.read_text())
        for path in sorted(datasets.glob("*/.cm/meta.json"))
    }
    lines = ["set -e; work=$(mktemp -d); trap 'rm -rf \"$work\"' EXIT"]
    lines += ['clang-19 "$1" -lm -w -o "$work/program"; cd "$work"; set +e']
    for run in program.runs:
        matches = [f for f, facts in known.items() if {*run["dataset_tags"]} <= {*facts["tags"]}]
        for folder in matches[:3]:
            files = known[folder].get("dataset_files") or [""]
            command = run["run_time"]["run_cmd_main"]
            for name, value in {
                "BIN_FILE": "timeout 60 ../program",
                "dataset_path": "",
                "dataset_filename": files[0],
                "dataset_filename_1": files[-1],
                "dataset_number": "1125000",
            }.items():
                command = command.replace(f"$#{name}#$", value)
            copy = f"cp {shlex.join(str(folder / name) for name in files if name)} ."
            lines += [f"mkdir run; cd run; {copy if files[0] else 'true'}"]
            lines += [f"{command} >stdout 2>../stderr; echo $?; cksum *; cd ..; rm -r run"]
    return "\n".join(lines) + "\n"
