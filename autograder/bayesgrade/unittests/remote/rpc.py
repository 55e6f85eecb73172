"""Requests in both directions between an instructor's test and student code.

Either end may ask while it is being asked, as when a student's function calls a test's lambda.
"""

import json
from abc import ABC, abstractmethod
from binascii import a2b_base64, b2a_base64
from typing import Any

from bayesgrade.sandbox import limits
from bayesgrade.unittests.remote.values import Transfer
from bayesgrade.values import Json

_LONGEST = limits.REPLY // 2


class ByValue:
    """Has an object of the student's own class cross as the built-in value that it extends."""

    def __init__(self, obj: object) -> None:
        self.obj = obj


class Endpoint(ABC):
    """One end. Its messages are opaque to the marker, which carries them and keeps the time."""

    @abstractmethod
    def exchange(self, message: str) -> str: ...

    @abstractmethod
    def perform(self, action: str, operands: tuple[Any, ...]) -> object: ...

    @abstractmethod
    def stays(self, obj: object) -> bool: ...

    @abstractmethod
    def refer(self, obj: object) -> Json: ...

    @abstractmethod
    def resolve(self, reference: Json) -> object: ...

    def ask(self, action: str, *operands: object) -> Any:
        transfer = Transfer(self)
        reply = _read(self.exchange(_written("ask", action, transfer.encode(operands))))
        while reply[0] == "ask":
            reply = _read(self.exchange(self._answer(*reply[1:])))
        ending, changes, result = reply
        for number, parts in changes:
            transfer.change(number, parts)
        if ending == "raised":
            raise transfer.decode(result)
        return transfer.decode(result)

    def answer(self, message: str) -> str:
        return self._answer(*_read(message)[1:])

    def _answer(self, action: str, encoded: Json) -> str:
        transfer = Transfer(self)
        before: list[str] = []
        try:
            operands = transfer.decode(encoded)
            before = [*map(repr, transfer.contents())]
            ending, result = "returned", self.perform(action, operands)
        except MemoryError:
            raise
        except BaseException as error:
            ending, result = "raised", error
        try:
            after = transfer.contents(len(before))
            changes = [[at, now] for at, now in enumerate(after) if repr(now) != before[at]]
            whole = type(result) is ByValue
            value = transfer.encode(result.obj if type(result) is ByValue else result, whole)
            return _written(ending, changes, value)
        except MemoryError:
            raise
        except Exception as error:
            problem = TypeError(f"the result cannot be passed on: {error}")
            return _written("raised", [], Transfer(self).encode(problem))


def _written(*message: Json) -> str:
    if len(text := json.dumps(message, separators=(",", ":"))) > _LONGEST:
        raise ValueError(f"it takes over {_LONGEST // limits.MB} MB")
    return b2a_base64(text.encode(), newline=False).decode()


def _read(message: str) -> Json:
    return json.loads(a2b_base64(message))
