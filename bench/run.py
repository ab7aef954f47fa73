"""Times skerry beside its peers, and prints the tables of docs/performance.md."""

import argparse
import importlib
import os
import tempfile
from pathlib import Path

# The GPU is shared with skerry, and small matrices only lose by threads.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from harness import CORES, ROOT, Bench

# A table's module is imported only when it runs, so each needs only its own peers.
MODULES = {
    "games": ["small", "cournot", "coevolution", "ripples"],
    "finite": ["finite"],
    "sweep": ["sweep"],
    "throughput": ["one_core", "two_threads"],
    "fronts": ["front_speed", "hypervolume"],
    "accelerator": ["gpu_de", "gpu_wide", "gpu_nsga2"],
    "gpu_arrays": ["torch_arrays", "jax_arrays"],
    "ranks": ["ranks", "gpu_ranks"],
    "package": [
        f"python_{name}"
        for name in ("overhead", "vectorised", "formula", "import", "workers", "memory", "defaults")
    ],
    "placement": ["place_services", "place_traffic", "place_nodes", "place_limit"],
    "bbob": ["bbob"],
    "target": ["to_target"],
}


def main() -> None:
    tables = {table: module for module, names in MODULES.items() for table in names}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=list(tables), help=", ".join(tables))
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin")
    parser.add_argument(
        "--who", default="", help="a pattern for the optimisers to run, such as 'pagmo|pycma'"
    )
    parser.add_argument("--variables", type=int, nargs="+", help="for bbob and to_target")
    parser.add_argument("--instances", default="6-15", help="for bbob; tune on 1-5 alone")
    parser.add_argument("--quick", action="store_true", help="tiny cases, to check the set-up")
    options = parser.parse_args()
    if unknown := set(options.tables) - set(tables):
        parser.error(f"no table is called {', '.join(unknown)}")
    print(f"{CORES} cores")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(
            options.bin.resolve(),
            Path(scratch),
            options.who,
            options.quick,
            options.variables,
            options.instances,
        )
        for name in options.tables:
            getattr(importlib.import_module(tables[name]), name)(bench)


if __name__ == "__main__":
    main()
