"""Several values in one answer: in the order asked, or each with its label."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from bayesgrade.questions.answers import UNREADABLE, Incomplete, PartlyRead, Unreadable
from bayesgrade.questions.answers.label_names import Label, find_label, search_label
from bayesgrade.questions.answers.pieces import MOST_CUTS, pieces
from bayesgrade.questions.answers.text import DOUBT, NEGATION, masked, split_outside
from bayeskit.text.expression import States, quote
from bayeskit.text.names import nearest
from bayeskit.text.probability import PROBABILITY, sides

__all__ = ["Label", "Values", "read_labelled"]

_CUT = re.compile(r" ?(?:[:=≈→]|->| - ) ?| ")
_BEFORE_LABEL = re.compile(r" (?:for|if|when|given|in|=) | (?=\()| (?=[^\W\d]\w*$)", re.I)
_AROUND_LABEL = re.compile(r"^(?:(?:and|for|if|when|the|both) )+|,? respectively|[.:]$", re.I)
_THE_REST = re.compile(r"\b(?:otherwise|else|the rest|(?:all|the) others?|always)\b", re.I)
_CHANGES_ALL = re.compile(
    r"\d[.,/]\d|%|\b(?:not|wrong|incorrect|old|ignore|guess\w*|per ?cent\w*|unnormali[sz]ed"
    r"|before normali|log|odds|complement|times|minus|inverse)|n't",
    re.I,
)
"""What a lead-in cannot say, if the values after it are to be taken as they stand."""
_CALL = re.compile(PROBABILITY, re.I)
_SHARING = (
    r"(?:both|all|each|either|they|they're|it's|are|is|the|same|equal|identical|in|for|of|them"
    r"|two|three|four|cases?|ways?|values|probabilities|answers)\b"
)
_AROUND_SHARED = re.compile(
    rf"^(?:{_SHARING}[ :=]*+){{1,9}}|(?: \(?{_SHARING}\)?){{1,9}}\.?$", re.I
)
_REORDERED = re.compile(
    r"\b(?:reversed?|backwards?|swap\w*|other way|opposite order|ascending|descending)\b", re.I
)


@dataclass(frozen=True)
class Values[T]:
    """How to find and read one kind of value."""

    read: Callable[[str], T]
    occurs_in: Callable[[str], bool]
    is_bare: Callable[[str], bool]
    """Whether the text is a value with no words that could be a label."""


@dataclass
class _Piece:
    text: str
    line: int
    labels: tuple[int, ...] = ()
    value: str = ""
    label_last: bool = False
    """Whether the label comes after the value."""
    listed: bool = False
    """Whether it is a label and nothing else."""


def read_labelled[T](
    text: str, labels: Sequence[Label], states: States, values: Values[T]
) -> dict[int, T]:
    """The values, by the index of their label. Labelled values may leave some out."""
    found = [
        _piece(piece, line, labels, states, values.occurs_in)
        for line, row in enumerate(pieces(text, labels, states))
        for piece in row
    ]
    if len(found) == 1 and not found[0].labels:
        words = re.split(r"[ /]+", found[0].text, maxsplit=len(labels))
        if (
            len(words) == len(labels)
            and all(map(values.is_bare, words))
            and not re.search(r"\d", text)
        ):
            found = [_Piece(word, 0, value=word) for word in words]
    if not any(piece.labels for piece in found):
        _share(found, len(labels), values.is_bare)
        _by_evidence(found, labels)
    _pair_lists(found, values.is_bare)
    texts, unlabelled, strays = _by_label(found, len(labels))
    listed = "; ".join(label.text for label in labels)
    in_order = _in_order(unlabelled, len(labels), values.is_bare)
    problems, advice = [], f"Put each after its label, as in {labels[0].text}: ..."
    if in_order and _names_another_order(text, labels, states):
        raise Unreadable(f"the order of the values is not clear. {advice}")
    if in_order:
        texts = {at: [piece.value, *texts.get(at, [])] for at, piece in enumerate(in_order)}
    elif not texts:
        worded = [piece for piece in unlabelled if not values.is_bare(piece.value)]
        count = f"{len(labels)} values are needed ({listed}), and this gives {len(unlabelled)}"
        raise Unreadable(_unknown(worded[0], labels) if worded else f"{count}. {advice}")
    elif any(values.is_bare(piece.value) for piece in unlabelled):
        problems.append("some values have a label and some do not. Label all of them")
    read: dict[int, T] = {}
    for at, parts in texts.items():
        try:
            read[at] = values.read("\n".join(parts))
        except UNREADABLE as error:
            problems.append(f"for {labels[at].text}, {error}")
    if missing := [label.text for at, label in enumerate(labels) if at not in texts]:
        problems += [_unknown(piece, labels) for piece in [*unlabelled, *strays][:1]]
        gap = f"there is no value for {', '.join(missing)}"
        if not problems and all(piece.value and piece.text.count("=") < 2 for piece in found):
            raise Incomplete(gap, read)
        problems.append(gap)
    if problems:
        raise PartlyRead(problems[0], read) if read else Unreadable(problems[0])
    return read


def _share(found: list[_Piece], count: int, is_bare: Callable[[str], bool]) -> None:
    """Give every label the one value of `both are 0.2` or `0.2 in all cases`."""
    valued = [piece for piece in found if piece.value]
    said = " ".join(piece.text for piece in found)
    every = r"both|all|each|either (?:case|way)|same|identical" if count == 2 else "all|each"
    doubted = DOUBT.search(re.sub(r"either (?:case|way)", "", said))
    if len(valued) != 1 or doubted or re.search(r"\bnot\b|n't|\b(?:except|but)\b", said, re.I):
        return
    value = _AROUND_SHARED.sub("", valued[0].value)
    if re.search(rf"\b(?:{every})\b", valued[0].value, re.I) and is_bare(value):
        valued[0].labels, valued[0].value = tuple(range(count)), value


def _by_evidence(found: list[_Piece], labels: Sequence[Label]) -> None:
    """Of P(A | B, C) and P(A | C), the first is the value "with" and the other "without"."""
    names = [label.text.casefold() for label in labels]
    calls = [
        (piece, [set(side.replace(" ", "").split(",")) - {""} for side in sides(call)])
        for piece in found
        if piece.value
        for call in takewhile(_CALL.fullmatch, split_outside("[=≈]", piece.text))
    ]
    if sorted(names) != ["with", "without"] or len(calls) != 2:
        return
    (short, (asked, fewer)), (long, (same, more)) = sorted(calls, key=lambda each: len(each[1][1]))
    if asked == same and fewer < more:
        long.labels += (names.index("with"),)
        short.labels += (names.index("without"),)


def _unknown(piece: _Piece, labels: Sequence[Label]) -> str:
    names = [label.text for label in labels]
    near = nearest(re.split(r" ?[:=]| \S*\d", piece.text)[0], names)
    return f"{quote(piece.text)} has none of the labels {'; '.join(names)}.{near}"


def _names_another_order(text: str, labels: Sequence[Label], states: States) -> bool:
    """Whether words such as "from low to high" may give the values an order of their own."""
    named = (search_label(word, labels, states) for word in re.findall(r"[^\W\d]{3,}", text)[:200])
    order = list(dict.fromkeys(at for at in named if at is not None))
    return order != sorted(order) or bool(_REORDERED.search(text))


def _in_order(found: list[_Piece], count: int, is_bare: Callable[[str], bool]) -> list[_Piece]:
    """The values that have no label, if there is one for each label and nothing casts doubt."""
    bare = [is_bare(piece.value) for piece in found]
    if sum(bare) == count - 1 and True in bare:
        # The words before the first value, as in `EU = 1, 2, 3`, are about all of them.
        first = bare.index(True)
        if first and found[first - 1].line == found[first].line:
            bare[first - 1] = True
    chosen = [piece for piece, keep in zip(found, bare, strict=True) if keep]
    doubted = any(
        DOUBT.search(piece.text) for piece, keep in zip(found, bare, strict=True) if not keep
    )
    # A value with words, in the middle of a line of values, may be one of them.
    broken = any(
        not bare[at] and bare[at - 1] and bare[at + 1] and found[at - 1].line == found[at + 1].line
        for at in range(1, len(found) - 1)
    )
    return chosen if len(chosen) == count and not doubted and not broken else []


def _by_label(
    found: list[_Piece], count: int
) -> tuple[dict[int, list[str]], list[_Piece], list[_Piece]]:
    """Each label's text, the values before any label, and those that follow another's label."""
    texts: dict[int, list[str]] = {}
    unlabelled, strays, rest = [], [], []
    current: tuple[int, ...] = ()
    for piece in found:
        current = piece.labels or current
        if not piece.value:
            # A word such as "not" or "loss" after a value may be about that value.
            for at in current if not piece.labels else ():
                texts.get(at, []).append(piece.text)
        elif (
            not piece.labels and _THE_REST.search(piece.value) and not NEGATION.search(piece.value)
        ):
            rest.append(_THE_REST.sub("", piece.value))
        elif not current:
            unlabelled.append(piece)
        else:
            if not piece.labels and current[0] in texts:
                strays.append(piece)
            for at in current:
                texts.setdefault(at, []).append(piece.value)
    if rest and not unlabelled:
        texts = {at: texts.get(at, rest) for at in range(count)}
    return texts, unlabelled, strays


def _pair_lists(found: list[_Piece], is_bare: Callable[[str], bool]) -> None:
    """Give each value its labels in `A, B: 1, 2` and `1, 2 for A, B`, and in `A, B: 1`."""
    for at, piece in enumerate(found):
        if not (piece.value and piece.labels):
            continue
        before, after = found[max(at - 64, 0) : at][::-1], found[at + 1 : at + 65]
        names, others = (after, before) if piece.label_last else (before, after)
        others = list(takewhile(lambda each: each.value and not each.labels, others))
        names = [each for each in names if each.line == piece.line]
        # A label among other words belongs to the list only if it has a value of its own.
        worded = list(takewhile(_is_name, names))
        if (
            others
            and len(worded) == len(others)
            and all(each.line == piece.line for each in others)
        ):
            names = worded
        else:
            names = list(takewhile(lambda each: each.listed, names))
        if not names:
            continue
        # Only the first value of a list may have words before it.
        if not all(is_bare(each.value) for each in (others[:-1] if piece.label_last else others)):
            continue
        labels = [*(each.labels[0] for each in names), piece.labels[0]]
        if piece.label_last:
            labels, values = [labels[-1], *labels[:-1]], [*others[::-1], piece]
        else:
            labels, values = [*labels[-2::-1], labels[-1]], [piece, *others]
        if len(values) == len(labels):
            for label, value in zip(labels, values, strict=True):
                value.labels = (label,)
        elif not others:
            piece.labels = tuple(labels)
        else:
            continue
        for name in names:
            name.listed, name.labels, name.text = False, (), ""


def _is_name(piece: _Piece) -> bool:
    says_more = NEGATION.search(piece.text) or re.search(r"\b(?:is|was|wins)\b", piece.text)
    return len(piece.labels) == 1 and not piece.value and not says_more


def _after_lead_in(
    text: str, line: int, labels: Sequence[Label], states: States, has_value: Callable[[str], bool]
) -> _Piece | None:
    """The piece in `After 20 years: Bare 0.4`. The value's reader also gets the lead-in."""
    colon = max(masked(text).find(":"), 0)
    lead, rest = text[:colon], text[colon + 1 :].strip()
    if not re.search(r"[^\W\d]{2}", lead) or _CHANGES_ALL.search(lead) or DOUBT.search(lead):
        return None
    sets_scene = re.match(r"(?:given|after|with|under|assuming|in)\b", lead, re.I)
    if search_label(lead, labels, states) is not None and not sets_scene:
        return None
    for cut in list(_CUT.finditer(masked(rest)))[:MOST_CUTS][::-1]:
        at, value = find_label(rest[: cut.start()], labels, states), rest[cut.end() :]
        if at is not None and has_value(value):
            words = re.sub(r"\S*\d\S*", "", lead)
            return _Piece(text, line, (at,), f"{words}.\n{value}")
    return None


