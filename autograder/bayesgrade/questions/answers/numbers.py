"""A number within a student's calculation: after equals signs, among words, with a unit."""

import re

from bayesgrade.questions.answers import UNREADABLE, Hedged, Unreadable
from bayeskit.text.cells import COMMA
from bayeskit.text.expression import plain, quote
from bayeskit.text.numbers import Number, is_number, read_number
from bayeskit.text.probability import OPENING

EQUALS = r"=>|->|[=≈→]"

_PRECISION = re.compile(
    r",? ?\b(?:(?:rounded |correct )?to )?\d ?"
    r"(?:d\.? ?p|s\.? ?f|dec(?:imal)?s?(?: places?)?|sig(?:nificant|\.)? ?fig(?:ure)?s?)\b\.?",
    re.I,
)
_BULLET = re.compile(r"^(?:[*•◦] |•|- (?![\d.$£€])|\(?[a-z]\) |1[.)] (?=[^\W\d]))")
_MARKER = re.compile(r"^(?:[*◦-] |• ?|(?:\d\d?\.|\(?\w\)) )")
_ALTERNATIVE = rf"\b(?:or|maybe|perhaps)\b(?=(?: [^\W\d]+){{0,2}}\W{{0,4}}(?:\d|{OPENING}))"
_RESTATED = re.compile(r"(?<![\w.,/])([\d./]*\d%?),? or ([\d./]*\d%?)(?=\.?$|[;,] )")
_CONCLUDES = re.compile(r"\b(?:answer|result|total)\b", re.I)
_REMARK = re.compile(r"(?<=[\w%.]) \(([^()]*)\)$")
_ARITHMETIC = r"[\d)] ?[-+*×] ?[\d(]"
_STARTS_NUMBER = re.compile(r"[-+$£€]*(?:[.,]?\d|$)|np\.|numpy\.")
_CHANGES_MEANING = re.compile(
    r"not|than|least|under|over|above|below|between|minus|negative|[<>≤≥≠]=?", re.I
)
_SCALES = re.compile(r"hundred|thousand|million|billion|k|m|cents?|or|per", re.I)


def masked(text: str) -> str:
    """The text with all that is in brackets blanked, so that a pattern sees only the rest."""
    depth, shown = 0, []
    for character in text:
        if character in ")]}" or character == "\n":
            depth = 0 if character == "\n" else max(depth - 1, 0)
        shown.append("\0" if depth else character)
        depth += character in "([{"
    return "".join(shown)


def split_outside(pattern: str, text: str) -> list[str]:
    """The parts, none empty, between the matches of `pattern` that are not in brackets.

    >>> split_outside(COMMA, "P(A, B) = 0,5, P(C) = 1")
    ['P(A, B) = 0,5', 'P(C) = 1']
    """
    cuts = [at for match in re.finditer(pattern, masked(text), re.I) for at in match.span()]
    bounds = [0, *cuts, len(text)]
    parts = (text[start:end].strip() for start, end in zip(bounds[::2], bounds[1::2], strict=True))
    return [part for part in parts if part]


def tidy(text: str) -> str:
    """Plain text without bullets or remarks on rounding, and with each equation on one line."""
    lines = [line for each in plain(text).split("\n") if (line := _PRECISION.sub("", each).strip())]
    # Before a lone number, a dash is its sign.
    is_list = sum(bool(_MARKER.match(line)) for line in lines) > 1
    lines = [(_MARKER if is_list else _BULLET).sub("", line) for line in lines]
    lines = [_RESTATED.sub(_as_remark, line) for line in lines]
    return re.sub(r"\n(?=[=≈])|(?<=[=≈])\n", " ", "\n".join(lines))


def _as_remark(pair: re.Match[str]) -> str:
    """`1/4 or 0.25` is one value in two notations, and `read_amount` sees that they agree."""
    notations = {re.sub(r"[\d.]", "", each) for each in pair.groups()}
    return f"{pair[1]} ({pair[2]})" if len(notations) > 1 else pair[0]


def read_amount(text: str, probability: bool) -> float:
    """One number, which may have words around it: `about 12 dollars (49/4)`."""
    text = text.strip(" *_\"'").rstrip(".…")
    remark = _REMARK.search(text)
    number = _among_words(text[: remark.start()] if remark else text, probability)
    if remark and re.match(r"(?:or|maybe|perhaps)\b", remark[1], re.I):
        raise _hedged(text)
    if remark and is_number(remark[1]):
        other = read_number(remark[1], probability=True)
        slack = max(number.resolution, other.resolution, 0.02 * abs(number.value)) / 2
        if abs(number.value - other.value) > slack:
            raise _hedged(text)
    return number.value


