"""Cases for the four factor operations and for `inference`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod
from random import Random

import numpy as np

from bayeskit import Factor
from bayesref import variable_elimination as model
from bayesref.cases import Group, OneOf, Raises, Task

Arguments = tuple[object, ...]
Draw = Callable[[Random, int], Arguments]

LETTERS = ("A", "B", "C", "D", "E", "G", "H")
# pandas reads NA as missing, one name holds another, and none is a single einsum letter.
AWKWARD = ("NA", "rain", "rainbow", "AB", "A", "x_1", "Wet")
THREE_STATES = "variables with three states"
NAMES = "names such as NA and rain"
TINY = "tiny probabilities"


@dataclass(frozen=True)
class Style:
    """How a group's factors differ from the plainest: sorted, Boolean and of ordinary size."""

    shuffled: bool = False
    ternary: bool = False
    tiny: bool = False
    pool: tuple[str, ...] = LETTERS

    def sizes(self, random: Random, count: int) -> dict[str, int]:
        """The number of states of each of `count` variables, in the order that they are used."""
        names = list(self.pool[:count])
        if self.shuffled:
            random.shuffle(names)
        three = random.sample(names, (count + 1) // 2) if self.ternary else []
        return {name: 3 if name in three else 2 for name in names}

    def factor(self, random: Random, names: Sequence[str], sizes: dict[str, int]) -> Factor:
        """Its entries all differ, so that a wrong row never looks right."""
        shape = [sizes[name] for name in names]
        unit = 10 ** random.randint(9, 12) if self.tiny else 100
        numbers = random.sample(range(11, max(100, 11 + prod(shape))), prod(shape))
        return Factor(names, np.reshape(numbers, shape) / unit)


PLAIN = Style()
MIXED = Style(shuffled=True)


def _with_variable(style: Style, smallest: int = 2, axis: int | None = None) -> Draw:
    """A factor and one of its variables: each axis in turn, the last one first."""

    def draw(random: Random, n: int) -> Arguments:
        sizes = style.sizes(random, smallest if smallest == 1 else smallest + min(n, 1))
        names = list(sizes)
        ternary = [name for name in names if sizes[name] == 3]
        choices = ternary if n % 2 == 0 and ternary else names
        variable = choices[(-1 - n) % len(choices)] if axis is None else names[axis]
        return style.factor(random, names, sizes), variable

    return draw


def _observed(draw: Draw, value: int | None = None) -> Draw:
    """Add a value to a factor and a variable: the given one, or each in turn from the last."""

    def observed(random: Random, n: int) -> Arguments:
        factor, variable = draw(random, n)
        assert isinstance(factor, Factor)
        size = dict(zip(factor.variables, factor.values.shape, strict=True)).get(str(variable), 2)
        return factor, variable, (-1 - n) % size if value is None else value

    return observed


def _sometimes_absent(random: Random, n: int) -> Arguments:
    factor, variable = _with_variable(MIXED)(random, n)
    return factor, "Z" if n % 2 else variable


def _or_refused(operation: Callable[..., Factor]) -> Callable[..., object]:
    def expect(factor: Factor, variable: str, *value: int) -> object:
        result = operation(factor, variable, *value)
        return result if variable in factor.variables else OneOf([result, Raises("Exception")])

    return expect


def _pair(style: Style, *patterns: str) -> Draw:
    """Two factors, by patterns in turn: "01 12" is f(first, second) and g(second, third)."""

    def draw(random: Random, n: int) -> Arguments:
        scopes = [scope.strip("-") for scope in patterns[n % len(patterns)].split()]
        sizes = style.sizes(random, len(set("".join(scopes))))
        names = list(sizes)
        return tuple(style.factor(random, [names[int(at)] for at in s], sizes) for s in scopes)

    return draw


def _single(style: Style, *counts: int) -> Draw:
    def draw(random: Random, n: int) -> Arguments:
        sizes = style.sizes(random, counts[n % len(counts)])
        return (style.factor(random, list(sizes), sizes),)

    return draw


def _sometimes_normal(random: Random, n: int) -> Arguments:
    chance = random.randint(11, 44) / 100
    total = 1 if n % 2 else random.randint(3, 40)
    return (Factor(["A"], [chance * total, (1 - chance) * total]),)


def _query(style: Style, *patterns: str) -> Draw:
    """The arguments of `inference`, by patterns in turn.

    "0 10 21; 0; 2=1" has tables for 0, for 1 given 0 and for 2 given 1, asks about 0, and observes
    that 2 is true. A fourth part lists hidden variables that no factor mentions.
    """

    def draw(random: Random, n: int) -> Arguments:
        families, asked, seen, *unused = patterns[n % len(patterns)].split(";")
        sizes = style.sizes(random, len(families.split()))
        names = list(sizes)
        evidence = {
            names[int(each[0])]: int(each[2]) and sizes[names[int(each[0])]] - 1
            for each in seen.split()
        }
        factors = [
            _table(random, [names[int(at)] for at in family], sizes, evidence, style)
            for family in families.split()
        ]
        query = [names[int(at)] for at in asked.split()]
        hidden = [name for name in names if name not in query and name not in evidence]
        hidden += "".join(unused).split()
        if style.shuffled:
            random.shuffle(factors)
            random.shuffle(hidden)
        return factors, query, hidden, evidence

    return draw


def _table(
    random: Random, family: list[str], sizes: dict[str, int], evidence: dict[str, int], style: Style
) -> Factor:
    """P(first | the rest), with rows far enough apart that every arc matters."""
    child, *parents = family
    shape = [sizes[name] for name in parents]
    steps = [step for step in range(1, 10) if step != 5][:: 1 if prod(shape) > 2 else 2]
    tenths = random.sample(steps * (1 + prod(shape) // (len(steps) + 1)), prod(shape))
    last = np.reshape([10 * tenth + random.randint(-3, 3) for tenth in tenths], shape) / 100
    if style.tiny and child in evidence:
        last *= 10.0 ** -random.randint(7, 9)
    share = random.choice([0.2, 0.3, 0.7, 0.8])
    rest = [1 - last] if sizes[child] == 2 else [(1 - last) * share, (1 - last) * (1 - share)]
    table = np.stack([*rest, last])
    axes = list(range(len(family)))
    if style.shuffled:
        random.shuffle(axes)
    return Factor([family[axis] for axis in axes], table.transpose(axes))


_TERNARY = Style(shuffled=True, ternary=True)
_TINY = Style(tiny=True)
_AWKWARD = Style(pool=AWKWARD)
_ABSENT = "a variable that the factor may lack"

TASKS = {
    "restrict": Task(
        (
            Group("true values", _observed(_with_variable(PLAIN), 1), weight=2),
            Group("false values", _observed(_with_variable(PLAIN), 0), weight=2),
            Group("variables in any order", _observed(_with_variable(MIXED, 3))),
            Group("a factor's only variable", _observed(_with_variable(PLAIN, 1)), 2),
            Group(THREE_STATES, _observed(_with_variable(_TERNARY))),
            Group(TINY, _observed(_with_variable(_TINY)), 2, figures=4),
            Group(NAMES, _observed(_with_variable(_AWKWARD, 3)), 2),
            Group(_ABSENT, _observed(_sometimes_absent), expect=_or_refused(model.restrict)),
        )
    ),
    "multiply": Task(
        (
            Group("the same variables", _pair(PLAIN, "0 0", "01 01"), 2),
            Group("axes in another order", _pair(PLAIN, "01 10", "10 01", "012 120"), weight=2),
            Group(
                "one factor's variables within the other's", _pair(PLAIN, "01 0", "1 01", "012 02")
            ),
            Group("some shared variables", _pair(PLAIN, "01 12", "02 12", "201 310")),
            Group("no shared variable", _pair(PLAIN, "0 1", "1 0", "02 1")),
            Group("constants", _pair(PLAIN, "- 0", "01 -", "- -")),
            Group(THREE_STATES, _pair(_TERNARY, "01 1", "01 12", "01 10")),
            Group(TINY, _pair(_TINY, "0 0", "01 01"), 2, figures=4),
            Group(NAMES, _pair(_AWKWARD, "01 1", "012 12", "0134 24")),
        )
    ),
    "sumout": Task(
        (
            Group("the first variable", _with_variable(PLAIN, axis=0), 2),
            Group("the last variable", _with_variable(PLAIN, axis=-1), 2),
            Group("variables in any order", _with_variable(MIXED, 3), weight=3),
            Group("a factor's only variable", _with_variable(PLAIN, 1), 2),
            Group(THREE_STATES, _with_variable(_TERNARY)),
            Group(TINY, _with_variable(_TINY), 2, figures=4),
            Group(NAMES, _with_variable(_AWKWARD, 3), 2),
            Group(_ABSENT, _sometimes_absent, expect=_or_refused(model.sumout)),
        )
    ),
    "normalize": Task(
        (
            Group("one variable", _sometimes_normal),
            Group("several variables", _single(MIXED, 2, 3, 2)),
            Group(THREE_STATES, _single(_TERNARY, 1, 2), 2),
            Group(TINY, _single(_TINY, 1), 2, figures=4),
            Group("constants among other factors", _single(PLAIN, 0, 1), 2),
        )
    ),
    "inference": Task(
        (
            Group("no evidence", _query(PLAIN, "0 10; 1;", "0 10 21; 2;"), 2),
            Group("true evidence", _query(PLAIN, "0 10 21; 0; 2=1", "0 1 201; 0; 2=1"), 2),
            Group("false evidence", _query(MIXED, "0 10 21; 0; 2=0", "0 10 21; 2; 0=0"), 2),
            Group(
                "several observations in one factor",
                _query(MIXED, "0 1 201 32; 0; 1=1 2=0", "0 10 201 32; 1; 2=1 0=0"),
                2,
            ),
            Group(
                "a hidden variable in three factors",
                _query(MIXED, "0 10 20; 1; 2=1", "0 10 20 312; 3;"),
                2,
            ),
            Group("joint queries", _query(MIXED, "0 1 21; 0 2;", "0 10 20 31; 0 2; 3=1"), 2),
            Group(
                "a hidden list that is empty or names an absent variable",
                _query(
                    PLAIN,
                    "0 10; 0; 1=1",
                    "0 10; 1;; Z",
                    "0 10 20; 0; 1=0 2=1",
                    "0 10 21; 0; 2=1; Z",
                ),
                4,
            ),
            Group(THREE_STATES, _query(_TERNARY, "0 10 21; 0; 2=1", "0 1 201; 2; 1=1"), 2),
            Group(TINY, _query(_TINY, "0 10 21; 0; 2=1", "0 10 20 31; 0; 2=1 3=1"), 2, figures=4),
            Group(NAMES, _query(_AWKWARD, "0 10 21; 0; 2=1", "0 10 21 32 43; 2; 4=1"), 2),
        ),
        uses=("restrict", "multiply", "sumout", "normalize"),
    ),
}

TRACED = (
    Group("chains", _query(PLAIN, "0 10 21 32 42; 2; 3=1 4=0", "0 10 21 32; 3;"), 2),
    Group(
        "forks and colliders",
        _query(MIXED, "0 1 201 32; 0; 3=0 1=1", "0 10 20 312 40; 1 2; 3=1 4=0"),
        2,
    ),
    Group(NAMES, _query(_AWKWARD, "0 10 21 32 43; 1; 0=1 4=0"), 1),
)
"""The queries whose printed traces are checked. They are Boolean, as a first program may be.

Evidence is always one true and one false value, in several factors. With less, a program that
misses only some of it would print the same trace as one that ignores it all.
"""
