"""The Python in the docs and the docstrings works as written."""

import doctest
import importlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

import skerry

ROOT = Path(__file__).parents[2]
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    if "```python" in page.read_text()
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page_run_in_turn(page, tmp_path, monkeypatch):
    program = "\n".join(re.findall(r"^```python\n(.*?)^```", page.read_text(), re.S | re.M))
    if "import torch" in program and not pytest.importorskip("torch").cuda.is_available():
        pytest.skip("needs a GPU")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "page.py").write_text(program)
    monkeypatch.setenv("PYTHONPATH", str(Path(skerry.__file__).parents[1]), prepend=":")
    done = subprocess.run([sys.executable, "page.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", ["_optimize", "_optimizer", "_nash", "_place"])
def test_the_examples_in_docstrings(name):
    failed, tried = doctest.testmod(importlib.import_module(f"skerry.{name}"))
    assert tried > 0 and failed == 0


def test_the_stub_matches_the_extension():
    import ast

    from skerry import _core

    stub = ast.parse((ROOT / "python/skerry/_core.pyi").read_text())
    for node in stub.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and not node.name.startswith("_"):
            found = getattr(_core, node.name)
            methods = [each.name for each in node.body if isinstance(each, ast.FunctionDef)]
            assert all(hasattr(found, method) for method in methods), node.name
