"""Autograded coursework on reasoning under uncertainty."""

__version__ = "0.1.0"
