"""Bytes to text, for every file that a person saved."""

import re
from contextlib import suppress

lazy from ftfy import guess_bytes

# Not ISO-8859-1: a file that declares it is usually in Windows-1252, which has more letters.
_XML_ENCODING = (
    rb"""(?i)\s*<\?xml\s[^>]{0,100}?encoding\s*=\s*["']"""
    rb"(iso-8859-(?!1\b)\d+|(?:windows-|cp)\d+|koi8-\w|shift_jis|euc-\w+|gb\w+|big5)"
)


class NotText(ValueError):
    """The message completes a sentence that begins with the file's name."""

    def __str__(self) -> str:
        return "is not plain text. Save it as plain text, in UTF-8"


def decode_text(data: bytes) -> str:
    r"""The text of a file in UTF-8, UTF-16 or Windows-1252, with `\n` line ends.

    An XML file that is not in Unicode may declare another encoding.

    >>> decode_text(b"\xc9t\xe9\r\n"), decode_text("Été".encode("utf-16"))
    ('Été\n', 'Été')
    """
    try:
        text, encoding = guess_bytes(data.removeprefix(b"\xef\xbb\xbf"))
    except UnicodeError:
        raise NotText from None
    if not encoding.startswith("utf") and (declared := re.match(_XML_ENCODING, data)):
        with suppress(LookupError, UnicodeError):
            text = data.decode(declared[1].decode())
    if "\0" in text:
        raise NotText
    # Text is written out again as UTF-8, which has no place for half a surrogate pair.
    return text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")
