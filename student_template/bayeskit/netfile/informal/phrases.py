"""Sentences about a table, rewritten as rows that have their labels first, or as a rule."""

import re
from collections.abc import Sequence

from bayeskit.netfile.blocks import Line
from bayeskit.netfile.informal.words import Words, state_index
from bayeskit.netfile.rows import Family
from bayeskit.netfile.writer import quote
from bayeskit.text.names import true_state
from bayeskit.text.probability import BRACKETS, PROBABILITY, sides

_THEM = (
    r"(?: (?:of )?(?:the |its )?(?:(?:two|three|four|\d) )?(?:parents?|causes?|inputs?|them|these)"
    r"| (?:of the )?(?:two|three|four))"
)
_IS = r"(?: (?:is|are|=))? ?"
_TRUE = r"(?:true|T|1(?![.\d])|present|occurs?|happens?|holds?)\b"
_FALSE = r"(?:false|F|0(?![.,]\d)|zeros?|absent)\b"
_SOME = re.compile(
    rf"\b(?:(?:at least one|one or more){_THEM}?(?:{_IS}{_TRUE}(?=.))?"
    rf"|any(?: one)?{_THEM}(?:{_IS}{_TRUE}(?=.))?|(?:any|either) is {_TRUE})",
    re.IGNORECASE,
)
_NONE = re.compile(
    rf"\b(?:(?:all|both)(?:{_THEM}{_IS}| (?:are |= ?)?){_FALSE}(?=.)"
    rf"|(?:none|neither){_THEM}?(?:{_IS}(?:true|present|occurs?))?(?= *[:)=|→\d-])|no causes?\b)",
    re.IGNORECASE,
)
_ALL = re.compile(rf"\b(?:all|both)(?:{_THEM}{_IS}| (?:are |= ?)?)true\b(?=.)", re.IGNORECASE)
_CONDITION = re.compile(
    rf"{BRACKETS}|(?<=\S),? +(?=(if|when|whenever|given|for|on|in|regardless|otherwise|else)\b)",
    re.IGNORECASE,
)
_BETWEEN = re.compile(
    rf"(?i:{PROBABILITY})|<[^<>]*>|\([^()]*\)|\[[^\[\]]*\]"
    r"|(;|,(?!\d)|(?<!\d),|(?<=[\d%]) ?(?:[-=]>|→) ?(?=P\()"
    r"|\. | (?:and|so|but) (?=[PpPr]+\(|[\d.]+%? (?:if|when|other))"
    r"|(?<=[\d%])[\s|]+(?=[^\W\d]|[¬~!]))"
)
_HAS_VALUE = re.compile(
    r"[.,/]\d|\d ?%|[¼-¾]|(?:[:)→>]|\bthen)\s*=?\s*\w|\w\s+(?:if|when)\b|^\d\b.*[a-z]"
)
EACH = re.compile(
    r",? *\b(?:(?:for |in )?(?:each|every)(?: [^\W\d]+)?|for all(?: [^\W\d]+){0,2})$"
    r"|^(?:each|all|every)(?: [^\W\d]+){0,4}:? (?=[=\d.¼-¾])",
    re.IGNORECASE,
)
UNIFORM = re.compile(
    r"[(,]? ?\b(?:all )?(?:uniform(?:ly)?(?: distribution)?|equally likely)\b[),:]?", re.IGNORECASE
)
_SHORT_FORMS = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"\b(?:if|when) (?:(?:there|it) is )?not\.?$", "otherwise"),
        (r"\bprob\. ", "prob "),
        (r"^((?:all|any|every|the) [a-z ]{5,30}) \(\d+(?: of them| rows| cases)\)", r"\1"),
        (r"(?:~ ?)?\bBern(?:oulli)?\(([^()]*)\)$", r": \1"),
    )
]
_GATE = re.compile(
    r"(?:an? |the )?(?:deterministic |logical )*(or|and)(?: gate| function)?"
    r"(?: of (?:all )?(?:its |the )?(?:four |three |two )?(?:parents|causes))?",
    re.IGNORECASE,
)


def spelled_out(text: str, family: Family) -> str:
    """With phrases such as "at least one parent is true" replaced by the parents' states."""
    if len(family.parents) < 2 or any(true_state(each) is None for each in family.parents.values()):
        return text
    if any(name.lower() in ("both", "all", "any", "none") for name in family.parents):
        return text
    joined = rf"^[TF]{{{len(family.parents)}}}\b"
    text = re.sub(joined, lambda letters: " ".join(letters[0]), text)
    for pattern, state, joiner in ((_SOME, 1, " or "), (_NONE, 0, " and "), (_ALL, 1, " and ")):
        if found := pattern.search(text):
            labels = joiner.join(f"{quote(name)}={state}" for name in family.parents)
            text = f"{text[: found.start()]}{labels} {text[found.end() :]}"
    return text