def _piece(
    text: str, line: int, labels: Sequence[Label], states: States, has_value: Callable[[str], bool]
) -> _Piece:
    def find(words: str) -> int | None:
        return find_label(_AROUND_LABEL.sub("", words.strip()), labels, states)

    if (at := find(text)) is not None and not re.search(r"= ?[\d.]+$", text):
        return _Piece(text, line, (at,), listed=True)
    # `A = B = 0.2` and `A or B: 0.2` give both labels that value.
    head, colon, value = text.partition(":")
    names = split_outside("[&/]| or ", head) if colon else split_outside("=", text)[:-1]
    shared = list(takewhile(lambda at: at is not None, map(find, names[:MOST_CUTS])))
    if len(set(shared)) > 1 and (not colon or len(shared) == len(names)):
        value = value if colon else " = ".join(split_outside("=", text)[len(shared) :])
        return _Piece(text, line, tuple(at for at in shared if at is not None), value)
    if not colon and not has_value(text):
        either = [find(name) for name in split_outside("[&/]| or ", text)[:MOST_CUTS]]
        if len(either) > 1 and None not in either:
            return _Piece(text, line, tuple(at for at in either if at is not None))
    outside = masked(text)
    cuts = list(_CUT.finditer(outside))[:MOST_CUTS]
    for cut in reversed([cut for cut in cuts if ":" in cut[0]][:1] or cuts):
        if (at := find(text[: cut.start()])) is not None:
            # What else a call such as P(not A | B) says is for the value's reader to judge.
            query = labels[at].query
            keeps_call = "|" in text[: cut.start()] and query and not query.asked
            value = text if keeps_call else text[cut.end() :]
            return _Piece(text, line, (at,), value if has_value(value) else "")
    if colon and (led := _after_lead_in(text, line, labels, states, has_value)):
        return led
    for cut in list(_BEFORE_LABEL.finditer(outside))[:MOST_CUTS]:
        at, value = find(text[cut.end() :]), text[: cut.start()]
        if at is not None and has_value(value):
            return _Piece(text, line, (at,), value, label_last=True)
    head = (split_outside("[:=≈]", text) or [text])[0]
    at = search_label(head, labels, states)
    value = text if has_value(text) else ""
    if at is not None and NEGATION.fullmatch(labels[at].text):
        # A label such as "without" does not negate its own value.
        value = re.sub(rf"\b{labels[at].text}\b", "for", value, count=1, flags=re.I)
    return _Piece(text, line, () if at is None else (at,), value)
