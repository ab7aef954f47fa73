"""`skerry place` on Kubernetes objects. `replay` checks plans, and shares no code with skerry."""

import json
import math
import signal
import statistics
import subprocess
from collections import Counter
from functools import partial
from html.parser import HTMLParser
from pathlib import Path

import pytest
from clusters import GPU, ZONE, Cluster, budget, container, controller, node, pod_of
from conftest import PROGRAM, ROOT, answer, run, until

BOOKSHOP = ROOT / "examples/bookshop.yaml"
TRAFFIC = ["--traffic", ROOT / "examples/bookshop_traffic.csv"]
BRIEF = ["--evaluations", "3e5"]
place = partial(answer, "place")


def least_ready(cluster, service):
    for other in cluster.others:
        if other["kind"] == "PodDisruptionBudget" and other["metadata"]["name"] == service.name:
            spec, count = other["spec"], len(service.nodes)
            if "maxUnavailable" in spec:
                return count - spec["maxUnavailable"]
            return math.ceil(count / 2) if spec["minAvailable"] == "50%" else spec["minAvailable"]
    return 0


def replay(cluster, plan):
    """Plays the steps, and returns what is then free on each machine."""
    machines = {m.name: m for m in cluster.machines}
    services = {f"{s.space}/{s.name}": s for s in cluster.services}
    free = {name: Counter(machine.free) for name, machine in machines.items()}
    held = {name: Counter(m.name for m in s.nodes) for name, s in services.items()}

    def stop(name, where):
        assert held[name][where] > 0
        held[name][where] -= 1
        assert held[name].total() >= least_ready(cluster, services[name]), name
        free[where].update(services[name].needs)

    def start(name, where):
        service, labels = services[name], machines[where].labels
        free[where].subtract(service.needs)
        assert all(free[where][key] >= 0 for key in ("cpu", "memory", "pods", GPU)), where
        assert service.tolerant or not machines[where].tainted
        assert all(labels.get(key) in values for key, values in service.allowed.items())
        for app, key in service.apart:
            others = +held.get(f"{service.space}/{app}", Counter())
            assert all(machines[other].labels[key] != labels[key] for other in others), name
        held[name][where] += 1

    for step in plan["steps"]:
        for act, end in [(stop, "from"), (start, "to")][:: -1 if step["surge"] else 1]:
            if step[end]:
                act(step["workload"], step[end])
    assert plan["moves"] == sum(step["from"] is not None for step in plan["steps"])
    for name, service in services.items():
        assert plan["placement"][name] == +held[name]
        assert held[name].total() == len(service.nodes)
        assert service.kind == "DaemonSet" or not set(+held[name]) & set(plan["drain"])
    return free


def shares_used(cluster, free):
    return [
        [1 - free[m.name][key] / m.capacity[r] for m in cluster.machines]
        for r, key in enumerate(["cpu", "memory"])
    ]


@pytest.fixture
def files(tmp_path):
    def write(cluster):
        return (
            cluster.write(tmp_path / "c.json"),
            "--traffic",
            cluster.write_traffic(tmp_path / "t"),
        )

    return write


@pytest.fixture
def dump(tmp_path):
    def write(*objects):
        (tmp_path / "dump.json").write_text(json.dumps({"kind": "List", "items": objects}))
        return tmp_path / "dump.json"

    return write


def running(name, cpu, *nodes):
    owner = controller(name, len(nodes), {"containers": [container(cpu)]})
    return [owner, *(pod_of(owner, i, where) for i, where in enumerate(nodes))]


@pytest.mark.parametrize("rules", ["simple", "all"])
@pytest.mark.parametrize("seed", range(8))
def test_every_step_of_every_plan_keeps_the_rules(files, rules, seed):
    cluster = Cluster(8 + 3 * seed, seed, rules=rules, fill=0.4 + 0.05 * seed)
    result = place(*files(cluster), *BRIEF)
    assert result["unplaced"] == []
    for plan in result["plans"]:
        replay(cluster, plan)
        assert result["least_nodes"] <= plan["nodes_used"]
    assert result["plans"][0]["nodes_used"] <= result["today"]["nodes_used"]


