"""The one query of an answer, which may have words before it and working after it."""

import re

from bayesgrade.questions.answers import UNREADABLE, Hedged, Unreadable
from bayesgrade.questions.answers.text import DOUBT, NEGATION, masked, split_outside, tidy
from bayeskit.text.cells import COMMA
from bayeskit.text.expression import Query, States, quote, read_query, spelled_out
from bayeskit.text.names import find_name
from bayeskit.text.probability import OPENING

_CALL = re.compile(rf"{OPENING}\0*[)\]}}]", re.I)
_EXPLAINS = re.compile(r"\W*(?:where|with|because|since|using|by|not|rather than)\b", re.I)
_EMPTY_WORDS = r"\b(?:the|she|he|takes?|took|uses?|on|tests?|tested|result|competitor)(?: is)? "
_DEFINITION = re.compile(
    r"(?<![\w=])([A-Z]\w{0,2}) ?(?:[=:]|\b(?:is|means|denotes|stands for|be)\b) ?"
    r"([^,;.\n()=]{1,60}?)(?= and |[,;.\n)]|$)"
)
_SHARED_VALUE = re.compile(r"(?<![\w=])((?:\w++ ?= ?){2,20})(\w+)")


def read_one_query(text: str, states: States) -> Query:
    """
    >>> states = dict.fromkeys(["Rain", "Wind"], ("0", "1"))
    >>> read_one_query("We need P(R | W) = P(R, W) / P(W) = 0.3", states).evidence
    {'Wind': 1}
    """
    found: list[Query] = []
    errors: list[ValueError] = []
    for line in _with_definitions(tidy(text), states).split("\n"):
        for clause in split_outside(rf";|{COMMA}|\. | (?=(?:or|where|which|rather) )", line):
            if found and _EXPLAINS.match(clause):
                break
            try:
                found += _of_equation(clause, states, bool(found))
            except UNREADABLE as error:
                errors.append(error)
    if errors:
        raise errors[0]
    if not found:
        raise Unreadable(f"{quote(text)} could not be read. Write it as P(X | Y=value, Z=value)")
    if any(query != found[0] for query in found):
        raise Hedged("there are several queries here. Write only one")
    return found[0]


def _with_definitions(text: str, states: States) -> str:
    """The text with the student's own short names, as in `where R = Rain`, written in full."""
    outside = _CALL.sub("()", masked(text))
    defined: dict[str, str] = {}
    for short, meaning in _DEFINITION.findall(outside):
        words = re.findall(r"\w+", meaning)
        if find_name(short, states) or not any(find_name(word, states) for word in words):
            continue
        name = find_name(_without_empty_words(meaning).strip("\"'“” "), states)
        if name is None and (NEGATION.search(meaning) or re.search("[~!]|false|free", meaning)):
            raise Unreadable(f"{quote(meaning)} is not a variable. Use the question's names")
        if name and defined.setdefault(short, name) != name:
            raise Hedged(f"{short} is given two meanings. Use the question's names")
    parts, start = [], 0
    for call in _CALL.finditer(masked(text)):
        inside = text[call.start() : call.end()]
        whole = re.sub(r"\w++(?! ?[(\[{])", lambda word: defined.get(word[0], word[0]), inside)
        parts += [text[start : call.start()], whole]
        start = call.end()
    return "".join([*parts, text[start:]])


def _without_empty_words(text: str) -> str:
    text = re.sub(_EMPTY_WORDS, "", text, flags=re.I)
    return re.sub(r" (?:test result|test|result|use)\b", "", text, flags=re.I)


def _each_with_value(chain: re.Match[str]) -> str:
    """`A = B = 1` gives both variables that value."""
    return ", ".join(f"{name}={chain[2]}" for name in re.findall(r"\w+", chain[1]))


def _of_equation(clause: str, states: States, after_query: bool) -> list[Query]:
    """The first side that is a query. The other sides are words for it, or working."""
    if not _CALL.search(masked(clause)):
        if after_query and (_adds_evidence(clause, states) or find_name(clause, states)):
            raise _outside(clause)
        return []
    error: ValueError | None = None
    for side in split_outside("[=≈:]", clause):
        calls = list(_CALL.finditer(masked(side)))
        if not calls:
            continue
        before, after = side[: calls[0].start()], side[calls[0].end() :]
        changed = re.search(r"[-+*/×¬~] ?$|\bminus $", before.removeprefix("- ")) or re.match(
            r" ?[+*/×^|]| ?- ?\d", after
        )
        if len(calls) > 1 or changed or NEGATION.search(before) or _adds_evidence(after, states):
            error = error or _outside(side)
            if not DOUBT.search(masked(side)):
                continue
            break
        try:
            return [_read(side[calls[0].start() : calls[0].end()], states)]
        except UNREADABLE as failure:
            error = error or failure
    raise error or _outside(clause)


def _read(call: str, states: States) -> Query:
    try:
        return read_query(call, states)
    except UNREADABLE as error:
        opening = call.index("(") + 1 if "(" in call else 2
        inside = re.sub(r"\b(?:test|result) ?= ?(?=pos)", "", call[opening:], flags=re.I)
        inside = inside if "|" in inside else inside.replace("/", "|", 1)
        inside = _SHARED_VALUE.sub(_each_with_value, _without_empty_words(inside))
        try:
            return read_query(call[:opening] + spelled_out(inside, states), states)
        except UNREADABLE:
            raise error from None


def _adds_evidence(text: str, states: States) -> bool:
    more = re.match(r"\W*(?:given|and|when|if|with|also) (?:that |not )?(\w+)", text, re.I)
    return bool(more and find_name(more[1], states))


def _outside(text: str) -> Unreadable:
    return Unreadable(f"{quote(text)} is not one query. Write it all as P(X | Y=value, Z=value)")
