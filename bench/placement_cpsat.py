"""The fewest nodes by OR-Tools' CP-SAT. It need only find where pods end, and no order of moves."""

from collections import Counter

from ortools.sat.python import cp_model
from placement_clusters import Cluster, Node, Placement, Workload

UNITS = (1, 1 << 20, 1)  # Memory in MiB keeps the coefficients small.


def first_fit(cluster: Cluster) -> Placement:
    """The most bound and the largest workloads first, on the nodes that hold most."""
    pairs = [(w, len(w.nodes)) for w in cluster.workloads]
    totals = [sum(count * w.requests[r] for w, count in pairs) for r in range(3)]
    largest = sorted(cluster.nodes, key=lambda n: -sum(n.capacity[r] / totals[r] for r in (0, 1)))
    free = {node.name: list(node.capacity) for node in largest}
    placement: Placement = {}
    for workload, left in sorted(
        pairs, key=lambda p: (not p[0].pool, -sum(p[0].requests[r] / totals[r] for r in (0, 1)))
    ):
        own = placement[f"bench/{workload.name}"] = {}
        for node in filter(workload.allows, largest):
            room = free[node.name]
            if count := min(left, most_on(workload, room)):
                own[node.name] = count
                room[:] = (a - count * b for a, b in zip(room, workload.requests, strict=True))
                if (left := left - count) == 0:
                    break
        if left:
            return cluster.today
    return placement


def most_on(workload: Workload, room: list[int]) -> int:
    fit = min(a // b for a, b in zip(room, workload.requests, strict=True))
    return min(fit, 1 if workload.apart else len(workload.nodes))


def solve(cluster: Cluster, seconds: float, workers: int) -> tuple[int, int, int]:
    """The nodes of the hint, those of the best plan, and the lower bound."""
    hint = first_fit(cluster)
    hinted = cluster.check(hint)
    busy = {name for counts in hint.values() for name in counts}
    pools: dict[str, list[Node]] = {}
    for node in sorted(cluster.nodes, key=lambda node: node.name not in busy):
        pools.setdefault(node.pool, []).append(node)
    # Nodes of a pool are alike, so they are used in order, and no more of them than the hint's.
    nodes = [node for pool in pools.values() for node in pool[:hinted]]
    model = cp_model.CpModel()
    used = {node.name: model.new_bool_var("") for node in nodes}
    for pool in pools.values():
        for first, second in zip(pool[:hinted], pool[1:hinted], strict=False):
            model.add_implication(used[second.name], used[first.name])

    counts: dict[str, dict[str, cp_model.IntVar]] = {}
    held: dict[str, list[tuple[cp_model.IntVar, Workload]]] = {node.name: [] for node in nodes}
    totals: Counter[int] = Counter()
    for workload in cluster.workloads:
        name = f"bench/{workload.name}"
        own = counts[name] = {}
        for node in filter(workload.allows, nodes):
            count = own[node.name] = model.new_int_var(0, most_on(workload, [*node.capacity]), "")
            model.add_hint(count, hint[name].get(node.name, 0))
            held[node.name].append((count, workload))
        model.add(cp_model.LinearExpr.sum(list(own.values())) == len(workload.nodes))
        totals.update({r: len(workload.nodes) * workload.requests[r] for r in range(3)})
    for r, unit in enumerate(UNITS):
        rooms = [node.capacity[r] // unit * used[node.name] for node in nodes]
        model.add(cp_model.LinearExpr.sum(rooms) >= totals[r] // unit)
        for node, room in zip(nodes, rooms, strict=True):
            variables = [count for count, _ in held[node.name]]
            sizes = [workload.requests[r] // unit for _, workload in held[node.name]]
            model.add(cp_model.LinearExpr.weighted_sum(variables, sizes) <= room)
    for name, variable in used.items():
        model.add_hint(variable, name in busy)
    model.minimize(cp_model.LinearExpr.sum(list(used.values())))

    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = seconds
    solver.parameters.num_workers = workers
    if solver.solve(model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return hinted, hinted, 0
    placement = {
        name: {node: n for node, count in own.items() if (n := solver.value(count))}
        for name, own in counts.items()
    }
    return hinted, min(hinted, cluster.check(placement)), round(solver.best_objective_bound)
