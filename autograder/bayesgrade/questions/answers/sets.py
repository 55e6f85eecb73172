"""A set of variables or options, as people list them."""

import re
from collections.abc import Collection, Iterable

from bayesgrade.questions.answers import Hedged
from bayeskit.text.expression import plain, quote, read_name
from bayeskit.text.names import find_name, unquote

NONE = re.compile(
    r"\W*(?:none|nothing|nil|(?:the )?empty(?: set)?|no (?:parents|variables)"
    r"|\\emptyset|\\varnothing|there (?:are|is) (?:none|no \w+))\W*|[-∅Ø]|[({\[] ?[)}\]]",
    re.I,
)


def read_set(text: str, names: Collection[str]) -> frozenset[str]:
    """
    >>> sorted(read_set("Pa(C) = {b and A}", ["A", "B", "C"])), read_set("none", ["A"])
    (['A', 'B'], frozenset())
    """
    written = re.split(r"[=:]", plain(text))[-1].strip(" .\n")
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


def write_set(members: Iterable[str]) -> str:
    return ", ".join(sorted(members)) or "none"
