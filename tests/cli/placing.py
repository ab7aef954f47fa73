"""What the tests of Kubernetes input share."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from clusters import ZONE, node
from conftest import PROGRAM

DEMOS = {
    "sock-shop": "placement/sock-shop/complete-demo.yaml",
    "online-boutique": "placement/online-boutique/kubernetes-manifests.yaml",
}


def demo(name):
    if "SKERRY_TEST_DATA" not in os.environ:
        pytest.skip("needs SKERRY_TEST_DATA")
    return Path(os.environ["SKERRY_TEST_DATA"]) / DEMOS[name]


def demo_nodes(count=6):
    labels = {"beta.kubernetes.io/os": "linux"}
    return [node(f"node-{i}", 1, "2Gi", labels | {ZONE: "ab"[i % 2]}) for i in range(count)]


def write(path, objects):
    path.write_text(json.dumps({"kind": "List", "items": objects}))
    return path


def referee(path, steps=()):
    """The checker's groups, with their refusals, and its fault in the steps."""
    lines = [f"{s['pod']} {s['from'] or '-'} {s['to'] or '-'} {s['surge']:d}\n" for s in steps]
    program = Path(PROGRAM).with_name("placement_referee")
    done = subprocess.run([program, path], input="".join(lines), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
