"""The stub that an instructor's solution.py gives. What nothing says to keep is left out."""

import ast
import re
from collections.abc import Collection
from itertools import pairwise

from bayesgrade.authoring.code.markers import (
    Marked,
    apply_markers,
    indent_of,
    span_of,
    unwritten,
    without_value,
)
from bayesgrade.authoring.code.stubs import Script

_GIVEN = re.compile(r"\s*#+\s*GIVEN\s*$")
Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
_TypeParameter = ast.TypeVar | ast.TypeVarTuple | ast.ParamSpec


def make_stub(solution: Script, asked: Collection[str]) -> Script:
    """`asked` has the names that are marked: of functions, classes, methods and constants."""
    blanker = _Blanker(solution, asked)
    body = solution.tree().body
    kept = {node: text for node in body if (text := blanker.top_level(node, node is body[0]))}
    while needed := _needed(solution, kept, [node for node in body if node not in kept]):
        kept[needed] = blanker.text(span_of(needed))
        if not kept[needed]:
            del kept[needed]
            body.remove(needed)
    for before, node in pairwise(body):
        if node.lineno == before.end_lineno and (node in kept or before in kept):
            raise solution.error(node.lineno, "put each top-level statement on a line of its own")
    text, last = "", None
    for node in filter(kept.__contains__, body):
        if last:
            apart = isinstance(node, Definition) or isinstance(last, Definition)
            if apart:
                text += "\n\n"
            elif node.lineno > span_of(last).stop + 1:
                text += "\n"
        text, last = f"{text}{kept[node]}\n", node
    return Script(solution.path, text)


