"""One amount with the words around it, which may give it a sign, a scale or a unit."""

import re
from copy import replace
from dataclasses import dataclass, field

from bayesgrade.questions.answers import Hedged, Unreadable
from bayesgrade.questions.answers.text import words_of
from bayeskit.text.arithmetic import evaluate
from bayeskit.text.expression import Event, quote
from bayeskit.text.notation import FRACTION_CHARACTER, plain_numbers
from bayeskit.text.numbers import Comma, is_number

SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9}
SCALES |= {f"{word}s": scale for word, scale in SCALES.items()}
_SHORT_SCALES = {"k": 1e3, "grand": 1e3, "m": 1e6, "bn": 1e9, "cent": 0.01, "cents": 0.01}
_COUNTS = re.findall(
    r"\w+",
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty",
)
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "eighth": 8, "tenth": 10}
_FRACTION_WORDS = re.compile(
    rf"\b({'|'.join(_COUNTS[:9])})[ -]({'|'.join(_PARTS)})s?\b(?! of)", re.I | re.A
)
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_COUNT_WORD = re.compile(
    rf"\b(?:({'|'.join(_TENS)})(?:[ -]({'|'.join(_COUNTS[:9])}))?|({'|'.join(_COUNTS)}))\b"
    r"(?! (?:\w+ )?(?:node|variable|table)s\b)",
    re.I | re.A,
)
_MONEY = re.compile(r"[$£€]|\b(?:dollar|pound|euro|cent|usd|gbp|eur|buck)s?\b", re.I)
_UNITS = re.compile(
    r"(second|minute|hour|day|week|month|year|bit|nat|byte|metre|meter|mile|gram|kg|km)s?"
)
LOSS = re.compile(r"\b(?:loss(?:es)?|loses?|lost|losing|deficit|negative|minus|worse off)\b", re.I)
_LOSS_BEFORE = re.compile(
    r"\b(?:negative|minus|loses?|losing|lost|(?:loss|deficit)(?: of| is| would be| will be)?)"
    r"[ :=≈~]*(?:(?:about|around|roughly|approximately|on average|an average of) )*$",
    re.I,
)
_LOSS_AFTER = re.compile(r"\W*(?:[a-z]+ ){0,3}?(?:loss|lost|deficit|negative|worse off)\W*$", re.I)
_ROUGH = r"about|around|roughly|approx(?:imately|\.)?|nearly|almost|close to|some|circa|just|only"
_LIMIT = re.compile(r"\b(?:at most|up to|(?:no|not|anything) (?:more|less) than)\b", re.I)
_CHANGES_BEFORE = re.compile(
    r"(?:\b(?:not|never|than|least|most|under|over|above|below|between|beyond|exceeds?|up to|half"
    r"|twice|double|times|plus|one minus|root|sqrt|log|ln|complement|inverse|reciprocal|odds)"
    rf"(?: (?:of|are|is|be|equal|to|{_ROUGH}))*|n['’]t(?: be)?"
    r"|[<>≤≥≠±√^*/+×]|\\(?:[lg]eq?|pm|sqrt))"
    r"[ =({]*$",
    re.I,
)
_CHANGES_AFTER = re.compile(
    r" ?(?:(?:times|squared|cubed|plus|minus|divided|over|less|more|fewer|odds|dozen|tenths?"
    r"|hundredths?|thousandths?|or (?:more|less)|at least|per (?:hundred|thousand|million|mille)"
    r"|in an? (?:hundred|thousand|million)|is (?:not|wrong|incorrect|too))\b"
    r"|[<>≤≥±^*/+×]\s*\S|‰|- ?\w+[(\[])",
    re.I,
)

