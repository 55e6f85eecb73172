"""One number, several, or a distribution."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import replace
from dataclasses import dataclass, field
from functools import partial
from typing import cast
lazy from decimal import Decimal

from bayesgrade.hints import Hint
from bayesgrade.precision import Precision
from bayesgrade.questions.answers import Hedged, Incomplete, markable, practise_reading
from bayesgrade.questions.answers.amounts import Amount, Target, has_number
from bayesgrade.questions.answers.digits import checked
from bayesgrade.questions.answers.labels import Label, Values, read_labelled
from bayesgrade.questions.answers.mentions import normalised
from bayesgrade.questions.answers.numbers import is_bare, read_value
from bayesgrade.questions.kind import Traits, key_of, public_of
from bayesgrade.questions.quantities import Ask, Earlier, Follow
from bayesgrade.questions.work import Work
from bayesgrade.result import Grid, Note, Practice, Verdict
from bayesgrade.suite import Question
from bayeskit.text.expression import ExpressionError, observed
lazy from bayesgrade.questions import query
lazy from bayesgrade.questions.answers.queries import read_one_query
lazy from bayesgrade.questions.inferred.earlier_answers import Stated, followed_from
lazy from bayesgrade.questions.inferred.follow_through import own_value

_NEAR = 0.05
"""A miss by a larger share of the value is never called rounding."""


@dataclass(frozen=True)
class Public:
    labels: tuple[Label, ...]
    precision: Precision | None
    """None for a count, which must be exact."""
    tolerance: float = 0.0
    probabilities: bool = False
    states: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The states of the variables in the labels."""
    target: Target | None = None
    """Suites of the first release have none."""
    query_id: str = ""
    """The question in which the student writes the query whose value this is."""

    def margin(self, exact: float) -> float:
        return max(self.precision.margin(exact) if self.precision else 0, self.tolerance * 1.000001)

    def accepts(self, given: float, exact: float) -> bool:
        return abs(given - exact) <= self.margin(exact)


@dataclass(frozen=True)
class MistakenValue:
    """The value that a known mistake gives."""

    value: float
    margin: float
    hint: Hint


@dataclass(frozen=True)
class Expected:
    value: float
    ask: Ask | None = None
    slips: tuple[MistakenValue, ...] = ()
    rounded: tuple[float, ...] = ()
    """The wrong values that come from rounding in an earlier step."""


@dataclass(frozen=True)
class Key:
    expected: tuple[Expected, ...]
    follow: Follow | None = None
    earlier: Earlier | None = None
    negated: bool = False
    """Whether it asks for P(not A), which matters when an answer gives both that and P(A)."""


TRAITS = Traits[Public, Key](
    key_for=lambda public, given: Key(tuple(Expected(given[at].value) for at in sorted(given)))
)


def practise(question: Question, public: Public, work: Work) -> Practice:
    def write(amounts: dict[int, Amount]) -> str:
        unit = f" {public.target.unit}" if public.target and public.target.unit else ""
        if len(public.labels) > 1:
            pairs = ((public.labels[at].text, amounts[at].value) for at in sorted(amounts))
            return "; ".join(f"{label}: {value:.10g}{unit}" for label, value in pairs)
        value, opposite = amounts[0].value, amounts[0].opposite
        return f"{value:.10g}{unit}" + (
            "" if opposite is None else f", and {opposite:.10g} for the opposite"
        )

    return practise_reading(work, question.id, partial(_read, question, public, work), write)


def _values(question: Question, public: Public, key: Key, work: Work) -> dict[int, float] | None:
    amounts = markable(work, question.id, partial(_read, question, public, work))
    if amounts is None:
        return None
    return {
        at: each.opposite if key.negated and each.opposite is not None else each.value
        for at, each in amounts.items()
    }


def judge(question: Question, public: Public, key: Key, work: Work) -> Verdict:
    given = _values(question, public, key, work)
    if given is None:
        return Verdict(0)
    right = [at for at in given if public.accepts(given[at], key.expected[at].value)]
    if len(right) == len(key.expected):
        return Verdict(question.marks)
    wrong = [at for at in sorted(given) if at not in right]
    earned, notes = float(len(right)), []
    if key.follow and (followed := _followed(given, wrong, public, key, key.follow, work)):
        earned += key.follow.method * len(followed)
        notes.append(key.follow.note(_subject(followed, public)))
        wrong = [at for at in wrong if at not in followed]
    if key.earlier and (carried := _carried(given, wrong, public, key, key.earlier, work)):
        earned += key.earlier.method * len(carried)
        used = list(dict.fromkeys(id for ids in carried.values() for id in ids))
        notes.append(key.earlier.note(_subject(list(carried), public), used))
        wrong = [at for at in wrong if at not in carried]
    hint = _diagnose([(given[at], key.expected[at]) for at in wrong])
    if wrong:
        notes.append(Note(f"{_subject(wrong, public)} is not right.", "marks"))
    if hint:
        notes.append(hint.note())
    elif wrong and all(_is_rounding(given[at], key.expected[at], public) for at in wrong):
        advice = "Did you round in an earlier step, or give too few digits?"
        notes.append(Note(f"It is close, but not right to {public.precision}. {advice}", "hint"))
    notes.append(_comparison(given, right, public, key))
    score = question.marks * earned / len(key.expected)
    return Verdict(score, tuple(notes), (hint.mistake,) if hint else ())


