"""A handed-in file as text."""

from importlib.util import decode_source as decode_as_python

from bayesgrade.intake.limits import Unreadable
from bayeskit.text import decoding


def decode_text(data: bytes) -> str:
    try:
        return decoding.decode_text(data)
    except decoding.NotText as error:
        raise Unreadable(str(error)) from None


def decode_source(data: bytes) -> str:
    """Python source, as Python reads it. A file that Python would refuse is read as a text is."""
    try:
        text = decode_as_python(data)
    except SyntaxError, ValueError, LookupError:
        return decode_text(data)
    return decode_text(data) if "\0" in text else text
