"""Finds the model solution in a submission, whatever its names, comments and spacing.

It compares tokens, because Python's parser may run on a student's text only in a worker.
"""

import keyword
import re
from collections.abc import Iterator
from functools import lru_cache

from bayesgrade.intake.definitions import logical_lines, masked
from bayesgrade.intake.submission import Code

ENOUGH = 0.7
"""The share of the solution that makes a copy. A short function is often the same by chance."""
_LEAST = 70
"""A solution with fewer tokens than this is too short for a match to mean anything."""

_TOKEN = re.compile(r"\.[^\W\d]\w*|\w+~*|~+|[-+*/%@<>=!&|^\[{]")
_KEPT = frozenset([*keyword.kwlist, *"-+*/%@<>=!&|^[{"])
_IGNORED = re.compile(r"r?~+$|print ?\(|pass$")

Shape = tuple[str, ...]


def copied_share(code: Code | None, solution: str) -> float:
    """How much of the solution, by size, is in functions that the submission has too."""
    model = _model(solution)
    size = sum(map(len, model))
    if not code or size < _LEAST:
        return 0.0
    cells = (cell.text for module in code.modules.values() for cell in module.cells)
    found = model.intersection(shape for text in cells for shape in _shapes(text))
    return round(sum(map(len, found)) / size, 2)


@lru_cache(maxsize=4)
def _model(solution: str) -> frozenset[Shape]:
    return frozenset(_shapes(solution))


def _shapes(source: str) -> Iterator[Shape]:
    """The keywords, attributes and operators of each function, and where its names are."""
    for body in _bodies(source):
        tokens = _TOKEN.findall(" ".join(body))
        yield tuple([each if each in _KEPT or each[0] == "." else "" for each in tokens])


def _bodies(source: str) -> list[list[str]]:
    """The lines of each function, without its docstring and what it prints."""
    bodies: list[list[str]] = []
    inside = False
    for _, indent, line in logical_lines(masked(source)):
        if not indent:
            inside = line.startswith("def ")
            if inside:
                bodies.append([])
        elif inside and not _IGNORED.match(line):
            bodies[-1].append(line)
    return bodies
