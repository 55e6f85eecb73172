"""Reads what people type: bytes as text, numbers, names, table cells and `P(...)`."""
