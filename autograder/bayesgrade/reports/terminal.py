"""A report as text, for a terminal and for Gradescope."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from copy import replace
from itertools import groupby, zip_longest
from textwrap import wrap
from typing import TextIO

from bayesgrade.reports.outline import Outline, Section, name, shown_rows
from bayesgrade.reports.tables import text_table
from bayesgrade.result import Excerpt, Grid, Note

WIDTH, HEIGHT = 100, 40
"""One screen, in characters and lines."""
_COLOURS = {"good": "32", "partly": "33", "bad": "31", "neutral": "36", "bold": "1"}

type _Paint = Callable[[str, str], str]


def print_report(outline: Outline, see_more: str = "") -> None:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.name != "nt"
    try:
        _print_encodable(render(outline, colour, see_more))
    except BrokenPipeError:
        # The reader, such as `head`, has stopped. Python would write again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def print_text(text: str, stream: TextIO | None = None) -> None:
    """For any text that may have come from a file, where it could hold escape codes."""
    _print_encodable(inert_lines(text), stream)


def _print_encodable(text: str, stream: TextIO | None = None) -> None:
    """A character that the terminal cannot show is printed as a question mark."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), file=stream, flush=True)


def render(outline: Outline, colour: bool = False, see_more: str = "") -> str:
    """`see_more` says how to get the full report. With it, a long report is summarised."""

    def paint(text: str, style: str) -> str:
        return f"\033[{_COLOURS[style]}m{inert(text)}\033[0m" if colour else inert(text)

    top = [paint(outline.headline, "bold")]
    if outline.fix_next:
        top.append(inert(outline.fix_next))
    notices, footnotes = _paragraphs(outline.notices), _paragraphs(outline.footnotes)
    lines = [*top, *notices, *_full(outline.sections, paint), *footnotes]
    if see_more and len(lines) > HEIGHT:
        rest = _paragraphs([" ".join(outline.notices), *outline.footnotes, see_more])
        lines = [*top, *_summary(outline.sections, paint), *rest]
    if len(lines) > HEIGHT:
        # The first lines have scrolled off the screen.
        lines += ["", *top]
    return "\n".join(lines)


def _full(sections: Sequence[Section], paint: _Paint) -> list[str]:
    """Every question in order. Neighbours that have the same notes share them."""
    lines: list[str] = []
    spaced = True
    for _, alike in groupby(sections, lambda each: (each.mood, each.notes or each.id)):
        group = list(alike)
        lengthy = len(group[0].notes) > 1 or group[0].wrong
        if spaced or lengthy:
            lines.append("")
        lines += _block(group, group[0].notes, paint)
        spaced = lengthy
    return lines


def _summary(sections: Sequence[Section], paint: _Paint) -> list[str]:
    """The first wrong question in full, the other wrong ones in words, and the rest as marks.

    Questions that begin with the same hint have one cause, so they share a block of hints.
    """
    by_cause: dict[Note | str, list[Section]] = {}
    for section in sections:
        if section.wrong or (section.mood == "neutral" and section.notes):
            hinted = section.notes and section.notes[0].reveals == "hint"
            by_cause.setdefault(section.notes[0] if hinted else section.id, []).append(section)
    first = next((each for each in sections if each.wrong), None)
    lines: list[str] = []
    for group in sorted(by_cause.values(), key=lambda group: not group[0].wrong):
        if group[0] is first:
            notes = list(first.notes)
        elif len(group) == 1:
            notes = [replace(note, exhibits=()) for note in group[0].notes]
        else:
            notes = []
        hints = [note for each in group for note in each.notes if note.reveals == "hint"]
        said = {note.text for note in notes}
        notes += dict.fromkeys(Note(hint.text) for hint in hints if hint.text not in said)
        lines += ["", *_block(group, notes, paint)]
    shown = {each.id for group in by_cause.values() for each in group}
    if rest := [each for each in sections if each.id not in shown]:
        lines += ["", *_block(rest, (), paint)]
    return lines


def _block(group: Sequence[Section], notes: Sequence[Note], paint: _Paint) -> list[str]:
    """The marks of one or more questions, and the notes about them."""
    lines: list[str] = []
    room = 0
    for section in group:
        title = name(section) if len(group) == 1 else section.id
        heading = f"{paint(title, 'bold')}  {paint(section.standing, section.mood)}"
        width = len(f"{title}  {section.standing},  ")
        if width > room:
            lines.append(heading)
            room = WIDTH
        else:
            lines[-1] += f",  {heading}"
        room -= width
    return lines + [f"  {line}".rstrip() for line in note_lines(notes)]


def note_lines(notes: Sequence[Note]) -> list[str]:
    """All the sentences first, so that they read as one paragraph, and then the tables."""
    lines = [line for note in notes for line in _wrapped(note.text)]
    for note in notes:
        for is_grid, exhibits in groupby(note.exhibits, lambda each: isinstance(each, Grid)):
            blocks = [
                _grid(each) if isinstance(each, Grid) else _excerpt(each) for each in exhibits
            ]
            for block in _side_by_side(blocks) if is_grid else blocks:
                lines += ["", *(f"  {line}".rstrip() for line in block)]
    return lines


def inert(text: str) -> str:
    """Text that cannot move the cursor, recolour the screen or break an encoding."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def inert_lines(text: str) -> str:
    return "\n".join(map(inert, text.split("\n")))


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
    rows = [[f"{inert(cell)} " for cell in grid.header]] if grid.header else []
    for row in shown_rows(grid):
        rows.append([inert(cell) + ("*" if marked else " ") for cell, marked in row])
    lines = text_table(rows, "right", gap=1)
    return [inert(grid.title), *lines] if grid.title else lines


def _excerpt(excerpt: Excerpt) -> list[str]:
    lines = [inert(excerpt.title)] if excerpt.title else []
    width = len(str(excerpt.first + len(excerpt.lines)))
    for number, line in enumerate(excerpt.lines, excerpt.first):
        margin = f"{'>' if number == excerpt.marked else ' '} {number:>{width}} |"
        lines.append(f"{margin if excerpt.first else ' '} {inert(line.expandtabs(4))}")
    return lines


def _side_by_side(blocks: list[list[str]]) -> list[list[str]]:
    """Put as many tables in each row as fit."""
    rows: list[list[str]] = []
    for block in blocks:
        width = max(map(len, rows[-1]), default=0) + 4 if rows else WIDTH
        if width + max(map(len, block), default=0) > WIDTH - 4:
            rows.append(block)
        else:
            pairs = zip_longest(rows[-1], block, fillvalue="")
            rows[-1] = [left.ljust(width) + right for left, right in pairs]
    return rows
