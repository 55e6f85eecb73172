"""`[regrade]`: other answers to accept for a flawed question, or its marks for everyone.

It is compiled after the questions and changes none of them. So the kit, the handout and the
numbers that are drawn are the same with it and without it.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from copy import replace
from dataclasses import dataclass
from typing import Any

from bayesgrade import records
from bayesgrade.authoring.parameters import ParameterError, each_string, fill_settings
from bayesgrade.authoring.parts import Part
from bayesgrade.authoring.schema import Assignment, RegradeEntry, regrade_error
from bayesgrade.authoring.source import Borrowed, Source
from bayesgrade.errors import UserError
from bayesgrade.marking import read_as
from bayesgrade.questions.answers import FILE as ANSWERS
from bayesgrade.questions.kind import is_marked_by_person, load
from bayesgrade.questions.regrades import Accepted, Regrade, with_regrade
from bayesgrade.suite import Suite
from bayeskit.text.names import nearest

type CompileTable = Callable[[str, dict[str, Any], Source], list[Part]]

_FIXED = ("kind", "marks", "title", "show", "file")
"""Students have already answered, so an accepted answer cannot change these."""
_USE_SETTINGS = 'Give the settings to replace instead, as in accept = [{ ask = "P(A | B)" }]'


@dataclass(frozen=True)
class Regraded:
    stored: Regrade
    said: tuple[str, ...]
    """For the key."""


class _Refused(Exception):
    """Why an entry of `[regrade]` cannot be used."""


def compile_regrades(
    assignment: Assignment,
    source: Source,
    entries: Mapping[str, Sequence[Part]],
    suite: Suite,
    compile_table: CompileTable,
) -> dict[str, Regraded]:
    """By question. The id of a table that gives several questions stands for all of them."""
    found: dict[str, Regraded] = {}
    for id, wanted in assignment.regrade.items():
        try:
            entry, parts = _find(id, entries)
            if wanted.everyone and wanted.accept:
                raise _Refused("set either accept or everyone, not both")
            for part in parts:
                if part.question.id in found:
                    raise _Refused(f"{part.question.id} has two entries under [regrade]. Keep one")
            others = _Others(entry, assignment.questions[entry], entries, source, compile_table)
            found |= _regraded(wanted, parts, others, suite)
        except ParameterError as error:
            raise regrade_error(source, id, source.explain(error)) from None
        except _Refused as cause:
            raise regrade_error(source, id, str(cause)) from None
    return found


def with_regrades(suite: Suite, regrades: Mapping[str, Regraded]) -> Suite:
    questions = tuple(
        with_regrade(each, regrades[each.id].stored) if each.id in regrades else each
        for each in suite.questions
    )
    return replace(suite, questions=questions)


@dataclass(frozen=True)
class _Others:
    """Compiles one table under `[questions]` with other settings."""

    id: str
    table: dict[str, Any]
    entries: Mapping[str, Sequence[Part]]
    source: Source
    compile_table: CompileTable

    def compile(self, settings: dict[str, Any]) -> dict[str, Part]:
        for name in _FIXED:
            if name in settings:
                raise _Refused(f"accept cannot change {name}, since students have already answered")
        source, ids, texts = self.source, list(self.entries), list[str]()
        earlier = [part for id in ids[: ids.index(self.id)] for part in self.entries[id]]
        each_string(settings, texts.append)
        # An included question looks for files in its own folder, unless they are listed here.
        own = {
            name: Borrowed(source.path(name), {}) for name in source.files_named(" ".join(texts))
        }
        scratch = replace(
            source,
            parts={part.question.id: part for part in earlier},
            networks=dict(source.networks),
            readers={},
            borrowed=own | source.borrowed,
        )
        try:
            parts = self.compile_table(self.id, self.table | settings, scratch)
        except UserError as error:
            cause = re.sub(r"^.*?\.toml:\d+: question \S+: ", "", str(error))
            raise _Refused(f"with {_written(settings)}: {cause}") from None
        if _outline(parts) != _outline(self.entries[self.id]):
            raise _Refused(f"{_written(settings)} changes the marks, which accept cannot do")
        return {part.question.id: part for part in parts}


def _find(id: str, entries: Mapping[str, Sequence[Part]]) -> tuple[str, Sequence[Part]]:
    if id in entries:
        return id, entries[id]
    known = {part.question.id: (entry, [part]) for entry in entries for part in entries[entry]}
    if id not in known:
        ids = ", ".join(known)
        raise _Refused(f"there is no question {id}.{nearest(id, known)} There are: {ids}")
    return known[id]


def _regraded(
    wanted: RegradeEntry, parts: Sequence[Part], others: _Others, suite: Suite
) -> dict[str, Regraded]:
    if wanted.everyone:
        everyone = Regraded(Regrade(everyone=True), ("Regrade: everyone gets full marks.",))
        return {part.question.id: everyone for part in parts}
    if wanted.accept and any(is_marked_by_person(part.question) for part in parts):
        raise _Refused("a person marks this question, so only everyone = true applies to it")
    accepted: dict[str, list[tuple[Accepted, str]]] = {}
    for each in fill_settings(wanted.accept, others.source.values):
        if isinstance(each, dict):
            compiled = others.compile(each)
            made = {
                p.question.id: _by_settings(p, compiled[p.question.id], each, suite) for p in parts
            }
        else:
            text = ("yes" if each else "no") if isinstance(each, bool) else str(each)
            made = {p.question.id: _by_text(p, text, suite) for p in parts if p.answer is not None}
            if not made:
                raise _Refused(f"this question is not answered in {ANSWERS}. {_USE_SETTINGS}")
        for id, one in made.items():
            accepted.setdefault(id, []).append(one)
    return {
        id: Regraded(Regrade(False, tuple(one for one, _ in made)), tuple(said for _, said in made))
        for id, made in accepted.items()
    }


def _by_settings(
    part: Part, other: Part, settings: dict[str, Any], suite: Suite
) -> tuple[Accepted, str]:
    question, said = other.question, f"Regrade: the answer for {_written(settings)} is accepted too"
    if part.answer is not None:
        line = f"{question.id}: {part.answer}"
        practice, reading = read_as(suite, question, line)
        if practice.needs_work or reading != read_as(suite, part.question, line)[1]:
            raise _Refused(
                f"with {_written(settings)}, answers to the question as it was set would not be "
                "read in the same way. Keep the same labels and options"
            )
        said += f": {_on_one_line(other.answer or '')}"
    return Accepted(question.public, question.key), f"{said}."


def _by_text(part: Part, text: str, suite: Suite) -> tuple[Accepted, str]:
    question, loaded = part.question, load(part.question)
    practice, reading = read_as(suite, question, f"{question.id}: {text}")
    if practice.needs_work:
        why = " ".join(note.text for note in practice.notes)
        why = re.sub(rf"^{re.escape(ANSWERS)}, line \d+: ", "", why)
        raise _Refused(f'the answer "{text}" cannot be read: {why}')
    if reading is None:
        raise _Refused(f"this kind of question cannot compare two answers. {_USE_SETTINGS}")
    said = f"Regrade: this answer is accepted too: {_on_one_line(text)}"
    if loaded.traits.key_for is None:
        return Accepted(None, None, text), said
    key = loaded.traits.key_for(loaded.public, reading)
    return Accepted(question.public, records.dump(key)), said


def _outline(parts: Sequence[Part]) -> list[tuple[str, float]]:
    return [(part.question.id, part.question.marks) for part in parts]


def _written(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {value!r}" for name, value in settings.items())


def _on_one_line(answer: str) -> str:
    return "; ".join(line.strip() for line in answer.strip().splitlines())
