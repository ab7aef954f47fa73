"""The library as another project builds against it."""

import re
import shutil
import subprocess

import pytest
from conftest import ROOT

WRONG_MUTATE = """
#include <skerry/skerry.hpp>
using namespace skerry;
int main() {
  evolve({}, [](Island, Random&) { return 0; }, [](Island, const int& x, Random&) { return x; },
         [](Island, int copy, Random&) { ++copy; },
         [](Island, const int& a, const int&, Random&) { return a; });
}
"""


def call(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def needs(program):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")


@pytest.mark.parametrize("compiler", ["g++", "clang++-19"])
def test_a_wrong_lambda_is_one_short_error_at_the_call(compiler):
    needs(compiler)
    command = [compiler, "-std=c++20", "-fsyntax-only", f"-I{ROOT}/include", "-xc++", "-"]
    errors = subprocess.run(command, input=WRONG_MUTATE, capture_output=True, text=True).stderr
    assert re.findall(r"(\S+):(\d+):\d+: error", errors) == [("<stdin>", "5")]
    assert "ChangesGenomeInPlace" in errors
    assert errors.count("\n") <= 30


def test_code_for_wide_vectors_cannot_be_linked_into_the_portable_path():
    objects = list((ROOT / "build/src/CMakeFiles").glob("skerry_avx*/**/*.o"))
    if not objects:
        pytest.skip("needs a build for x86-64")
    for line in call("nm", "--demangle", "--defined-only", *objects).splitlines():
        if re.search(r" [TW] ", line):
            assert "cpu::avx" in line


@pytest.mark.slow
@pytest.mark.parametrize("compiler", ["g++", "clang++-19", "nvcc"])
def test_an_outside_project_finds_the_installed_package(compiler, tmp_path):
    needs(compiler)
    call("cmake", "--install", ROOT / "build", "--prefix", tmp_path / "prefix")
    shutil.copytree(ROOT / "tests/consumer", tmp_path / "source")
    shutil.copy(ROOT / "examples/tariff.cpp", tmp_path / "source")
    choice = "-DWITH_CUDA=ON" if compiler == "nvcc" else f"-DCMAKE_CXX_COMPILER={compiler}"
    prefix = f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix"
    call("cmake", "-S", tmp_path / "source", "-B", tmp_path / "build", prefix, choice)
    call("cmake", "--build", tmp_path / "build")
    assert call(tmp_path / "build/tariff") == "tariffs (4, 6)\n"
    assert call(tmp_path / "prefix/bin/skerry", "--version").startswith("skerry ")
