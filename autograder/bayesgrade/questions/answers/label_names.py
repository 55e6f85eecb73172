"""Which of a question's labels some words name."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

from bayesgrade.questions.answers.text import is_negated, words_of
from bayeskit.text.expression import Event, ExpressionError, Query, States, read_event, shortens
from bayeskit.text.names import find_name, true_state, unquote
from bayeskit.text.probability import BRACKETS


@dataclass(frozen=True)
class Label:
    text: str
    query: Query | None = None
    """What tells this value from the others, so that any spelling of it is a valid label."""

    @property
    def is_compound(self) -> bool:
        return bool(self.query and len(self.query.asked) + len(self.query.given) > 1)


def find_label(written: str, labels: Sequence[Label], states: States) -> int | None:
    """The label that all of `written` spells."""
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
    if not best and not _is_known(inside, states):
        best = [
            at for at, text in enumerate(texts) if _misspells(inside.casefold(), text.casefold())
        ]
    return best[0] if len(best) == 1 else None


def search_label(text: str, labels: Sequence[Label], states: States) -> int | None:
    """The one label that fits some of the words of `text` better than any other does.

    >>> labels = [Label("FishContaminated"), Label("AlgalBloom")]
    >>> [search_label(text, labels, {}) for text in ("contamination", "P(AB | e)", "fish or algae")]
    [0, 1, None]
    """
    scores = [_score(text[:300], label, states) for label in labels]
    best, second, *_ = sorted([*scores, 0], reverse=True)
    return scores.index(best) if best > second and (best == 1 or second <= 0.1) else None


def _score(text: str, label: Label, states: States) -> float:
    if label.is_compound or re.search(r"[(|≠]|=\d", label.text):
        return 0
    call = re.search(rf"\w ?({BRACKETS})", text)
    inside = call[1][1:-1] if call else re.split(r"[:=]| -?[\d.$]", text)[0]
    if label.query and label.query.asked:
        # What comes after the bar is evidence, which all the values share.
        if is_negated(text):
            return 0
        text, inside = (re.split(r"\||\bgiven\b", each)[0] for each in (text, inside))
    elif label.query and "|" in inside:
        text = inside = inside.partition("|")[2]
    words = words_of(text)
    name, _, state = label.text.partition("=")
    others = {each.casefold() for each in states.get(name, ()) if state and each != state}
    if label.query and not state and name in label.query.asked:
        wanted = {states[name][at] for at in label.query.asked[name]}
        others = {each.casefold() for each in states[name] if each not in wanted and each.isalpha()}
    if others.intersection(words):
        return 0
    parts = [word for word in words_of(label.text) if word not in ("in", "of", "the")]
    found = [max((_likeness(word, each) for word in words), default=0) for each in parts]
    if any(found):
        return sum(found) / len(found)
    # Among other words, "A" and "I" are not initials.
    terms = [term.strip() for term in re.split("[,=|]", inside)]
    initials = [term for term in terms if term.isalpha() and term.isupper()]
    return 0.1 if any(shortens(term, name) for term in initials) else 0


def _likeness(word: str, wanted: str) -> float:
    """1 for the same word, and less for its start or for another form of it."""
    if word == wanted:
        return 1
    shared = len(list(takewhile(bool, map(str.__eq__, word, wanted, strict=False))))
    is_start = shared == len(word) > 2 and word not in ("the", "for", "and", "not")
    return 0.6 if is_start or shared >= max(4, min(len(word), len(wanted)) - 2) else 0


def _shortens(written: str, label: str) -> bool:
    """Whether `written` starts one of the words of a label such as `AlgalBloom`."""
    starts = [at for at, letter in enumerate(label) if letter.isupper()] if label.isalpha() else []
    return len(written) > 2 and any(
        label[at:].casefold().startswith(written.casefold()) for at in starts
    )


def _is_known(word: str, states: States) -> bool:
    return any(find_name(word, [name, *some]) for name, some in states.items())


def _misspells(written: str, label: str) -> bool:
    """Whether one letter is added, left out or moved. In a long word, one may also be wrong."""
    if len(written) < 4 or len(label) < 3 or not (written + label).isalpha():
        return False
    at = len(list(takewhile(bool, map(str.__eq__, written, label, strict=False))))
    typed, wanted = written[at:], label[at:]
    return at > 1 and (
        typed[1:] == wanted
        or typed == wanted[1:]
        or typed[1::-1] + typed[2:] == wanted
        or (len(label) > 5 and typed[1:] == wanted[1:])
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
