"""A variable's table, written as a rule: one expression, or cases in order."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction

from bayeskit.netfile.blocks import Fault, Line
from bayeskit.netfile.expressions import Formula, Parser, Setting, tokens
from bayeskit.netfile.rows import Family
from bayeskit.netfile.tables import (
    Table,
    describe_setting,
    distribution,
    for_setting,
    rounding,
    row_fault,
    settings,
)
from bayeskit.text.names import find_state, true_state, unquote
from bayeskit.text.numbers import Number, is_number

LONGEST_RULE = 2_000
LARGEST = 10**300

_CONTINUES = re.compile(r"(?:if|otherwise|else|and|or|xor)\b|[-+*/]", re.IGNORECASE)

Outcome = Callable[[Setting], Sequence[Fraction | None]]
"""A row for a setting of the parents. None stands for the probability that remains."""


def rule_length(body: Sequence[Line]) -> int:
    length = sum(len(tokens(line.text)) for line in body)
    if length > LONGEST_RULE:
        raise Fault(body[0].number, f"this rule has more than {LONGEST_RULE} words and symbols.")
    return length


def read_rule(family: Family, body: Sequence[Line]) -> Table:
    cases: list[tuple[int, Formula | None, Outcome]] = []
    ignored = []
    for line in body:
        if not cases or cases[-1][1] is not None:
            cases.append((line.number, *_case(Parser(family, line), first=not cases)))
        else:
            cause = f"{family.name}'s rule has ended on line {cases[-1][0]}, so this is never used."
            ignored.append(Fault(line.number, cause))
            if line.bulleted or _CONTINUES.match(line.text):
                raise ignored[-1]
    values: list[float] = []
    slack: dict[int, float] = {}
    fault = None
    for setting in settings(family):
        number, numbers = _apply(family, cases, setting)
        if family.utility:
            values += [each.value for each in numbers if each]
            continue
        row, wrong = distribution(numbers)
        fault = fault or (row_fault(family, setting, number, wrong) if wrong else None)
        slack |= {
            len(values) + at: rounding(numbers) for at, each in enumerate(numbers) if not each
        }
        values += row
    return Table(tuple(values), slack, fault, tuple(ignored))


def _apply(
    family: Family, cases: list[tuple[int, Formula | None, Outcome]], setting: Setting
) -> tuple[int, list[Number | None]]:
    """The line of the first case that holds, and its row."""
    for line, holds, outcome in cases:
        try:
            if holds is None or holds(setting):
                row = outcome(setting)
                if any(abs(each) > LARGEST for each in row if each):
                    raise OverflowError
                return line, [None if each is None else _as_written(each) for each in row]
        except (ZeroDivisionError, OverflowError) as error:
            what = "divides by zero" if isinstance(error, ZeroDivisionError) else "overflows"
            raise Fault(
                line, f"{family.name}'s rule {what}{for_setting(family, setting)}."
            ) from None
    where = describe_setting(family, setting) or "it"
    raise Fault(cases[-1][0], f"no case of {family.name}'s rule covers {where}. Add 'otherwise:'.")


def _as_written(exact: Fraction) -> Number:
    """A short decimal may have been rounded, as in `(0.33, 0.33, 0.33)`."""
    places = next((places for places in range(13) if 10**places % exact.denominator == 0), None)
    return Number(exact, 0.0 if places is None else 10.0**-places)


def _case(parser: Parser, first: bool) -> tuple[Formula | None, Outcome]:
    holds = None
    if parser.accept("if"):
        holds = parser.condition().value
        parser.expect(":")
    elif parser.accept("otherwise", "else"):
        parser.expect(":")
    elif not first:
        raise parser.fault("each case starts with 'if' or 'otherwise:'.")
    outcome = _named_outcome(parser) or _row_outcome(parser) or _computed_outcome(parser)
    parser.expect("")
    return holds, outcome


def _named_outcome(parser: Parser) -> Outcome | None:
    """A state, or a parent whose state is copied."""
    family, token = parser.family, parser.peek()
    if parser.peek(1) or not token or family.utility:
        return None
    # With two states a bare number is a probability, whatever the states are called.
    if is_number(token) and len(family.states) <= 2:
        return None

    def certain(state: int) -> list[Fraction]:
        return [Fraction(at == state) for at in range(len(family.states))]

    parser.take()
    parent = parser.parent(token)
    if parent is None or find_state(unquote(token), family.states) is not None:
        if parent is None and true_state(family.states) is not None and token.isidentifier():
            parser.at -= 1
            return None
        row = certain(parser.state(unquote(token), family.name))
        return lambda _: row
    copied = [parser.state(state, family.name) for state in family.parents[parent]]
    place = parser.places[parent]
    return lambda setting: certain(copied[setting[place]])


def _row_outcome(parser: Parser) -> Outcome | None:
    """`(0.2, 0.3, 0.5)`, as opposed to an expression that starts with a bracket."""
    start = parser.at
    terms = [parser.expression()] if parser.accept("(") else []
    while terms and parser.accept(","):
        terms.append(parser.expression())
    if len(terms) < 2:
        parser.at = start
        return None
    parser.expect(")")
    family = parser.family
    if len(terms) != len(family.states):
        wanted = "one number" if family.utility else f"{len(family.states)} probabilities"
        raise parser.fault(f"a row takes {wanted}, but this has {len(terms)}.")
    return lambda setting: [term.value(setting) for term in terms]


def _computed_outcome(parser: Parser) -> Outcome:
    family, term = parser.family, parser.expression()
    if family.utility:
        return lambda setting: [term.value(setting)]
    true = true_state(family.states)
    if len(family.states) != 2 or (term.condition and true is None):
        raise parser.fault(
            f"each case has to give one of the states {', '.join(family.states)}, "
            "or a probability for each in brackets."
        )
    if true:
        return lambda setting: [None, term.value(setting)]
    return lambda setting: [term.value(setting), None]
