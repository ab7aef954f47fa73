"""Writes build/tidy/compile_commands.json: the build's commands, with headers precompiled by clang.

The build's own precompiled headers will not do. clang cannot read those of g++, they would hide a
missing include, and clang-tidy walks all of a precompiled header, used or not. So sources that
have the same flags and heavy headers share one, which holds only what every one of them includes.
"""

import json
import os
import re
import shlex
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

# A header that a source configures with macros does not belong here.
HEAVY = (
    "nanobind/nanobind.h",
    "Eigen/Core",
    "algorithm",
    "filesystem",
    "fmt/core.h",
    "functional",
    "gmock/gmock.h",
    "nlohmann/json.hpp",
    "string",
)
FEWEST_SOURCES = 4  # With fewer, precompiling costs more than it saves.
FOLDER = Path("build/tidy").resolve()
DATABASE = FOLDER / "compile_commands.json"


class Source(NamedTuple):
    file: str
    output: str
    flags: tuple[str, ...]


def read_sources() -> list[Source]:
    sources = []
    for entry in json.loads(Path("build/compile_commands.json").read_text()):
        if entry["file"].endswith(".cpp") and Path(entry["file"]).exists():
            # CMake puts the flags for its precompiled header last.
            command = shlex.split(entry["command"])
            end = command.index("-Winvalid-pch" if "-Winvalid-pch" in command else "-o")
            output = command[command.index("-o") + 1]
            sources.append(Source(entry["file"], output, ("clang++-22", *command[1:end])))
    return sources


def write_database(sources: list[Source], precompiled: dict[Source, str]) -> None:
    entries = []
    for source in sources:
        extra = ["-include-pch", precompiled[source]] if source in precompiled else []
        arguments = [*source.flags, *extra, "-o", source.output, "-c", source.file]
        entries.append({"directory": str(FOLDER), "file": source.file, "arguments": arguments})
    DATABASE.write_text(json.dumps(entries, indent=1))


def scan_includes() -> dict[str, set[str]]:
    """For each output, the standard and heavy headers that its source includes, however deeply."""
    scan = ["clang-scan-deps-22", f"-compilation-database={DATABASE}"]
    rules = subprocess.run(scan, stdout=subprocess.PIPE, text=True, check=True).stdout
    includes = {}
    for rule in rules.replace("\\\n", "").splitlines():
        output, _, paths = rule.partition(": ")
        standard = re.findall(r"/c\+\+/[\d.]+/(\w+)(?!\S)", paths)
        includes[output] = {*standard, *(name for name in HEAVY if f"/{name} " in f"{paths} ")}
    return includes


def precompile(flags: tuple[str, ...], names: set[str], header: Path) -> None:
    ordered = [name for name in HEAVY if name in names] + sorted(names.difference(HEAVY))
    header.write_text("".join(f"#include <{name}>\n" for name in ordered))
    command = [*flags, "-fpch-instantiate-templates", "-xc++-header", str(header)]
    subprocess.run([*command, "-o", f"{header}.pch"], check=True)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    sources = read_sources()
    write_database(sources, {})
    includes = scan_includes()

    groups = defaultdict(list)
    for source in sources:
        groups[source.flags, frozenset(includes[source.output].intersection(HEAVY))].append(source)

    precompiled: dict[Source, str] = {}
    jobs = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for number, members in enumerate(groups.values()):
            if len(members) >= FEWEST_SOURCES:
                header = FOLDER / f"{number}.hpp"
                shared = set.intersection(*(includes[source.output] for source in members))
                jobs.append(pool.submit(precompile, members[0].flags, shared, header))
                precompiled |= dict.fromkeys(members, f"{header}.pch")
    for job in jobs:
        job.result()
    write_database(sources, precompiled)


if __name__ == "__main__":
    main()
