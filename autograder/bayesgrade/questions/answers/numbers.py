"""Which of the numbers in an answer is the answer. Only labels and position decide."""

import re
from collections.abc import Sequence
from copy import replace
from itertools import permutations

from bayesgrade.questions.answers import Unreadable
from bayesgrade.questions.answers.amounts import (
    LOSS,
    SCALES,
    Amount,
    Target,
    hedged,
    read_amount,
)
from bayesgrade.questions.answers.mentions import Mention, find_mentions, normalised, split_pair
from bayesgrade.questions.answers.roles import role_of, roles_of
from bayesgrade.questions.answers.text import NEGATION, is_negated, tidy, words_of
from bayeskit.text.expression import quote
from bayeskit.text.notation import DECIMAL, EXPONENT
from bayeskit.text.probability import OPENING

type Read = tuple[Mention, Amount]

_MOST_COMPARED = 40
_HARMLESS = [[word] for word in ("sure", "change", "difference", "effect", "evidence", "surprise")]
"""What may follow "no" or "not" without taking a number back."""
_IDENTIFIER = re.compile(r"\n\s*\n[^\d\n=]{0,60}\d{6,12}[^\d\n=]{0,60}\Z")


def read_value(text: str, target: Target) -> Amount:
    """The one number that an answer gives, whatever calculation or explanation is beside it.

    >>> read_value("P(B) = 0.5\\nP(A | B) = 0.1/0.5\\n= 20%, since A implies B", Target(True)).value
    0.2
    """
    signed_off = _IDENTIFIER.search(text[-400:])
    if signed_off and re.search(r"\d", text[: -len(signed_off[0])]):
        text = text[: -len(signed_off[0])]
    written = normalised(tidy(text))
    if target.measure == "P" and (pair := split_pair(written)):
        return _from_pair(*pair, text, target)
    mentions, wordy = find_mentions(written, target)
    if not mentions:
        raise Unreadable(f"{quote(text)} has no number in it. Write one, such as 0.25")
    mention, amount = _choose(mentions, text, target)
    _check_leftovers(mention, amount, wordy, target)
    return amount


def is_bare(text: str, target: Target) -> bool:
    """Whether tidy text is a number with no words that say what it is."""
    mentions = [each for each in find_mentions(text, target)[0] if not each.aside]
    return bool(mentions) and all(role_of(each, target) == "answer" for each in mentions)


def _from_pair(before: str, first: str, second: str, text: str, target: Target) -> Amount:
    """A yes/no variable's distribution, which textbooks write with true first."""
    true, false = (read_amount(part, target) for part in (first, second))
    others = [each for each in find_mentions(before, target)[0] if not each.working]
    is_set = any(len(states) > 2 for states in target.states.values())
    if not _add_to_one(true, false) or others or is_negated(before) or is_set:
        raise hedged(text)
    return replace(true, opposite=false.value)


def _choose(mentions: list[Mention], text: str, target: Target) -> Read:
    roles = roles_of(mentions, target)
    by_role: dict[str, list[Mention]] = {}
    for mention, role in zip(mentions, roles, strict=True):
        by_role.setdefault(role, []).append(mention)
    stated, fitting = _read(by_role.get("answer", [])), by_role.get("fits", [])
    unknown = by_role.get("unknown", [])
    if stated:
        # An equation for the same quantity has to agree, unless it is a step on the way.
        rivals = [each for each in _read(fitting) if not _leads_to(each, stated)]
        if any(each[1].agrees(stated[0][1]) for each in rivals):
            rivals = []
        if any(mention.offered for mention, _ in stated):
            rivals = _read([*fitting, *unknown][-1:] if len(stated) == 1 else [])
            # `1/4 or 0.25` is one value in two notations, but `0.25 or 0.3` is two values.
            decimals = {
                amount.value for each, amount in [*stated, *rivals] if _is_decimal(each, amount)
            }
            if len(decimals) > 1:
                raise hedged(text)
        chosen = _agreed([*stated, *rivals]) or (None if rivals else _last_step(stated))
        if chosen is None or _is_step(chosen, mentions, roles):
            raise hedged(text)
        return _finest(chosen, mentions, roles)
    candidates = _read(fitting or unknown)
    if not candidates:
        if roles == ["aside"]:
            return _read(mentions)[0]
        raise Unreadable(
            f"{quote(text)} has no number that is labelled as what the question asks for. "
            'Add a line that starts "Answer ="'
        )
    chosen = _agreed(candidates) or _by_working(candidates[-_MOST_COMPARED:], target)
    asides = (replace(each, aside=False) for each in by_role.get("aside", []))
    if not fitting and any(role_of(each, target) == "fits" for each in asides):
        raise hedged(text)
    if chosen is None or len(candidates) > _MOST_COMPARED or _is_step(chosen, mentions, roles):
        raise hedged(text)
    return chosen


def _is_decimal(mention: Mention, amount: Amount) -> bool:
    return bool(amount.resolution) and not re.search("%|cent", mention.text)


def _read(mentions: Sequence[Mention]) -> list[Read]:
    """Any of these may be the answer, so all must be readable."""
    for mention in mentions:
        if mention.error:
            raise mention.error
    return [(mention, mention.amount) for mention in mentions if mention.amount]


def _agreed(candidates: Sequence[Read]) -> Read | None:
    """The most exact of them, if they are all one value."""
    best = min(
        candidates,
        key=lambda each: (
            each[1].calculated,
            each[1].rough and not each[1].resolution,
            each[1].resolution,
        ),
    )
    return best if all(best[1].agrees(amount) for _, amount in candidates) else None


