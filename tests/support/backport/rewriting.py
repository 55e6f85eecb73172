"""Copies folders, with Python 3.15's syntax rewritten so that 3.14 runs it. For the fuzzer.

    python rewriting.py DESTINATION FOLDER ...

Comments and line numbers stay as they are. The copy needs `sitecustomize.py` on its path.
"""

import ast
import shutil
import sys
from itertools import accumulate
from pathlib import Path


def rewritten(source: bytes) -> bytes:
    """Each pass replaces the outermost pieces of new syntax, until there is none."""
    while changes := list(_changes(ast.parse(source))):
        starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]
        for node, text in sorted(changes, key=lambda each: _start(each[0]), reverse=True):
            begin = starts[node.lineno - 1] + node.col_offset
            end = starts[node.end_lineno - 1] + node.end_col_offset
            # Line breaks are free before the closing bracket, and keep later lines in place.
            text = text[:-1] + "\n" * (node.end_lineno - node.lineno) + text[-1]
            source = source[:begin] + text.encode() + source[end:]
    return source


def _start(node):
    return node.lineno, node.col_offset


def _changes(node):
    if text := _replacement(node):
        yield node, text
    else:
        for child in ast.iter_child_nodes(node):
            yield from _changes(child)


def _replacement(node):
    match node:
        case ast.Import(is_lazy=1) | ast.ImportFrom(is_lazy=1):
            return f"import_when_possible({ast.unparse(node).removeprefix('lazy ')!r}, globals())"
        case ast.DictComp(value=None):
            return f"{{_k: _v {_loops(node)} for _k, _v in dict({ast.unparse(node.key)}).items()}}"
        case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() if type(node.elt) is ast.Starred:
            left, *_, right = ast.unparse(node)
            return f"{left}_each {_loops(node)} for _each in ({ast.unparse(node.elt.value)}){right}"
    return None


def _loops(node):
    return " ".join(ast.unparse(loop).strip() for loop in node.generators)


def copy(folder: Path, destination: Path) -> None:
    shutil.copytree(folder, destination, ignore=shutil.ignore_patterns("__pycache__"))
    for path in destination.rglob("*.py"):
        path.write_bytes(rewritten(path.read_bytes()))


if __name__ == "__main__":
    for name in sys.argv[2:]:
        copy(Path(name), Path(sys.argv[1], name))
