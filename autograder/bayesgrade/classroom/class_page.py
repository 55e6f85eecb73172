"""The page about a whole class, for staff. It is one file, and loads nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path
from statistics import mean, median
from urllib.parse import quote

from bayesgrade.classroom.copies import ENOUGH
from bayesgrade.classroom.grades import Graded
from bayesgrade.classroom.rows import Finding, Row
from bayesgrade.classroom.store import SHEET, STUDENTS, folder_name
from bayesgrade.reports.outline import marks
from bayesgrade.reports.terminal import inert

_HERE = Path(__file__).parent
_BINS = 10
_NAMED = 4


def class_page(graded: Graded) -> Iterator[str]:
    """In parts, so that a large class's page is never held whole."""
    rows = [row for _, row in graded.students]
    title = _text(graded.suite.title)
    style, script = ((_HERE / name).read_text("utf-8") for name in ("page.css", "page.js"))
    sections: list[tuple[str, Iterable[str]]] = [
        ("Scores", [_distribution(rows, graded.total)]),
        ("Needs a person", [_attention(graded, rows)]),
        ("Questions", _questions(graded, rows)),
        ("What to teach again", _mistakes(rows)),
        ("Wrong in the same way, for a reason that the catalogue does not know", _clusters(rows)),
        ("Copies of the model solution", _copies(rows)),
        *(
            [("Moved since the last run", [_list(map(_text, graded.moved))])]
            if graded.moved
            else []
        ),
        ("Students", _students(graded)),
    ]
    yield (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}: the class</title><style>{style}</style></head><body>"
        f"<h1>{title}</h1><p>{statuses(rows)}. {averages(rows, graded.total)}</p>\n"
    )
    for heading, section in sections:
        parts = filter(None, section)
        yield f"<h2>{heading}</h2>\n{next(parts, '<p>None.</p>')}"
        yield from parts
    yield f"<script>{script}</script></body></html>\n"


def statuses(rows: Sequence[Row]) -> str:
    counts = Counter(row.status for row in rows).most_common()
    return f"{_students_count(len(rows))}: " + ", ".join(f"{n} {status}" for status, n in counts)


def averages(rows: Sequence[Row], total: float) -> str:
    if not (scores := [row.score for row in rows if row.score is not None]):
        return ""
    so_far = " so far" * any(row.status == "pending" for row in rows)
    middle = f"Mean {marks(mean(scores))} and median {marks(median(scores))}"
    return f"{middle}{so_far}, out of {marks(total)}."


def _distribution(rows: Sequence[Row], total: float) -> str:
    scores = [row.score for row in rows if row.score is not None]
    if not (scores and total):
        return ""
    counts = Counter(min(_BINS - 1, int(round(score / total * _BINS, 6))) for score in scores)
    bars = (
        f'<div><b>{counts[at]}</b><i style="height:{8 * counts[at] / max(counts.values()):.2f}em">'
        f"</i>{marks(total * at / _BINS)}{f'–{marks(total)}' if at == _BINS - 1 else '+'}</div>"
        for at in range(_BINS)
    )
    return f'<div class="histogram">{"".join(bars)}</div>'


def _attention(graded: Graded, rows: Sequence[Row]) -> str:
    items = list(map(_text, graded.remarks))
    for status, lead in (("pending", f"Written parts to mark in {SHEET}"), ("missing", "No work")):
        if chosen := [row for row in rows if row.status == status]:
            items.append(f"{lead}: {_names(chosen)}")
    items += [f"{_link(row)}: {_text(' '.join(row.attention))}" for row in rows if row.attention]
    return _list(items)


def _questions(graded: Graded, rows: Sequence[Row]) -> Iterator[str]:
    lines = []
    for at, question in enumerate(graded.suite.questions):
        given = [mark for row in rows if row.marks and (mark := row.marks[at]) is not None]
        if given and question.marks:
            earned = mean(given) / question.marks
            full = sum(mark >= question.marks for mark in given)
            bar = (
                f'<td data-value="{earned}"><meter value="{earned:.3f}"></meter> {earned:.0%}</td>'
            )
            counts = (question.marks, len(given), mean(given), full, given.count(0))
            lines.append(f"<td>{_text(question.id)}</td>{bar}{''.join(map(_number, counts))}")
    header = ("Question", "Earned", "#Out of", "#Marked", "#Mean", "#Full marks", "#Zero")
    return _table("questions", header, lines)


