"""Cutting an answer into parts, and the words that matter in every kind of answer."""

import re

from bayeskit.text.expression import plain
from bayeskit.text.probability import PROBABILITY, sides

EQUALS = r"=>|->|[=≈→]"
NEGATION = re.compile(r"\b(?:not|no|never|neither|nor|cannot|without|except)\b|n['’]t\b|[¬≠]", re.I)
DOUBT = re.compile(
    r"\b(?:or|maybe|perhaps|possibly|either|alternatively|otherwise|actually|correction"
    r"|could be|might be|may be|no wait|i mean|second thoughts?)\b",
    re.I,
)
"""What offers another answer."""
RETRACTION = re.compile(
    r"\b(?:(?:this|that|which|it|above)(?: one| answer| value)?(?: is| was|['’]s) "
    r"(?:wrong|incorrect|a mistake|not (?:right|correct|it|the answer))"
    r"|(?:ignore|scratch|disregard) (?:this|that|the above))\b"
    r"| \((?:wrong|incorrect)\)(?! ?[=≈])|~~",
    re.I,
)

_PRECISION = re.compile(
    r",? ?\b(?:(?:rounded |correct )?to )?\d ?"
    r"(?:d\.? ?p|s\.? ?f|dec(?:imal)?s?(?: places?)?|sig(?:nificant|\.)? ?fig(?:ure)?s?)\b\.?",
    re.I,
)
_BULLET = re.compile(r"^(?:[*•◦] |•|- (?![\d.$£€])|\(?[a-z]\) |1[.)] (?=[^\W\d]))")
_MARKER = re.compile(r"^(?:[*◦-] |• ?|(?:\d\d?\.|\(?\w\)) )")
_FORMULA = re.compile(r"\$\$?(?=\S)([^$\n]{1,400})(?<=[^\s(-])\$\$?(?![\d.]?\d)")
_EMPHASIS = re.compile(r"(?<![\w)])(\*\*|__)(?=\S)([^*\n]{1,400})(?<=\S)\1(?![\w(])")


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

    >>> split_outside(", ", "P(A, B) = 0,5, P(C) = 1")
    ['P(A, B) = 0,5', 'P(C) = 1']
    """
    cuts = [at for match in re.finditer(pattern, masked(text), re.I) for at in match.span()]
    bounds = [0, *cuts, len(text)]
    parts = (text[start:end].strip() for start, end in zip(bounds[::2], bounds[1::2], strict=True))
    return [part for part in parts if part]


def tidy(text: str) -> str:
    """Plain text without bullets or remarks on rounding, and with each equation on one line."""
    text = _EMPHASIS.sub(r"\2", _FORMULA.sub(r" \1 ", text))
    text = re.sub(r"\b(?:np|numpy)\.(?:float|int)\d*\(([^()]*)\)", r"\1", text)
    text = re.sub(r" ?\( ?\)(?<=\d \(\))", "", _PRECISION.sub("", plain(text)))
    lines = [line for each in text.split("\n") if (line := each.strip())]
    # Before a lone number, a dash is its sign.
    is_list = sum(bool(_MARKER.match(line)) for line in lines) > 1
    lines = [(_MARKER if is_list else _BULLET).sub("", line) for line in lines]
    return re.sub(r"\n(?=[=≈](?!>))|(?<=[=≈])\n", " ", "\n".join(lines))


def words_of(text: str) -> list[str]:
    """In lower case, with a name such as `AlgalBloom` as two words.

    >>> words_of("P(AlgalBloom | Stage_2), VPI")
    ['p', 'algal', 'bloom', 'stage', '2', 'vpi']
    """
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())


def is_negated(label: str) -> bool:
    """Whether a label such as `P(not A | B)` is about something's being false."""
    call = re.search(PROBABILITY, label, re.I)
    asked = sides(call[0])[0] if call else re.split(r"\b(?:given|if|when)\b", label)[0]
    signs = r"^[~!-] ?\w|^(?:f|false)$|= ?(?:0|f|false|no)$|['′]$|\^c$|\bnon-"
    return bool(NEGATION.search(asked) or re.search(signs, asked.strip(), re.I))
