"""Probability queries, read as people write them.

>>> states = {"Rain": ("0", "1"), "Wind": ("0", "1"), "Sky": ("Clear", "Hazy", "Dark")}
>>> query = read_query("Pr(rain given ¬Wind and Sky = dark)", states)
>>> query.variables, query.evidence
(('Rain',), {'Wind': 0, 'Sky': 2})
>>> write_query(query, states)
'P(Rain | Wind=0, Sky=Dark)'
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from bayeskit.network import Network
from bayeskit.text.names import find_name, find_state, nearest, true_state, truth, unquote
from bayeskit.text.notation import LATEX_FRACTION
from bayeskit.text.probability import NOT, OPENING

States = Mapping[str, Sequence[str]]
"""The names of each variable's states."""

Event = dict[str, tuple[int, ...]]
"""For each variable, the indices of the states that it may be in; none, if it was only named."""

LONGEST = 100_000

_TYPESETTING = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"\\(?:text\w*|math\w+|operatorname)\s*\{([^{}]*)\}", r"\1"),
        (r"\\(?:bar|overline)\s*\{([^{}]*)\}", r"¬\1"),
        (r"\\(?:left|right|[bB]igg?|middle|q?quad)(?![a-zA-Z])|\\[,;:! ()\[\]]|`", " "),
        (r"\\?\$(?!-?\.?\d)", " "),
        (r"_\{(\w+)\}", r"_\1"),
        (r"(?<!\d)\\[dt]?frac\s*\{([\w.]*)\}\s*\{([\w.]*)\}(?![\^(])", r"\1/\2"),
        (LATEX_FRACTION, r"((\1)/(\2))"),
        (r"\\boxed\s*\{([^{}]*)\}", r"\1"),
        (r"\\approx|[≅≃]|~=", "≈"),
        (r"\\langle|[⟨〈]", "<"),
        (r"\\rangle|[⟩〉]", ">"),
        (r"\\(?:mid|vert|given)(?![a-zA-Z])|\\\||[∣│¦]", "|"),
        (r"\\(?:land|wedge|cap)(?![a-zA-Z])|/\\|[⋀∩]", "∧"),
        (r"\\(?:lor|vee|cup)(?![a-zA-Z])|∪", "∨"),
        (r"\\(?:neg|lnot|sim|bar|overline)(?![a-zA-Z])|[∼￢]", "¬"),
        (r"\\neq?(?![a-zA-Z])|!=|<>", "≠"),
        (r"\\Pr|ℙ", "P"),
        (r"\\(?=[_{}$%])", ""),
        (r"[−–]", "-"),
        (r"[\u200b\u2060\ufeff]", ""),
        (r"、", ","),
        (r"。", "."),
        (r"\{([=|≠])\}", r"\1"),
        (r"[^\S\n]+", " "),
    )
]
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if not chr(code).isalnum()}
"""Only punctuation, since a name may be spelled with full-width letters or digits."""
_KEYWORDS = frozenset(("and", "or", "not", "is", "given"))
_CALL = re.compile(rf"{OPENING}(.*)[)\]}}]", re.I | re.S)
_BAR = re.compile(r"\||(?<!\S)given(?!\S)", re.I)
_AND = re.compile(r"[,;∧]|&+|\^(?!\{?c\b)|(?<![^\s,])and(?!\S)", re.I)
_OR = re.compile(r"∨|(?<!\S)or(?!\S)", re.I)
_RELATION = re.compile(r"(≠|(?<!\S)is not(?!\S))|==?|(?<!\S)is(?!\S)", re.I)
_NEGATED = re.compile(NOT + r"(.*)|(.*?)(?:['′\u0304\u0305]|\^\{?c\}?)", re.I)


class ExpressionError(ValueError):
    """The message says what could not be read, and how to write it."""


@dataclass(frozen=True)
class Query:
    """P(asked | given). Both keep the order in which they were written."""

    asked: Event
    given: Event

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(self.asked)

    @property
    def evidence(self) -> dict[str, int]:
        """The observed state of each variable; an error if `given` allows one several."""
        for name, allowed in self.given.items():
            if len(allowed) != 1:
                raise ExpressionError(f"the evidence must give {name} one state, not several")
        return {name: allowed[0] for name, allowed in self.given.items()}

    def allowed(self, states: States) -> Event:
        """`asked`, with every state filled in for a variable that was only named."""
        return {name: some or tuple(range(len(states[name]))) for name, some in self.asked.items()}