def test_the_figures_are_those_of_the_placement(files, tmp_path):
    cluster = Cluster(12, 1)
    prices = cluster.write_prices(tmp_path / "prices.csv")
    price = dict(line.split(",") for line in prices.read_text().split())
    result = place(*files(cluster), "--prices", prices, *BRIEF)
    edges = [line.split(",") for line in (tmp_path / "t").read_text().split()[1:]]
    zones = {m.name: m.labels[ZONE] for m in cluster.machines}
    assert len(result["plans"]) > 2
    for plan in result["plans"]:
        used = [m for m in cluster.machines if any(m.name in c for c in plan["placement"].values())]
        assert plan["nodes_used"] == len(used)
        kinds = [m.labels["node.kubernetes.io/instance-type"] for m in used]
        assert plan["cost"] == pytest.approx(sum(float(price[kind]) for kind in kinds))
        assert plan["cost"] >= result["least_cost"] - 1e-9
        for level, place_of in [("node", str), ("zone", zones.get)]:
            shares = {name: Counter() for name in plan["placement"]}
            for name, counts in plan["placement"].items():
                for where, count in counts.items():
                    shares[name][place_of(where)] += count / sum(counts.values())
            kept = sum(float(amount) * (shares[a] & shares[b]).total() for a, b, amount in edges)
            assert plan[f"{level}_traffic"] == pytest.approx(kept / sum(float(e[2]) for e in edges))
        uses = shares_used(cluster, replay(cluster, plan))
        assert plan["peak"] == pytest.approx(max(map(max, uses)))
        if not plan["drain"]:
            assert plan["imbalance"] == pytest.approx(sum(map(statistics.pstdev, uses)) / 2)


@pytest.mark.parametrize(
    ("goal", "figure", "sign"),
    [
        ("nodes", "nodes_used", -1),
        ("traffic", "node_traffic", 1),
        ("balance", "imbalance", -1),
        ("resilience", "zone_loss", -1),
    ],
)
def test_a_goal_gives_one_plan_that_gains_on_it(files, goal, figure, sign):
    result = place(*files(Cluster(15, 2)), "--goal", goal, *BRIEF)
    (plan,) = result["plans"]
    assert plan["goal"] == goal and sign * (plan[figure] - result["today"][figure]) > 0


@pytest.mark.parametrize("most", [0, 1, 7, 25])
def test_no_plan_has_more_moves_than_allowed(files, most):
    cluster = Cluster(14, most, rules="all")
    plans = place(*files(cluster), "--max-moves", most, *BRIEF)["plans"]
    for plan in plans:
        replay(cluster, plan)
    assert min(most, 1) <= max(plan["moves"] for plan in plans) <= most


def test_every_node_keeps_its_headroom(files):
    cluster = Cluster(14, 3, fill=0.45)
    for plan in place(*files(cluster), "--headroom", 0.25, *BRIEF)["plans"]:
        assert max(map(max, shares_used(cluster, replay(cluster, plan)))) <= 0.75 + 1e-9


def test_nothing_moves_for_less_than_the_least_gain(dump):
    names = [f"n{i}" for i in range(10)]
    path = dump(*map(node, names), *running("big", 3, *names[:8]), *running("small", 2, *names[8:]))
    plan = place(path, "--goal=nodes", "--min-gain=0.1")["plans"][0]
    assert (plan["nodes_used"], plan["moves"]) == (9, 1)
    assert place(path, "--goal=nodes", "--min-gain=0.11")["plans"][0]["moves"] == 0
    assert "gain of 11% or more" in run("place", path, "--min-gain", 0.11).stdout


