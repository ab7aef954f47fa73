"""Clusters for the placement tables, and their Kubernetes objects."""

import json
import math
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Placement = dict[str, dict[str, int]]


@dataclass
class Node:
    name: str
    capacity: tuple[int, int, int]  # Millicores, bytes and pods.
    pool: str = "general"


@dataclass
class Workload:
    name: str
    requests: tuple[int, int, int]
    nodes: list[str] = field(default_factory=list)  # Today's, for each replica.
    apart: bool = False  # No two replicas share a node.
    pool: str | None = None

    def allows(self, node: Node) -> bool:
        return self.pool in (None, node.pool)


@dataclass
class Cluster:
    nodes: list[Node]
    workloads: list[Workload]
    traffic: list[tuple[str, str, float]] = field(default_factory=list)

    @property
    def pods(self) -> int:
        return sum(len(workload.nodes) for workload in self.workloads)

    @property
    def today(self) -> Placement:
        return {f"bench/{w.name}": dict(Counter(w.nodes)) for w in self.workloads}

    def check(self, placement: Placement) -> int:
        """The nodes that a placement uses, if it keeps every rule."""
        nodes = {node.name: node for node in self.nodes}
        use: Counter[tuple[str, int]] = Counter()
        for workload in self.workloads:
            counts = placement[f"bench/{workload.name}"]
            assert sum(counts.values()) == len(workload.nodes), workload.name
            for name, count in counts.items():
                assert workload.allows(nodes[name]) and (count == 1 or not workload.apart)
                use.update({(name, r): count * want for r, want in enumerate(workload.requests)})
        assert all(amount <= nodes[name].capacity[r] for (name, r), amount in use.items())
        return len({name for name, _ in use})

    def local_traffic(self, placement: Placement) -> float:
        kept = 0.0
        for caller, callee, amount in self.traffic:
            ours, theirs = placement[f"bench/{caller}"], placement[f"bench/{callee}"]
            mine, yours = sum(ours.values()), sum(theirs.values())
            kept += amount * sum(min(n / mine, theirs.get(m, 0) / yours) for m, n in ours.items())
        return kept / sum(amount for _, _, amount in self.traffic)

    def write(self, folder: Path) -> list[object]:
        """Writes cluster.json and any traffic.csv, and returns the arguments that name them."""
        with (folder / "cluster.json").open("w") as file:
            file.write('{"apiVersion": "v1", "kind": "List", "items": [\n')
            for number, item in enumerate(self.objects()):
                file.write((",\n" if number else "") + json.dumps(item))
            file.write("\n]}\n")
        if not self.traffic:
            return [folder / "cluster.json"]
        rows = (f"bench/{a},bench/{b},{amount!r}\n" for a, b, amount in self.traffic)
        (folder / "traffic.csv").write_text("from,to,traffic\n" + "".join(rows))
        return [folder / "cluster.json", "--traffic", folder / "traffic.csv"]

    def objects(self) -> Iterator[dict[str, Any]]:
        ready = [{"type": "Ready", "status": "True"}]
        for number, node in enumerate(self.nodes):
            cpu, memory, pods = node.capacity
            labels = {
                "kubernetes.io/hostname": node.name,
                "topology.kubernetes.io/zone": f"zone-{number % 3}" if node.pool else "zone",
                "pool": node.pool,
            }
            room = {"cpu": f"{cpu}m", "memory": str(memory), "pods": str(pods)}
            yield {
                "apiVersion": "v1",
                "kind": "Node",
                "metadata": {"name": node.name, "labels": labels},
                "status": {"allocatable": room, "capacity": room, "conditions": ready},
            }
        for workload in self.workloads:
            name, labels, spec = workload.name, {"app": workload.name}, spec_of(workload)
            yield {
                "apiVersion": "apps/v1",
                "kind": "Deployment",
                "metadata": {"name": name, "namespace": "bench"},
                "spec": {
                    "replicas": len(workload.nodes),
                    "selector": {"matchLabels": labels},
                    "template": {"metadata": {"labels": labels}, "spec": spec},
                },
            }
            owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": f"{name}-5d9c7b6f4"}
            for number, home in enumerate(workload.nodes):
                yield {
                    "apiVersion": "v1",
                    "kind": "Pod",
                    "metadata": {
                        "name": f"{name}-5d9c7b6f4-{number:05}",
                        "namespace": "bench",
                        "labels": {**labels, "pod-template-hash": "5d9c7b6f4"},
                        "ownerReferences": [{**owner, "controller": True}],
                    },
                    "spec": {**spec, "nodeName": home},
                    "status": {"phase": "Running", "conditions": ready},
                }


