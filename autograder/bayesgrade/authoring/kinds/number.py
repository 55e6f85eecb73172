"""`kind = "number"`: one number, several or a distribution, computed or given."""

import re
from collections.abc import Sequence
from contextlib import suppress
from copy import replace
from math import ceil, isfinite, log10
from typing import Annotated

import msgspec

from bayesgrade import records
from bayesgrade.authoring.kinds import Attempt, Part
from bayesgrade.authoring.kinds._quantities import (
    Asks,
    Followed,
    errors_at,
    follow_of,
    read_asks,
    storable,
    write_ask,
)
from bayesgrade.authoring.kinds._wrong_values import rounded_early, slips, slips_of
from bayesgrade.authoring.parts import MORE_DIGITS, AnswerNumber, HandoutText
from bayesgrade.authoring.source import Source
from bayesgrade.precision import Precision
from bayesgrade.questions import query as query_kind
from bayesgrade.questions.answers.amounts import Amount, Target
from bayesgrade.questions.answers.digits import to_precision
from bayesgrade.questions.answers.labels import Label
from bayesgrade.questions.inferred.earlier_answers import can_be_used
from bayesgrade.questions.inferred.quantities import evaluate, probability
from bayesgrade.questions.kind import key_of, load, public_of
from bayesgrade.questions.number import Expected, Key, Public
from bayesgrade.questions.quantities import Ask, Earlier
from bayesgrade.result import Grid, Note
from bayesgrade.suite import Question
from bayeskit.network import Network
from bayeskit.text.expression import Query, States, states_of
from bayeskit.text.names import true_state
from bayeskit.text.numbers import read_number
from bayesref import engine
from bayesref.mistakes import answers as mistakes

Digits = Annotated[int, msgspec.Meta(ge=0, le=12)]

_HANDOUT = HandoutText(
    answer_type="A number", answer_examples=("0.125", "12.5%", "1/8"), formats=(MORE_DIGITS,)
)


class Spec(Followed, tag="number", kw_only=True):
    network: str = ""
    ask: Asks = ""
    given: str = ""
    value: float | str | dict[str, float | str] | None = None
    decimals: Digits | None = None
    figures: Annotated[int, msgspec.Meta(ge=1, le=12)] | None = None
    tolerance: Annotated[float, msgspec.Meta(ge=0)] = 0.0
    unit: Annotated[str, msgspec.Meta(max_length=40)] = ""


def compile_question(id: str, spec: Spec, source: Source) -> list[Part]:
    if (spec.value is None) != bool(spec.ask and spec.network):
        raise source.error(id, "it needs either a value, or a network and an ask")
    if spec.figures is not None and spec.decimals is not None:
        raise source.error(id, "give decimals or figures, not both", "figures")
    precision = Precision(source.decimals if spec.decimals is None else spec.decimals)
    if spec.figures:
        precision = Precision(spec.figures, significant=True)
    build = _computed if spec.value is None else _literal
    public, key, worked = build(id, spec, precision, source)
    for label, expected in zip(public.labels, key.expected, strict=True):
        if expected.value and public.accepts(0, expected.value):
            what = f"{label.text or 'the answer'}, {expected.value:.3g}"
            advice = "lower the tolerance" if spec.tolerance else "set figures = 3"
            raise source.error(id, f"zero would pass for {what}; {advice}")
    labels = "; ".join(label.text for label in public.labels)
    form = f"Give one number, to {precision}."
    if len(public.labels) > 1:
        count = len(public.labels)
        form = f"Give {count} numbers to {precision}, in this order or with these labels: {labels}."
    if spec.unit:
        form += f" The unit is {spec.unit}."
    if spec.tolerance:
        form += f" Anything within {spec.tolerance:g} of the exact value passes."
    asks = [each.ask for each in key.expected if each.ask and each.ask.measure == "P"]
    part = number_part(id, spec, public, key, form, worked)
    return [
        replace(part, probabilities=tuple((source.path(spec.network), ask.query) for ask in asks))
    ]


def number_part(
    id: str, spec: Followed, public: Public, key: Key, form: str, worked: Sequence[Note]
) -> Part:
    attempts = []
    for mistake in dict.fromkeys(s.hint.mistake for each in key.expected for s in each.slips):
        made = [
            next((slip.value for slip in each.slips if slip.hint.mistake == mistake), each.value)
            for each in key.expected
        ]
        attempts.append(Attempt(mistake, _write(made, public)))
    earned = "The right value" if len(key.expected) == 1 else "An equal share for each right value"
    bases = ["your own network"] if key.follow else []
    bases += [f"your answer to {each}" for each in key.earlier.questions] if key.earlier else []
    if bases:
        share = "" if spec.method == 1 else f" ({spec.method:.0%} of the marks)"
        earned += f", or a value that is right for {' or '.join(bases)}{share}"
    return Part(
        Question(id, "number", spec.title, spec.marks, records.dump(public), records.dump(key)),
        form=form,
        answer=_write([each.value for each in key.expected], public),
        worked=tuple(worked),
        handout=_HANDOUT,
        rubric=((spec.marks, earned),),
        numbers=tuple(AnswerNumber(e.value, public.margin(e.value)) for e in key.expected),
        attempts=tuple(attempts),
    )


