"""Whether a line that is not part of the network could change what the network means."""

import re
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from bayeskit.text.notation import number_pattern, plain_numbers
from bayeskit.text.numbers import NumberError, read_number
from bayeskit.text.probability import OPENING

_CORRECTS = re.compile(
    r"\b(?:actually|instead|should(?:n'?t)?|oops|sorry|correction|corrected|edit|update[d]?|meant"
    r"|ignore|disregard|scratch|swap\w*|switch\w*|revers\w+|flip\w*|invert\w*|opposite|backwards"
    r"|other way|wrong|mistakes?|typo|except|unless|maybe|perhaps|alternativel?y?|replace\w*"
    r"|chang(?:e|ed)|remove|delete|halve\w*|double[d]?|percentages?|per ?cents|in percent"
    r"|out of 100|complements? of (?:these|those|the)|(?:are|is) the complement|thousandths)\b"
    r"|^(?:or|not|per ?cent|%|per \w+)(?:$| ?\d)|\bor \.?\d|\(%\)|\bin %"
    r"|\b(?:0|zero|F) ?(?:is|=|means|for|stands for) ?(?:true|yes)\b"
    r"|\b(?:1|one|T) ?(?:is|=|means|for|stands for) ?(?:false|no)\b"
    r"|\b(?:numbers|values|probabilities|entries|figures|these|tables?|rows|columns?)\b[^.]{0,30}"
    r"\b(?:are|is|gives?|shows?|lists?)\b[^.]{0,40}(?:\b(?:false|not|no)\b|[¬~]|= ?0\b)"
    r"|\b(?:first|second|third|last|top|bottom) (?:row|one|entry|number|value|line)\b"
    r"|\bP\( ?(?:false|F|0|no) ?\)",
    re.IGNORECASE,
)
_IMPLIED = re.compile(r"\b(?:1|one) ?(?:-|−|minus)|\b(?:omit|left out|implied|remain)", re.I)
_ABOUT_THE_WORK = re.compile(
    r"\b(?:student(?: (?:id|no|number))?|id|sid|matric\w*|page|question|part|step|problem|exercise"
    r"|assignment|homework|hw|lab|week|table|figure|section|scenario|format|chapter|lecture|group|q)"
    r"\.?\s*[:#]?\s*[a-z]?\d+[a-z]?(?![.,]\d|%|\w)(?: ?(?:of|/) ?\d+)?"
    r"|\b[a-z]{0,3}\d{6,12}\b(?<![./,]\d{6})|(?-i:\b[A-Z]{2,5} ?\d{3,4}[A-Z]?\b)"
    r"|\b\d{4}-\d\d-\d\d\b|\b\d\d?/\d\d?/\d{2,4}\b|(?<![./,\d])\b20\d\d\b"
    r"|(?<!\S)[^\s@]++@\S+|(?<=P\()[^()]*(?=\))|(?<=parameters)[\d\s+*×=():]*(?![.,/%\d])"
    r"|\b\d\d?(?:st|nd|rd|th)? (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b"
    r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* \d\d?\b(?![.%/])"
    r"|\b\d ?(?:s\.?f\b|d\.?p\b|sig\w*|decimal)|\b(?:sums?|adds?(?: up)?) to (?:1|100%)(?![.]?\d)"
    r"|\b1 ?(?:is|=|means|for) ?(?:true|yes)\b|\b0 ?(?:is|=|means|for) ?(?:false|no)\b"
    r"|\b(?:true|T) ?= ?1\b|\b(?:false|F) ?= ?0\b|\b1 (?:-|−|minus) (?=[a-z])|\b[01]/[01]\b"
    r"|(?<![\w.,/])(?-i:\d\d?[A-Ja-d])\b(?![-+]\d)"
    r"|\b\d+ (?=(?:independent |free )?parameters)"
    r"|\b\d+ (?:nodes|variables|arcs|edges|rows|parents|marks|tables|causes|states)\b",
    re.IGNORECASE,
)
_SIGNED = re.compile(r"(?:name|student|author|by|date|course|submitted|due|id|email)\b", re.I)
_NUMBER = re.compile(rf"(?<![\w.]){number_pattern('[.,]')}")
_IN_WORDS = re.compile(
    r"\b(?:half(?! table)|thirds?|quarters?|fifths?|tenths?|zero|twice|per ?cent|never"
    r"|always|certain)\b",
    re.I,
)
_ARCS = re.compile(
    r"depend|parent|child|caus|\barcs?\b|edge|arrow|affect|influenc|[-=]>|<-|[→←]", re.I
)
_NO_ARC = re.compile(r"\b(?:no|not|independent\w*|neither)\b|n't", re.IGNORECASE)


