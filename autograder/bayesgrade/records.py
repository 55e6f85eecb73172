"""Records to JSON data and back. msgspec checks the data against their annotations.

A record is a frozen dataclass or `Struct`. Those that every run loads are Structs, which are far
quicker to define. `copy.replace` changes either.

A field annotated `Json` is passed through. A `Table`, or a field annotated `Value`, is stored as
`values.encode` writes it. JSON text is left to the standard `json` module, because msgspec's own
reader refuses NaN and infinity, which a test case may hold.
"""

import json
import sys
from dataclasses import fields, is_dataclass
from functools import cache
from typing import get_args

import msgspec

from bayesgrade import values
from bayesgrade.values import Json, Table, Value


def dump(record: object) -> Json:
    """
    >>> from bayesgrade.precision import Precision
    >>> dump(Precision(3))
    {'digits': 3, 'significant': False}
    """
    return json.loads(json.dumps(record, default=_untagged))


def load[T](kind: type[T], data: Json) -> T:
    """Raises ValueError if the data does not fit the record."""
    if _holds(kind, Table):
        if _holds(kind, Json):
            raise TypeError(f"{kind.__name__} cannot hold both Table and Json. Use Value for one.")
        data = _with_tables(data)
    return msgspec.convert(data, kind, dec_hook=lambda _, stored: values.decode(stored))


def dump_tagged(record: object) -> Json:
    """Like `dump`, but each record is wrapped in its type's name. A `Result` is stored this way.

    The names are needed where a field may hold either of two records, as a note's exhibits do.

    >>> from bayesgrade.result import Deduction
    >>> dump_tagged(Deduction("late", 2))
    {'Deduction': {'reason': 'late', 'marks': 2}}
    """
    return json.loads(json.dumps(record, default=lambda each: {type(each).__name__: _fields(each)}))


def load_tagged[T](kind: type[T], data: Json) -> T:
    """Read what `dump_tagged` wrote. Every record must be defined in the module of `kind`.

    Raises ValueError if the data is damaged. msgspec cannot choose between two records, so
    this checks the names of records and fields, but not the types of their values.
    """
    known = vars(sys.modules[kind.__module__])

    def build(item: Json) -> object:
        if not isinstance(item, dict):
            return tuple(map(build, item)) if isinstance(item, list) else item
        ((name, given),) = item.items()
        record = known.get(name)
        if not (isinstance(record, type) and _is_record(record) and isinstance(given, dict)):
            raise ValueError(f"{name} is not a record")
        return record(**{field: build(each) for field, each in given.items()})

    try:
        found = build(data)
    except TypeError as error:
        raise ValueError(error) from error
    if not isinstance(found, kind):
        raise ValueError(f"expected a {kind.__name__}")
    return found


def _is_record(kind: object) -> bool:
    return is_dataclass(kind) or isinstance(kind, msgspec.StructMeta)


def _fields(record: object) -> dict[str, object]:
    if isinstance(record, msgspec.Struct):
        return msgspec.structs.asdict(record)
    if not is_dataclass(record):
        raise TypeError(f"a record cannot hold a {type(record).__name__}")
    return {field.name: getattr(record, field.name) for field in fields(record)}


def _untagged(record: object) -> Json:
    if isinstance(record, Table):
        return values.encode(record)
    kind: type = type(record)
    stored = _fields(record)
    for name, annotation in _annotations(kind).items():
        if annotation is Value:
            stored[name] = values.encode(stored[name])
        elif any(_holds(part, Value) for part in get_args(annotation) if not _is_record(part)):
            raise TypeError(f"annotate {name} as Value, not as a container of Value")
    return stored


@cache
def _annotations(kind: object) -> dict[str, object]:
    if isinstance(kind, type) and issubclass(kind, msgspec.Struct):
        return {field.name: field.type for field in msgspec.structs.fields(kind)}
    return {field.name: field.type for field in fields(kind)} if is_dataclass(kind) else {}


def _holds(kind: object, wanted: object) -> bool:
    return wanted in _types_in(kind)


@cache
def _types_in(kind: object) -> frozenset[object]:
    """The type itself, and every type that appears anywhere inside it."""
    parts = _annotations(kind).values() or get_args(kind)
    return frozenset([kind]).union(*map(_types_in, parts))


def _with_tables(data: Json) -> Json:
    """Decode each stored `Table` first, because msgspec calls no hook for a dataclass."""
    match data:
        case {"table": [list(), list(), str()]}:
            return values.decode(data)
        case dict():
            return {key: _with_tables(each) for key, each in data.items()}
        case list():
            return [_with_tables(each) for each in data]
    return data
