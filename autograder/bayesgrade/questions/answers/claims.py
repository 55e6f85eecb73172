"""Statements of independence, in the notations of the common textbooks."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from bayesgrade.questions.answers import Unreadable
from bayesgrade.questions.answers.sets import read_set
from bayesgrade.questions.answers.text import split_outside
from bayeskit.text.expression import plain, quote
from bayeskit.text.probability import PROBABILITY, sides

_SYMBOL = re.compile(r"_\|+_|(?:[⊥⫫⟂╨]|\\(?:perp|indep|bot|ci)(?![a-z])|\\!)+|\bd-sep\w*", re.I)
_WORD = r"(?:(?:un)?conditionally |marginally |absolutely )?(?:ind(?:ep(?:endent)?)?\b\.?|⊥)"
_DENIAL = re.compile(r"\bnot\b|n't\b|\bdependent|[\u0338≠]|\\not|[!¬~/] ?⊥", re.I)
_GIVEN = re.compile(r"\||\b(?:given|conditioned on|conditional on)\b", re.I)
_FORMS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"(.+?)(?: is | are | |(?=⊥)){_WORD}(?! of each other) ?(?:of |from )?(.+)",
        rf"(.+)(?: and | & )(.+?) (?:are )?{_WORD}(?: of each other)?",
        rf"([^,]+), ?([^,]+?) (?:are )?{_WORD}",
    )
]
_CALL = re.compile(PROBABILITY, re.I)
_LONGEST = 400


@dataclass(frozen=True)
class Claim:
    """`xs` are independent of `ys`, given `given`."""

    xs: tuple[str, ...]
    ys: tuple[str, ...]
    given: tuple[str, ...] = ()

    @property
    def variables(self) -> tuple[str, ...]:
        return (*self.xs, *self.ys, *self.given)

    def meaning(self) -> tuple[frozenset[tuple[str, ...]], tuple[str, ...]]:
        """Equal for a claim and the same claim with its two sides swapped."""
        return frozenset([self.xs, self.ys]), self.given

    def __str__(self) -> str:
        given = f" given {', '.join(self.given)}" if self.given else ""
        verb = "is" if len(self.xs) == 1 else "are"
        return f"{', '.join(self.xs)} {verb} independent of {', '.join(self.ys)}{given}"


def read_claim(text: str, names: Collection[str]) -> Claim:
    """
    >>> print(read_claim("P(a | B, C) = P(A | C)", ["A", "B", "C"]))
    A is independent of B given C
    """
    written = " ".join(plain(_SYMBOL.sub("⊥", text)).split()).strip(" .")
    written = re.sub(r"⊥[ ⊥]*⊥", "⊥", written)
    if len(written) > _LONGEST or len(re.findall(r"⊥|\bindep", written, re.I)) > 1:
        raise Unreadable(f"{quote(text)} is more than one statement. Put each on its own line")
    if _DENIAL.search(written):
        raise Unreadable(
            f"{quote(text)} says that variables are not independent. "
            "List only the ones that are independent"
        )
    groups = _from_equation(written, names) or _from_words(written, names)
    if groups is None or not (groups[0] and groups[1]):
        raise Unreadable(f'{quote(text)} could not be read. Write it as "X indep Y given Z"')
    claim = Claim(*(tuple(sorted(group)) for group in groups))
    for name in claim.variables:
        if claim.variables.count(name) > 1:
            raise Unreadable(f"{quote(text)} names {name} twice")
    return claim


def _from_words(written: str, names: Collection[str]) -> Sequence[frozenset[str]] | None:
    if fronted := re.fullmatch(r"given (.+), (.+)", written, re.I):
        written = f"{fronted[2]} | {fronted[1]}"
    call = re.fullmatch(r"(i|ind|indep)? ?\((.*)\)", written, re.I)
    statement, *conditions = _GIVEN.split(call[2] if call else written, maxsplit=1)
    groups: Sequence[str] = ()
    if call and call[1] and "⊥" not in statement:
        groups = split_outside(";" if ";" in statement else ",", statement)
    elif form := next(filter(None, (f.fullmatch(statement.strip(" ,")) for f in _FORMS)), None):
        groups = form.groups()
    if len(groups) != 2:
        return None
    return [read_set(part, names) for part in (*groups, *(conditions or ["none"]))]


def _from_equation(written: str, names: Collection[str]) -> Sequence[frozenset[str]] | None:
    """P(X | Y, Z) = P(X | Z), or P(X, Y | Z) = P(X | Z) P(Y | Z), either way round."""
    if _CALL.sub("", written).strip(" *×·") != "=":
        return None
    halves = [
        [
            (read_set(asked, names), read_set(given or "none", names))
            for asked, given in map(sides, _CALL.findall(half))
        ]
        for half in split_outside("=", written)
    ]
    if sorted(map(len, halves)) == [1, 1]:
        (xs, fewer), (same, more) = sorted((half[0] for half in halves), key=lambda p: len(p[1]))
        return (xs, more - fewer, fewer) if xs == same and fewer < more else None
    if sorted(map(len, halves)) == [1, 2]:
        [(both, given)], [(xs, first), (ys, second)] = sorted(halves, key=len)
        return (xs, ys, given) if both == xs | ys and given == first == second else None
    return None
