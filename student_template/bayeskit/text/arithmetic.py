"""The exact value of a calculation that was written down and not worked out."""

import re
from fractions import Fraction

from bayeskit.text.notation import FRACTION_CHARACTER, SUPERSCRIPTS, plain_numbers
from bayeskit.text.numbers import LONGEST, Comma, Number, NumberError, comma_in, read_number

DEEPEST = 20
MOST_BITS = 10_000
"""The size of the largest numerator or denominator, which bounds the time that a power takes."""

_CLOSING = {"(": ")", "[": "]", "{": "}"}
_REWRITES = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"\\(?:left|right|[bB]igg?)(?![a-zA-Z])|(?<!\d)\\[,;:! ]|\\[,;:! ](?!\d)", " "),
        (r"\A\$(.*)\$\Z|\A\\\((.*)\\\)\Z", r"\1\2"),
        (r"\\\$", "$"),
        (r"[⁻⁺]?[⁰¹²³⁴-⁹]+", lambda raised: f"^({raised[0].translate(SUPERSCRIPTS)})"),
        (rf"[\d.]*{FRACTION_CHARACTER}", r"(\g<0>)"),
        (r"\*\*", "^"),
        # These two keep `plain_numbers` from joining a power or a fraction to what is beside it.
        (r"\^ ?(-?\d+(?:\.\d+)?)", r"^(\1)"),
        (r"\\[dt]?frac", "⌿"),
        (r"\\div|÷", "/"),
        (r"\\(?:times|cdot|ast)|[×·⋅∗∙•✕]|(?<![a-zA-Z])[xX](?![a-zA-Z])", "*"),
    )
]
_TOKEN = re.compile(r"[$£€]?[.,]?\d[\d.,'’]*(?:[eE][-+]?\d+)?€?|\S")


def evaluate(text: str, probability: bool = False, comma: Comma = "unknown") -> Number:
    r"""As `read_number`, but the text may be a calculation, whose resolution is 0.

    What people read in two ways is refused: `1/2/3`, `1/2(3)`, `2\frac{1}{4}` and `0.25 (1/4)`.

    >>> [evaluate(text).value for text in ("0.3 × (1 - 20%)", "(0.5)(0.5)²", r"\frac{1+2}{4}")]
    [0.24, 0.125, 0.75]
    """
    typed = " ".join(text.split())
    try:
        return read_number(typed, probability, comma)
    except NumberError:
        if len(typed) > LONGEST or len(tokens := _tokens(typed)) < 2:
            raise
    if comma == "unknown":
        comma = comma_in(typed)
    exact = _Calculation(typed, tokens, comma).whole()
    try:
        float(exact)
    except OverflowError:
        raise NumberError(f"'{typed}' is too large") from None
    return Number(exact, 0.0)


def _tokens(text: str) -> list[str]:
    for pattern, plain in _REWRITES:
        text = pattern.sub(plain, text)
    return _TOKEN.findall(plain_numbers(text))


class _Calculation:
    """Each method reads one part of the calculation, and gives its value."""

    def __init__(self, typed: str, tokens: list[str], comma: Comma) -> None:
        self.typed, self.tokens, self.comma = typed, tokens, comma
        self.at = self.depth = 0

    def whole(self) -> Fraction:
        value = self.sum()
        if self.peek():
            raise self.unreadable()
        return value

    def sum(self) -> Fraction:
        value = self.product()
        while sign := self.take("+", "-"):
            term = self.product()
            value = self.bounded(value + term if sign == "+" else value - term)
        return value

    def product(self) -> Fraction:
        start, value, divided = self.at, self.signed(), False
        while (operator := self.take("*", "/")) or self.is_implied_product():
            if divided and operator != "*":
                raise self.error("can be read in two ways. Put brackets around the denominator")
            is_first = self.at == start + 1 == 1
            other, divided = self.signed(), operator == "/"
            if is_first and not operator and not self.peek() and self.is_restated(value, other):
                raise self.error("may be one number or a product. Write one number, or use *")
            value = self.quotient(value, other) if divided else self.bounded(value * other)
        return value

    def is_implied_product(self) -> bool:
        after_bracket = self.tokens[self.at - 1] in _CLOSING.values()
        follows = self.peek() == "⌿" or _is_number(self.peek())
        return self.peek() in _CLOSING or (after_bracket and follows)

    def is_restated(self, first: Fraction, second: Fraction) -> bool:
        """Whether the brackets that end `0.25 (1/4)` may hold a remark and not a factor."""
        spaced = re.match(r"[^(\[{]* [(\[{]", self.typed)
        is_sum = "+" in self.tokens or "-" in self.tokens
        return bool(spaced) and (not is_sum or abs(first - second) <= abs(first) / 20)

    def signed(self) -> Fraction:
        sign = self.take("+", "-")
        value = self.atom()
        if self.take("%"):
            value /= 100
        if self.take("^"):
            value = self.power(value, -self.atom() if self.take("-") else self.atom())
        return -value if sign == "-" else value

    def power(self, base: Fraction, exponent: Fraction) -> Fraction:
        if exponent.denominator != 1:
            raise self.error("has a power that is not a whole number. Write its value")
        if abs(exponent) * _bits(base) > MOST_BITS:
            raise self.error("has too large a power. Write its value")
        raised = base ** abs(exponent.numerator)
        return self.quotient(Fraction(1), raised) if exponent < 0 else raised

    def atom(self) -> Fraction:
        if self.take("⌿"):
            return self.quotient(self.group(), self.group())
        if not _is_number(token := self.peek()):
            return self.group()
        top, operator = ["", "", *self.tokens[: self.at]][-2:]
        comma = "thousands" if operator == "/" and self.comma == "unknown" else self.comma
        self.at += 1
        try:
            if operator == "/" and top.isdigit():
                # This refuses `3/10.000`, as it is refused outside a calculation.
                read_number(f"{top}/{token}")
            return read_number(token, comma=comma).exact
        except NumberError as error:
            raise NumberError(f"in '{self.typed}', {error}") from None

    def group(self) -> Fraction:
        opening = self.take(*_CLOSING)
        self.depth += 1
        if not opening or self.depth > DEEPEST:
            raise self.unreadable()
        value = self.sum()
        if not self.take(_CLOSING[opening]):
            raise self.unreadable()
        self.depth -= 1
        return value

    def quotient(self, top: Fraction, bottom: Fraction) -> Fraction:
        if not bottom:
            raise self.error("divides by zero")
        return self.bounded(top / bottom)

    def bounded(self, value: Fraction) -> Fraction:
        if _bits(value) > MOST_BITS:
            raise self.error("has too many digits. Write its value")
        return value

    def peek(self) -> str:
        return self.tokens[self.at] if self.at < len(self.tokens) else ""

    def take(self, *wanted: str) -> str:
        if (token := self.peek()) not in wanted:
            return ""
        self.at += 1
        return token

    def unreadable(self) -> NumberError:
        return self.error("is not a number. Write a number such as 0.1 or 1/10")

    def error(self, problem: str) -> NumberError:
        return NumberError(f"'{self.typed}' {problem}")


def _is_number(token: str) -> bool:
    return any(map(str.isdigit, token))


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())
