"""Plans against a real kube-scheduler."""

import copy
import json
import os
import random
import re
from collections import Counter

import pytest
import test_kubernetes as rules
from clusters import HOST, Cluster, budget, pod_of, thing
from conftest import run
from control_plane import PROGRAMS, control_plane, path_of, wait_for
from placing import DEMOS, demo, demo_nodes, referee, write

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not PROGRAMS.exists(), reason="needs scripts/control-plane.sh"),
]

CONTROLLERS = ("Deployment", "StatefulSet", "DaemonSet")
EVERYTHING = "nodes,pods,deploy,rs,sts,ds,pdb,pv,pvc,limitranges,runtimeclasses"


def place(*arguments):
    done = run("place", *arguments, "--json", "--threads", 1, "--evaluations", 400_000)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


class Stage:
    """A cluster whose pods are offered to the scheduler for one node at a time.

    Each node has a resource of its own, which such a pod asks for. Unlike a selector or a cordon,
    that changes no rule's domains.
    """

    def __init__(self, plane, objects):
        self.plane = plane
        self.pods = {o["metadata"]["name"]: o for o in objects if o["kind"] == "Pod"}
        self.live = {}
        self.made = 0
        plane.clear()
        for item in copy.deepcopy(objects):
            if item["kind"] == "Node":
                item["status"]["allocatable"][f"test.local/{item['metadata']['name']}"] = "999"
            if item["kind"] not in ("Pod", "PodDisruptionBudget", *CONTROLLERS):
                plane.create(item)
        self.reset()

    def make(self, name, node, bound):
        self.made += 1
        pod = self.pods[name]
        metadata = pod["metadata"] | {"name": f"{name}-{self.made}", "ownerReferences": []}
        spec = copy.deepcopy(pod["spec"]) | {"nodeName": node if bound else None}
        if not bound:
            resources = spec["containers"][0].setdefault("resources", {})
            resources.setdefault("limits", {})[f"test.local/{node}"] = "1"
        made = self.plane.create({"kind": "Pod", "metadata": metadata, "spec": spec})
        return made | {"node": node}

    def reset(self):
        for name, pod in self.pods.items():
            node = pod["spec"].get("nodeName")
            if name in self.live and self.live[name]["node"] != node:
                self.plane.delete(self.live.pop(name))
            if node and name not in self.live:
                self.live[name] = self.make(name, node, bound=True)

    def offer(self, name, node, expected):
        """The pod if the scheduler binds it. An unexpected refusal must last, as caches lag."""
        pod = self.make(name, node, bound=False)
        seen = {}

        def settled():
            seen.update(self.plane.call("GET", path_of(pod)))
            return seen["spec"].get("nodeName") or (not expected and "conditions" in seen["status"])

        wait_for(settled, 10 if expected else 60, 0.002)
        self.verdict = seen["status"].get("conditions")
        if seen["spec"].get("nodeName") == node:
            return pod
        self.plane.delete(pod)
        return None

    def first_refused(self, steps, expected=None):
        """The number of the first step that the scheduler refuses."""
        self.reset()
        for number, step in enumerate(steps, 1):
            name = step["pod"]
            if step["from"] and not step["surge"]:
                self.plane.delete(self.live.pop(name))
            if step["to"]:
                pod = self.offer(name, step["to"], number != expected)
                if not pod:
                    return number
                if step["surge"]:
                    self.plane.delete(self.live[name])
                self.live[name] = pod
        return None


def with_pending_pods(objects):
    """Names the pods that templates call for, so that steps can be played."""
    owners = {o["metadata"]["name"].rsplit("-", 1)[0] for o in objects if o["kind"] == "Pod"}
    waiting = [
        pod_of(owner, index, "")
        for owner in objects
        if owner["kind"] in CONTROLLERS[:2]
        and not any(re.fullmatch(owner["metadata"]["name"] + r"(-\w{9})?", n) for n in owners)
        for index in range(owner["spec"].get("replicas", 1))
    ]
    return objects + [pod | {"status": {"phase": "Pending"}} for pod in waiting]


