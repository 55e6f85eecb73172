"""A sentence such as `It is true with probability 0.8 if A, and 0.1 otherwise`, as its cases.

It is read only if all of its words fit, and fit in only one way.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from bayeskit.netfile.blocks import Line
from bayeskit.netfile.informal.cells import cell_number
from bayeskit.netfile.informal.conditions import Conditions, Rows, events
from bayeskit.netfile.informal.entries import Entry
from bayeskit.netfile.informal.words import Words
from bayeskit.netfile.rows import Family
from bayeskit.text.names import find_state, true_state
from bayeskit.text.numbers import Number, NumberError

MOST_ROWS = 256
LONGEST_SENTENCE = 300

_N = r"(?:\d*\.)?\d++(?:e-?\d+)?(?: ?/ ?\d+| ?%)?+"
_WORKED = rf"(?:{_N}(?: ?[x×*] ?{_N})* ?= ?)?{_N}"
_AND = r"(?:,? (?:and|or) |, ?)"
_NUMBER, _STATE, _WHO = rf"(?P<numbers>{_WORKED})", r"(?P<states>\w+)", r"(?P<who>\w+)"
_CHANCE = r"(?:prior )?(?:probability|prob\.?|chance|prior|p)"
_WITH = rf"(?:with (?:an? )?{_CHANCE}(?: of | ?= ?| )|w\.?p\.? ?)"
_SUBJECT = rf"(?:{_WHO}(?: is | will be | ?= ?)(?:an? |always )?)?"
_EVENT = rf"{_WHO}(?:(?: is | being | ?= ?){_STATE})?"
_OUTCOMES = [
    re.compile(rf"{pattern}(?![\w%/]|\.\d)", re.IGNORECASE)
    for pattern in (
        rf"{_SUBJECT}{_STATE} {_WITH}{_NUMBER}",
        rf"{_SUBJECT}{_STATE} {_NUMBER} of the time",
        rf"{_SUBJECT}{_STATE} with (?:an? )?{_NUMBER} {_CHANCE}",
        rf"{_SUBJECT}(?P<states>\w+(?:{_AND}\w+)+) with probabilities "
        rf"(?P<numbers>{_N}(?:{_AND}{_N})+)(?:,? respectively)?",
        rf"{_SUBJECT}(?P<pairs>[^\W\d]\w*(?:[:=]? | ?= ?| {_WITH}){_N}"
        rf"(?:{_AND}[^\W\d]\w*(?:[:=]? | ?= ?| {_WITH}){_N})+)",
        rf"(?:the |its )?{_CHANCE}(?: (?:of|that) {_EVENT})?(?: is | ?= ?| ){_NUMBER}",
        rf"(?:there is )?(?:an? )?{_NUMBER} {_CHANCE}(?: (?:of|that) {_EVENT})?",
        rf"{_WHO} has (?:an? )?{_CHANCE}(?: of)? {_NUMBER}",
        rf"P\({_EVENT}\)(?: is | ?= ?){_NUMBER}",
        rf"(?:{_SUBJECT}|{_WITH}){_NUMBER}(?: of the time)?",
        rf"{_SUBJECT}(?P<states>[^\W\d]\w*)",
    )
]
_OTHERWISE = (
    r"(?:otherwise|else|in which case|in all other cases"
    r"|(?:if|when) (?:not|(?:it|there) (?:is not|isn't|does not|doesn't))(?= ?[,;:]|$)"
    r"|without$)"
)
_IF = r"(?:iff|if and only if|exactly when|if|whenever|when|given(?: that)?|unless|without|with)"
_ONLY = ("iff", "if and only if", "exactly when", "unless")
_THEN = re.compile(r"(?:,? then |, |: ?| ?(?:->|→) ?| (?=\w+ is |the |with ))", re.IGNORECASE)
_BETWEEN = re.compile(r"$|[,;]? (?:and|but) |[,;] ?| (?=otherwise|else)", re.IGNORECASE)
_IN_ORDER = re.compile(
    rf"(?P<lead>\D*)(?P<numbers>{_N}(?:{_AND}{_N})+) (?:for|when|if) (?:(?P<name>\w+) (?:is|=) )?"
    rf"(?P<states>\w+(?:{_AND}\w+)+)(?:,? respectively)?"
)
_SYNONYMS = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"\b(?:happens|occurs)\b", "is true"),
        (r"\bcertain\b", "true"),
        (r"\bimpossible\b", "false"),
    )
]
_ONE, _ZERO = Number(Fraction(1), 0.0), Number(Fraction(0), 0.0)


class Case(NamedTuple):
    rows: Rows | None
    """None for all the rows that no other case gives."""
    numbers: dict[int, Number]


class _Clause(NamedTuple):
    word: str
    """`if`, `unless`, `otherwise` and so on. Empty if there is no condition."""
    rows: Rows | None
    states: tuple[int, ...]
    numbers: tuple[Number, ...]


type _Parses = list[tuple[_Clause, ...]]


class Cases:
    """Reads the sentences of one table, in order."""

    def __init__(self, family: Family, words: Words, mentions_both: bool) -> None:
        self.family, self.words = family, words
        self.conditions = Conditions(family, words, mentions_both)
        self.state = true_state(family.states)
        """The state that a number is for, if its own words name none."""

    def entries(self, line: Line) -> list[Entry]:
        return [
            Entry(line.number, given, state, number, "otherwise" if rows is None else "case")
            for rows, numbers in self._read(line.text) or ()
            for given in ([{}] if rows is None else events(rows, self.family))
            for state, number in numbers.items()
        ]

    def _read(self, text: str) -> list[Case] | None:
        text = re.sub(
            r"(?i)^(?:deterministic(?:ally)?(?: or(?=:))?|rule)\b[:,]? ?", "", text
        ).rstrip(" .;")
        if len(text) > LONGEST_SENTENCE:
            return None
        for pattern, plain in _SYNONYMS if true_state(self.family.states) is not None else ():
            text = pattern.sub(plain, text)
        text = re.sub(rf"P\(([^()|]+?) ?\| ?([^()|]+)\) ?= ?({_N})$", r"P(\1) = \3 if \2", text)
        parser = _Parser(self, _paired(text))
        # A first condition may hold for all the cases: `If A, it is 0.3 when B and 0.9 if not`.
        readings = [(self.conditions.all, each) for each in parser.parses(0)] or [
            (rows, each)
            for word, rows, end in parser.openings(0)
            for each in parser.parses(end)
            if word in ("if", "when", "given") and rows is not None
        ]
        return self._cases(*readings[0]) if len(readings) == 1 and readings[0][1] else None

    def _cases(self, within: Rows, clauses: tuple[_Clause, ...]) -> list[Case] | None:
        count, state, left = len(self.family.states), self.state, within
        true, cases = true_state(self.family.states), []
        first = clauses[0]
        if len(clauses) == 1 and first.word in _ONLY:
            if count != 2:
                return None
            if first.states and not first.numbers:
                clauses += (_Clause("otherwise", None, (1 - first.states[0],), ()),)
            elif first.states in ((), (true,)) and first.numbers[0].exact in (0, 1):
                other = _ZERO if first.numbers[0].exact else _ONE
                clauses += (_Clause("otherwise", None, (), (other,)),)
        for at, (word, rows, states, numbers) in enumerate(clauses):
            is_last = at == len(clauses) - 1
            if (not word and (self.family.parents or at)) or (word == "otherwise" and not is_last):
                return None
            if not states:
                # After "false with probability 0.2", a 0 may be a state or a probability.
                if state is None or (true not in (None, state) and numbers[0].exact in (0, 1)):
                    return None
                states = (state,)
            if numbers:
                state = states[0] if len(states) == 1 else None
                row = dict(zip(states, numbers, strict=True))
            else:
                state = state if true is not None else None
                row = {each: _ONE if each in states else _ZERO for each in range(count)}
            if word == "otherwise":
                cases.append(Case(None if within == self.conditions.all else left, row))
                continue
            rows = within if rows is None else within & rows
            cases.append(Case(rows & left if word == "else if" else rows, row))
            left -= rows
        self.state = state
        return cases


class _Parser:
    def __init__(self, cases: Cases, text: str) -> None:
        self.family, self.words, self.text = cases.family, cases.words, text
        self.rows = cache(cases.conditions.rows)
        self.all = cases.conditions.all
        self.known: dict[int, _Parses] = {len(text): [()]}

    def parses(self, start: int) -> _Parses:
        """The ways to read the rest of the text as clauses. Two are enough to refuse it."""
        if start not in self.known:
            found: _Parses = []
            for clause, end in self._clauses(start):
                if gap := _BETWEEN.match(self.text, end):
                    more = [(clause, *rest) for rest in self.parses(gap.end())]
                    found += [each for each in more if each not in found and _is_whole(each)]
            self.known[start] = found[:2]
        return self.known[start]

    def openings(self, start: int) -> Iterator[tuple[str, Rows | None, int]]:
        """Each condition that may start here, and where its outcome would start."""
        if rest := self._match(rf"{_OTHERWISE}[,:]? ", start):
            yield "otherwise", None, rest.end()
        opening = self._match(rf"((?:else|otherwise),? )?({_IF}) ", start)
        word = "else if" if opening and opening[1] else opening[2].lower() if opening else "if"
        begin = opening.end() if opening else start
        for then in _THEN.finditer(self.text, begin):
            is_marked = opening or re.search("[:>→]", then[0])
            if is_marked and (rows := self._holds(opening and opening[2], begin, then.start())):
                yield word, rows, then.end()

    def _clauses(self, start: int) -> Iterator[tuple[_Clause, int]]:
        for word, rows, begin in self.openings(start):
            for outcome, end in self._outcomes(begin):
                yield outcome._replace(word=word, rows=rows), end
        for outcome, end in self._outcomes(start):
            yield outcome, end
            if rest := self._match(rf" {_OTHERWISE}", end):
                yield outcome._replace(word="otherwise"), rest.end()
            if opening := self._match(rf" ({_IF}) ", end):
                for gap in _BETWEEN.finditer(self.text, opening.end()):
                    if rows := self._holds(opening[1], opening.end(), gap.start()):
                        yield outcome._replace(word=opening[1].lower(), rows=rows), gap.start()

    def _holds(self, word: str | None, start: int, end: int) -> Rows | None:
        text, word = self.text[start:end], (word or "").lower()
        if word == "without" and " " in text:
            return None
        rows = self.rows(text)
        return self.all - rows if rows and word in ("unless", "without") else rows

    def _match(self, pattern: str, start: int) -> re.Match[str] | None:
        return re.compile(pattern, re.IGNORECASE).match(self.text, start)

    def _outcomes(self, start: int) -> Iterator[tuple[_Clause, int]]:
        for pattern in _OUTCOMES:
            if (found := pattern.match(self.text, start)) and (outcome := self._outcome(found)):
                yield outcome, found.end()

    def _outcome(self, found: re.Match[str]) -> _Clause | None:
        parts = found.groupdict("")
        typed = re.split(_AND, parts["states"]) if parts.get("states") else []
        values = re.findall(_WORKED, parts.get("numbers", ""), re.IGNORECASE)
        for pair in re.split(_AND, parts["pairs"]) if parts.get("pairs") else ():
            typed.append(re.split(r"\W", pair)[0])
            values.append(re.findall(_N, pair, re.IGNORECASE)[-1])
        who = parts.get("who") or "it"
        if who.lower() != "it" and self.words.named(who) != self.family.name:
            # "The probability of Low" names only the state.
            if typed or not re.search(rf"(?:of |\(){who}", found[0]):
                return None
            typed = [who]
        elif not typed and who.lower() != "it":
            typed = ["true"]
        states = [at for each in typed if (at := find_state(each, self.family.states)) is not None]
        if len(set(states)) < len(typed) or (typed and values and len(typed) != len(values)):
            return None
        with suppress(NumberError):
            numbers = tuple(cell_number(each, probability=True) for each in values)
            return _Clause("", None, tuple(states), numbers)
        return None


def _paired(text: str) -> str:
    """With each number of a list beside its own condition.

    >>> _paired("0.1 or 0.3 when A is Low or High")
    '0.1 if A is Low; 0.3 if A is High'
    """
    if not (found := _IN_ORDER.fullmatch(text)):
        return text
    numbers, states = (re.split(_AND, found[each]) for each in ("numbers", "states"))
    if len(numbers) != len(states):
        return text
    pairs = zip(numbers, states, strict=True)
    return found["lead"] + "; ".join(f"{p} if {found['name'] or 'it'} is {s}" for p, s in pairs)


def _is_whole(clauses: tuple[_Clause, ...]) -> bool:
    """Whether each of several clauses says when it holds."""
    return len(clauses) == 1 or all(each.word for each in clauses)
