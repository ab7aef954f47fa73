"""Seeded clusters as Kubernetes objects: python clusters.py NODES OUT.json [--help]."""

import argparse
import copy
import json
import random
import textwrap
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Object = dict[str, Any]

HOST = "kubernetes.io/hostname"
ZONE = "topology.kubernetes.io/zone"
TYPE = "node.kubernetes.io/instance-type"
GPU = "example.com/gpu"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
HASH = "5d8f7c9b6"
# Cores, GiB and price.
TYPES = {"small": (4, 16, 0.2), "compute": (8, 16, 0.34), "large": (16, 64, 0.77)}
GROUPS = {
    "apps/v1": ["Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"],
    "batch/v1": ["Job", "CronJob"],
    "policy/v1": ["PodDisruptionBudget"],
    "node.k8s.io/v1": ["RuntimeClass"],
    "scheduling.k8s.io/v1": ["PriorityClass"],
    "storage.k8s.io/v1": ["StorageClass", "CSINode"],
}


def thing(kind: str, name: str, space: str | None = None, **fields: Any) -> Object:
    version = next((group for group, kinds in GROUPS.items() if kind in kinds), "v1")
    metadata = {"name": name, **({"namespace": space} if space else {})}
    metadata |= fields.pop("metadata", {})
    return {"apiVersion": version, "kind": kind, "metadata": metadata, **fields}


def node(
    name: str, cpu: Any = 4, memory: Any = "16Gi", labels: Object | None = None, **more: Any
) -> Object:
    """`room` adds to what is allocatable, and anything else to the spec."""
    room = {"cpu": str(cpu), "memory": str(memory), "pods": "110", **more.pop("room", {})}
    metadata = {"labels": {HOST: name, **(labels or {})}}
    status = {"allocatable": room, "capacity": room}
    return thing("Node", name, metadata=metadata, spec=more, status=status)


def container(cpu: Any = "100m", memory: Any = "64Mi", name: str = "app", **more: Any) -> Object:
    resources = {"requests": {"cpu": str(cpu), "memory": str(memory)}}
    return {"name": name, "image": "example.com/app:1", "resources": resources, **more}


def controller(
    name: str, replicas: int, spec: Object, kind: str = "Deployment", space: str = "default"
) -> Object:
    template = {"metadata": {"labels": {"app": name}}, "spec": spec}
    fields: Object = {"selector": {"matchLabels": {"app": name}}, "template": template}
    if kind != "DaemonSet":
        fields["replicas"] = replicas
    return thing(kind, name, space, spec=fields)


