"""Where an f-string or t-string ends. Its fields may hold any quotes, comments and line breaks."""

import re

_PREFIX = re.compile(r"(?<!\w)(?:[ft]r?|r[ft])$", re.I)
_QUOTE = re.compile("\"{3}|'{3}|[\"']")
_IN_TEXT = re.compile(r"\\[^{}]|\{\{|[{}\n]|" + _QUOTE.pattern)
_IN_FIELD = re.compile(r"#.*|[][{}():]|" + _QUOTE.pattern)
_FIELD, _FORMAT, _BRACKET = "field", "format", "bracket"


def template_end(text: str, start: int) -> tuple[int, bool] | None:
    """How far the string whose quote is at `start` goes, and whether it is closed there.

    None if it is not an f-string or a t-string.

    >>> template_end("f'{d['}']:#>{n}}' + 1", 1)
    (17, True)
    """
    quote = _QUOTE.match(text, start)
    if not (quote and _has_fields(text, start)):
        return None
    # What is open, innermost last: a part of a field, or a quote and whether it has fields.
    opened: list[tuple[str, bool]] = [(quote[0], True)]
    at = quote.end()
    while opened:
        inner, has_fields = opened[-1]
        in_code = inner in (_FIELD, _BRACKET)
        if not (found := (_IN_FIELD if in_code else _IN_TEXT).search(text, at)):
            return len(text), False
        token, at = found[0], found.end()
        if in_code:
            if token[0] in "\"'":
                opened.append((token, _has_fields(text, found.start())))
            elif token in "([{":
                opened.append((_BRACKET, False))
            elif token in ")]}":
                opened.pop()
            elif token == ":" and inner == _FIELD:
                opened[-1] = (_FORMAT, True)
        elif token == "{" and has_fields:
            opened.append((_FIELD, False))
        elif token.startswith("}" if inner == _FORMAT else inner):
            opened.pop()
            at = found.start() + (1 if inner == _FORMAT else len(inner))
        elif token == "\n" and len(inner) == 1:
            return at, False
    return at, True


def _has_fields(text: str, quote: int) -> bool:
    return bool(_PREFIX.search(text[max(0, quote - 3) : quote]))
