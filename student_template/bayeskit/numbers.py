"""Reads one number as a person typed it."""

from bayeskit.text.numbers import Number, NumberError, read_number

__all__ = ["Number", "NumberError", "read_number"]
