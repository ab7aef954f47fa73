"""What searches return."""

from collections.abc import Callable
from typing import Any, Self, TypeVar

import numpy as np

from . import _core
from ._types import Array, Path

_STATUS = {"interrupted": 2, "callback": 2}


class _Record(dict[str, Any]):
    """A dict whose keys are also attributes, as SciPy's results are."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"{type(self).__name__} has no {name!r}") from None

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value

    def __dir__(self) -> list[str]:
        return [*self, *(name for name in dir(type(self)) if not hasattr(dict, name))]


class Result(_Record):
    success: bool
    message: str
    nfev: int
    nit: int
    stop: str
    seed: int
    device: str
    seconds: float
    startup_seconds: float

    def shown_by(self, text: Callable[[], str], page: Callable[[], str] | None) -> Self:
        vars(self).update(_text=text, _page=page)
        return self

    def __repr__(self) -> str:
        return str(vars(self)["_text"]()).rstrip() if vars(self) else super().__repr__()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str | None:
        """In a frame, so that the page's styles and the notebook's do not mix."""
        from html import escape

        if vars(self).get("_page") is None:
            return None
        page = self._page()
        height = 7 + 2.1 * page.count("<tr>") + 3 * page.count("<p>") + 34 * page.count("<figure>")
        return (
            f'<iframe sandbox title="skerry" srcdoc="{escape(page)}" '
            f'style="width:100%;max-width:50rem;height:{height * 16:.0f}px;border:0"></iframe>'
        )

    def report(self, path: Path) -> None:
        """Writes the page with charts that a notebook shows."""
        if vars(self).get("_page") is None:
            raise _core.Error("a result that has been pickled keeps its numbers, but no charts")
        _core.write_report(path, self._page())

    def __copy__(self) -> Self:
        twin = type(self)(self)
        vars(twin).update(vars(self))
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (type(self), dict(self), repr(self))


R = TypeVar("R", bound=Result)


def _unpickled(kind: type[R], keys: dict[str, Any], text: str) -> R:
    return kind(keys).shown_by(lambda: text, None)


class OptimizeResult(Result):
    """The best point. `x` and `fun` are NaN if no evaluation gave a result."""

    x: Array
    fun: float
    variables: dict[str, Any]
    maxcv: float
    constr_violation: float
    status: int
    algorithm: str
    resumed: bool


class ParetoResult(Result):
    """The front, with a row of `x` and of `fun` for each point, in the first objective's order."""

    x: Array
    fun: Array
    knee: int
    variables: list[dict[str, Any]]
    maxcv: float
    constr_violation: float
    status: int
    algorithm: str
    resumed: bool


class Equilibrium(_Record):
    """A profile and its check. It also has the other keys that `skerry nash --json` gives."""

    x: Any
    profile: Any
    payoffs: Array
    regret: float
    evidence: str


class NashResult(Result, Equilibrium):
    """Its own keys are those of the first equilibrium, or else of the least regret reached."""

    equilibria: list[Equilibrium]


class SweepResult(Result):
    """Arrays with an axis for each parameter."""

    parameters: dict[str, Array]
    x: Array
    variables: dict[str, Array]
    payoffs: Array
    prices: dict[str, Array]
    regret: Array
    bound: Array
    evidence: Any
    equilibrium: Any
    approximate: Any
    mixed: Any


class Plan(_Record):
    """It also has the figures that `skerry place --json` gives."""

    nodes_used: int
    moves: int
    placement: dict[str, dict[str, int]]


class PlaceResult(Result):
    """`today` has a plan's figures. It is None for services that were given no placement."""

    plans: list[Plan]
    today: Plan | None
    unplaced: list[dict[str, Any]]

    def kubectl(self, folder: Path) -> None:
        """Writes each plan's patches and scripts, as `skerry place --kubectl` does."""
        if "_kubectl" not in vars(self):
            raise _core.Error("a result that has been pickled keeps its numbers, but no patches")
        vars(self)["_kubectl"](folder)


def result_of(answer: _core.Answer, named: bool, front: bool) -> Any:
    keys = answer.keys()
    excess, inequalities = keys.pop("excess"), keys.pop("inequalities")
    count = len(excess)
    maxcv = 0.0
    if excess.size:
        excess[:, inequalities:] = abs(excess[:, inequalities:])
        maxcv = float(excess.max(initial=0))
    status = _STATUS.get(keys["stop"], 0) if keys.pop("feasible") else 1
    keys.update(success=status == 0, status=status, message=answer.message())
    keys.update(maxcv=maxcv, constr_violation=maxcv)
    if named:
        import json

        points = [json.loads(answer.point(i)) for i in range(count)]
        keys["variables"] = points if front else next(iter(points), {})
    if not front:
        del keys["knee"]
        keys["x"] = keys["x"][0] if count else np.full(keys["x"].shape[1], np.nan)
        keys["fun"] = float(keys["fun"][0, 0]) if count else np.nan
    return (ParetoResult if front else OptimizeResult)(keys).shown_by(answer.text, answer.page)


def delivered(call: _core.Call, result: R) -> R:
    """Raises whatever broke off the search, with the best so far as its `result`."""
    if (error := call.take_error()) is None:
        return result
    if result.nfev > 0 and "result" not in vars(error):
        vars(error)["result"] = result
        notes = vars(error).setdefault("__notes__", [])
        notes.append("skerry's best so far is in this exception's `result`.")
    try:
        raise error
    finally:
        del error  # Or it would keep this frame alive, and this frame would keep it.
