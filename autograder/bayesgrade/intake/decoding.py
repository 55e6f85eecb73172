"""Bytes to text."""

import io
from codecs import BOM_UTF8
lazy from tokenize import detect_encoding

from bayesgrade.intake.limits import Unreadable

_NOT_TEXT = "is not plain text. Save it as plain text, in UTF-8"


def decode_text(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, with Unix line ends."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = _decode_legacy(data)
    if "\0" in text:
        raise Unreadable(_NOT_TEXT)
    return _with_unix_lines(text)


def _decode_legacy(data: bytes) -> str:
    # Imported only here: it is slow to load, and the student's kit reads UTF-8 without it.
    try:
        from ftfy import guess_bytes
    except ImportError:
        raise Unreadable("is not in UTF-8. Save it as UTF-8, or run `pip install ftfy`") from None
    try:
        # Text is written out again as UTF-8, which has no place for half a surrogate pair.
        return guess_bytes(data.removeprefix(BOM_UTF8))[0].encode(errors="replace").decode()
    except UnicodeError:
        raise Unreadable(_NOT_TEXT) from None


def decode_source(data: bytes) -> str:
    """Python source, by its coding line. What Python itself would refuse is read as a text is."""
    if b"coding" not in data[:500]:
        return decode_text(data)
    try:
        return _with_unix_lines(data.decode(detect_encoding(io.BytesIO(data).readline)[0]))
    except SyntaxError, ValueError, LookupError:
        return decode_text(data)


def _with_unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