_NAMED_CALL = re.compile(r"(?<![\w\\])(?![xX][(\[])[^\W\d]\w*[(\[]|\b(?:P|Pr|EU|MEU) [(\[]")
_NAME = re.compile(
    r"(?<![\w.\\])(?![xX]\d)[^\W\d]++\d\w*|(?<![\w.])\d++(?!(?:[eE]\d|[eE][-+]\d|[kKmMx]\b|x\d|bn))"
    r"(?:[A-Z]|st|nd|rd|th|[ap]m| [ap]m|:\d\d ?[ap]m)\b"
    r"|\b(?i:part|question|step|year|line|table|figure|equation|page|section|slide|lecture) \d+\b"
    r"(?![.,]\d|/)|\b(?:its|the|all) \d+ (?:nodes|variables)\b"
)
_NUMERAL = rf"\d|{FRACTION_CHARACTER}"
_RUN = re.compile(
    r"(?:(?<=\d) (?:in|out of)(?= \d)|"
    rf"{_NUMERAL}|[-+*/×·⋅÷⁄^().,\[\]{{}}%％$£€'’ ⁰¹²³⁴-⁹⁻]|(?<=[\d.])[eE](?=[-+]?\d)"
    r"|(?<![^\W\d])x(?= ?[\d(.])|\\(?:times|cdot|div|[dt]?frac))+"
)
_RESTATED = re.compile(r"([^()]*[\d%]) \((.*)\)")


@dataclass(frozen=True)
class Target:
    """What a question asks for, as far as students may know it."""

    probability: bool = False
    measure: str = ""
    """A `Measure`, or "" if it is not known."""
    event: Event = field(default_factory=dict)
    """What stands before the bar. It is empty where that is the answer to another question."""
    conditional: bool = False
    given: Event | None = None
    """The evidence. A suite never holds it here: it comes from the student's own query."""
    states: dict[str, tuple[str, ...]] = field(default_factory=dict)
    unit: str = ""
    title: str = ""

    @property
    def scale(self) -> float:
        scales = SCALES | {"cents": 0.01, "percent": 0.01}
        if self.unit.strip() == "%":
            return 0.01
        return next((scales[word] for word in words_of(self.unit) if word in scales), 1.0)

    @property
    def may_be_negative(self) -> bool:
        """False too if the question asks for the size of a loss."""
        unsigned = self.probability or self.measure in ("VOI", "parameters")
        return not unsigned and not LOSS.search(f"{self.title} {self.unit}")


@dataclass(frozen=True)
class Amount:
    """A value in the question's unit."""

    value: float
    resolution: float = 0.0
    """One unit of the last place written. It is 0 for a fraction or a calculation."""
    calculated: bool = False
    rough: bool = False
    """Whether it comes after a word such as "about"."""
    unrounded: float | None = None
    """The value of the student's own working, if that rounds to `value`."""
    from_whole_numbers: bool = False
    """Whether that working has no decimals, which might have been rounded."""
    opposite: float | None = None
    """The probability that the answer also gives for the opposite event."""

    def agrees(self, other: Amount) -> bool:
        """Whether one of the two may be the other, rounded."""
        size, gap = max(abs(self.value), abs(other.value)), abs(self.value - other.value)
        slack = max(self.resolution, other.resolution) * 0.500001
        if self.calculated or other.calculated:
            slack = max(slack, 0.02 * size)
        elif not (self.resolution and other.resolution):
            slack = max(slack, 0.001 * size)
        if self.rough != other.rough:
            slack = max(slack, 0.1 * size)
        return gap <= min(slack, (0.3 if self.rough or other.rough else 0.1) * size)


def without_names(text: str) -> str:
    """The text with calls such as `P(A=1)` and names such as `Gen2` blanked, at the same length."""
    shown, depth, start = list(text), 0, 0
    opens = {found.end() - 1: found.start() for found in _NAMED_CALL.finditer(text)}
    for at, character in enumerate(text):
        if depth:
            depth += (character in "([") - (character in ")]")
            if not depth:
                shown[start : at + 1] = "\0" * (at + 1 - start)
        elif at in opens:
            depth, start = 1, opens[at]
    return _NAME.sub(lambda name: "\0" * len(name[0]), "".join(shown))


def has_number(text: str) -> bool:
    return bool(re.search(_NUMERAL, without_names(text)))


