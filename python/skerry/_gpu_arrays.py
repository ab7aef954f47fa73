"""Functions of GPU arrays. Arrays cross in both directions through DLPack."""

import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _core
from ._callee import Callee
from ._constraints import Constraint, Limit
from ._core import Error
from ._functions import Farm, Functions, Source
from ._native import native_of
from ._types import Array

# DLPack's numbers for two kinds of CUDA memory, and for the stream that the engine works on.
_CUDA = (2, 13)
_LEGACY_STREAM = 1


def _stacked(rows: Any) -> Any:
    """By the library that the rows come from."""
    if hasattr(rows[0], "__array_namespace__"):
        return rows[0].__array_namespace__().stack(rows)
    return sys.modules[type(rows[0]).__module__.partition(".")[0]].stack(rows)


def _is_on_gpu(value: Any) -> bool:
    return hasattr(value, "__dlpack_device__") and value.__dlpack_device__()[0] in _CUDA


class Caller:
    """Calls one function on the engine's candidates, and gives its result as a capsule."""

    def __init__(self, callee: Callee, xp: Any) -> None:
        self.callee = callee
        self._xp = xp
        self._torch = xp if getattr(xp, "__name__", None) == "torch" else None
        # The engine reads a result later, in its stream's order, and only then may it be freed.
        self._result: object = None

    def __call__(self, candidates: _core.GpuArray) -> object:
        function, args, torch = self.callee.function, self.callee.args, self._torch
        if torch is None or torch.cuda.current_stream(0).cuda_stream != 0:
            self._result = self._capsule_of(self._value_at(candidates), candidates.shape[1])
            return self._result
        # On the engine's own stream nothing has to wait, and PyTorch's side of the protocol would
        # take longer than many a function.
        value = function(torch.from_dlpack(candidates.__dlpack__()), *args)
        if type(value) is torch.Tensor and value.get_device() == 0 and not value.requires_grad:
            self._result = torch.to_dlpack(value.resolve_neg())
        else:
            self._result = self._capsule_of(value, candidates.shape[1])
        return self._result

    def refuse(self, real: bool, count: int) -> None:
        """Says what is wrong with the last result."""
        if not real:
            raise TypeError(
                f"{self.callee.role} returned a type of number that skerry cannot read, but it "
                "must return real numbers, such as float32 or float64"
            )
        raise self.callee.misshapen(_core.shape_in(self._result), (self.callee.width, count))

    def _value_at(self, candidates: _core.GpuArray) -> Any:
        if self._xp is not None:
            return self.callee.function(self._xp.from_dlpack(candidates), *self.callee.args)
        try:
            return self.callee.function(candidates, *self.callee.args)
        except (AttributeError, TypeError) as error:
            if "GpuArray" in str(error):
                error.add_note(
                    "With device='cuda', x is on the GPU. For an array of PyTorch, CuPy or JAX, "
                    "give xp=torch, xp=cupy or xp=jax.numpy. For one of NumPy, use device='cpu'."
                )
            raise

    def _capsule_of(self, value: Any, count: int) -> object:
        if isinstance(value, list | tuple) and value and all(map(_is_on_gpu, value)):
            value = _stacked(value)
        if hasattr(value, "resolve_neg"):  # DLPack has no room for PyTorch's lazy minus sign.
            value = value.detach().resolve_neg()
        if not _is_on_gpu(value):
            numbers = self.callee.numbers_in(value)
            rows = self.callee.coerce(numbers, (self.callee.width or numbers.size, count))
            return _core.GpuArray.upload(rows).__dlpack__()
        if (number := value.__dlpack_device__()[1]) != (own := _core.place_of_gpu()[1]):
            raise Error(
                f"{self.callee.role} returned an array on GPU {number}, but x is on GPU {own}"
            )
        return value.__dlpack__(stream=_LEGACY_STREAM)


def _settle(xp: Any, options: dict[str, Any]) -> None:
    """Checks `xp`, and fills in the options that follow from it."""
    name = getattr(xp, "__name__", None)
    if not hasattr(xp, "from_dlpack") or name == "numpy":
        raise TypeError(f"xp is {name or repr(xp):.60}, but it must be torch, cupy or jax.numpy")
    if options.get("device") == "cpu":
        raise Error("xp is for functions of GPU arrays, so it cannot go with device='cpu'")
    if name == "jax.numpy" and not sys.modules["jax"].config.jax_enable_x64:
        if options.get("precision") == "double":
            raise Error("JAX has double precision only with jax_enable_x64; set that first")
        options["precision"] = options.get("precision") or "single"


class GpuFunctions(Functions):
    """A `Source` here is a function's number. It fills in the defaults of `options`."""

    def __init__(
        self,
        call: _core.Call,
        vectorized: bool,
        probe: Callable[[], Array],
        *,
        xp: Any,
        options: dict[str, Any],
        costly: bool,
    ) -> None:
        if xp is not None:
            _settle(xp, options)
        if not vectorized:
            raise Error(
                "the GPU runs formulas, and functions of GPU arrays with vectorized=True; "
                "for any other function use device='cpu'"
            )
        super().__init__(call, vectorized, probe)
        self._xp = xp
        self._options = options
        self._costly = costly
        self._type = np.float32 if options.get("precision") == "single" else np.float64
        compiles_each_shape = getattr(xp, "__name__", None) == "jax.numpy"
        self._engine = _core.GpuFunctions(call, self._type is np.float32, compiles_each_shape)
        self._matrices: dict[int, Array] = {}

    def add(self, role: str, function: Any, args: tuple[Any, ...], width: int | None) -> Source:
        if native_of(function):
            raise Error(f"{role} is compiled for the CPU; use device='cpu'")
        caller = Caller(self._callee_of(role, function, args, width or 0), self._xp)
        if width is None:
            column = np.array(self._probe()[:, None], dtype=self._type, order="C")
            width = math.prod(_core.shape_in(caller(_core.GpuArray.upload(column))))
            caller.callee = caller.callee._replace(width=width)
        self.callees.append(caller.callee)
        return Source(self._engine.add_python(caller, width), width, python=True)

    def add_formulas(self, problem: _core.Problem) -> Source:
        return Source(self._engine.add_formulas(problem), sum(problem.goals))

    def add_constraint(self, constraint: Constraint) -> list[tuple[Source, Limit]]:
        if constraint.matrix is None:
            return super().add_constraint(constraint)
        source = Source(self._engine.add_candidates(), len(constraint.matrix))
        self._matrices[source.first] = constraint.matrix
        return [(source, limit) for limit in constraint.limits(source.width)]

    def serve(self, problem: _core.Problem, farm: Farm | None, identity: str) -> None:
        if farm is not None:
            raise Error("functions of GPU arrays run in this process, with no executor or workers")
        for (number, _, _), (result, sign, bound, _) in self._outputs:
            matrix = self._matrices.get(number)
            first, weights = (result, np.ones(1)) if matrix is None else (0, matrix[result])
            self._engine.add_output(number, first, sign * weights, -sign * bound)
        if problem.goals[0] == 1 and not self._costly and self._options.get("algorithm") is None:
            self._options["algorithm"] = "de"  # It keeps its populations on the GPU.
        self._engine.serve(problem, identity)
