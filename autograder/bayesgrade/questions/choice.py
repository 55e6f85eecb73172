"""Yes or no, one of some options, or the best decision in each of some situations."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from bayesgrade.questions.answers import markable, practise_reading
from bayesgrade.questions.answers.labels import Label, Values, read_labelled
from bayesgrade.questions.answers.options import find_option, names_option, read_option
from bayesgrade.questions.kind import Traits
from bayesgrade.questions.quantities import Ask, Follow
from bayesgrade.questions.work import Work
from bayesgrade.result import Note, Practice, Verdict
from bayesgrade.suite import Question
lazy from bayesgrade.questions.inferred.follow_through import own_best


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


def _read(public: Public, text: str) -> dict[int, int]:
    read = partial(read_option, options=public.options)
    if len(public.labels) == 1:
        return {0: read(text)}
    values = Values(
        read,
        occurs_in=partial(names_option, options=public.options),
        is_bare=lambda words: find_option(words, public.options) is not None,
    )
    return read_labelled(text, public.labels, public.states, values)


def _own_best(work: Work, follow: Follow, ask: Ask) -> tuple[int, ...]:
    return own_best(work, follow, ask)
