"""The marker's conversation with one worker: lines in, a clock running, and how it ended."""

import re
from collections.abc import Mapping
from typing import Literal

from bayesgrade.errors import MarkerFault
from bayesgrade.sandbox import clock, limits, scratch
from bayesgrade.sandbox.accidents import ended
from bayesgrade.sandbox.confine.watchdog import TICK, Stopwatch
from bayesgrade.sandbox.processes.process import Process
from bayesgrade.sandbox.runner import Accident
from bayesgrade.sandbox.wire import pack, unpack
from bayesgrade.values import Json

_START_SECONDS = 120.0
_DUMPS = (b"Fatal Python error", b"Windows fatal exception", b"Timeout (")
_FRAME = r'File "(.{1,600})", line (\d{1,9}) in '

Ending = Literal["died", "garbled", "slow", "overdue"]
"""`slow` passed its own time limit, and `overdue` the budget's."""


class Lost(Exception):
    """The worker cannot go on."""

    def __init__(self, ending: Ending) -> None:
        self.ending = ending


class Link:
    def __init__(self, process: Process) -> None:
        self.process = process
        self._buffer, self._searched = bytearray(), 0

    def send(self, *message: Json) -> None:
        self.process.send(pack(*message))

    def await_ready(self) -> None:
        """No student code has run yet, so any failure is ours. Libraries may warn first."""
        said, deadline = [], clock.now() + _START_SECONDS
        watch = Stopwatch(self.process.pid)
        try:
            while (line := self.line(watch, _START_SECONDS, deadline)).strip() != b'["ready"]':
                said.append(line.decode(errors="replace"))
        except Lost:
            self.process.end()
            raise MarkerFault("a worker did not start. " + "\n".join(said[-20:])) from None

    def receive(self, watch: Stopwatch, seconds: float, deadline: float) -> Json:
        line = self.line(watch, seconds, deadline)
        if line.startswith(_DUMPS):
            raise Lost("slow" if line.startswith(b"Timeout") else "died")
        try:
            return unpack(line)
        except ValueError:
            raise Lost("garbled") from None

    def end_and_explain(self, ending: Ending, seconds: float, cells: Mapping[str, str]) -> Accident:
        """End the worker and say what became of it. `cells` has the labels by file name."""
        late = ending in ("slow", "overdue")
        if late and cells:
            self.process.ask_where()
        dump = self._stack_dump(ending) if ending != "garbled" and cells else ""
        code, breach = self.process.end()
        cell, line = _place(dump, cells)
        if breach:
            return Accident("stopped", breach, cell, line)
        if ending == "slow":
            unit = "second" if seconds == 1 else "seconds"
            text = f"was still running after {seconds:.3g} {unit}. Does every loop end?"
            return Accident("timeout", text, cell, line)
        if ending == "overdue":
            return Accident("timeout", "was still running when its time was used up", cell, line)
        if ending == "garbled":
            return Accident(
                "stopped", "wrote into the marker's own channel, so its result could not be read"
            )
        return Accident("stopped", ended(code), cell, line)

    def line(self, watch: Stopwatch, seconds: float, deadline: float) -> bytes:
        while True:
            if (end := self._buffer.find(b"\n", self._searched)) < 0:
                self._searched = len(self._buffer)
                if self._searched > limits.REPLY:
                    raise Lost("garbled")
                if (data := self.process.receive(TICK)) == b"":
                    raise Lost("died")
                self._buffer += data or b""
                end = self._buffer.find(b"\n", self._searched)
            if watch.read() > seconds:
                raise Lost("slow")
            if clock.now() > deadline:
                raise Lost("overdue")
            if end >= 0:
                line, self._searched = bytes(self._buffer[:end]), 0
                del self._buffer[: end + 1]
                return line

    def _stack_dump(self, ending: Ending) -> str:
        """A stack is written a piece at a time; a crash's is over when the pipe closes."""
        said, deadline = bytes(self._buffer[-(2**16) :]), clock.now() + 1
        while len(said) < 2**17 and clock.now() < deadline:
            data = self.process.receive(TICK)
            if data == b"" or (data is None and ending != "died" and b"File" in said):
                break
            said += data or b""
        return said.decode(errors="replace")


def _place(dump: str, cells: Mapping[str, str]) -> tuple[str, int]:
    """The student's innermost line in a faulthandler dump, which escapes names as `ascii` does."""
    names = {name.encode("ascii", "backslashreplace").decode(): cells[name] for name in cells}
    for line in dump.splitlines():
        if frame := re.match(_FRAME, line.lstrip()):
            file = re.sub(rf"^.*[0-9a-f]{{24}}.{scratch.FILES}.", "", frame[1])
            if file in names:
                return names[file], int(frame[2])
    return "", 0
