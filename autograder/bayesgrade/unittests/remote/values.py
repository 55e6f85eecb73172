"""Values as they cross between an instructor's test and student code, with their types kept.

Reading one builds only the types that are listed here, so a worker cannot have code run by it.
"""

import builtins
import json
import sys
from binascii import a2b_base64, b2a_base64
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable, Iterable
from dataclasses import fields
from decimal import Decimal
from fractions import Fraction
from itertools import batched, chain
from random import Random
from typing import Any, NamedTuple, Protocol

import numpy as np
lazy import pandas as pd

from bayesgrade.values import Json
from bayeskit import MDP, Factor, Network, Node

_NAMED: dict[str, object] = {
    **{kind.__name__: kind for kind in (bool, int, float, complex, str, bytes, Factor, MDP)},
    **{kind.__name__: kind for kind in (list, tuple, dict, frozendict, set, frozenset, np.ndarray)},
    **{name: getattr(builtins, name) for name in ("Ellipsis", "NotImplemented")},
}
_NAMES = {id(each): name for name, each in _NAMED.items()}
_BIT_GENERATORS = ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")


class Side(Protocol):
    """What one end does about objects, which stay where they are."""

    def stays(self, obj: object) -> bool: ...

    def refer(self, obj: object) -> Json: ...

    def resolve(self, reference: Json) -> object: ...


class Form(NamedTuple):
    """How a type is taken apart and put together. One that can be changed has a `fill`."""

    parts: Callable[[Any], Iterable[object]]
    make: Callable[..., Any]
    fill: Callable[..., object] | None = None
    hollow: bool = False
    """It is made empty and then filled, so that it may contain itself."""


def _fill_items(obj: Any, *items: object) -> None:
    obj.clear()
    (obj.update if isinstance(obj, set) else obj.extend)(items)


def _fill_pairs(obj: Any, *items: object) -> None:
    obj.clear()
    for key, item in zip(items[::2], items[1::2], strict=True):
        obj[key] = item


def _mapping(kind: Any) -> Form:
    return Form(lambda obj: chain.from_iterable(obj.items()), kind, _fill_pairs, hollow=True)


def _fill_defaults(obj: Any, factory: Any, *items: object) -> None:
    obj.default_factory = factory
    _fill_pairs(obj, *items)


def _array_parts(array: Any) -> tuple[object, ...]:
    if array.dtype.kind in "biufcSU":
        return array.dtype.str, array.shape, array.tobytes()
    return "O", array.shape, tuple(np.asarray(array).ravel().tolist())


def _array(kind: str, shape: tuple[int, ...], cells: Any) -> Any:
    if kind == "O":
        return np.fromiter(cells, object).reshape(shape)
    return np.frombuffer(cells, np.dtype(str(kind))).reshape(shape).copy()


def _fill_factor(factor: Factor, variables: Any, values: Any) -> None:
    factor.variables, factor.values = variables, values


def _state(state: object) -> tuple[str]:
    return (json.dumps(state, default=np.ndarray.tolist),)


def _generator(state: str) -> Any:
    name = _BIT_GENERATORS[_BIT_GENERATORS.index(json.loads(state)["bit_generator"])]
    bits = getattr(np.random, name)()
    bits.state = json.loads(state)
    return np.random.Generator(bits)


def _record(kind: Any) -> Form:
    return Form(lambda obj: [getattr(obj, part.name) for part in fields(kind)], kind)


def _labels(index: Any) -> tuple[object, ...]:
    return tuple(index.tolist()), tuple(index.names)


def _index(labels: Any, names: Any) -> Any:
    return pd.Index(list(labels)).set_names(list(names))


def _series_parts(series: Any) -> tuple[object, ...]:
    return _array_parts(series.to_numpy()), _labels(series.index), series.name


def _series(cells: Any, labels: Any, name: Any) -> Any:
    return pd.Series(_array(*cells), _index(*labels), name=name)


def _frame_parts(frame: Any) -> tuple[object, ...]:
    columns = (_array_parts(column.to_numpy()) for _, column in frame.items())
    return _labels(frame.index), _labels(frame.columns), *columns


def _frame(rows: Any, names: Any, *columns: Any) -> Any:
    frame = pd.DataFrame({at: _array(*each) for at, each in enumerate(columns)}, _index(*rows))
    return frame.set_axis(_index(*names), axis=1)


