"""From the arguments of `minimize` and `pareto` to the engine's problem."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from . import _core
from ._constraints import Constraint, Limit, constraints_in, formulas_in, listed
from ._core import Error
from ._documents import is_text, text_of
from ._functions import Farm, Functions, Source
from ._types import Array
from ._variables import Variables, starts_of

_DOMAIN_ERRORS = ("math domain error", "expected a positive", "expected a nonnegative")


def _excuses(box: Array | None, judges: list[Constraint], x: Array, error: Exception) -> bool:
    """SciPy samples only the inside of the box, never its very centre, and calls an objective only
    where the constraints hold. Programs rely on all three."""
    undefined = isinstance(error, ArithmeticError) or str(error).startswith(_DOMAIN_ERRORS)
    if undefined and box is not None:
        real = (box[2] == 0) & (box[0] < box[1])
        if (real & ((x == box[0]) | (x == box[1]) | (x == box[:2].mean(axis=0)))).any():
            return True
    try:
        return not all(judge.holds(x) for judge in judges)
    except (ArithmeticError, ValueError):
        return False


def _names_in_formulas(problem: _core.Problem, named: bool) -> list[str]:
    variables = problem.variables if named else [("x", problem.size, [])]
    return [
        f"{name}[{k + 1}]" if size else name
        for name, size, _ in variables
        for k in range(max(size, 1))
    ]


@dataclass
class Task:
    fun: Any
    bounds: Any
    args: Any
    x0: Any
    constraints: Any
    integrality: Any
    vectorized: bool
    parameters: Mapping[str, Any] | None
    options: Mapping[str, Any]
    objectives: int | None  # None where only a call of `fun` can tell.

    def __post_init__(self) -> None:
        self.constraints = listed(self.constraints)
        if not isinstance(self.args, list | tuple):
            self.args = () if self.args is None else (self.args,)
        self.args = tuple(self.args)
        self.funs = list(self.fun) if type(self.fun) in (list, tuple) else [self.fun]
        self.named = self.bounds is None or isinstance(self.bounds, Mapping)
        self.init = self.options.get("init")
        self.probes = 0
        self.has_functions = False
        self.has_python = False

    def problem(
        self, call: _core.Call, farm: Farm | None, kind: Callable[..., Functions] = Functions
    ) -> _core.Problem:
        if self.bounds is None and isinstance(self.fun, str | os.PathLike | Mapping):
            problem = self._read()
            problem.add_starts(starts_of(self.x0, self.init, problem, None))
            return problem
        variables = Variables(self.bounds, self.integrality)
        problem = variables.problem(parameters=self.parameters)
        starts = starts_of(self.x0, self.init, problem, variables.box)
        others = constraints_in(self.constraints, problem.size)
        keys: dict[str, Any] = {}
        if texts := formulas_in(self.funs):
            keys["minimize"] = texts
        if tests := formulas_in(self.constraints):
            keys["constraints"] = tests
        written = bool(texts) and len(texts) == len(self.funs)
        if written and self.args:
            raise TypeError("a formula takes parameters={'name': value}, and not args")
        if self.parameters and not (keys or self.named):
            raise TypeError("parameters are for formulas; a function takes args")
        if written and all(c.function is None for c in others):
            names = _names_in_formulas(problem, self.named) if others else []
            tests += [test for other in others for test in other.formulas(names)]
            problem = variables.problem(
                minimize=texts, constraints=tests or None, parameters=self.parameters
            )
        else:
            functions = kind(
                call, self.vectorized, lambda: starts[0] if len(starts) else problem.sample
            )
            functions.excuses = partial(
                _excuses,
                variables.box,
                [c for c in others if c.function is None or callable(c.function)],
            )
            formulas = variables.problem(**keys, parameters=self.parameters) if keys else None
            self._connect(problem, functions, formulas, others)
            functions.serve(
                problem, farm, functions.identity() if self.options.get("checkpoint") else ""
            )
            self.has_functions = True
            self.has_python = bool(functions.callees)
        problem.add_starts(starts)
        return problem

    def _read(self) -> _core.Problem:
        if self.args or self.constraints or self.parameters or self.integrality is not None:
            raise Error(
                "a problem's file holds its own constraints, parameters and variables; "
                "for a formula, give bounds"
            )
        if isinstance(self.fun, Mapping):
            return _core.Problem.parse(text_of(self.fun), "problem")
        if is_text(self.fun):
            return _core.Problem.parse(self.fun, "problem")
        if isinstance(self.fun, str) and not (
            self.fun.endswith(".toml") or os.path.exists(self.fun)
        ):
            raise Error(f"there is no file {self.fun!r:.60}; if that is a formula, give bounds")
        return _core.Problem.read(self.fun)

    def _connect(
        self,
        problem: _core.Problem,
        functions: Functions,
        formulas: _core.Problem | None,
        others: list[Constraint],
    ) -> None:
        """Outputs are the objectives, then the inequalities, then the equalities."""
        written = functions.add_formulas(formulas) if formulas else Source(0, 0)
        places = iter(range(written.width))
        objectives = 0
        for i, fun in enumerate(self.funs):
            if isinstance(fun, str):
                source, results = written, [next(places)]
            else:
                source = self._add_objective(functions, i, fun)
                results = list(range(source.width))
            for result in results:
                functions.output(source, Limit(result, 1, 0, False))
            objectives += len(results)

        limits = [(c.name, *pair) for c in others for pair in functions.add_constraint(c)]
        if formulas:
            first, inequalities, _ = formulas.goals
            limits += [
                (text, written, Limit(first + j, 1, 0, j >= inequalities))
                for j, text in enumerate(formulas.constraints)
            ]
        limits.sort(key=lambda entry: entry[2].equality)
        for _, source, limit in limits:
            functions.output(source, limit)
        equalities = sum(limit.equality for *_, limit in limits)
        names = [name for name, *_ in limits]
        problem.set_goals(objectives, len(limits) - equalities, equalities, names)

    def _add_objective(self, functions: Functions, i: int, fun: Any) -> Source:
        alone = len(self.funs) == 1
        width = self.objectives if alone else 1
        source = functions.add("the objective" if alone else f"fun[{i}]", fun, self.args, width)
        self.probes += source.python and width is None
        return source
