"""Live objects to the encoding of `bayesgrade.values`, and back."""

import sys
from binascii import a2b_base64
from collections import deque
from collections.abc import Iterator, KeysView, Mapping, Set, ValuesView
from dataclasses import fields, is_dataclass
from numbers import Integral, Number
from typing import Any

import numpy as np

from bayesgrade.sandbox import limits
from bayesgrade.values import Json, Record, encode_table
from bayeskit import MDP, Factor, Network, Node

_RECORDS = {"MDP": MDP, "Network": Network, "Node": Node}
_DOUBLE = np.dtype("<f8")


class NotPlain(ValueError):
    """The text names what was found, and completes "it returned ..."."""


def plain(obj: object) -> Json:
    return _Encoder().encode(obj)


def live(data: Json, frames: bool = False) -> object:
    """Fresh objects for an encoded value, with each table a DataFrame if `frames`."""
    if type(data) is list:
        return [live(item, frames) for item in data]
    if type(data) is not dict:
        return data
    ((tag, body),) = data.items()
    if tag == "table":
        variables, shape, packed = body
        factor = Factor(variables, np.ndarray(shape, _DOUBLE, a2b_base64(packed)))
        return factor.to_frame() if frames else factor
    if tag == "tuple":
        return tuple(live(item, frames) for item in body)
    if tag == "set":
        return {_key(item) for item in body}
    if tag == "dict":
        return {_key(key): live(item, frames) for key, item in body}
    name, pairs = body
    parts = {key: live(item, frames) for key, item in pairs}
    if name == "Array":
        return np.array(parts["values"])
    return _RECORDS[name](**parts) if name in _RECORDS else Record(name, parts)


def is_frame(obj: object) -> bool:
    return _is_pandas(obj, "DataFrame")


def _is_pandas(obj: object, kind: str) -> bool:
    return isinstance(obj, getattr(sys.modules.get("pandas"), kind, ()))


def _key(data: Json) -> object:
    match data:
        case {"set": items}:
            return frozenset(map(_key, items))
        case {"tuple": items}:
            return tuple(map(_key, items))
    return live(data)


