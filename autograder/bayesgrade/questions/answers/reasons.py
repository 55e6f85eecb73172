"""A verdict on an independence claim, and the reason given for it."""

import re
from contextlib import suppress
from dataclasses import dataclass

from bayesgrade.questions.answers import UNREADABLE, Hedged, PartlyRead, Unreadable
from bayesgrade.questions.answers.numbers import (
    EQUALS,
    masked,
    read_amount,
    split_outside,
    tidy,
)
from bayesgrade.questions.answers.sets import read_set, write_set
from bayeskit.text.cells import COMMA
from bayeskit.text.expression import Query, States, observed, quote, read_as_written, write_query
from bayeskit.text.names import TRUTHS, find_name, truth
from bayeskit.text.probability import OPENING

MOST = 100

_TRUTH = "|".join(
    # A letter alone may be a variable's name, so it needs punctuation after it.
    word if len(word) > 1 else f"{word}(?=[,;:.]|$)"
    for word in TRUTHS
    if word.isalpha()
)
_VERDICT = (
    r"(?:(?:they are|it is|it's) )?(?:(?:conditionally )?independent|not (?:conditionally )?"
    rf"independent|dependent|holds|does not hold|{_TRUTH})"
)
_FIRST = re.compile(rf"[*\"']*({_VERDICT})(?![\w=])[*\"']*", re.I | re.M)
_SECOND = re.compile(rf"(?:\W|\bor\b|\band\b|\bmaybe\b)+({_VERDICT}) ?(?:[,;:.)?]|$)", re.I | re.M)
_BREAK = (
    rf"[;\n≠<>:]|{COMMA}|\. |\b(?:is |does )?not equal(?: to)?\b|\bdiffers from\b"
    r"|\b(?:but|and|while|whereas|vs|versus|against|because|since|so|yet|however)\b\.?"
)
_CALL = rf"{OPENING}\0*[)\]}}]"
_BLOCKING = re.compile(
    r"(?<!not )(?<!not d-)\b(?:blocked|d?separated|blocks?|blocking set)\b[^;.\n]{0,40}?"
    r"(?:\b(?:by|at|is|given)\b(?![^;.\n]{0,40}\bby\b)|\bby\b|[:=])"
    r"(?P<after>[^;.\n]*)|blocking set(?P<plain>[^;.\n]*)|\{(?P<braced>[^{}]*)\}"
    r"|(?P<before>[^;.\n]{1,200}?)\b(?:blocks?|d-separates?|is an? \w* ?collider)\b"
    r"|\b(?:given|observing|knowing|conditioning on) (?P<known>[^;.\n]{1,80}?),? "
    r"(?:the|every|all|each|both)\b[^;.\n]{0,80}?\bblocked(?= ?(?:[;.\n]|$))"
    r"|\bthrough (?P<through>[^;.\n]{1,80}?),? which (?:is|are) (?:observed|given|known)\b",
    re.I,
)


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

    def write(self, states: States) -> str:
        parts = ["yes" if self.holds else "no"]
        if self.blocking is not None:
            parts.append(f"blocked by {write_set(self.blocking) if self.blocking else 'nothing'}")
        parts += [f"{each.name(states)} = {each.value:.10g}" for each in self.stated]
        return "; ".join(parts)


