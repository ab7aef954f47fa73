"""Problems and games as the text of their files, which is the one form that the engine reads."""

import os
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np


def is_text(source: object) -> bool:
    """Whether it is what a file holds, and not a file's name."""
    return isinstance(source, str) and ("\n" in source or ("=" in source and "[" in source))


def _plain(value: Any) -> Any:
    if isinstance(value, str | bool):
        return value
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        # A fraction in quotes stays exact.
        return str(value) if hasattr(value, "denominator") else float(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return {key: _plain(entry) for key, entry in value.items() if entry is not None}
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        return _plain(array.tolist()) if array.dtype == object else array.tolist()
    if isinstance(value, list | tuple | range):
        return [_plain(entry) for entry in value]
    raise TypeError(f"expected numbers, text, lists and dicts, but found {value!r:.60}")


def _key(name: Any) -> str:
    return (
        name if isinstance(name, str) and name.isascii() and name.isidentifier() else _written(name)
    )


def _written(value: Any) -> str:
    import json

    if isinstance(value, dict):
        pairs = (f"{_key(key)} = {_written(entry)}" for key, entry in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else repr(value)


def text_of(document: Mapping[str, Any]) -> str:
    """TOML with every table inline. The order of variables is that of a point's numbers, and
    libraries move the tables among them to the end."""
    lines = []
    for key, value in _plain(document).items():
        entries = value.items() if isinstance(value, dict) else [(None, value)]
        for name, entry in entries:
            path = _key(key) if name is None else f"{_key(key)}.{_key(name)}"
            lines.append(f"{path} = {_written(entry)}\n")
    return "".join(lines)
