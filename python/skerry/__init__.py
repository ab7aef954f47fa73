"""Nash equilibria and global optimisation, by evolutionary search on islands."""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._core import Error as Error
    from ._games import Player as Player
    from ._nash import nash as nash
    from ._optimize import differential_evolution as differential_evolution
    from ._optimize import minimize as minimize
    from ._optimize import pareto as pareto
    from ._optimizer import Optimizer as Optimizer
    from ._place import place as place
    from ._results import Equilibrium as Equilibrium
    from ._results import NashResult as NashResult
    from ._results import OptimizeResult as OptimizeResult
    from ._results import ParetoResult as ParetoResult
    from ._results import PlaceResult as PlaceResult
    from ._results import Plan as Plan
    from ._results import SweepResult as SweepResult
    from ._sweep import sweep as sweep

    __version__: str

# Each is imported when it is first used, so that the `skerry` command does not wait for NumPy.
_HOMES = {
    "Equilibrium": "_results",
    "Error": "_core",
    "NashResult": "_results",
    "OptimizeResult": "_results",
    "Optimizer": "_optimizer",
    "ParetoResult": "_results",
    "PlaceResult": "_results",
    "Plan": "_results",
    "Player": "_games",
    "SweepResult": "_results",
    "differential_evolution": "_optimize",
    "minimize": "_optimize",
    "nash": "_nash",
    "pareto": "_optimize",
    "place": "_place",
    "sweep": "_sweep",
    "__version__": "_core",
}

if not TYPE_CHECKING:
    __all__ = [name for name in _HOMES if not name.startswith("_")]

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'skerry' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"skerry.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return list(_HOMES)
