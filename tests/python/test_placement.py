import csv
import json
import pickle
import subprocess
import tomllib
from pathlib import Path

import numpy as np
import pytest
from interrupts import interrupt_after

import skerry

ROOT = Path(__file__).parents[2]
BOOKSHOP = ROOT / "examples/bookshop.yaml"
TRAFFIC = ROOT / "examples/bookshop_traffic.csv"
SOCK_SHOP = ROOT / "examples/sock_shop.toml"
BRIEF = {"max_evaluations": 1e5}


def node(name):
    room = {"cpu": "4", "memory": "8Gi", "pods": "110"}
    return {"kind": "Node", "metadata": {"name": name}, "status": {"allocatable": room}}


def deployment(name, replicas, cpu=1):
    container = {"name": name, "resources": {"requests": {"cpu": cpu, "memory": "1Gi"}}}
    template = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [container]}}
    spec = {"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": template}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec}


NODES = [{"apiVersion": "v1", **node(name)} for name in "abc"]


def test_the_result_is_that_of_the_command():
    program = Path(skerry.__file__).parent / "bin/skerry"
    command = [program, "place", BOOKSHOP, "--traffic", TRAFFIC, "--json", "--evaluations=1e5"]
    expected = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    result = skerry.place(BOOKSHOP, traffic=TRAFFIC, **BRIEF)
    assert result.plans == expected["plans"] and result.nfev == expected["evaluations"]
    assert result.success and (result.today.nodes_used, result.plans[0].nodes_used) == (8, 3)


def test_objects_come_as_paths_text_dicts_and_lists(tmp_path):
    web = deployment("web", np.int64(5))
    text = json.dumps(deployment("web", 5))
    (tmp_path / "web.json").write_text(text)
    expected = skerry.place(NODES, web).plans
    assert expected[0].nodes_used == 2
    for sources in [
        [[*NODES, None, web]],
        [{"kind": "List", "items": [*NODES, web]}],
        [iter(NODES), text],
        [*NODES, text.encode()],
        [NODES, str(tmp_path / "web.json")],
    ]:
        assert skerry.place(*sources).plans == expected
    assert (
        skerry.place(BOOKSHOP.read_text(), **BRIEF).plans == skerry.place(BOOKSHOP, **BRIEF).plans
    )


def test_a_table_comes_as_a_path_a_mapping_rows_or_columns():
    rows = list(csv.DictReader(TRAFFIC.read_text().splitlines()))
    expected = skerry.place(BOOKSHOP, traffic=str(TRAFFIC), **BRIEF).plans
    for traffic in [
        rows,
        [tuple(row.values()) for row in rows],
        {(row["from"], row["to"]): np.float64(row["traffic"]) for row in rows},
        {column: [row[column] for row in rows] for column in rows[0]},
    ]:
        assert skerry.place(BOOKSHOP, traffic=traffic, **BRIEF).plans == expected


@pytest.mark.parametrize(
    "load", [(290, 100, 1, 9), {"max": 9, "min": 1, "load": 290, "per_replica": 100}]
)
def test_prices_and_loads_are_mappings(load):
    prices = {"a": 3, "b": 1.125, "c": 2}
    plan = skerry.place(NODES, deployment("web", 1), prices=prices, loads={"web": load}).plans[0]
    assert (plan.placement, plan.cost) == ({"default/web": {"b": 3}}, 1.125)


def test_services_come_as_a_path_text_or_a_dict():
    text = SOCK_SHOP.read_text()
    for source in (SOCK_SHOP, text, tomllib.loads(text)):
        result = skerry.place(source)
        assert round(result.plans[0].weighted, 3) == 152.218 and result.today is None
    assert len(skerry.place(SOCK_SHOP, objective="front", max_generations=20).plans) > 20


def test_a_result_prints_draws_and_pickles(tmp_path):
    result = skerry.place(BOOKSHOP, **BRIEF)
    assert result.message.startswith("The same pods on 3 nodes") and result.message in str(result)
    assert "&lt;svg" in result._repr_html_()
    result.report(tmp_path / "plans.html")
    assert "<svg" in (tmp_path / "plans.html").read_text()
    assert pickle.loads(pickle.dumps(result)).plans[0].placement == result.plans[0].placement


def test_a_result_writes_its_patches(tmp_path):
    result = skerry.place(BOOKSHOP, **BRIEF)
    result.kubectl(tmp_path / "plans")
    written = "".join(path.read_text() for path in tmp_path.rglob("*") if path.is_file())
    assert all(name in written for name in result.plans[0].drain) and "kubectl" in written
    with pytest.raises(skerry.Error, match="need Kubernetes objects"):
        skerry.place(SOCK_SHOP).kubectl(tmp_path / "none")


def test_an_unplaced_pod_is_no_success():
    result = skerry.place(NODES, deployment("huge", 1, cpu=9))
    assert not result.success and result.unplaced[0]["workload"] == "default/huge"


@pytest.mark.parametrize(
    ("source", "options"),
    [(BOOKSHOP, {"traffic": TRAFFIC, "goal": "traffic"}), (SOCK_SHOP, {})],
)
def test_ctrl_c_leaves_the_best_so_far(source, options):
    interrupt_after(0.3)
    with pytest.raises(KeyboardInterrupt) as caught:
        skerry.place(source, max_evaluations=1e13, **options)
    assert caught.value.result.stop == "interrupted" and caught.value.result.plans


@pytest.mark.parametrize(
    ("sources", "options", "kind", "words"),
    [
        ([], {}, skerry.Error, "give Kubernetes objects"),
        ([7], {}, TypeError, "found 7"),
        (["absent.yaml"], {}, skerry.Error, "cannot read absent.yaml"),
        ([BOOKSHOP], {"goal": "cheap"}, skerry.Error, "one of 'nodes'"),
        ([BOOKSHOP], {"max_move": 3}, TypeError, "max_moves"),
        ([BOOKSHOP], {"device": "cuda"}, skerry.Error, "CPU alone"),
        ([BOOKSHOP], {"traffic": [("web", 1)]}, skerry.Error, "each needs from, to, traffic"),
        ([BOOKSHOP], {"traffic": {("web", "cash"): 1}}, skerry.Error, "^traffic:2:.*'cash'"),
    ],
)
def test_a_bad_call_says_why(sources, options, kind, words):
    with pytest.raises(kind, match=words):
        skerry.place(*sources, **options)
