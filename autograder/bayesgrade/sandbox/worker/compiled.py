"""A cell's top-level statements, each compiled alone, with the meaning that it has in the whole."""

import __future__

import ast
from types import CodeType
from typing import NamedTuple

from bayesgrade.sandbox.worker.statements import Broken, guarded_globals, statements

_IMPORTS = (ast.Import, ast.ImportFrom)
_DEFINITIONS = (*_IMPORTS, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.TypeAlias)


class Statement(NamedTuple):
    place: int
    line: int
    code: CodeType | Broken
    """Broken if it has an error that only the compiler finds."""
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
    flags: int
    """The compiler's flags at its end. In a notebook, they hold for the cells that follow."""


def compile_cell(text: str, filename: str, flags: int) -> Compiled:
    found, compiled, broken = statements(text), [], []
    parts = [*(("", each) for each in found), *guarded_globals(found)]
    for place, (supplies, node) in enumerate(parts):
        match node:
            case Broken():
                broken.append(node)
                continue
            case ast.Expr(ast.Constant()) if place:
                continue  # Compiled alone, a string would replace the module's docstring.
            case ast.ImportFrom("__future__", [ast.alias("annotations")]):
                flags |= __future__.annotations.compiler_flag
        traits = isinstance(node, _IMPORTS), _inert(node), *_effects(node), supplies
        compiled.append(Statement(place, node.lineno, _code(node, filename, flags), *traits))
    return Compiled(compiled, broken, flags)


def _code(node: ast.stmt, filename: str, flags: int) -> CodeType | Broken:
    try:
        code: CodeType = compile(ast.Module([node]), filename, "exec", flags, dont_inherit=True)
    except (SyntaxError, RecursionError) as error:
        line, cause = getattr(error, "lineno", 0), getattr(error, "msg", "too deeply nested")
        name = node.name if isinstance(node, ast.FunctionDef | ast.ClassDef) else ""
        return Broken(name, line or node.lineno, cause)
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
