"""The variables that a file has, and the short names that it gives them."""

import re
from collections.abc import Mapping, Sequence

from bayeskit.netfile.blocks import Line, heading_names, split_names
from bayeskit.netfile.informal.sentences import as_heading
from bayeskit.netfile.informal.structure import NO_PARENTS, read_arrows
from bayeskit.netfile.informal.words import Words
from bayeskit.network import BOOLEAN
from bayeskit.text.cells import VALUE_COLUMNS
from bayeskit.text.names import squeezed, truth
from bayeskit.text.probability import PROBABILITY, sides

type Field = tuple[str, str] | None

_SHORT = r"\b[A-Z][A-Za-z]?\d?\b"
_DEFINITION = re.compile(
    rf"({_SHORT}) ?(?:=|:|\bfor\b|\bis\b|\bmeans\b|\bbe\b) ?(\w+(?: \w+){{0,3}})"
    rf"|\b(\w++) ?(?:\(({_SHORT})\)|(?:=|\bas\b) ?({_SHORT}))"
)
_STATED = re.compile(r"\s*[¬~!]?\s*(?:not )?([^\W\d]\w*)\s*(?:=\s*(\w+))?\s*")
_STATES = re.compile(
    r"([^\W\d]\w*+)\s*+(?::|∈|(?:in|has|takes)\b|=)?\s*+(?:\(?(?:the )?(?:states|values):?)?\s*"
    r"[({]?(\w++(?:\s*[,/]\s*\w++)++)[)}]*[.:]?"
)


def find_words(
    lines: Sequence[Line],
    fields: Sequence[Field],
    expected: Mapping[str, tuple[str, ...]],
    own_names: bool,
) -> tuple[Words, set[int]]:
    """The file's names, and the indices of the lines that only define short ones.

    With `own_names` the student chooses the names, so `R` is not taken to stand for `Request`.
    """
    known = Words(expected)
    aliases, defining = _aliases(lines, known)
    known = Words(expected, aliases)
    headed, filled = _headed(lines, fields, known)
    states: dict[str, tuple[str, ...]] = dict(expected)
    spellings = {squeezed(name): name for name in expected}
    for typed in (*headed, *_mentioned(lines, fields, known, has_headings=bool(headed))):
        if known.variable(typed) or (squeezed(typed) in spellings and typed not in headed):
            continue
        full = None if own_names and typed in headed else known.shortened(typed)
        if full and typed in headed and full not in filled:
            aliases[typed.casefold()] = full
        elif typed in headed or not full or own_names:
            states.setdefault(typed, BOOLEAN)
            spellings.setdefault(squeezed(typed), typed)
    words = Words(states, aliases)
    return Words(states | _listed_states(lines, fields, words, expected), aliases), defining


def listed_states(text: str) -> tuple[str, list[str]] | None:
    """The variable and states of a line such as `Day ∈ {Mon, Tue}`."""
    found = _STATES.fullmatch(text)
    return (found[1], re.split(r"\s*[,/]\s*", found[2])) if found else None


def _aliases(lines: Sequence[Line], known: Words) -> tuple[dict[str, str], set[int]]:
    meanings: dict[str, set[str]] = {}
    defining = set()
    for at, line in enumerate(lines):
        if re.search(r"[.,/]\d|\d%|[Pp]\(", line.text):
            continue
        found = []
        for match in _DEFINITION.finditer(line.text):
            short, meaning = match[1] or match[4] or match[5], match[2] or match[3]
            names = {known.variable(each) for each in (meaning, *meaning.split())} - {None}
            is_negated = re.search(r"(?i)\b(?:no|not|without|never)\b", meaning)
            is_state = known.owners(short) or (truth(short) is not None and not match[1])
            is_taken = known.variable(short) or short.lower() in ("or", "if")
            if len(names) == 1 and not (is_taken or is_negated or is_state):
                found += [(short.casefold(), name) for name in names if name]
        for short, name in found:
            meanings.setdefault(short, set()).add(name)
        if len(found) > 1 or (found and not re.match(r"\w+ ?\(", line.text)):
            defining.add(at)
    if any(len(names) > 1 for names in meanings.values()):
        return {}, set()
    return {short: names.pop() for short, names in meanings.items()}, defining


def _headed(
    lines: Sequence[Line], fields: Sequence[Field], known: Words
) -> tuple[dict[str, None], set[str | None]]:
    """The names above a field, and the expected variables among them that are filled in."""
    headed: dict[str, None] = {}
    filled = set()
    for at, line in enumerate(lines[:-1]):
        below = fields[at + 1]
        if fields[at] or not below or not is_name_line(lines, fields, at, known):
            continue
        names = heading_names(line, True, ())
        headed |= dict.fromkeys(names)
        if ("parents", "?") not in fields[at + 1 : at + 4]:
            filled |= set(map(known.variable, names))
    return headed, filled


