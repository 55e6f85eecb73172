"""What a student is told about a network: at once, and when it has been marked."""

from collections.abc import Mapping, Sequence
from math import isnan

from bayesgrade.intake.names import listed
from bayesgrade.intake.submission import Text
from bayesgrade.questions.network.marks import VariableCheck
from bayesgrade.questions.network.reading import Asked
from bayesgrade.questions.network.tables import Row, TableCheck
from bayesgrade.result import Excerpt, Grid, Note
from bayesgrade.wording import counted
from bayeskit.netfile import NetworkError
from bayeskit.netfile.blocks import split_lines
from bayeskit.network import Node
from bayeskit.text.names import true_state

MOST_NOTES = 8
MOST_ERRORS = 100
MOST_ROWS = 16


def reading_notes(errors: Sequence[NetworkError], text: Text) -> list[Note]:
    """Each error. The first few are shown beside their lines."""
    lines = split_lines(text.text) if errors else []
    notes = []
    for at, error in enumerate(errors[:MOST_ERRORS]):
        cause = clipped(error.cause, 500)
        if 0 < error.line <= len(lines):
            excerpt = _excerpt(text.path, lines, error.line, error.line - 2, error.line + 1)
            shown = (excerpt,) if at < MOST_NOTES else ()
            notes.append(Note(f"{text.path}, line {error.line}: {cause}", exhibits=shown))
        else:
            notes.append(Note(f"{text.path}: {cause}"))
    if len(errors) > MOST_ERRORS:
        notes.append(Note(f"There are {len(errors) - MOST_ERRORS} more like these."))
    return notes


def unsettled_lines(errors: Sequence[NetworkError], text: Text) -> tuple[Excerpt, ...]:
    """For a person to read: the lines around each error, out to the nearest empty lines."""
    lines = split_lines(text.text) if errors else []
    excerpts: list[Excerpt] = []
    last = 0
    for line in sorted({min(max(error.line, 1), len(lines)) for error in errors}):
        if line > last and len(excerpts) < MOST_ERRORS:
            first, floor, last = line, max(last + 1, line - MOST_ROWS), line
            while first > floor and lines[first - 2].strip():
                first -= 1
            while last < min(len(lines), line + 2 * MOST_ROWS) and lines[last].strip():
                last += 1
            excerpts.append(_excerpt(text.path, lines, line, first, last))
    return tuple(excerpts)


def _excerpt(path: str, lines: Sequence[str], marked: int, first: int, last: int) -> Excerpt:
    first = max(first, 1)
    return Excerpt(
        tuple(clipped(line, 120) for line in lines[first - 1 : last]), first, marked, path
    )


def marks_note(findings: Mapping[str, VariableCheck], asked: Mapping[str, Asked]) -> Note:
    rows: list[tuple[str, ...]] = []
    marked = []
    for name, each in asked.items():
        if each.parents or each.table:
            finding = findings[name]
            pairs = (float(finding.parents_right), each.parents), (finding.share, each.table)
            cells = [f"{_mark(share * out)}/{_mark(out)}" if out else "-" for share, out in pairs]
            marked += [(len(rows), at) for at, (got, out) in enumerate(pairs, 1) if out and got < 1]
            rows.append((name, *cells))
    wrong = list(dict.fromkeys(rows[row][0] for row, _ in marked))
    grid = Grid(("Variable", "Parents", "Table"), tuple(rows), tuple(marked))
    return Note(f"Marks were lost on {listed(wrong)}.", "marks", (grid,))


def arcs_note(findings: Mapping[str, VariableCheck], model: Mapping[str, Node]) -> list[Note]:
    """The missing, extra and reversed arcs of the variables whose parents lost marks."""
    missing, extra = [], []
    for name, finding in findings.items():
        if finding.parents is not None and not finding.parents_right:
            missing += [(each, name) for each in model[name].parents if each not in finding.parents]
            extra += [(each, name) for each in finding.parents if each not in model[name].parents]
    rows = [(arc, "reversed" if arc[::-1] in missing else "extra") for arc in extra]
    rows += [(arc, "missing") for arc in missing if arc[::-1] not in extra]
    if not rows:
        return []
    counts = [
        (sum(fault == each for _, fault in rows), each) for each in ("missing", "extra", "reversed")
    ]
    summary = listed([counted(count, f"{each} arc") for count, each in counts if count])
    shown = tuple((" -> ".join(clipped(end, 40) for end in arc), fault) for arc, fault in rows[:40])
    return [Note(f"Your network has {summary}.", "expected", (Grid(("Arc", "Problem"), shown),))]


def table_note(check: TableCheck, finding: VariableCheck, figures: int) -> Note:
    """The expected table beside the student's, with the rows that differ marked."""
    node, digits = check.expected, figures + 1
    wrong = [row for row in check.rows if not row.right]
    rows = check.rows if len(check.rows) <= MOST_ROWS else wrong[:MOST_ROWS]
    shown = list(range(len(node.states) or 1))
    # The chance of true is enough to show, unless the fault is in the other column.
    if (true := true_state(node.states)) is not None and all(
        _write_row(row.given, [true], digits) != _write_row(row.expected, [true], digits)
        for row in wrong
    ):
        shown = [true]
    names = [f"P({node.name}={node.states[at]})" if node.states else node.name for at in shown]
    marked = tuple((at, len(node.parents)) for at, row in enumerate(rows) if not row.right)
    cells = tuple(
        (
            *row.setting,
            _write_row(row.given, shown, digits),
            _write_row(row.expected, shown, digits),
        )
        for row in rows
    )
    grid = Grid((*node.parents, "Yours", "Expected"), cells, marked, ", ".join(names))
    first = wrong[0]
    where = ", ".join(map("=".join, zip(node.parents, first.setting, strict=True)))
    subject = f"{node.name}'s table"
    if finding.derived:
        subject = f"The table that your network implies for {node.name}"
    elif set(finding.parents or ()) != set(node.parents):
        subject += ", with the parents that you gave it,"
    place = f" at {where}" if where else ""
    count = f" in {len(wrong)} of {len(check.rows)} rows, first" if len(wrong) > 1 else ""
    yours, expected = (_write_row(row, shown, digits) for row in (first.given, first.expected))
    text = f"{subject} is wrong{count}{place}: you have {yours}, expected {expected}."
    return Note(text, "expected", (grid,))


def other_numbers(file: str, version: str) -> tuple[Note, str]:
    """For the student and for staff, about tables that hold other numbers than the student's."""
    note = Note(
        f"Many numbers in {file} do not fit your handout, so later answers are marked only against "
        "the right network. If your handout has these numbers, tell the course staff.",
        "expected",
    )
    found = f"The tables in {file} are those of {version}."
    if not version:
        found = (
            f"Most numbers in {file} are not this student's. "
            "They may come from another term or build, or be made up."
        )
    return note, f"{found} They earn no follow-through."


def perhaps_copied(file: str, version: str) -> str:
    return (
        f"The tables in {file} are those of {version}. One slip would give the same tables, "
        "so they keep their follow-through."
    )


def _write_row(row: Row | None, shown: Sequence[int], digits: int) -> str:
    if row is None:
        return "no such case"
    if isnan(row[0]):
        return "no row that can be read"
    values = (row[at] for at in shown)
    numbers = ", ".join(f"{x:.{max(digits, 6) if abs(x) > 1 else digits}g}" for x in values)
    return f"({numbers})" if len(shown) > 1 else numbers


def _mark(marks: float) -> str:
    return f"{round(marks, 2):g}"


def clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 3]}..."
