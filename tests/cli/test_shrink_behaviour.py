"""Shrunk programs compute what they did before, on each target, under an emulator.

Csmith writes the programs. They have no undefined behaviour, and print a checksum of their state.
"""

import os
import shutil
import subprocess

import pytest
from conftest import answer
from shrinking import CLANG, needs_llvm, tool

pytestmark = [
    needs_llvm,
    pytest.mark.slow,
    pytest.mark.skipif(
        not (shutil.which("csmith") and shutil.which("qemu-arm")),
        reason="needs scripts/setup.sh check",
    ),
]
TARGETS = {
    "x86_64": ["--target=x86_64-linux-gnu"],
    "arm": ["--target=arm-linux-gnueabihf", "-march=armv7ve", "-mthumb"],
    "aarch64": ["--target=aarch64-linux-gnu"],
    "riscv64": ["--target=riscv64-linux-gnu"],
}


@pytest.mark.parametrize("machine", TARGETS)
def test_random_programs_give_the_same_checksum(machine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = [*TARGETS[machine], "-w", "-I/usr/include/csmith"]

    def checksum(*inputs):
        tool(CLANG, *flags, "-static", "-fuse-ld=lld", *inputs, "-o", "program")
        return tool(f"qemu-{machine}", "program", timeout=2)

    first, count = map(int, os.environ.get("SKERRY_PROGRAMS", "1 12").split())
    shrunk = 0
    for seed in range(first, first + count):
        tool("csmith", "--seed", seed, "--max-funcs", 4, "--max-block-depth", 3, "-o", "random.c")
        try:
            expected = checksum("-O0", "random.c")
        except subprocess.TimeoutExpired:
            continue  # Csmith does not promise that a program ends.
        options = ["--export", "main", "--evaluations", 200, "--seed", seed, "-o", "small.o"]
        shrunk += answer("shrink", "random.c", *options, "--", *flags)["ratio"] > 1
        assert checksum("small.o") == expected, seed
    print(f"{machine}: {shrunk} shrunk")
    assert shrunk > count / 3