def is_name_line(lines: Sequence[Line], fields: Sequence[Field], at: int, known: Words) -> bool:
    """Whether the line above a field can be a new variable's name, and not a sentence."""
    text, below = lines[at].text, fields[at + 1]
    if re.match(PROBABILITY, text, re.IGNORECASE) or read_arrows(text) or not below:
        return False
    if as_heading(text, known) != text:
        return False
    if below[0] == "table" and not below[1] and re.match(r"\w+ \w+ \w", text):
        return False
    name = re.split(r"[:(,]| - ", re.sub(r"(?i)^(?:variable|node)\W+", "", text))[0].split()
    follows_name = at > 0 and not fields[at - 1] and known.variable(lines[at - 1].text.rstrip(":"))
    above = fields[at - 1] if at and lines[at - 1].number + 1 == lines[at].number else None
    is_within = above and above[0] in ("parents", "states") and below[0] == "table"
    is_titled = len(name) > 1 and any(map(known.variable, name)) and not text.startswith('"')
    return text.startswith('"') or not (is_titled or is_within or (follows_name and len(name) > 1))


def _mentioned(
    lines: Sequence[Line], fields: Sequence[Field], known: Words, has_headings: bool
) -> list[str]:
    """The names in arrows, and those that have a probability and are conditions of another."""
    ends, asked, given = [], [], set()
    for line, field in zip(lines, fields, strict=True):
        arcs = None if field else read_arrows(line.text)
        names = [name for arc in arcs or () for name in arc]
        if not any(
            known.is_state(name) or (known.starts_state(name) and len(name) > 1) or " " in name
            for name in names
        ):
            ends += (
                names
                if all(name[0].isupper() or known.variable(name) for name in names)
                or not has_headings
                else []
            )
        for call in re.findall(PROBABILITY, line.text, re.IGNORECASE):
            subject, conditions = sides(call)
            if stated := _STATED.fullmatch(subject):
                asked.append(stated[1])
            given |= {squeezed(word) for word in re.findall(r"\w+", conditions)}
    subjects = [
        name
        for name in asked
        if not known.is_state(name) and truth(name) is None
        if squeezed(name) in given or not has_headings
    ]
    # A day or a season is a state of some variable that is declared another way.
    listed = {word for line in lines if (found := listed_states(line.text)) for word in found[1]}
    listed |= {
        word for field in fields if field and field[0] == "states" for word in split_names(field[1])
    }
    return [
        name
        for name in (*ends, *subjects)
        if name not in listed or (name in ends and not has_headings)
    ]


def _listed_states(
    lines: Sequence[Line],
    fields: Sequence[Field],
    words: Words,
    expected: Mapping[str, tuple[str, ...]],
) -> dict[str, tuple[str, ...]]:
    """The states of the student's own variables, where they are listed or stated one by one."""
    listed: dict[str, tuple[str, ...]] = {}
    stated: dict[str, dict[str, None]] = {}
    name, is_root = None, False
    for line, field, below in zip(lines, fields, [*lines[1:], Line(0, "")], strict=False):
        own = None if field else words.variable(line.text.rstrip(":"))
        found = None if field else listed_states(line.text)
        if field and field[0] == "states" and name:
            listed[name] = tuple(split_names(field[1]))
        elif field and field[0] == "parents":
            is_root = bool(NO_PARENTS.match(field[1]))
        elif own:
            name, is_root = own, False
        elif found and (own := words.variable(found[0])):
            name, is_root = own, False
            if sum(bool(words.variable(word)) for word in found[1]) * 2 < len(found[1]):
                listed[own] = tuple(found[1])
        elif name and is_root:
            states = _states_of_root(field[1] if field else line.text, below.text, name)
            stated.setdefault(name, {}).update(dict.fromkeys(states))
        for call in re.findall(PROBABILITY, line.text, re.IGNORECASE):
            subject = _STATED.fullmatch(sides(call)[0])
            if subject and subject[2] and (own := words.variable(subject[1])):
                stated.setdefault(own, {})[subject[2]] = None
    found_states = {name: tuple(each) for name, each in stated.items()} | listed
    return {
        name: states
        for name, states in found_states.items()
        if name not in expected and len(states) > 1 and any(truth(each) is None for each in states)
        if name in listed or sum(bool(words.variable(each)) for each in states) * 2 < len(states)
    }


def _states_of_root(text: str, below: str, name: str) -> list[str]:
    """The words of `Mon 0.2, Tue 0.8`, or of a header above a number for each word."""
    words = [word for word in re.findall(r"(?<![\w.])[^\W\d]\w*", text) if word != name]
    words = [word for word in words if word.lower() not in VALUE_COLUMNS]
    has_numbers = re.search(r"(?<!\w)\d", text)
    numbers = re.findall(r"(?<![\w.])[\d.][\d./%]*", text if has_numbers else below)
    is_capitalised = all(word[0].isupper() and truth(word) is None for word in words)
    is_row = has_numbers and not re.search(r"[Pp]\(|:.*=", text)
    fits = len(numbers) == len(words) and (is_row or (not has_numbers and len(words) > 1))
    return words if fits and is_capitalised else []
