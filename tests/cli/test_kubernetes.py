"""Kubernetes objects as input, and kubectl's files as output."""

import json
import os
import subprocess

import pytest
from clusters import (
    HOST,
    REQUIRED,
    TYPE,
    ZONE,
    Cluster,
    budget,
    container,
    controller,
    node,
    node_terms,
    pod_of,
    spread,
    term,
    thing,
    volume,
)
from conftest import answer, run
from placing import demo, demo_nodes, referee, write

MI = 2**20
NOT_READY = {"conditions": [{"type": "Ready", "status": "Unknown"}]}


def app(name="web", replicas=1, cpu="100m", kind="Deployment", space="default", **spec):
    return controller(name, replicas, {"containers": [container(cpu)], **spec}, kind, space)


def running(owner, *nodes):
    owner["spec"]["replicas"] = len(nodes)
    return [owner, *(pod_of(owner, index, name) for index, name in enumerate(nodes))]


def apart(*terms):
    return {"podAntiAffinity": {REQUIRED: list(terms)}}


def beside(*terms):
    return {"podAffinity": {REQUIRED: list(terms)}}


def with_resources(**resources):
    return [{"name": "app", "resources": resources}]


def zoned():
    return [node("a", labels={ZONE: "x"}), node("b", labels={ZONE: "y"}), node("c")]


class Desk:
    def __init__(self, folder):
        self.folder = folder

    def file(self, text, name="input.yaml"):
        (self.folder / name).write_text(text)
        return self.folder / name

    def json(self, objects):
        return write(self.folder / "cluster.json", objects)

    def group(self, *objects):
        groups = referee(self.json(objects))["groups"]
        return next(group for group in groups if group["workload"] == "default/web")

    def open_to(self, *objects):
        """The nodes at which a further pod of `web` may start, as one word."""
        return "".join(name for name, why in self.group(*objects)["refusals"].items() if not why)

    def place(self, objects, *options, code=0):
        return answer("place", self.json(objects), *options, "--evaluations", 300_000, code=code)

    def plan(self, objects, *options):
        return self.place(objects, "--goal", "nodes", *options)["plans"][0]

    def error(self, *arguments):
        done = run("place", *arguments)
        assert done.returncode == 2, done.stdout
        return done.stderr


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.mark.parametrize(
    ("written", "amount"),
    [
        *[("1Gi", 2**30), ("1G", 10**9), ("1e9", 10**9), ("1E3", 1000), (1e9, 10**9), (7, 7)],
        *[("1.5Ki", 1536), ("+.5k", 500), ("1500m", 2), ("1n", 1), ("0.1Gi", 107374183), ("0", 0)],
    ],
)
def test_quantities(desk, written, amount):
    containers = with_resources(requests={"cpu": 0.0001, "memory": written})
    group = desk.group(node("a"), app(containers=containers))
    assert (group["cpu"], group["memory"]) == (1, amount)


@pytest.mark.parametrize("written", ["1K", "1GB", "1,5", "1.2.3", "Mi", "", "-1", "1e", True, [1]])
def test_bad_quantities_are_named(desk, written):
    web = app(containers=with_resources(requests={"memory": written}))
    error = desk.error(desk.json([node("a"), web]))
    assert "cluster.json:1: document 1, items[1] (Deployment web)" in error
    assert "spec.template.spec.containers[0].resources.requests.memory" in error


def test_every_resource_must_fit(desk):
    room = {"example.com/gpu": "1", "ephemeral-storage": "1Ei", "hugepages-2Mi": "4Mi"}
    web = app(containers=with_resources(limits={"cpu": 1, "memory": "1Gi", **room}))
    lacks = [{"cpu": "999m"}, {"memory": "1G"}, {"pods": "0"}, *({key: "0"} for key in room)]
    nodes = [node(str(i), room=room | lack) for i, lack in enumerate(lacks)]
    assert desk.open_to(node("a", 1, "1Gi", room=room), *nodes, web) == "a"


def test_a_zero_request_stays_zero_and_fits_a_full_node(desk):
    web = app(containers=with_resources(requests={"cpu": 0}, limits={"cpu": 1, "memory": 1}))
    assert desk.open_to(node("a", 1), *running(app("big", cpu=2), "a"), web) == "a"


