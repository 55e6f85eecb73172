"""A query expression, compared by what it means."""

from dataclasses import dataclass
from functools import partial

from bayesgrade.hints import Hint
from bayesgrade.questions.answers import markable, practise_reading
from bayesgrade.questions.answers.queries import read_one_query
from bayesgrade.questions.kind import Traits
from bayesgrade.questions.work import Work
from bayesgrade.result import Note, Practice, Verdict
from bayesgrade.suite import Question
from bayeskit.text.expression import Event, Query, States, write_query
from bayeskit.text.names import true_state


@dataclass(frozen=True)
class Public:
    states: dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class Misreading:
    """The query that a known mistake gives."""

    query: Query
    hint: Hint


@dataclass(frozen=True)
class Key:
    query: Query
    misreadings: tuple[Misreading, ...] = ()


TRAITS = Traits[Public, Key](key_for=lambda public, query: Key(query))


def practise(question: Question, public: Public, work: Work) -> Practice:
    states = public.states
    return practise_reading(
        work,
        question.id,
        partial(read_one_query, states=states),
        lambda query: write_query(query, states),
    )


def judge(question: Question, public: Public, key: Key, work: Work) -> Verdict:
    states = public.states
    query = markable(work, question.id, partial(read_one_query, states=states))
    if query is None:
        return Verdict(0)
    if same_meaning(query, key.query, states):
        return Verdict(question.marks)
    if _asked(query, states) == _asked(key.query, states):
        fault = "The part before the | is right, but the evidence after it is wrong."
    else:
        fault = "The part before the | is not what the question asks for."
    notes = [Note(f"You wrote {write_query(query, states)}. {fault}", "hint")]
    hints = {each.hint for each in key.misreadings if same_meaning(query, each.query, states)}
    named = list(hints) if len(hints) == 1 else []
    notes += [hint.note() for hint in named]
    notes.append(Note(f"Expected {write_query(key.query, states)}.", "expected"))
    return Verdict(0, tuple(notes), tuple(hint.mistake for hint in named))


def same_meaning(one: Query, other: Query, states: States) -> bool:
    return one.given == other.given and _asked(one, states) == _asked(other, states)


def _asked(query: Query, states: States) -> Event:
    """Courses write P(X) both for a yes/no variable's distribution and for its being true."""
    return {
        name: () if some == (true_state(states[name]),) else some
        for name, some in query.asked.items()
    }
