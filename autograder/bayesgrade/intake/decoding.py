"""Bytes to text."""

import io

from bayesgrade.intake.limits import Unreadable

# Left to choose among all encodings, a detector takes a short English file for Baltic or Chinese.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decode_text(data: bytes) -> str:
    """The text of a file, with Unix line ends."""
    text = data.decode("utf-8-sig", "replace")
    if "\ufffd" in text or "\0" in text:
        # Imported only here, so that the student's kit reads UTF-8 without it.
        try:
            from charset_normalizer import from_bytes
        except ImportError:
            raise Unreadable(
                "is not saved as UTF-8. Save it as UTF-8, or run `pip install charset-normalizer`"
            ) from None
        match = from_bytes(data, cp_isolation=ENCODINGS, threshold=10).best()
        text = str(match)
        if match is None or "\0" in text:
            raise Unreadable("is not plain text. Save it as plain text, in UTF-8")
    return _with_unix_lines(text)


def decode_source(data: bytes) -> str:
    """Python source, by its coding line. What Python itself would refuse is read as a text is."""
    if b"coding" not in data[:500]:
        return decode_text(data)
    from tokenize import detect_encoding

    try:
        return _with_unix_lines(data.decode(detect_encoding(io.BytesIO(data).readline)[0]))
    except (SyntaxError, ValueError, LookupError):
        return decode_text(data)


def _with_unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
