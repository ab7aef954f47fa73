import json
import os
import subprocess
import time
from functools import partial
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(Path(os.environ.get("SKERRY", ROOT / "build/bin/skerry")).resolve())
TARIFF = ROOT / "examples/tariff.toml"


def game_path(name):
    example = ROOT / f"examples/{name}.toml"
    return example if example.exists() else ROOT / f"tests/games/{name}.toml"


def run(*arguments, **options):
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=900, **options)


def answer(command, file, *arguments, code=0, **options):
    done = run(command, file, "--json", *arguments, **options)
    assert done.returncode == code, done.stderr + done.stdout
    return json.loads(done.stdout)


nash = partial(answer, "nash")
optimize = partial(answer, "optimize")


def until(holds):
    deadline = time.monotonic() + 20
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def game(tmp_path):
    """Writes a game's text to a file."""

    def write(text):
        path = tmp_path / "game.toml"
        path.write_text(text)
        return path

    return write


def only(result):
    (equilibrium,) = result["equilibria"]
    return equilibrium


@pytest.fixture(scope="session")
def has_gpu():
    return run("nash", TARIFF, "--device", "cuda").returncode == 0


@pytest.fixture(params=["cpu", "cuda"])
def device(request, has_gpu):
    if request.param == "cuda" and not has_gpu:
        pytest.skip("needs a GPU")
    return request.param