def check_refusals(stage, path, draw, tally):
    """One offer for each kind of verdict in the cluster."""
    offers = {}
    groups = [group for group in referee(path)["groups"] if group["free"]]
    for group in draw.sample(groups, len(groups)):
        for node, reason in draw.sample(sorted(group["refusals"].items()), len(group["refusals"])):
            offers[re.sub(r" of team.*|\d+", "", reason)] = group["pod"], node, reason
    for kind, (name, node, reason) in offers.items():
        pod = stage.offer(name, node, expected=not reason)
        assert bool(pod) == (not reason), (name, node, reason, stage.verdict)
        if pod:
            stage.plane.delete(pod)
        tally[kind or "fit"] += 1


def check_wrong_plan(stage, path, steps, nodes, draw, tally):
    for _ in range(8 if steps else 0):
        wrong = copy.deepcopy(steps[: draw.randint(1, min(len(steps), 4))])
        wrong[-1]["to"] = draw.choice(nodes)
        if fault := re.match(r"step (\d+), .* such nodes", referee(path, wrong)["fault"]):
            assert stage.first_refused(wrong, int(fault[1])) == int(fault[1]), wrong
            tally["wrong plans"] += 1
            return


@pytest.fixture(scope="class")
def plane(tmp_path_factory):
    with control_plane(tmp_path_factory.mktemp("plane")) as started:
        yield started


@pytest.fixture(scope="class")
def managed(tmp_path_factory):
    with control_plane(tmp_path_factory.mktemp("managed"), controllers=True) as started:
        yield started


class Witness(rules.Desk):
    """It also puts each question to the scheduler."""

    def open_to(self, *objects):
        stage = Stage(self.plane, named := with_pending_pods(list(objects)))
        group = self.group(*named)
        for node, reason in group["refusals"].items():
            pod = stage.offer(group["pod"], node, expected=not reason)
            assert bool(pod) == (not reason), (node, reason, stage.verdict)
            if pod:
                self.plane.delete(pod)
        return super().open_to(*objects)


class TestRules:
    @pytest.fixture
    def desk(self, plane, tmp_path):
        witness = Witness(tmp_path)
        witness.plane = plane
        return witness

    test_taints = staticmethod(rules.test_taints_and_cordons)
    test_node_affinity = staticmethod(rules.test_node_affinity_and_selector)
    test_anti_affinity = staticmethod(rules.test_anti_affinity)
    test_affinity = staticmethod(rules.test_affinity)
    test_spread = staticmethod(rules.test_spread)
    test_host_ports = staticmethod(rules.test_host_ports)


class TestSteps:
    def test_generated_clusters(self, plane, tmp_path):
        tally = Counter()
        first, count = map(int, os.environ.get("SKERRY_CLUSTERS", "0 200").split())
        for seed in range(first, first + count):
            print("seed", seed)
            draw = random.Random(seed)
            size, fill = draw.randint(4, 7), draw.choice([0.4, 0.6, 0.75])
            pending = draw.choice([0, 0, 0.3])
            cluster = Cluster(size, seed, pods=size + 14, rules="all", fill=fill, pending=pending)
            objects = with_pending_pods(cluster.objects())
            path = write(tmp_path / "cluster.json", objects)
            stage = Stage(plane, objects)
            check_refusals(stage, path, draw, tally)
            traffic = ["--traffic", cluster.write_traffic(tmp_path / "traffic.csv")]
            plans = place(path, "--seed", seed, *(traffic if seed % 4 == 0 else []))["plans"]
            nodes = [machine.name for machine in cluster.machines]
            check_wrong_plan(stage, path, plans[0]["steps"], nodes, draw, tally)
            for plan in plans:
                assert stage.first_refused(plan["steps"]) is None, (plan, stage.verdict)
                tally.update(plans=1, steps=len(plan["steps"]))
        print(json.dumps(tally, indent=1))
        assert tally["wrong plans"] > count / 2
        assert count < 200 or len(tally) >= 19, "some kind of refusal never came up"

    @pytest.mark.parametrize("name", DEMOS)
    def test_demos(self, plane, tmp_path, name):
        plane.clear()
        plane.create(thing("Namespace", "sock-shop"))
        listed = plane.run("kubectl", "create", "--dry-run=client", "-o=json", "-f", demo(name))
        parts = json.loads("[" + listed.stdout.replace("}\n{", "},{") + "]")
        objects = with_pending_pods([o for o in parts if o["kind"] == "Deployment"] + demo_nodes())
        pods = [item for item in objects if item["kind"] == "Pod"]
        for running in (False, True):
            for index, pod in enumerate(pods if running else []):
                pod["spec"]["nodeName"], pod["status"] = f"node-{index % 6}", {"phase": "Running"}
            stage = Stage(plane, objects)
            result = place(write(tmp_path / "cluster.json", objects))
            assert result["plans"][0]["steps"] and not result["unplaced"]
            for plan in result["plans"]:
                assert stage.first_refused(plan["steps"]) is None, stage.verdict


