"""Which variable a line such as `P(A | B) = 0.3` is about, and which others it names."""

import re
from collections.abc import Collection

from bayeskit.netfile.informal.labels import Label, read_labels
from bayeskit.netfile.informal.phrases import pieces
from bayeskit.netfile.informal.structure import read_heading
from bayeskit.netfile.informal.words import Words
from bayeskit.text.probability import OPENING, PROBABILITY

_CALL = re.compile(PROBABILITY, re.IGNORECASE)
_STATED = re.compile(rf"{PROBABILITY}\s*(?:[=≈]|:\s*\S|is\b)", re.IGNORECASE)
_CHAIN = re.compile(rf"(?:{PROBABILITY}\s*=\s*){{2,50}}(?=[\d.<(\[¼-¾])", re.IGNORECASE)
_ENDS_INTRODUCTION = re.compile(r"(?:[:,;.]|\b(?:with|where|so|and|thus|hence)),? $", re.I)


def has_value(text: str) -> bool:
    """Whether `P(...)` starts the text and is given a value, so that it is no caption."""
    return bool(_STATED.match(text))


def introduced(text: str, words: Words) -> tuple[str, str] | None:
    """The two parts of `Sensitivity: P(A | B) = 0.9`, unless the first is a condition."""
    found = _STATED.search(text)
    before = text[: found.start()] if found else ""
    if not found or not _ENDS_INTRODUCTION.search(before[-20:]):
        return None
    is_reason = re.search(r"(?i), (?:so|thus|hence),? $", before) and not _CALL.search(before)
    before = re.sub(r"(?i)[\s:,;.]*(?:\b(?:with|where|so|and|thus|hence))?,? $", "", before)
    labels, whole = read_labels(before, words)
    is_condition = any(each.kind != "value" for each in labels) and not re.search("[>→←]", before)
    if whole and re.search(r"\w ?(?:-+>|→|<-+|←) ?\w", before):
        return before, text[found.start() :]
    is_named = read_heading(before, words) is not None
    has_condition = not is_reason and re.search(r"(?i)\b(?:if|when|given)\b|\d", before)
    if (is_condition and whole) or is_named or has_condition:
        return None
    return before, text[found.start() :]


def statements(text: str, words: Words, own: Collection[str]) -> list[tuple[str | None, str]]:
    """The parts of a line that starts with `P(...)`, each with its variable if that can be told.

    `own` holds the variables under whose heading the line stands.
    """
    if not _CALL.match(text):
        return []
    parts = [text]
    if chain := _CHAIN.match(text):
        parts = [f"{call} = {text[chain.end() :]}" for call in _CALL.findall(chain[0])]
    elif len(re.findall(OPENING, text, re.IGNORECASE)) > 1:
        split = pieces(text)
        parts = split if all(map(_CALL.match, split)) else parts
    found = [(_asked(part, words, own), part) for part in parts]
    return found if chain or len({name for name, _ in found}) > 1 else [(found[0][0], text)]


def subject(call: Label, words: Words, own: Collection[str]) -> str | None:
    """The variable that `P(...)` is about, by its name or by a state that is only its own."""
    names: set[str] = set()
    for label in call.asked:
        owners = words.owners(label.spans[0][0]) if label.spans else ()
        if label.variable:
            names.add(label.variable)
        elif not any(name in owners for name in own):
            names.update(owners)
    return names.pop() if len(names) == 1 else None


def variables_in(text: str, words: Words) -> list[str]:
    """The variables that a header, a row, a statement or a formula gives states of."""
    labels, whole = read_labels(text, words)
    if not labels:
        return []
    formula = re.match(r"\s*=(.*)", text[labels[0].end :])
    if formula and not _CALL.search(formula[1]) and re.search(r"(?i)[+*∨∧]|\b(?:or|and)\b", text):
        return [name for word in re.findall(r"\w+", text) if (name := words.variable(word))]
    if not whole and not re.search(r"[\d¼-¾]", text[labels[-1].end :][:8]):
        labels = [each for each in labels[:1] if each.kind == "call"]
    names = []
    for outer in labels:
        for label in (outer, *outer.given):
            owners = words.owners(label.spans[0][0]) if label.spans else ()
            if label.variable or len(owners) == 1:
                names.append(label.variable or next(iter(owners)))
        # What follows is working, or a remark, unless it is a condition.
        after = text[outer.end :]
        if outer.kind == "call" and "=" in after[:3]:
            condition = re.search(r"\b(?:if|when)\b(.*)", after)
            found = read_labels(condition[1], words).found if condition else []
            return names + [each.variable for each in found if each.variable]
    return names


def _asked(statement: str, words: Words, own: Collection[str]) -> str | None:
    """The subject of a statement, whether or not the rest of it can be read."""
    call = _CALL.match(statement)
    asked = re.split(r"\||\bgiven\b", call[0][:-1])[0] if call else ""
    labels = read_labels(re.sub(r"[\[{]", "(", asked.rstrip("\\ "), count=1) + ")", words).found
    return subject(labels[0], words, own) if labels and labels[0].kind == "call" else None
