"""A set of variables, or of options."""

from dataclasses import dataclass
from functools import partial

from bayesgrade.hints import Hint
from bayesgrade.questions.answers import markable, practise_reading
from bayesgrade.questions.answers.sets import read_set, write_set
from bayesgrade.questions.kind import Traits
from bayesgrade.questions.work import Work
from bayesgrade.result import Note, Practice, Verdict
from bayesgrade.suite import Question
from bayesgrade.wording import counted


@dataclass(frozen=True)
class Public:
    options: tuple[str, ...]


@dataclass(frozen=True)
class MistakenSet:
    """The set that a known mistake gives."""

    members: tuple[str, ...]
    hint: Hint


@dataclass(frozen=True)
class Key:
    accepted: tuple[tuple[str, ...], ...]
    slips: tuple[MistakenSet, ...] = ()


TRAITS = Traits[Public, Key](key_for=lambda public, chosen: Key((tuple(sorted(chosen)),)))


def practise(question: Question, public: Public, work: Work) -> Practice:
    return practise_reading(work, question.id, partial(read_set, names=public.options), write_set)


def judge(question: Question, public: Public, key: Key, work: Work) -> Verdict:
    chosen = markable(work, question.id, partial(read_set, names=public.options))
    if chosen is None:
        return Verdict(0)
    wanted = max(map(set, key.accepted), key=lambda members: _share(chosen, members, public))
    if chosen == wanted:
        return Verdict(question.marks)
    extra, missing = len(chosen - wanted), len(wanted - chosen)
    faults = []
    if extra:
        faults.append(f"has {counted(extra, 'wrong item')}")
    if missing:
        faults.append(f"is missing {counted(missing, 'item')}")
    hints = [slip.hint for slip in key.slips if set(slip.members) == chosen]
    named = hints if len(hints) == 1 else []
    notes = (
        Note(f"Your set {' and '.join(faults)}.", "hint"),
        *(hint.note() for hint in named),
        Note(f"You have {write_set(chosen)}, expected {write_set(wanted)}.", "expected"),
    )
    score = question.marks * _share(chosen, wanted, public)
    return Verdict(score, notes, tuple(hint.mistake for hint in named))


def _share(chosen: frozenset[str], wanted: set[str], public: Public) -> float:
    """Right items minus wrong ones. Listing every option earns nothing, unless it is right."""
    if chosen == wanted or not wanted or len(chosen) == len(public.options):
        return float(chosen == wanted)
    return max(len(chosen & wanted) - len(chosen - wanted), 0) / len(wanted)
