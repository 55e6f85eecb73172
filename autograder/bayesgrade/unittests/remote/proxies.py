"""Stand-ins for the student's classes and objects. Whatever is compared, is compared here."""

import operator
import sys
from collections.abc import Callable, Collection
from inspect import Parameter, Signature
from typing import Any, Protocol

_ARITHMETIC = (
    "add",
    "sub",
    "mul",
    "matmul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "and",
    "or",
    "xor",
)
_ORDER = ("lt", "le", "gt", "ge")
_UNARY: dict[str, Any] = {
    "__abs__": abs,
    "__round__": round,
    **{f"__{name}__": getattr(operator, name) for name in ("neg", "pos", "invert")},
}
_READINGS = frozenset(
    f"__{name}__"
    for names in (
        ("len", "iter", "next", "reversed", "getitem", "setitem", "delitem", "call", "enter"),
        ("bool", "int", "float", "index", "hash", "str", "repr", "format"),
    )
    for name in names
)
"""These only read an object, and never see what a test expects."""
_REMOTE = ("__name__", "__qualname__", "__doc__", "__dict__", "__annotations__", "__defaults__")


class Connection(Protocol):
    """The way to the student's process."""

    def ask(self, action: str, *operands: object) -> Any: ...

    def attribute(self, owner: object, name: str) -> Any: ...

    def stays(self, obj: object) -> bool: ...


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


class ProxyClass(type):
    """A class of the student's. It is a real class, so `isinstance` and `except` work."""

    __connection__: Connection

    def __call__(cls, /, *arguments: object, **named: object) -> Any:
        return cls.__connection__.ask("call", cls, arguments, tuple(named.items()))

    def __getattr__(cls, name: str) -> Any:
        if is_special(name):
            raise AttributeError(name)
        return cls.__connection__.ask("get", cls, name)

    def __setattr__(cls, name: str, value: object) -> None:
        cls.__connection__.ask("set", cls, name, value)

    def __delattr__(cls, name: str) -> None:
        cls.__connection__.ask("delete", cls, name)

    def __dir__(cls) -> Any:
        return cls.__connection__.ask("dir", cls)

    def __iter__(cls) -> Any:
        return cls.__connection__.ask("special", cls, "__iter__")

    def __getitem__(cls, key: object) -> Any:
        return cls.__connection__.ask("special", cls, "__getitem__", key)


def methods(
    connection: Connection, specials: Collection[str], operators: Collection[str]
) -> dict[str, Any]:
    """The body of a proxy's class. `specials` are the special methods that the real class has.

    An operator is the student's to answer only if it is among `operators`, those of the model
    solution. Otherwise an object could pass `abs(answer - 0.5) < 0.01` without being a number.
    """
    ask = connection.ask
    allowed = set(specials) & set(operators)

    def forwarded(name: str) -> Callable[..., Any]:
        return lambda self, *rest: ask("special", self, name, *rest)

    def get(self: object, name: str) -> Any:
        if name == "__signature__" and "__call__" in specials:
            return signature(self)
        if (is_special(name) and name not in _REMOTE) or name in ("with_traceback", "add_note"):
            return object.__getattribute__(self, name)
        return connection.attribute(self, name)

    def signature(function: object) -> Signature:
        return Signature(
            [
                Parameter(name, kind, default=default[0] if default else Parameter.empty)
                for name, kind, *default in ask("parameters", function)
            ]
        )

    def put(self: object, name: str, value: object) -> None:
        if is_special(name):
            object.__setattr__(self, name, value)
        else:
            ask("set", self, name, value)

    def value_of(obj: object) -> Any:
        value = ask("value", obj) if connection.stays(obj) else obj
        return NotImplemented if connection.stays(value) else value

    def equal(self: object, other: object) -> Any:
        if not connection.stays(other):
            return NotImplemented if (own := value_of(self)) is NotImplemented else own == other
        verdict = ask("equal", self, other)
        if type(verdict) is not tuple:
            return verdict is True
        alike = type(self) is type(other) and verdict[0] == verdict[1]
        return alike and value_of(self) == value_of(other)

    def binary(name: str, local: Callable[[Any, Any], Any]) -> Callable[..., Any]:
        def method(self: object, other: object) -> Any:
            asserting = "__unittest" in sys._getframe(1).f_globals
            if name in allowed and (connection.stays(other) or not asserting):
                return ask("special", self, name, other)
            pair = value_of(self), value_of(other)
            return NotImplemented if any(each is NotImplemented for each in pair) else local(*pair)

        return method

    def unary(name: str) -> Callable[..., Any]:
        def method(self: object, *rest: object) -> Any:
            if (own := value_of(self)) is NotImplemented:
                raise TypeError(f"expected a number, not a {type(self).__name__}")
            return _UNARY[name](own, *rest)

        return forwarded(name) if name in allowed else method

    def contains(self: Any, item: object) -> bool:
        own = value_of(self)
        return item in (iter(self) if own is NotImplemented else own)

    body: dict[str, Any] = {
        "__connection__": connection,
        "__getattribute__": get,
        "__setattr__": put,
        "__delattr__": lambda self, name: ask("delete", self, name),
        "__dir__": lambda self: ask("dir", self),
        "__copy__": lambda self: ask("copy", self),
        "__deepcopy__": lambda self, memo: ask("deepcopy", self),
        "__eq__": equal,
        "__hash__": None,
        "__contains__": forwarded("__contains__") if "__contains__" in allowed else contains,
        **{name: unary(name) for name in _UNARY},
        **{name: forwarded(name) for name in _READINGS.intersection(specials)},
    }
    for stem in (*_ARITHMETIC, *_ORDER):
        local = getattr(operator, f"__{stem}__")
        body[f"__{stem}__"] = binary(f"__{stem}__", local)
        if stem in _ARITHMETIC:
            body[f"__r{stem}__"] = binary(f"__r{stem}__", _swapped(local))
        if f"__i{stem}__" in allowed:
            body[f"__i{stem}__"] = forwarded(f"__i{stem}__")
    if "__call__" in specials:
        body["__call__"] = ProxyClass.__call__
    if "__exit__" in specials:
        body["__exit__"] = lambda self, *problem: _leave(connection, self, problem[1])
    return body


def _swapped(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda first, second: function(second, first)


def _leave(connection: Connection, manager: object, error: object) -> bool:
    """A context manager of the student's may not swallow a failed assertion."""
    kind = type(error) if connection.stays(error) else error and Exception
    swallowed = connection.ask("special", manager, "__exit__", kind, error, None)
    return bool(swallowed) and not isinstance(error, AssertionError)
