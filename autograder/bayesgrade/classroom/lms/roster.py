"""The class list, from a roster or from a gradebook export."""

import re
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from bayesgrade.classroom.lms.people import Person
from bayesgrade.classroom.lms.spreadsheets import Spreadsheet, heading, read_spreadsheet

_HEADINGS = {
    "name": ("name", "fullname", "student", "studentname"),
    "first": ("firstname", "givenname", "givennames", "forename", "first"),
    "last": ("lastname", "surname", "familyname", "last"),
    "email": ("email", "emailaddress", "studentemail", "mail"),
    "number": (
        *("orgdefinedid", "sisuserid", "sid", "studentid", "studentnumber", "studentno"),
        *("idnumber", "number", "id"),
    ),
    "username": ("username", "sisloginid", "loginid", "login", "userid", "netid"),
    "lms_id": ("identifier", "canvasuserid", "canvasid"),
    "group": ("group", "groupname", "team"),
    "status": ("status",),
}
_FIELDS = {text: field for field, texts in _HEADINGS.items() for text in texts}
_EXPECTED = "a heading such as Name, Email, Username, Student ID, OrgDefinedId or Identifier"
_NOBODY = ("", "pointspossible", "total", "average", "mean")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_SECONDS = {"sec": 1, "min": 60, "hour": 3600, "day": 86_400, "year": 365 * 86_400}
_SPAN = re.compile(rf"\b(\d{{1,3}}) ({'|'.join(_SECONDS)})s? ")
_LATE = re.compile(rf"(?:{_SPAN.pattern}){{0,2}}\blate\b")


@dataclass(frozen=True)
class Roster:
    sheet: Spreadsheet
    people: dict[int, Person]
    """By the position of their row."""


def read_roster(path: Path, grade_column: str = "") -> Roster:
    """`grade_column` finds the header of a Moodle worksheet in another language."""

    def known(text: str) -> bool:
        return bool(text) and (heading(text) in _FIELDS or text == grade_column)

    sheet = read_spreadsheet(path, known, _EXPECTED)
    places = _places([heading(text) for text in sheet.header])
    if grade_column and _is_translated_worksheet(sheet, places):
        places |= {"lms_id": 0, "name": 1}
    people = {}
    for at, cells in sheet.records():
        given = {field: cells[place] for field, place in places.items()}
        if rounded := next(filter(_ROUNDED.fullmatch, given.values()), None):
            problem = f"a spreadsheet has rounded an id to {rounded}. Export the file again"
            raise sheet.error(at, problem)
        person = _person(given)
        if heading(person.label) not in _NOBODY:
            people[at] = person
    if not people:
        raise sheet.error(sheet.top, "no student is listed below this header")
    return Roster(sheet, people)


def _places(headings: list[str]) -> dict[str, int]:
    places = {}
    for field, texts in _HEADINGS.items():
        if found := [headings.index(text) for text in texts if text in headings]:
            places[field] = found[0]
    if "id" in headings and {"section", "sisuserid", "sisloginid"}.intersection(headings):
        # Canvas calls its own id `ID`, where a registrar means the student's number.
        places["lms_id"] = headings.index("id")
        if places["number"] == places["lms_id"]:
            del places["number"]
    return places


def _is_translated_worksheet(sheet: Spreadsheet, places: dict[str, int]) -> bool:
    """Moodle's begins with its word for `Participant` and a number, and then the name."""
    if len(sheet.header) < 3 or places.keys() & {"name", "last", "lms_id", "username"}:
        return False
    return all(re.fullmatch(r"\D{3,}\d+", cells[0]) for _, cells in sheet.records())


def _person(given: dict[str, str]) -> Person:
    parts = (given.get("first", ""), given.get("last", ""))
    lms_id = re.search(r"\d+", given.get("lms_id", ""))
    late = _LATE.search(given.get("status", "").lower())
    spans = _SPAN.findall(late[0]) if late else []
    return Person(
        " ".join(parts).strip() if all(parts) else given.get("name") or "".join(parts),
        given.get("email", ""),
        re.sub(r"(?<=\d)[.,]0+$", "", given.get("number", "").removeprefix("#")),
        given.get("username", "").removeprefix("#"),
        lms_id[0] if lms_id else "",
        given.get("group", ""),
        bool(late),
        timedelta(seconds=sum(int(count) * _SECONDS[unit] for count, unit in spans)),
    )