def states_first(text: str, family: Family) -> str:
    """The row turned round, if each number comes before its state.

    >>> states_first("1% true, 99% false", Family("A", ("0", "1"), {}))
    'true: 1%, false: 99%'
    """
    for pattern, plain in _SHORT_FORMS:
        text = pattern.sub(plain, text)
    fewest = 1 if not family.parents and re.search(r"\.\d|%", text) else 2
    pair = r"([\d.][\d./]*%?) ([^\W\d]\w*)"
    found = re.fullmatch(rf"(.*(?::|->|→) )?((?:{pair}(?:[,;] |$)){{{fewest},}})", text.rstrip("."))
    if not found or any(
        state_index(word, family.states) is None for _, word in re.findall(pair, found[2])
    ):
        return text
    return (found[1] or "") + re.sub(pair, r"\2: \1", found[2])


def condition_first(text: str) -> str | None:
    """The sentence turned round, if its condition comes last.

    >>> condition_first("P(A) = 0.6 if B"), condition_first("Red otherwise")
    ('if B : P(A) = 0.6', 'otherwise : Red')
    """
    found = next((each for each in _CONDITION.finditer(text) if each[1]), None)
    if not found or re.search(r"(?i).\b(?:else|otherwise)\b", text[found.end() :]):
        return None
    return f"{text[found.end() :].rstrip('.,;')} : {text[: found.start()]}"


def pieces(text: str) -> list[str]:
    """The rows of a line that has several.

    >>> pieces("Rain, Risky: 0.2; Rain, not Risky: 0.05")
    ['Rain, Risky: 0.2', 'Rain, not Risky: 0.05']
    """
    found: list[str] = []
    start = 0
    for cut in _BETWEEN.finditer(text):
        piece, rest = text[start : cut.start()].strip(), text[cut.end() : cut.end() + 12].lstrip()
        if not cut[1]:
            continue
        is_gap = not cut[1].strip(" \t|")
        goes_on = re.match(r"(?:if|when|for|given|on|each|x|in|out|and|or|so)\b", rest, re.I)
        ends = cut[1] == ";" or re.match(r"(?:otherwise|else)\b", rest, re.IGNORECASE)
        if is_gap and (goes_on or (ends and not re.search(r"\b(?:if|when)\b", piece))):
            continue
        is_pair = found and not is_gap and re.fullmatch(r"\w+ [01]", piece)
        if (ends and not is_gap) or is_pair or _HAS_VALUE.search(piece[-200:]):
            found.append(piece)
            start = cut.end()
    return [piece for piece in (*found, text[start:].strip()) if piece.strip(" .|")]


def as_rule(body: Sequence[Line], family: Family, words: Words) -> list[Line] | None:
    """The rule that a line such as `P(A) = 0.3*B + 0.5*C` or `A = B or C` states."""
    line, *rest = body
    text = re.sub(r"(?i)^(?:weighted sum|formula|deterministic): ", "", line.text.rstrip("."))
    head = re.match(
        rf"({PROBABILITY}|\w+)(?: (?:is true|= ?(?:1|true)))? ?"
        r"(?:iff\b|if and only if|exactly when|:?=|<[-=]>|[⇔↔]|is\b)",
        text,
        re.IGNORECASE,
    )
    if any("=" in each.text for each in rest) or not (head or " " in text):
        return None
    if head:
        asked, given = sides(head[1]) if head[1][-1] in ")]}" else (head[1], "")
        name = re.sub(r"\s*=\s*(?:1|T|true)$", "", asked, flags=re.IGNORECASE)
        listed = {words.named(each.strip()) for each in given.split(",") if each.strip()}
        if words.named(name) != family.name or listed not in (set(), set(family.parents)):
            return None
        text = text[head.end() :].strip()
    if gate := _GATE.fullmatch(text):
        text = "any()" if gate[1].lower() == "or" else "all()"
    elif not any(words.named(word) in family.parents for word in re.findall(r"\w+", text)):
        return None
    text = re.sub(
        r"^(or|and)\s*\(",
        lambda gate: "any(" if gate[1].lower() == "or" else "all(",
        text,
        flags=re.I,
    )
    text = re.sub(r"(?<=\d) ?(?=(?!(?:and|or|xor)\b|e-?\d)[^\W\d])|[·⋅]", "*", text)

    def in_full(word: re.Match[str]) -> str:
        name = words.named(word[0])
        return quote(name) if name in family.parents and name else word[0]

    keywords = r"(?!(?:and|or|not|xor|any|all|min|max|count|if|in)\b)"
    return [
        line._replace(text=re.sub(rf"\b{keywords}[^\W\d]\w*", in_full, text, flags=re.I)),
        *rest,
    ]