def pod_of(owner: Object, index: Any, node_name: str) -> Object:
    """A running pod of the controller."""
    kind, name, template = owner["kind"], owner["metadata"]["name"], owner["spec"]["template"]
    labels = dict(template["metadata"]["labels"])
    if kind == "Deployment":
        kind, name, labels["pod-template-hash"] = "ReplicaSet", f"{name}-{HASH}", HASH
    reference = {"apiVersion": "apps/v1", "kind": kind, "name": name, "controller": True}
    spec = {**template["spec"], "nodeName": node_name}
    for claim in owner["spec"].get("volumeClaimTemplates", []):
        prefix = claim["metadata"]["name"]
        source = {"claimName": f"{prefix}-{name}-{index}"}
        spec["volumes"] = [{"name": prefix, "persistentVolumeClaim": source}]
    return thing(
        "Pod",
        f"{name}-{index}",
        owner["metadata"].get("namespace"),
        metadata={"labels": labels, "ownerReferences": [reference]},
        spec=spec,
        status={"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]},
    )


def term(app: str, key: str = HOST, **more: Any) -> Object:
    return {"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": key, **more}


def spread(app: str, key: str = ZONE, skew: int = 1, **more: Any) -> Object:
    return term(app, key, maxSkew=skew, whenUnsatisfiable="DoNotSchedule", **more)


def node_terms(key: str, operator: str, *values: str) -> Object:
    expression = {"key": key, "operator": operator, **({"values": list(values)} if values else {})}
    return {"nodeSelectorTerms": [{"matchExpressions": [expression]}]}


def budget(app: str, space: str = "default", name: str | None = None, **limit: Any) -> Object:
    spec = {"selector": {"matchLabels": {"app": app}}, **limit}
    return thing("PodDisruptionBudget", name or app, space, spec=spec)


def volume(claim: str, space: str, zone: str) -> list[Object]:
    """A bound claim, and its volume in a zone."""
    name = f"pv-{space}-{claim}"
    size = {"storage": "1Gi"}
    shared = {"accessModes": ["ReadWriteOnce"], "storageClassName": ""}
    spec = {
        "capacity": size,
        "claimRef": {"name": claim, "namespace": space},
        "csi": {"driver": "disk.example.com", "volumeHandle": name},
        "nodeAffinity": {"required": node_terms(ZONE, "In", zone)},
    }
    return [
        thing("PersistentVolume", name, spec=shared | spec),
        thing(
            "PersistentVolumeClaim",
            claim,
            space,
            metadata={"annotations": {"pv.kubernetes.io/bind-completed": "yes"}},
            spec={**shared, "resources": {"requests": size}, "volumeName": name},
        ),
    ]


@dataclass
class Machine:
    name: str
    labels: Object
    capacity: tuple[int, int]  # Thousandths of a core, and MiB.
    free: Counter[str]
    tainted: bool = False


@dataclass
class Service:
    name: str
    space: str
    needs: Counter[str]
    spec: Object
    kind: str = "Deployment"
    allowed: dict[str, set[Any]] = field(default_factory=dict)  # Values of nodes' labels.
    tolerant: bool = False
    apart: list[tuple[str, str]] = field(default_factory=list)  # App and topology key.
    beside: tuple[str, str] | None = None
    skew: int | None = None  # Among zones.
    running: bool = True
    nodes: list[Machine] = field(default_factory=list)

    def owner(self) -> Object:
        made = controller(self.name, len(self.nodes), self.spec, self.kind, self.space)
        if self.kind == "StatefulSet":
            size = {"requests": {"storage": "1Gi"}}
            claim = {"accessModes": ["ReadWriteOnce"], "resources": size}
            made["spec"]["volumeClaimTemplates"] = [{"metadata": {"name": "data"}, "spec": claim}]
            made["spec"]["podManagementPolicy"] = "Parallel"
        return made


class Cluster:
    """Its pods are spread out as a scheduler leaves them, and keep every rule.

    `rules` is "simple", for resources and anti-affinity only, or "all". `fill` is the share of the
    CPU that is asked for. `pending` is the share of workloads that have no pods yet.
    """

    def __init__(
        self,
        nodes: int,
        seed: int = 0,
        *,
        pods: int | None = None,
        rules: str = "simple",
        fill: float = 0.55,
        pending: float = 0,
    ) -> None:
        self.random = random.Random(seed)
        self.all_rules = rules == "all"
        self.zones = [f"zone-{letter}" for letter in "abc"[: 2 if nodes < 9 else 3]]
        self.machines: list[Machine] = []
        self.services: list[Service] = []
        self.others: list[Object] = []  # All but the services' controllers and pods.
        self.present: Counter[tuple[str, str]] = Counter()  # App and domain.
        for index in range(nodes):
            self._add_machine(index)
        left = pods or 8 * nodes
        self.spaces = [f"team-{i}" for i in range(1 + left // 300)]
        self.mean_cpu = fill * sum(m.capacity[0] for m in self.machines) / left
        if self.all_rules:
            left -= self._add_fixtures()
        failures = 0
        while left > 0 and failures < 50:
            service = self._service(f"app-{len(self.services)}")
            service.running = self.random.random() >= pending
            sizes = [1, 1, 2, 2, 3, 3, 4, 6, *([10, 20, 40] if nodes >= 100 else [])]
            for _ in range(min(left, self.random.choice(sizes))):
                self._seat(service)
            failures = 0 if service.nodes else failures + 1
            if service.nodes:
                self._add_service(service)
                left -= len(service.nodes)

    def _chance(self, share: float) -> bool:
        return self.all_rules and self.random.random() < share

    def _add_machine(self, index: int) -> None:
        name = f"node-{index}"
        kind = self.random.choice(list(TYPES))
        cores, gibibytes, _ = TYPES[kind]
        labels = {HOST: name, TYPE: kind, ZONE: self.zones[index % len(self.zones)]}
        labels |= {"cores": str(cores), "kubernetes.io/os": "linux"}
        room = {
            "ephemeral-storage": 20,
            GPU: 0,
            "pods": self.random.choice([3, 12]) if self._chance(0.15) else 110,
        }
        spec: Object = {}
        if self._chance(0.5):
            labels["disk"] = "ssd"
        if self._chance(0.25):
            room[GPU] = 2
        tainted = index >= len(self.zones) and self._chance(0.15)
        if tainted:
            effect = self.random.choice(["NoSchedule", "NoExecute"])
            spec["taints"] = [{"key": "dedicated", "value": "batch", "effect": effect}]
        elif self._chance(0.1):
            spec["taints"] = [{"key": "spot", "effect": "PreferNoSchedule"}]
        if index >= len(self.zones) and self._chance(0.05):
            spec["unschedulable"] = True
        cpu, memory = 1000 * cores - 100, 1024 * gibibytes - 1024
        written = {key: str(amount) for key, amount in room.items() if amount}
        written["ephemeral-storage"] += "Gi"
        self.others.append(node(name, f"{cpu}m", f"{memory}Mi", labels, room=written, **spec))
        free = Counter({"cpu": cpu, "memory": memory, **room})
        self.machines.append(Machine(name, labels, (cpu, memory), free, tainted))

    def _add_fixtures(self) -> int:
        overhead = {"podFixed": {"cpu": "50m"}}
        self.others.append(thing("RuntimeClass", "boxed", handler="boxed", overhead=overhead))
        limits = [{"type": "Container", "defaultRequest": {"memory": "96Mi"}}]
        for space in self.spaces:
            self.others.append(thing("LimitRange", "defaults", space, spec={"limits": limits}))
        spec = {"containers": [container("50m")], "tolerations": [{"operator": "Exists"}]}
        needs = Counter(cpu=50, memory=64, pods=1)
        agent = Service("agent", self.spaces[0], needs, spec, "DaemonSet", nodes=self.machines)
        self.services.append(agent)
        for machine in self.machines:
            machine.free.subtract(needs)
        if self._chance(0.3):
            bare = {"containers": [container("50m")], "nodeName": self.machines[0].name}
            self.others.append(thing("Pod", "debug", self.spaces[0], spec=bare))
            self.machines[0].free.subtract(needs)
        return len(self.machines)

    def _service(self, name: str) -> Service:
        draw = self.random
        cpu = min(3500, max(10, 10 * round(self.mean_cpu * draw.lognormvariate(-0.25, 0.7) / 10)))
        memory = max(16, 16 * round(cpu * draw.choice([1, 2, 2, 3, 5]) / 16))
        spec: Object = {"containers": [container(f"{cpu}m", f"{memory}Mi")]}
        space = self.spaces[len(self.services) // 20 % len(self.spaces)]
        service = Service(name, space, Counter(cpu=cpu, memory=memory, pods=1), spec)
        if draw.random() < 0.25:
            service.apart.append((name, ZONE if self._chance(0.2) else HOST))
        if self.all_rules:
            self._vary_requests(service)
            self._vary_nodes(service)
            self._vary_neighbours(service)
        terms = [term(*each) for each in service.apart if not each[0].startswith("port")]
        if terms:
            spec.setdefault("affinity", {})["podAntiAffinity"] = {REQUIRED: terms}
        return service

    def _vary_requests(self, service: Service) -> None:
        spec, needs = service.spec, service.needs
        resources = spec["containers"][0]["resources"]
        if self._chance(0.1):
            resources["limits"] = resources.pop("requests")
        elif self._chance(0.1):
            del resources["requests"]["memory"]
            needs["memory"] = 96
        elif self._chance(0.15):
            sidecar = container("50m", "0", "proxy", restartPolicy="Always")
            setup = container(f"{needs['cpu'] + 100}m", "0", "setup")
            spec["initContainers"] = self.random.sample([sidecar, setup], 2)
            needs["cpu"] += 150 if spec["initContainers"][0] is sidecar else 100
        elif self._chance(0.1):
            needs["cpu"] += 70
            spec["resources"] = {"requests": {"cpu": f"{needs['cpu']}m"}}
        if self._chance(0.1):
            spec["runtimeClassName"] = "boxed"
            needs["cpu"] += 50
        if self._chance(0.07):
            resources.setdefault("limits", {})[GPU] = "1"
            needs[GPU] = 1
        if self._chance(0.1):
            resources.setdefault("limits", {})["ephemeral-storage"] = "6Gi"
            needs["ephemeral-storage"] = 6

    def _vary_nodes(self, service: Service) -> None:
        if self._chance(0.12):
            service.spec["nodeSelector"] = {"disk": "ssd"}
            service.allowed["disk"] = {"ssd"}
        elif self._chance(0.2):
            allowed: Any
            key, operator, values, allowed = self.random.choice(
                [
                    (TYPE, "In", ["small", "large"], {"small", "large"}),
                    ("disk", "NotIn", ["ssd"], {None}),
                    ("disk", "Exists", [], {"ssd"}),
                    ("disk", "DoesNotExist", [], {None}),
                    ("cores", "Gt", ["4"], {"8", "16"}),
                    ("cores", "Lt", ["16"], {"4", "8"}),
                ]
            )
            required = {REQUIRED: node_terms(key, operator, *values)}
            service.spec["affinity"] = {"nodeAffinity": required}
            service.allowed[key] = set(allowed)
        if self._chance(0.3):
            service.spec["tolerations"] = [{"key": "dedicated", "value": "batch"}]
            service.tolerant = True

    def _vary_neighbours(self, service: Service) -> None:
        draw = self.random
        earlier = [s.name for s in self.services[1:][-10:] if s.space == service.space]
        if earlier and self._chance(0.1):
            service.apart.append((draw.choice(earlier), HOST))
        elif self._chance(0.12):
            service.beside = (draw.choice([*earlier, service.name]), draw.choice([HOST, ZONE]))
            together = {REQUIRED: [term(*service.beside)]}
            service.spec.setdefault("affinity", {})["podAffinity"] = together
        elif self._chance(0.25):
            service.skew = draw.choice([1, 1, 2])
            options: Any = draw.choice(
                [
                    {},
                    {"nodeTaintsPolicy": "Honor"},
                    {"nodeAffinityPolicy": "Ignore"},
                    {"minDomains": len(self.zones)},
                    {"matchLabelKeys": ["pod-template-hash"]},
                ]
            )
            rule = spread(service.name, ZONE, service.skew, **options)
            service.spec["topologySpreadConstraints"] = [rule]
        elif self._chance(0.12):
            service.kind = "StatefulSet"
        if self._chance(0.08):
            port = 8000 + draw.randrange(1 + len(self.machines) // 3)
            service.spec["containers"][0]["ports"] = [{"containerPort": 80, "hostPort": port}]
            service.apart.append((f"port {port}", HOST))

    def _fits(self, service: Service, machine: Machine) -> bool:
        labels, present = machine.labels, self.present
        if service.beside and not present[service.beside[0], labels[service.beside[1]]]:
            first = service.beside[0] == service.name and not service.nodes
            if not first:
                return False
        if service.skew:
            fewest = min(present[service.name, zone] for zone in self.zones)
            if present[service.name, labels[ZONE]] + 1 - fewest > service.skew:
                return False
        return (
            (service.tolerant or not machine.tainted)
            and all(machine.free[key] >= amount for key, amount in service.needs.items())
            and all(labels.get(key) in values for key, values in service.allowed.items())
            and not any(present[app, labels[key]] for app, key in service.apart)
        )

    def _seat(self, service: Service) -> None:
        """On the emptier of two nodes that it fits."""
        found: list[Machine] = []
        count = len(self.machines)
        start = self.random.randrange(count)
        for step in range(min(count, 60)):
            machine = self.machines[(start + step) % count]
            if len(found) < 2 and self._fits(service, machine):
                found.append(machine)
        if found:
            machine = max(found, key=lambda m: m.free["cpu"] / m.capacity[0])
            machine.free.subtract(service.needs)
            service.nodes.append(machine)
            ports = [app for app, _ in service.apart if app.startswith("port")]
            for app in [service.name, *ports]:
                self.present.update([(app, machine.name), (app, machine.labels[ZONE])])

    def _add_service(self, service: Service) -> None:
        self.services.append(service)
        if service.kind == "StatefulSet":
            for index, machine in enumerate(service.nodes):
                claim = f"data-{service.name}-{index}"
                self.others += volume(claim, service.space, machine.labels[ZONE])
        if self._chance(0.3):
            limits = [{"minAvailable": 1}, {"minAvailable": "50%"}, {"maxUnavailable": 1}]
            limit: Any = self.random.choice(limits)
            self.others.append(budget(service.name, service.space, **limit))

    def objects(self) -> list[Object]:
        found = list(self.others)
        for service in self.services:
            found.append(owner := service.owner())
            if service.running:
                found += [pod_of(owner, i, m.name) for i, m in enumerate(service.nodes)]
        return found

    def write(self, path: Path, verbose: bool = False) -> Path:
        """`verbose` gives each pod the bulk that it has in kubectl's output, about 6 kB."""
        if not verbose:
            path.write_text(json.dumps({"kind": "List", "items": self.objects()}))
            return path

        def text(item: Object) -> str:
            return textwrap.indent(json.dumps(item, indent=4, sort_keys=True), " " * 8)

        with path.open("w") as file:
            file.write('{\n    "apiVersion": "v1",\n    "items": [\n')
            file.write(",\n".join(map(text, self.others)))
            for service in self.services:
                file.write(",\n" + text(owner := service.owner()))
                form = text(with_bulk(pod_of(owner, "@index", "@node")))
                for index, machine in enumerate(service.nodes if service.running else []):
                    file.write(
                        ",\n" + form.replace("@index", str(index)).replace("@node", machine.name)
                    )
            file.write('\n    ],\n    "kind": "List"\n}\n')
        return path

    def write_traffic(self, path: Path) -> Path:
        """Each service calls up to three of those before it, a few of them heavily."""
        draw = random.Random(len(self.services))
        names = [f"{s.space}/{s.name}" for s in self.services if s.kind != "DaemonSet"]
        rows = ["from,to,traffic"]
        for index, name in enumerate(names[1:], 1):
            near = names[max(0, index - 8) : index]
            for callee in draw.sample(near, min(len(near), draw.randint(1, 3))):
                rows.append(f"{name},{callee},{round(10 * draw.paretovariate(1.2))}")
        path.write_text("\n".join(rows) + "\n")
        return path

    def write_prices(self, path: Path) -> Path:
        path.write_text("node,price\n" + "".join(f"{k},{v[2]}\n" for k, v in TYPES.items()))
        return path


def with_bulk(pod: Object) -> Object:
    when = "2025-03-01T09:30:00Z"
    pod = copy.deepcopy(pod)
    pod["metadata"] |= {"creationTimestamp": when, "uid": "0" * 36, "resourceVersion": "81234567"}
    token = {"name": "kube-api-access-@index", "projected": {"sources": [{"configMap": {}}]}}
    pod["spec"].setdefault("volumes", []).append(token)
    pod["spec"].setdefault("tolerations", []).extend(
        {"key": f"node.kubernetes.io/{key}", "operator": "Exists", "effect": "NoExecute"}
        for key in ["not-ready", "unreachable"]
    )
    app = pod["spec"]["containers"][0]
    app["env"] = [{"name": f"SETTING_{i}", "value": f"value of setting {i}"} for i in range(5)]
    app["readinessProbe"] = {"httpGet": {"path": "/ready", "port": 80}, "periodSeconds": 10}
    app["volumeMounts"] = [{"name": token["name"], "mountPath": "/var/run/secrets"}]
    steps = ["Initialized", "Ready", "ContainersReady", "PodScheduled"]
    status = {"name": "app", "containerID": "containerd://" + "f" * 64, "ready": True}
    status |= {"imageID": "example.com/app@sha256:" + "e" * 64, "state": {"running": {}}}
    pod["status"] |= {
        "conditions": [{"type": s, "status": "True", "lastTransitionTime": when} for s in steps],
        "containerStatuses": [status],
        "startTime": when,
    }
    return pod


def main() -> None:
    parser = argparse.ArgumentParser(description=Cluster.__doc__)
    parser.add_argument("nodes", type=int)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--pods", type=int)
    parser.add_argument("--rules", choices=["simple", "all"], default="simple")
    parser.add_argument("--fill", type=float, default=0.55)
    parser.add_argument("--pending", type=float, default=0)
    parser.add_argument("--verbose", action="store_true")
    parser.add_argument("--traffic", type=Path)
    a = parser.parse_args()
    made = Cluster(a.nodes, a.seed, pods=a.pods, rules=a.rules, fill=a.fill, pending=a.pending)
    made.write(a.out, a.verbose)
    if a.traffic:
        made.write_traffic(a.traffic)


if __name__ == "__main__":
    main()
