"""A worker as the marker holds it, however it was started."""

from dataclasses import dataclass
from typing import Literal, Protocol

lazy from bayesgrade.suite import Rules

Role = Literal["student", "program", "model", "tests"]
"""The role `tests` runs an instructor's tests. That process is no worker, and is not confined."""

_DRAWING = ("random", "secrets", "uuid", "scipy")
"""Code without any of these words draws no random numbers."""


@dataclass(frozen=True)
class Job:
    """What has to be known before a worker starts."""

    files: dict[str, bytes]
    libraries: tuple[str, ...]
    forbidden: tuple[str, ...]
    role: Role

    @property
    def trusted(self) -> bool:
        """The code is the instructor's, so nothing need watch what it writes or starts."""
        return self.role in ("model", "tests")

    def size(self) -> int:
        return sum(map(len, self.files.values()))


class Process(Protocol):
    pid: int

    def send(self, data: bytes) -> None:
        """Never waits, whether or not the worker is reading."""

    def receive(self, seconds: float) -> bytes | None:
        """Some of what the worker wrote; empty once it is dead, and None if nothing came."""

    def ask_where(self) -> None:
        """Have the worker write its stack, if this system allows it."""

    def end(self) -> tuple[int, str]:
        """Kill it and its children, and delete its folder.

        Give its exit code, and the limit for which it had been stopped already, if any.
        """


class Starter(Protocol):
    def start(self, job: Job) -> Process: ...

    def protections(self) -> tuple[list[str], str]:
        """The names of those in force, and why they do not seal student code in, or ""."""

    def close(self) -> None: ...


def libraries_for(sources: list[str], rules: Rules) -> tuple[str, ...]:
    """What to import before the student's code runs: once for all workers, and in time to seed."""
    frames = rules.frames or any("pandas" in text or "to_frame" in text for text in sources)
    found = ["pandas"] if frames and "pandas" not in rules.forbidden else []
    if found or any(word in text for word in _DRAWING for text in sources):
        found += ["random", "numpy.random"]
    if any("numpy.typing" in text for text in sources):
        found.append("numpy.typing")
    return tuple(found)