@pytest.mark.parametrize(("slight", "moves"), [(1, 1), (100, 2)])
def test_no_move_rides_along_for_less_than_its_share(dump, tmp_path, slight, moves):
    pods = [item for name in "abcd" for item in running(name, 2, name)]
    (traffic := tmp_path / "t").write_text(f"from,to,traffic\na,b,1000\nc,d,{slight}\n")
    stays = [item for name in "abcd" for item in running(f"big-{name}", 5, name)]
    path = dump(*(node(name, 9) for name in "abcd"), *pods, *stays)
    options = path, "--traffic", traffic, "--goal=traffic", "--min-gain=0.08"
    assert place(*options)["plans"][0]["moves"] == moves
    assert "and 1% for each move" in run("place", *options).stdout


def test_a_node_that_cannot_have_its_headroom_does_not_spoil_the_others(dump):
    path = dump(*map(node, "abcd"), *running("huge", 3.5, "a"), *running("web", 2, "b", "b"))
    result = place(path, "--goal=nodes", "--headroom=0.25")
    plan = result["plans"][0]
    assert sorted(plan["placement"]["default/web"].values()) == [1, 1]
    assert plan["drain"] == [] and any(note.endswith("no fuller: a.") for note in result["notes"])


def test_an_overfull_node_is_relieved(dump):
    plan = place(dump(*map(node, "ab"), *running("web", 3, "a", "a")))["plans"][0]
    assert plan["placement"]["default/web"] == {"a": 1, "b": 1}


def test_new_replicas_are_spread_over_the_nodes_that_are_needed_anyway(dump):
    path = dump(*map(node, "abc"), *running("web", 2, None, None), *running("db", 2, None, None))
    plan = place(path, "--goal=nodes")["plans"][0]
    assert plan["nodes_used"] == 2 and plan["node_loss"] == 0.5


def test_as_many_pods_are_placed_as_can_be(dump):
    path = dump(
        node("a", 10), node("b", 10), *running("big", 6, None), *running("web", 5, *[None] * 4)
    )
    assert [(u["workload"], u["pods"]) for u in place(path, code=1)["unplaced"]] == [
        ("default/big", 1)
    ]


