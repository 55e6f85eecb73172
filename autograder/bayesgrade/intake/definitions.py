"""What Python source defines, read line by line so that a syntax error hides nothing else."""

import re
from collections.abc import Iterator
from typing import NamedTuple

lazy from bayesgrade.intake.templates import template_end

_STRING = r"QQQ[^Q\\]*(?:(?:\\[\s\S]|Q(?!QQ))[^Q\\]*)*QQQ|QQQ|Q[^Q\\\n]*(?:\\[\s\S][^Q\\\n]*)*Q?"
_LITERAL = re.compile(
    "|".join(["#.*", r"""\\[\\'"]""", _STRING.replace("Q", '"'), _STRING.replace("Q", "'")])
)
_HEADER = re.compile(r"(?:async\s+)?(def|class)\s+(\w+)")
_UNCLOSED = "\1"
KINDS = ("def", "stub", "class", "method", "assigned", "imported")


class Definition(NamedTuple):
    name: str
    kind: str
    """One of KINDS. A `stub` is a `def` whose body does nothing."""
    start: int
    end: int
    """The offsets of its text."""
    module: str = ""
    original: str = ""
    """With `module`, what was imported; `name` is `*` for a star import."""


def masked(text: str) -> str:
    """The text with spaces for comments and `~` for strings, so that offsets are kept.

    >>> masked("x = f'{d['#']}' + '('  # a comment")
    'x = f~~~~~~~~~~ + ~~~             '
    """
    code = _masked(text)
    if _UNCLOSED in code:
        # One lost triple quote makes all later code a string, unless each function is read alone.
        return "".join(map(_masked, re.split(r"(?m)^(?=def )", text)))
    return code


def _masked(text: str) -> str:
    parts: list[str] = []
    at = searched = 0
    while match := _LITERAL.search(text, at):
        literal, (start, end) = match[0], match.span()
        if "{" in literal and start >= searched and (template := template_end(text, start)):
            searched, closed = template
            end = searched if closed else end
        if end - start == 3 and literal in ('"""', "'''"):
            mask = _UNCLOSED
        else:
            mask = " " if literal[0] == "#" else "~"
        parts += text[at:start], mask * (end - start)
        at = end
    return "".join(parts) + text[at:]


def open_brackets(code: str) -> int:
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))


def logical_lines(code: str) -> Iterator[tuple[int, int, str]]:
    """The offset, indent and text of each logical line."""
    start = offset = indent = brackets = 0
    continued = False
    for line in code.split("\n"):
        bare = line.lstrip()
        if continued and bare.startswith(("def ", "class ")):
            yield start, indent, code[start : offset - 1].rstrip()
            continued = False
        if bare:
            if not continued:
                indent, brackets = len(line) - len(bare), 0
                start = offset + indent
            brackets += open_brackets(bare)
            continued = brackets > 0 or bare.endswith("\\")
            if not continued:
                yield start, indent, code[start : offset + len(line)].rstrip()
        offset += len(line) + 1
    if continued:
        yield start, indent, code[start:].rstrip()


def find_definitions(text: str) -> list[Definition]:
    """The names that the text binds at module level, in order, and its classes' methods."""
    found: list[Definition] = []
    block: Definition | None = None
    block_indent = 0
    for start, indent, statement in logical_lines(masked(text)):
        end = start + len(statement)
        header = _HEADER.match(statement)
        if block and indent > block_indent and not (header and block.kind == "class"):
            if block.kind == "stub" and not _does_nothing(statement):
                block = block._replace(kind="def")
            block = Definition(block.name, block.kind, block.start, end)
        elif block and header and indent > block_indent:
            found.append(Definition(header[2], "method", start, end))
        else:
            if block:
                found.append(block)
            block, block_indent = None, indent
            if header:
                block = Definition(header[2], _kind(header[1], statement), start, end)
            elif "=" in statement or "import" in statement:
                for simple in statement.split(";"):
                    found.extend(_bindings(simple.strip(), start, end))
    return [*found, block] if block else found


def _kind(keyword: str, header: str) -> str:
    if keyword == "class":
        return "class"
    body = header.rpartition(":")[2].strip()
    return "stub" if _does_nothing(body) else "def"


def _does_nothing(statement: str) -> bool:
    return (
        statement in ("", "pass", "...")
        or statement.startswith("raise NotImplementedError")
        or not statement.removeprefix("r").strip("~")
    )


def _bindings(statement: str, start: int, end: int) -> Iterator[Definition]:
    if (eager := statement.removeprefix("lazy ").lstrip()).startswith("from "):
        module, _, imported = eager[5:].partition(" import")
        for item in imported.replace("\\", " ").strip("() \n").split(","):
            if words := item.split():
                yield Definition(words[-1], "imported", start, end, module.strip(), words[0])
        return
    *targets, value = statement.split("(")[0].split("=")
    # A number, a string or a list under a function's name is not that function.
    if all(targets) and value.strip()[:1].isidentifier():
        for target in targets:
            for name in map(str.strip, target.partition(":")[0].split(",")):
                if name.isidentifier():
                    yield Definition(name, "assigned", start, end)