def dump(plane, path):
    done = plane.run("kubectl", "get", EVERYTHING, "--all-namespaces", "-o=yaml")
    assert done.returncode == 0, done.stderr
    path.write_text(done.stdout)
    return path


def bring_up(plane, cluster):
    """Its controllers then adopt its pods, which stand where the scheduler put them."""
    plane.clear()
    for item in cluster.others + [service.owner() for service in cluster.services]:
        if item["kind"] != "Pod":
            plane.create(item)
    count = sum(len(service.nodes) for service in cluster.services)
    wait_for(lambda: len(plane.pods("status.phase%3DRunning")) == count, 8, 0.2)


def script(name, patience):
    def apply(plane, folder):
        done = plane.run(folder / name, PATIENCE=str(patience))
        (folder / "log").write_text(done.stdout + done.stderr)
        dump(plane, folder / "left.yaml")
        assert done.returncode == 0, done.stdout + done.stderr
        nodes = plane.call("GET", "/api/v1/nodes")["items"]
        assert "skerry/" not in json.dumps([node["spec"] for node in nodes])
        return True

    return apply


def running_pods(plane):
    pods = plane.pods("status.phase%3DRunning")
    return Counter(pod["metadata"].get("labels", {}).get("app") for pod in pods)


def by_hand(plane, folder):
    """As in the manual. While replicas then have no node, drained ones are given back."""
    before = running_pods(plane)
    for patch in sorted(folder.glob("patches/*.json")):
        done = plane.run("kubectl", "patch", "-f", patch, "--type=merge", "--patch-file", patch)
        assert done.returncode == 0, done.stderr
        plane.run("kubectl", "rollout", "status", "-f", patch, "--timeout=3s")
    nodes = (folder / "drain.txt").read_text().split()
    plane.run("kubectl", "drain", "--ignore-daemonsets", "--timeout=12s", *nodes)
    for name in nodes:
        if not wait_for(lambda: running_pods(plane) >= before, 3, 0.2):
            plane.run("kubectl", "uncordon", name)
    return wait_for(lambda: running_pods(plane) >= before, 5, 0.2)


def carry_out(plane, tmp_path, cluster, apply, *options):
    """Today's figures, the first plan, and what it leaves. Nothing counts if a replica is lost."""
    bring_up(plane, cluster)
    options = ["--traffic", cluster.write_traffic(tmp_path / "traffic.csv"), *options]
    before = place(dump(plane, tmp_path / "before.yaml"), "--kubectl", tmp_path / "out", *options)
    whole = apply(plane, tmp_path / "out/plan-1")
    after = place(dump(plane, tmp_path / "after.yaml"), "--max-moves", 0, *options)
    return before["today"], before["plans"][0], after if whole else before