def _read(question: Question, public: Public, work: Work, text: str) -> dict[int, Amount]:
    target = public.target or Target(public.probabilities, "" if public.precision else "parameters")
    target = replace(target, title=question.title)
    read = partial(read_value, target=target)
    check = partial(
        checked, text=text, target=target, precision=public.precision, tolerance=public.tolerance
    )
    if len(public.labels) > 1:
        values = Values(read, has_number, partial(is_bare, target=target))
        try:
            return check(read_labelled(normalised(text), public.labels, public.states, values))
        except Incomplete as error:
            raise Incomplete(str(error), check(cast(dict[int, Amount], error.readable))) from None
    try:
        return check({0: read(text)})
    except Hedged:
        own = _own_target(public.query_id, work) if public.query_id else None
        if own is None:
            raise
        return check({0: read_value(text, own)})


def _own_target(query_id: str, work: Work) -> Target | None:
    """What the student's own query asks for. It tells their answer from its working."""
    question = next(each for each in work.suite.questions if each.id == query_id)
    states = public_of(question, query.Public).states
    own = markable(work, query_id, partial(read_one_query, states=states))
    with suppress(ExpressionError):
        if own:
            return Target(True, "P", observed(own.asked, states), given=own.given, states=states)
    return None


def _followed(
    given: dict[int, float], wrong: list[int], public: Public, key: Key, follow: Follow, work: Work
) -> list[int]:
    if not wrong:
        return []

    def follows(value: float, ask: Ask | None) -> bool:
        own = own_value(work, follow, ask, public.accepts) if ask else None
        return own is not None and public.accepts(value, own)

    return [at for at in wrong if follows(given[at], key.expected[at].ask)]


def _carried(
    given: dict[int, float],
    wrong: list[int],
    public: Public,
    key: Key,
    earlier: Earlier,
    work: Work,
) -> dict[int, list[str]]:
    """For each value that follows from wrong earlier answers, the ids of those questions."""
    if not wrong:
        return {}
    questions = [each for each in work.suite.questions if each.id in earlier.questions]
    stated = [each for question in questions for each in _stated(question, work)]
    return {
        at: used
        for at in wrong
        if (ask := key.expected[at].ask)
        and (used := followed_from(given[at], ask, earlier.network, stated, public.accepts))
    }


def _stated(question: Question, work: Work) -> Iterator[Stated]:
    public, key = public_of(question, Public), key_of(question, Key)
    for at, value in (_values(question, public, key, work) or {}).items():
        expected = key.expected[at]
        if expected.ask and expected.ask.measure == "P":
            right, explained = public.accepts(value, expected.value), _diagnose([(value, expected)])
            yield Stated(
                question.id, expected.ask.query, value, public.margin(value), right, bool(explained)
            )


def _diagnose(misses: Sequence[tuple[float, Expected]]) -> Hint | None:
    """The mistake that alone accounts for every miss."""
    matches = [
        {slip.hint for slip in expected.slips if abs(value - slip.value) <= slip.margin}
        for value, expected in misses
    ]
    common = set.intersection(*matches) if matches else set()
    return common.pop() if len(common) == 1 else None


def _is_rounding(given: float, expected: Expected, public: Public) -> bool:
    """Whether the exact value was cut short, or came from rounded steps, and nothing else fits."""
    exact = expected.value
    if public.precision is None or abs(given - exact) > _NEAR * abs(exact):
        return False
    if any(abs(given - slip.value) <= slip.margin for slip in expected.slips):
        return False
    last_place = 10.0 ** int(Decimal(f"{given:.12g}").as_tuple().exponent)
    cut_short = -last_place / 2 <= abs(exact) - abs(given) < last_place
    return cut_short or any(public.precision.accepts(given, each) for each in expected.rounded)


def _subject(chosen: Sequence[int], public: Public) -> str:
    if len(public.labels) == 1:
        return "Your answer"
    return f"Your answer for {'; '.join(public.labels[at].text for at in chosen)}"


def _comparison(given: dict[int, float], right: list[int], public: Public, key: Key) -> Note:
    if len(key.expected) == 1:
        return Note(f"You have {given[0]:.10g}, expected {key.expected[0].value:.7g}.", "expected")
    rows = tuple(
        (label.text, f"{given[at]:.10g}" if at in given else "", f"{key.expected[at].value:.7g}")
        for at, label in enumerate(public.labels)
    )
    marked = tuple((at, 1) for at in range(len(rows)) if at not in right)
    grid = Grid(("", "yours", "expected"), rows, marked)
    return Note("Your values and the expected values:", "expected", (grid,))
