"""A condition in words, such as `both are Low` or `A but not B`, as the rows where it holds."""

import re
from collections.abc import Callable, Sequence
from math import prod

from bayeskit.netfile.blocks import Fault, Line
from bayeskit.netfile.expressions import Parser
from bayeskit.netfile.informal.binding import Event
from bayeskit.netfile.informal.words import Words
from bayeskit.netfile.rows import Family
from bayeskit.netfile.tables import settings
from bayeskit.netfile.writer import quote
from bayeskit.text.names import find_state

type Rows = frozenset[tuple[int, ...]]

_IS = r"(?: (?:is|are)(?: an?)? | ?==? ?| )"
_THEM = (
    r"(?: of)?(?: the| its)?(?: two| three| four)?(?: (?:parent|cause|input|flow)s?| them| these)?"
)
_COUNTS = frozendict(
    {"at least one": ">= 1", "one or more": ">= 1", "any": ">= 1", "either": ">= 1"}
    | {"exactly one": "= 1", "only one": "= 1", "just one": "= 1", "one": "= 1"}
    | {"neither": "= 0", "none": "= 0", "no": "= 0"}
)
_CONNECTIVES = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r",? ?\bor\b(?: if\b| when\b)?|∨|\|\|", "or"),
        (r"(?:and|but)\b|∧|&&?", "and"),
        (r"(?:not|no)\b|[¬~!]", "not"),
        (r"(?:both|either|there is|the|an?)\b", ""),
        (r"\(", "("),
        (r"\)", ")"),
    )
]


def events(rows: Rows, family: Family) -> list[Event]:
    """The rows as one event if they can be, so that a narrower case is an exception to it."""
    axes = [frozenset(axis) for axis in zip(*rows, strict=True)]
    parts = [[frozenset([state]) for state in row] for row in sorted(rows)]
    is_one = rows and prod(map(len, axes)) == len(rows)
    return [
        {
            name: axis
            for (name, states), axis in zip(family.parents.items(), each, strict=True)
            if len(axis) < len(states)
        }
        for each in ([axes] if is_one else parts)
    ]


class _UnknownError(Exception):
    """A word is not a parent, or not one of its states."""


