"""Frozen dataclasses to JSON and back, guided by their annotations.

This stands in for a library so that the student's kit needs NumPy alone. A field annotated `Json`
is passed through, and one annotated `Value` or `Table` goes through the value encoding.
"""

from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, cast, get_args, get_origin

from bayesgrade import values
from bayesgrade.values import Json, Table, Value


def dump(record: object) -> Json:
    return _convert(type(record), record, loading=False)


def load[T](kind: type[T], data: Json) -> T:
    return cast(T, _convert(kind, data, loading=True))


@cache
def _parts(kind: Any) -> tuple[Any, Any]:
    if kind is Value or kind is Table:
        return Value, None
    if is_dataclass(kind):
        return "record", {field.name: field.type for field in fields(kind)}
    return get_origin(kind), get_args(kind)


def _convert(kind: Any, item: Any, loading: bool) -> Any:
    origin, parts = _parts(kind)
    if origin is None or item is None:
        return item
    if origin is Value:
        return values.decode(item) if loading else values.encode(item)
    if origin == "record":
        given = item if loading else {name: getattr(item, name) for name in parts}
        made = {name: _convert(parts[name], part, loading) for name, part in given.items()}
        return kind(**made) if loading else made
    if origin is tuple:
        kinds = [parts[0]] * len(item) if parts[-1] is ... else parts
        items = [_convert(*pair, loading) for pair in zip(kinds, item, strict=True)]
        return tuple(items) if loading else items
    if origin is dict:
        return {key: _convert(parts[1], part, loading) for key, part in item.items()}
    if origin in (Union, UnionType):
        return _convert(next(part for part in parts if part is not NoneType), item, loading)
    return item