def split_amount(text: str) -> tuple[str, str, str]:
    """The words before the one amount in `text`, the amount, and the words after it.

    >>> split_amount("P(A=1) is about 0.3 * (1 - 0.5), I think")
    ('P(A=1) is about', '0.3 * (1 - 0.5)', ', I think')
    """
    runs = [run for run in _RUN.finditer(without_names(text)) if re.search(_NUMERAL, run[0])]
    if not runs:
        raise Unreadable(f"{quote(text)} has no number in it. Write one, such as 0.25")
    if len(runs) > 1:
        raise Unreadable(f"{quote(text)} is not one number. End your answer with = and its value")
    start, end = runs[0].span()
    core = re.sub(r"^(?:[ ,'’)\]}]|\.(?!\d))+", "", text[start:end])
    start = end - len(core)
    core = core.rstrip(" .,'’([{")
    if text[:start].strip() and core.startswith("- "):
        start, core = start + 2, core[2:]
    if text[start + len(core) :].strip(" ."):
        core = core.removesuffix("-").rstrip()
    if core[0] == core[-1] == "*":
        return text[:start].strip(), core.strip("*"), text[start + len(core) :]
    return text[:start].strip(), core, text[start + len(core) :]


def read_amount(text: str, target: Target, label: str = "") -> Amount:
    """One amount among words, none of which may change its meaning unseen.

    >>> read_amount("a loss of $4,170", Target(unit="thousand dollars")).value
    -4.17
    """
    before, core, after = split_amount(text)
    if not target.probability or _MONEY.search(text):
        before = _LIMIT.sub("", before)
    changed = _CHANGES_BEFORE.search(before[-80:]) or _CHANGES_AFTER.match(after)
    if changed:
        raise Unreadable(
            f"{quote(changed[0])} changes the number in {quote(text)}. "
            "Write only the value, as in 0.25"
        )
    if percent := re.match(r" ?(?:per ?cent|pct)\b", after, re.I):
        core, after = f"{core}%", after[percent.end() :]
    if (restated := _RESTATED.fullmatch(core)) and is_number(restated[1]):
        first = _measured(restated[1], after, target)
        other = _measured(restated[2], after, target)
        if not first.agrees(replace(other, rough=" in " in restated[2])):
            raise hedged(text)
        finer = not other.calculated and other.resolution < first.resolution
        amount = other if finer and " in " not in restated[2] else first
    else:
        amount = _measured(core, after, target)
    in_accounts = not before and re.fullmatch(r"\([$£€][\d.,]+\)", core)
    said = f"{label} {before}"[-120:].strip() + " "
    if in_accounts or _LOSS_BEFORE.search(said) or _LOSS_AFTER.match(after[:60]):
        amount = _as_loss(amount, said, text, target)
    rough = re.search(rf"\b(?:{_ROUGH})\W*$|~$", before[-40:], re.I) or " in " in core
    return replace(amount, rough=bool(rough))


def hedged(text: str) -> Hedged:
    return Hedged(
        f'{quote(text)} has several values. Put the one to mark on a line that starts "Answer ="'
    )


def _as_loss(amount: Amount, before: str, text: str, target: Target) -> Amount:
    signed = re.search(r"\b(?:minus|negative) $", before, re.I)
    if not signed and (target.probability or LOSS.search(f"{target.title} {target.unit}")):
        return amount
    if re.search(r"\b(?:not|no|avoid\w*|prevent\w*|sav\w+|reduc\w+)\b|n't", f"{before} {text}"):
        raise Unreadable(f"the sign of {quote(text)} is not clear. Write it as 2.5 or -2.5")
    return replace(amount, value=-abs(amount.value))


