"""`skerry place` on services in TOML. `objectives_of` shares no code with skerry."""

import itertools
import json
import math
import random
import statistics
import tomllib
from collections import Counter
from functools import partial

import pytest
from conftest import ROOT, answer, run

SOCK_SHOP = ROOT / "examples/sock_shop.toml"
NAMES = ["threshold", "balance", "failure", "network"]
WEIGHTS = [0.35, 0.15, 0.25, 0.25]
PAIR = """
[machines]
m0 = { capacity = 100, rack = 0 }
m1 = { capacity = 200, rack = 1 }
m2 = { capacity = 400, rack = 0 }
[services]
X = { requests = 2, cost = 30, threshold = 25, failure = 0.1, calls = ["Y"] }
Y = { requests = 1, cost = 40, threshold = 50, failure = 0.2 }
"""
PLACED = PAIR + '[placement]\nX = ["m0", "m0", "m1"]\nY = { m1 = 1 }\n'
place = partial(answer, "place")


def objectives_of(description, lists):
    """None if a machine is overloaded."""
    machines, services = description["machines"], description["services"]
    loads, threshold, failure, network = Counter(), 0, 0, 0
    for name, own in lists.items():
        service = services[name]
        load = service["requests"] * service["cost"] / len(own)
        threshold += abs(load - service["threshold"])
        failure += math.prod(0.025 + service["failure"] ** k for k in Counter(own).values())
        for machine in own:
            loads[machine] += load / machines[machine]["capacity"]
        for callee in service.get("calls", []):
            pairs = itertools.product(own, lists[callee])
            racks = [machines[a]["rack"] == machines[b]["rack"] for a, b in pairs]
            network += 4 - 3 * sum(racks) / len(racks)
    mean = statistics.fmean(loads.values())
    balance = math.sqrt(statistics.fmean((use - mean) ** 2 for use in loads.values()))
    return [threshold, balance, failure, network] if max(loads.values()) <= 1 + 1e-9 else None


def lists_in(plan):
    return {name: list(Counter(own).elements()) for name, own in plan["placement"].items()}


def weighted(values):
    return sum(w * value for w, value in zip(WEIGHTS, values, strict=True))


def generated(seed, machines, services, most):
    rng = random.Random(seed)
    lines = ["[machines]"]
    for m in range(machines):
        lines.append(f"m{m} = {{ capacity = {rng.randint(60, 140)}, rack = {m % 2} }}")
    lines.append("[services]")
    for s in range(services):
        calls = json.dumps([f"s{t}" for t in rng.sample(range(s), min(s, 2))])
        lines.append(
            f"s{s} = {{ requests = 1, cost = {rng.randint(30, 75)}, replicas = [1, {most}], "
            f"threshold = {rng.randint(15, 60)}, failure = {rng.random() / 4}, calls = {calls} }}"
        )
    return "\n".join(lines)


def test_a_given_placement_is_scored(game):
    result = place(game(PLACED), "--max-moves=0", "--generations=0")
    expected = dict(zip(NAMES, [15, 0.05, 0.229375, 3], strict=True))
    assert result["today"]["objectives"] == pytest.approx(expected)
    assert result["today"]["weighted"] == pytest.approx(6.06484375)
    assert "15         0.05     0.229375  3        6.06484" in run("place", game(PLACED)).stdout


@pytest.mark.parametrize("seed", range(20))
def test_the_default_finds_the_optimum_of_sock_shop(seed):
    (plan,) = place(SOCK_SHOP, "--seed", seed)["plans"]
    assert round(plan["weighted"], 3) == 152.218 and plan["nodes_used"] == 1


def test_the_plain_algorithm_breeds_as_it_is_told():
    founders = place(SOCK_SHOP, "--algorithm=ga", "--generations=0")
    result = place(SOCK_SHOP, "--algorithm=ga")
    assert result["generations"] == 300
    assert result["plans"][0]["weighted"] < 160 < founders["plans"][0]["weighted"]
    few = "--population=10", "--crossovers=2", "--mutants=3", "--generations=5"
    assert 45 <= place(SOCK_SHOP, "--algorithm=ga", *few)["evaluations"] <= 90
    assert place(SOCK_SHOP, "--algorithm=ga", "--target=180")["stop"] == "target"


def test_each_application_has_its_own_rate(game):
    text = SOCK_SHOP.read_text() + "[applications]\n"
    least = place(game(text + "busy = 4"), "--objective=threshold")["plans"][0]
    assert least["objectives"]["threshold"] == pytest.approx(215.8773, abs=1e-4)
    text += "busy = 4\ncalm = { rate = 1 }\nbare = { services = ['login'] }"
    (plan,) = place(game(text), "--objective=threshold")["plans"]
    assert plan["objectives"]["threshold"] == pytest.approx(215.8773 + 423.11 + 27.76, abs=1e-4)
    assert [len(lists_in(plan)[f"{name}/cart"]) for name in ("busy", "calm")] == [5, 1]


