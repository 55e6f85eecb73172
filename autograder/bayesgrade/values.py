"""Plain data, as it is passed to and from student code and as a suite stores it.

Nothing here needs NumPy: the marker compares small tables faster without it, and starts sooner.
"""

import struct
from binascii import a2b_base64, b2a_base64
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

type Json = Any
"""What `json.loads` gives."""

type Value = object
"""None, a bool, number or string; a Table or Record; or a list, tuple, set or dict of these."""


@dataclass(frozen=True)
class Table:
    """A factor's numbers, with the last variable changing fastest."""

    variables: tuple[str, ...]
    shape: tuple[int, ...]
    cells: tuple[float, ...]

    def assignments(self) -> Iterator[tuple[int, ...]]:
        """The row of each cell, in the order of `cells`."""
        return product(*map(range, self.shape))

    def arranged(self, variables: Sequence[str]) -> Table:
        """The same table with its variables listed in another order."""
        if tuple(variables) == self.variables:
            return self
        axes = [self.variables.index(name) for name in variables]
        places = [0]
        for axis in axes:
            stride = prod(self.shape[axis + 1 :])
            places = [at + state * stride for at in places for state in range(self.shape[axis])]
        shape = tuple(self.shape[axis] for axis in axes)
        return Table(tuple(variables), shape, tuple(self.cells[at] for at in places))


@dataclass(frozen=True)
class Record:
    """An object known by its type's name and its fields, such as an MDP."""

    type: str
    fields: dict[str, Value]


def encode(value: Value) -> Json:
    """Write a value as JSON. Every JSON object is a one-key tag, so decoding is unambiguous."""
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Table):
        packed = struct.pack(f"<{len(value.cells)}d", *value.cells)
        return encode_table(value.variables, value.shape, packed)
    if isinstance(value, Record):
        return {"record": [value.type, [[key, encode(item)] for key, item in value.fields.items()]]}
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": [encode(item) for item in value]}
    if isinstance(value, set | frozenset):
        return {"set": [encode(item) for item in sorted(value, key=repr)]}
    if isinstance(value, dict):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    raise TypeError(f"a {type(value).__name__} is not plain data")


def encode_table(variables: Sequence[str], shape: Sequence[int], packed: bytes) -> Json:
    """`packed` holds the cells as little-endian doubles."""
    return {"table": [list(variables), list(shape), b2a_base64(packed, newline=False).decode()]}


def decode(data: Json) -> Value:
    """Read what `encode` wrote. Anything else, such as a forged reply, raises ValueError."""
    try:
        return _decode(data)
    except (TypeError, RecursionError, OverflowError, struct.error) as error:
        raise ValueError("not an encoded value") from error


def _decode(data: Json) -> Value:
    if isinstance(data, list):
        return [_decode(item) for item in data]
    if not isinstance(data, dict):
        return data
    if type(table := data.get("table")) is list:
        return _decode_table(*table)
    match data:
        case {"tuple": list(items)}:
            return tuple(_decode(item) for item in items)
        case {"dict": list(pairs)}:
            return {_decode(key): _decode(item) for key, item in pairs}
        case {"set": list(items)}:
            return frozenset(_decode(item) for item in items)
        case {"record": [str(name), list(pairs)]}:
            return Record(name, {str(key): _decode(item) for key, item in pairs})
    raise ValueError("not an encoded value")


def _decode_table(variables: Json, shape: Json, packed: Json) -> Table:
    if not (
        type(variables) is type(shape) is list
        and len(set(variables)) == len(variables) == len(shape) <= 64
    ):
        raise ValueError("not an encoded table")
    for name, size in zip(variables, shape, strict=True):
        if not (isinstance(name, str) and type(size) is int and 0 <= size < 2**31):
            raise ValueError("not an encoded table")
    cells = struct.unpack(f"<{prod(shape)}d", a2b_base64(packed))
    return Table(tuple(variables), tuple(shape), cells)
