"""`[parameters]`: the numbers and texts that vary, and the placeholders that stand for them."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import factorial, prod
from pathlib import Path
from random import Random
from typing import Annotated, Any

import msgspec

from bayeskit.text.notation import DECIMAL

NAME = r"[^\W\d]\w*"
_TERM = rf"{NAME}|\[[^\]\n]+\]{NAME}"
"""An included assignment's parameter has that assignment's name before it, in brackets."""
PLACEHOLDER = re.compile(
    rf"(?<!\\)\{{\{{[ \t]*(?P<rest>1[ \t]*-[ \t]*)?"
    rf"(?P<names>(?:{_TERM})(?:[ \t]*-[ \t]*(?:{_TERM}))*)"
    r"[ \t]*(?P<percent>:[ \t]*%)?[ \t]*\}\}"
)
_NUMBER = re.compile(rf"(?<![\w.])-?{DECIMAL}(?![\w.])%?")

type Value = Decimal | str
Values = Mapping[str, Value]


class Parameter(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """A number or a text that varies between terms or students."""

    usual: float | str
    range: tuple[float, float] | None = None
    step: Annotated[float, msgspec.Meta(gt=0)] | None = None
    """By default, the last decimal place of the usual value and the range."""
    choices: Annotated[list[float | str], msgspec.Meta(min_length=2)] | None = None
    shuffle: bool = False
    """Whether a draw rearranges the letters and digits of the usual text."""
    generator: str = ""
    """A Python file whose `generate(value)` returns the text of data files, by their names."""
    check: str = ""
    """A Python file whose `reject(draw, usual)` returns the reason not to use a draw, or None."""

    def included_from(self, folder: Path) -> Parameter:
        """With the full paths of its scripts, so that another assignment can run them."""
        generator, check = (each and str(folder / each) for each in (self.generator, self.check))
        return msgspec.structs.replace(self, generator=generator, check=check)


class ParameterError(ValueError):
    def __init__(self, cause: str, line: int = 0, name: str = "") -> None:
        super().__init__(cause)
        self.line, self.name = line, name
        """`name` is set when there is no parameter of that name."""


@dataclass(frozen=True)
class Options:
    """The values that a parameter can take.

    They are its `choices`, or else `count` steps from `low`, or the rearrangements of a text.
    """

    usual: Value
    count: int
    low: Decimal = Decimal(0)
    step: Decimal = Decimal(1)
    choices: tuple[Value, ...] = ()

    def value(self, at: int) -> Value:
        if self.choices:
            return self.choices[at]
        if isinstance(self.usual, str):
            return _rearranged(self.usual, at)
        return self.low + at * self.step

    def draw(self, random: Random) -> Value:
        # Only `random()` is promised to give the same numbers in every version of Python.
        return self.value(int(Fraction(random.random()) * self.count))


def options(parameter: Parameter) -> Options:
    given = [parameter.usual, *(parameter.range or ()), *(parameter.choices or ())]
    if texts := [each for each in given if isinstance(each, str)]:
        if len(texts) < len(given) or parameter.step:
            raise ParameterError("it mixes numbers and text. Write numbers without quotes")
        return _text_options(texts[0], texts[1:], parameter.shuffle)
    if parameter.shuffle:
        raise ParameterError("only text can be shuffled. Put its usual value in quotes")
    usual, *others = exact = [Decimal(repr(each)).normalize() for each in given]
    if not all(each.is_finite() for each in [*exact, Decimal(parameter.step or 1)]):
        raise ParameterError("its numbers must be finite")
    if (parameter.range is None) == (parameter.choices is None):
        raise ParameterError("it needs either range = [low, high] or choices = [...]")
    if parameter.choices:
        if parameter.step:
            raise ParameterError("a step goes with a range, not with choices")
        choices = tuple(dict.fromkeys(others))
        return Options(usual, len(choices), choices=choices)
    (low, high), places = others, min(0, *(int(each.as_tuple().exponent) for each in exact))
    step = Decimal(repr(parameter.step)) if parameter.step else Decimal(1).scaleb(places)
    if high - low < step:
        raise ParameterError(f"its range must rise by at least one step of {written(step)}")
    if not low <= usual <= high:
        raise ParameterError(f"its usual value, {written(usual)}, is outside its range")
    return Options(usual, int((high - low) / step) + 1, low, step)


def _text_options(usual: str, choices: list[str], shuffle: bool) -> Options:
    if not all(each.strip() and each.isprintable() for each in [usual, *choices]):
        raise ParameterError("each text must be one line, and not empty")
    if bool(choices) == shuffle:
        raise ParameterError("a text needs either choices = [...] or shuffle = true")
    if choices:
        different = tuple(dict.fromkeys(choices))
        return Options(usual, len(different), choices=different)
    count = _arrangements(Counter(filter(str.isalnum, usual)))
    if count < 2:
        raise ParameterError("its usual text needs two different letters to be shuffled")
    return Options(usual, count)


def _arrangements(letters: Counter[str]) -> int:
    return factorial(letters.total()) // prod(map(factorial, letters.values()))


def _rearranged(text: str, at: int) -> str:
    """Rearrangement number `at`, in alphabetical order. Spaces and punctuation do not move.

    >>> [_rearranged("BA A", at) for at in range(3)]
    ['AA B', 'AB A', 'BA A']
    """
    left, result = Counter(filter(str.isalnum, text)), list(text)
    for place in (place for place, each in enumerate(text) if each.isalnum()):
        count = _arrangements(left)
        for letter in sorted(left):
            starting_with_it = count * left[letter] // left.total()
            if at < starting_with_it:
                break
            at -= starting_with_it
        result[place] = letter
        left[letter] -= 1
    return "".join(result)


def plain(value: Value) -> int | float | str:
    """As a setting or a script gets it."""
    if isinstance(value, str):
        return value
    return int(value) if value == int(value) else float(value)


def written(value: Value, percent: bool = False) -> str:
    """
    >>> written(Decimal("0.50")), written(Decimal("0.125"), percent=True), written(Decimal("1E+2"))
    ('0.5', '12.5%', '100')
    """
    if isinstance(value, str):
        return value
    return f"{(value * 100).normalize():f}%" if percent else f"{value.normalize():f}"


def fill_prose(text: str, values: Values) -> str:
    """Any other `{{ ... }}` is left as it is."""

    def filled(found: re.Match[str]) -> str:
        try:
            return written(_value(found, values), bool(found["percent"]))
        except ParameterError:
            return found[0]

    return PLACEHOLDER.sub(filled, text)


def fill_network(text: str, values: Values, usual: Values) -> str:
    """A placeholder in a comment stands for its usual value on that line, so the file is valid."""
    lines = text.split("\n")
    for at, line in enumerate(lines):
        if "{{" not in line or not values:
            continue
        body, sign, comment = line.partition("#")
        try:
            if body.strip():
                body = _point_at(body, list(PLACEHOLDER.finditer(comment)), values, usual)
                comment = PLACEHOLDER.sub("", comment)
                if not comment.strip(" \t,;"):
                    body, sign, comment = body.rstrip(), "", ""
            lines[at] = _fill_all(body, values) + sign + fill_prose(comment, values)
        except ParameterError as error:
            raise ParameterError(str(error), at + 1, error.name) from None
    return "\n".join(lines)


def fill_settings(settings: Any, values: Values) -> Any:
    """A string that is one placeholder and nothing else becomes that parameter's value."""

    def filled(text: str) -> str | float:
        whole = PLACEHOLDER.fullmatch(text)
        if not whole or whole["percent"]:
            return _fill_all(text, values) if values else text
        return plain(_value(whole, values))

    return each_string(settings, filled)


