"""A report as text, for a terminal and for Gradescope."""

import os
import sys
from collections.abc import Iterable, Sequence
from itertools import groupby, zip_longest
from textwrap import wrap

from bayesgrade.reports.outline import Outline, name, shown_rows
from bayesgrade.result import Excerpt, Grid, Note

WIDTH = 100
_COLOURS = {"good": "32", "partly": "33", "bad": "31", "neutral": "36", "bold": "1"}


def print_report(outline: Outline) -> None:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.name != "nt"
    encoding = sys.stdout.encoding or "utf-8"
    try:
        print(render(outline, colour).encode(encoding, "replace").decode(encoding), flush=True)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would try again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def render(outline: Outline, colour: bool = False) -> str:
    def paint(text: str, style: str) -> str:
        return f"\033[{_COLOURS[style]}m{inert(text)}\033[0m" if colour else inert(text)

    lines = [paint(outline.headline, "bold"), *_wrapped(outline.mend)]
    lines += _paragraphs(outline.notices)
    spaced = True
    for section in outline.sections:
        lengthy = len(section.notes) > 1 or section.mood in ("bad", "partly")
        lines += [""] * (spaced or lengthy)
        lines.append(f"{paint(name(section), 'bold')}  {paint(section.standing, section.mood)}")
        lines += [f"  {line}".rstrip() for line in note_lines(section.notes)]
        spaced = lengthy
    return "\n".join(lines + _paragraphs(outline.footnotes))


def note_lines(notes: Sequence[Note]) -> list[str]:
    """All the sentences first, so that they read as one remark, and then what to look at."""
    lines = [line for note in notes for line in _wrapped(note.text)]
    for note in notes:
        for is_grid, exhibits in groupby(note.exhibits, lambda each: isinstance(each, Grid)):
            blocks = [
                _grid(each) if isinstance(each, Grid) else _excerpt(each) for each in exhibits
            ]
            for block in _abreast(blocks) if is_grid else blocks:
                lines += ["", *(f"  {line}".rstrip() for line in block)]
    return lines


def inert(text: str) -> str:
    """Student text cannot move the cursor, recolour the screen or break an encoding."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def _paragraphs(texts: Iterable[str]) -> list[str]:
    lines = [line for text in texts for line in _wrapped(text)]
    return ["", *lines] if lines else []


def _wrapped(text: str) -> list[str]:
    lines = [inert(line) for line in text.splitlines()]
    return [
        part
        for line in lines
        for part in ([line] if len(line) < WIDTH else wrap(line, WIDTH - 2, break_on_hyphens=False))
    ]


def _grid(grid: Grid) -> list[str]:
    marked = set(grid.marked)
    rows = [[f"{inert(cell)} " for cell in grid.header]] if grid.header else []
    for at in shown_rows(grid):
        cells = ("...",) if at is None else grid.rows[at]
        rows.append([inert(c) + ("*" if (at, i) in marked else " ") for i, c in enumerate(cells)])
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    lines = [" ".join(map(str.rjust, row, widths, strict=False)) for row in rows]
    return [inert(grid.title)] * bool(grid.title) + lines


def _excerpt(excerpt: Excerpt) -> list[str]:
    lines = [inert(excerpt.title)] if excerpt.title else []
    width = len(str(excerpt.first + len(excerpt.lines)))
    for number, line in enumerate(excerpt.lines, excerpt.first):
        margin = f"{'>' if number == excerpt.marked else ' '} {number:>{width}} |"
        lines.append(f"{margin if excerpt.first else ' '} {inert(line.expandtabs(4))}")
    return lines


def _abreast(blocks: list[list[str]]) -> list[list[str]]:
    """Set tables side by side, as many as fit."""
    shelves: list[list[str]] = []
    for block in blocks:
        width = max(map(len, shelves[-1]), default=0) + 4 if shelves else WIDTH
        if width + max(map(len, block), default=0) > WIDTH - 4:
            shelves.append(block)
        else:
            pairs = zip_longest(shelves[-1], block, fillvalue="")
            shelves[-1] = [left.ljust(width) + right for left, right in pairs]
    return shelves
