"""The labels that start a row or make up a header, such as `A=1`, `not B` and `Mon-Thu`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from bayeskit.netfile.informal.words import Words, state_index
from bayeskit.text.cells import UTILITY_COLUMNS, VALUE_COLUMNS
from bayeskit.text.names import QUOTED, true_state, unquote
from bayeskit.text.probability import BRACKETS, PROBABILITY

MOST_TOKENS = 400

type Kind = Literal["state", "name", "any", "dash", "else", "value", "total", "note", "call"]

_TOKEN = re.compile(
    rf"(?P<quoted>{QUOTED})|(?P<call>{PROBABILITY}|\bu{BRACKETS})"
    r"|(?P<number>(?<!\d,)0,(?:\d\d+|[2-9]|[01]$)(?![.,]\d)|\d*\.\d+|\d+(?!\w))"
    r"|(?P<word>don'?t[ -]care|doesn'?t matter|n/a|\w+)|[-=]+>|[!=]=|\^\{?c\b\}?|\.\.+|\S",
    re.IGNORECASE,
)
_KEYWORDS: dict[str, Kind] = {
    **dict.fromkeys(("any", "anything", "either", "all", "every", "each", "*", "_"), "any"),
    **dict.fromkeys(("regardless", "whatever", "don't care", "doesn't matter", "n/a"), "any"),
    **dict.fromkeys(("-", "–", "—", "x", "×"), "dash"),
    **dict.fromkeys(("otherwise", "else", "elif", "other", "others", "rest", "remaining"), "else"),
    **dict.fromkeys((*VALUE_COLUMNS, *UTILITY_COLUMNS, "chance", "prior", "likelihood"), "value"),
    **dict.fromkeys(("total", "sum", "σ"), "total"),
    **dict.fromkeys(("note", "notes", "comment", "comments", "reason", "why", "working"), "note"),
}
_FILLER_WORDS = """if when whenever then is are was with given for on in the of that it so where
case cases row rows combination combinations setting settings state states values parent parents
everything cpt cpd table conditional distribution gives always there an"""
_FILLERS = frozenset(
    (*_FILLER_WORDS.split(), *"|;:=()[]{}<>→.", "->", "-->", "=>", "==", "'", "\t")
)
_JOINERS = {",": ",", "and": "and", "&": "and", "∧": "and", "∩": "and", "^": "and", "\\": "\\"}
_JOINERS |= {"or": "or", "∨": "or", "/": "/"}
_NOT = frozenset(("not", "non", "no", "without", "¬", "~", "!"))
_RANGES = frozenset(("-", "–", "—", "to", "through", "..", "..."))


@dataclass(frozen=True)
class Label:
    kind: Kind
    variable: str | None = None
    spans: tuple[tuple[str, str], ...] = ()
    """The first and last state of each range that is named. One state is a range of one."""
    negated: bool = False
    joiner: str = ""
    """What stands between this label and the one before: a comma, `and`, `or`, or a slash."""
    end: int = 0
    asked: tuple[Label, ...] = ()
    given: tuple[Label, ...] = ()
    """For `P(...)`, the labels on each side of the bar."""

    @property
    def is_bare(self) -> bool:
        """Whether it is only a variable's name, which may head a column or mean "true"."""
        return self.kind == "name" and not self.negated

    @property
    def is_digit(self) -> bool:
        return not self.variable and bool(self.spans) and self.spans[0][0].isdigit()

    def allowed(self, states: Sequence[str]) -> frozenset[int]:
        """Which of these states it stands for. It is empty if it does not fit them."""
        everything = frozenset(range(len(states)))
        if self.kind in ("any", "dash", "else"):
            return everything
        chosen: set[int] = set()
        if self.kind == "name" and (true := true_state(states)) is not None:
            chosen.add(true)
        for ends in self.spans:
            first, last = (state_index(word, states) for word in ends)
            if first is None or last is None or first > last:
                return frozenset()
            chosen.update(range(first, last + 1))
        return everything - chosen if chosen and self.negated else frozenset(chosen)


class Labels(NamedTuple):
    found: list[Label]
    whole: bool
    """Whether nothing else is on the line."""


def read_labels(text: str, words: Words, names_first: bool = False) -> Labels:
    """The labels up to the first thing that is none.

    `names_first` takes a word such as `F` for a variable's initial, and not for a state.
    """
    return _Reader(text, words, names_first).read()


