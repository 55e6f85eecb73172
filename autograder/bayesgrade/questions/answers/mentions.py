"""Every number in an answer, each with the label and the working that belong to it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import replace
from dataclasses import dataclass

from bayesgrade.questions.answers import UNREADABLE, Unreadable
from bayesgrade.questions.answers.amounts import (
    Amount,
    Target,
    counts_as_digits,
    has_number,
    hedged,
    plain_words,
    read_amount,
    split_amount,
    without_names,
)
from bayesgrade.questions.answers.text import DOUBT, NEGATION, masked, split_outside
from bayeskit.text.cells import COMMA
from bayeskit.text.expression import quote
from bayeskit.text.probability import OPENING

_ARROW = r"=>|-+>|[→⇒∴]"
_CONCLUDING = r"so|therefore|thus|hence|then|giving|gives|we get|i get|meaning"
_ASIDE = r"because|since|where|as(?! an? )|whereas|compared|versus|vs|note|check|against"
_ASIDE += r"|using(?= the)|which is|(?:up|down) from|but not"
_BREAK = re.compile(
    rf"(?P<stop>;|(?<!\bi\.e)(?<!\be\.g)(?<!prox)(?<!\bvs)[.!?](?= |$))"
    rf"|{COMMA}|—| -(?= [^\W\d]{{2}})|{_ARROW}|(?<=[\d%]):(?!\d)"
    rf"|(?<![\w-])(?=(?:{_CONCLUDING}|{_ASIDE}|and|or(?! more| less)|which|while|but|i\.e)\b)",
    re.I,
)
_OFFER = re.compile(
    rf"(?!(?<=.)\bor\b){DOUBT.pattern}(?:,? [^\W\d]+){{0,3}}\W{{0,4}}(?:\d|{OPENING})", re.I
)
_REMARK = re.compile(r"(?:(?<= )|^)\(\0*\)")
_WORDY = re.compile(r"[=≈~]|(?<![\\\w])(?!x\b|in\b|out of\b|of\b)[^\W\d]")
_FORMULA = re.compile(r"[)\]] ?(?:[-+*/×·\\]|\w+\()")
_MOVES_TO = re.compile(
    r"\b(?:(?:goes|went|gone|moves|moved) (?:up|down)|(?:goes|went|changes|changed)(?= from)"
    r"|rises|rose|risen|falls|fell|fallen|drops|dropped|jumps|jumped|climbs|grows"
    r"|(?:in|de)crease[sd])(?: [a-z]+ly)?(?: up| down)?"
    r"(?: from (?:about |only )?-?[\d.]+%?)?(?: up| down)? to "
    r"(?:(-?[\d.]+%?) from -?\d*\.?\d+%?)?",
    re.I,
)
_POINTER = re.compile(
    r"(?<=[\w%)]) ?(?:<-+|<=+(?= [^\W\d])|[←⇐]|\*\*+(?= ?[^\W\d]+ ?\*\*)) ?"
    r"([^\W\d][^\d\n,;()*<←]{0,80}+)\**(?=$|[,;])",
    re.M,
)
_WITHDRAWS = re.compile(r"\b(?:wrong|incorrect|mistake|ignore|old|typo|guess)", re.I)
_VECTOR = re.compile(
    r"(?:(α|\\?alpha\b) ?[*×·]? ?)?[<(\[](?=[^<>()\[\]]{0,400}[,;] )([-+*×/\d.,;%e ]{1,800})[>)\]]"
)


@dataclass(frozen=True)
class Mention:
    """A clause that has a number in it."""

    text: str
    label: str
    """Its words, without its numbers."""
    amount: Amount | None = None
    error: ValueError | None = None
    """Why there is no amount."""
    working: str = ""
    aside: bool = False
    """Whether it is in brackets, or after a word such as "because"."""
    concludes: bool = False
    """Whether it comes after a word such as "so"."""
    listed: bool = False
    """Whether only a comma or "and" parts it from the number before."""

    @property
    def is_equation(self) -> bool:
        return bool(re.search("[-+*×/].*[=≈]", self.text[:500]))

    @property
    def is_complement(self) -> bool:
        """Whether it is worked out as 1 minus another number."""
        return bool(re.search(r"(?<![\d.(])1 ?- ?[\d.]+ ?(?:;|$)", self.working))

    @property
    def offered(self) -> bool:
        """Whether it is put forward as another answer, as in `or maybe 0.3`."""
        doubt = _OFFER.search(masked(self.text))
        return bool(doubt) and (not self.aside or self.text.casefold().startswith("or"))


def find_mentions(text: str, target: Target) -> tuple[list[Mention], list[str]]:
    """The clauses of tidy text that have a number, and those that have none."""
    found, wordy = [], []
    if target.measure == "parameters" and not has_number(text):
        text = counts_as_digits(text)
    if target.measure != "VOI":
        text = _MOVES_TO.sub(r"is \1", text)
    text = re.sub(r":\n(?=[-$£€(]*\.?\d[^\n=:]*$)", ": ", plain_words(text), flags=re.M)
    for line in text.split("\n"):
        if target.probability:
            line = line.removeprefix("- ")
        for clause, aside, concludes, listed in _clauses(line):
            if has_number(clause):
                mention = _mention(clause, target)
                found.append(replace(mention, aside=aside, concludes=concludes, listed=listed))
            else:
                wordy.append(clause)
    return found, wordy


def normalised(text: str) -> str:
    """The text with `α<a, b>` worked out, unless the student does that after it.

    A remark that points at a value, as in `41.7 <- best`, is put in brackets.

    >>> normalised("P = α<1, 3>"), normalised("α<1, 3> = <0.25, 0.75>")
    ('P = <0.25, 0.75>', '<0.25, 0.75>')
    """

    def worked_out(vector: re.Match[str]) -> str:
        if re.match(r" ?[=≈]", text[vector.end() : vector.end() + 2]):
            return "\1"
        with suppress(*UNREADABLE, ZeroDivisionError):
            parts = split_outside("[,;] ", vector[2])
            values = [read_amount(part, Target(True)).value for part in parts]
            return f"<{', '.join(repr(value / sum(values)) for value in values)}>"
        return vector[0]

    def remark(found: re.Match[str]) -> str:
        doubtful = any(words.search(found[1]) for words in (NEGATION, DOUBT, _WITHDRAWS))
        return found[0] if doubtful else f" ({found[1].strip()})"

    text = _POINTER.sub(remark, text)
    changed = _VECTOR.sub(lambda vector: worked_out(vector) if vector[1] else vector[0], text)
    return re.sub("\1 ?[=≈] ?", "", changed)


def split_pair(text: str) -> tuple[str, str, str] | None:
    """If the text ends with a pair such as `<0.2, 0.8>`: what is before it, and its two parts."""
    last = [*_VECTOR.finditer(text)][-1:]
    # A list in square brackets may be a program's, which has false first.
    if not last or text[last[0].end() :].strip(" .") or not last[0][0].endswith(">"):
        return None
    before, parts = text[: last[0].start()], split_outside("[,;] ", last[0][2])
    stands_alone = not before or before.rstrip().endswith(("=", "≈", ":"))
    return (before, parts[0], parts[1]) if len(parts) == 2 and stands_alone else None


def _clauses(line: str) -> Iterator[tuple[str, bool, bool, bool]]:
    """Each clause, and its `aside`, `concludes` and `listed`."""
    line, remarks = _without_remarks(line)
    outside = masked(line)
    start, aside, lasting, concludes, after_number = 0, False, False, False, False
    for cut in [*_BREAK.finditer(outside), None]:
        end = cut.start() if cut else len(line)
        clause = line[start:end].strip()
        numbered = has_number(clause[-500:])
        is_arrow = bool(cut and re.fullmatch(_ARROW, cut[0]))
        # Before the first number, "and" or an arrow is still part of the label.
        if cut and not numbered and len(clause) < 200 and _goes_on(cut, outside, is_arrow):
            continue
        if re.match(rf"(?:and )?(?:{_CONCLUDING})\b", clause, re.I):
            aside, lasting, concludes = False, False, True
        elif re.match(rf"(?:and )?(?:{_ASIDE})\b", clause, re.I):
            aside, lasting = True, after_number or lasting
        if clause:
            listed = after_number and re.match(r"(?:and )?[-$£€.]*\d", clause)
            yield clause, aside, concludes, bool(listed)
            after_number = numbered
        if cut and (cut["stop"] or is_arrow):
            aside, lasting, concludes, after_number = False, False, is_arrow, False
        elif not lasting and (numbered or (cut and cut[0])):
            aside = False
        start = cut.end() if cut else end
    for remark in remarks:
        for at, clause in enumerate(split_outside(f"{COMMA}|;", remark)):
            yield clause, True, False, at > 0


def _goes_on(cut: re.Match[str], line: str, is_arrow: bool) -> bool:
    joining = re.match(r"(?:and|or|which|as|where)\b", line[cut.end() : cut.end() + 7], re.I)
    return is_arrow or bool(joining and not cut[0])


def _without_remarks(line: str) -> tuple[str, list[str]]:
    """Take out what is in brackets and has words. A few words stay, since they may be a unit."""
    remarks, kept, start = [], [], 0
    for found in _REMARK.finditer(masked(line)):
        inside, before = line[found.start() + 1 : found.end() - 1], line[: found.start()][-4:]
        is_term = re.search(r"(?:[-+*/×=]|\b(?:P|Pr|M?EU)) $", before)
        is_wordy = _WORDY.search(re.sub(r"(?<=\d)e(?=[-+]?\d)", "", inside))
        after_unit = re.search(
            r"\d[a-z ]+[a-z] $", line[max(found.start() - 30, 0) : found.start()]
        )
        if is_term or not (is_wordy or (after_unit and not line[found.end() :].strip(" ."))):
            continue
        kept.append(line[start : found.start()])
        start = found.end()
        if has_number(inside) or len(inside.split()) > 4:
            remarks.append(inside)
        elif "=" not in inside and "|" not in inside:
            kept.append(re.sub("[,;]", " ", inside))
    return "".join([*kept, line[start:]]), remarks


def _mention(clause: str, target: Target) -> Mention:
    sides = split_outside(rf"{_ARROW}|[=≈]|(?<!\d):|:(?!\d)", clause)
    names = [side for side in sides if not has_number(side)]
    numbered = [side for side in sides if has_number(side)]
    # A formula between two equals signs is working, and says nothing of what the value is.
    label = " ".join(side for side in names if side == sides[0] or not _FORMULA.search(side))
    try:
        if not numbered or re.fullmatch(r"[\d. ]+:[\d. ]+", numbered[-1]):
            raise Unreadable(f"{quote(clause)} is not one number. Write one, such as 0.25")
        amount, at = _result(numbered, label, clause, target)
    except UNREADABLE as error:
        words = re.sub(r"(?<!\w)[\d.]+", " ", sides[0] if len(sides) > 1 else clause)
        return Mention(clause, words, error=error, working=clause)
    before, core, after = split_amount(numbered[at])
    working = [side for side in numbered if side != numbered[at]]
    if amount.calculated or "/" in core:
        working.append(core)
    if at and _is_label(numbered[0]):
        label = f"{numbered[0]} {label}"
    label = " ".join(f"{label} {before} {after}".split())
    return Mention(clause, label, amount, working=" ; ".join(working))


def _is_label(side: str) -> bool:
    """Whether the first side of an equation is words that happen to hold a number."""
    return bool(re.search(r"[^\W\d]{3}", without_names(side))) and not re.search(r"[*/+×]", side)


def _result(sides: list[str], label: str, clause: str, target: Target) -> tuple[Amount, int]:
    """The value of a chain such as `0.2/0.8 = 0.25 = 25%`, and the side that gives it."""
    read: dict[int, Amount] = {}
    for at, side in list(enumerate(sides))[-8:]:
        try:
            read[at] = read_amount(side, target, label)
        except UNREADABLE:
            is_formula = re.search(r"[-+*/×]", side) and any(
                each.resolution for each in read.values()
            )
            if at == len(sides) - 1 and not is_formula:
                raise
    if 0 in read and len(read) > 1 and _is_label(sides[0]) and not read[0].agrees(read[max(read)]):
        del read[0]
    decimals = [at for at in read if read[at].resolution]
    if not decimals:
        return read[max(read)], max(read)
    best = min(decimals, key=lambda at: (read[at].rough, read[at].resolution, -at))
    for at in read:
        later = at > decimals[0] and not read[at].agrees(read[best])
        if later or (at in decimals and not read[at].agrees(read[best])):
            raise hedged(clause)
    amount = read[best]
    # `2/3 = 0.67` gives the exact value, and then rounds it.
    for at, exact in read.items():
        if not exact.resolution and abs(exact.value - amount.value) <= amount.resolution * 0.500001:
            whole = not re.search(r"[.,]\d", sides[at])
            amount = replace(amount, unrounded=exact.value, from_whole_numbers=whole)
    return amount, best
