"""Autograded coursework on reasoning under uncertainty."""

__version__ = "0.2.0"