def _last_step(stated: Sequence[Read]) -> Read | None:
    """The last of several unlabelled lines, if it is calculated from all the others."""
    *steps, last = stated[-_MOST_COMPARED:]
    if len(stated) > _MOST_COMPARED or any(mention.offered for mention, _ in stated):
        return None
    # A number that stands alone is an answer, and what goes on from it may be only a check.
    leading = all(step[0].working and _leads_to(step, stated) for step in steps)
    return last if leading and not last[0].is_complement else None


def _finest(chosen: Read, mentions: list[Mention], roles: Sequence[str]) -> Read:
    """In `P(A) = 0.218, so about 20%`, the second number only repeats the first."""
    at = mentions.index(chosen[0])
    if at and roles[at - 1] in ("unknown", "fits") and (earlier := mentions[at - 1].amount):
        finer = 0 < earlier.resolution < chosen[1].resolution or chosen[1].rough
        if finer and earlier.agrees(chosen[1]) and not earlier.calculated:
            return mentions[at - 1], earlier
    return chosen


def _by_working(candidates: list[Read], target: Target) -> Read | None:
    """The one labelled value that all the others lead to, or follow from as its complement."""
    if target.measure == "P" and len(candidates) == 2 and (true := _of_complements(candidates)):
        return true
    # A value may be written twice: once as the answer, and again at the end of the working.
    ends = [each for each in candidates if not _leads_to(each, candidates)]
    if ends and (end := _agreed(ends)) and _may_conclude(end[0], target):
        return end
    last, total = candidates[-1]
    if re.search(r"\b(?:total|sum)\b", last.label, re.I):
        added = Amount(sum(amount.value for _, amount in candidates[:-1]), calculated=True)
        if target.measure == "parameters" or total.agrees(added):
            return candidates[-1]
    if not target.probability:
        return None
    is_query = bool(re.search(OPENING, last.label, re.I))
    if last.concludes and is_query and not is_negated(last.label) and not last.is_complement:
        return candidates[-1]
    # P(A | B) is the result of P(A, B) and P(B), even if the division is not written.
    conditional = [each for each in candidates if "|" in each[0].label]
    if len(conditional) == 1 and len(candidates) == 3:
        others = [amount.value for mention, amount in candidates if "|" not in mention.label]
        quotients = [Amount(a / b, calculated=True) for a, b in permutations(others) if b]
        if any(conditional[0][1].agrees(each) for each in quotients):
            return conditional[0]
    return None


def _may_conclude(mention: Mention, target: Target) -> bool:
    is_probability = re.search(rf"{OPENING}|prob|chance|posterior", mention.label, re.I)
    named = is_probability or not target.probability or not words_of(mention.label)
    return bool(named) and not mention.is_complement


def _of_complements(pair: list[Read]) -> Read | None:
    """Of P(A) and P(not A), the first, with the second as its opposite."""
    for (mention, amount), (negated, other) in permutations(pair):
        if _add_to_one(amount, other) and is_negated(negated.label) > is_negated(mention.label):
            return mention, replace(amount, opposite=other.value)
    return None


def _add_to_one(one: Amount, other: Amount) -> bool:
    return abs(one.value + other.value - 1) <= max(one.resolution, other.resolution, 1e-9) * 1.001


def _leads_to(step: Read, others: Sequence[Read]) -> bool:
    return any(each is not step[0] and _uses(each, step[1]) for each, _ in others[-_MOST_COMPARED:])


def _uses(mention: Mention, amount: Amount) -> bool:
    """Whether the amount is one of the terms in the mention's working."""
    terms = re.findall(DECIMAL + EXPONENT, mention.working[:2000])
    value = abs(amount.value)
    return any(abs(float(term) - value) <= 0.002 * value for term in terms)


def _is_step(chosen: Read, mentions: list[Mention], roles: Sequence[str]) -> bool:
    """Whether the answer goes on from the chosen value, to what may be the real result."""
    at = mentions.index(chosen[0])
    if re.search(r"\banswer\b", chosen[0].label, re.I) or (roles[at], at) == ("answer", 0):
        return False
    for mention, role in zip(mentions[at + 1 :], roles[at + 1 :], strict=True):
        amount = mention.amount
        if role not in ("unknown", "aside") or not amount or re.search(r"\bcheck", mention.label):
            continue
        if amount.agrees(chosen[1]) or _add_to_one(amount, chosen[1]):
            continue
        like_result = mention.concludes or re.search(r"\||posterior", mention.label, re.I)
        unsure = role == "unknown" or (roles[at] == "unknown" and "|" not in chosen[0].label)
        if _uses(mention, chosen[1]) or (unsure and like_result):
            return True
    return False


def _check_leftovers(mention: Mention, amount: Amount, wordy: list[str], target: Target) -> None:
    """Refuse an answer whose other words may give its number another sign, scale or meaning."""
    for clause in [mention.label, *wordy]:
        words = words_of(clause)
        is_label = clause is mention.label
        if amount.value > 0 and target.may_be_negative and LOSS.search(clause):
            raise Unreadable(
                f"{quote(clause)} may make the number negative. "
                "Write a loss with a minus sign, as in -2.5, and leave out the words"
            )
        scales = {SCALES[word] for word in words if word in SCALES}
        if scales - {target.scale} and not is_label and len(words) < 7:
            raise Unreadable(
                f"{quote(clause)} may change the number. "
                "Write only the number, in the unit that the question uses"
            )
        if (
            not is_label
            and len(words) < 3
            and NEGATION.match(clause)
            and words[-1:] not in _HARMLESS
        ):
            raise Unreadable(f"{quote(clause)} may take the number back. Write only the number")
    in_words = not re.search(OPENING, mention.label, re.I)
    if target.probability and (in_words or not target.event) and is_negated(mention.label):
        raise Unreadable(
            f"{quote(mention.text)} may be about the opposite event. Write only the number"
        )
