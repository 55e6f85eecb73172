"""A grid of utilities and actions. Any best action passes, and either of the last two sweeps."""

from collections.abc import Iterable
from copy import replace
from dataclasses import dataclass
from functools import partial

from bayesgrade.hints import Hint
from bayesgrade.precision import Precision
from bayesgrade.questions.answers import PartlyRead, markable, practise_reading
from bayesgrade.questions.answers.grids import ACTIONS, Entries, read_grid
from bayesgrade.questions.kind import is_function
from bayesgrade.questions.work import Work
from bayesgrade.result import Grid, Note, Practice, Verdict
from bayesgrade.suite import Question

_ARROWS = str.maketrans("WESN", "←→↓↑")


@dataclass(frozen=True)
class Public:
    width: int
    height: int
    precision: Precision


@dataclass(frozen=True)
class Solution:
    """What passes in each cell, row by row from the top. The first utility is the one shown."""

    utilities: tuple[tuple[float, ...], ...]
    actions: tuple[str, ...]

    def entries(self) -> Entries:
        return Entries(tuple(each[0] for each in self.utilities), self.actions)


@dataclass(frozen=True)
class MistakenGrid:
    """The grid that a known mistake gives."""

    solution: Solution
    hint: Hint


@dataclass(frozen=True)
class Key:
    solution: Solution
    slips: tuple[MistakenGrid, ...] = ()
    method: float = 1
    """The share that a grid keeps if its mistake has already lost marks in the code."""


def practise(question: Question, public: Public, work: Work) -> Practice:
    read = partial(_read, public)
    practice = practise_reading(work, question.id, read, _describe)
    readings = markable(work, question.id, read) or []
    shown = tuple(exhibit(each, public, "as read") for each in readings)
    return replace(practice, notes=tuple(replace(note, exhibits=shown) for note in practice.notes))


def judge(question: Question, public: Public, key: Key, work: Work) -> Verdict:
    readings = markable(work, question.id, partial(_read, public))
    if readings is None:
        return Verdict(0)
    entries = max(readings, key=lambda each: share(each, key.solution, public))
    earned = share(entries, key.solution, public)
    if earned == 1:
        return Verdict(question.marks)
    utilities, actions = wrong_cells(entries, key.solution, public)
    count, marked = public.width * public.height, utilities | actions
    if not (entries.utilities and entries.actions):
        marked = utilities if entries.utilities else actions
    tally = (
        f"Right: {count - len(utilities)} of {count} utilities, "
        f"and {count - len(actions)} of {count} actions."
    )
    notes = [Note(tally, "marks")]
    if marked:
        yours = exhibit(entries, public, "yours", marked)
        expected = exhibit(key.solution.entries(), public, "expected", marked)
        first = _first_difference(entries, key.solution, public, min(marked))
        notes.append(Note(first, "expected", (yours, expected)))
    slips = _diagnosis(entries, key, public)
    if not slips:
        return Verdict(question.marks * earned, tuple(notes))
    hint = slips[0].hint
    notes.append(hint.note())
    followed = key.method * max(share(entries, slip.solution, public) for slip in slips)
    if followed > earned and (function := _already_cost(hint, work)):
        earned = followed
        why = f"Your grid is wrong because of the mistake in {function}."
        notes.insert(0, Note(f"{why} You do not lose marks twice for one mistake.", "marks"))
    return Verdict(question.marks * earned, tuple(notes), (hint.mistake,))


def wrong_cells(entries: Entries, solution: Solution, public: Public) -> tuple[set[int], set[int]]:
    """The cells whose utility is wrong or missing, and those whose action is."""
    cells = set(range(len(solution.actions)))
    utilities = {
        at
        for at, given in enumerate(entries.utilities)
        if any(public.precision.accepts(given, right) for right in solution.utilities[at])
    }
    actions = {
        at
        for at, given in enumerate(entries.actions)
        if given and {*given} <= {*solution.actions[at]}
    }
    return cells - utilities, cells - actions


def share(entries: Entries, solution: Solution, public: Public) -> float:
    """Half for utilities and half for actions, each counted up from the best constant grid."""
    count = len(solution.actions)
    numbers = {round(each, public.precision.digits) for cell in solution.utilities for each in cell}
    constants = [Entries((number,) * count, ()) for number in numbers]
    constants += [Entries((), (action,) * count) for action in ACTIONS]
    guessed = [wrong_cells(each, solution, public) for each in constants]
    total = 0.0
    for layer, wrong in enumerate(wrong_cells(entries, solution, public)):
        at_stake = min(len(each[layer]) for each in guessed) or count
        total += max(0.0, 1 - len(wrong) / at_stake) / 2
    return total


def exhibit(entries: Entries, public: Public, title: str, marked: Iterable[int] = ()) -> Grid:
    def cell(at: int) -> str:
        number = [_write_number(entries.utilities[at], public)] if entries.utilities else []
        arrows = [entries.actions[at].translate(_ARROWS) or "?"] if entries.actions else []
        return " ".join(number + arrows)

    width = public.width
    return Grid(
        ("", *(f"x={x}" for x in range(width))),
        tuple(
            (f"y={public.height - 1 - row}", *(cell(row * width + x) for x in range(width)))
            for row in range(public.height)
        ),
        tuple((at // width, at % width + 1) for at in sorted(marked)),
        title,
    )


def _read(public: Public, text: str) -> list[Entries]:
    readings = read_grid(text, public.width, public.height)
    if readings[0].problem:
        raise PartlyRead(readings[0].problem, readings)
    return readings


def _describe(readings: list[Entries]) -> str:
    if len(readings) == 1:
        return "this grid"
    return "the better of these grids, since your row numbers could be line numbers or values of y"


def _write_number(number: float, public: Public) -> str:
    """One place more than is asked for, so that a value on a boundary shows as one."""
    return f"{number:.{public.precision.digits + 1}f}" if abs(number) < 1e12 else f"{number:.3g}"


def _first_difference(entries: Entries, solution: Solution, public: Public, at: int) -> str:
    place = f"({at % public.width}, {public.height - 1 - at // public.width})"
    if entries.utilities and at in wrong_cells(entries, solution, public)[0]:
        yours, right = (
            _write_number(each.utilities[at], public) for each in (entries, solution.entries())
        )
        return f"The utility at {place} is wrong: you have {yours}, expected {right}."
    yours, right = "/".join(entries.actions[at]) or "none", " or ".join(solution.actions[at])
    return f"The action at {place} is wrong: you have {yours}, expected {right}."


def _diagnosis(entries: Entries, key: Key, public: Public) -> list[MistakenGrid]:
    """The forms of the one mistake that gives these utilities or, if right, these actions."""
    utilities, actions = wrong_cells(entries, key.solution, public)
    faults = [wrong_cells(entries, slip.solution, public) for slip in key.slips]
    if entries.utilities and utilities:
        fits = [not fault[0] for fault in faults]
    else:
        # One wrong arrow may match a mistake by chance.
        enough = bool(entries.actions) and len(actions) > 1
        fits = [
            enough and not fault[1] and not (entries.utilities and fault[0]) for fault in faults
        ]
    slips = [slip for slip, fit in zip(key.slips, fits, strict=True) if fit]
    return slips if len({slip.hint for slip in slips}) == 1 else []


def _already_cost(hint: Hint, work: Work) -> str:
    """The function that has lost marks for this mistake, or ""."""
    for question in work.suite.questions:
        verdict = work.verdicts.get(question.id)
        lost_marks = verdict and verdict.score < question.marks and hint.mistake in verdict.mistakes
        if lost_marks and is_function(question):
            return question.id
    return ""