def test_a_pods_request(desk):
    def cpu(*more, **spec):
        return desk.group(node("a"), app(cpu="200m", **spec), *more)["cpu"]

    sidecar, setup = container("300m", restartPolicy="Always"), container("800m")
    assert cpu(initContainers=[sidecar, setup]) == 1100
    assert cpu(initContainers=[setup, sidecar]) == 800
    assert cpu(resources={"requests": {"cpu": 1}}) == 1000
    boxed = thing("RuntimeClass", "boxed", overhead={"podFixed": {"cpu": "50m"}})
    assert cpu(boxed, runtimeClassName="boxed") == 250
    limits = thing("LimitRange", "l", spec={"limits": [{"type": "Container", "max": {"cpu": 2}}]})
    assert cpu(limits, containers=[{"name": "bare"}, container("1m")]) == 2001


def test_terminating_pods_hold_room_and_finished_ones_do_not(desk):
    pods = [pod_of(app("old", cpu=4), name, name) for name in "abc"]
    pods[0]["metadata"]["deletionTimestamp"] = "2025-01-01T00:00:00Z"
    pods[1]["status"]["phase"], pods[2]["status"]["phase"] = "Succeeded", "Failed"
    assert desk.open_to(*zoned(), *pods, app()) == "bc"


@pytest.mark.parametrize(
    ("tolerations", "nodes"),
    [
        ([], "c"),
        ([{"key": "k", "value": "v"}], "abc"),
        ([{"key": "k", "value": "w"}], "c"),
        ([{"key": "k", "operator": "Exists", "effect": "NoExecute"}], "bc"),
        ([{"operator": "Exists"}], "abcd"),
    ],
)
def test_taints_and_cordons(desk, tolerations, nodes):
    effects = zip("abc", ["NoSchedule", "NoExecute", "PreferNoSchedule"], strict=True)
    tainted = [node(name, taints=[{"key": "k", "value": "v", "effect": e}]) for name, e in effects]
    cordoned = node("d", unschedulable=True)
    assert desk.open_to(*tainted, cordoned, app(tolerations=tolerations)) == nodes


NAMED_B = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["b"]}]}


@pytest.mark.parametrize(
    ("required", "nodes"),
    [
        (node_terms("n", "In", "2"), "a"),
        (node_terms("n", "NotIn", "2"), "bc"),
        (node_terms("n", "Exists"), "ab"),
        (node_terms("n", "DoesNotExist"), "c"),
        (node_terms("n", "Gt", "2"), "b"),
        (node_terms("n", "Lt", "10"), "a"),
        ({"nodeSelectorTerms": [{}]}, ""),
        ({"nodeSelectorTerms": [{}, NAMED_B]}, "b"),
    ],
)
def test_node_affinity_and_selector(desk, required, nodes):
    labels = {"a": {"n": "2"}, "b": {"n": "10"}, "c": {}, "d": {"n": "2", "os": "other"}}
    web = app(nodeSelector={"os": "linux"}, affinity={"nodeAffinity": {REQUIRED: required}})
    machines = [node(name, labels={"os": "linux"} | own) for name, own in labels.items()]
    assert desk.open_to(*machines, web) == nodes


def test_anti_affinity(desk):
    def open_to(space="default", **more):
        shy = app(affinity=apart(term("db", ZONE, **more)))
        return desk.open_to(*zoned(), *running(app("db", space=space), "a", "c"), shy)

    assert open_to() == "bc"
    assert open_to("other") == "abc"
    assert open_to("other", namespaces=["other"]) == open_to("other", namespaceSelector={}) == "bc"
    assert open_to(matchLabelKeys=["pod-template-hash"]) == "abc"
    hostile = running(app("db", affinity=apart(term("web"))), "b")
    assert desk.open_to(*zoned(), *hostile, app()) == "ac"


def test_affinity(desk):
    db = running(app("db"), "b")
    assert desk.open_to(*zoned(), *db, app(affinity=beside(term("db", ZONE)))) == "b"
    assert desk.open_to(*zoned(), app(affinity=beside(term("db", ZONE)))) == ""
    assert desk.open_to(*zoned(), app(affinity=beside(term("web", ZONE)))) == "ab"
    both = app(affinity=beside(term("db"), term("cache")))
    assert desk.open_to(*zoned(), *db, *running(app("cache"), "b"), both) == ""