def each_string(settings: Any, change: Callable[[str], object]) -> Any:
    if isinstance(settings, dict):
        return {key: each_string(item, change) for key, item in settings.items()}
    if isinstance(settings, list):
        return [each_string(item, change) for item in settings]
    return change(settings) if isinstance(settings, str) else settings


def qualified(text: str, names: Mapping[str, str]) -> str:
    """With each parameter under the name that it has in the including assignment."""
    return PLACEHOLDER.sub(
        lambda found: re.sub(_TERM, lambda name: names.get(name[0], name[0]), found[0]), text
    )


def _fill_all(text: str, values: Values) -> str:
    return PLACEHOLDER.sub(
        lambda found: written(_value(found, values), bool(found["percent"])), text
    )


def _value(found: re.Match[str], values: Values) -> Value:
    names = re.findall(_TERM, found["names"])
    for name in names:
        if name not in values:
            raise ParameterError(f"there is no parameter {name}.", name=name)
    terms = []
    for name in names:
        if not isinstance(value := values[name], str):
            terms.append(value)
        elif len(names) > 1 or found["rest"] or found["percent"]:
            raise ParameterError(f"{name} is text, so it takes no - or %. Write {{{{ {name} }}}}.")
        else:
            return value
    first, *others = [Decimal(1), *terms] if found["rest"] else terms
    return first - sum(others)


def _point_at(body: str, pointers: list[re.Match[str]], values: Values, usual: Values) -> str:
    """From the right, since a row's states come before its probabilities and may be 0 or 1."""
    numbers = list(_NUMBER.finditer(body))
    changes = {}
    for pointer in reversed(pointers):
        wanted = _value(pointer, usual)
        for number in reversed(numbers):
            percent = number[0].endswith("%")
            if Decimal(number[0].rstrip("%")).scaleb(-2 if percent else 0) == wanted:
                changes[number.span()] = written(_value(pointer, values), percent)
                numbers.remove(number)
                break
        else:
            raise ParameterError(
                f"{pointer[0]} stands for its usual value, {written(wanted)}, but this line does "
                "not contain that number. Change the line or assignment.toml, so that they agree."
            )
    for (start, end), number_text in sorted(changes.items(), reverse=True):
        body = body[:start] + number_text + body[end:]
    return body