_FORMS: dict[str, Form] = {
    "list": Form(iter, list, _fill_items, hollow=True),
    "set": Form(iter, set, _fill_items, hollow=True),
    "deque": Form(iter, deque, _fill_items, hollow=True),
    "bytearray": Form(iter, bytearray, _fill_items, hollow=True),
    "dict": _mapping(dict),
    "Counter": _mapping(Counter),
    "OrderedDict": _mapping(OrderedDict),
    "defaultdict": Form(
        lambda obj: chain([obj.default_factory], *obj.items()), defaultdict, _fill_defaults, True
    ),
    "tuple": Form(iter, lambda *items: items),
    "frozendict": Form(
        lambda obj: chain.from_iterable(obj.items()),
        lambda *items: frozendict(batched(items, 2, strict=True)),
    ),
    "frozenset": Form(iter, lambda *items: frozenset(items)),
    "namedtuple": Form(
        lambda obj: (type(obj).__name__, obj._fields, *obj),
        lambda name, names, *items: namedtuple(name, names, rename=True)(*items),
    ),
    "dict_keys": Form(iter, lambda *keys: dict.fromkeys(keys).keys()),
    "dict_values": Form(iter, lambda *items: dict(enumerate(items)).values()),
    "dict_items": Form(iter, lambda *pairs: dict(pairs).items()),
    "int": Form(lambda obj: [hex(obj)], lambda digits: int(digits, 16)),
    "float": Form(lambda obj: [float.__float__(obj)], float),
    "str": Form(lambda obj: [str.__str__(obj)], str),
    "complex": Form(lambda obj: (obj.real, obj.imag), complex),
    "bytes": Form(lambda obj: [b2a_base64(obj).decode()], a2b_base64),
    "range": Form(lambda obj: (obj.start, obj.stop, obj.step), range),
    "slice": Form(lambda obj: (obj.start, obj.stop, obj.step), slice),
    "Fraction": Form(Fraction.as_integer_ratio, Fraction),
    "Decimal": Form(lambda obj: [str(obj)], Decimal),
    "ndarray": Form(_array_parts, _array, lambda obj, *parts: np.copyto(obj, _array(*parts))),
    "generic": Form(lambda obj: _array_parts(np.asarray(obj)), lambda *parts: _array(*parts)[()]),
    "Factor": Form(
        lambda obj: (obj.variables, obj.values), lambda: Factor([], 0), _fill_factor, hollow=True
    ),
    **{kind.__name__: _record(kind) for kind in (MDP, Network, Node)},
    "Random": Form(lambda obj: [obj.getstate()], Random, Random.setstate, hollow=True),
    "RandomState": Form(
        lambda obj: _state(obj.get_state(legacy=False)),
        lambda: np.random.RandomState(),
        lambda obj, state: obj.set_state(json.loads(state)),
        hollow=True,
    ),
    "Generator": Form(
        lambda obj: _state(obj.bit_generator.state),
        _generator,
        lambda obj, state: setattr(obj.bit_generator, "state", json.loads(state)),
    ),
    "Series": Form(_series_parts, _series, lambda obj, *parts: obj.__init__(_series(*parts))),
    "DataFrame": Form(_frame_parts, _frame, lambda obj, *parts: obj.__init__(_frame(*parts))),
}
_HOMES = (
    "builtins",
    "collections",
    "fractions",
    "decimal",
    "random",
    "numpy",
    "pandas",
    "bayeskit",
)


def form_of(obj: object) -> str:
    """The name of the listed type that this is of or derives from, or ""."""
    kind = type(obj)
    if issubclass(kind, np.generic):
        return "generic"
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return "namedtuple"
    for base in kind.__mro__:
        if base.__name__ in _FORMS and base.__module__.partition(".")[0] in _HOMES:
            return base.__name__
    return ""


class Transfer:
    """One call. Both ends number its changeable values alike, so changes can be carried back."""

    def __init__(self, side: Side) -> None:
        self._side = side
        self._changeable: list[tuple[Any, Form]] = []
        self._numbers: dict[int, int] = {}

    def encode(self, obj: Any, by_value: bool = False) -> Json:
        kind = type(obj)
        if obj is None or kind in (bool, float, str) or (kind is int and obj.bit_length() < 64):
            return obj
        if id(obj) in self._numbers:
            return ["same", self._numbers[id(obj)]]
        if id(obj) in _NAMES:
            return ["named", _NAMES[id(obj)]]
        if (not by_value and self._side.stays(obj)) or not (name := form_of(obj)):
            return ["object", self._side.refer(obj)]
        if (form := _FORMS[name]).fill:
            self._note(obj, form)
        return [name, *map(self.encode, form.parts(obj))]

    def decode(self, data: Json) -> Any:
        if type(data) is not list:
            return data
        name, *parts = data
        if name == "same":
            return self._changeable[parts[0]][0]
        if name == "named":
            return _NAMED[parts[0]]
        if name == "object":
            return self._side.resolve(parts[0])
        form = _FORMS[name]
        if not form.fill:
            return form.make(*map(self.decode, parts))
        obj = form.make() if form.hollow else None
        number = self._note(obj, form)
        if form.hollow:
            form.fill(obj, *map(self.decode, parts))
            return obj
        obj = form.make(*map(self.decode, parts))
        self._changeable[number], self._numbers[id(obj)] = (obj, form), number
        return obj

    def contents(self, count: int = sys.maxsize) -> list[Json]:
        """What each of the first changeable values holds now."""
        return [[*map(self.encode, form.parts(obj))] for obj, form in self._changeable[:count]]

    def change(self, number: int, parts: Json) -> None:
        obj, form = self._changeable[number]
        assert form.fill
        form.fill(obj, *map(self.decode, parts))

    def _note(self, obj: object, form: Form) -> int:
        number = self._numbers[id(obj)] = len(self._changeable)
        self._changeable.append((obj, form))
        return number