def test_threads_do_not_change_the_result(files):
    arguments = files(Cluster(25, 4, rules="all"))
    one, three = (place(*arguments, *BRIEF, "--islands=3", "--threads", n) for n in (1, 3))
    assert one["plans"] == three["plans"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("goal", [[], ["--goal=nodes"], ["--goal=balance"], ["--goal=resilience"]])
def test_planning_again_after_a_plan_moves_nothing(tmp_path, seed, goal):
    cluster = Cluster(10, seed)
    plan = place(cluster.write(tmp_path / "before.json"), *goal)["plans"][0]
    machines = {m.name: m for m in cluster.machines}
    for service in cluster.services:
        counts = Counter(plan["placement"][f"{service.space}/{service.name}"])
        service.nodes = [machines[name] for name in counts.elements()]
    again = place(cluster.write(tmp_path / "after.json"), *goal)
    assert again["plans"][0]["moves"] == 0


def test_the_text_sets_each_plan_beside_today():
    text = run("place", BOOKSHOP, *TRAFFIC).stdout
    assert "The same pods on 3 nodes instead of 8, with " in text
    assert "\n  today  " in text and "\n  2. " in text
    assert "No plan can use fewer than 3 nodes." in text and "Plan 1 drains node-" in text


def test_manifests_with_no_running_pods_are_not_compared_with_today(dump):
    path = dump(node("a"), node("b"), controller("web", 3, {"containers": [container(1)]}))
    text = run("place", path, "--goal=nodes").stdout
    assert "3 pods on 1 node of 2." in text and "today" not in text
    steps = place(path)["plans"][0]["steps"]
    assert [(step["pod"], step["from"]) for step in steps] == [(None, None)] * 3


def test_a_pod_that_fits_nowhere_gets_its_reason(dump):
    path = dump(node("a"), controller("huge", 2, {"containers": [container(5)]}))
    (unplaced,) = place(path, code=1)["unplaced"]
    assert (unplaced["workload"], unplaced["pods"]) == ("default/huge", 2)
    assert "cpu" in unplaced["reason"].lower()
    done = run("place", path)
    assert done.returncode == 1 and unplaced["reason"] in done.stdout


def test_a_lone_replica_under_a_budget_is_replaced_first(dump):
    pods = *running("one", 1, "a"), *running("two", 1, "b", "b")
    path = dump(node("a"), node("b"), *pods, budget("one", minAvailable=1))
    (step,) = place(path, "--goal=nodes")["plans"][0]["steps"]
    assert (step["workload"], step["to"], step["surge"]) == ("default/one", "b", True)


def test_loads_set_the_replicas(dump, tmp_path):
    path = dump(node("a"), node("b"), *running("up", 1, "a"), *running("down", 1, "b", "b", "a"))
    loads = tmp_path / "loads.csv"
    loads.write_text("workload,load,per_replica,min,max\nup,250,100,1,9\ndown,10,100,1,9\n")
    placement = place(path, "--loads", loads)["plans"][0]["placement"]
    assert [sum(placement[f"default/{name}"].values()) for name in ("up", "down")] == [3, 1]
    assert "with 2 started and 2 removed" in run("place", path, "--loads", loads).stdout


def test_standard_input_is_a_file():
    piped = place("-", *BRIEF, input=BOOKSHOP.read_text())
    assert piped["plans"] == place(BOOKSHOP, *BRIEF)["plans"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = Counter(), ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("nodes", [6, 150])
def test_the_page_draws_today_and_each_plan(files, tmp_path, nodes):
    result = place(*files(Cluster(nodes)), *BRIEF, "--report", tmp_path / "plans.html")
    page = Page(tmp_path / "plans.html")
    assert page.tags["svg"] == 1 + len(result["plans"]) and "not needed" in page.text


def test_names_stay_text_on_the_page(tmp_path):
    name = '<script>alert("&")</script>'
    path = tmp_path / "odd.toml"
    path.write_text(
        f"title = '{name}'\n[machines]\n'{name}' = {{ capacity = 9 }}\n"
        f"[services]\n'{name}' = {{ cost = 1, threshold = 1 }}\n"
    )
    result = place(path, "--report", tmp_path / "odd.html")
    page = Page(tmp_path / "odd.html")
    assert result["plans"][0]["placement"] == {name: {name: 1}}
    assert page.tags["script"] == 0 and f"1 × {name}" in page.text


def test_ctrl_c_gives_the_best_so_far(files):
    cluster = Cluster(60, 5)
    command = [PROGRAM, "place", *files(cluster), "--json", "--evaluations=1e13"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        status = Path(f"/proc/{process.pid}/status")
        until(lambda: int(status.read_text().split("SigCgt:")[1].split()[0], 16) & 2)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.stdout.read())
    assert process.returncode == 130 and result["stop"] == "interrupted"
    replay(cluster, result["plans"][0])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--device=cuda"], "on the CPU alone"),
        (["--goal=cheap"], "must be nodes|traffic|balance|resilience"),
        (["--goal=traffic"], "none is given"),
        (["--headroom=10"], "it is a share"),
        (["--max-moves=-1"], "the most moves is -1"),
        (["--max-move=3"], "--max-moves"),
        (["--objective=front"], "for a TOML description"),
        ([ROOT / "examples/sock_shop.toml"], "must be the only input"),
        (["absent.yaml"], "cannot read absent.yaml"),
        (["-", "-"], "only once"),
    ],
)
def test_a_bad_command_says_why(arguments, words):
    done = run("place", BOOKSHOP, *arguments)
    assert (done.returncode, done.stdout) == (2, "") and words in done.stderr


def test_a_report_never_replaces_an_input(tmp_path):
    path = tmp_path / "cluster.html"
    path.write_text(BOOKSHOP.read_text())
    assert run("place", path, "--report", path).returncode == 2
    assert path.read_text() == BOOKSHOP.read_text()
