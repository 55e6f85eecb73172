"""A verdict on an independence claim, and the reason given for it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

from bayesgrade.precision import Precision
from bayesgrade.questions.answers import UNREADABLE, Hedged, Incomplete, PartlyRead, Unreadable
from bayesgrade.questions.answers.amounts import Amount, Target, has_number, read_amount
from bayesgrade.questions.answers.blocking import find_blocking
from bayesgrade.questions.answers.claims import Claim
from bayesgrade.questions.answers.digits import is_short
from bayesgrade.questions.answers.sets import write_set
from bayesgrade.questions.answers.text import EQUALS, masked, split_outside, tidy
from bayesgrade.questions.answers.verdicts import read_verdict
from bayeskit.text.cells import COMMA
from bayeskit.text.expression import Query, States, observed, read_as_written, write_query
from bayeskit.text.names import find_name
from bayeskit.text.probability import OPENING

MOST = 100

_BREAK = (
    rf"[;\n≠<>:—]|{COMMA}|\. |\b(?:is |does )?(?:not|n't) equal(?: to)?\b|\bdiffers? from\b"
    r"|\b(?:but|and|while|whereas|vs|versus|against|because|since|so|yet|however|which|than"
    r"|twice|double"
    r"|compared (?:to|with)|is not|for (?:all|every|each|any|both))\b\.?|=/=|=>|->|[→⇒]"
    # Words after a number start a new statement, unless they are arithmetic.
    r"|(?<=[\d%]) (?=(?:(?!(?:is|equals?|times|x|plus|minus|over|by|of|for|not)\b)[a-z]+ ){1,5}"
    rf"{OPENING})"
)
_CALL = rf"{OPENING}\0*[)\]}}]"
_AND_SO_ON = re.compile(r"\b(?:similarly|likewise|same|other|etc|all|every|any|regardless)\b", re.I)
_ADVICE = {
    True: 'After yes, write "blocked by" and the variables, or give the equal probabilities',
    False: "After no, give two probabilities that differ, as in P(X | Y) = 0.412, P(X) = 0.275",
}


@dataclass(frozen=True)
class Stated:
    """A probability, or a product of them, and the value that the student gives it."""

    factors: tuple[Query, ...]
    """Evidence that has no value stands for each of its values."""
    value: float

    def name(self, states: States) -> str:
        return " ".join(write_query(factor, states) for factor in self.factors)


@dataclass(frozen=True)
class Argument:
    holds: bool
    stated: tuple[Stated, ...] = ()
    blocking: frozenset[str] | None = None

    def write(self, states: States, figures: int = 1) -> str:
        """Each value has at least this many significant `figures`."""
        parts = ["yes" if self.holds else "no"]
        if self.blocking is not None:
            parts.append(f"blocked by {write_set(self.blocking) if self.blocking else 'nothing'}")
        for each in self.stated:
            needs_zeros = figures > 1 and float(f"{each.value:.{figures - 1}g}") == each.value
            value = f"{each.value:#.{figures}g}" if needs_zeros else f"{each.value:.10g}"
            parts.append(f"{each.name(states)} = {value}")
        return "; ".join(parts)


@dataclass(frozen=True)
class _Figures:
    stated: tuple[Stated, ...]
    amounts: tuple[Amount, ...]
    left_over: bool
    """Whether the reason has a number or a probability that is not among the stated ones."""


def read_argument(
    text: str,
    states: States,
    reason_needed: bool,
    claim: Claim | None = None,
    precision: Precision | None = None,
) -> Argument:
    """With the `claim` and the `precision`, more reasons that need a person are noticed.

    >>> states = dict.fromkeys("XY", ("0", "1"))
    >>> print(read_argument("No: P(X|Y) = 0.4 ≠ 0.3 = P(X)", states, True).write(states))
    no; P(X=1 | Y=1) = 0.4; P(X=1) = 0.3
    """
    holds, reason = read_verdict(tidy(text), of_independence=True)
    if not reason_needed:
        return Argument(holds)
    blocking = find_blocking(reason, states) if holds else None
    try:
        figures = _figures(reason, states, holds)
    except UNREADABLE as error:
        raise PartlyRead(str(error), Argument(holds, (), blocking)) from None
    argument, advice = Argument(holds, figures.stated, blocking), _ADVICE[holds]
    words = re.findall(
        r"\w+", re.sub(r"(?i)not|(?:in)?dependent|they|are|conditionally", "", reason)
    )
    if not words:
        raise Incomplete(f"the reason is missing. {advice}", argument)
    if blocking is not None:
        # In a sentence, the variables of the claim itself may be named for another purpose.
        own = blocking & {*claim.xs, *claim.ys} if claim else None
        if own and own != blocking and len(words) > len(blocking) + 4:
            raise PartlyRead(f"the reason is not clear. {advice}", argument)
        return argument
    if len(figures.stated) < 2 or (figures.left_over and not _has_comparison(figures.stated)):
        raise PartlyRead(f"the reason could not be checked. {advice}", argument)
    if claim and _conditions_in_words(reason, figures.stated, claim):
        advice = "Write all the evidence inside each probability, as in P(X | Y, Z) = 0.412"
        raise PartlyRead(f"the reason could not be checked. {advice}", argument)
    # Equal probabilities prove the claim only for every value, which words may stand in for.
    goes_on = figures.left_over or (_AND_SO_ON.search(reason) and not _for_all(reason, states))
    if holds and goes_on:
        raise PartlyRead(f"only a part of the reason could be checked. {advice}", argument)
    if precision and (short := _too_short(figures.amounts, precision, holds)):
        raise PartlyRead(f"{short.value:g} has too few digits. Give {precision}", argument)
    return argument


def _too_short(amounts: tuple[Amount, ...], precision: Precision, holds: bool) -> Amount | None:
    """A value that looks rounded. One with a single digit may be an entry of a table."""
    short = [each for each in amounts if is_short(each, precision) and each.value not in (0, 1)]
    rounded = [each for each in short if each.value > 9.5 * each.resolution]
    if not holds:
        smallest = 0 if len(short) == len(amounts) else 0.001
        rounded += [each for each in short if smallest <= each.value < 0.1]
    return next(iter(rounded), None)


def _conditions_in_words(reason: str, stated: tuple[Stated, ...], claim: Claim) -> bool:
    """Whether a variable is beside the probabilities, as in "given Z", but in none of them."""
    inside = {name for each in stated for f in each.factors for name in f.asked | f.given}
    return bool(set(re.findall(r"\w+", masked(reason))) & set(claim.variables) - inside)


def _has_comparison(stated: tuple[Stated, ...]) -> bool:
    """Whether two of the values are about the same event."""
    events = [{item for factor in each.factors for item in factor.asked.items()} for each in stated]
    return any(one == other for one, other in combinations(events, 2))


def _figures(reason: str, states: States, holds: bool) -> _Figures:
    stated: list[Stated] = []
    amounts: list[Amount] = []
    without_value: list[tuple[Query, ...]] = []
    unnamed: list[Amount] = []
    left_over = False
    general = _for_all(reason, states) if holds else frozenset()
    # `P(A | B) (0.3)` gives a value without an equals sign.
    reason = re.sub(r"(?<=\)) \(([\d.e%-]+)\)", r" = \1", reason)
    reason = re.sub(rf"(?<![\w)])\((?={OPENING})", "; ", reason, flags=re.I)
    for chain in split_outside(_BREAK, reason):
        products, values, unread = [], [], False
        for side in split_outside(rf"{EQUALS}|\b(?:is|equals)\b", chain):
            if calls := _product(side):
                products.append(calls)
            elif has_number(side) and not re.search(_CALL, masked(side), re.I):
                try:
                    closed = side if "(" in side else side.rstrip(".)")
                    values.append(read_amount(closed, Target(probability=True)))
                    unread = False
                except UNREADABLE:
                    unread = True
        left_over |= unread
        if values and not unread:
            amount = _last_value(values)
            for calls in products:
                stated.append(Stated(_factors(calls, states, holds, general), amount.value))
            (amounts if products else unnamed).append(amount)
            continue
        for calls in products:
            with suppress(*UNREADABLE):
                without_value.append(_factors(calls, states, holds, general))
    if not stated and len(without_value) == len(unnamed):
        pairs = zip(without_value, unnamed, strict=True)
        stated, amounts, unnamed = [Stated(name, each.value) for name, each in pairs], unnamed, []
    if len(stated) > MOST:
        raise Unreadable(f"a reason may give at most {MOST} probabilities")
    distinct: dict[str, Stated] = {}
    for each in stated:
        name = each.name(states)
        if distinct.setdefault(name, each).value != each.value:
            raise Hedged(f"{name} is given two different values")
    known = {each.value for each in stated}
    left_over |= any(each.value not in known for each in unnamed)
    return _Figures(tuple(distinct.values()), tuple(amounts), left_over)


def _for_all(reason: str, states: States) -> frozenset[str]:
    """The variables of a phrase such as "for all values of W and G"."""
    phrase = r"\b(?:for (?:all|every|each|any|both)|regardless|whatever)\b([^.;:\n(]{0,80})"
    words = re.findall(r"\w+", " ".join(re.findall(phrase, reason, re.I)))
    return frozenset(name for word in words if (name := find_name(word, states)) and word != "a")


def _last_value(values: list[Amount]) -> Amount:
    """In `0.0481 = 5%`, the value with more digits."""
    same = [each for each in values if each.resolution and each.agrees(values[-1])]
    return min(same, key=lambda each: each.resolution, default=values[-1])


def _product(side: str) -> list[str]:
    """The factors of one side of an equation, if it is a product of probabilities."""
    outside = masked(side)
    between = re.sub(rf"{_CALL}|\\times|\\cdot", " ", outside, flags=re.I)
    if re.search(r"[\d/+()]", between):
        return []
    return [side[call.start() : call.end()] for call in re.finditer(_CALL, outside, re.I)]


def _factors(
    calls: list[str], states: States, holds: bool, for_all: frozenset[str]
) -> tuple[Query, ...]:
    factors = []
    for call in calls:
        query = read_as_written(call, states)
        given = query.given if holds and "=" in call else observed(query.given, states)
        given = given | {name: () for name in for_all if query.given.get(name) == ()}
        factors.append(Query(observed(query.asked, states), given))
    return tuple(factors)