def states_of(network: Network) -> dict[str, tuple[str, ...]]:
    """The variables that a query may name, sorted so that their order says nothing of the arcs."""
    nodes = network.nodes
    return {name: nodes[name].states for name in sorted(nodes) if nodes[name].kind != "utility"}


def read_query(text: str, states: States) -> Query:
    """Read `P(asked | given)`. Evidence that only names a yes/no variable says that it is true."""
    query = read_as_written(text, states)
    return Query(query.asked, observed(query.given, states))


def read_as_written(text: str, states: States) -> Query:
    """As `read_query`, but evidence that only names a variable is left without a value."""
    if len(text) > LONGEST:
        raise ExpressionError(f"a query may have at most {LONGEST:,} characters")
    written = " ".join(plain(text).split()).rstrip(" .?")
    call = _CALL.fullmatch(written)
    if not call:
        raise ExpressionError(
            f"{quote(text)} could not be read. Write it as P(X | Y=value, Z=value)"
        )
    if re.search(rf"[)\]].*{OPENING}", call[1][:1000], re.I):
        raise ExpressionError(f"{quote(text)} has several probabilities. Write only one")
    left, *right = _BAR.split(call[1])
    if len(right) > 1:
        raise ExpressionError("a query has only one |. After it, separate the evidence with commas")
    asked = read_event(left, states)
    if not asked:
        raise ExpressionError(f"{quote(text)} does not say which variable is asked about")
    given = read_event(right[0], states) if right else {}
    for name in asked:
        if name in given:
            raise ExpressionError(f"{name} is on both sides of the |")
    return Query(asked, given)


def read_event(text: str, states: States) -> Event:
    """Read a conjunction such as `A=1, not B, C`, which has been through `plain`."""
    event: Event = {}
    for term in _AND.split(text):
        if not term.strip(" (){}∅"):
            continue
        choices = [_read_term(choice, states) for choice in _OR.split(term)]
        name = choices[0][0]
        if any(other != name for other, _ in choices):
            raise ExpressionError(f'in {quote(term)}, "or" may only join states of one variable')
        if len(choices) == 1 and name not in event:
            event[name] = choices[0][1]
            continue
        allowed = {state for _, some in choices for state in some or (_true(name, states),)}
        if name in event:
            allowed &= set(event[name] or (_true(name, states),))
            if not allowed:
                raise ExpressionError(f"{name} is given two different values")
        event[name] = tuple(sorted(allowed))
    return event


def read_abbreviated(text: str, states: States) -> Event:
    """As `read_event`, but a name may be shortened."""
    return read_event(spelled_out(text, states), states)


def spelled_out(text: str, states: States) -> str:
    """The text with each abbreviation that fits only one name replaced by that name.

    >>> spelled_out("S | +, FK", dict.fromkeys(["Steroids", "Positive", "FishKill"], ("0", "1")))
    'Steroids | Positive, FishKill'
    """
    values = [state for some in states.values() if true_state(some) is None for state in some]
    names = [*states, *dict.fromkeys(values)]

    def whole(word: re.Match[str]) -> str:
        typed = word[0]
        is_value = text[max(word.start() - 2, 0) : word.start()].rstrip().endswith(("=", "≠"))
        if typed in "+-":
            if is_value:
                return typed if values else str(int(typed == "+"))
            if name := find_name("positive" if typed == "+" else "negative", names):
                return name
            return f"¬{name}" if (name := find_name("positive", states)) else typed
        if find_name(typed, names) or typed.casefold() in _KEYWORDS or (is_value and not values):
            return typed
        if is_value and truth(typed) is not None:
            return typed
        fits = [name for name in (values if is_value else names) if shortens(typed, name)]
        return fits[0] if len(set(fits)) == 1 else typed

    lone_sign = r"(?:(?<=[|,=])|(?<=[|,=] ))[-+](?= ?(?:[,)]|$))"
    return re.sub(rf"(?<![\w'’])[^\W\d]\w*+(?! ?[(\[{{])|{lone_sign}", whole, text)


