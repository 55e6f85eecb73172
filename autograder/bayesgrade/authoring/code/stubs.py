"""The file that students fill in."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from bayesgrade.errors import UserError

_FRAMES = """

Here each factor is a DataFrame: a column for each variable, then `Prob`, with one row for each
assignment, in any order. A constant has `Prob` alone, and one row. Where an example below has
`Factor(...)`, read `Factor(...).to_frame()`."""


@dataclass(frozen=True)
class Script:
    path: str
    text: str
    seconds: float = 10.0
    """How long a build waits for one call of its functions."""

    def tree(self) -> ast.Module:
        try:
            return ast.parse(self.text)
        except (SyntaxError, ValueError) as error:
            line = getattr(error, "lineno", 1) or 1
            raise self.error(line, getattr(error, "msg", str(error))) from None

    def functions(self) -> dict[str, ast.FunctionDef]:
        return {node.name: node for node in self.tree().body if isinstance(node, ast.FunctionDef)}

    def line_of(self, name: str) -> int:
        """Where a top-level name is defined, or 1."""
        found = re.search(rf"^(async def |def |class |type )?{re.escape(name)}\b", self.text, re.M)
        return self.text.count("\n", 0, found.start()) + 1 if found else 1

    def error(self, line: int, cause: str) -> UserError:
        return UserError(f"{self.path}:{line}: {cause}")


def check_signatures(stub: Script, solution: Script) -> None:
    solved = solution.functions()
    for name, node in stub.functions().items():
        if name not in solved:
            raise UserError(f"{stub.path}:{node.lineno}: {name} is not in {solution.path}")
        if _signature(node) != _signature(solved[name]):
            raise UserError(
                f"{stub.path}:{node.lineno}: the stub is {_signature(node)}, "
                f"but {solution.path}:{solved[name].lineno} has {_signature(solved[name])}"
            )


def without(stub: Script, functions: Collection[str]) -> str:
    """The stub less the functions that an assignment does not ask for."""
    kept = [text for name, text in pieces(stub) if name not in functions]
    return "\n\n\n".join(kept) + "\n"


def pieces(stub: Script) -> Iterator[tuple[str, str]]:
    """Each function with its name, and the text between them with the name ""."""
    lines, done = stub.text.split("\n"), 0
    for name, node in stub.functions().items():
        start = min([node.lineno, *(each.lineno for each in node.decorator_list)]) - 1
        if between := "\n".join(lines[done:start]).strip("\n"):
            yield "", between
        done = node.end_lineno or start
        yield name, "\n".join(lines[start:done])
    if rest := "\n".join(lines[done:]).strip("\n"):
        yield "", rest


def for_frames(stub: Script) -> Script:
    """The same stub, with DataFrames for factors."""
    text = re.sub(r"(?:(?<=: )|(?<=-> )|(?<=list\[))Factor\b(?!\()", "pd.DataFrame", stub.text)
    text = text.replace("\nfrom bayeskit", "\nimport pandas as pd\n\nfrom bayeskit", 1)
    return Script(stub.path, text.replace("\n\n", f"{_FRAMES}\n\n", 1))


def _signature(node: ast.FunctionDef) -> str:
    returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
    return f"{node.name}({ast.unparse(node.args)}){returns}"
