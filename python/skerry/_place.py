"""`place`."""

import csv
import datetime
import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Unpack

from . import _core
from ._core import Error
from ._documents import text_of
from ._options import seeded
from ._results import PlaceResult, Plan, delivered
from ._types import PlaceOptions

_DESCRIBING = {"machines", "services"}
_COLUMNS = {
    "traffic": ("from", "to", "traffic"),
    "prices": ("node", "price"),
    "loads": ("workload", "load", "per_replica", "min", "max"),
}


def place(
    *sources: Any,
    traffic: Any = None,
    prices: Any = None,
    loads: Any = None,
    **options: Unpack[PlaceOptions],
) -> PlaceResult:
    """Plans where a cluster's pods should run, or the replicas of described services.

    >>> machines = {"big": {"count": 3, "capacity": 100}}
    >>> services = {"web": {"cost": 120, "threshold": 40}}
    >>> plan = place({"machines": machines, "services": services}).plans[0]
    >>> sorted(plan.placement["web"].items())
    [('big-1', 1), ('big-2', 1), ('big-3', 1)]

    Parameters
    ----------
    *sources
        Kubernetes objects: files' paths, JSON or YAML text, dicts, or lists of any of these. Or one
        description of services, as its path, its TOML text or a dict of its keys.
    traffic, prices, loads
        Each is the path of a table, a DataFrame, rows as tuples or dicts, or a mapping:
        `{(caller, callee): traffic}`, `{node: price}`, `{workload: (load, per_replica, min, max)}`.
    **options
        `goal`, `max_moves`, `headroom`, `min_gain`, `objective`, `seed`, `threads`, `max_time` and
        the rest of `skerry place`.

    Returns
    -------
    PlaceResult
        With `plans`, the recommended one first, `today`, `unplaced` and `success`.
    """
    inputs = _inputs_in(sources)
    settings = seeded(options)
    call = _core.Call()
    # Tables go through files, so that one reader checks them all.
    with tempfile.TemporaryDirectory() as folder:
        for name, table in {"traffic": traffic, "prices": prices, "loads": loads}.items():
            given = table is None or isinstance(table, str | os.PathLike)
            settings[name] = table if given else _write(os.path.join(folder, name), table)
        try:
            answer = _core.place(call, inputs, settings)
        except Error as error:
            raise call.take_error() or Error(str(error).replace(folder + os.sep, "")) from None
    keys = json.loads(answer.json())
    keys.update(nfev=keys.pop("evaluations"), nit=keys.pop("generations"))
    result = PlaceResult(keys, message=answer.message())
    result.plans = [Plan(plan) for plan in result.plans]
    result.today = result.today and Plan(result.today)
    result.success = not result.unplaced and result.stop != "interrupted"
    vars(result)["_kubectl"] = answer.write_kubectl
    return delivered(call, result.shown_by(answer.text, answer.page))


def _flattened(sources: Iterable[Any]) -> Iterator[Any]:
    for source in sources:
        if isinstance(source, str | bytes | os.PathLike | Mapping):
            yield source
        elif isinstance(source, Iterable):
            yield from _flattened(source)
        elif source is not None:  # An empty YAML document.
            raise TypeError(f"expected a path, text, a dict or a list, but found {source!r:.60}")


def _as_plain(value: Any) -> Any:
    """For what YAML loaders and NumPy leave in a dict."""
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"expected numbers, text, lists and dicts, but found {value!r:.60}")


def _inputs_in(sources: Iterable[Any]) -> list[tuple[Any, bytes | None]]:
    """A name and its bytes, or a path and None."""
    inputs: list[tuple[Any, bytes | None]] = []
    objects = []
    for source in _flattened(sources):
        if isinstance(source, Mapping) and "kind" not in source and {*source} & _DESCRIBING:
            inputs.append(("description.toml", text_of(source).encode()))
        elif isinstance(source, Mapping):
            objects.append(source)
        elif isinstance(source, bytes):
            inputs.append((f"text {len(inputs) + 1}", source))
        elif isinstance(source, str) and ("\n" in source or source.startswith(("{", "["))):
            inputs.append((f"text {len(inputs) + 1}", source.encode()))
        else:
            inputs.append((source, None))
    if objects:
        listed = {"apiVersion": "v1", "kind": "List", "items": objects}
        whole = listed if len(objects) > 1 else objects[0]
        inputs.append(("the objects", json.dumps(whole, default=_as_plain).encode()))
    if not inputs:
        raise Error("give Kubernetes objects, or a description of services")
    return inputs


def _rows_in(name: str, table: Any) -> Iterator[list[Any]]:
    columns = _COLUMNS[name]
    if hasattr(table, "columns"):
        table = {column: list(table[column]) for column in table.columns}
    if isinstance(table, Mapping) and all(column in table for column in columns):
        table = zip(*(table[column] for column in columns), strict=True)
    elif hasattr(table, "items"):
        table = ((*_cells_in(key, ()), *_cells_in(own, columns[1:])) for key, own in table.items())
    for row in table:
        cells = _cells_in(row, columns)
        if len(cells) != len(columns):
            raise Error(f"{name} has the row {row!r:.80}, but each needs {', '.join(columns)}")
        yield cells


def _cells_in(value: Any, columns: tuple[str, ...]) -> list[Any]:
    if isinstance(value, Mapping):
        return [value[column] for column in columns if column in value]
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _write(path: str, table: Any) -> str:
    name = os.path.basename(path)
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_COLUMNS[name])
        writer.writerows([str(cell) for cell in row] for row in _rows_in(name, table))
    return path
