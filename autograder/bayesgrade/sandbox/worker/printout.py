"""A standard output that keeps what is printed, and that student code cannot break."""

import io
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from bayesgrade.sandbox import limits


class _Kept(io.BufferedIOBase):
    name = "<stdout>"

    def __init__(self, unbuffered: Callable[[], bytes]) -> None:
        self.data = bytearray()
        self.unbuffered = unbuffered

    def write(self, data: Any) -> int:
        if len(self.data) < limits.PRINTED:
            self.data += self.unbuffered()
            self.data += data[: limits.PRINTED]
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stay open: a wrapper that the student made closes this when it is collected."""


class Printout(io.TextIOWrapper):
    """One object serves every call, since students keep `sys.stdout` in defaults and loggers.

    `unbuffered` gives what has been written straight to the file descriptor since it was last
    asked, as C code and child processes write.
    """

    def __init__(self, unbuffered: Callable[[], bytes] = bytes) -> None:
        self._kept = _Kept(unbuffered)
        super().__init__(self._kept, "utf-8", "replace", newline="\n")

    def close(self) -> None:
        self.flush()

    def detach(self) -> Any:
        return self.buffer

    def take(self, *wrappers: Any) -> bytes:
        """What was printed since the last time, including what the student's streams hold."""
        self.flush()
        for wrapper in wrappers:
            if wrapper is not self:
                with suppress(Exception):
                    wrapper.flush()
        data = bytes(self._kept.data) + self._kept.unbuffered()
        self._kept.data.clear()
        return data[: limits.PRINTED]
