"""Matches the people in a download to the class list. An unclear match is reported, not guessed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import replace
from dataclasses import dataclass, fields
from typing import Literal

from bayesgrade.classroom.lms.people import (
    HandIn,
    Person,
    may_be_same,
    plain_id,
    run_together,
    words,
)
from bayesgrade.classroom.lms.spreadsheets import heading
from bayesgrade.wording import listed

NOBODY = "nobody"
"""What the sheet calls the owner of work that is to count for no one."""


@dataclass(frozen=True, slots=True)
class Listed:
    """Someone on the class list, with the position of their row in the gradebook."""

    person: Person
    row: int | None = None


@dataclass(frozen=True, slots=True)
class Student:
    """One row of the grades."""

    label: str
    person: Person
    work: HandIn | None = None
    listed: Listed | None = None
    doubt: Literal["", "ambiguous", "unlisted"] = ""
    why: str = ""
    """What is in doubt, about this work or about whether there is any."""
    candidates: tuple[Listed, ...] = ()


class ClassList:
    def __init__(self, listed: Sequence[Listed]) -> None:
        self.listed = listed
        self._index: dict[tuple[str, object], list[Listed]] = defaultdict(list)
        for each in listed:
            person, ids = each.person, each.person.ids()
            keys: set[tuple[str, object]] = {*ids.items(), ("group", words(person.group))}
            keys |= {("any", id) for kind, id in ids.items() if kind != "lms_id"}
            keys.add(("group", heading(person.group)))
            # Some sites put a username or a number beside the name.
            for beside in ("", person.username, person.number) if person.name else ():
                keys.add(("name", words(f"{person.name} {beside}")))
            keys |= {("name", (letters,)) for letters in run_together(person.name)}
            for key in keys:
                if key[1]:
                    self._index[key].append(each)

    def group(self, name: str) -> list[Listed]:
        return self._find("group", words(name)) or self._find("group", heading(name))

    def named(self, text: str) -> list[Listed]:
        """Those whom a folder's name or a typed cell may mean."""
        found = [e for part in text.split(" - ") for e in self._find("any", plain_id(part))]
        return list(dict.fromkeys(found + self._find("name", words(text))))

    def candidates(self, person: Person) -> list[Listed]:
        ids = person.ids()
        if found := [each for key in ids.items() for each in self._find(*key)]:
            return list(dict.fromkeys(found))
        # Someone with the same name but another id is another person.
        return [e for e in self.named(person.name) if not e.person.ids().keys() & ids.keys()]

    def with_id(self, text: str) -> list[Listed]:
        return self.named(text) or self._find("lms_id", plain_id(text))

    def _find(self, kind: str, key: object) -> list[Listed]:
        return self._index.get((kind, key), [])


def class_list(gradebook: Mapping[int, Person], roster: Iterable[Person]) -> ClassList:
    """The roster adds what the gradebook lacks, such as names, addresses and groups."""
    book = ClassList([Listed(person, at) for at, person in gradebook.items()])
    pairs = [(person, book.candidates(person)) for person in dict.fromkeys(roster)]
    claims = Counter(each for _, found in pairs for each in found)
    known, others = {each: each for each in book.listed}, []
    for person, found in pairs:
        if len(found) == 1 and claims[found[0]] == 1:
            known[found[0]] = replace(found[0], person=_merged(found[0].person, person))
        else:
            others.append(Listed(person))
    return ClassList([*known.values(), *others])


def match(hand_ins: Iterable[HandIn], known: ClassList, told: Mapping[str, str]) -> list[Student]:
    """`told` has the owners that the sheet gives, by the `plain_id` of each label."""
    students = [each for work in hand_ins for each in _owners(work, known, told)]
    claims = defaultdict(list)
    for student in students:
        claims[student.listed or plain_id(student.person.email) or id(student)].append(student)
    students = [_unless_contested(each, rivals) for rivals in claims.values() for each in rivals]
    placed = {each.listed for each in students}
    absent = [each for each in known.listed if each not in placed]
    maybe = {
        candidate: f"{each.label} may be this student's work."
        for each in students
        for candidate in each.candidates
    }
    students += [Student(e.person.label, e.person, None, e, why=maybe.get(e, "")) for e in absent]
    return sorted(_told_apart(students), key=lambda e: (not e.work, e.label.casefold(), e.label))


def _owners(work: HandIn, known: ClassList, told: Mapping[str, str]) -> Iterator[Student]:
    for person in work.people or (Person(),):
        label = person.label if person.email or person.number else work.label
        said = told.get(plain_id(label)) or told.get(plain_id(f"{label} ({work.label})"))
        if said and said.casefold() == NOBODY:
            yield Student(label, person, work, None, "unlisted", "The sheet's `owner` is nobody.")
        elif said:
            yield from _as_told(Student(label, person, work), said, known)
        elif not person.label:
            yield Student(
                label, person, work, None, "ambiguous", "The download does not say whose this is."
            )
        elif members := [] if person.email else known.group(person.name):
            yield from (Student(e.person.label, e.person, work, e) for e in members)
        elif known.listed:
            yield _one_of(Student(label, person, work), known.candidates(person), person.name)
        else:
            yield Student(label, person, work)


def _as_told(student: Student, said: str, known: ClassList) -> Iterator[Student]:
    names = [name.strip() for name in said.split(";") if name.strip()]
    for name in names:
        person = Person(email=name) if "@" in name else Person(number=name)
        each = replace(student, label=student.label if len(names) == 1 else name, person=person)
        if known.listed:
            yield _one_of(replace(each, person=Person()), known.with_id(name), name)
        else:
            yield replace(each, person=replace(person, name=student.person.name))


def _one_of(student: Student, found: Sequence[Listed], name: str) -> Student:
    if len(found) == 1 and student.person.lms_id and not may_be_same(found[0].person.name, name):
        # Canvas gives a group's work the id of one member, and Moodle an id that anyone may have.
        why = f"This has the id of {found[0].person.name}, but another name. Is it a group's work?"
        return replace(student, doubt="ambiguous", why=why, candidates=tuple(found))
    if len(found) == 1:
        return replace(student, person=_merged(found[0].person, student.person), listed=found[0])
    if not found:
        why = f"{name or student.label} is not on the class list."
        return replace(student, doubt="unlisted", why=why)
    choices = listed((each.person.label for each in found), "or")
    why = f"This may be the work of {choices}."
    return replace(student, doubt="ambiguous", why=why, candidates=tuple(found))


def _unless_contested(student: Student, rivals: Sequence[Student]) -> Student:
    if len(rivals) == 1 or student.doubt:
        return student
    if len(rivals := [each for each in rivals if not each.doubt]) == 1:
        return student
    works = listed(each.work.label for each in rivals if each.work)
    why = f"{works} each seem to be the work of {student.person.label}."
    candidates = (student.listed,) if student.listed else ()
    return replace(student, listed=None, doubt="ambiguous", why=why, candidates=candidates)


def _told_apart(students: Sequence[Student]) -> Iterator[Student]:
    counts = Counter(plain_id(each.label) for each in students)
    used: set[str] = set()
    for each in students:
        label = each.label
        if counts[plain_id(label)] > 1 and not (each.work and each.work.label == label):
            label += f" ({each.work.label if each.work else 'no work'})"
        while label in used:
            label += "+"
        used.add(label)
        yield replace(each, label=label)


def _merged(first: Person, second: Person) -> Person:
    names = [field.name for field in fields(Person)]
    return Person(**{name: getattr(first, name) or getattr(second, name) for name in names})
