"""Measures a worker and its children from outside, through /proc."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from bayesgrade.sandbox import clock, limits, scratch
from bayesgrade.sandbox.accidents import OUT_OF_MEMORY, TOO_MANY_THREADS

TICK = 0.05
_LONGEST_PATH = 2000
_LIBRARIES = 60 * limits.MB
"""Resident code, which the kernel's own limit on data does not count."""


def processes() -> list[int]:
    with suppress(OSError):
        return [int(name) for name in os.listdir("/proc") if name.isdigit()]
    return []


def group(leader: int) -> list[int]:
    members = []
    for pid in processes():
        with suppress(OSError):
            if os.getpgid(pid) == leader:
                members.append(pid)
    return members


def field(pid: int, file: str, name: bytes) -> int:
    """A number from a `Name: value` file of a process; 0 if it cannot be read."""
    with suppress(OSError), open(f"/proc/{pid}/{file}", "rb") as lines:
        return next((int(line.split()[1]) for line in lines if line.startswith(name)), 0)
    return 0


def breach(leader: int, folder: str, given: int, stray_uid: int | None = None) -> str:
    """The limit that a worker has passed, as an accident's text, or "".

    `given` is the size of the submission's own files.
    """
    members = group(leader)
    if len(members) > limits.PROCESSES:
        return f"started more than {limits.PROCESSES} processes"
    if sum(field(pid, "status", b"Threads:") for pid in members) > limits.THREADS:
        return TOO_MANY_THREADS
    resident = {pid: field(pid, "status", b"VmRSS:") for pid in members}
    allowed = (limits.MEMORY + _LIBRARIES) // 1024
    # Forked children share pages, which only the slower count divides between them.
    if sum(resident.values()) > allowed and allowed < sum(
        field(pid, "smaps_rollup", b"Pss:") or size for pid, size in resident.items()
    ):
        return OUT_OF_MEMORY
    outside = [] if stray_uid is None else scratch.strays(stray_uid, folder)
    below = [scratch.entries(entry.path) for entry in outside if not entry.is_symlink()]
    sizes = dict(_deleted(members))
    for count, entry in enumerate(chain(scratch.entries(folder), outside, *below), 1):
        if count > limits.SCRATCH_FILES:
            return f"made more than {limits.SCRATCH_FILES:,} files"
        with suppress(OSError):
            status = entry.stat(follow_symlinks=False)
            sizes[status.st_ino or count] = status.st_size
            shut = stat.S_ISDIR(status.st_mode) and status.st_mode & 0o500 != 0o500
            if shut or len(entry.path) > _LONGEST_PATH:
                return "made a folder that cannot be measured: it is unreadable, or too deep"
    if sum(sizes.values()) > limits.SCRATCH + given:
        return f"wrote more than {limits.SCRATCH // limits.MB} MB of files"
    return ""


def _deleted(members: list[int]) -> Iterator[tuple[int, int]]:
    """The inode and size of each file that has no name but is still in use.

    A file that is only mapped cannot be measured, so it counts as the largest that is allowed.
    """
    for pid in members:
        with suppress(OSError), open(f"/proc/{pid}/maps", "rb") as lines:
            for _, rights, _, _, inode, *_ in map(bytes.split, filter(_is_deleted, lines)):
                if rights.endswith(b"s"):
                    yield int(inode), limits.FILE
    for pid in members:
        with suppress(OSError), os.scandir(f"/proc/{pid}/fd") as descriptors:
            for descriptor in descriptors:
                if not (status := descriptor.stat()).st_nlink:
                    yield status.st_ino, status.st_size


def _is_deleted(mapping: bytes) -> bool:
    return mapping.endswith(b"(deleted)\n")


class Stopwatch:
    """Wall time, less the time that a worker spent waiting for a busy processor."""

    def __init__(self, leader: int) -> None:
        self.seconds = self._unhindered = self._ran = 0.0
        self._leader, self._last = leader, clock.now()
        self._tasks: dict[str, tuple[int, int]] | None = None

    @property
    def computing(self) -> float:
        """The seconds in which it was on a processor, where the system says."""
        return self._ran

    def excuse(self, seconds: float) -> None:
        self._last += seconds

    def read(self) -> float:
        """Nothing is measured in the first tick, so a quick call costs no system call."""
        now = clock.now()
        if (elapsed := now - self._last) < TICK:
            return self.seconds
        before, tasks = self._tasks, dict(self._schedules())
        if before is not None:
            ran = sum(times[0] - before.get(task, (0, 0))[0] for task, times in tasks.items())
            waits = [times[1] - before.get(task, (0, 0))[1] for task, times in tasks.items()]
            # A wait is reported only when it ends, so it may make up for earlier ticks.
            self._unhindered += elapsed - max(waits, default=0) / 1e9
            # Waiting behind its own children is no excuse.
            self._ran += min(elapsed, ran / 1e9)
            self.seconds = max(self._unhindered, self._ran)
        self._tasks, self._last = tasks, now
        return self.seconds

    def _schedules(self) -> Iterator[tuple[str, tuple[int, int]]]:
        """Each thread's nanoseconds on a processor, and in the queue for one."""
        for pid in group(self._leader):
            with suppress(OSError, ValueError):
                for task in os.listdir(f"/proc/{pid}/task"):
                    with open(f"/proc/{pid}/task/{task}/schedstat", "rb") as file:
                        ran, waited, _ = map(int, file.read().split())
                    yield task, (ran, waited)