def _literal(
    id: str, spec: Spec, precision: Precision, source: Source
) -> tuple[Public, Key, list[Note]]:
    table = spec.value if isinstance(spec.value, dict) else {"": spec.value}
    with errors_at(source, id, "value"):
        values = [read_number(v).value if isinstance(v, str) else v for v in table.values()]
    exact = [value for value in values if value is not None and isfinite(value)]
    if not exact or len(exact) < len(values):
        raise source.error(id, "value needs a finite number", "value")
    target = Target(unit=spec.unit)
    public = Public(tuple(map(Label, table)), precision, spec.tolerance, target=target)
    written = _write(exact, public).replace("\n  ", "; ").strip("; ")
    expected = tuple(
        Expected(v, slips=slips(v, [(mistakes.SIGN_REVERSED, -v)] if v < 0 else [], public))
        for v in exact
    )
    return public, Key(expected), [Note(f"The answer is {written}.")]


def _computed(
    id: str, spec: Spec, precision: Precision, source: Source
) -> tuple[Public, Key, list[Note]]:
    network = source.network(spec.network, id)
    with errors_at(source, id, "ask"):
        asked = read_asks(spec.ask, spec.given, network)
        if any(ask.measure == "best" for ask in asked.asks):
            raise source.error(id, 'a best decision needs kind = "choice"', "ask")
        values = [evaluate(network, ask) for ask in asked.asks]
    probabilities = all(ask.measure == "P" for ask in asked.asks)
    if probabilities and spec.unit:
        raise source.error(id, "a probability has no unit", "unit")
    target = _target(spec, asked.asks, network, source)
    public = Public(asked.labels, precision, spec.tolerance, probabilities, asked.states, target)
    if probabilities and len(asked.asks) == 1:
        public = replace(public, query_id=_query_id(asked.asks[0], network, source))
    expected = tuple(
        Expected(
            value,
            ask,
            slips_of(network, ask, value, public),
            rounded_early(network, ask, value, public),
        )
        for ask, value in zip(asked.asks, values, strict=True)
    )
    follow = follow_of(source, id, spec, spec.network, network)
    states = states_of(network)
    negated = len(expected) == 1 and probabilities and _is_negated(asked.asks[0], states, target)
    key = Key(expected, follow, _earlier(source, spec, asked.asks, network), negated)
    rows = tuple((write_ask(e.ask, states), f"{e.value:.7g}") for e in expected if e.ask)
    if len(rows) > 1:
        return public, key, [Note("The values are:", exhibits=(Grid(("", "value"), rows),))]
    working = _working(network, asked.asks[0], values[0])
    return public, key, [Note(f"{rows[0][0]} = {working}{rows[0][1]}.")]


def _earlier(source: Source, spec: Spec, asks: Sequence[Ask], network: Network) -> Earlier | None:
    """The earlier questions whose answers a student may use for these asks."""
    questions = tuple(
        id
        for id, part in source.parts.items()
        if any(
            file == source.path(spec.network) and can_be_used(query, ask, network)
            for file, query in part.probabilities
            for ask in asks
        )
    )
    if not questions or spec.follow == "":
        return None
    return Earlier(questions, spec.method, storable(network))


def _target(spec: Spec, asks: Sequence[Ask], network: Network, source: Source) -> Target:
    """What the kit may know of the question. It never holds the evidence."""
    measure, *others = {ask.measure for ask in asks}
    probability = measure == "P" and not others
    # Where students have to write a query, or the instructor gives labels, the event is secret.
    secret = isinstance(spec.ask, dict) or re.search(
        r"""["'](?:query|elimination)["']""", source.toml
    )
    if secret or len(asks) > 1 or not probability:
        return Target(probability, "" if others else measure, unit=spec.unit)
    query = asks[0].query
    states = {name: states_of(network)[name] for name in query.asked}
    return Target(True, measure, query.asked, bool(query.given), states=states)


def _query_id(ask: Ask, network: Network, source: Source) -> str:
    """The question just before this one, if it asks students to write this query."""
    for part in list(source.parts.values())[-1:]:
        if load(part.question).kind.Public is query_kind.Public:
            written = key_of(part.question, query_kind.Key).query
            same_names = public_of(part.question, query_kind.Public).states == states_of(network)
            if same_names and query_kind.same_meaning(written, ask.query, states_of(network)):
                return part.question.id
    return ""


def _is_negated(ask: Ask, states: States, target: Target) -> bool:
    (name, some), *others = ask.query.asked.items()
    true = true_state(states[name])
    return not others and (len(some) > 1 and not target.event if true is None else some != (true,))


def _working(network: Network, ask: Ask, value: float) -> str:
    query, states = ask.query, states_of(network)
    if ask.measure == "VOI":
        before = evaluate(network, Ask("MEU", Query({}, query.given)))
        return f"{before + value:.7g} with the information - {before:.7g} without = "
    if ask.measure == "P" and query.given:
        with suppress(engine.QueryError):
            parts = [Query(event, {}) for event in (query.asked | query.given, query.given)]
            names = " / ".join(write_ask(Ask("P", part), states) for part in parts)
            return f"{names} = {' / '.join(f'{probability(network, p):.7g}' for p in parts)} = "
    return ""


def _write(values: Sequence[float], public: Public) -> str:
    unit = public.target.unit if public.target else ""

    def digits(value: float) -> str:
        """Two more than are asked for, so that none lies on a rounding boundary."""
        margin = public.margin(value)
        spare = ceil(log10(abs(value) / margin)) + 2 if value and margin else 15
        written = f"{float(f'{value:.{max(spare, 3)}g}'):.15g}"
        amount = Amount(value, read_number(written).resolution)
        if public.precision and to_precision(amount, public.precision, public.tolerance) is None:
            # Without its last zeros, the self-test would take it for a rounded value.
            written = f"{value:#.{max(spare - 2, 1)}g}"
        return f"{written} {unit}" if abs(value) >= 1000 and unit else written

    if len(values) == 1:
        return digits(values[0])
    pairs = zip(public.labels, values, strict=True)
    return "".join(f"\n  {label.text}: {digits(value)}" for label, value in pairs)