def defined_by(node: ast.stmt) -> list[str]:
    if isinstance(node, Definition):
        return [node.name]
    if isinstance(node, ast.TypeAlias):
        return [node.name.id]
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return []
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    names = (part for each in targets for part in ast.walk(each) if isinstance(part, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def _needed(
    solution: Script, kept: dict[ast.stmt, str], left_out: list[ast.stmt]
) -> ast.stmt | None:
    """A constant or type alias that the stub refers to, and does not have yet."""
    used: set[str] = set()
    for node, text in kept.items():
        try:
            parts = list(ast.walk(ast.parse(text)))
        except SyntaxError as error:
            cause = f"without its solution, this is no longer Python: {error.msg}"
            raise solution.error(node.lineno, cause) from None
        names = [part for part in parts if isinstance(part, ast.Name)]
        local = {part.arg for part in parts if isinstance(part, ast.arg)}
        local |= {part.name for part in parts if isinstance(part, _TypeParameter)}
        local |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
        used |= {name.id for name in names} - local
    used -= {name for node in kept for name in defined_by(node)}
    for node in left_out:
        for name in sorted(used.intersection(defined_by(node))):
            if any(isinstance(part, Definition | ast.Lambda) for part in ast.walk(node)):
                raise solution.error(
                    node.lineno,
                    f"the stub uses {name}. End this line with # GIVEN to hand it out as it is, "
                    "or put solution markers inside it",
                )
            return node
    return None


class _Blanker:
    def __init__(self, solution: Script, asked: Collection[str]) -> None:
        self._lines, self._asked = solution.text.split("\n"), asked
        self._marked: Marked = apply_markers(solution)

    def text(self, span: range) -> str:
        lines = (line for at in span for line in self._marked.lines[at])
        return "\n".join(_GIVEN.sub("", line) for line in lines).strip("\n")

    def top_level(self, node: ast.stmt, first: bool) -> str:
        """What students get of a statement, if anything."""
        span = span_of(node)
        asked = any(name in self._asked for name in defined_by(node))
        if isinstance(node, Definition):
            if asked or self._given(node) or self._has_markers(node):
                return self._definition(node)
            return ""
        hidden = span.start in self._marked.hidden
        if asked and isinstance(node, ast.TypeAlias):
            return self.text(span)
        if asked and (hidden or not self._given(node)):
            return without_value(node, "")
        harmless = isinstance(node, ast.Import | ast.ImportFrom) or (first and _is_docstring(node))
        harmless |= defined_by(node) == ["__lazy_modules__"]
        prompt = span.start in self._marked.prompts
        if harmless or prompt or self._given(node) or (hidden and defined_by(node)):
            return self.text(span)
        return ""

    def _definition(self, node: Definition) -> str:
        if self._given(node) or (isinstance(node, Function) and self._has_markers(node)):
            return self.text(self._with_closing_marker(node))
        inner = indent_of(self._lines[node.body[0].lineno - 1])
        heading, inner = self._heading(node, inner)
        if isinstance(node, Function):
            return "\n".join([heading, *unwritten(inner)])
        members = [text for member in node.body if (text := self._member(member, inner))]
        text = heading
        if not members and not _is_docstring(node.body[0]):
            members = [f"{inner}pass"]
        for member in members:
            apart = member.lstrip().startswith(("def ", "async ", "class ", "@"))
            text += ("\n\n" if apart and not text.endswith(":") else "\n") + member
        return text

    def _member(self, node: ast.stmt, indent: str) -> str:
        names = defined_by(node)
        private = all(re.match(r"_(?!_.*__$)", name) and name not in self._asked for name in names)
        if isinstance(node, Definition):
            wanted = not private and node.lineno - 1 not in self._marked.hidden
            wanted |= node.name in self._asked or self._given(node) or self._has_markers(node)
            return self._definition(node) if wanted else ""
        if isinstance(node, ast.AnnAssign) and node.value is None:
            return "" if node.lineno - 1 in self._marked.hidden else indent + ast.unparse(node)
        given = self._given(node) or isinstance(node, ast.TypeAlias)
        if given or node.lineno - 1 in self._marked.prompts:
            return self.text(span_of(node))
        return "" if private else without_value(node, indent)

    def _heading(self, node: Definition, inner: str) -> tuple[str, str]:
        """The decorators, signature and docstring, and the indentation of the body."""
        first, start = node.body[0], span_of(node).start
        lines = self._lines[start : span_of(first).start]
        before = self._lines[first.lineno - 1].encode()[: first.col_offset].decode()
        if before.strip():
            lines.append(before.rstrip())
            inner = indent_of(self._lines[start]) + "    "
        while lines[-1].strip()[:1] in ("", "#"):
            lines.pop()
        lines[-1] = re.sub(r":\s*#[^\"']*$", ":", lines[-1])
        if _is_docstring(first) and first.lineno - 1 not in self._marked.prompts:
            span = span_of(first)
            whole = node.lineno - 1 in self._marked.hidden
            if whole or self._marked.hidden.isdisjoint(span):
                lines.append(inner + str(ast.get_source_segment("\n".join(self._lines), first)))
        return "\n".join(lines), inner

    def _with_closing_marker(self, node: Definition) -> range:
        """A definition's lines, and the indented comments after its last statement."""
        span = span_of(node)
        inner, stop = indent_of(self._lines[node.body[0].lineno - 1]), span.stop
        for at in range(span.stop, len(self._lines)):
            if inner and self._lines[at].startswith(f"{inner}#"):
                stop = at + 1
            elif self._lines[at].strip():
                break
        return range(span.start, stop)

    def _given(self, node: ast.stmt) -> bool:
        span = span_of(node)
        stop = node.body[0].lineno - 1 if isinstance(node, Definition) else span.stop
        heading = self._lines[span.start : max(stop, node.lineno)]
        return any(map(_GIVEN.search, heading)) and span.start not in self._marked.hidden

    def _has_markers(self, node: Definition) -> bool:
        """Whether a part of it is hidden, and not the whole."""
        hidden = self._marked.hidden
        return node.lineno - 1 not in hidden and not hidden.isdisjoint(span_of(node))


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)
