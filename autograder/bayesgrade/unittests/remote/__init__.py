"""Calls between an instructor's tests and student code, which are in different processes."""
