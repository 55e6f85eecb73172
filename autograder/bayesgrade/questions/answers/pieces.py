"""Cuts a list or a table into pieces, each with at most one label and one value."""

import re
from collections.abc import Iterator, Sequence

from bayesgrade.questions.answers.label_names import Label, find_label
from bayesgrade.questions.answers.text import masked, split_outside, tidy
from bayeskit.text.cells import COMMA, split_row
from bayeskit.text.expression import States
from bayeskit.text.numbers import is_number
from bayeskit.text.probability import OPENING

MOST_CUTS = 16

_VECTOR = re.compile(
    r"(^|[=≈:] ?|\b(?:is|are) |array\()[(\[{<]([^=≈<>()\[\]]*|[^()<>]*)[)\]}>]\)?"
    r"(?=\.?$| (?:for|over) |  )"
)
_COUNTED_LEAD = re.compile(
    r"((?:[a-z]+ ){0,8}(?:after|over|for|at|in|all|the|with|from)) \d+ ([a-z]+)(?=:)", re.I
)
_DURATION = re.compile(
    r"\b(?:after|(?<!\d )over) \d+ (?:year|month|day|step|iteration)s\b,? ?(?![-+*/=])", re.I
)
_BETWEEN = rf"{COMMA}| and | so | while | whereas |(?<=[\d%]) (?=[^\W\d]\w* ?[=:]|{OPENING})"


def pieces(text: str, labels: Sequence[Label], states: States) -> list[list[str]]:
    """The pieces of each line."""
    text = re.sub(r",? \(?respectively\b\)?", "", tidy(_untabled(text, labels, states)))
    text = _spelled_states(_unslashed(text, len(labels)), labels)
    if not any(re.search(r"(?<!=)\d", label.text) for label in labels):
        text = _DURATION.sub("", text)
    if re.match(r"(?:[^\n=]*= ?)?[{\[(][^\n)\]}]*\n", text):
        text = re.sub(r",?\n", ", ", text).replace(", }", "}")
    return [list(_of_line(line, labels, states)) for line in text.split("\n")]


def _unslashed(text: str, count: int) -> str:
    """`A/B/C = 0.1/0.2/0.7` with commas. Only two decimals may be a division."""
    if count < 3:
        return text
    names, values = (rf"{item}(?:/{item}){{{count - 1}}}" for item in (r"\w++", r"\d*+\.\d++"))
    listed = re.fullmatch(rf"(?:{names} ?[=:] ?)?{values}\.?", text)
    return text.replace("/", ", ") if listed else text


def _spelled_states(text: str, labels: Sequence[Label]) -> str:
    """`TF: 0.2` and `(1,0): 0.2` as `A=T, B=F: 0.2`, if no words give the variables an order."""
    orders = {tuple(re.findall(r"(\w+)=[01](?:, |$)", label.text)) for label in labels}
    names = orders.pop()
    if orders or len(names) < 2 or re.search(r"[^\W\dTFP]", text):
        return text

    def spelled(code: re.Match[str]) -> str:
        pairs = zip(names, re.findall("[01TF]", code[0]), strict=True)
        return ", ".join(map("=".join, pairs)) + ": "

    code = rf"[01TF](?:,? ?[01TF]){{{len(names) - 1}}}"
    return re.sub(
        rf"(?<![\w.])(?:P?\({code}\) ?[:=]|{code} ?[:=]|[TF]{{{len(names)}}} ) ?", spelled, text
    )


