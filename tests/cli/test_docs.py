"""The examples in the docs work as written."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, answer, nash, optimize
from shrinking import needs_llvm

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [block for page in PAGES for block in pattern.findall(page.read_text())]


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize("game", [block for block in blocks("toml") if "[players" in block])
def test_each_game_has_an_equilibrium(game, tmp_path):
    (tmp_path / "game.toml").write_text(game)
    assert nash(tmp_path / "game.toml")["equilibria"]


@pytest.mark.parametrize("services", [block for block in blocks("toml") if "[services" in block])
def test_each_description_has_a_plan(services):
    assert answer("place", "-", input=services)["plans"][0]["weighted"] > 0


@pytest.mark.parametrize(
    "problem", [block for block in blocks("toml") if not re.search(r"\[(players|services)", block)]
)
def test_each_problem_has_a_solution(problem, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    (tmp_path / "problem.toml").write_text(problem)
    assert optimize(tmp_path / "problem.toml")["feasible"]


@pytest.mark.parametrize(
    "commands", [b for b in blocks("sh") if re.search("skerry (nash|optimize|place examples)", b)]
)
def test_each_command_succeeds(commands, tmp_path):
    run_commands(commands, tmp_path)


@needs_llvm
@pytest.mark.parametrize("commands", [b for b in blocks("sh") if "skerry shrink" in b])
def test_each_command_of_shrink_succeeds(commands, tmp_path):
    run_commands(commands, tmp_path)


def run_commands(commands, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    environment = {**os.environ, "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"}
    done = subprocess.run(
        ["sh", "-ec", commands], cwd=tmp_path, env=environment, capture_output=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("code", blocks("cpp") + blocks("cmake"))
def test_each_piece_of_code_is_from_a_program_that_is_tested(code):
    programs = [*(ROOT / "examples").glob("*.cpp"), ROOT / "tests/consumer/CMakeLists.txt"]
    assert any(squeezed(code) in squeezed(program.read_text()) for program in programs)