@pytest.mark.parametrize(
    ("options", "selector", "nodes"),
    [
        ({}, {}, ""),
        ({"nodeTaintsPolicy": "Honor"}, {}, "ab"),
        ({"nodeTaintsPolicy": "Honor", "minDomains": 3}, {}, ""),
        ({"skew": 2}, {}, "ab"),
        ({}, {ZONE: "x"}, "a"),
        ({"nodeAffinityPolicy": "Ignore"}, {ZONE: "x"}, ""),
    ],
)
def test_spread(desk, options, selector, nodes):
    tainted = node("d", labels={ZONE: "z"}, taints=[{"key": "k", "effect": "NoSchedule"}])
    web = app(topologySpreadConstraints=[spread("web", **options)], nodeSelector=selector)
    assert desk.open_to(*zoned(), tainted, *running(web, "a", "b")) == nodes


@pytest.mark.parametrize(
    ("port", "host_network", "nodes"),
    [
        ({"hostPort": 80}, False, "c"),
        ({"hostPort": 80, "hostIP": "192.0.2.2"}, False, "bc"),
        ({"hostPort": 80, "protocol": "UDP"}, False, "abc"),
        ({"containerPort": 80}, False, "abc"),
        ({"containerPort": 80}, True, "c"),
    ],
)
def test_host_ports(desk, port, host_network, nodes):
    def listener(name, port, **spec):
        return app(name, containers=[container(ports=[{"containerPort": 1} | port])], **spec)

    wide = running(listener("wide", {"hostPort": 80, "hostIP": "0.0.0.0"}), "a")
    narrow = running(listener("narrow", {"hostPort": 80, "hostIP": "192.0.2.1"}), "b")
    web = listener("web", port, hostNetwork=host_network)
    assert desk.open_to(*zoned(), *wide, *narrow, web) == nodes


def claiming(name, claim):
    return app(name, volumes=[{"name": "v", "persistentVolumeClaim": {"claimName": claim}}])


def test_volumes(desk):
    bound = [*zoned(), *volume("data", "default", "y"), claiming("web", "data")]
    assert desk.open_to(*bound) == "b" and not desk.group(*bound)["surges"]
    assert "ReadWriteOnce" in desk.group(*bound, claiming("twin", "data"))["why_pinned"]
    drivers = [{"name": "disk.example.com", "allocatable": {"count": 1}}]
    other = [*volume("more", "default", "y"), *running(claiming("db", "more"), "b")]
    assert desk.open_to(*bound, *other, thing("CSINode", "b", spec={"drivers": drivers})) == ""
    allowed = [{"matchLabelExpressions": [{"key": ZONE, "values": ["x"]}]}]
    mode = {"volumeBindingMode": "WaitForFirstConsumer", "allowedTopologies": allowed}
    claim = thing("PersistentVolumeClaim", "data", spec={"storageClassName": "fast"})
    assert (
        desk.open_to(*bound, claim, thing("StorageClass", "fast", provisioner="p", **mode)) == "a"
    )


@pytest.mark.parametrize(
    ("spec", "word"),
    [
        ({"schedulerName": "volcano"}, "volcano"),
        ({"schedulingGates": [{"name": "g"}]}, "schedulingGates"),
        ({"resourceClaims": [{"name": "gpu"}]}, "resourceClaims"),
        ({"runtimeClassName": "boxed"}, "RuntimeClass"),
        ({"volumes": [{"name": "v", "iscsi": {}}]}, "iscsi"),
        ({"volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": "c"}}]}, "Claim"),
        ({"affinity": apart(term("x", namespaceSelector={"matchLabels": {"a": "b"}}))}, "Namespa"),
    ],
)
def test_a_rule_that_is_not_modelled_pins_and_is_reported(desk, spec, word):
    result = desk.place([*zoned(), app(**spec)], code=1)
    assert word in result["unplaced"][0]["reason"]
    assert any(word in note and "default/web" in note for note in result["notes"])
    if word != "RuntimeClass":  # A live pod carries its overhead.
        assert desk.plan([*zoned(), *running(app(**spec), "a", "b")])["moves"] == 0