def spec_of(workload: Workload) -> dict[str, Any]:
    requests = {"cpu": f"{workload.requests[0]}m", "memory": str(workload.requests[1])}
    container = {"name": "app", "image": "app:1", "resources": {"requests": requests}}
    spec: dict[str, Any] = {"containers": [container]}
    if workload.pool:
        spec["nodeSelector"] = {"pool": workload.pool}
    if workload.apart:
        term = {
            "labelSelector": {"matchLabels": {"app": workload.name}},
            "topologyKey": "kubernetes.io/hostname",
        }
        required = {"requiredDuringSchedulingIgnoredDuringExecution": [term]}
        spec["affinity"] = {"podAntiAffinity": required}
    return spec


def rasa(path: Path) -> Cluster:
    """A cluster of ByteDance's Service-Affinity-Scheduling, whose amounts are shares of the whole.
    Requests are rounded up and capacities down, so whatever fits here fits there."""
    source = json.loads(path.read_text())
    nodes = []
    homes: dict[str, str] = {}
    for number, machine in enumerate(source["MachineList"]):
        room = int(machine["TotalCPU"] * 1e10), int(machine["TotalMem"] * 1e13), 10_000
        nodes.append(Node(f"machine{number}", room, pool=""))
        homes |= dict.fromkeys(machine["InitialDeployingContainers"], nodes[-1].name)
    workloads = []
    for service in source["ServiceList"]:
        assert service["CompatibleMachines"] == "*"
        wants = math.ceil(service["RequestCPU"] * 1e10), math.ceil(service["RequestMem"] * 1e13), 1
        places = [homes[container] for container in service["ContainerList"]]
        workloads.append(Workload(service["Service"].lower(), wants, places))
    traffic = [
        (edge["Service1"].lower(), edge["Service2"].lower(), edge["Traffic"])
        for edge in source["TrafficList"]
    ]
    return Cluster(nodes, workloads, traffic)


def generated(size: int, kinds: int, pods: int, seed: int) -> Cluster:
    """Nodes of three types, about 55% full of `kinds` workloads that are spread over them. One
    workload in five keeps its replicas apart, and one in ten needs the nodes with much memory."""
    rng = random.Random(seed)
    types = [("general", 16_000, 64), ("compute", 32_000, 64), ("memory", 16_000, 128)]
    nodes = [
        Node(f"{pool}-{number}", (cpu, gib << 30, 110), pool)
        for number, (pool, cpu, gib) in enumerate(rng.choices(types, [2, 1, 1], k=size))
    ]
    shares = [rng.lognormvariate(0, 1) for _ in range(kinds)]
    total = sum(shares)
    counts = [1 + int(share / total * (pods - kinds)) for share in shares]
    for extra in range(pods - sum(counts)):
        counts[extra] += 1
    sizes = [[rng.uniform(0.1, 1) ** 2 for _ in counts] for _ in range(2)]
    scales = [
        0.55
        * sum(n.capacity[r] for n in nodes)
        / sum(map(math.prod, zip(counts, own, strict=True)))
        for r, own in enumerate(sizes)
    ]
    free = {node.name: list(node.capacity) for node in nodes}
    workloads = []
    for w in sorted(range(kinds), key=lambda w: -sizes[0][w] - sizes[1][w]):
        cpu = 10 * math.ceil(sizes[0][w] * scales[0] / 10)
        memory = math.ceil(sizes[1][w] * scales[1] / 2**24) << 24
        workload = Workload(
            f"app{w}",
            (cpu, memory, 1),
            apart=rng.random() < 0.2 and counts[w] <= size // 4,
            pool="memory" if rng.random() < 0.1 and counts[w] <= pods // 50 + 1 else None,
        )
        for _ in range(100 * counts[w]):
            node = rng.choice(nodes)
            left = [a - b for a, b in zip(free[node.name], workload.requests, strict=True)]
            taken = workload.apart and node.name in workload.nodes
            if workload.allows(node) and min(left) >= 0 and not taken:
                free[node.name] = left
                workload.nodes.append(node.name)
                if len(workload.nodes) == counts[w]:
                    break
        if workload.nodes:
            workloads.append(workload)
    return Cluster(nodes, workloads)