def _of_line(line: str, labels: Sequence[Label], states: States) -> Iterator[str]:
    def listed(group: re.Match[str]) -> str:
        names = split_outside(", ?| and ", group[1])[: len(labels) + 1]
        found = {find_label(name, labels, states) for name in names}
        return f" {group[1]} " if len(found) > 1 and None not in found else group[0]

    line = re.sub(r"[(\[<]([^()\[\]<>]{3,400})[)\]>]", listed, line).strip()
    # In "After 20 years: ...", the number is not a value.
    if (lead := _COUNTED_LEAD.match(line)) and find_label(lead[2], labels, states) is None:
        line = f"{lead[1]} {lead[2]}{line[lead.end() :]}"
    vector = _VECTOR.search(line) if len(line) < 4000 else None
    if vector and ("," in vector[2] or not re.search(r"\d ?[-+*×] [\d(]|[*×]", vector[2])):
        opened = vector[1].removesuffix("array(") + vector[2]
        line = line[: vector.start()] + opened + line[vector.end() :]
    between = _BETWEEN + r"|(?<=[\d)]) [<>] (?=[^\W\d])"
    between += r"|(?<=[\d%]) [/|] (?=[^\W\d]\w*(?: ?[=:]| [-$]*\.?\d))"
    between += r"|(?<=[\d%]) (?=(?:M?EU|EV|BIC)[(\[]\0*[)\]] ?[=:])"
    if re.fullmatch(r"[-\d.%]+(?: / [-\d.%]+){2,}", line):
        between += "| / "
    names = "|".join(re.escape(label.text) for label in labels)
    # Labels that share a value: `A/B 0.2`, and `walk for A or B days`.
    line = re.sub(
        rf"(?<![\w/])((?:{names})(?:/(?:{names}))++) (?=[\d.]+%?(?:[,;]|$))", r"\1: ", line
    )
    if not re.search(r"\d", line):
        shared = rf"(?<=\w )((?:for|if|when) (?:{names})) (?:and|or) ({names})"
        shared += r"(?: \w{3,}s)?(?=[,;.]|$)"
        line = re.sub(shared, r"\1 and \2", line, flags=re.I)
    if line[:1].isalpha():
        between += rf"|(?<=[\d%]) (?=(?:{names}) \S*\d)"
    elif re.fullmatch(rf"(?:[-\d.%]+ (?:{names}) ?)+", line, re.I):
        between += r"| (?=[-\d.])"
    for sentence in split_outside(r";|(?<!\b[^\W\d])(?<!prox)\. (?=[^\W\d])", line):
        parts = split_outside(between, sentence)
        if ":" in masked(sentence) and any(label.is_compound for label in labels):
            # The commas of `A=1, B=0: 0.2` are within one label.
            parts = re.findall(r"[^:]*:[^\0]*|[^:]+", "\0".join(parts))
            parts = [part.strip("\0").replace("\0", ", ") for part in parts]
        for part in parts:
            yield from _of_part(re.sub(r"^\| ?| ?\|$", "", part))


def _of_part(part: str) -> list[str]:
    """Several pieces, if it ends with numbers that have only spaces or commas between them."""
    if not part.strip("-: "):
        return []
    cut = max(part.rfind(":"), part.rfind("=")) + 1
    head, values = part[:cut], part[cut:]
    words = [word for token in split_outside(r"[ |]", values) for word in _split_commas(token)]
    if len(words) > 1 and all(map(is_number, words)):
        return [head + words[0], *words[1:]]
    return [" ".join(split_outside(r"\|", part))]


def _split_commas(token: str) -> list[str]:
    return [token] if is_number(token) else token.split(",")


def _untabled(text: str, labels: Sequence[Label], states: States) -> str:
    """The text, with any table whose headings make up the labels written as `label: value` lines.

    >>> _untabled("| B | A |\\n|---|---|\\n| 2 | 1 |", [Label("A"), Label("B")], {})
    'B: 2\\nA: 1'
    """
    lines = [line for line in text.split("\n") if line.strip("|-+=: \t")]
    table = [split_row(line, r"[\s|;]|,(?!\d)") for line in lines]
    for start, header in enumerate(table[:MOST_CUTS]):
        for height in (1, *range(len(labels), 1, -1)):
            rows = table[start + 1 : start + 1 + height]
            for cells in _layouts(header, rows) if len(rows) == height else ():
                if len(cells) != len(labels):
                    continue
                if {find_label(label, labels, states) for label, _ in cells} == set(
                    range(len(labels))
                ):
                    written = [f"{label}: {value}" for label, value in cells]
                    return "\n".join([*lines[:start], *written, *lines[start + 1 + height :]])
    return text


def _layouts(header: list[str], rows: list[list[str]]) -> Iterator[list[tuple[str, str]]]:
    """Each way to label a table's values: by column, by the row's states, or by row and column."""
    width = len(rows[0])
    if width < 2 or any(len(row) != width for row in rows):
        return
    if len(header) == width and len(rows) == 1:
        yield list(zip(header, rows[0], strict=True))
    if len(header) >= width - 1:
        yield [
            (", ".join(map("=".join, zip(header, row[:-1], strict=False))), row[-1]) for row in rows
        ]
        yield [
            (f"{row[0]}, {column}", value)
            for row in rows
            for column, value in zip(header[1 - width :], row[1:], strict=True)
        ]