def test_what_stays_where_it_is(desk):
    def pod(name, where, **metadata):
        spec = {"containers": [container()], "nodeName": where}
        return thing("Pod", name, metadata=metadata, spec=spec)

    control = node("m", labels={"node-role.kubernetes.io/control-plane": ""})
    nodes = [control, *(node(name) for name in "abcdef")]
    mirror = pod("proxy-a", "a", annotations={"kubernetes.io/config.mirror": "x"})
    twice = [*running(app(), "c"), *(budget("web", name=n, maxUnavailable=1) for n in "pq")]
    job = running(app("batch", kind="Job"), "d")
    local = running(app("local", volumes=[{"name": "v", "hostPath": {"path": "/x"}}]), "e")
    named = app("named", cpu=9, nodeName="f")
    plan = desk.plan([*nodes, mirror, pod("bare", "b"), *twice, *job, *local, named])
    assert (plan["moves"], plan["nodes_used"]) == (0, 6)
    assert plan["placement"]["default/named"] == {"f": 1}


def test_priority_and_quotas_are_reported(desk):
    objects = [node("a"), app(priorityClassName="high"), thing("ResourceQuota", "q")]
    notes = " ".join(desk.place(objects)["notes"])
    assert "Preemption is not modelled" in notes and "ResourceQuota" in notes


@pytest.mark.parametrize(
    ("spec", "pinned"),
    [
        ({"priority": 5}, True),
        ({"priorityClassName": "unknown"}, True),
        ({"priorityClassName": "low"}, False),
        ({"priority": 5, "preemptionPolicy": "Never"}, False),
    ],
)
def test_a_pod_that_could_preempt_is_pinned(desk, spec, pinned):
    pods = [*running(app(**spec), "a", "b"), *running(app("other"), "a")]
    result = desk.place([*zoned(), thing("PriorityClass", "low", value=-5), *pods])
    assert result["plans"][0]["nodes_used"] == (2 if pinned else 1)
    notes = [note for note in result["notes"] if "priority" in note]
    assert [("pinned" in note, note.endswith(": default/web.")) for note in notes] == [
        (pinned, True)
    ]


@pytest.mark.parametrize(("first", "second"), [("web", "db"), ("db", "web")])
def test_the_higher_priority_gets_the_last_place(desk, first, second):
    result = desk.place([node("a"), app(first, cpu=3, priority=9), app(second, 2, cpu=2)], code=1)
    assert [(u["workload"], u["pods"]) for u in result["unplaced"]] == [(f"default/{second}", 2)]


@pytest.mark.parametrize(("used", "moves"), [("2", 1), ("3", 0)])
def test_an_exceeded_quota_pins(desk, used, moves):
    quota = thing("ResourceQuota", "q", status={"hard": {"pods": "2"}, "used": {"pods": used}})
    assert desk.plan([*zoned(), quota, *running(app(), "a", "b")])["moves"] == moves


def test_pods_on_a_dead_node_need_room_elsewhere(desk):
    nodes = [node(name) for name in "abc"]
    nodes[0]["status"] |= NOT_READY
    plan = desk.plan([*nodes, *running(app(cpu=3), "a", "b")])
    assert [(step["from"], step["to"]) for step in plan["steps"]] == [(None, "c")]
    assert plan["drain"] == ["a"]
    assert desk.place([*nodes, *running(app(cpu=3), *"abc")], code=1)["unplaced"][0]["pods"] == 1
    result = desk.place([*nodes, *running(app(kind="StatefulSet"), "a")])
    assert not result["plans"][0]["steps"] and "node is not ready" in " ".join(result["notes"])


def test_pods_without_requests_are_not_free(desk):
    bare = app(replicas=30, containers=[{"name": "app"}])
    result = desk.place([*(node(name, 1) for name in "abcd"), bare])
    assert result["plans"][0]["nodes_used"] == 3
    assert any("no CPU requests" in note and "default/web" in note for note in result["notes"])
    assert desk.place([node("a", 1), *running(bare, *"a" * 20)])["today"]["peak"] <= 1


