"""The figures on the page about a whole class, for staff. class_page.html lays them out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import mean, median
from urllib.parse import quote

from bayesgrade.classroom.copies import ENOUGH
from bayesgrade.classroom.grades import Graded
from bayesgrade.classroom.rows import Finding, Row
from bayesgrade.classroom.store import SHEET, STUDENTS, folder_name
from bayesgrade.reports.outline import marks
from bayesgrade.reports.templates import template
from bayesgrade.reports.terminal import inert_lines
from bayesgrade.wording import counted

_BINS = 10


@dataclass(frozen=True)
class _Bar:
    label: str
    count: int
    height: float
    """As a share of the tallest bar."""


@dataclass(frozen=True)
class _QuestionMarks:
    id: str
    marks: float
    mean: float
    marked: int
    full: int
    zero: int


@dataclass(frozen=True)
class _Group:
    """The students who made one mistake."""

    key: str
    text: str
    questions: list[str]
    students: list[Row]


def class_page(graded: Graded) -> Iterator[str]:
    """The page in parts, so that a large one is never all in memory."""
    rows = [row for _, row in graded.students]
    parts = template("classroom/class_page.html").generate(
        title=f"{graded.suite.title}: the class",
        graded=graded,
        overview=overview(rows, graded.total),
        bars=_histogram(rows, graded.total),
        pending=[row for row in rows if row.status == "pending"],
        missing=[row for row in rows if row.status == "missing"],
        flagged=[row for row in rows if row.attention],
        questions=list(_question_marks(graded, rows)),
        mistakes=_groups(rows, known=True),
        clusters=[
            group
            for group in _groups(rows, known=False)
            if len({row.work for row in group.students}) > 1
        ],
        copies=sorted((row for row in rows if row.copied >= ENOUGH), key=lambda row: -row.copied),
        ids=[each.id for each in graded.suite.questions],
        show_names=any(each.person.name not in row.label for each, row in graded.students),
        sheet=SHEET,
        marks=marks,
        feedback_url=_feedback_url,
    )
    return map(inert_lines, parts)


def overview(rows: Sequence[Row], total: float) -> str:
    """How many students have each status, and the average score."""
    counts = Counter(row.status for row in rows)
    statuses = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    text = f"{counted(len(rows), 'student')}: {statuses}."
    if scores := [row.score for row in rows if row.score is not None]:
        so_far = " so far" if "pending" in counts else ""
        averages = f"Mean {marks(mean(scores))} and median {marks(median(scores))}"
        text += f" {averages}{so_far}, out of {marks(total)}."
    return text


def _histogram(rows: Sequence[Row], total: float) -> list[_Bar]:
    scores = [row.score for row in rows if row.score is not None]
    if not (scores and total):
        return []
    counts = Counter(min(_BINS - 1, int(round(score / total * _BINS, 6))) for score in scores)
    *starts, last = (marks(total * at / _BINS) for at in range(_BINS))
    labels = [*(f"{start}+" for start in starts), f"{last}–{marks(total)}"]
    tallest = max(counts.values())
    return [_Bar(label, counts[at], counts[at] / tallest) for at, label in enumerate(labels)]


def _question_marks(graded: Graded, rows: Sequence[Row]) -> Iterator[_QuestionMarks]:
    for at, question in enumerate(graded.suite.questions):
        given = [mark for row in rows if row.marks and (mark := row.marks[at]) is not None]
        if given and question.marks:
            full = sum(mark >= question.marks for mark in given)
            yield _QuestionMarks(
                question.id, question.marks, mean(given), len(given), full, given.count(0)
            )


def _groups(rows: Sequence[Row], known: bool) -> list[_Group]:
    """The largest first. A known mistake has one group, even if it is in several questions."""
    found = defaultdict(list)
    for row in rows:
        for finding in row.findings:
            if finding.known == known:
                found[finding.key, "" if known else finding.question].append((row, finding))
    return sorted(map(_group, found.values()), key=lambda group: -len(group.students))


def _group(found: Sequence[tuple[Row, Finding]]) -> _Group:
    texts = Counter(finding.text for _, finding in found if finding.text)
    return _Group(
        found[0][1].key,
        max(texts, key=lambda text: texts[text], default=""),
        list(dict.fromkeys(finding.question for _, finding in found)),
        list({row.label: row for row, _ in found}.values()),
    )


def _feedback_url(row: Row) -> str:
    return quote(f"{STUDENTS}/{folder_name(row.label)}/feedback.html")
