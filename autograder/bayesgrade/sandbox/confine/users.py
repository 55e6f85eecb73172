"""User ids for workers. No two that are alive share one, even in different sandboxes."""

import _socket
import errno
import os
from contextlib import suppress

_UNUSED = (range(0x70000000, 0x70400000), range(60706, 61184))
"""Ranges that neither distributions nor systemd hand out. The second fits a rootless container."""


def unused_ids() -> range | None:
    spans = [range(2**32)]
    with suppress(OSError), open("/proc/self/uid_map") as lines:
        spans = [range(int(at), int(at) + int(size)) for at, _, size in map(str.split, lines)]
    return next((ids for ids in _UNUSED for s in spans if ids[0] in s and ids[-1] in s), None)


def claim(ids: range) -> tuple[int, _socket.socket]:
    """A free id, and a socket whose name holds it until that is closed or its process dies."""
    lock, start = _socket.socket(_socket.AF_UNIX), int.from_bytes(os.urandom(4), "big")
    for at in range(start, start + len(ids)):
        try:
            lock.bind(f"\0bayesgrade-user-{(uid := ids[at % len(ids)])}")
            return uid, lock
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
    lock.close()
    raise OSError(errno.EUSERS, "every user id for workers is taken")


def become(uid: int) -> None:
    os.setgroups([])
    os.setresgid(uid, uid, uid)
    os.setresuid(uid, uid, uid)