@pytest.mark.parametrize(
    "kinds", [[], ["Deployment"], ["ReplicaSet"], ["Deployment", "ReplicaSet"]]
)
def test_pods_belong_to_their_top_owner_once(desk, kinds):
    web, *pods = running(app(), "a", "a")
    owners = {"Deployment": web, "ReplicaSet": app(replicas=2, kind="ReplicaSet")}
    owners["ReplicaSet"]["metadata"] = {
        "name": pods[0]["metadata"]["ownerReferences"][0]["name"],
        "ownerReferences": [{"kind": "Deployment", "name": "web", "controller": True}],
    }
    given = [node("a"), *(owners[kind] for kind in kinds)]
    assert desk.plan(given + pods)["placement"] == {"default/web": {"a": 2}}
    assert not kinds or desk.plan(given)["placement"] == {"default/web": {"a": 2}}


def test_a_swap_frees_a_node_and_planning_again_moves_nothing(desk):
    def objects(big, small):
        shy = app("shy", cpu=1, affinity=apart(term("shy")))
        return [*map(node, "abcd"), *running(app(cpu=2), *big), *running(shy, *small)]

    plan = desk.plan(objects("aabb", "cd"))
    assert plan["nodes_used"] == 3
    seats = [plan["placement"][f"default/{name}"] for name in ("web", "shy")]
    again = objects(*("".join(name * n for name, n in each.items()) for each in seats))
    assert desk.place(again)["plans"][0]["moves"] == 0


def test_three_anti_affine_replicas_take_three_nodes(desk):
    nodes = [node(name) for name in "abcd"]
    for each in nodes:
        del each["metadata"]["labels"][HOST]
    assert desk.plan([*nodes, app(replicas=3, affinity=apart(term("web")))])["nodes_used"] == 3


@pytest.mark.parametrize(
    "limit", [{"minAvailable": 1}, {"minAvailable": "1%"}, {"maxUnavailable": 0}]
)
def test_a_lone_replica_under_a_budget_is_never_evicted(desk, limit):
    def steps(kind):
        anchor = running(app("anchor", nodeSelector={HOST: "b"}), "b")
        lone = running(app(kind=kind), "a")
        return desk.plan([*zoned(), *anchor, *lone, budget("web", **limit)])["steps"]

    assert [step["surge"] for step in steps("Deployment")] == [True]
    assert steps("StatefulSet") == []


def test_a_daemon_takes_its_limit_on_every_eligible_node(desk):
    containers = with_resources(limits={"memory": "500Mi"})
    daemon = app("agent", kind="DaemonSet", containers=containers)
    taints = [{"key": "k", "effect": "NoSchedule"}]
    nodes = [node("a", 1, "563Mi"), node("b", 1, "564Mi"), node("c", 1, "64Mi", taints=taints)]
    assert desk.open_to(*nodes, daemon, app(tolerations=[{"key": "k"}])) == "bc"


def test_a_broken_spread_is_accepted(desk):
    web = app(topologySpreadConstraints=[spread("web")])
    plan = desk.plan([*zoned(), *running(web, *"aaaa")])
    assert sum(plan["placement"]["default/web"].values()) == 4


@pytest.mark.parametrize(("name", "workloads"), [("sock-shop", 14), ("online-boutique", 12)])
def test_demos(desk, name, workloads):
    result = answer("place", demo(name), desk.json(demo_nodes()), "--evaluations", 300_000)
    plan = result["plans"][0]
    assert len(plan["placement"]) == workloads and plan["nodes_used"] == result["least_nodes"]
    assert any("no CPU requests" in note for note in result["notes"]) == (name == "sock-shop")


def test_every_form_of_file_gives_the_same_cluster(desk):
    objects = Cluster(6, 1, rules="all").objects()
    expected = referee(desk.json(objects))
    kinds = dict.fromkeys(item["kind"] for item in objects)
    typed = [
        {"items": [o | {"kind": None} for o in objects if o["kind"] == kind], "kind": kind + "List"}
        for kind in kinds
    ]
    for text in [
        "".join(map(json.dumps, objects)),
        "\ufeff" + json.dumps(objects, indent=4).replace("\n", "\r\n"),
        "\n---\n".join(map(json.dumps, objects)),
        "# YAML\n" + "\n---\n---\n".join(map(json.dumps, typed)),
        "\n".join(map(json.dumps, typed)),
    ]:
        assert referee(desk.file(text)) == expected


