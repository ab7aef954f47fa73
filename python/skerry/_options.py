"""SciPy's names for options, as the engine's. The extension checks those."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._core import Error

SCIPY_ORDER = (
    *("strategy", "maxiter", "popsize", "tol", "mutation", "recombination", "rng", "callback"),
    *("disp", "polish", "init", "atol", "updating", "workers", "constraints", "x0"),
)
# These tune the one algorithm that SciPy has, and change nothing of the problem.
_SCIPY_TUNING = ("strategy", "tol", "atol", "polish", "updating")


def seeded(given: Mapping[str, Any]) -> dict[str, Any]:
    """A copy with a whole number for `seed`. A seed of None asks for a fresh one."""
    options = dict(given)
    if "rng" in options:
        if options.get("seed") is not None and options["rng"] is not None:
            raise TypeError("seed and rng are two names for one option; give one of them")
        rng = options.pop("rng")
        options["seed"] = options.get("seed") if rng is None else rng
    seed = options.get("seed", 0)
    if seed is None:
        options["seed"] = int.from_bytes(os.urandom(4), "little")
    elif hasattr(seed, "bytes") or hasattr(seed, "spawn"):
        source = seed if hasattr(seed, "bytes") else np.random.default_rng(seed)
        options["seed"] = int.from_bytes(source.bytes(4), "little")
    return options


def search_options(given: Mapping[str, Any], size: int) -> dict[str, Any]:
    options = seeded(given)
    for name in (*_SCIPY_TUNING, "init"):
        options.pop(name, None)
    for theirs, ours in (("maxiter", "max_generations"), ("popsize", "population")):
        if options.get(theirs) is not None and options.get(ours) is not None:
            raise Error(f"{theirs} is SciPy's way to set {ours}; give one of them")
    if (maxiter := options.pop("maxiter", None)) is not None:
        # To SciPy it is a cap, which people set far above what they mean to wait for, unless they
        # also allow no tolerance.
        options["max_generations"] = maxiter
        options.setdefault("converge", given.get("tol") != 0 or bool(given.get("atol")))
    if (popsize := options.pop("popsize", None)) is not None:
        options["population"] = max(5, popsize * size)
    return options