class Conditions:
    def __init__(self, family: Family, words: Words, mentions_both: bool) -> None:
        """Unless the table `mentions_both` parents, "one parent" may mean one or more."""
        self.family, self.words, self.mentions_both = family, words, mentions_both
        self.all: Rows = frozenset(map(tuple, settings(family)))
        self._terms: list[tuple[str, Callable[..., str]]] = [
            (r"(?:it is|it's) (\w+(?: or \w+)*)", self._only_parent),
            (
                rf"one{_THEM}{_IS}(\w+) and (?:the other|one){_IS}(at least )?(\w+)",
                self._one_and_other,
            ),
            (r"only (\w+)(?: is true)?$", self._alone),
            (r"neither (\w+) nor (\w+)(?: is true)?", self._neither),
            (rf"(both|all|{'|'.join(_COUNTS)}){_THEM}(?:{_IS}(\w+)|$)", self._counted),
            (r"(\w+(?: and \w+)+) are (?:both |all )?(\w+)", self._each),
            (r"(\w+) (not )?(?:in|∈) ?[({\[](\w+(?:, ?\w+)*)[)}\]]", self._among),
            (r"(\w+) is at least (\w+)", self._at_least),
            (r"(\w+)(?: is not | isn't | ?(?:!=|≠) ?)(\w+)", self._is_not),
            (r"(\w+)(?: is (?:an? |either )?| ?==? ?)(\w+(?: or \w+)+?)(?=$|\)|,| and)", self._is),
            (r"(\w+)(?: is (?:an? )?| ?==? ?)(\w+)", self._is),
            # In "A or B is false", the last word may be about both.
            (r"(\w++)(?!(?: (?:and|or) \w+)+ (?:is|are) (?!true))", self._is),
            (r"(?:the |its )?parent is (?:an? )?(\w+(?: or \w+)*)", self._only_parent),
            (r"([^\W\d]\w*)", self._by_state),
        ]

    def rows(self, text: str) -> Rows | None:
        """None unless every word is understood."""
        # In "not Low or High", the "not" may be about both.
        negated = re.findall(r"(?i)(?:\bnot |n't |!= ?|≠ ?)\w+ or (\w+)", text)
        if any(map(self.words.owners, negated)):
            return None
        parts, rest = [], text.strip()
        while rest:
            if not (found := self._next(rest)):
                return None
            parts.append(found[0])
            rest = rest[found[1] :].lstrip()
        try:
            parser = Parser(self.family, Line(0, " ".join(parts)))
            holds = parser.condition().value
            parser.expect("")
        except Fault:
            return None
        return frozenset(row for row in self.all if holds(row))

    def _next(self, text: str) -> tuple[str, int] | None:
        """The start of the text in the syntax of a rule, and its length."""
        for pattern, write in self._terms:
            if found := re.match(rf"{pattern}(?!\w)", text, re.IGNORECASE):
                # The word "a" is not the variable A.
                if re.match(r"an? (?!and|or|is|but)\w", text):
                    break
                try:
                    return write(*found.groups()), found.end()
                except _UnknownError:
                    continue
        for connective, plain in _CONNECTIVES:
            if found := connective.match(text):
                return plain, found.end()
        return None

    def _test(self, name: str, typed: Sequence[str], operator: str = "in") -> str:
        name = self.words.named(name) or name
        states = self.family.parents.get(name, ())
        found = [states[at] for each in typed if (at := find_state(each, states)) is not None]
        if len(found) < len(typed):
            raise _UnknownError
        listed = ", ".join(map(quote, found))
        return f"({quote(name)} {operator} {f'({listed})' if 'in' in operator else listed})"

    def _is(self, name: str, states: str = "true") -> str:
        return self._test(name, re.split(r"(?i) or ", states))

    def _is_not(self, name: str, state: str) -> str:
        return self._test(name, [state], "not in")

    def _at_least(self, name: str, state: str) -> str:
        return self._test(name, [state], ">=")

    def _among(self, name: str, negated: str | None, states: str) -> str:
        return self._test(name, re.split(", ?", states), "not in" if negated else "in")

    def _only_parent(self, states: str) -> str:
        if len(self.family.parents) != 1:
            raise _UnknownError
        return self._is(next(iter(self.family.parents)), states)

    def _by_state(self, state: str) -> str:
        if len(owners := self.words.owners(state)) != 1:
            raise _UnknownError
        return self._is(next(iter(owners)), state)

    def _alone(self, name: str) -> str:
        others = (each for each in self.family.parents if each != self.words.named(name))
        return f"({' and '.join([self._is(name), *(self._is(each, 'false') for each in others)])})"

    def _neither(self, first: str, second: str) -> str:
        return f"(not {self._is(first)} and not {self._is(second)})"

    def _each(self, names: str, state: str) -> str:
        return f"({' and '.join(self._is(name, state) for name in names.split(' and '))})"

    def _counted(self, amount: str, state: str | None) -> str:
        parents, amount = self.family.parents, amount.lower()
        is_pair = amount in ("both", "either", "neither")
        is_name = self.words.variable(amount) in parents
        is_unclear = is_name or (amount == "one" and not self.mentions_both)
        if len(parents) < 2 or (is_pair and len(parents) > 2) or is_unclear:
            raise _UnknownError
        tests = ", ".join(self._is(name, state or "true") for name in parents)
        return f"(count({tests}) {_COUNTS.get(amount, f'= {len(parents)}')})"

    def _one_and_other(self, state: str, at_least: str | None, other: str) -> str:
        if len(names := list(self.family.parents)) != 2:
            raise _UnknownError
        test = self._at_least if at_least else self._is
        ways = (f"{self._is(a, state)} and {test(b, other)}" for a, b in (names, names[::-1]))
        return f"({' or '.join(ways)})"
