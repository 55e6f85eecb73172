"""Runs student code, and gives back plain data and printed text."""
