"""Marks a whole class from an LMS download, and gives back what the LMS takes."""
