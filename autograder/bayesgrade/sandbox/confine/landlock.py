"""Landlock: a process gives up every file but those on a list. See landlock(7)."""

import os
import stat
import struct
from collections.abc import Collection, Iterable
from contextlib import suppress

from bayesgrade.sandbox.confine.kernel import syscall

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_TRUNCATE, _IOCTL = 1 << 14, 1 << 15
_FOR_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE | _IOCTL
READ = _EXECUTE | _READ_FILE | _READ_DIR
EVERYTHING = (1 << 16) - 1
SCOPES_SIGNALS = 6
"""The first version that can keep signals inside the sandbox."""


def version() -> int:
    """0 where the kernel has no Landlock."""
    with suppress(OSError):
        return syscall(_CREATE_RULESET, None, 0, 1)
    return 0


class Ruleset:
    def __init__(self, abi: int) -> None:
        self._known = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(abi, 16)) - 1
        tcp, scopes = 3 if abi >= 4 else 0, 3 if abi >= SCOPES_SIGNALS else 0
        attributes = struct.pack("QQQ", self._known, tcp, scopes)
        self.descriptor = syscall(_CREATE_RULESET, attributes, len(attributes), 0)

    def allow(self, paths: Iterable[str], rights: int, holes: Collection[str] = ()) -> None:
        """Grant rights beneath each real path, except beneath the holes.

        Landlock cannot deny, so a folder with a hole in it is granted one entry at a time.
        """
        for path in paths:
            if path in holes:
                continue
            inside = {hole for hole in holes if hole.startswith(os.path.join(path, ""))}
            self._add(path, _READ_DIR if inside else rights)
            if inside:
                with suppress(OSError):
                    self.allow([entry.path for entry in os.scandir(path)], rights, inside)

    def enforce(self) -> None:
        syscall(_RESTRICT_SELF, self.descriptor, 0)

    def close(self) -> None:
        os.close(self.descriptor)

    def _add(self, path: str, rights: int) -> None:
        try:
            opened = os.open(path, os.O_PATH | os.O_NOFOLLOW)
        except OSError:
            return
        try:
            mode = os.fstat(opened).st_mode
            rights &= self._known if stat.S_ISDIR(mode) else self._known & _FOR_FILES
            if rights and not stat.S_ISLNK(mode):
                syscall(_ADD_RULE, self.descriptor, 1, struct.pack("=Qi", rights, opened), 0)
        finally:
            os.close(opened)
