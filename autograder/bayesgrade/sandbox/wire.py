"""Messages to and from a worker: one JSON list a line. What a worker sends is never trusted."""

import json
from math import prod

from bayesgrade.sandbox import limits
lazy from bayesgrade.values import Json, decode

SUITE_PROCESS = "bayesgrade.unittests.start"
STUDENT_SIDE = "bayesgrade.unittests.remote.student_side"
PROGRAM = "bayesgrade.sandbox.worker.program"
"""Modules that few jobs need. A job names them, and the server imports them before it forks."""

_MOST_TOKENS = 4 * limits.ITEMS
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def pack(*message: Json) -> bytes:
    return _encode(message).encode() + b"\n"


def unpack(line: bytes) -> Json:
    """Read a worker's line. Raise ValueError unless it is cheap to decode and safe to show."""
    if len(line) > _MOST_TOKENS and sum(map(line.count, b",[{")) > _MOST_TOKENS:
        raise ValueError("too many parts")
    try:
        message = json.loads(line.decode("ascii"))
        _vet([message], 3 * limits.DEPTH + 8)
    except (RecursionError, TypeError) as error:
        raise ValueError("not a message") from error
    return message


def _vet(items: list[Json], depth: int) -> None:
    if not depth:
        raise ValueError("too deep")
    for item in items:
        kind = type(item)
        if kind is str:
            if not item.isascii():
                item.encode()  # A lone surrogate raises here, and not when the report is written.
        elif kind is list:
            _vet(item, depth - 1)
        elif kind is int:
            if item.bit_length() > limits.INTEGER_BITS:
                raise ValueError("too large a number")
        elif kind is dict:
            ((tag, body),) = item.items()
            if type(body) is not list:
                raise ValueError("not an encoded value")
            _vet(body, depth - 1)
            _vet_tagged(tag, body)


def _vet_tagged(tag: str, body: list[Json]) -> None:
    if tag == "table":
        _, shape, _ = body
        # An axis of length 0 would let the others be of any length, at no cost to the sender.
        sizes = [size or 1 for size in shape[:65] if type(size) is int]
        if prod(sizes) > limits.CELLS:
            raise ValueError("too large a table")
    elif tag in ("dict", "set") and len(body) > 256:
        # Keys made to share a hash take quadratic time to put into a dict.
        keys = body if tag == "set" else [key for key, _ in body]
        if len({hash(decode(key)) for key in keys}) < len(keys) // 16:
            raise ValueError("keys that collide")
