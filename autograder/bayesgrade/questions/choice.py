"""Yes or no, one of some options, or the best decision in each of some situations."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from string import ascii_lowercase

from bayesgrade.questions.answers import Hedged, Unreadable, markable, practise_reading
from bayesgrade.questions.answers.labels import Label, read_labelled, untabled
from bayesgrade.questions.kind import Traits
from bayesgrade.questions.quantities import Ask, Follow
from bayesgrade.questions.work import Work
from bayesgrade.result import Note, Practice, Verdict
from bayesgrade.suite import Question
from bayeskit.text.expression import quote
from bayeskit.text.names import find_state, unquote
lazy from bayesgrade.questions.inferred.follow_through import own_best

YES_NO = ("yes", "no")

_PUNCTUATION = r"[,;:.!?\n(/)]| [-–—] "
_CLAUSES = re.compile(rf"{_PUNCTUATION}|\b(?:because|since|or|and|maybe|perhaps)\b", re.I)
_WITH_EXTRA_WORDS = re.compile(
    r"(?:(?:it is|it's|answer is|option|choice|the|an?|logical|boolean|deterministic|inclusive"
    r"|plain|simple) )*(.*?)(?: (?:gate|function))?$",
    re.I | re.S,
)
"""Words around an option that leave its meaning alone, as `noisy` or `not` would not."""


@dataclass(frozen=True)
class Public:
    options: tuple[str, ...]
    labels: tuple[Label, ...] = (Label(""),)
    states: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The states of the variables in the labels."""


@dataclass(frozen=True)
class Key:
    accepted: tuple[tuple[int, ...], ...]
    """For each label, the options that pass."""
    asks: tuple[Ask, ...] = ()
    follow: Follow | None = None


TRAITS = Traits[Public, Key](
    key_for=lambda public, chosen: Key(tuple((chosen[at],) for at in sorted(chosen)))
)


def practise(question: Question, public: Public, work: Work) -> Practice:
    def write(chosen: dict[int, int]) -> str:
        return "; ".join(write_choice(public, at, [chosen[at]]) for at in sorted(chosen))

    return practise_reading(work, question.id, partial(_read, public), write)


def judge(question: Question, public: Public, key: Key, work: Work) -> Verdict:
    chosen = markable(work, question.id, partial(_read, public))
    if chosen is None:
        return Verdict(0)
    earned, notes = 0.0, []
    for at, option in sorted(chosen.items()):
        if option in key.accepted[at]:
            earned += 1
            continue
        yours = write_choice(public, at, [option])
        if key.follow and option in _own_best(work, key.follow, key.asks[at]):
            earned += key.follow.method
            notes.append(key.follow.note(f'Your choice "{yours}"'))
        expected = write_choice(public, at, key.accepted[at])
        notes.append(Note(f'You chose "{yours}", expected "{expected}".', "expected"))
    return Verdict(question.marks * earned / len(key.accepted), tuple(notes))


def write_choice(public: Public, at: int, options: Sequence[int]) -> str:
    label = f"{public.labels[at].text}: " if len(public.labels) > 1 else ""
    return label + " or ".join(public.options[option] for option in options)


def letters(options: Sequence[str]) -> str:
    """The letters that may stand for the options: none, if one could be taken for an option."""
    short = options == YES_NO or any(len(option) == 1 for option in options)
    return "" if short or len(options) > len(ascii_lowercase) else ascii_lowercase[: len(options)]


def find_option(text: str, options: Sequence[str]) -> int | None:
    word = unquote(text.strip(" .!"))
    for spelling in (word, _WITH_EXTRA_WORDS.sub(r"\1", word[:200], count=1)):
        if (found := find_state(spelling, options)) is not None:
            return found
        if lettered := re.fullmatch(r"\(?([a-z])\)?", spelling.casefold()):
            return at if (at := letters(options).find(lettered[1])) >= 0 else None
    return None


def read_option(text: str, options: Sequence[str]) -> int:
    """The option that the text starts with. An explanation may follow, but no other option.

    >>> read_option("No, since there is a path", YES_NO), read_option("(b) tram", ["bus", "tram"])
    (1, 1)
    """
    text = re.sub(r"^[-*•] ", "", text.strip())
    whole = find_option(text, options)
    if whole is not None:
        return whole
    # An option may itself hold a comma or the word "or", so the longest start that is one counts.
    cuts = [*_CLAUSES.finditer(text), *re.finditer(r"=", text)][:50]
    heads = [(find_option(text[: cut.start()], options), text[cut.start() :]) for cut in cuts]
    heads += [(find_option(text[cut.end() :], options), "") for cut in cuts if cut[0] == "="]
    first, rest = next((head for head in reversed(heads) if head[0] is not None), (None, ""))
    if first is None and (word := text.split(maxsplit=1)) and tuple(options) == YES_NO:
        first, rest = find_option(word[0], options), word[-1]
    if first is None:
        # The option that is nearest in spelling may be the opposite in meaning.
        raise Unreadable(f"{quote(text)} is not one of the options: {'; '.join(options)}")
    # In a reason or a formula, a lone letter or digit is a variable or a value.
    aside = re.sub(r"\b(?:because|since)\b.*|\w\([^()]*\)|\d[.,]\d+", " ", rest[:500], flags=re.S)
    # An option may itself be "OR" or "AND", so a clause is also tried from after each such word.
    phrases = re.split(_PUNCTUATION, aside)
    tails = [phrase[cut.end() :] for phrase in phrases for cut in _CLAUSES.finditer(phrase)]
    for clause in [*phrases, *tails, *_CLAUSES.split(aside)]:
        if find_option(clause, options) not in (None, first):
            raise Hedged(f"{quote(text)} gives several answers. Give only one")
    return first


def _read(public: Public, text: str) -> dict[int, int]:
    read = partial(read_option, options=public.options)
    if len(public.labels) == 1:
        return {0: read(text)}
    text = untabled(text, public.labels, public.states)
    return read_labelled(text, public.labels, public.states, read)


def _own_best(work: Work, follow: Follow, ask: Ask) -> tuple[int, ...]:
    return own_best(work, follow, ask)