class TestScripts:
    @pytest.mark.parametrize("seed", range(2))
    def test_moves_arrive_exactly(self, managed, tmp_path, seed):
        cluster = Cluster(7, seed, pods=30, rules="all", fill=0.4)
        plain = [s for s in cluster.services if s.kind == "Deployment" and not s.apart]
        rows = [f"{s.name},{len(s.nodes) + (-1) ** i},1,1,9\n" for i, s in enumerate(plain[:2])]
        loads = tmp_path / "loads.csv"
        loads.write_text("workload,load,per_replica,min,max\n" + "".join(rows))
        move = script("move.sh", 20)
        _, plan, after = carry_out(managed, tmp_path, cluster, move, "--loads", loads)
        assert plan["drain"] and after["plans"][0]["placement"] == plan["placement"]

    @pytest.mark.parametrize("apply", [script("roll.sh", 8), by_hand], ids=["script", "hand"])
    def test_patches_and_drains_save_the_nodes(self, managed, tmp_path, apply):
        total = Counter()
        first, count = map(int, os.environ.get("SKERRY_CLUSTERS", "0 4").split())
        for seed in range(first, first + count):
            size, pods, fill = [(10, 45, 0.45), (14, 90, 0.6)][seed // 2 % 2]
            cluster = Cluster(size, seed, pods=pods, rules=["simple", "all"][seed % 2], fill=fill)
            (folder := tmp_path / str(seed)).mkdir()
            today, plan, after = carry_out(managed, folder, cluster, apply)
            owners = [
                p["metadata"].get("ownerReferences") for p in managed.pods("spec.nodeName%3D")
            ]
            waiting = sum("DaemonSet" not in str(each) for each in owners)
            for key, sign in [("nodes_used", -1), ("node_traffic", 1)]:
                total[key, "promised"] += sign * (plan[key] - today[key])
                total[key, "arrived"] += sign * (after["today"][key] - today[key])
            used = [each["nodes_used"] for each in (today, plan, after["today"])]
            print(seed, *used, waiting, *(round(value, 2) for value in total.values()))
            # By hand, a rollout may still wait to replace a pod that runs where it should.
            assert apply is by_hand or waiting <= sum(each["pods"] for each in plan["unplaced"])
        assert total["nodes_used", "arrived"] >= 0.9 * total["nodes_used", "promised"] > 0

    @pytest.mark.parametrize("name", ["move.sh", "roll.sh"])
    def test_a_lone_replica_under_a_budget_is_replaced_first(self, managed, tmp_path, name):
        managed.clear()
        anchor = rules.app("anchor", nodeSelector={HOST: "b"})
        for item in [rules.node("a"), rules.app(), budget("web", minAvailable=1), anchor]:
            managed.create(item)
        assert wait_for(lambda: managed.pods("status.phase%3DRunning"))
        managed.create(rules.node("b"))
        assert wait_for(lambda: len(managed.pods("status.phase%3DRunning")) == 2)
        result = place(dump(managed, tmp_path / "before.yaml"), "--kubectl", tmp_path / "out")
        assert [step["surge"] for step in result["plans"][0]["steps"]] == [True]
        script(name, 20)(managed, tmp_path / "out/plan-1")
        assert wait_for(lambda: [p["spec"].get("nodeName") for p in managed.pods()] == ["b", "b"])

    @pytest.mark.parametrize("name", ["move.sh", "roll.sh"])
    def test_pods_leave_a_dead_node(self, managed, tmp_path, name):
        managed.clear()
        for item in [rules.node("a"), rules.app(replicas=2)]:
            managed.create(item)
        assert wait_for(lambda: len(managed.pods("status.phase%3DRunning")) == 2)
        managed.create(rules.node("b"))
        taint = {"key": "node.kubernetes.io/unreachable", "effect": "NoSchedule"}
        managed.call("PATCH", "/api/v1/nodes/a", {"spec": {"taints": [taint]}})
        managed.call("PATCH", "/api/v1/nodes/a/status", {"status": rules.NOT_READY})
        for pod in managed.pods():  # With no kubelet to confirm it, they never finish stopping.
            managed.call("PATCH", path_of(pod), {"metadata": {"finalizers": ["test.local/dead"]}})
        place(dump(managed, tmp_path / "before.yaml"), "--kubectl", tmp_path / "out")
        try:
            script(name, 20)(managed, tmp_path / "out/plan-1")
            assert len(managed.pods("spec.nodeName%3Db")) == 2
        finally:
            for pod in managed.pods("spec.nodeName%3Da"):
                managed.call("PATCH", path_of(pod), {"metadata": {"finalizers": None}})

    def test_pods_trade_places_with_no_room_to_spare(self, managed, tmp_path):
        managed.clear()
        for count, name in enumerate("ab", 1):
            managed.create(rules.node(name))
            managed.create(rules.app(f"on-{name}", nodeSelector={HOST: name}))
            managed.create(rules.app(f"from-{name}", cpu=3))
            assert wait_for(lambda count=count: running_pods(managed).total() == 2 * count)
        (traffic := tmp_path / "t").write_text("from,to,traffic\nfrom-a,on-b,1\nfrom-b,on-a,1\n")
        options = "--traffic", traffic, "--goal=traffic"
        place(dump(managed, tmp_path / "before.yaml"), "--kubectl", tmp_path / "out", *options)
        script("roll.sh", 20)(managed, tmp_path / "out/plan-1")
        assert place(dump(managed, tmp_path / "after.yaml"), *options)["today"]["node_traffic"] == 1
