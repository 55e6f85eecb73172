"""Refuses in plain words what confinement would refuse, on every system.

So code fails in the self-test just as it would in marking, with the same message. This is not a
protection, since student code can switch it off. The protections are in `confine`.
"""

import os
import sys
from _thread import _count, get_ident
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, ClassVar, NoReturn

from bayesgrade.sandbox import limits, places
from bayesgrade.sandbox.accidents import OURS, Forbidden, not_allowed

_MULTIPROCESSING = frozenset(
    f"multiprocessing.{name}"
    for name in (
        *("synchronize", "shared_memory", "heap"),
        *("popen_fork", "popen_forkserver", "popen_spawn_posix", "popen_spawn_win32"),
    )
)
"""multiprocessing imports these only when it makes a lock, shares memory or starts a process."""
_NO_POOLS = (
    "marking does not allow multiprocessing's pools, processes or locks, or ProcessPoolExecutor. "
    "Use an ordinary loop, or concurrent.futures.ThreadPoolExecutor"
)
_NO_NETWORK = "marking does not allow the network. Hand in the data as a file beside your code"
_NO_SHARED_MEMORY = (
    "marking does not allow mmap without a file, because shared memory would not count towards "
    f"the memory limit of {limits.MEMORY // limits.MB} MB. Use a bytearray or a NumPy array"
)
_NO_SESSION = "marking does not allow a process to start a new session or process group"

_NETWORK = frozenset(
    f"socket.{name}"
    for name in ("__new__", "bind", "connect", "sendto", "getaddrinfo", "gethostbyname")
)
_READS = ("os.listdir", "os.scandir")
_WRITES = ("os.mkdir", "os.remove", "os.rmdir", "os.rename", "sqlite3.connect")
_THREADS = ("_thread.start_new_thread", "_thread.start_joinable_thread")
_WATCHED = frozenset(
    {*_NETWORK, *_READS, *_WRITES, *_THREADS, "open", "mmap.__new__", "subprocess.Popen"}
)
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT


class ForbiddenImport(Forbidden, ImportError):
    pass


class ForbiddenAccess(Forbidden, PermissionError):
    pass


def refuse_import(library: str) -> NoReturn:
    raise ForbiddenImport(not_allowed(library))


class Restrictions:
    """An import finder, and the audit hook's rules. `folder` is where the code may write."""

    current: ClassVar[Restrictions | None] = None

    def __init__(self, folder: str, forbidden: Collection[str]) -> None:
        self._writable = _prefixes([os.path.realpath(folder), *places.SINKS, os.devnull])
        self._readable = self._writable + _prefixes(places.readable())
        # Our own libraries import the standard ones, so the loader refuses those to the student.
        self._libraries = {*OURS, *forbidden} - sys.stdlib_module_names
        self._thread: int | None = None

    def apply(self) -> dict[str, Any]:
        """For the rest of this process. Gives the modules that it had to unload."""
        _add_audit_hook()
        Restrictions.current = self
        sys.meta_path.insert(0, self)
        # A module that is loaded already would be imported without asking any finder.
        loaded = [n for n in sys.modules if n in _MULTIPROCESSING or n.partition(".")[0] in OURS]
        return {name: sys.modules.pop(name) for name in loaded}

    @contextmanager
    def during_call(self) -> Iterator[None]:
        """For a notebook, whose other threads need the network."""
        self._thread, unloaded = get_ident(), self.apply()
        try:
            yield
        finally:
            Restrictions.current = None
            sys.meta_path.remove(self)
            sys.modules.update(unloaded)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in _MULTIPROCESSING:
            raise ForbiddenImport(_NO_POOLS)
        if name in self._libraries:
            refuse_import(name)

    def check(self, event: str, details: tuple[Any, ...], caller: Any) -> None:
        if self._thread not in (None, get_ident()) or (self._thread and _debugger_is_open()):
            return
        if event in _NETWORK:
            # asyncio wakes itself through a pair of sockets, which marking allows.
            if not _in_socketpair(caller):
                raise ForbiddenAccess(_NO_NETWORK)
        elif event in _THREADS:
            if _count() + 1 >= limits.THREADS:
                raise ForbiddenAccess(f"marking allows at most {limits.THREADS} threads at once")
        elif event == "mmap.__new__":
            if details[0] == -1:
                raise ForbiddenAccess(_NO_SHARED_MEMORY)
        elif event == "subprocess.Popen":
            given = caller.f_locals
            if given.get("start_new_session") or given.get("process_group", -1) != -1:
                raise ForbiddenAccess(_NO_SESSION)
        else:
            writes = event in _WRITES or (event == "open" and details[2] & _WRITING)
            for path in details[: 2 if event == "os.rename" else 1]:
                self._check_path(path, bool(writes))

    def _check_path(self, path: object, writes: bool) -> None:
        if not isinstance(path, str | bytes | os.PathLike):
            return
        name, allowed = os.fsdecode(path), self._writable if writes else self._readable
        try:
            whole = os.path.abspath(name)
        except OSError:
            return  # The working folder is gone, or too deep to name.
        if _is_within(whole, allowed) or _is_within(os.path.realpath(whole), allowed):
            return
        # Libraries make sure that a folder is there by trying to make it.
        if writes and os.path.isdir(name):
            return
        raise ForbiddenAccess(
            f"marking does not allow your code to {'write' if writes else 'read'} {name}. "
            "Keep your files in the folder of your code, and open them by a relative path"
        )


@cache
def _add_audit_hook() -> None:
    """Only once, since a hook cannot be removed."""

    def hook(event: str, details: tuple[Any, ...]) -> None:
        if event in _WATCHED and Restrictions.current:
            Restrictions.current.check(event, details, sys._getframe(1))

    sys.addaudithook(hook)


def _prefixes(paths: Collection[str]) -> tuple[str, ...]:
    return tuple(os.path.normcase(os.path.join(path, "")) for path in paths)


def _is_within(path: str, prefixes: tuple[str, ...]) -> bool:
    return _prefixes([path])[0].startswith(prefixes)


def _in_socketpair(frame: Any) -> bool:
    while frame and frame.f_globals.get("__name__") == "socket":
        if frame.f_code.co_name.endswith("socketpair"):
            return True
        frame = frame.f_back
    return False


def _debugger_is_open() -> bool:
    """It reads its own files and talks to an editor, in the thread that it stops."""
    return bool(sys.gettrace() or sys.monitoring.get_tool(sys.monitoring.DEBUGGER_ID))
