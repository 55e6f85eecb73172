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


def read_one_query(text: str, states: States) -> Query:
    """
    >>> states = dict.fromkeys(["Rain", "Wind"], ("0", "1"))
    >>> read_one_query("We need P(R | W) = P(R, W) / P(W) = 0.3", states).evidence
    {'Wind': 1}
    """
    found: list[Query] = []
    errors: list[ValueError] = []
    for line in tidy(text).split("\n"):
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
        inside = re.sub(_EMPTY_WORDS, "", call[opening:], flags=re.I)
        inside = re.sub(r" (?:test|result|test result)\b", "", inside, flags=re.I)
        try:
            return read_query(call[:opening] + spelled_out(inside, states), states)
        except UNREADABLE:
            raise error from None


def _adds_evidence(text: str, states: States) -> bool:
    more = re.match(r"\W*(?:given|and|when|if|with|also) (?:that |not )?(\w+)", text, re.I)
    return bool(more and find_name(more[1], states))


def _outside(text: str) -> Unreadable:
    return Unreadable(f"{quote(text)} is not one query. Write it all as P(X | Y=value, Z=value)")
