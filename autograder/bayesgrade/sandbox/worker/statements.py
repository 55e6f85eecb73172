"""Python source as top-level statements, so that a syntax error spoils only one of them."""

import ast
import copy
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

_CONTINUES = re.compile(r"(else|elif|except|finally)\b|[\s#)\]}]|$")
_DEFINES = re.compile(r"^\s*(?:async\s+)?(def|class)\s+(\w+)", re.MULTILINE)
_UNFINISHED = re.compile("never closed|unterminated triple|EOF")
_LONGEST_JOIN = 300


class Broken(NamedTuple):
    """A statement that Python cannot read."""

    name: str
    """The function or class that it would have defined, if any."""
    line: int
    cause: str


def statements(text: str) -> list[ast.stmt | Broken]:
    lines = re.split(r"\r\n|\r|\n", text)
    whole = _parse(lines, 0)
    found = _salvage(lines) if isinstance(whole, Broken) else whole
    return [part for statement in found for part in _one_import_each(statement)]


def guarded_globals(found: Sequence[ast.stmt | Broken]) -> Iterator[tuple[str, ast.stmt]]:
    """The imports and constants under a main guard that a function reads, each with its name."""
    guards = [each for each in found if isinstance(each, ast.If) and _is_guard(each.test)]
    defined = (
        each for each in found if guards and isinstance(each, ast.FunctionDef | ast.ClassDef)
    )
    read = {part.id for each in defined for part in ast.walk(each) if isinstance(part, ast.Name)}
    for statement in (one for g in guards for each in g.body for one in _one_import_each(each)):
        match statement:
            case ast.Import([alias]) | ast.ImportFrom(_, [alias]):
                name = alias.asname or alias.name.partition(".")[0]
            case ast.Assign([ast.Name(name)], ast.Constant()) | ast.TypeAlias(ast.Name(name)):
                pass
            case _:
                continue
        if name in read:
            yield name, statement


def _is_guard(test: ast.expr) -> bool:
    return ast.unparse(test) == "__name__ == '__main__'"


def _one_import_each(statement: ast.stmt | Broken) -> list[ast.stmt | Broken]:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return [copy.replace(statement, names=[name]) for name in statement.names]
    return [statement]


def _parse(lines: list[str], offset: int) -> list[ast.stmt] | Broken:
    text = "\n".join(lines) + "\n"
    try:
        tree = ast.parse(text)
    except SyntaxError as error:
        line = min(error.lineno or 1, len(lines))
        cause = re.sub(r"(?<=line )\d+", lambda at: str(int(at[0]) + offset), error.msg)
    except (ValueError, RecursionError, MemoryError) as error:
        line, cause = 1, str(error) or "too deeply nested"
    else:
        return (ast.increment_lineno(tree, offset) if offset else tree).body
    defined = _DEFINES.search(text)
    return Broken(defined[2] if defined else "", line + offset, cause)


def _starts(lines: list[str], indent: str = "") -> list[int]:
    """Where statements seem to begin at this indentation. A line of a long string may seem to."""
    starts, decorated = [0], False
    for number, line in enumerate(lines):
        if line.startswith(indent) and not _CONTINUES.match(line, len(indent)):
            if number and not decorated:
                starts.append(number)
            decorated = line.startswith("@", len(indent))
    return [*starts, len(lines)]


def _salvage(lines: list[str]) -> Iterator[ast.stmt | Broken]:
    starts, at = _starts(lines), 0
    while at < len(starts) - 1:
        start, taken = starts[at], 1
        first = parsed = _parse(lines[start : starts[at + 1]], start)
        while (
            isinstance(parsed, Broken)
            and _UNFINISHED.search(parsed.cause)
            and taken < min(_LONGEST_JOIN, len(starts) - 1 - at)
        ):
            taken += 1
            parsed = _parse(lines[start : starts[at + taken]], start)
        if not isinstance(parsed, Broken):
            yield from parsed
            at += taken
        elif isinstance(first, Broken):
            yield from _sound_methods(lines[start : starts[at + 1]], start) or [first]
            at += 1


def _sound_methods(lines: list[str], offset: int) -> list[ast.stmt | Broken]:
    """A class without its broken members, and those members; nothing if it is not such a class."""
    defined = _DEFINES.search("\n".join(lines))
    indents = [found[1] for line in lines if (found := re.match(r"(\s+)def ", line))]
    if not defined or defined[1] != "class" or not indents:
        return []
    kept, broken = list(lines), []
    for start, end in pairwise(_starts(lines, indents[0])[1:]):
        member = _parse(["class _:", *lines[start:end]], offset + start - 1)
        if isinstance(member, Broken):
            broken.append(Broken("", member.line, member.cause))
            kept[start:end] = [f"{indents[0]}pass"] * (end - start)
    rest = _parse(kept, offset)
    return [] if isinstance(rest, Broken) else [*rest, *broken]