def read_argument(text: str, states: States, reason_needed: bool) -> Argument:
    """
    >>> states = dict.fromkeys("XY", ("0", "1"))
    >>> print(read_argument("No: P(X|Y) = 0.4 ≠ 0.3 = P(X)", states, True).write(states))
    no; P(X=1 | Y=1) = 0.4; P(X=1) = 0.3
    """
    written = tidy(text)
    opening = _FIRST.match(written)
    if not opening:
        raise Unreadable(f"{quote(text)} does not start with yes or no")
    holds, reason = _affirms(opening[1]), written[opening.end() :]
    second = _SECOND.match(reason[:200])
    if second and _affirms(second[1]) != holds:
        raise Hedged(f"{quote(text)} says both yes and no. Give only one")
    if not reason_needed:
        return Argument(holds)
    blocking = _blocking(reason, states) if holds else None
    try:
        stated = _stated(reason, states, holds)
    except UNREADABLE as error:
        raise PartlyRead(str(error), Argument(holds, (), blocking)) from None
    argument = Argument(holds, stated, blocking)
    if holds and blocking is None and len(stated) < 2:
        need = 'after yes, write "blocked by" and the variables, or give the equal probabilities'
        raise PartlyRead(f"the reason is missing: {need}", argument)
    if not holds and len(stated) < 2:
        need = "after no, give two probabilities that differ, each as P(...) = its value"
        raise PartlyRead(f"the reason is missing: {need}", argument)
    return argument


def _affirms(verdict: str) -> bool:
    meant = truth(verdict)
    return not re.search(r"\bnot\b|\bdependent", verdict, re.I) if meant is None else meant


def _blocking(reason: str, states: States) -> frozenset[str] | None:
    with suppress(*UNREADABLE):
        return read_set(reason.strip(" ,;:-\n"), states)
    found: set[str] | None = None
    for match in _BLOCKING.finditer(reason[:2000]):
        phrase = next(group for group in match.groups() if group is not None)
        phrase = re.split(r"\b(?:which|because|since|so|as)\b(?= \w)|\(", phrase)
        phrase = phrase[-1 if match["before"] else 0]
        with suppress(*UNREADABLE):
            found = (found or set()) | read_set(phrase, states)
            continue
        # Among words, "a" and "as" are not the variables A and AS.
        words = [word for word in re.findall(r"\w+", phrase) if word in states or len(word) > 2]
        if names := {name for word in words if (name := find_name(word, states))}:
            found = (found or set()) | names
    return None if found is None else frozenset(found)


def _stated(reason: str, states: States, holds: bool) -> tuple[Stated, ...]:
    stated: list[Stated] = []
    without_value: list[tuple[Query, ...]] = []
    unnamed: list[float] = []
    for chain in split_outside(_BREAK, reason):
        products, values = [], []
        for side in split_outside(rf"{EQUALS}|\b(?:is|equals)\b", chain):
            if calls := _product(side):
                products.append(calls)
            elif not re.search(_CALL, masked(side), re.I):
                with suppress(*UNREADABLE):
                    values.append(read_amount(side, probability=True))
        if values:
            stated += [Stated(_factors(calls, states, holds), values[-1]) for calls in products]
            unnamed += [] if products else values[-1:]
            continue
        for calls in products:
            with suppress(*UNREADABLE):
                without_value.append(_factors(calls, states, holds))
    if not stated and len(without_value) == len(unnamed):
        stated = [Stated(*pair) for pair in zip(without_value, unnamed, strict=True)]
    if len(stated) > MOST:
        raise Unreadable(f"a reason may give at most {MOST} probabilities")
    distinct: dict[str, Stated] = {}
    for each in stated:
        name = each.name(states)
        if distinct.setdefault(name, each).value != each.value:
            raise Hedged(f"{name} is given two different values")
    return tuple(distinct.values())


def _product(side: str) -> list[str]:
    """The factors of one side of an equation, if it is a product of probabilities."""
    outside = masked(side)
    between = re.sub(rf"{_CALL}|\\times|\\cdot", " ", outside, flags=re.I)
    if re.search(r"[\d/+()]", between):
        return []
    return [side[call.start() : call.end()] for call in re.finditer(_CALL, outside, re.I)]


def _factors(calls: list[str], states: States, holds: bool) -> tuple[Query, ...]:
    factors = []
    for call in calls:
        query = read_as_written(call, states)
        general = holds and "=" in call
        given = query.given if general else observed(query.given, states)
        factors.append(Query(observed(query.asked, states), given))
    return tuple(factors)