YAML = """\
kind: Node
metadata: {name: a, labels: {fast: "yes"}}
spec: {unschedulable: no}
status: {allocatable: {cpu: 0x10, memory: 1_000e6, pods: 010}}
---
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      nodeSelector: {fast: 'yes'}
      containers:
      - resources: {requests: &small {cpu: .25, memory: 1Mi}}
      - resources: {requests: {cpu: 1, <<: [*small, {memory: 9Mi}]}}
"""


def test_yaml_scalars_anchors_and_merges(desk):
    (group,) = referee(desk.file(YAML))["groups"]
    assert (group["cpu"], group["memory"], group["refusals"]) == (1250, 2 * MI, {"a": ""})


BOMB = "a0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i},' * 9}]\n" for i in range(20))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (YAML.replace("'yes'", "yes"), "document 2 (Deployment web): spec.template.spec.nodeSel"),
        (YAML.replace("  template", "  replicas: -1\n  template"), "spec.replicas: this must be"),
        (YAML.replace("  template", "  replicas: 2000000\n  template"), "to 1000000"),
        (YAML.replace("requests: {cpu: 1", "request: {cpu: 1"), "containers[1].resources.request"),
        (YAML.replace("kind: Deployment\n", ""), "document 2: kind: this is missing"),
        (YAML.replace("cpu: 0x10, ", ""), "document 1 (Node a): status.allocatable.cpu"),
        (YAML.replace("  template", "\ttemplate"), "input.yaml:9:1: document 2: this is not YAML"),
        (YAML.replace("Deployment", "deployment"), "kind: Kubernetes spells this Deployment"),
        (YAML.replace("*small", "*large"), "no anchor &large"),
        (YAML.replace("name: web", "name: {{ .Name }}"), "render it first"),
        (YAML.split("---")[1], "no Node objects"),
        ("# nothing\n", "no Kubernetes objects"),
        ("NAME STATUS\na Ready\n", "not a Kubernetes object"),
        ('{"kind": "List", "items": [\n{"kind": "Pod"', "input.yaml:2: document 1, items[0]"),
        ('{"kind": "List", "items": [{"kind": tru}]}', "items[0]: this is not JSON"),
        (BOMB, "aliases repeat more than the limit"),
        ("a: " + "[" * 500, "nested more than"),
    ],
    ids=lambda value: value[-24:],
)
def test_broken_input_is_named(desk, text, message):
    assert message in desk.error(desk.file(text))


def test_traffic_and_prices(desk):
    nodes = [node(name, labels={TYPE: "small"}) for name in "abc"]
    objects = [*nodes, *running(app(), "a"), *running(app("db", space="data"), "b")]
    traffic = desk.file("From,To,Traffic\nweb,data/db,5\n", "traffic.csv")
    prices = desk.file("node,price\nsmall,2\nc,0.5\n", "prices.csv")
    plan = desk.plan(objects, "--traffic", traffic, "--prices", prices)
    assert (plan["cost"], plan["node_traffic"]) == (0.5, 1)
    doubled = desk.json([*objects, app(space="data")])
    assert "could be data/web or default/web" in desk.error(doubled, "--traffic", traffic)
    assert "no workload 'data/db'" in desk.error(desk.json([*nodes, app()]), "--traffic", traffic)
    assert "no price for the node d" in desk.error(desk.json([node("d")]), "--prices", prices)


@pytest.mark.parametrize(("load", "replicas"), [(0, 1), (0.31, 2), (2.1, 7), (50, 8)])
def test_loads_set_replicas(desk, load, replicas):
    loads = desk.file(f"workload,load,per_replica,min,max\nweb,{load},0.3,1,8\n", "loads.csv")
    plan = desk.plan([*zoned(), *running(app(), *"baa")], "--loads", loads)
    assert plan["placement"]["default/web"] == {"a": replicas}


