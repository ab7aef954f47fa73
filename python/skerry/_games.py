"""From the arguments of `nash` to the engine's game."""

import os
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from . import _core
from ._constraints import Limit, constraints_in, formulas_in, listed
from ._core import Error
from ._documents import is_text, text_of
from ._functions import Functions
from ._types import Array, Bounds, Constraints, Function
from ._variables import Variables, numbers_in


@dataclass
class Player:
    """A player, or with `count` a family of like ones.

    `payoff(x, *args)` gets the whole profile: the first player's variables, then the second's,
    and so on. A family's is `payoff(x, me, *args)`, where `me` counts its members from 0. It may
    be a formula instead, if all are. `bounds` is one (lower, upper) pair, or as in `minimize`.
    """

    payoff: Function
    bounds: Bounds
    _: KW_ONLY
    name: str | None = None
    count: int | None = None
    minimize: bool = False
    integrality: Any = None
    constraints: Constraints = ()


def source_of(game: Any) -> tuple[bytes, Any]:
    """The text of a game that is a file, a file's text or a dict of its keys, and its name."""
    if isinstance(game, Mapping):
        return text_of(game).encode(), "game"
    if is_text(game):
        return game.encode(), "game"
    if isinstance(game, str | os.PathLike):
        return _core.read_game(game), game
    raise TypeError(f"the game is {game!r:.60}, but it must be a file, its text or a dict")


def is_matrix(game: Any) -> bool:
    rows = type(game) in (list, tuple) and all(type(row) in (list, tuple) for row in game)
    return rows or isinstance(game, np.ndarray)


def finite_game(matrices: Any) -> Any:
    """An array for each player, with an axis for each player. One matrix is a zero-sum game."""
    try:
        given = np.asarray(matrices)
    except ValueError:
        raise Error("the players' arrays of payoffs must all have the same shape") from None
    if given.ndim == 0:
        raise TypeError(
            f"the game is {matrices!r:.60}, but it must be a file, a dict, a list of players or "
            "payoffs, or an array of payoffs for each player"
        )
    if given.dtype.kind in "biu":  # So that negating it cannot overflow.
        small = given.size == 0 or max(-int(given.min()), int(given.max())) <= 2**53
        given = given.astype(float if small else object)
    payoffs = np.stack([given, -given]) if given.ndim == 2 and given.dtype.kind != "U" else given
    if payoffs.ndim != len(payoffs) + 1:
        raise Error(
            f"the payoffs have shape {given.shape}, but they need an array for each player, "
            "with an axis for each player"
        )
    if payoffs.dtype.kind in "OU":
        players = {str(i + 1): {"payoffs": own} for i, own in enumerate(payoffs)}
        return _core.parse_game(*source_of({"players": players}))
    if payoffs.dtype.kind == "f" and payoffs.itemsize < 8:
        payoffs = payoffs.astype(str)  # So that 0.1 is one tenth here too.
    return _core.FiniteGame.tabulate(numbers_in(payoffs, "the payoffs"))


def players_in(game: Any, bounds: Any) -> list[Player] | None:
    """None if the game is not a list of players or of their payoffs."""
    if isinstance(game, Player):
        game = [game]
    if not isinstance(game, list | tuple) or not game:
        return None
    if bounds is None:
        if all(isinstance(player, Player) for player in game):
            return list(game)
        if any(callable(each) or isinstance(each, str | Player) for each in game):
            raise TypeError("a list of payoffs needs bounds, with an entry for each player")
        return None
    if isinstance(bounds, Mapping):
        bounds = [{name: entry} for name, entry in bounds.items()]
    elif hasattr(bounds, "lb"):
        bounds = np.column_stack(np.broadcast_arrays(bounds.lb, bounds.ub))
    if any(isinstance(each, Player) for each in game):
        raise TypeError("a Player has its own bounds")
    if len(bounds) != len(game):
        raise Error(
            f"bounds has {len(bounds)} entries, but needs one for each of {len(game)} players"
        )
    return [Player(payoff, own) for payoff, own in zip(game, bounds, strict=True)]


