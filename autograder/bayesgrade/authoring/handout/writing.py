"""Writes Markdown in which a user's text is never read as markup."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bayesgrade.authoring.file_sets import Files
from bayesgrade.errors import UserError
from bayesgrade.wording import listed as listed

_ACTIVE = re.compile(
    r"[\\`*\[\]<$~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#>+=-]|#$|(?<=\d)[.)](?= |$)"
)


@dataclass(frozen=True)
class Draft:
    """Markdown, with where it came from."""

    text: str
    path: Path
    lines: tuple[int, ...] = ()
    """For each line of `text`, its number in the file at `path`."""
    diagrams: Files = field(default_factory=dict)
    borrowed: dict[str, Path] = field(default_factory=dict)
    """The files of included assignments, by name."""

    def error(self, line: int, cause: str) -> UserError:
        """`line` counts the lines of `text` from 0."""
        return UserError(f"{self.path}:{self.lines[line] if self.lines else 1}: {cause}")


def literal(text: str) -> str:
    """One line of Markdown that shows `text` as it is."""

    def escaped(found: re.Match[str]) -> str:
        starts_no_list = found[0] in ".)" and not found.string[: found.start()].isdigit()
        return found[0] if starts_no_list else f"\\{found[0]}"

    return _ACTIVE.sub(escaped, " ".join(text.split()))


def code(text: str) -> str:
    ticks = "`" * (_most_backticks(text) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def fenced(text: str) -> str:
    fence = "`" * max(3, _most_backticks(text) + 1)
    return "\n".join([fence, text.strip("\n"), fence])


def table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str = "") -> str:
    """Cells are Markdown. `align` has an `l` or an `r` for each column."""
    rule = ["--:" if side == "r" else "---" for side in align.ljust(len(header))]
    lines = ([cell.replace("|", r"\|") for cell in row] for row in (header, rule, *rows))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _most_backticks(text: str) -> int:
    return max(map(len, re.findall(r"`+", text)), default=0)
