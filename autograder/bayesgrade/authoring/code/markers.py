"""The solution markers of nbgrader and otter-grader, and what they leave of each line."""

import ast
import copy
import re
from dataclasses import dataclass, field

from bayesgrade.authoring.code.stubs import Script

_REGION = re.compile(
    r"#+\s*(BEGIN|END)[\s_-]+(SOLUTION|PROMPT|HIDDEN TESTS)(\s+NO PROMPT)?[\s#:]*$", re.I
)
_LINE = re.compile(r"#+\s*(SOLUTION|SEED)(\s+NO PROMPT)?[\s#]*$", re.I)
_MISSPELT = re.compile(r"#+\s*((BEGIN|END|START)[\s_-]*SOL|SOL[UT][A-Z]+\b)")


@dataclass
class Marked:
    lines: list[list[str]]
    """What students get in place of each line of the solution."""
    hidden: set[int] = field(default_factory=set)
    """The indices of the lines that a solution marker hides on purpose."""
    prompts: set[int] = field(default_factory=set)

    def replace(self, span: range, lines: list[str]) -> None:
        for at in span:
            self.lines[at] = []
        self.lines[span.start] = lines


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def unwritten(indent: str) -> list[str]:
    return [f"{indent}# YOUR CODE HERE", f"{indent}raise NotImplementedError"]


def span_of(node: ast.stmt) -> range:
    first = min([node.lineno, *(each.lineno for each in getattr(node, "decorator_list", ()))])
    return range(first - 1, node.end_lineno or first)


def without_value(node: ast.stmt, indent: str) -> str:
    """`total = ...` for an assignment, and `...` for any other statement."""
    if isinstance(node, ast.Assign):
        return indent + "".join(f"{ast.unparse(each)} = " for each in node.targets) + "..."
    if isinstance(node, ast.AnnAssign):
        return f"{indent}{ast.unparse(node.target)}: {ast.unparse(node.annotation)} = ..."
    if isinstance(node, ast.TypeAlias):
        return indent + ast.unparse(copy.replace(node, value=ast.Constant(...)))
    return f"{indent}..."


def apply_markers(solution: Script) -> Marked:
    lines, tree = solution.text.split("\n"), solution.tree()
    marked = Marked([[line] for line in lines])
    statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
    functions = [
        span_of(node)
        for node in statements
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    ]
    regions = _regions(solution, lines)
    for at, line in enumerate(lines):
        if _REGION.search(line) or any(at in span for span, _ in regions):
            continue
        if found := _LINE.search(line):
            if line[: found.start()].strip():
                _hide_statement(marked, statements, lines, at, found)
            elif found[1] == "SOLUTION":
                raise solution.error(at + 1, "# SOLUTION goes at the end of the line that it hides")
        elif _MISSPELT.search(line):
            cause = "this is not a marker. Write # BEGIN SOLUTION, # END SOLUTION or # SOLUTION"
            raise solution.error(at + 1, cause)
    for span, opening in regions:
        kind, indent = opening[2].upper(), indent_of(lines[span.start])
        if kind == "PROMPT":
            marked.lines[span.start] = marked.lines[span[-1]] = []
            marked.prompts.update(span)
            continue
        if kind == "HIDDEN TESTS" or opening[3] or not indent:
            marked.replace(span, [])
        elif any(each.start < span.start <= each.stop for each in functions):
            marked.replace(span, unwritten(indent))
        else:
            marked.replace(span, [f"{indent}..."])
        if kind == "SOLUTION":
            marked.hidden.update(at for at in span if lines[at].strip()[:1] not in ("", "#"))
    return marked


def _regions(solution: Script, lines: list[str]) -> list[tuple[range, re.Match[str]]]:
    """Each region's lines, its markers included, and its opening marker."""
    regions = []
    start, opening = 0, None
    for at, line in enumerate(lines):
        if not (found := _REGION.search(line)):
            continue
        kind = found[2].upper()
        if found[1].upper() == "END" and not opening:
            raise solution.error(at + 1, f"END {kind} has no BEGIN {kind} above it")
        if not opening:
            start, opening = at, found
        elif found[1].upper() == "END" and kind == opening[2].upper():
            regions.append((range(start, at + 1), opening))
            opening = None
        else:
            break
    if opening:
        kind = opening[2].upper()
        raise solution.error(start + 1, f"BEGIN {kind} is not closed by END {kind}")
    return regions


def _hide_statement(
    marked: Marked, statements: list[ast.stmt], lines: list[str], at: int, marker: re.Match[str]
) -> None:
    """The whole statement goes, on however many lines it is written."""
    # The walk is outermost first, so `if x: y = 1` goes as one.
    around = [node for node in statements if at in span_of(node)]
    node = min(around, key=lambda each: len(span_of(each)))
    span = span_of(node)
    if not marked.lines[span.start]:
        return
    silent = marker[2] or marker[1].upper() == "SEED"
    marked.replace(span, [] if silent else [without_value(node, indent_of(lines[span.start]))])
    # A passing remark in lower case is no sign that the rest of the function may be shown.
    if marker[1] == "SOLUTION":
        marked.hidden.update(span)
