"""A cell's top-level statements as code, which a submission's first worker makes for the rest."""

import __future__

import _imp
import ast
import marshal
import sys
from types import CodeType
from typing import NamedTuple

from bayesgrade.sandbox.worker.statements import Broken, guarded_globals, statements

_IMPORTS = (ast.Import, ast.ImportFrom)
_DEFINITIONS = (*_IMPORTS, ast.FunctionDef, ast.ClassDef)
_DEPTH = 4000
"""Enough for a sum of as many terms as Python reads from a file."""


class Statement(NamedTuple):
    place: int
    line: int
    code: CodeType | tuple[str, int, str]
    """Or the parts of a `Broken`, for an error that only the compiler finds."""
    imports: bool
    inert: bool
    """It runs none of the student's code, and so cannot hang."""
    acts: bool
    """It does more than define or assign, as a call or a loop does."""
    calls: tuple[str, ...]
    """The names that it calls, if it is an assignment."""
    supplies: str
    """The global that it gives, if it is under a main guard. It runs only if that is missing."""


class Compiled(NamedTuple):
    statements: list[Statement]
    broken: list[Broken]


def compile_cell(text: str, filename: str) -> Compiled:
    cell, found = Compiled([], []), statements(text)
    parts = [*(("", each) for each in found), *guarded_globals(found)]
    for place, (supplies, node) in enumerate(parts):
        if isinstance(node, Broken):
            cell.broken.append(node)
        else:
            traits = isinstance(node, _IMPORTS), _inert(node), *_effects(node), supplies
            cell.statements.append(Statement(place, node.lineno, _code(node, filename), *traits))
    return cell


def freeze(cell: Compiled) -> bytes:
    """Empty if the code is too deeply nested to be written."""
    try:
        return marshal.dumps([[*map(tuple, each)] for each in cell])
    except ValueError:
        return b""


def thaw(frozen: bytes, filename: str) -> Compiled:
    """Only for a process that is about to run this student's code, since they can forge it."""
    sound, broken = marshal.loads(frozen)
    cell = Compiled([*map(Statement._make, sound)], [*map(Broken._make, broken)])
    for each in cell.statements:
        if isinstance(each.code, CodeType):
            # Each worker has its own folder. Python does this to the bytecode of a moved file.
            _imp._fix_co_filename(each.code, filename)  # type: ignore[attr-defined]
    return cell


def _code(node: ast.stmt, filename: str) -> CodeType | tuple[str, int, str]:
    depth = sys.getrecursionlimit()
    sys.setrecursionlimit(max(depth, _DEPTH))
    try:
        flags = __future__.annotations.compiler_flag
        code: CodeType = compile(ast.Module([node], []), filename, "exec", flags, dont_inherit=True)
    except (SyntaxError, RecursionError) as error:
        line, cause = getattr(error, "lineno", 0), getattr(error, "msg", "too deeply nested")
        return getattr(node, "name", ""), line or node.lineno, cause
    finally:
        sys.setrecursionlimit(depth)
    return code


def _inert(node: ast.stmt) -> bool:
    if isinstance(node, ast.FunctionDef):
        return not (node.decorator_list or node.args.defaults or node.args.kw_defaults)
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _effects(node: ast.stmt) -> tuple[bool, tuple[str, ...]]:
    if isinstance(node, _DEFINITIONS) or _inert(node):
        return False, ()
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return any(isinstance(part, ast.Call | ast.While | ast.For) for part in ast.walk(node)), ()
    calls = (part.func for part in ast.walk(node) if isinstance(part, ast.Call))
    return False, tuple(name.id for name in calls if isinstance(name, ast.Name))