def test_kubectl_files_keep_names_as_text(desk):
    odd = "x'; touch pwned; '$(touch pwned)\"\n../`touch pwned`"
    preference = {"weight": 5, "preference": {}}
    preferred = "preferredDuringSchedulingIgnoredDuringExecution"
    web = app(odd, affinity={"nodeAffinity": {preferred: [preference]}})
    anchor = running(app("anchor", nodeSelector={HOST: odd}), odd)
    desk.plan([node(odd), node("b"), *anchor, *running(web, "b")], "--kubectl", desk.folder / "out")
    plan = desk.folder / "out/plan-1"
    (patch,) = plan.glob("patches/*")
    affinity = json.loads(patch.read_text())["spec"]["template"]["spec"]["affinity"]
    kept, added, _ = affinity["nodeAffinity"][preferred]
    assert kept == preference and added["preference"]["matchFields"][0]["values"] == [odd]
    desk.file('#!/bin/sh\nprintf "%s\\0" "$@" >> "$LOG"\n', "kubectl").chmod(0o755)
    variables = {"PATH": f"{desk.folder}:{os.environ['PATH']}", "LOG": desk.folder / "log"}
    for script in ["roll.sh", "move.sh"]:
        subprocess.run([plan / script], env=variables, cwd=desk.folder, capture_output=True)
    assert {odd, f"Deployment/{odd}"} <= set((desk.folder / "log").read_text().split("\0"))
    assert not list(desk.folder.rglob("pwned"))


def test_patches_follow_the_counts_and_wait_for_their_room(desk):
    soft = {"key": "spot", "effect": "PreferNoSchedule"}
    nodes = [node("a", 3, taints=[soft]), node("b", 3, labels={"disk": "ssd"}), node("c", 2)]
    own = {"key": "own", "operator": "Exists"}
    web = running(app(cpu=1, tolerations=[own]), *"aabb")
    db = running(app("db", cpu=2, nodeSelector={"disk": "ssd"}), "c")
    desk.plan([*nodes, *web, *db], "--kubectl", out := desk.folder / "out")
    first, second = (json.loads(path.read_text()) for path in sorted(out.glob("plan-1/patches/*")))
    assert [patch["metadata"]["name"] for patch in (first, second)] == ["web", "db"]
    spec = first["spec"]["template"]["spec"]
    assert spec["tolerations"] == [own, soft | {"operator": "Exists"}]
    (terms,) = spec["affinity"]["nodeAffinity"].values()
    weights = {t["preference"]["matchFields"][0]["values"][0]: t["weight"] for t in terms}
    assert weights["a"] > weights["b"] > weights["c"]
    assert (out / "plan-1/drain.txt").read_text() == "c\n"


def test_a_patch_waits_for_the_pods_that_it_must_keep_away_from(desk):
    nodes = [node("a", 4), node("b", 4, labels={"disk": "ssd"}), node("c", 2)]
    web = running(app(cpu=1, affinity=apart(term("db"))), *"aab")
    db = running(app("db", cpu=2, nodeSelector={"disk": "ssd"}), "c")
    anchor = [
        pod for n in "ab" for pod in running(app(f"on-{n}", cpu=1, nodeSelector={HOST: n}), n)
    ]
    desk.plan([*nodes, *web, *db, *anchor], "--kubectl", out := desk.folder / "out")
    patches = sorted(out.glob("plan-1/patches/*"))
    assert [json.loads(path.read_text())["metadata"]["name"] for path in patches] == ["web", "db"]


def test_kubectl_files_replace_only_their_own(desk):
    out = desk.folder / "out"
    scratch = app(volumes=[{"name": "v", "emptyDir": {}}])
    desk.plan([*zoned(), *running(scratch, "a", "b")], "--kubectl", out)
    refused = subprocess.run([out / "plan-1/move.sh"], env={"PATH": ""}, capture_output=True)
    assert refused.returncode == 1 and b"--delete-emptydir-data" in refused.stderr
    desk.plan([*zoned(), *running(app(), "a")], "--kubectl", out)
    assert not (out / "plan-1/patches").exists()
    (out / "plan-1/move.sh").write_text("edited")
    for folder in [out, desk.folder]:
        assert "not as skerry wrote" in desk.error(
            desk.folder / "cluster.json", "--kubectl", folder
        )
    assert (out / "plan-1/move.sh").read_text() == "edited"
