"""Compiled functions, which the engine calls with no Python in between."""

import ctypes
import re
from typing import Any, NamedTuple

from . import _core

_LETTERS = {
    "double*": "x",
    "void*": "d",
    "int": "i",
    **dict.fromkeys(("long", "longlong", "intptr_t", "npy_intp", "size_t", "ssize_t"), "l"),
    **dict.fromkeys(("unsignedlong", "Py_ssize_t", "int64_t"), "l"),
}
_C_NAMES = {
    ctypes.c_double: "double",
    ctypes.POINTER(ctypes.c_double): "double *",
    ctypes.c_void_p: "void *",
    ctypes.c_int: "int",
    ctypes.c_long: "long",
    ctypes.c_size_t: "size_t",
}


class Native(NamedTuple):
    address: int
    form: str
    data: int


def _form_of(signature: str) -> str:
    parts = re.fullmatch(r"double\((.*)\)", re.sub(r"\bconst\b|\s", "", signature))
    form = "".join(_LETTERS.get(part, "?") for part in parts[1].split(",")) if parts else ""
    if not re.fullmatch("([il]x|x[il]?)d?", form):
        raise TypeError(
            f"the compiled function is {signature}, but it must be double (int n, double *x), "
            "double (double *x, int n) or double (double *x), perhaps with a last void *"
        )
    return form


def native_of(function: Any) -> Native | None:
    """For a `scipy.LowLevelCallable`, a Numba `cfunc` or a function from ctypes."""
    if isinstance(function, tuple) and hasattr(function, "signature"):
        address, data = _core.open_capsule(tuple.__getitem__(function, 0))
        return Native(address, _form_of(function.signature), data)
    pointer = function.ctypes if hasattr(function, "native_name") else function
    if not isinstance(pointer, ctypes._CFuncPtr):  # type: ignore[attr-defined]
        return None
    result, *parameters = (
        _C_NAMES.get(kind, getattr(kind, "__name__", "void"))
        for kind in (pointer.restype, *(pointer.argtypes or ()))
    )
    form = _form_of(f"{result} ({', '.join(parameters)})")
    return Native(ctypes.cast(pointer, ctypes.c_void_p).value or 0, form, 0)