class _Encoder:
    __slots__ = ("cells", "inside", "items")

    def __init__(self) -> None:
        self.items = self.cells = 0
        self.inside: list[int] = []

    def encode(self, obj: Any) -> Json:
        kind = type(obj)
        self.items += 1 + len(obj) // 16 if kind is str else 1
        if self.items > limits.ITEMS:
            raise NotPlain(f"a value with over {limits.ITEMS:,} parts, which is too large to mark")
        if kind is Factor:
            return self._table(obj.variables, obj.values)
        if kind is float or kind is bool or obj is None:
            return obj
        if kind is str:
            return obj if obj.isascii() else obj.encode(errors="replace").decode()
        if kind is int:
            if obj.bit_length() > limits.INTEGER_BITS:
                raise NotPlain("a whole number that is too large to mark")
            return obj
        if id(obj) in self.inside:
            raise NotPlain(f"{_a(obj)} that contains itself")
        if len(self.inside) >= limits.DEPTH:
            raise NotPlain(f"a value that is nested more than {limits.DEPTH} deep")
        self.inside.append(id(obj))
        encoded = self._compound(obj)
        self.inside.pop()
        return encoded

    def _compound(self, obj: Any) -> Json:
        encode = self.encode
        if isinstance(obj, list):
            return [encode(item) for item in obj]
        if isinstance(obj, dict):
            return self._pairs(obj)
        if isinstance(obj, str):
            return encode(str.__str__(obj))
        if isinstance(obj, np.ndarray | np.generic):
            if obj.size > limits.ITEMS:
                raise NotPlain(f"an array of {obj.size:,} numbers, which is too large to mark")
            return encode((obj.astype(float) if obj.dtype.kind == "f" else obj).tolist())
        if isinstance(obj, type):
            raise NotPlain(f"the class {obj.__name__} itself, not an object made from it")
        if is_frame(obj):
            return self._frame(obj)
        if _is_pandas(obj, "Series"):
            named = all(name is not None for name in obj.index.names)
            if named and str(obj.name).lower() in ("prob", "probability"):
                return self._frame(obj.to_frame())
            return self._pairs(obj)
        if hasattr(obj, "variables") and hasattr(obj, "values"):
            return self._table(obj.variables, obj.values)
        if isinstance(obj, tuple):
            return {"tuple": [encode(item) for item in obj]}
        if isinstance(obj, range | deque | KeysView | ValuesView):
            return [encode(item) for item in obj]
        if isinstance(obj, Mapping):
            return self._pairs(obj)
        if isinstance(obj, Set):
            return {"set": sorted(map(self._hashable, obj), key=repr)}
        if isinstance(obj, Number) and not isinstance(obj, complex):
            return encode(int(obj) if isinstance(obj, Integral) else float(obj))  # type: ignore[arg-type]
        if is_dataclass(obj):
            parts = [[part.name, encode(getattr(obj, part.name))] for part in fields(obj)]
            return {"record": [type(obj).__name__, parts]}
        if isinstance(obj, Iterator):
            raise NotPlain(f"{_a(obj)}, whose items are not worked out yet: wrap it in list(...)")
        raise NotPlain(f"{_a(obj)}, which is not a factor, a number, a name or a container of them")

    def _pairs(self, mapping: Any) -> Json:
        return {"dict": [[self._hashable(key), self.encode(item)] for key, item in mapping.items()]}

    def _hashable(self, key: Any) -> Json:
        encoded = self.encode(key)
        if not _can_be_key(encoded):
            raise NotPlain(f"a dict or set keyed by {_a(key)}, not by names, numbers or tuples")
        return encoded

    def _frame(self, frame: Any) -> Json:
        self._count(len(frame))
        try:
            factor = Factor.from_frame(frame)
        except (ValueError, TypeError) as error:
            raise NotPlain(f"a DataFrame that is not a factor: {error}") from None
        return self._table(factor.variables, factor.values)

    def _table(self, variables: Any, values: Any) -> Json:
        names = list(variables)
        for place, name in enumerate(names):
            if not isinstance(name, str):
                raise NotPlain(f"a factor with {_a(name)} among its variables, not a name")
            if type(name) is not str:
                names[place] = str.__str__(name)
        if type(values) is not np.ndarray or values.dtype != _DOUBLE:
            values = _numbers(values)
        self._count(values.size)
        if len(set(names)) != len(names):
            raise NotPlain(f"a factor that lists a variable twice: {names}")
        if values.ndim != len(names):
            raise NotPlain(
                f"a factor whose variables are {names} but whose values have shape "
                f"{values.shape}: it needs one axis per variable"
            )
        return encode_table(names, values.shape, values.tobytes())

    def _count(self, cells: int) -> None:
        self.cells += cells
        if self.cells > limits.CELLS:
            raise NotPlain(f"a factor of {self.cells:,} rows, which is too large to mark")


def _numbers(values: Any) -> Any:
    try:
        array = np.asarray(values)
        if array.dtype.kind in "biuf" or (array.dtype.kind == "O" and values is not None):
            return array if array.size > limits.CELLS else array.astype(_DOUBLE)
    except ValueError, TypeError:
        pass
    raise NotPlain(f"a factor whose values are {_a(values)}, not an array of real numbers")


def _can_be_key(encoded: Json) -> bool:
    if isinstance(encoded, dict):
        return "set" in encoded or ("tuple" in encoded and all(map(_can_be_key, encoded["tuple"])))
    return not isinstance(encoded, list)


def _a(obj: object) -> str:
    name = type(obj).__name__
    return "None" if obj is None else f"{'an' if name[0] in 'aeiouAEIOU' else 'a'} {name}"
