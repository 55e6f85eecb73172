"""Gzipped files, read up to a limit."""

import gzip
import io
import zlib


class Damaged(ValueError):
    """The data is cut short, or is not gzip."""


def gunzip(data: bytes, limit: int) -> bytes:
    """At most `limit + 1` bytes, so that the caller can tell when there are too many.

    >>> gunzip(gzip.compress(b"abcdef"), 3)
    b'abcd'
    """
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise Damaged(str(error)) from None
