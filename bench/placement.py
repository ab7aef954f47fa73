"""`skerry place`: Sock Shop, a production cluster's traffic, CP-SAT, and Kubernetes' own limit."""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

from harness import ROOT, Bench, heading, ms, row, timed
from placement_clusters import generated, rasa

SOCK_SHOP = ROOT / "examples/sock_shop.toml"

# A child's peak memory starts at its parent's, so a small process stands between.
WITH_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)"""


def place(bench: Bench, *arguments: object) -> dict[str, Any]:
    return bench.median(1, "skerry", "place", *arguments, "--json", "--quiet")


def place_services(bench: Bench) -> None:
    seeds = range(3 if bench.quick else 100)
    heading(
        f"Sock Shop, {len(seeds)} seeds", "Median sum", "At 152.218", "Slowest run", "A generation"
    )
    for label, options in {"Default": [], "Plain genetic algorithm": ["--algorithm=ga"]}.items():
        runs = [place(bench, SOCK_SHOP, f"--seed={seed}", *options) for seed in seeds]
        sums = [run["plans"][0]["weighted"] for run in runs]
        row(
            label,
            f"{statistics.median(sums):.3f}",
            sum(value < 152.2185 for value in sums),
            ms(max(run["process"] for run in runs)),
            ms(statistics.median(run["seconds"] / run["generations"] for run in runs)),
        )


def place_traffic(bench: Bench) -> None:
    path = Path(os.environ.get("SKERRY_TEST_DATA", "")) / "placement/rasa/M3.json"
    if not path.exists():
        print("\nplace_traffic needs $SKERRY_TEST_DATA/placement/rasa/M3.json")
        return
    cluster = rasa(path)
    files = cluster.write(bench.scratch)
    heading("RASA's M3", "Traffic kept on a node", "Moves", "Time")
    row("Today", f"{cluster.local_traffic(cluster.today):.1%}", "", "")
    for seed in range(1 if bench.quick else 3):
        limit = f"--time={1 if bench.quick else 30}"
        result = place(bench, *files, "--goal=traffic", limit, f"--seed={seed}")
        plan = result["plans"][0]
        cluster.check(plan["placement"])
        share = cluster.local_traffic(plan["placement"])
        row(f"Seed {seed}", f"{share:.1%}", f"{plan['moves']:,}", f"{result['process']:.1f} s")


def place_nodes(bench: Bench) -> None:
    from placement_cpsat import solve

    small = [(20, 30, pods, seed) for seed, pods in enumerate((60, 60, 100, 100, 200, 200))]
    cases = [*small, (200, 120, 800, 0), (200, 120, 2400, 1), (2000, 200, 20_000, 0)]
    ours, theirs = (0.5, 2) if bench.quick else (6, 60)
    heading(
        "Nodes and pods",
        f"skerry, {ours} s",
        "Its bound",
        "Its time",
        "First fit",
        f"CP-SAT, {theirs} s",
        "Its bound",
    )
    for case in cases[: 2 if bench.quick else None]:
        cluster = generated(*case)
        cells: list[object] = [""] * 6
        if bench.wants("skerry"):
            options = "--goal=nodes", "--min-gain=0", "--threads=2", f"--time={ours}"
            result = place(bench, *cluster.write(bench.scratch), *options)
            used = cluster.check(result["plans"][0]["placement"])
            cells[:3] = used, result["least_nodes"], ms(result["process"])
        if bench.wants("CP-SAT"):
            hinted, best, bound = solve(cluster, theirs, workers=2)
            cells[3:] = hinted, f"{best}{', proved' if best == bound else ''}", bound or ""
        row(f"{len(cluster.nodes):,} and {cluster.pods:,}", *cells)


def measure(bench: Bench, label: str, dump: Path) -> Any:
    """Prints a row for the default run, and returns its plans."""
    command = [sys.executable, "-c", WITH_PEAK, str(bench.folder / "skerry"), "place", str(dump)]
    done, seconds = timed(
        lambda: subprocess.run([*command, "--json"], capture_output=True, check=True)
    )
    result = json.loads(done.stdout)
    row(
        label,
        f"{dump.stat().st_size / 1e6:,.0f} MB",
        len(result["plans"]),
        f"{result['plans'][0]['nodes_used']:,}",
        f"{result['least_nodes']:,}",
        f"{seconds:.1f} s",
        f"{int(done.stderr) * 1024 / 1e6:,.0f} MB",
    )
    return result["plans"]


def place_limit(bench: Bench) -> None:
    nodes, pods = (100, 3000) if bench.quick else (5000, 150_000)
    size = f"{nodes:,} nodes and {pods:,} pods"
    heading(size, "JSON", "Plans", "Fewest nodes", "Bound", "Time", "Peak memory")
    dump = bench.scratch / "cluster.json"
    cluster = generated(nodes, nodes, pods, seed=0)
    cluster.write(bench.scratch)
    for plan in measure(bench, "Few rules, and only the fields that matter", dump):
        cluster.check(plan["placement"])
    generator = [sys.executable, str(ROOT / "tests/cli/clusters.py"), str(nodes), str(dump)]
    subprocess.run([*generator, f"--pods={pods}", "--rules=all", "--verbose"], check=True)
    measure(bench, "Every rule, and the bulk of kubectl's output", dump)
