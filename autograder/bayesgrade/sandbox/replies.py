"""A worker's replies as typed values. Student code can write any of them."""

from binascii import a2b_base64
from collections.abc import Collection

from bayesgrade.sandbox import limits
from bayesgrade.sandbox.runner import Accident, Notice, Outcome
from bayesgrade.values import Json, decode

_LONGEST_TEXT = 2000


def read_outcome(reply: Json, number: int, arity: int, cells: Collection[str]) -> Outcome | None:
    """None unless this is a well-formed reply to the call with that number."""
    try:
        match reply:
            case ["done", sent, value, str(printed), problem, list(changed), _] if sent == number:
                accident = None if problem is None else _accident(problem, cells)
                after = {at: decode(item) for at, item in changed}
                if all(type(at) is int and 0 <= at < arity for at in after):
                    text = a2b_base64(printed)[: limits.PRINTED].decode(errors="replace")
                    return Outcome(None if accident else decode(value), text, accident, after)
    except ValueError, TypeError:
        pass
    return None


def read_notices(found: list[Json], cells: Collection[str]) -> list[Notice]:
    notices = []
    for notice in found[: limits.NOTICES]:
        match notice:
            case [str(text), cell, line]:
                notices.append(Notice(text[:_LONGEST_TEXT], *place(cell, line, cells)))
    return notices


def place(cell: Json, line: Json, cells: Collection[str]) -> tuple[str, int]:
    known = type(cell) is str and cell in cells and type(line) is int and 0 <= line < 10**9
    return (cell, line) if known else ("", 0)


def _accident(problem: Json, cells: Collection[str]) -> Accident:
    match problem:
        case ["absent" | "raised" | "stopped" as kind, str(text), cell, line, list(names)]:
            exceptions = tuple(str(name)[:100] for name in names[:20])
            return Accident(kind, text[:_LONGEST_TEXT], *place(cell, line, cells), exceptions)
    raise ValueError("not an accident")