def shortens(typed: str, name: str) -> bool:
    """Whether `typed` is the start of a name, or its capitals."""
    capitals = "".join(letter for letter in name if letter.isupper())
    return name.casefold().startswith(typed.casefold()) or typed.upper() == capitals


def observed(event: Event, states: States) -> Event:
    """The event with each variable that was only named taken to be true."""
    return {name: some or (_true(name, states),) for name, some in event.items()}


def write_query(query: Query, states: States) -> str:
    given = f" | {write_event(query.given, states)}" if query.given else ""
    return f"P({write_event(query.asked, states)}{given})"


def write_event(event: Event, states: States) -> str:
    def term(name: str, allowed: tuple[int, ...]) -> str:
        others = [state for at, state in enumerate(states[name]) if at not in allowed]
        if len(allowed) > 1 and len(others) == 1:
            return f"{name}≠{others[0]}"
        return " or ".join(f"{name}={states[name][at]}" for at in allowed) or name

    return ", ".join(term(name, allowed) for name, allowed in event.items())


def plain(text: str) -> str:
    """The text with LaTeX and look-alike characters in one spelling each."""
    text = text.translate(_FULL_WIDTH)
    for pattern, replacement in _TYPESETTING:
        text = pattern.sub(replacement, text)
    return text


def read_name(word: str, names: Collection[str], what: str = "variable") -> str:
    """The name that is meant, or an error that offers the nearest."""
    found = find_name(unquote(word), names)
    if found is None:
        listed = ", ".join([*list(names)[:12], "..."] if len(names) > 12 else names)
        advice = nearest(word, names) or f" Choose from {listed}."
        raise ExpressionError(f"{quote(word)} is not a {what}.{advice}")
    return found


def quote(text: str) -> str:
    """Someone's text, short enough for a message."""
    words = " ".join(text.split())
    return f'"{words}"' if len(words) <= 60 else f'"{words[:57]}..."'


def _read_term(text: str, states: States) -> tuple[str, tuple[int, ...]]:
    term, negated, signed = _unwrap(text), False, False
    for _ in range(3):
        if term in states:
            break
        sign = _NEGATED.fullmatch(term)
        if sign and (sign[1] is not None or not _RELATION.search(term)):
            term, negated, signed = _unwrap(sign[1] or sign[2] or ""), not negated, True
        elif term.startswith("+"):
            term, signed = _unwrap(term[1:]), True
    relation = _RELATION.search(term)
    if relation:
        name = read_name(term[: relation.start()].strip(), states)
        state = _state(term[relation.end() :].strip(), name, states)
        negated ^= bool(relation[1])
    elif (variable := find_name(term, states)) is not None:
        if not signed:
            return variable, ()
        name, state = variable, _true(variable, states)
    else:
        name, state = _owner(term, states)
    allowed = tuple(at for at in range(len(states[name])) if (at == state) != negated)
    if not allowed:
        raise ExpressionError(f"{quote(text)} rules out every state of {name}")
    return name, allowed


def _unwrap(term: str) -> str:
    """Without the brackets of a group, which splitting may have left on one side only."""
    term = term.strip().lstrip("({ ")
    unopened = term.count(")") + term.count("}") - term.count("(") - term.count("{")
    return term.rstrip(")} ") if unopened > 0 else term


def _state(word: str, name: str, states: States) -> int:
    found = find_state(unquote(word), states[name])
    if found is None:
        return states[name].index(read_name(word, states[name], f"state of {name}"))
    return found


def _owner(word: str, states: States) -> tuple[str, int]:
    """A state written without its variable, as in P(Correct | History)."""
    owners = [
        (name, names.index(state))
        for name, names in states.items()
        if true_state(names) is None and (state := find_name(word, names)) is not None
    ]
    if len(owners) > 1:
        first, second = owners[0][0], owners[1][0]
        raise ExpressionError(
            f"{quote(word)} is a state of both {first} and {second}. Write it as {first}={word}"
        )
    return owners[0] if owners else (read_name(word, states), 0)


def _true(name: str, states: States) -> int:
    true = true_state(states[name])
    if true is None:
        raise ExpressionError(
            f"{name} needs a value, as in {name}={states[name][0]}; "
            f"its states are {', '.join(states[name])}"
        )
    return true