def read_equation(text: str, probability: bool) -> float:
    """The value that ends a chain such as `P(A | B) = 0.2/0.8 = 0.25`, or else starts it."""
    if re.fullmatch(r"[\d. ]+:[\d. ]+", text):
        raise Unreadable(f"{quote(text)} looks like odds. Give a single number")
    if len(split_outside(_ALTERNATIVE, text)) > 1:
        raise _hedged(text)
    sides = split_outside(f"{EQUALS}|:", text) or [text]
    if len(sides) > 1 and is_number(sides[0]):
        last = sides[-1]
        is_working = re.search(_ARITHMETIC, last) and not _readable(last, probability)
        if is_working or not re.search(r"\d", masked(last)):
            return read_amount(sides[0], probability)
    return read_amount(sides[-1], probability)


def read_value(text: str, probability: bool) -> float:
    """The one number that an answer gives, whatever calculation or explanation is beside it.

    >>> read_value("P(B) = 0.5\\nP(A | B) = 0.1/0.5\\n= 20%, since A implies B", True)
    0.2
    """
    lines = [line for line in tidy(text).split("\n") if re.search(r"\d", line)]
    if not lines:
        raise Unreadable(f"{quote(text)} has no number in it")
    bare: set[float] = set()
    named: dict[str, set[float]] = {}
    worded: set[float] = set()
    problems = []
    for line in lines:
        reasoned = re.search(r"(?<=[\d%),]) (?:because|since|as|which|where|by|using)\b", line)
        line = line[: reasoned.start()] if reasoned else line
        if re.search(rf"(?:^|[\d%),] ){_ALTERNATIVE}", masked(line), re.I):
            raise _hedged(text)
        for part in split_outside(rf";|{COMMA}", line.removeprefix("- ") if probability else line):
            try:
                value = read_equation(part, probability)
            except Hedged:
                raise
            except UNREADABLE as error:
                problems += [error] if re.search(r"\d", part) else []
                continue
            name = split_outside(f"{EQUALS}|:", part)[0]
            if _STARTS_NUMBER.match(part.lstrip("~≈= *(")):
                bare.add(value)
            elif name != part or _CONCLUDES.search(part):
                # Moved to the end, where the result of the working is looked for.
                named[name] = named.pop(name, set()) | {value}
            else:
                worded.add(value)
    # An equation that could not be read may be the last step, so an earlier one is not used.
    if problems and not bare and (not named or not _readable(lines[-1], probability)):
        raise problems[-1]
    values = bare or next(reversed(named.values()), worded)
    if not values:
        raise Unreadable(f"{quote(text)} has no number in it")
    if len(values) > 1:
        raise _hedged(text)
    return values.pop()


def _readable(line: str, probability: bool) -> bool:
    try:
        read_equation(line, probability)
    except UNREADABLE:
        return False
    return True


def _among_words(text: str, probability: bool) -> Number:
    text = text.strip(" *~")
    if re.fullmatch(r"[(\[{][^()\[\]{}]*[)\]}]", text):
        text = text[1:-1]
    words = split_outside(r"\s+|~", text)
    start = next((at for at, word in enumerate(words) if _STARTS_NUMBER.match(word)), 0)
    end = len(words)
    while end > start + 1 and re.fullmatch(r"[^\W\d]+", words[end - 1]):
        end -= 1
    after = " ".join(words[end:])
    percent = re.match(r"per ?cent\b", after, re.I)
    if (start and _CHANGES_MEANING.fullmatch(words[start - 1])) or (
        after and not percent and _SCALES.fullmatch(words[end])
    ):
        raise Unreadable(f"{quote(text)} is not one exact number. Write only the number")
    core = words[start:end]
    if len(core) > 1 and all(is_number(word) for word in core) and not is_number(" ".join(core)):
        raise _hedged(text)
    if re.search(_ARITHMETIC, " ".join(core)) and not is_number(" ".join(core)):
        raise Unreadable(f"{quote(text)} is an unfinished calculation. End it with = and its value")
    return read_number(" ".join([*core, "%"] if percent else core), probability)


def _hedged(text: str) -> Hedged:
    return Hedged(f"{quote(text)} gives several values. Give only one")
