"""Finds the model solution in a submission, whatever its names, comments and spacing."""

import ast
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from bayesgrade.intake.submission import Code

ENOUGH = 0.7
"""The share of the solution that makes a copy. A short function is often the same by chance."""
_LEAST = 120
"""A solution with fewer nodes than this is too short for a match to mean anything."""

Shape = tuple[object, ...]


def copied_share(code: Code | None, solution: str) -> float:
    """How much of the solution, by size, is in functions that the submission has too."""
    model, outlines = _model(solution)
    size = sum(map(len, model))
    if not code or size < _LEAST:
        return 0.0
    cells = (cell.text for module in code.modules.values() for cell in module.cells)
    bodies = (body for text in cells for body in _bodies(text))
    found = {_shape(body) for body in bodies if _outline(body) in outlines}
    return round(sum(map(len, found & model)) / size, 2)


@lru_cache(maxsize=4)
def _model(solution: str) -> tuple[set[Shape], set[Shape]]:
    bodies = list(_bodies(solution))
    return set(map(_shape, bodies)), set(map(_outline, bodies))


def _bodies(source: str) -> Iterator[list[ast.stmt]]:
    """The statements of each function, without its docstring and what it prints."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
        return ([each for each in node.body if not _is_aside(each)] for node in functions)
    return iter(())


def _is_aside(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))) | ast.Pass():
            return True
    return False


def _outline(body: list[ast.stmt]) -> Shape:
    return tuple(map(type, body))


def _shape(body: list[ast.stmt]) -> Shape:
    nodes = (node for statement in body for node in ast.walk(statement))
    return tuple(getattr(node, "attr", None) or type(node) for node in nodes)
