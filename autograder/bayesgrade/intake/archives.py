"""Reading a zip without trusting it. Nothing is written to disk."""

import stat
import struct
import zipfile
import zlib
from collections.abc import Callable
from typing import IO

from bayesgrade.intake.limits import Unreadable

_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, struct.error),
    *(EOFError, OSError, ValueError, OverflowError, NotImplementedError),
)
_DAMAGED = "is damaged, or is not a zip. Zip your files again"


class _Metered:
    """zipfile reads a whole table of contents at once, and spends ten times its size on it."""

    def __init__(self, stream: IO[bytes], meter: Callable[[int], None]) -> None:
        self.stream = stream
        self.meter: Callable[[int], None] | None = meter
        self.seek, self.tell, self.seekable = stream.seek, stream.tell, stream.seekable

    def read(self, size: int = -1, /) -> bytes:
        if self.meter:
            self.meter(max(size, 0))
        return self.stream.read(size)


def open_zip(stream: IO[bytes], meter: Callable[[int], None]) -> zipfile.ZipFile:
    """`meter` is given the size of each part of the index before it is read, and may raise."""
    metered = _Metered(stream, meter)
    try:
        archive = zipfile.ZipFile(metered)
    except _DAMAGE:
        raise Unreadable(_DAMAGED) from None
    metered.meter = None
    return archive


def is_special(member: zipfile.ZipInfo) -> bool:
    """Whether it is a link, a pipe or a device."""
    return stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR)


def inflate(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """At most `member.file_size` bytes, whatever the compressed data would give."""
    if member.flag_bits & 1:
        raise Unreadable("is protected by a password. Zip your files again without one")
    # zipfile puts no bound on what one block of bzip2 or LZMA inflates to.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("uses an unusual compression. Zip your files again with Deflate")
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except _DAMAGE:
        raise Unreadable(_DAMAGED) from None
