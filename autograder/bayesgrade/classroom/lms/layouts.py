"""Recognises a download by its names, and sorts its files into each student's attempts."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from copy import replace
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from bayesgrade.classroom.lms.download import Download, Stored, Tree, flattened
from bayesgrade.classroom.lms.people import Attempt, HandIn, Person
from bayesgrade.errors import UserError
from bayesgrade.intake import names
from bayesgrade.intake.submission import Wanted
lazy from bayesgrade.classroom.lms.gradescope_export import read_export

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_BRIGHTSPACE_IDS = re.compile(r"(?P<id>\d+)-\d+ - ")
_BRIGHTSPACE = re.compile(
    _BRIGHTSPACE_IDS.pattern + r"(?P<name>.+?) ?- "
    r"(?P<date>[^\W\d]+\.? \d\d?|\d\d? [^\W\d]+\.?),? (?P<year>\d{4}),? "
    r"(?P<hour>\d\d?)[:_]?(?P<minute>\d\d)(?:\s?(?P<half>[AP])\.?M\.?)?(?: - (?P<file>.+))?",
    re.IGNORECASE,
)
_MOODLE = re.compile(
    r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_(?P<file>.*))?"
)
_CANVAS_IDS = re.compile(
    r"(?:^|_)(?=(?P<late>LATE_)?(?P<id>\d+|anon_[^\W_]+)_"
    r"(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<entry>text\.html|link\.html)$))"
)
_METADATA = "submission_metadata.yml"
_NOT_WORK = (".csv", ".tsv", ".xls", ".xlsx", ".ods", ".html", ".json", ".yml", ".toml", ".log")


@dataclass(frozen=True)
class Sorted:
    layout: str
    hand_ins: tuple[HandIn, ...]
    strays: tuple[str, ...]
    """What belongs to no student."""


@dataclass(frozen=True)
class _Piece:
    """What one name at the top of the download stands for."""

    owner: str
    label: str
    person: Person
    attempt: Attempt


def sort_download(download: Download, tree: Tree, wanted: Wanted, ids: Collection[str]) -> Sorted:
    """`ids` are the LMS ids on the roster, which settle a name that can be read in two ways."""
    tree, around = _unwrapped(tree, wanted)
    if _METADATA in tree:
        hand_ins, strays = read_export(download, tree, _METADATA)
        return Sorted("a Gradescope export", tuple(hand_ins), (*around, *strays))
    layout, pieces = _recognised(tree, wanted, ids)
    if not pieces:
        single = " For one submission, use `bayesgrade grade`." if tree else ""
        raise UserError(f"{download.path}: no student's work was found in this download.{single}")
    left = [name for name in sorted(tree) if name not in pieces]
    return Sorted(layout, tuple(_gathered(pieces.values())), (*around, *left))


def _recognised(tree: Tree, wanted: Wanted, ids: Collection[str]) -> tuple[str, dict[str, _Piece]]:
    work = [name for name in tree if not name.lower().endswith(_NOT_WORK)]
    for layout, pieces in (
        ("a Moodle download", _each(tree, _moodle)),
        ("a Brightspace download", _each(tree, _brightspace)),
        ("a Canvas download", _canvas(tree, wanted, ids)),
    ):
        if pieces and 2 * len(pieces) >= len(work):
            return layout, pieces
    return "a folder or file for each student", _each(tree, partial(_plain, wanted=wanted))


def _unwrapped(tree: Tree, wanted: Wanted) -> tuple[Tree, list[str]]:
    """Without the folders that zipping or unzipping put around the class, and what lay beside."""
    around: list[str] = []
    while _METADATA not in tree:
        work = [name for name in tree if _may_be_work(name, tree[name])]
        if len(work) != 1 or isinstance(inner := tree[work[0]], Stored):
            break
        own = _BRIGHTSPACE_IDS.match(work[0]) or _MOODLE.fullmatch(work[0])
        plain = len(inner) < 2 and all(isinstance(item, Stored) for item in inner.values())
        if own or _wanted_names(wanted) & inner.keys():
            break
        if plain and not any(_is_of_an_lms(name) for name in inner):
            break
        around += [name for name in tree if name not in work]
        tree = inner
    return tree, around


def _is_of_an_lms(name: str) -> bool:
    return bool(_BRIGHTSPACE_IDS.match(name) or _MOODLE.fullmatch(name) or _canvas_readings(name))


def _may_be_work(name: str, item: Tree | Stored) -> bool:
    lower = name.lower()
    return isinstance(item, dict) or not (lower.endswith(_NOT_WORK) or lower.startswith("readme"))


def _wanted_names(wanted: Wanted) -> set[str]:
    return {f"{wanted.module}.py", f"{wanted.module}.ipynb", "run.sh", *wanted.texts}


def _each(tree: Tree, read: Callable[[str, Tree | Stored], _Piece | None]) -> dict[str, _Piece]:
    return {name: piece for name, item in sorted(tree.items()) if (piece := read(name, item))}


def _gathered(pieces: Iterable[_Piece]) -> Iterator[HandIn]:
    owners: dict[str, list[_Piece]] = {}
    for piece in pieces:
        owners.setdefault(piece.owner, []).append(piece)
    for own in owners.values():
        attempts: dict[datetime, Attempt] = {}
        for attempt in (piece.attempt for piece in own):
            when = attempt.submitted or datetime.min
            so_far = attempts.get(when, Attempt({}))
            files = dict(so_far.files)
            for name, stored in attempt.files.items():
                while name in files:
                    name = f"again/{name}"
                files[name] = stored
            attempts[when] = replace(attempt, files=files, late=attempt.late or so_far.late)
        yield HandIn(own[0].label, tuple(attempts[at] for at in sorted(attempts)), (own[0].person,))


def _plain(name: str, item: Tree | Stored, wanted: Wanted) -> _Piece | None:
    if not _may_be_work(name, item) or name in _wanted_names(wanted):
        return None
    label, file = name, name
    if isinstance(item, Stored):
        label, suffix = os.path.splitext(name)
        # The file has to be named after its owner, so its name must cost no marks.
        fitting = [each for each in _wanted_names(wanted) if each.endswith(suffix.lower())]
        if len(fitting) == 1 and (wanted.module or suffix.lower() not in (".py", ".ipynb")):
            file = fitting[0]
    who = Person(email=label) if "@" in label and " " not in label else Person(label)
    return _Piece(label, label, who, Attempt(flattened(file, item)))


def _brightspace(name: str, item: Tree | Stored) -> _Piece | None:
    if not (found := _BRIGHTSPACE.fullmatch(name)):
        return None
    label, who = f"{found['name']} ({found['id']})", Person(found["name"])
    with suppress(ValueError):
        day, month = sorted(found["date"].lower().split())
        hour = int(found["hour"])
        if half := found["half"]:
            hour = hour % 12 + 12 * (half.upper() == "P")
        date = int(found["year"]), _MONTHS.index(month[:3]) + 1, int(day)
        when = datetime(*date, hour, int(found["minute"]))
        return _Piece(found["id"], label, who, Attempt(_files(found["file"], name, item), when))
    raise UserError(
        f"{name}: this date cannot be read. Set Brightspace to English, and download again"
    )


def _moodle(name: str, item: Tree | Stored) -> _Piece | None:
    if not (found := _MOODLE.fullmatch(name)):
        return None
    # A group's id may be the same number as a participant's.
    label = f"{found['name']} ({found['id']})"
    who = Person(found["name"], lms_id=found["id"])
    return _Piece(label, label, who, Attempt(_files(found["file"], name, item)))


def _files(file: str | None, name: str, item: Tree | Stored) -> dict[str, Stored]:
    return flattened(file or name, item)


def _canvas(tree: Tree, wanted: Wanted, ids: Collection[str]) -> dict[str, _Piece]:
    """Both a group's name and a file's may hold numbers, so a name may have several readings."""
    readings = {name: _canvas_readings(name) for name in sorted(tree)}
    certain = [each[0] for each in readings.values() if len(each) == 1]
    known = {*ids, *(found["id"] for found in certain)}
    usual = Counter(map(_digits, certain))
    pieces = {}
    for name, possible in readings.items():
        possible = [found for found in possible if found["id"] in known] or possible
        possible = [found for found in possible if _digits(found) in usual] or possible
        if len(possible) == 1 and isinstance(item := tree[name], Stored):
            found = possible[0]
            owner, file = name[: found.start()], found["file"] or found["entry"]
            # Canvas adds -1 to the name of a file that is handed in again.
            first = names.original_stem(file) + names.suffix_of(file)
            files = {first if first in _wanted_names(wanted) else file: item}
            label = f"{owner} ({found['id']})" if owner else found["id"]
            who, attempt = (
                Person(owner, lms_id=found["id"]),
                Attempt(files, None, bool(found["late"])),
            )
            pieces[name] = _Piece(found["id"], label, who, attempt)
    return pieces


def _canvas_readings(name: str) -> list[re.Match[str]]:
    readings = []
    for found in _CANVAS_IDS.finditer(name):
        owner = name[: found.start()]
        anonymous = found["id"].startswith("anon_")
        if re.fullmatch(r"\w*", owner) and owner == owner.lower() and not (anonymous and owner):
            readings.append(found)
    return [found for found in readings if found["late"] or found["id"][0] == "a"][:1] or readings


def _digits(found: re.Match[str]) -> tuple[int, int]:
    return len(found["id"]), len(found["attachment"] or "")
