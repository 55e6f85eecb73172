"""Bytes to text, for every file that a person saved."""

lazy from ftfy import guess_bytes


class NotText(ValueError):
    """The message completes a sentence that begins with the file's name."""

    def __str__(self) -> str:
        return "is not plain text. Save it as plain text, in UTF-8"


def decode_text(data: bytes) -> str:
    r"""The text of a file in UTF-8, UTF-16 or Windows-1252, with `\n` line ends.

    >>> decode_text(b"\xc9t\xe9\r\n"), decode_text("Été".encode("utf-16"))
    ('Été\n', 'Été')
    """
    try:
        text, _ = guess_bytes(data.removeprefix(b"\xef\xbb\xbf"))
    except UnicodeError:
        raise NotText from None
    if "\0" in text:
        raise NotText
    # Text is written out again as UTF-8, which has no place for half a surrogate pair.
    return text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")
