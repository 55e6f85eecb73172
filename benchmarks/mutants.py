"""Mechanical changes to a module: one operator, constant, argument or statement at a time."""

import ast
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add, ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
NAMES = {
    "max": "min",
    "all": "any",
    "sum": "max",
    "prod": "sum",
    "reversed": "list",
    "abs": "float",
}
METHODS = {"sum": "max", "ones": "zeros", "values": "keys"}


@dataclass(frozen=True)
class Mutant:
    source: str
    line: int
    change: str


def mutants(source: str) -> Iterator[Mutant]:
    """Each distinct mutant once. Imports, annotations and docstrings are left alone."""
    tree = ast.parse(source)
    seen = {ast.unparse(tree)}
    for holder, key, node in list(_places(tree)):
        for changed in _changes(node):
            holder[key] = changed
            text = ast.unparse(tree)
            holder[key] = node
            if text not in seen:
                seen.add(text)
                yield Mutant(text, node.lineno, f"{_brief(node)}  ->  {_brief(changed)}")


def _places(parent: ast.AST) -> Iterator[tuple[dict | list, str | int, ast.AST]]:
    for field, value in ast.iter_fields(parent):
        if field in ("annotation", "returns"):
            continue
        many = isinstance(value, list)
        for key, node in enumerate(value) if many else [(field, value)]:
            is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            if isinstance(node, ast.AST) and not is_docstring:
                yield value if many else vars(parent), key, node
                yield from _places(node)


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign():
            yield from (_with(node, op=other()) for other in OPERATORS.get(type(node.op), []))
        case ast.Compare(ops=[op]):
            yield from (_with(node, ops=[other()]) for other in OPERATORS.get(type(op), []))
        case ast.UnaryOp():
            yield node.operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from map(ast.Constant, (value + 1, value - 1))
        case ast.Constant(value=str(value)):
            yield ast.Constant(f"X{value}")
        case ast.Name(id=name) if name in NAMES:
            yield _with(node, id=NAMES[name])
        case ast.Call():
            if getattr(node.func, "attr", "") in METHODS:
                yield _with(node, func=_with(node.func, attr=METHODS[node.func.attr]))
            yield from (_with(node, args=each) for each in _swapped(node.args))
            yield from (_with(node, keywords=each) for each in _shortened(node.keywords))
        case ast.List(ctx=ast.Load()) | ast.Tuple(ctx=ast.Load()):
            yield from (_with(node, elts=each) for each in _swapped(node.elts))
            yield from (_with(node, elts=each) for each in _shortened(node.elts))
        case ast.IfExp():
            yield from (node.body, node.orelse)
        case ast.For():
            yield _with(node, body=[*node.body, ast.Break()])
        case ast.Continue():
            yield ast.Break()
    match node:
        case ast.BinOp():
            yield from (node.left, node.right, _with(node, left=node.right, right=node.left))
        case ast.BoolOp():
            yield from node.values
        case ast.stmt() if not isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom):
            yield ast.Pass()


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy(node)
    vars(changed).update(fields)
    return changed


def _swapped(items: list) -> list[list]:
    return [[*items[:i], items[i + 1], items[i], *items[i + 2 :]] for i in range(len(items) - 1)]


def _shortened(items: list) -> list[list]:
    return [items[:i] + items[i + 1 :] for i in range(len(items))]


def _brief(node: ast.AST) -> str:
    lines = ast.unparse(node).split("\n")
    return lines[0] if len(lines) == 1 else f"{lines[0]} ... {lines[-1].strip()}"