def _mistakes(rows: Sequence[Row]) -> Iterator[str]:
    lines = []
    for found in _grouped(rows, known=True):
        students = list({row.label: row for row, _ in found}.values())
        questions = ", ".join(dict.fromkeys(finding.question for _, finding in found))
        hints = Counter(finding.text for _, finding in found if finding.text).most_common(1)
        lines.append(
            f"{_number(len(students))}<td><b>{_text(found[0][1].key)}</b><br>"
            f"{_text(hints[0][0]) if hints else ''}</td>"
            f"<td>{_text(questions)}</td><td>{_names(students)}</td>"
        )
    return _table("mistakes", ("#Students", "Mistake, and what they were told", "In", "Who"), lines)


def _clusters(rows: Sequence[Row]) -> Iterator[str]:
    lines = [
        f"{_number(len(found))}<td>{_text(found[0][1].text)}</td>"
        f"<td>{_text(found[0][1].question)}</td><td>{_names([row for row, _ in found])}</td>"
        for found in _grouped(rows, known=False)
        if len({row.work for row, _ in found}) > 1
    ]
    return _table("clusters", ("#Students", "An example", "In", "Who"), lines)


def _grouped(rows: Sequence[Row], known: bool) -> list[list[tuple[Row, Finding]]]:
    """The commonest first. A known mistake is one whichever question it is in."""
    groups = defaultdict(list)
    for row in rows:
        for finding in row.findings:
            if finding.known == known:
                groups[finding.key, "" if known else finding.question].append((row, finding))
    return sorted(groups.values(), key=lambda found: -len({row.label for row, _ in found}))


def _copies(rows: Sequence[Row]) -> Iterator[str]:
    copies = sorted((row for row in rows if row.copied >= ENOUGH), key=lambda row: -row.copied)
    lines = (f"<td>{_link(row)}</td>{_number(round(100 * row.copied))}" for row in copies)
    caution = "Names, comments and spacing are ignored. This is a reason to look, and not proof."
    yield f"<p>{caution}</p>" if copies else ""
    yield from _table("copies", ("Student", "#Share of the solution, %"), lines)


def _students(graded: Graded) -> Iterator[str]:
    ids = [each.id for each in graded.suite.questions]
    named = any(each.person.name not in row.label for each, row in graded.students)
    lines = (
        f"<td>{_link(row)}</td>{f'<td>{_text(each.person.name)}</td>' * named}"
        f"<td>{row.status}{', late' * row.late}</td>"
        + "".join(map(_number, (row.score, *(row.marks or [None] * len(ids)))))
        for each, row in graded.students
    )
    header = ("Student", *["Name"] * named, "Status", "#Score", *(f"#{id}" for id in ids))
    return _table("students", header, lines)


def _table(name: str, header: Sequence[str], lines: Iterable[str]) -> Iterator[str]:
    """A heading that begins with # is that of a column of numbers."""
    headings = "".join(
        f"<th{' class=n' * text.startswith('#')}><button>{_text(text.lstrip('#'))}</button></th>"
        for text in header
    )
    rows = (f"<tr>{line}</tr>" for line in lines)
    if first := next(rows, ""):
        yield f'<div class="wide"><table id="{name}"><thead><tr>{headings}</tr></thead><tbody>'
        yield first
        yield from (f"\n{row}" for row in rows)
        yield "</tbody></table></div>\n"


def _number(value: float | None) -> str:
    shown = "" if value is None else marks(value)
    return f'<td class=n data-value="{shown}">{shown}</td>'


def _list(items: Iterable[str]) -> str:
    html = "".join(f"<li>{item}</li>" for item in items)
    return html and f"<ul>{html}</ul>"


def _names(rows: Sequence[Row]) -> str:
    links = ", ".join(map(_link, rows))
    folded = f"<details><summary>{_students_count(len(rows))}</summary>{links}</details>"
    return links if len(rows) <= _NAMED else folded


def _students_count(count: int) -> str:
    return f"{count} student{'s' * (count != 1)}"


def _link(row: Row) -> str:
    address = quote(f"{STUDENTS}/{folder_name(row.label)}/feedback.html")
    return f'<a href="{address}">{_text(row.label)}</a>' if row.digest else _text(row.label)


def _text(text: str) -> str:
    return escape(inert(text))