class _Reader:
    def __init__(self, text: str, words: Words, names_first: bool) -> None:
        self.text, self.words, self.names_first = text, words, names_first
        self.tokens = [
            token for _, token in zip(range(MOST_TOKENS), _TOKEN.finditer(text), strict=False)
        ]
        self.at = 0

    def read(self) -> Labels:
        found: list[Label] = []
        joiner = ""
        while token := self.peek().lower():
            start = self.at
            if label := self.label():
                label = replace(label, joiner=joiner, end=self.tokens[self.at - 1].end())
                found.append(label)
                joiner = ""
                continue
            self.at = start + 1
            if token in _JOINERS:
                joiner = "," if (joiner, token) == (",", "and") else _JOINERS[token]
            elif token not in _FILLERS:
                return Labels(_merged(found), False)
        return Labels(_merged(found), len(self.tokens) < MOST_TOKENS)

    def peek(self, ahead: int = 0) -> str:
        at = self.at + ahead
        return self.tokens[at][0] if at < len(self.tokens) else ""

    def take(self, *wanted: str) -> bool:
        found = self.peek().lower() in wanted
        self.at += found
        return found

    def touches_next(self) -> bool:
        after = self.tokens[self.at].end()
        return self.text[after : after + 1].isalpha()

    def label(self) -> Label | None:
        start, token = self.at, self.peek().lower()
        if self.tokens[start]["call"]:
            self.at += 1
            return self.call(self.tokens[start][0])
        is_sign = token in ("+", "-", "−") and self.touches_next()
        if is_sign or (token in _NOT and not self.words.owners(token)):
            self.at += 1
            if token in ("non", "not"):
                self.take("-")
            inner = self.about_variable() or (None if is_sign or token == "no" else self.states())
            if inner and token == "+":
                return replace(inner, kind="state", spans=inner.spans or (("true", "true"),))
            if inner:
                return replace(inner, negated=not inner.negated)
            self.at = start
        if label := self.about_variable() or self.states():
            return label
        if not (kind := _KEYWORDS.get(token)):
            return None
        self.at += 1
        if token.isalpha() and kind in ("any", "else"):
            return self.rest_of_phrase(kind)
        return Label(kind)

    def rest_of_phrase(self, kind: Kind) -> Label:
        """`all other cases`, `any day` and `regardless of Rain` are one label each."""
        self.take("of")
        if self.peek().lower() in ("other", "others", "else", "remaining"):
            self.at, kind = self.at + 1, "else"
        start = self.at
        takes_name = self.peek(-1).lower() not in ("else", "elif", "otherwise")
        if takes_name and self.peek(1) != "=" and (name := self.variable()):
            return Label(kind, name)
        self.at = start
        return Label(kind)

    def call(self, text: str) -> Label | None:
        inside = re.split(r"[(\[{]", text, maxsplit=1)[1][:-1]
        asked, _, given = re.sub(r"\\\||\bgiven\b", "|", inside).partition("|")
        sides = []
        for side in (asked, given):
            labels = read_labels(side, self.words)
            named = read_labels(side, self.words, names_first=True)
            # In `P(A | T, F)` the F is a state, even if a parent's name starts with it.
            is_defined = any(self.words.variable(word) for word in re.findall(r"\b[TFYN]\b", side))
            if is_defined:
                labels = named
            elif (
                side is given
                and named.found
                and named.whole
                and all(each.variable for each in named.found)
            ):
                # A lone F could be either.
                if labels.whole and not any(each.variable for each in labels.found):
                    return None
                labels = named
            if not labels.whole:
                return None
            sides.append(tuple(labels.found))
        return Label("call", asked=sides[0], given=sides[1])

    def phrases(self) -> list[tuple[int, str]]:
        """The next few words as one, the longest first, for names such as `bad weather`."""
        found: list[tuple[int, str]] = []
        for count, token in enumerate(self.tokens[self.at : self.at + 4], 1):
            phrase = self.text[self.tokens[self.at].start() : token.end()]
            if "  " in phrase or "\t" in phrase:
                break
            found.insert(0, (count, unquote(phrase) if token["quoted"] else phrase))
        return found

    def variable(self) -> str | None:
        words, word = self.words, self.peek()
        for count, phrase in self.phrases():
            name = words.variable(phrase)
            in_reach = name in words.states or not words.is_state(phrase)
            if name and in_reach and (self.is_name_here(count) or not words.is_state(phrase)):
                self.at += count
                return name
        is_reserved = word.lower() in _KEYWORDS or word.lower() in _FILLERS | _JOINERS.keys()
        if word.lower() == "p" and self.peek(1) != "=":
            # It is an initial in `P(P | S)` and `-p`, and otherwise heads the column of numbers.
            is_signed = self.at > 0 and self.peek(-1) in ("+", "-", "¬", "~", "!")
            is_reserved = not is_signed and self.text.strip(" '") != word
        is_state = words.is_state(word) or words.starts_state(word)
        if is_reserved or words.owners(word) or (is_state and not self.is_name_here(1)):
            return None
        name = words.shortened(word) if word[:1].isalpha() else None
        self.at += bool(name)
        return name

    def is_name_here(self, length: int) -> bool:
        after = self.peek(length)
        is_set = after in ("=", "==") and self.words.is_state(self.peek(length + 1))
        return self.names_first or (is_set and bool(self.peek(length + 2) or self.at == 0))

    def about_variable(self) -> Label | None:
        joined = re.fullmatch(r"(?:[Nn]ot?|[Nn]on)(?:_|(?=[A-Z]))(\w+)", self.peek())
        if joined and not self.words.variable(joined[0]) and (name := self.words.named(joined[1])):
            self.at += 1
            return Label("name", name, negated=True)
        if not (name := self.variable()):
            return None
        self.take("?")
        primed = self.take("'", "^c", "^{c}", "ᶜ")
        start = self.at
        negated = self.take("!=", "≠")
        is_set = negated or self.take("=", "==", "is", "in", "∈")
        is_set = self.take("{", "(", "[") or is_set
        if is_set and self.take("any", "*", "either"):
            return Label("any", name)
        negated ^= is_set and self.take("not")
        is_listed = self.peek(-1) in ("{", "(", "[")
        gap = self.text[self.tokens[start - 1].end() :][:2]
        if (states := self.states(is_listed)) and not primed:
            # Without `=`, a state may be the next cell, as in the header `Rain T F`.
            ends = self.peek().lower() in (",", ":", ")", "and", "or", "->", "→", "=>")
            stands_last = not self.peek() and not self.names_first and len(self.tokens) <= 4
            before_number = self.at < len(self.tokens) and self.tokens[self.at]["number"]
            is_close = gap[:1] == " " and gap[1:].isalnum()
            is_word = not states.is_digit and (stands_last or before_number)
            if is_set or (is_close and (ends or is_word)):
                if is_listed:
                    self.take("}", ")", "]")
                return replace(states, variable=name, negated=negated)
        self.at = start
        return Label("name", name, negated=primed)

    def state(self) -> str | None:
        for count, phrase in self.phrases():
            word = phrase.lower()
            is_reserved = word in _KEYWORDS or word in _FILLERS or word in _JOINERS
            is_start = phrase.isalpha() and not is_reserved and self.words.starts_state(phrase)
            if self.words.is_state(phrase) or is_start:
                self.at += count
                return phrase
        return None

    def states(self, is_listed: bool = False) -> Label | None:
        """One state, or several of one variable: `Mon-Thu`, `Autumn/Spring`, `Low or High`."""
        spans: list[tuple[str, str]] = []
        end = self.at
        while (first := self.state()) is not None:
            last, end = first, self.at
            owners = set(self.words.owners(first))
            other = self.state() if owners and self.take(*_RANGES) else None
            if other is not None and not owners.isdisjoint(self.words.owners(other)):
                last, end = other, self.at
            spans.append((first, last))
            self.at = end
            if not (self.take("/", "or") or (is_listed and self.take(","))):
                break
        self.at = end
        return Label("state", spans=tuple(spans)) if spans else None


def _merged(labels: list[Label]) -> list[Label]:
    """With `Day=Mon or Day=Tue` as one label."""
    merged: list[Label] = []
    for label in labels:
        last = merged[-1] if merged else None
        is_alike = last and label.variable == last.variable and label.spans and last.spans
        if last and is_alike and label.joiner == "or" and not (label.negated or last.negated):
            merged[-1] = replace(last, spans=last.spans + label.spans, end=label.end)
        else:
            merged.append(label)
    return merged