def _measured(core: str, after: str, target: Target) -> Amount:
    """The value of a number or a calculation, converted to the question's unit."""
    if re.fullmatch(r"[(\[{][^()\[\]{}]*[)\]}]", core):
        core = core[1:-1].strip()
    parts = core.split()
    is_list = len(parts) > 1 and all(map(is_number, parts)) and not re.search(r" [-+]", core)
    if is_list and not is_number(core):
        raise hedged(core)
    words = words_of(after)[:4]
    while words and words[0] in ("in", "of", "a"):
        words.pop(0)
    word = words[0] if words else ""
    money = bool(_MONEY.search(f"{core} {' '.join(words)}"))
    comma: Comma = "thousands" if money and "€" not in core else "unknown"
    number = evaluate(core, target.probability and not money, comma)
    calculated = not is_number(core)
    dashed = re.fullmatch(r"([\d.%/]+) ?- ?([\d.%/]+)", core)
    if calculated and dashed and (number.value <= 0 and (target.probability or " " not in core)):
        raise Unreadable(f"{quote(core)} may be a range or a difference. Write one value")
    if re.search(r"/ ?\d+ ?[x×*·] ?10 ?\^", core):
        raise Unreadable(f"{quote(core)} can be read in two ways. Add brackets, or write its value")
    factor = _factor(core, word, money, number.value, target)
    if number.percent and target.scale == 0.01:
        factor = 100
    value = number.value if factor == 1 else float(f"{number.value * factor:.15g}")
    return Amount(value, number.resolution * factor, calculated)


def _factor(core: str, word: str, money: bool, value: float, target: Target) -> float:
    """What turns the written value into the question's unit."""
    written = f"{core} {word}".strip()
    other_unit = _UNITS.fullmatch(word)
    if target.unit and other_unit and other_unit[1] not in target.unit.casefold():
        raise Unreadable(f"{quote(written)} is in another unit. Write it in {target.unit}")
    scale = SCALES.get(word) or _SHORT_SCALES.get(word)
    if word and word not in SCALES and word in words_of(target.unit) and (scale or not money):
        return 1.0
    if scale and not target.unit:
        raise Unreadable(
            f"{quote(written)} has a unit. Write only the number, in the unit of the question"
        )
    if scale:
        return scale / target.scale
    if not money or target.scale == 1 or not value:
        return 1.0
    if target.scale > 1 and abs(value) < 1000:
        raise Unreadable(
            f"{quote(written)} may or may not be in {target.unit}. "
            f"Write it in {target.unit} with no currency, as in 12.34"
        )
    return 1 / target.scale


def counts_as_digits(text: str) -> str:
    """The text with whole numbers in digits, if one of them is given as a count.

    >>> counts_as_digits("Twenty-one numbers for five nodes"), counts_as_digits("The bigger one")
    ('21 numbers for five nodes', 'The bigger one')
    """

    def digits(found: re.Match[str]) -> str:
        tens, units = found[1], found[2] or found[3]
        value = 10 * (_TENS.index(tens.lower()) + 2) if tens else 0
        return str(value + (_COUNTS.index(units.lower()) + 1 if units else 0))

    written = _COUNT_WORD.sub(digits, text)
    counted = re.search(
        r"\d (?:free |independent )?(?:param|probabilit|number|value|entr|in total|altogether)"
        r"|(?:^|[=:] ?|\b(?:is|are|needs?|has) )\d+\.?$",
        written,
        re.I,
    )
    unsure = re.search(r"\b(?:hundred|thousand|dozen|each|per|every)\b", text, re.I)
    return written if counted and not unsure else text


def plain_words(text: str) -> str:
    """The text with amounts that take several words as one: `$6.45`, or `1/4` for `one in four`."""
    text = re.sub(
        r"(?<![\d.,])\$?(\d{1,9}) dollars?,? (?:and )?(\d\d?) cents?",
        lambda found: f"${found[1]}.{int(found[2]):02}",
        text,
        flags=re.I,
    )
    text = re.sub(r"\bzero\b", "0", text, flags=re.I)
    if (word := text.strip(" .").casefold()) in _COUNTS:
        return str(_COUNTS.index(word) + 1)
    text = _FRACTION_WORDS.sub(
        lambda found: f"{_COUNTS.index(found[1].lower()) + 1}/{_PARTS[found[2].lower()]}", text
    )
    spelled = r"\b(?:[a-z]+ (?:chances? )?in|\d+ chances? in|\d+ in(?= a )) (?:a )?\w+(?![\w,.]\d)"
    return re.sub(spelled, lambda found: plain_numbers(found[0]), text)
