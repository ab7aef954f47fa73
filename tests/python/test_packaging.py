"""The package as users install it, in fresh environments outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SOLVE = """
import skerry
game = [lambda x: -x[0] * (x[0] - x[1] - 2), lambda x: -x[1] * (x[1] - x[0] - 8)]
assert skerry.nash(game, [(0, 20)] * 2).x.round(6).tolist() == [4, 6]
assert skerry.nash("tariff.toml").evidence == "proved"
print(open("/proc/self/maps").read())
"""

pytestmark = pytest.mark.slow


def call(*command, **options):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def solve_with(requirement, folder):
    """Returns the memory map of the Python that solved the game."""
    programs = folder / "venv/bin"
    call(sys.executable, "-m", "venv", programs.parent)
    call(programs / "pip", "install", requirement)
    shutil.copy(ROOT / "examples/tariff.toml", folder)
    result = json.loads(call(programs / "skerry", "nash", "tariff.toml", "--json", cwd=folder))
    assert result["equilibria"][0]["profile"] == {"t1": 4, "t2": 6}
    return call(programs / "python", "-c", SOLVE, cwd=folder)


def test_the_wheel_brings_its_libraries_and_finds_nvidias(tmp_path):
    call(ROOT / "scripts/wheel.sh", tmp_path, cwd=ROOT)
    (wheel,) = tmp_path.glob("skerry-*-cp311-abi3-manylinux*.whl")
    loaded = solve_with(f"{wheel}[cuda]", tmp_path)
    (package,) = tmp_path.glob("venv/lib/*/site-packages/skerry")
    loaded += call("ldd", package / "bin/skerry")
    ours = [
        line
        for line in loaded.splitlines()
        if "libtbb" in line or "libfmt" in line or "libgmp" in line
    ]
    assert ours and all("skerry.libs" in line for line in ours)
    assert (package / "py.typed").exists() and (package / "_core.pyi").exists()
    for binary in (package / "bin/skerry", *package.glob("_core.*.so")):
        paths = call("readelf", "--dynamic", binary).split("path: [")[1].split("]")[0]
        folders = paths.replace("$ORIGIN", str(binary.parent)).split(":")
        assert any((Path(folder) / "libnvrtc.so.13").exists() for folder in folders)


def test_pip_installs_from_git(tmp_path):
    assert "site-packages/skerry/_core" in solve_with(f"git+{ROOT.as_uri()}", tmp_path)
