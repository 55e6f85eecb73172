"""Several values in one answer: in the order asked, or each after its label."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import TypeVar

from bayesgrade.questions.answers import UNREADABLE, PartlyRead, Unreadable
from bayesgrade.questions.working import COMMA, masked, split_outside, tidy
from bayeskit.expression import Event, ExpressionError, Query, States, quote, read_event
from bayeskit.names import find_name, nearest, true_state, unquote
from bayeskit.numbers import is_number

T = TypeVar("T")

_VECTOR = re.compile(r"(?:^|[=≈:] ?)[(\[{<]([^=≈<>]*|[^()<>]*)[)\]}>]\.?$")
_CUT = re.compile(r" ?(?:[:=≈→]|->| - ) ?| ")
_MOST_CUTS = 16


@dataclass(frozen=True)
class Label:
    text: str
    query: Query | None = None
    """What tells this value from the others, so that any spelling of that will do as its label."""


def read_labelled(
    text: str, labels: Sequence[Label], states: States, read: Callable[[str], T]
) -> dict[int, T]:
    """The values, by the index of their label. Labelled values may leave some out."""
    named: dict[int, list[T]] = {}
    in_order: list[T] = []
    problems = []
    listed = ", ".join(label.text for label in labels)
    for piece in (each for whole in _pieces(text) for each in _unchained(whole, labels, states)):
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
        problems.append("some values have a label and some have none")
    elif missing := [label.text for at, label in enumerate(labels) if at not in named]:
        problems.append(f"there is no value for {', '.join(missing)}")
    if problems:
        raise PartlyRead(problems[0], values) if values else Unreadable(problems[0])
    return values


def _pieces(text: str) -> list[str]:
    """The text cut so that each piece has one value."""
    text = tidy(text)
    if text.startswith(("{", "[", "(")):
        text = re.sub(r",?\n", ", ", text).replace(", }", "}")
    if "\n" not in text and (vector := _VECTOR.search(text[-2000:])):
        text = vector[1]
    pieces = []
    for line in split_outside(r"[;\n]", text):
        parts = split_outside(rf"{COMMA}| and |(?<=[\d%]) (?=[^\W\d]\w* ?[=:]|pr?\()", line)
        if ":" in masked(line):
            # The commas of `A=1, B=0: 0.2` are within one label.
            parts = re.findall(r"[^:]*:[^\0]*|[^:]+", "\0".join(parts))
            parts = [part.strip("\0").replace("\0", ", ") for part in parts]
        for part in parts:
            part = re.sub(r"^\| ?| ?\|$", "", part)
            words = [word for token in split_outside(r"[ |]", part) for word in _unglued(token)]
            several = all(map(is_number, words)) and "/" not in words
            pieces += words if several else [" ".join(split_outside(r"\|", part))]
    return [piece for piece in pieces if piece.strip("-: ") and not piece.endswith(":")]


def _unchained(piece: str, labels: Sequence[Label], states: States) -> list[str]:
    """`A = B = 0.2` gives both labels that value."""
    sides = split_outside("=", piece)[:_MOST_CUTS]
    found = list(
        takewhile(lambda at: at is not None, (_find(s, labels, states) for s in sides[:-1]))
    )
    if len(set(found)) < 2:
        return [piece]
    value = " = ".join(split_outside("=", piece)[len(found) :])
    return [f"{side} = {value}" for side in sides[: len(found)]]


def _unglued(token: str) -> list[str]:
    return [token] if is_number(token) else token.split(",")


def _item(
    piece: str, labels: Sequence[Label], states: States, read: Callable[[str], T]
) -> tuple[int | None, T]:
    """The longest start of the piece that is a label, if any, and the value that follows."""
    cuts = list(_CUT.finditer(masked(piece)))[:_MOST_CUTS]
    colons = [cut for cut in cuts if ":" in cut[0]]
    for cut in reversed(colons[:1] or cuts):
        at = _find(piece[: cut.start()], labels, states)
        if at is not None:
            return at, read(piece[cut.end() :])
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
    return best[0] if len(best) == 1 else None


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
