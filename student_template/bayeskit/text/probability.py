"""How `P(...)` is recognised in a line. Match these patterns with `re.IGNORECASE`."""

import re

_NAME = r"\b(?:probability|prob|pr|p)\s?"

BRACKETS = r"(?:\((?:[^()]|\([^()]*\))*+\)|\[[^\[\]()]*\]|\{[^{}]*\})"
"""A pair of brackets and what is inside them."""
OPENING = rf"{_NAME}[(\[{{]"
PROBABILITY = _NAME + BRACKETS
NOT = r"(?:[¬~!-]|not(?=[\s(]))"
"""What negates the variable after it."""


def sides(probability: str) -> tuple[str, str]:
    """What is written before the bar, and after it.

    >>> sides("Pr(A=1 | B, C)"), sides("P[A]")
    (('A=1', 'B, C'), ('A', ''))
    """
    inside = re.split(r"[(\[{]", probability, maxsplit=1)[1][:-1]
    asked, _, given = inside.partition("|")
    # In a Markdown table the bar has a backslash before it.
    return asked.removesuffix("\\").strip(), given.strip()