def corrects(text: str) -> bool:
    """Whether the words take something back, offer a choice, or say how to read the numbers."""
    if not (found := _CORRECTS.search(text)):
        return False
    # "The rows for false are 1 minus these" only says what the format assumes.
    is_about_false = len(found[0]) > 20 and re.search(r"(?i)\b(?:false|not|no)\b|[¬~0]", found[0])
    return not (is_about_false and _IMPLIED.search(text))


def numbers_in(text: str) -> list[str]:
    """The numbers that could be probabilities: not a student's id, a date or a page number."""
    return _NUMBER.findall(plain_numbers(_ABOUT_THE_WORK.sub(" ", text)))


def is_signature(text: str) -> bool:
    """Whether a line only says whose work this is, or which page or question."""
    rest = _ABOUT_THE_WORK.sub("", text)
    if set(re.findall(r"\w+", rest)) <= {"and"}:
        return rest != text and not re.fullmatch(r"[\d\W]{1,5}", text)
    return bool(_SIGNED.match(text)) and ":" in text and not numbers_in(text) and not corrects(text)


def is_prose(text: str, names: int) -> bool:
    """Whether a line with so many names in it has the further words of a sentence."""
    return len(re.findall(r"[^\W\d]{2,}", text)) >= 4 + names


def could_matter(
    text: str,
    named: Sequence[str],
    parents: Mapping[str, Sequence[str]],
    values: Callable[[], Sequence[float]],
) -> bool:
    """Whether a line may say something that the network, as it was read, does not.

    It names the variables `named`. `values` gives the numbers that it may repeat, sorted.
    """
    if corrects(text) or (len(named) > 1 and _disagrees(text, named, parents)):
        return True
    is_sentence = is_prose(text, len(named))
    if numbers := numbers_in(text):
        if not is_sentence or re.search(rf"{OPENING}[^=]*[)\]]\s*=", text, re.IGNORECASE):
            return True
        return not all(_is_among(number, values()) for number in numbers)
    return not is_sentence and bool(_IN_WORDS.search(text))


def _disagrees(text: str, named: Sequence[str], parents: Mapping[str, Sequence[str]]) -> bool:
    """Whether a sentence about arcs does not fit those between the variables that it names."""
    if not _ARCS.search(text):
        return False
    if re.search(r"(?i)\bnot independent", text):
        # Two variables can be dependent with or without an arc between them.
        return False
    if "independent" in text and (given := re.search(r"\bgiven\b(.*)", text)):
        named = [name for name in named if name not in re.findall(r"\w+", given[1])] or named
    arcs = {(each, name) for name in named for each in parents.get(name, ()) if each in named}
    if _NO_ARC.search(text):
        return len(named) == 2 and bool(arcs)
    first = re.escape(named[0])
    if re.search(rf"(?i)\b{first} (?:causes|affects|influences|is (?:a|the) parent|-+>|→)", text):
        arcs = arcs if any(source == named[0] for source, _ in arcs) else set()
    if re.search(rf"(?i)\b{first} (?:depends|is caused|is (?:a|the) child)", text):
        arcs = arcs if any(target == named[0] for _, target in arcs) else set()
    return {name for arc in arcs for name in arc} != set(named)


def _is_among(typed: str, values: Sequence[float]) -> bool:
    """Whether a number in a sentence is one of the network's, or a count such as `25 races`."""
    with suppress(NumberError):
        number = read_number(typed.rstrip(".,"), probability=True)
        margin = min(number.resolution / 2, abs(number.value) / 200) + 1e-12
        at = bisect_left(values, number.value - margin)
        is_count = typed.rstrip(".,").isdigit() and number.value > 1
        return is_count or (at < len(values) and values[at] <= number.value + margin)
    return False
