"""What the tests of `skerry shrink` and `skerry launch` share."""

import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, answer

PARTS = Path(PROGRAM).parents[1] / "lib/skerry"
CLANG = str((PARTS / "clang").resolve())
TOOLS = Path(CLANG).parent
BRIEF = ["--evaluations", 150]

needs_llvm = pytest.mark.skipif(not (PARTS / "skerry_llvm").exists(), reason="needs LLVM 19")


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A copy of the example, as the current folder, with a space and an accent in its name."""
    folder = shutil.copytree(ROOT / "examples/thermostat", tmp_path / "mon télé")
    monkeypatch.chdir(folder)
    return folder


def shrink(file, *arguments, flags=(), **options):
    return answer("shrink", file, *BRIEF, *arguments, "--", *flags, **options)


def tool(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr + done.stdout
    return done.stdout


def size_of(path):
    return sum(map(int, tool(TOOLS / "llvm-size", path).splitlines()[1].split()[:2]))


def plain_size(source, *flags):
    tool(CLANG, "-Oz", *flags, "-c", source, "-o", "plain.o")
    return size_of("plain.o")


def output_of(*inputs):
    tool(CLANG, *inputs, "-o", "program")
    return tool("./program")
