"""Nodes used by kube-scheduler (MostAllocated) and by skerry, for the same pending pods.

usage: scheduler.py [NODES...], after scripts/control-plane.sh
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests/cli"))

from clusters import Cluster, pod_of  # noqa: E402
from control_plane import ControlPlane, control_plane, wait_for  # noqa: E402


def by_scheduler(plane: ControlPlane, cluster: Cluster, seed: int) -> str:
    """Workloads arrive in a random order."""
    plane.clear()
    for item in cluster.others:
        plane.create(item)
    start = time.monotonic()
    for service in random.Random(seed).sample(cluster.services, len(cluster.services)):
        owner = service.owner()
        for index in range(len(service.nodes)):
            pod = pod_of(owner, index, "")
            del pod["metadata"]["ownerReferences"]
            plane.create(pod)

    def all_tried() -> bool:
        return all("conditions" in pod["status"] for pod in plane.pods("spec.nodeName%3D"))

    wait_for(all_tried, 3600, 1 + len(cluster.machines) / 200)
    seconds = time.monotonic() - start
    nodes = [pod["spec"].get("nodeName") for pod in plane.pods()]
    return f"{len(set(nodes) - {None})} ({nodes.count(None)} unplaced, {seconds:.0f} s)"


def by_skerry(path: Path) -> str:
    command = [str(ROOT / "build/bin/skerry"), "place", str(path), "--goal", "nodes", "--json"]
    result = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    unplaced = sum(each["pods"] for each in result["unplaced"])
    used, seconds = result["plans"][0]["nodes_used"], result["seconds"]
    return f"{used} ({unplaced} unplaced, {seconds:.1f} s), lower bound {result['least_nodes']}"


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        control_plane(Path(folder), "MostAllocated") as plane,
    ):
        for size in [int(word) for word in sys.argv[1:]] or [20, 200, 2000]:
            cluster = Cluster(size, seed=1, pending=1)
            print(f"{size} nodes, {sum(len(each.nodes) for each in cluster.services)} pods")
            print("  skerry:", by_skerry(cluster.write(Path(folder) / "cluster.json")), flush=True)
            for seed in range(3 if size <= 200 else 1):
                print("  kube-scheduler:", by_scheduler(plane, cluster, seed), flush=True)


if __name__ == "__main__":
    main()
