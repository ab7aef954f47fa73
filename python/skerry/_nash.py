"""`nash`."""

import json
import os
from collections.abc import Callable, Mapping
from typing import Any, Unpack

import numpy as np

from . import _core
from ._core import Error
from ._games import Roster, finite_game, is_matrix, players_in, source_of
from ._options import seeded
from ._results import Equilibrium, NashResult, delivered
from ._types import Constraints, NashOptions
from ._variables import numbers_in

_SCIPY_NAMES = {"evaluations": "nfev", "generations": "nit"}


def nash(
    game: Any,
    bounds: Any = None,
    args: Any = (),
    *,
    constraints: Constraints = (),
    parameters: Mapping[str, Any] | None = None,
    vectorized: bool = False,
    costly: bool = False,
    all: bool = False,
    check: Any = None,
    **options: Unpack[NashOptions],
) -> NashResult:
    """Finds a Nash equilibrium, and checks that no player gains by deviating alone.

    >>> home = lambda x: -x[0] * (x[0] - x[1] - 2)
    >>> abroad = lambda x: -x[1] * (x[1] - x[0] - 8)
    >>> nash([home, abroad], [(0, 20), (0, 20)]).x.round(6)
    array([4., 6.])

    Parameters
    ----------
    game
        A list of `Player`s; a list of payoffs to be maximised, with an entry of `bounds` for each;
        a game file, as its path, its text or a dict of its keys; or an array of payoffs for each
        player of a finite game. One matrix is a zero-sum game, and `nash(A, B)` takes two.
    constraints
        Those that bind all players together, on the whole profile, as in `minimize`.
    args, parameters, vectorized, costly
        As in `minimize`.
    all
        Whether to list the distinct equilibria.
    check
        A profile to check, in place of a search: a result's `x` or its `profile`.
    **options
        `seed`, `device`, `threads`, `strategies`, `tolerance`, `max_time`, `max_evaluations` and
        the rest of `skerry nash`.

    Returns
    -------
    NashResult
        With `x`, `profile`, `payoffs`, `regret`, `evidence` and `success`, and `equilibria`.
    """
    if all and check is not None:
        raise Error("check looks at one profile, and all lists equilibria; give one of them")
    args = tuple(args) if isinstance(args, list | tuple) else (args,)
    settings = seeded(options)
    call = _core.Call()
    if bounds is not None and is_matrix(game):
        game, bounds = [game, bounds], None
    players = players_in(game, bounds)
    roster = None
    if players:
        roster = Roster(players, constraints, args, vectorized, parameters, costly)
        made = roster.game(call)
    elif bounds is not None or args or constraints or parameters:
        raise TypeError("bounds, args, constraints and parameters go with a list of payoffs")
    elif isinstance(game, str | os.PathLike | Mapping):
        made = _core.parse_game(*source_of(game))
    else:
        made = finite_game(game)

    if isinstance(made, _core.FiniteGame):
        return delivered(call, _solve_finite(call, made, settings, all, check))
    if roster and not roster.formulas:
        if settings.get("device") == "cuda":
            raise Error("the GPU runs formulas, and not these functions; use device='cpu'")
        settings.setdefault("threads", 1)
        return delivered(call, _solve(call, made, roster.game, settings, all, check))
    return delivered(call, _solve(call, made, lambda _: made, settings, all, check))


def _as_json(profile: Any) -> str:
    return json.dumps(profile, default=lambda v: v.tolist() if hasattr(v, "tolist") else str(v))


def _solve(
    call: _core.Call,
    game: _core.Game,
    again: Callable[[_core.Call], _core.Game],
    settings: dict[str, Any],
    every: bool,
    check: Any,
) -> NashResult:
    """`again` makes the game afresh, for charts. The collector cannot see into one that is kept."""
    if check is not None:
        check = _as_json(check) if isinstance(check, Mapping) else numbers_in(check, "check")
    answer = _core.solve(call, game, settings, every, check)
    keys, entries = _entries_in(answer.json(game), check is not None)
    for entry, (x, payoffs) in zip(entries, answer.profiles(), strict=True):
        entry.update(x=x, payoffs=payoffs)
    message, text = answer.words(game)

    def page() -> str:
        drawing = _core.Call()
        html = answer.page(drawing, again(drawing))
        if error := drawing.take_error():
            raise error
        return html

    return _result_of(keys, entries, message).shown_by(lambda: text, page)


def _solve_finite(
    call: _core.Call, game: _core.FiniteGame, settings: dict[str, Any], every: bool, check: Any
) -> NashResult:
    answer = _core.solve_finite(
        call, game, settings, every, None if check is None else _as_json(check)
    )
    keys, entries = _entries_in(answer.json(), check is not None)
    for entry in entries:
        entry.update(x=[np.array(own) for own in entry.profile], payoffs=np.array(entry.payoffs))
    return _result_of(keys, entries, answer.message()).shown_by(answer.text, answer.page)


def _entries_in(text: str, checked: bool) -> tuple[dict[str, Any], list[Equilibrium]]:
    """The keys of a result, and the profiles among them, whether equilibria or not."""
    keys = {_SCIPY_NAMES.get(name, name): value for name, value in json.loads(text).items()}
    if checked:
        entries = [Equilibrium(keys)]
        keys["equilibria"] = entries if keys["equilibrium"] else []
    else:
        keys["equilibria"] = [Equilibrium(each) for each in keys["equilibria"]]
        entries = [Equilibrium(keys.pop("best"))] if "best" in keys else keys["equilibria"]
    for entry in entries:
        entry.regret = np.inf if entry.regret is None else entry.regret
    return keys, entries


def _result_of(keys: dict[str, Any], entries: list[Equilibrium], message: str) -> NashResult:
    success = bool(keys["equilibria"]) and keys["stop"] != "interrupted"
    first = entries[0] if entries else {}
    result = NashResult({**first, **keys}, success=success, message=message)
    result.update({name: first[name] for name in ("payoffs", "regret") if name in first})
    return result
