"""A set of variables, or of options."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import partial

from bayesgrade.hints import Hint
from bayesgrade.questions.answers import Hedged, markable, practise_reading
from bayesgrade.questions.work import Work
from bayesgrade.result import Note, Practice, Verdict
from bayesgrade.suite import Question
from bayesgrade.wording import counted
from bayeskit.text.expression import plain, quote, read_name
from bayeskit.text.names import find_name, unquote

NONE = re.compile(
    r"\W*(?:none|nothing|nil|(?:the )?empty(?: set)?|no (?:parents|variables)"
    r"|\\emptyset|\\varnothing|there (?:are|is) (?:none|no \w+))\W*|[-∅Ø]|[({\[] ?[)}\]]",
    re.I,
)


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


def read_set(text: str, names: Collection[str]) -> frozenset[str]:
    """
    >>> sorted(read_set("Pa(C) = {b and A}", ["A", "B", "C"])), read_set("none", ["A"])
    (['A', 'B'], frozenset())
    """
    written = re.split(r"[=:]", plain(text))[-1].strip(" .\n")
    if find_name(written, names) is None and NONE.fullmatch(written):
        return frozenset()
    members: set[str] = set()
    for part in re.split(r"[,;\n]", written):
        if (whole := find_name(unquote(part.strip(" .")), names)) is not None:
            members.add(whole)
            continue
        if re.search(r"\bor\b", part, re.I):
            raise Hedged(f"{quote(text)} gives several sets. Give only one")
        for piece in re.split(r"[&∧(){}\[\]]|\band\b", part):
            if name := piece.strip(" -*•."):
                words = name.split()
                spaced = all(find_name(word, names) for word in words)
                members.update(read_name(word, names) for word in (words if spaced else [name]))
    if not members:
        read_name(written, names)
    return frozenset(members)


def write_set(members: Iterable[str]) -> str:
    return ", ".join(sorted(members)) or "none"


def _share(chosen: frozenset[str], wanted: set[str], public: Public) -> float:
    """Right items minus wrong ones. Listing every option earns nothing, unless it is right."""
    if chosen == wanted or not wanted or len(chosen) == len(public.options):
        return float(chosen == wanted)
    return max(len(chosen & wanted) - len(chosen - wanted), 0) / len(wanted)
