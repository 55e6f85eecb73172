"""Several values in one answer: in the order asked, or each after its label."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

from bayesgrade.questions.answers import UNREADABLE, PartlyRead, Unreadable
from bayesgrade.questions.answers.numbers import masked, split_outside, tidy
from bayeskit.text.cells import COMMA, split_row
from bayeskit.text.expression import Event, ExpressionError, Query, States, quote, read_event
from bayeskit.text.names import find_name, nearest, true_state, unquote
from bayeskit.text.numbers import is_number
from bayeskit.text.probability import OPENING

_VECTOR = re.compile(r"(?:^|[=≈:] ?)[(\[{<]([^=≈<>]*|[^()<>]*)[)\]}>]\.?$")
_CUT = re.compile(r" ?(?:[:=≈→]|->| - ) ?| ")
_BEFORE_LABEL = re.compile(r" (?:for|if|when|given|in|=) | (?=\()", re.I)
_MOST_CUTS = 16


@dataclass(frozen=True)
class Label:
    text: str
    query: Query | None = None
    """What tells this value from the others, so that any spelling of it is a valid label."""


def read_labelled[T](
    text: str, labels: Sequence[Label], states: States, read: Callable[[str], T]
) -> dict[int, T]:
    """The values, by the index of their label. Labelled values may leave some out."""
    named: dict[int, list[T]] = {}
    in_order: list[T] = []
    problems = []
    listed = "; ".join(label.text for label in labels)
    for piece in (
        each for whole in _pieces(text) for each in _one_per_label(whole, labels, states)
    ):
        try:
            at, value = _item(piece, labels, states, read)
        except UNREADABLE as error:
            problems.append(str(error))
            continue
        if at is not None:
            named.setdefault(at, []).append(value)
            continue
        in_order.append(value)
        if label := re.match(r"([^\W\d].*?)(?: ?[:=]| \S*\d)", masked(piece)):
            near = nearest(piece[: label.end(1)], [each.text for each in labels])
            problems.append(f"{quote(piece)} has none of the labels {listed}.{near}")
    values = {at: given[0] for at, given in named.items() if len(set(given)) == 1}
    problems += [f"{labels[at].text} has several values" for at in named if at not in values]
    if not named and len(in_order) == len(labels):
        values = dict(enumerate(in_order))
    elif not named:
        wanted = f"{len(labels)} values are needed ({listed}), and this gives {len(in_order)}"
        raise Unreadable(problems[0] if problems else wanted)
    elif in_order:
        problems.append("some values have a label and some do not. Label all of them")
    elif missing := [label.text for at, label in enumerate(labels) if at not in named]:
        problems.append(f"there is no value for {', '.join(missing)}")
    if problems:
        raise PartlyRead(problems[0], values) if values else Unreadable(problems[0])
    return values


def untabled(text: str, labels: Sequence[Label], states: States) -> str:
    """The text, with any table whose headings make up the labels written as `label: value` lines.

    >>> untabled("| B | A |\\n|---|---|\\n| 2 | 1 |", [Label("A"), Label("B")], {})
    'B: 2\\nA: 1'
    """
    lines = [line for line in text.split("\n") if line.strip("|-+=: \t")]
    table = [split_row(line, r"[\s|;]|,(?!\d)") for line in lines]
    for start, header in enumerate(table[:_MOST_CUTS]):
        for height in (1, *range(len(labels), 1, -1)):
            rows = table[start + 1 : start + 1 + height]
            for cells in _layouts(header, rows) if len(rows) == height else ():
                if len(cells) != len(labels):
                    continue
                if {_find(label, labels, states) for label, _ in cells} == set(range(len(labels))):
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


def _pieces(text: str) -> list[str]:
    """The text cut so that each piece has one value."""
    text = tidy(text)
    if text.startswith(("{", "[", "(")):
        text = re.sub(r",?\n", ", ", text).replace(", }", "}")
    if "\n" not in text and (vector := _VECTOR.search(text[-2000:])):
        text = vector[1]
    pieces = []
    for line in split_outside(r"[;\n]", text):
        parts = split_outside(rf"{COMMA}| and |(?<=[\d%]) (?=[^\W\d]\w* ?[=:]|{OPENING})", line)
        if ":" in masked(line):
            # The commas of `A=1, B=0: 0.2` are within one label.
            parts = re.findall(r"[^:]*:[^\0]*|[^:]+", "\0".join(parts))
            parts = [part.strip("\0").replace("\0", ", ") for part in parts]
        for part in parts:
            part = re.sub(r"^\| ?| ?\|$", "", part)
            words = [
                word for token in split_outside(r"[ |]", part) for word in _split_commas(token)
            ]
            several = all(map(is_number, words)) and "/" not in words
            pieces += words if several else [" ".join(split_outside(r"\|", part))]
    return [piece for piece in pieces if piece.strip("-: ") and not piece.endswith(":")]


def _one_per_label(piece: str, labels: Sequence[Label], states: States) -> list[str]:
    """`A = B = 0.2` and `A, B: 0.2` give both labels that value."""
    head, colon, value = piece.partition(":")
    shared = split_outside(r"[,&]| and | or ", head)[: len(labels) + 1] if colon else []
    places = {_find(each, labels, states) for each in shared}
    if len(places) > 1 and None not in places:
        return [f"{each}:{value}" for each in shared]
    sides = split_outside("=", piece)[:_MOST_CUTS]
    found = list(
        takewhile(lambda at: at is not None, (_find(s, labels, states) for s in sides[:-1]))
    )
    if len(set(found)) < 2:
        return [piece]
    value = " = ".join(split_outside("=", piece)[len(found) :])
    return [f"{side} = {value}" for side in sides[: len(found)]]


def _split_commas(token: str) -> list[str]:
    return [token] if is_number(token) else token.split(",")


def _item[T](
    piece: str, labels: Sequence[Label], states: States, read: Callable[[str], T]
) -> tuple[int | None, T]:
    """The longest start of the piece that is a label, or else an end, and the value beside it."""
    cuts = list(_CUT.finditer(masked(piece)))[:_MOST_CUTS]
    colons = [cut for cut in cuts if ":" in cut[0]]
    for cut in reversed(colons[:1] or cuts):
        at = _find(piece[: cut.start()], labels, states)
        if at is not None:
            return at, read(piece[cut.end() :])
    for cut in list(_BEFORE_LABEL.finditer(masked(piece)))[:_MOST_CUTS]:
        at = _find(piece[cut.end() :].rstrip("."), labels, states)
        if at is not None:
            return at, read(piece[: cut.start()])
    return None, read(piece)


def _find(written: str, labels: Sequence[Label], states: States) -> int | None:
    texts = [label.text for label in labels]
    call = re.fullmatch(r"\w* ?[(\[](.*)[)\]]", written)
    inside = call[1] if call else unquote(written)
    for spelling in (written, inside, inside.split("|")[0].strip()):
        if (text := find_name(spelling, texts)) is not None:
            return texts.index(text)
    sides = [_event(side, states, lenient=bool(call)) for side in inside.split("|", 1)]
    asked, given = sides if len(sides) == 2 else sides * 2
    fits = {
        at: len(query.asked) + len(query.given)
        for at, label in enumerate(labels)
        if (query := label.query)
        and _says(asked, query.asked, states)
        and _says(given, query.given, states)
    }
    best = [at for at in fits if fits[at] == max(fits.values())]
    if not best and not call:
        best = [at for at, text in enumerate(texts) if _shortens(inside, text)]
    return best[0] if len(best) == 1 else None


def _shortens(written: str, label: str) -> bool:
    """Whether `written` starts one of the words of a label such as `AlgalBloom`."""
    starts = [at for at, letter in enumerate(label) if letter.isupper()] if label.isalpha() else []
    return len(written) > 2 and any(
        label[at:].casefold().startswith(written.casefold()) for at in starts
    )


def _event(text: str, states: States, lenient: bool) -> Event:
    """Within P(...), terms about other variables are what all the values share."""
    event: Event = {}
    for term in re.split(r"[,∧&]| and ", text) if lenient else [text]:
        with suppress(ExpressionError):
            event |= read_event(term, states)
    return event


def _says(written: Event, wanted: Event, states: States) -> bool:
    def fits(name: str, some: tuple[int, ...]) -> bool:
        true = true_state(states[name])
        return written[name] == some or (not written[name] and (true is None or some == (true,)))

    return all(name in written and fits(name, some) for name, some in wanted.items())