@dataclass
class Roster:
    """Players whose payoffs are all formulas, or all functions."""

    players: list[Player]
    shared: Any
    args: tuple[Any, ...]
    vectorized: bool
    parameters: Mapping[str, Any] | None
    costly: bool

    def __post_init__(self) -> None:
        self.shared = listed(self.shared)
        self.formulas = isinstance(self.players[0].payoff, str)
        self.own = [listed(player.constraints) for player in self.players]
        for each in [*self.shared, *(each for own in self.own for each in own)]:
            if isinstance(each, str) != self.formulas:
                raise TypeError("payoffs and constraints must all be formulas, or none of them")
        if any(isinstance(player.payoff, str) != self.formulas for player in self.players):
            raise TypeError("the payoffs must all be formulas, or none of them")
        if self.args if self.formulas else self.parameters:
            raise TypeError("formulas take parameters={'name': value}, and functions take args")
        self.names = [player.name or f"player{i}" for i, player in enumerate(self.players)]
        if len(set(self.names)) < len(self.names):
            raise Error(f"each player needs a name of its own, but they are {self.names}")
        self.variables = [self._variables_of(player) for player in self.players]

    def game(self, call: _core.Call) -> Any:
        return self._written() if self.formulas else self._built(call)

    @staticmethod
    def _variables_of(player: Player) -> Variables:
        if player.count is not None and player.count < 1:
            raise Error(f"a family's count is {player.count}, but it must be at least 1")
        bounds: Any = player.bounds
        pair = isinstance(bounds, tuple | list | np.ndarray) and np.ndim(bounds[:1]) == 1
        return Variables([bounds] if pair else bounds, player.integrality)

    def _written(self) -> Any:
        tables = {}
        for name, player, own, variables in zip(
            self.names, self.players, self.own, self.variables, strict=True
        ):
            if variables.box is not None:
                raise Error("formulas need named variables: give bounds such as {'q': (0, 10)}")
            tables[name] = {
                "count": player.count,
                "variables": variables.named,
                "minimize" if player.minimize else "maximize": player.payoff,
                "constraints": formulas_in(own) or None,
            }
        document = {
            "shared_constraints": self.shared or None,
            "parameters": self.parameters,
            "players": tables,
        }
        return _core.parse_game(*source_of(document))

    def _built(self, call: _core.Call) -> _core.Game:
        problems = self._problems()
        sample: Array = np.concatenate(
            [
                np.tile(own.sample, p.count or 1)
                for own, p in zip(problems, self.players, strict=True)
            ]
        )
        names: list[str] = []

        def functions_of(player: Player | None) -> Functions:
            functions = Functions(call, self.vectorized, lambda: sample)
            functions.member = (0,) if player and player.count else ()
            return functions

        def constrain(
            player: Player | None, given: list[Any]
        ) -> tuple[_core.Functions, list[tuple[bool, int]]]:
            functions, limits = functions_of(player), []
            for constraint in constraints_in(given, sample.size):
                for source, limit in functions.add_constraint(constraint):
                    functions.output(source, limit)
                    limits.append((limit.equality, len(names)))
                names.append(constraint.name)
            return functions.finish(), limits

        builder = _core.GameBuilder()
        shared, common = constrain(None, self.shared)
        for name, player, given, problem in zip(
            self.names, self.players, self.own, problems, strict=True
        ):
            payoff = functions_of(player)
            source = payoff.add(f"the payoff of {name}", player.payoff, self.args, 1)
            payoff.output(source, Limit(0, -1 if player.minimize else 1, 0, False))
            own, limits = constrain(player, given)
            builder.add_role(
                name,
                problem,
                player.count or 0,
                player.minimize,
                payoff.finish(),
                shared,
                own,
                common + limits,
            )
        return builder.build(names, self.costly)

    def _problems(self) -> list[_core.Problem]:
        """Each player's variables. Those with no names are called by their places in x."""
        problems, first, seen = [], 0, set()
        for name, player, variables in zip(self.names, self.players, self.variables, strict=True):
            box = variables.box
            problem = variables.problem()
            if box is not None:
                own = [
                    f"{name}_x{k}" if player.count else f"x[{first + k}]"
                    for k in range(problem.size)
                ]
                problem.rename(own)
            for variable, *_ in problem.variables:
                if variable in seen:
                    raise Error(f"two players have a variable called {variable}")
                seen.add(variable)
            first += problem.size * (player.count or 1)
            problems.append(problem)
        return problems
