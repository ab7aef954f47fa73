"""The types of arguments, for type checkers and for readers."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[np.float64]]
Path: TypeAlias = str | PathLike[str]
Seed: TypeAlias = "int | np.random.Generator | np.random.RandomState | None"


class HasLimits(Protocol):
    """SciPy's `Bounds`, `LinearConstraint` or `NonlinearConstraint`."""

    lb: Any
    ub: Any


class Native(Protocol):
    """A `scipy.LowLevelCallable`."""

    @property
    def signature(self) -> str: ...


class Executor(Protocol):
    def submit(self, fn: Any, /, *args: Any) -> Any: ...


Function: TypeAlias = Callable[..., Any] | Native | str
Bounds: TypeAlias = HasLimits | Iterable[Any] | Mapping[str, Any]
Constraint: TypeAlias = HasLimits | str | Mapping[str, Any]
Constraints: TypeAlias = Constraint | Iterable[Constraint]
Workers: TypeAlias = int | Callable[[Any, Any], Iterable[Any]]


class CommonOptions(TypedDict, total=False):
    seed: Seed
    rng: Seed
    device: Literal["auto", "cpu", "cuda"]
    threads: int | None
    max_time: float | None
    max_evaluations: float | None
    max_generations: float | None
    tolerance: float
    precision: Literal["double", "single"]
    islands: int | None
    population: int | None
    topology: Literal["ring", "full", "none"]
    migration_interval: int
    migrants: int
    selection: Literal["knockout", "tournament", "proportional"]
    elite: int


class SearchOptions(CommonOptions, total=False):
    algorithm: Literal["auto", "ga", "de", "lshade", "cmaes", "random", "nsga2", "nsga3"]
    xp: Any
    target: float | None
    patience: float | None
    converge: bool
    checkpoint: Path | None
    mutation: float | tuple[float, float]
    recombination: float | tuple[float, float]
    maxiter: int | None
    popsize: int | None
    init: Any
    strategy: str
    tol: float
    atol: float
    polish: bool
    updating: str


class NashOptions(CommonOptions, total=False):
    algorithm: Literal["auto", "coevolution"]
    strategies: Literal["any", "pure", "mixed"]
    samples: int | None


class PlaceOptions(TypedDict, total=False):
    seed: Seed
    rng: Seed
    device: Literal["auto", "cpu"]
    threads: int | None
    max_time: float | None
    max_evaluations: float | None
    islands: int | None
    goal: Literal["nodes", "traffic", "balance", "resilience"] | None
    max_moves: int | None
    headroom: float
    min_gain: float
    objective: Literal[
        "weighted", "threshold", "balance", "failure", "network", "machines", "front"
    ]
    algorithm: Literal["auto", "ga"]
    target: float | None
    max_generations: float | None
    population: int | None
    crossovers: int | None
    mutants: int | None
