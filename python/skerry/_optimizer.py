"""Ask and tell."""

from typing import Any, Unpack

import numpy as np

from . import _core
from ._core import Error
from ._options import search_options
from ._results import result_of
from ._types import Array, Bounds, SearchOptions
from ._variables import Variables, numbers_in, starts_of


class Optimizer:
    """The searches of `minimize` and `pareto`, for a caller who does the evaluating.

    >>> optimizer = Optimizer([(-5, 5)] * 2, max_evaluations=1000)
    >>> while not optimizer.done:
    ...     optimizer.tell([((x - 1) ** 2).sum() for x in optimizer.ask()])
    >>> optimizer.result.x.round(6)
    array([1., 1.])

    It pickles at any moment, and the copy goes on as the original would.
    """

    def __init__(
        self,
        bounds: Bounds,
        *,
        objectives: int = 1,
        inequalities: int = 0,
        equalities: int = 0,
        x0: Any = None,
        integrality: Any = None,
        costly: bool = False,
        **options: Unpack[SearchOptions],
    ) -> None:
        variables = Variables(bounds, integrality)
        problem = variables.problem()
        self._setup = {
            "bounds": dict(variables.named) if variables.box is None else variables.box[:2].T,
            "integrality": None if variables.box is None else variables.box[2],
            "goals": (objectives, inequalities, equalities),
            "starts": starts_of(x0, options.get("init"), problem, variables.box),
            "costly": costly,
            "options": search_options(options, problem.size),
        }
        self._open(**self._setup)

    def _open(self, **setup: Any) -> None:
        problem = Variables(setup["bounds"], setup["integrality"]).problem()
        objectives, inequalities, equalities = setup["goals"]
        limits = inequalities + equalities
        names = [f"constraints[{j}]" for j in range(min(limits, 100_000))]
        problem.set_goals(objectives, inequalities, equalities, names)
        problem.add_starts(setup["starts"])
        if setup["costly"]:
            problem.set_costly()
        self._widths = {"values": objectives, "constraints": limits}
        self._named = setup["integrality"] is None
        self._core = _core.Optimizer(problem, setup["options"])
        self._asked = 0

    def ask(self) -> Array:
        """A row for each point: the same until they are told, and none once the search is done."""
        points = self._core.ask()
        self._asked = len(points)
        return points

    def tell(self, values: Any, constraints: Any = None) -> None:
        """Takes each point's objective, or its row of them, in `ask`'s order. NaN is a failure.

        A point's row of `constraints` has the inequalities, each to be at most 0, and then the
        equalities. Where there are none, `tell(points, values)` works too.
        """
        if not self._asked:
            raise Error("tell must follow an ask that gave points")
        if constraints is not None and not self._widths["constraints"]:
            if not np.array_equal(values, self._core.ask()):
                raise Error("tell(points, values) needs just the points that were asked")
            values, constraints = constraints, None
        outputs = self._rows("values", values)
        if self._widths["constraints"]:
            outputs = np.hstack([outputs, self._rows("constraints", constraints)])
        self._core.tell(outputs)
        self._asked = 0

    def _rows(self, name: str, given: Any) -> Array:
        shape = self._asked, self._widths[name]
        rows = numbers_in(() if given is None else given, name)
        if (
            rows.shape != shape
            and rows.shape != tuple(n for n in shape if n != 1)
            and not (rows.shape == shape[:1] and shape[1] == 1)
        ):
            raise Error(
                f"{name} has shape {rows.shape}, but it must have shape "
                f"{shape[: 1 if shape[1] == 1 else 2]}, for the {shape[0]} points that were asked"
            )
        return rows.reshape(shape)

    @property
    def done(self) -> bool:
        """Whether a limit is reached, or the search has stopped by itself."""
        return len(self.ask()) == 0

    @property
    def result(self) -> Any:
        """The best so far: an `OptimizeResult`, or with several objectives a `ParetoResult`."""
        result = result_of(self._core.answer(), self._named, self._widths["values"] > 1)
        if result.stop == "callback":
            status = result.status % 2
            result.update(success=status == 0, status=status, stop=None, message="In progress.")
        return result

    def __getstate__(self) -> dict[str, Any]:
        return {"setup": self._setup, "search": self._core.save(), "asked": self._asked > 0}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._setup = state["setup"]
        self._open(**self._setup)
        self._core.load(state["search"])
        if state["asked"]:
            self.ask()
