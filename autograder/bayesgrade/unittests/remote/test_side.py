"""The tests' end of the calls to student code. Nothing that it is told is trusted."""

import builtins
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from threading import RLock
from types import ModuleType
from typing import Any, cast

from bayesgrade.unittests.remote.proxies import ProxyClass, is_special, methods
from bayesgrade.unittests.remote.rpc import Endpoint
from bayesgrade.unittests.remote.values import Transfer, form_of
from bayesgrade.values import Json


class Connection(Endpoint):
    def __init__(self, exchange: Callable[[str], str], operators: Collection[str]) -> None:
        self.places: dict[int, tuple[BaseException, str]] = {}
        """Where in the student's code each exception was raised, by its id."""
        self._exchange, self._operators, self._lock = exchange, operators, RLock()
        self._proxies: dict[int, Any] = {}
        self._handles: dict[int, int] = {}
        self._functions: list[Any] = []
        self._console = builtins.input, builtins.print, sys.stdin
        self._patched: tuple[str, ...] = ()
        self._loan: tuple[object, str, object, Json] | None = None

    def exchange(self, message: str) -> str:
        return self._exchange(message)

    def ask(self, action: str, *operands: object) -> Any:
        with self._lock:
            self._return_loan()
            if (patched := self._mocked()) != self._patched:
                self._patched = patched
                super().ask("redirect", patched)
            return super().ask(action, *operands)

    def attribute(self, owner: object, name: str) -> Any:
        """A list or dict is a copy, so `queue.items.append(1)` is sent with the next request."""
        value = self.ask("get", owner, name)
        if form_of(value) and not self.stays(value) and not is_special(name):
            self._loan = owner, name, value, repr(Transfer(self).encode(value))
        return value

    def module(self, name: str, classes: tuple[str, ...], known: dict[str, object]) -> ModuleType:
        """`known` is what the module holds here, without asking the student's."""
        connection, remote = self, self.ask("module", classes)

        class Module(ModuleType):
            def __getattr__(self, attribute: str) -> Any:
                if is_special(attribute):
                    raise AttributeError(attribute)
                return connection.attribute(remote, attribute)

            def __setattr__(self, attribute: str, value: object) -> None:
                if is_special(attribute):
                    super().__setattr__(attribute, value)
                else:
                    setattr(remote, attribute, value)

            def __delattr__(self, attribute: str) -> None:
                delattr(remote, attribute)

            def __dir__(self) -> list[str]:
                return dir(remote)

        module = Module(name, remote.__doc__)
        vars(module).update(known)
        return module

    def perform(self, action: str, operands: tuple[Any, ...]) -> object:
        """All that student code can have done here: a call of what a test has handed to it."""
        target, arguments, named = operands
        if action == "call" and any(target is each for each in self._functions):
            return target(*arguments, **dict(named))
        if action == "console" and target in ("input", "print") and target in self._mocked():
            return getattr(builtins, target)(*arguments, **dict(named))
        if action == "console" and target in ("read", "readline") and "stdin" in self._mocked():
            return getattr(sys.stdin, target)(*arguments)
        raise TypeError("the test did not offer that")

    def stays(self, obj: object) -> bool:
        return id(obj) in self._handles

    def refer(self, obj: object) -> Json:
        if self.stays(obj):
            return ["yours", self._handles[id(obj)]]
        if isinstance(obj, BaseException):
            kinds = (kind for kind in type(obj).__mro__ if kind.__module__ == "builtins")
            return ["error", next(kinds).__name__, str(obj)]
        if not callable(obj):
            raise TypeError(
                f"a {type(obj).__name__} cannot be passed to the student's code. Tests can pass "
                "plain data, arrays, factors, functions and the student's own objects"
            )
        handle = next((at for at, each in enumerate(self._functions) if each is obj), None)
        if handle is None:
            handle = len(self._functions)
            self._functions.append(obj)
        return ["function", handle]

    def resolve(self, reference: Json) -> Any:
        match reference:
            case ["yours", int(handle)]:
                return self._functions[handle]
            case ["class", int(handle), str(name), str(home), doc, list(bases), list(specials)]:
                if handle not in self._proxies:
                    if known := _library_exception(home, name):
                        return known
                    parents = tuple(map(self.resolve, bases))
                    if not all(isinstance(each, ProxyClass) or _raisable(each) for each in parents):
                        raise TypeError("the student's code sent something unreadable")
                    body = methods(self, specials, self._operators)
                    self._keep(handle, ProxyClass(name, parents, body | {"__doc__": doc}))
                return self._proxies[handle]
            case ["instance", int(handle), ["class", *_] as described, str(place)]:
                made = self._proxies.get(handle)
                if made is None:
                    made = self._instance(handle, self.resolve(described))
                if isinstance(made, BaseException):
                    self.places[id(made)] = made, place[:300]
                return made
        raise TypeError("the student's code sent something unreadable")

    def _instance(self, handle: int, kind: Any) -> object:
        if isinstance(kind, ProxyClass):
            return self._keep(handle, cast(Any, kind).__new__(kind))
        # A library's exception is rebuilt, from the arguments that a bare proxy can read.
        bare = ProxyClass(kind.__name__, (), methods(self, (), ()))
        remote = object.__new__(cast(Any, bare))
        self._handles[id(remote)] = handle
        try:
            arguments = tuple(self.ask("get", remote, "args"))
        finally:
            del self._handles[id(remote)]
        if kind.__module__ == "builtins":
            with suppress(TypeError, ValueError):
                return kind(*arguments)
        error = kind.__new__(kind)
        error.args = arguments
        return error

    def _keep(self, handle: int, proxy: object) -> object:
        self._proxies[handle], self._handles[id(proxy)] = proxy, handle
        return proxy

    def _mocked(self) -> tuple[str, ...]:
        keyboard = sys.stdin is not self._console[2]
        replaced = {
            "input": keyboard or builtins.input is not self._console[0],
            "print": builtins.print is not self._console[1],
            "stdin": keyboard,
        }
        return tuple(name for name in replaced if replaced[name])

    def _return_loan(self) -> None:
        loan, self._loan = self._loan, None
        if loan and repr(Transfer(self).encode(loan[2])) != loan[3]:
            with suppress(AttributeError):
                super().ask("set", *loan[:3])


def _raisable(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseException)


def _library_exception(home: str, name: str) -> Any:
    """The class itself if the tests have it, unless unittest would take it for an order."""
    kind: Any = getattr(sys.modules.get(home), "__dict__", {}).get(name)
    if not _raisable(kind) or isinstance(kind, ProxyClass):
        return None
    orders = issubclass(kind, KeyboardInterrupt) or kind.__module__.startswith("unittest")
    return RuntimeError if orders else kind