@pytest.mark.parametrize("seed", range(6))
def test_each_objective_reaches_what_trying_everything_does(game, seed):
    text = generated(seed, machines=4, services=3, most=2)
    description = tomllib.loads(text)
    choices = [
        own
        for count in (1, 2)
        for own in itertools.combinations_with_replacement(description["machines"], count)
    ]
    placements = itertools.product(choices, repeat=3)
    every = [dict(zip(description["services"], each, strict=True)) for each in placements]
    values = [found for lists in every if (found := objectives_of(description, lists))]
    for k, name in enumerate([*NAMES, "weighted"]):
        (plan,) = place(game(text), "--objective", name)["plans"]
        found = objectives_of(description, lists_in(plan))
        assert list(plan["objectives"].values()) == pytest.approx(found)
        value_of = weighted if name == "weighted" else lambda each, k=k: each[k]
        assert value_of(found) == pytest.approx(min(map(value_of, values)), abs=1e-9), name


@pytest.mark.parametrize("algorithm", ["auto", "ga"])
def test_no_plan_of_the_front_dominates_another(game, tmp_path, algorithm):
    text = generated(1, machines=12, services=8, most=5)
    options = "--objective=front", "--generations=40", "--population=60", "--algorithm", algorithm
    plans = place(game(text), *options, "--report", tmp_path / "front.html")["plans"]
    points = [list(plan["objectives"].values()) for plan in plans]
    assert len(points) > 20 and (tmp_path / "front.html").read_text().count("<svg") == 7
    for plan, point in zip(plans, points, strict=True):
        assert objectives_of(tomllib.loads(text), lists_in(plan)) == pytest.approx(point)
    for a, b in itertools.permutations(points, 2):
        assert any(x > y for x, y in zip(a, b, strict=True))
    ranges = [(min(column), max(column)) for column in zip(*points, strict=True)]
    distances = [
        sum(((x - low) / (high - low)) ** 2 for x, (low, high) in zip(point, ranges, strict=True))
        for point in points
    ]
    assert distances[0] == pytest.approx(min(distances))


@pytest.mark.parametrize("objective", ["weighted", "front"])
def test_threads_do_not_change_the_result(game, objective):
    path = game(generated(2, machines=40, services=30, most=4))
    options = "--islands=3", "--generations=21", "--objective", objective
    one, three = (place(path, *options, "--threads", n)["plans"] for n in (1, 3))
    assert one == three


def test_moves_are_counted_bounded_and_worth_making(game):
    text = generated(3, machines=14, services=10, most=1)
    today = {f"s{s}": [f"m{s}"] for s in range(10)}
    path = game(text + "\n[placement]\n" + "\n".join(f"{s} = {m}" for s, m in today.items()))
    for most in (0, 1, 3):
        (plan,) = place(path, "--max-moves", most, "--objective=network")["plans"]
        assert plan["moves"] == sum(lists_in(plan)[s] != today[s] for s in today) == most
    assert place(path, "--min-gain=0.9")["plans"][0]["moves"] == 0


def test_headroom_and_goals_hold_for_services_too():
    assert place(SOCK_SHOP, "--goal=nodes")["plans"][0]["nodes_used"] == 1
    assert place(SOCK_SHOP, "--goal=nodes", "--headroom=0.75")["plans"][0]["nodes_used"] == 3


def test_a_replica_that_fits_nowhere_gets_its_reason(game):
    result = place(game(PAIR + "Z = { cost = 1000, threshold = 9, replicas = 2 }"), code=1)
    (unplaced,) = [each for each in result["unplaced"] if each["workload"] == "Z"]
    assert unplaced["pods"] == 2 and "no machine can carry" in unplaced["reason"]
    assert result["plans"][0]["placement"]["Z"] == {} and result["plans"][0]["weighted"] is None


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("cost = 30", "costs = 30", "cost"),
        ("cost = 30, ", "", "'X' needs a cost"),
        ("cost = 30", "cost = -1", "cost must be a number from 0"),
        ("cost = 30", "cost = nan", "cost must be a number from 0"),
        ("cost = 30", "cost = true", "cost must be a number from 0"),
        ("failure = 0.1", "failure = 10", "from 0 to 1"),
        ('["Y"]', '["y"]', "there is no service 'y'"),
        ('["Y"]', '["X"]', "cannot call itself"),
        ('["Y"]', '["Y", "Y"]', "twice"),
        ("capacity = 100", "capacity = 0", "capacity must be"),
        ("capacity = 100", "capacity = 1, count = 1e9", "count must be"),
        ("cost = 30", "cost = 30, replicas = [3, 2]", "the most replicas"),
        ("cost = 30", "cost = 30, replicas = 2", "from 2 to 2 replicas"),
        ("Y = { m1 = 1 }", "Y = { m7 = 1 }", "there is no machine 'm7'"),
        ("Y = { m1 = 1 }", "", "the placement lacks 'Y'"),
        ("[placement]", "[applications]\na = { services = ['X'] }\n[placement]", "lacks"),
        ("[services]", "[service]", "services"),
    ],
)
def test_a_fault_is_named_where_it_stands(game, old, new, words):
    done = run("place", game(PLACED.replace(old, new)))
    assert done.returncode == 2 and words in done.stderr and "game.toml:" in done.stderr
