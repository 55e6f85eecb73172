"""A set of variables or options, as people list them."""

import re
from collections.abc import Collection, Iterable

from bayesgrade.questions.answers import Hedged, Unreadable
from bayesgrade.questions.answers.text import DOUBT, NEGATION, masked
from bayeskit.text.expression import plain, quote, read_name
from bayeskit.text.names import find_name, unquote

NONE = re.compile(
    r"\W*(?:none|nothing|nil|(?:the )?empty(?: set)?|no (?:parents|variables)"
    r"|(?:\w+ )?has no \w+|\\emptyset|\\varnothing"
    r"|there (?:are|is) (?:none|no \w+))\W*|[-∅Ø]|[({\[] ?[)}\]]",
    re.I,
)
_REASON = re.compile(r",? (?:because|since)\b|, as |\. (?=[A-Z][a-z]+ [a-z])")
_VERB = re.compile(
    r"[=:]|\b(?:parents?|children|child|set|blanket|answer)\b[\w ]{0,30}? (?:are|is) "
)


def read_set(text: str, names: Collection[str]) -> frozenset[str]:
    """
    >>> sorted(read_set("Pa(C) = {b and A}", ["A", "B", "C"])), read_set("none", ["A"])
    (['A', 'B'], frozenset())
    """
    written = _without_words(plain(text), names)
    if find_name(written, names) is None and NONE.fullmatch(written):
        return frozenset()
    members: set[str] = set()
    for part in re.split(r"[,;\n]", written):
        if (whole := find_name(unquote(part.strip(" .")), names)) is not None:
            members.add(whole)
            continue
        if re.search(r"\bor\b", part, re.I):
            raise Hedged(f"{quote(text)} gives several sets. Give only one")
        for piece in re.split(r"[&∧(){}\[\]]|\band\b", part):
            if name := piece.strip(" -*•."):
                words = name.split()
                spaced = all(find_name(word, names) for word in words)
                members.update(read_name(word, names) for word in (words if spaced else [name]))
    if not members:
        read_name(written, names)
    return frozenset(members)


def _without_words(text: str, names: Collection[str]) -> str:
    """The list itself, without the words that introduce it or the reason after it."""
    reason = None if _is_in_name(_REASON, names) else _REASON.search(masked(text))
    if reason:
        if DOUBT.match(text[reason.end() :]) or re.search(r"\b(?:also|too|as well)\b", text):
            raise Unreadable(f"{quote(text)} may add to its list. Write only the list, as in X, Y")
        text = text[: reason.start()]
    if NONE.fullmatch(text.strip(" .\n")):
        return text.strip(" .\n")
    *heads, listed = re.split("[=:]", text) if _is_in_name(_VERB, names) else _VERB.split(text)
    head = " ".join(heads)
    if NEGATION.search(head) or len(re.findall("[=:]", masked(text))) > 1:
        raise Unreadable(f"{quote(text)} is not one list. Write only the list, as in X, Y")
    listed = listed.strip(" .\n")
    if find_name(listed, names) is None:
        listed = re.sub(r"^(?:only|just|both) | (?:only|alone)$", "", listed, flags=re.I)
    return listed


def _is_in_name(pattern: re.Pattern[str], names: Collection[str]) -> bool:
    return any(pattern.search(name) for name in names)


def write_set(members: Iterable[str]) -> str:
    return ", ".join(sorted(members)) or "none"
