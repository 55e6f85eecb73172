"""What a number's label says of it: that it is the answer, or something else."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from bayesgrade.questions.answers.amounts import SCALES, Target
from bayesgrade.questions.answers.mentions import Mention
from bayesgrade.questions.answers.text import NEGATION, words_of
from bayeskit.text.expression import Event, ExpressionError, read_abbreviated
from bayeskit.text.names import true_state
from bayeskit.text.probability import OPENING, PROBABILITY, sides

type Role = Literal["answer", "fits", "unknown", "aside", "other", "opposite"]
"""An `answer` has no label, or one such as "the result is". A label that names what is asked
`fits`. An `other` or an `opposite` is known to be a different quantity."""

_FILLER = frozenset(
    words_of(
        "a about after all almost an and answer approx approximately are around at be because "
        "but by calculated chance circa close come comes dollar dollars e equal equals euro "
        "euros exactly final finally found get gives giving got hence i in is it its just k "
        "likely m me meaning most my nearly of only or out overall p per percent cent cents "
        "pounds probability prob result roughly round rounded rounding rounds s since so that "
        "the then there therefore think this thus to up us usd value was we which will would "
        "ans as decimal percentage fraction required "
    )
) | frozenset(SCALES)
_COUNTED = frozenset(
    words_of(
        "total sum parameters parameter params numbers number probabilities free independent "
        "altogether needs need needed values entries "
    )
)
_MEASURES = {
    "VOI": r"\b(?:e?vpi|e?voi|evsi|evi|value of|worth|pay|price|difference)\b|^value$"
    r"|\b(?:raise|rise|increase|improve)[sd]?\b.{0,60}\bby\W*$",
    "EU": r"\b(?:m?eu|ev|emv|expected \w+|utility)\b|\bE ?[(\[]",
    "P": rf"{OPENING}|\b(?:probability|posterior|prior|likelihood)\b",
}
_UTILITY_UNIT = r"(?:(?:units|points) of utility|utility (?:points?|units?))\b"
_TURNED_DOWN = re.compile(r"not \d*\.?\d+%?")
_SETTING = re.compile(r"(?:after|given|with|using) (?:the |all )?(?:[2-9]|\d\d+) [a-z]+s", re.I)
_NOT_ASKED = re.compile(
    r"\b(?:student|id|page|date|time spent|took me|hours? spent|marks?|seed|version|room"
    r"|numerator|denominator|normali[sz]\w+ (?:constant|factor)|unnormali[sz]ed|alpha)\b|α",
    re.I,
)


def roles_of(mentions: Sequence[Mention], target: Target) -> list[Role]:
    """A number with no label is the answer only where it cannot be part of something else."""
    roles = [role_of(mention, target) for mention in mentions]
    named = [
        role == "fits" or (role == "unknown" and bool(re.search("[=≈:]", mention.text)))
        for mention, role in zip(mentions, roles, strict=True)
    ]
    any_named, earlier = any(named), False
    for at, mention in enumerate(mentions):
        if roles[at] == "answer" and not mention.offered and not _says_answer(mention):
            is_rough = bool(mention.amount and mention.amount.rough)
            concludes = mention.concludes and not is_rough and not mention.is_complement
            if mention.listed and at and roles[at - 1] != "answer":
                roles[at] = "unknown" if roles[at - 1] == "fits" else roles[at - 1]
            elif not concludes and (earlier or (any_named and mention.is_equation)):
                roles[at] = "unknown"
        earlier = earlier or roles[at] in ("unknown", "fits")
    return roles


def _says_answer(mention: Mention) -> bool:
    label = mention.label
    elsewhere = re.search(r"\b(?:part|from|previous|earlier)\b", label) or NEGATION.search(label)
    says = re.search(r"\b(?:answer|ans|result)\b(?: is|\W*$)", label, re.I)
    return bool(says) and not elsewhere and not mention.aside


def role_of(mention: Mention, target: Target) -> Role:
    label = mention.label
    if re.search(rf"\d {_UTILITY_UNIT}", mention.text, re.I):
        label = re.sub(_UTILITY_UNIT, "", label, flags=re.I)
    if mention.aside and not mention.offered and re.match(r"(?:it )?was\b", label, re.I):
        return "aside"
    if _TURNED_DOWN.fullmatch(mention.text) or (
        target.probability and _SETTING.fullmatch(mention.text)
    ):
        return "other"
    words = set(words_of(label)) - _FILLER - set(words_of(target.unit))
    if target.measure == "parameters":
        words -= _COUNTED
    if re.search(OPENING, label, re.I):
        words.add("P()")
    if mention.offered or _says_answer(mention):
        return "answer"
    counted = _COUNTED.intersection(words_of(label)) if target.measure == "parameters" else ()
    if counted and not mention.aside and (not words or "total" in counted):
        return "fits"
    if not words and not (mention.aside and (mention.working or mention.error)):
        return "answer"
    adds_up = re.search(r"\b(?:sums?|total|adds?|check)\b", label, re.I) and target.probability
    if _NOT_ASKED.search(label) or (
        adds_up and mention.amount and 0.99 < mention.amount.value < 1.01
    ):
        return "other"
    if mention.aside:
        return "aside"
    return _by_event(label, target) if target.probability else _by_measure(label, target)


def _by_measure(label: str, target: Target) -> Role:
    wanted = "EU" if target.measure == "MEU" else target.measure
    named = next((name for name, words in _MEASURES.items() if re.search(words, label, re.I)), "")
    if (
        named == "VOI"
        and not label.endswith(" by")
        and re.search(r"\bexpected (?:value|utility) of\b|\bwithout\b", label, re.I)
    ):
        named = "VOI" if re.search(r"\bof \w* ?information", label, re.I) else "EU"
    if not wanted:
        # A suite from before questions said what they ask for. The rest is working for a VOI.
        return "fits" if re.search(r"\be?(?:vpi|voi)\b", label, re.I) else "unknown"
    if not named or wanted not in _MEASURES:
        return "unknown"
    if named != wanted:
        return "other"
    best = bool(re.search(r"\b(?:meu|max\w*|best)\b", label, re.I))
    return "fits" if wanted != "EU" or best == (target.measure == "MEU") else "unknown"


def _by_event(label: str, target: Target) -> Role:
    call = re.search(PROBABILITY, label, re.I)
    if not call:
        words = [word for word in re.findall(r"\w+", label) if word.casefold() not in _FILLER]
        event = _event(words[0], target) if len(words) == 1 and len(words[0]) > 2 else None
        return "opposite" if event not in (None, target.event) else "unknown"
    if re.search(rf"[-+*/×] ?{OPENING}|[)\]] ?[-+*/×]", label, re.I):
        return "unknown"
    asked, given = sides(re.sub(r"\bgiven\b", "|", call[0]))
    event = _event(asked, target) if target.event else None
    if event is None:
        named_after = target.event and given and _event(given, target) == target.event
        return "opposite" if named_after else "unknown"
    if event == target.event and target.given is not None:
        return "fits" if (_event(given, target) or {}) == target.given else "other"
    if event == target.event:
        return "fits" if bool(given) == target.conditional else "unknown"
    return "opposite"


def _event(text: str, target: Target) -> Event | None:
    """None unless the text is about the variables that are asked for, and no others."""
    with suppress(ExpressionError):
        event = read_abbreviated(text, target.states)
        for name, some in event.items():
            true = true_state(target.states[name])
            if not some and true is None:
                return None
            event[name] = some or (true or 0,)
        return event or None
    return None
