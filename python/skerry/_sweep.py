"""`sweep`."""

from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np

from . import _core
from ._core import Error
from ._games import source_of
from ._options import seeded
from ._results import SweepResult, delivered
from ._types import NashOptions, Path

_EVIDENCE = np.array(["unchecked", "searched", "proved"])


def sweep(
    game: Path | Mapping[str, Any],
    parameters: Mapping[str, tuple[float, float, int]],
    **options: Unpack[NashOptions],
) -> SweepResult:
    """Solves and checks a game for many values of one or two of its parameters.

    `game` is a game file: its path, its text or a dict of its keys. `parameters` gives each its
    (first, last, count), as `numpy.linspace` takes them. The result's arrays have an axis for each.
    """
    axes = []
    for name, span in parameters.items():
        if np.shape(span) != (3,) or span[2] != int(span[2]):
            raise Error(f"{name} is to be {span!r:.60}, but give it (first, last, count)")
        axes.append((name, float(span[0]), float(span[1]), int(span[2])))
    call = _core.Call()
    answer = _core.sweep(call, *source_of(game), axes, seeded(options))
    keys = answer.keys()
    values = [np.array(each) for each in keys.pop("values")]
    shape = [len(each) for each in values]
    variables, constraints = keys.pop("variables"), keys.pop("constraints")
    cuts = [len(variables), len(variables) + len(keys["players"])]
    x, payoffs, prices = np.split(keys.pop("numbers").reshape(*shape, -1), cuts, axis=-1)
    regret, bound, evidence, equilibrium, approximate, mixed = keys.pop("verdicts").T.reshape(
        -1, *shape
    )
    result = SweepResult(
        keys,
        parameters=dict(zip(parameters, values, strict=True)),
        x=x,
        variables={name: x[..., k] for k, name in enumerate(variables)},
        payoffs=payoffs,
        prices={name: prices[..., k] for k, name in enumerate(constraints)},
        regret=regret,
        bound=bound,
        evidence=_EVIDENCE[evidence.astype(int)],
        equilibrium=equilibrium != 0,
        approximate=approximate != 0,
        mixed=mixed != 0,
        success=keys["stop"] == "converged",
        message=answer.message(),
    )
    return delivered(call, result.shown_by(answer.text, answer.page))
