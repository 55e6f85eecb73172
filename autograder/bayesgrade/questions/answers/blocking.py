"""The variables that a reason says block every path."""

import re
from contextlib import suppress

from bayesgrade.questions.answers import UNREADABLE
from bayesgrade.questions.answers.sets import NONE, read_set
from bayeskit.text.expression import States
from bayeskit.text.names import find_name

_ARC = r" ?(?:<?-+>|<-+|[→←—-]) ?"
_PATH = re.compile(rf"(?<!\w)(?!d-)\w++(?:{_ARC}\w++)+")
_DESCRIBING = (
    r"(?:(?:the|their|its|observed|observing|given|known|unobserved|evidence|node|nodes|variable"
    r"|set|collider|chain|fork|common|cause|parent|middle|conditioning|on|knowing|at|both) )*"
)
_OBSERVED = r"(?:observed|given|known|conditioned on|in the (?:evidence|conditioning set))"
_DENIED = re.compile(r"(?:\bnot|n't|\bnever)(?: \w+)? (?:d-)?(?:block|separat)|\bunblock", re.I)
_ABOUT_PATHS = re.compile(
    r"\b(?:paths?|trails?|routes?|block|(?:d-?)?separat|chain|fork|screen|through)", re.I
)


def find_blocking(reason: str, states: States) -> frozenset[str] | None:
    """None unless the reason names them in a way that leaves no doubt.

    >>> sorted(find_blocking("blocked by A on the path B -> A -> G", dict.fromkeys("ABG", ())))
    ['A']
    """
    with suppress(*UNREADABLE):
        if not re.search("[=:]", listed := reason.strip(" ,;:-\n")):
            return read_set(listed, states)
    if _DENIED.search(reason) or not _ABOUT_PATHS.search(reason):
        return None
    text = _PATH.sub("this", reason[:4000])
    # In "the alarm (A)", the words only describe the variable.
    text = re.sub(
        r"\bthe ([a-z]+) \((\w+)\)",
        lambda said: said[2] if said[2] in states and not find_name(said[1], states) else said[0],
        text,
    )
    # Among words, "a" and "as" are not the variables A and AS.
    spelled = (f"(?-i:{re.escape(name)})" if len(name) < 3 else re.escape(name) for name in states)
    name = rf"\b(?:{'|'.join(spelled)})\b"
    names = rf"\{{?({name}(?:(?:, ?| and |, and | & ){name}){{0,30}})\}}?"
    # In "blocked by A, and W is a child", W starts another clause.
    listed = rf"{names}(?! (?:is|are|has|have|does|tells|adds|gives)\b)"
    forms = (
        rf"(?:blocked|separated|blocking set|screened off)\b[^;.\n]{{0,60}}?"
        rf"(?:\b(?:by|at|is|given)|[:=]|(?<=set)) ?{_DESCRIBING}{listed}",
        rf"{names},?(?: \([^()]*\))?(?: which| is {_OBSERVED},? (?:and|so it|which))?"
        r" (?:blocks?|d-separates?|separates?|screens?|cuts?|is an? \w* ?collider)\b",
        rf"\b(?:given|observing|knowing|conditioning on) {names},? (?:the|every|all|each|both)\b"
        r"[^;.\n]{0,80}?\bblocked(?= ?(?:[;.\n]|$))",
        rf"\b(?:given|observing|knowing|conditioning on) {names},? (?:there is|there's|leaves) "
        r"no (?:active|open) (?:path|trail)",
        rf"(?:blocked|separated),? (?:because|since|as|once|when) {_DESCRIBING}{names} (?:is|are) "
        rf"{_OBSERVED}\b",
        rf"{names} (?:is|are) {_OBSERVED},? (?:so|and|hence|therefore) "
        r"(?:the|every|all|each|both)\b[^;.\n]{0,80}?\bblocked(?= ?(?:[;.\n]|$))",
        rf"\b(?:through|via|contains?) {_DESCRIBING}{names}(?=[^;\n]{{0,80}}?"
        rf"\b(?:which|that|it|\1) (?:is|are) {_OBSERVED}\b)",
    )
    found = {
        word
        for form in forms
        for match in re.finditer(form, text, re.I)
        for each in re.findall(name, match[1], re.I)
        if (word := find_name(each, states))
    }
    if found:
        return frozenset(found)
    if short := re.fullmatch(r"\W*(?:blocked by|blocking set:?) (.{1,400}?)\.?", reason, re.I):
        with suppress(*UNREADABLE):
            return frozenset() if NONE.fullmatch(short[1]) else read_set(short[1], states)
    return None
