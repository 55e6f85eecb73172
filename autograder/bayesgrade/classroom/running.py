"""A run of grade-class, step by step."""

import errno
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from copy import replace
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bayesgrade.classroom import pool, rows
from bayesgrade.classroom.class_page import class_page
from bayesgrade.classroom.grades import Graded, all_marks, changes_csv, grades_csv, moved
from bayesgrade.classroom.lms.download import Download
from bayesgrade.classroom.lms.gradebook import Gradebook, open_gradebook
from bayesgrade.classroom.lms.layouts import sort_download
from bayesgrade.classroom.lms.matching import ClassList, Student, class_list, match
from bayesgrade.classroom.lms.roster import read_roster
from bayesgrade.classroom.overrides import Entries, read_sheet, require_choices
from bayesgrade.classroom.rows import Row
from bayesgrade.classroom.store import GRADEBOOK, GRADES, PAGE, SHEET, Store
from bayesgrade.classroom.student_job import Job, Setting, job_marker, marker_version
from bayesgrade.errors import UserError
from bayesgrade.lookup import load_suite, secrets
from bayesgrade.progress import with_progress
from bayesgrade.reports.page import load_templates
from bayesgrade.suite import Suite
from bayesgrade.variants.selection import USUAL_NUMBERS
from bayesgrade.wording import counted


@dataclass(frozen=True)
class Options:
    roster: Path | None = None
    gradebook: Path | None = None
    column: str = ""
    out_of: float | None = None
    jobs: int = 0
    again: bool = False
    unconfined: bool = False


@contextmanager
def graded_class(
    location: Path, path: Path, output: Path, options: Options
) -> Iterator[tuple[str, Graded]]:
    """The download's layout, and the class.

    The run is recorded only on exit, so after a killed run the next lists the same changes.
    """
    suite, download, store = load_suite(location), Download(path), Store(output)
    given = [each for each in (options.roster, options.gradebook) if each]
    _check_places(path, output, given)
    known, gradebook = _class_list(suite, options)
    ids = {each.person.lms_id for each in known.listed}
    found = sort_download(download, download.tree([output, *given]), suite.wanted, ids)
    with _resumable(), store.opened(suite.name):
        sheet = read_sheet(output / SHEET, suite.questions)
        students = match(found.hand_ins, known, sheet.owners())
        entries, unused = sheet.entries(students)
        require_choices(students, entries, suite, output / SHEET)
        if extended := sheet.extended(students):
            store.write(SHEET, extended)
        if options.again:
            store.keep_results(())
        hidden = (*secrets(location), *(each.resolve() for each in (path, output, *given)))
        made = marker_version(suite, options.unconfined)
        setting = Setting(suite, download, store, hidden, options.unconfined, made)
        marked = _marked(setting, students, entries, options.jobs or pool.cores())

        pairs = [(each, marked[each.label]) for each in students]
        remarks = [
            f"{name} is in the download, and belongs to no student." for name in found.strays
        ] + unused
        if location.is_dir() and suite.key and suite.key.usual and suite.wanted.texts:
            remarks.append(USUAL_NUMBERS)
        remarks += _unused_late_rule(suite, students)
        remarks += _write_gradebook(store, gradebook, pairs)
        before, marks = store.last_marks(), all_marks(suite, list(marked.values()))
        changes, kept = [] if before is None else list(moved(before, marks)), ""
        if before is not None and changes:
            kept = store.keep_changes(changes_csv(before, marks))
        graded = Graded(suite, pairs, remarks, changes, kept)
        store.write(GRADES, grades_csv(graded))
        store.write(PAGE, (part.encode(errors="replace") for part in class_page(graded)))
        store.keep_students({row.label for row in marked.values() if row.digest})
        store.keep_results({row.digest for row in marked.values()})
        yield found.layout, graded
        store.finish(suite.name, marks)


def _check_places(download: Path, output: Path, given: Sequence[Path]) -> None:
    if not download.exists():
        raise UserError(f"{download}: there is no such file or folder")
    if download.resolve() == output.resolve():
        raise UserError(f"{output}: this is the download. Give -o a folder of its own")
    written = {(output / name).resolve() for name in (GRADES, GRADEBOOK, SHEET)}
    for path in given:
        if path.resolve() in written:
            raise UserError(f"{path}: grade-class writes this file. Keep your own somewhere else")


def _class_list(suite: Suite, options: Options) -> tuple[ClassList, Gradebook | None]:
    roster = read_roster(options.roster).people.values() if options.roster else ()
    if not options.gradebook:
        if options.column or options.out_of:
            raise UserError("--column and --out-of need --gradebook")
        return class_list({}, roster), None
    book = read_roster(options.gradebook, options.column)
    total = sum(each.marks for each in suite.questions)
    opened = open_gradebook(book, [suite.name, suite.title], total, options.column, options.out_of)
    return class_list(book.people, roster), opened


def _marked(
    setting: Setting, students: Sequence[Student], entries: Mapping[str, Entries], cores: int
) -> dict[str, Row]:
    marked = {}
    groups: dict[int, Job] = defaultdict(tuple)
    for each in students:
        own = entries.get(each.label, Entries())
        if each.work:
            groups[id(each.work)] += ((each, own),)
        else:
            marked[each.label] = rows.unmarked(each, own, "missing")
    load_templates()
    finished = pool.share(partial(job_marker, setting), groups.values(), cores)
    died = "The marking process was killed, perhaps because memory ran out. Run again."
    with closing(finished):
        for job, made in with_progress(finished, "Marking", "submissions", len(groups)):
            for row in made or [rows.unmarked(*member, "fault", died) for member in job]:
                marked[row.label] = replace(row, findings=rows.shared(row.findings))
    return marked


def _unused_late_rule(suite: Suite, students: Sequence[Student]) -> list[str]:
    assert suite.key
    course = suite.key.course
    attempts = [attempt for each in students if each.work for attempt in each.work.attempts]
    timed = any(attempt.submitted for attempt in attempts)
    flagged = any(each.late for each in attempts) or any(each.person.late for each in students)
    if not (course.late_per_day or course.no_late_work) or flagged or (timed and course.due):
        return []
    lacking = "the rules have no `due` date" if timed else "the download has no times or late flags"
    return [f"No late rule was applied to anyone, since {lacking}."]


def _write_gradebook(
    store: Store, gradebook: Gradebook | None, pairs: Sequence[tuple[Student, Row]]
) -> list[str]:
    """Only final scores go in, since an LMS may publish them at once. Returns its remarks."""
    if not gradebook:
        stale = f"{GRADEBOOK} is from an earlier run. Give --gradebook to bring it up to date."
        return [stale] if (store.folder / GRADEBOOK).exists() else []
    scores, remarks = {}, []
    for student, row in pairs:
        if row.status != "marked" or row.score is None or not student.listed:
            continue
        if (at := student.listed.row) is None:
            remarks.append(f"{row.label} is on the roster, but has no row in the gradebook.")
        elif gradebook.is_excused(at):
            remarks.append(
                f"{row.label} is excused in the gradebook, so their cell was not changed."
            )
        else:
            scores[at] = row.score
    store.write(GRADEBOOK, gradebook.filled(scores))
    if left := sum(row.status != "marked" and bool(each.work) for each, row in pairs):
        remarks.append(f"{GRADEBOOK} leaves out {counted(left, 'score')}, not final yet.")
    return remarks


@contextmanager
def _resumable() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise UserError(
            f"{error.filename or 'the output'}: the disk is full. What was marked is saved: "
            "free some space, and run the same command again."
        ) from None
