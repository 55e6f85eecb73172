"""Mark a whole class from an LMS download.

Run it again after any change: it marks only new or edited work, and lists the marks that changed.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
lazy from dataclasses import fields

from bayesgrade.lookup import locate
lazy from bayesgrade.classroom.class_page import overview
lazy from bayesgrade.classroom.grades import Graded
lazy from bayesgrade.classroom.running import Options, graded_class
lazy from bayesgrade.classroom.store import GRADES, PAGE, SHEET
lazy from bayesgrade.reports.terminal import inert, print_text

_MOST_LINES = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("assignment", help="a shipped name, an assignment folder or autograder.zip")
    add("download", type=Path, help="the LMS's zip, or a folder or file for each student")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="where the marks go")
    add("--gradebook", type=Path, metavar="CSV", help="the LMS's grade export, to fill in")
    add("--column", default="", metavar="NAME", help="the gradebook's column for this assignment")
    add("--out-of", type=_positive, metavar="N", help="scale the gradebook's marks to this maximum")
    add("--roster", type=Path, metavar="CSV", help="a class list: names, ids, addresses, groups")
    add("-j", "--jobs", type=_count, default=0, metavar="N", help="cores to use; all by default")
    add("--again", action="store_true", help="mark everything again, even what has not changed")
    add("--unconfined", action="store_true", help="run student code even if it cannot be confined")


def run(arguments: argparse.Namespace) -> None:
    options = Options(**{field.name: getattr(arguments, field.name) for field in fields(Options)})
    location, output = locate(arguments.assignment), arguments.output
    with graded_class(location, arguments.download, output, options) as (layout, graded):
        print_text("\n".join(map(inert, _summary(layout, graded, output))))


def _summary(layout: str, graded: Graded, output: Path) -> Iterator[str]:
    rows = [row for _, row in graded.students]
    fresh = sum(row.fresh for row in rows)
    kept = sum(bool(row.digest) for row in rows) - fresh
    yield f"Read {layout}. Marked {fresh}, and used saved marks for {kept}."
    yield overview(rows, graded.total)
    yield from _section("Marks that changed", graded.moved)
    flagged = [f"{row.label}: {' '.join(row.attention)}" for row in rows if row.attention]
    yield from _section("Needs a person", [*graded.remarks, *flagged])
    yield ""
    yield f"The marks are in {output / GRADES}. Open {output / PAGE} to see the class."
    if graded.changes_file:
        yield f"The marks that changed are kept in {output / graded.changes_file}."
    if any(row.status in ("ambiguous", "unlisted") for row in rows):
        yield f"For unmatched work, fill in `owner` in {output / SHEET}, and run this again."
    if any(row.status == "pending" for row in rows):
        yield f"Enter the pending marks in {output / SHEET}, and run this again."


def _section(title: str, lines: Sequence[str]) -> Iterator[str]:
    if lines:
        yield from ("", f"{title}:", *(f"  {line}" for line in lines[:_MOST_LINES]))
    if len(lines) > _MOST_LINES:
        yield f"  and {len(lines) - _MOST_LINES} more, which are on the class page."


def _positive(text: str) -> float:
    try:
        if 0 < float(text) < float("inf"):
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{text}' is not a number above 0")


def _count(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) <= 1024):
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 to 1024")
    return int(text)
