"""The Linux system calls that Python does not wrap."""

import ctypes
import os

_libc = ctypes.CDLL(None, use_errno=True)
_libc.syscall.restype = ctypes.c_long
_prctl, _capset = _libc.prctl, _libc.capset
_VERSION_3 = (ctypes.c_uint32 * 2)(0x20080522, 0)

PARENT_DEATH_SIGNAL, DUMPABLE, CHILD_SUBREAPER, NO_NEW_PRIVILEGES = 1, 4, 36, 38


def syscall(number: int, *arguments: int | bytes | None) -> int:
    wide = [ctypes.c_long(item) if isinstance(item, int) else item for item in arguments]
    return _checked(_libc.syscall(ctypes.c_long(number), *wide))


def prctl(option: int, value: int) -> None:
    _checked(_prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0))))


def drop_capabilities() -> None:
    _checked(_capset(_VERSION_3, bytes(24)))


def address(data: bytes) -> int:
    """Where `data` is in memory, for as long as the caller keeps it."""
    return ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p).value or 0


def _checked(result: int) -> int:
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, os.strerror(code))
    return result
