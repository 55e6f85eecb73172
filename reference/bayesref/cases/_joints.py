"""Small joint distributions in which every independence clearly holds or clearly fails."""

from collections.abc import Callable, Sequence
from functools import partial
from math import prod
from random import Random

import numpy as np
from numpy.typing import NDArray

from bayeskit import Factor
from bayesref.cases._graphs import parents_in
from bayesref.cases._scripts import Scene, aliases, coin, distribution, shuffled, yes_or_no
from bayesref.independence import joint_distribution, marginal

Tables = dict[str, Factor]
"""A network's tables, by one-letter role."""

Claim = tuple[Tables, str, str, str]
"""A network, and the roles in `xs`, `ys` and `given`."""

CLEAR = 0.01
"""The relative gap that the stub promises wherever independence fails."""

ROUNDING = 1e-14
"""Enough relative error that no way of arranging the arithmetic makes `==` hold by luck."""


def network(random: Random, sketch: str, threes: str = "", parts: int = 20) -> Tables:
    """Random tables for a sketch of arcs. The roles in `threes` have three values."""
    tables = {}
    for role, parents in parents_in(sketch).items():
        size, *shape = (3 if name in threes else 2 for name in [role, *parents])
        rows = [distribution(random, size, parts) for _ in range(prod(shape))]
        tables[role] = Factor([role, *parents], np.transpose(rows).reshape(size, *shape))
    return tables


def renamed(factor: Factor, name: dict[str, str]) -> Factor:
    return Factor([name[role] for role in factor.variables], factor.values)


def disguised(random: Random, joint: Factor, exact: bool = False) -> tuple[Factor, dict[str, str]]:
    """The joint with its axes shuffled and renamed, and the name that each role was given."""
    roles = shuffled(random, joint.variables)
    values = joint.values.transpose([joint.variables.index(role) for role in roles])
    if not exact:
        errors = [random.uniform(-ROUNDING, ROUNDING) for _ in range(values.size)]
        values = values * (1 + np.reshape(errors, values.shape))
    name = aliases(random, roles)
    return renamed(Factor(roles, values), name), name


def sides(
    joint: Factor, xs: Sequence[str], ys: Sequence[str], given: Sequence[str]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """P(x, y, z) P(z) and P(x, z) P(y, z), which independence makes equal."""
    together = marginal(joint, [*xs, *ys, *given]) * marginal(joint, [*given])
    return together, marginal(joint, [*xs, *given]) * marginal(joint, [*ys, *given])


def gap(joint: Factor, xs: Sequence[str], ys: Sequence[str], given: Sequence[str]) -> float:
    """The largest difference between the two sides, as a share of the larger side."""
    together, apart = sides(joint, xs, ys, given)
    return float(np.max(abs(together - apart) / np.maximum(np.maximum(together, apart), 1e-300)))


def scene(claim: Callable[[Random, bool], Claim], exact: bool = False, tiny: bool = False) -> Scene:
    """Draws `claim` until its answer is clear. Unless `tiny`, a gap shows at three decimals too."""

    def draw(random: Random, holds: bool) -> tuple[object, ...]:
        while True:
            tables, *roles = claim(random, holds)
            joint = joint_distribution(list(tables.values()))
            together, apart = sides(joint, *roles)
            if holds or (gap(joint, *roles) > CLEAR and (tiny or np.max(together - apart) > 0.003)):
                joint, name = disguised(random, joint, exact)
                return joint, *([name[role] for role in each] for each in roles)

    return draw


def pair(random: Random, holds: bool) -> Claim:
    return network(random, "x y" if holds else "x>y", parts=8), "x", "y", ""


def bystander(random: Random, holds: bool) -> Claim:
    """A third variable to sum out: a shared effect or a shared cause."""
    return network(random, "x>o y>o" if holds else "o>x o>y", parts=8), "x", "y", ""


def exclusive(random: Random, holds: bool) -> Claim:
    """Unless they are independent, x and y are never both 1."""
    tables = pair(random, holds)[0]
    if not holds:
        tables["y"].values[:, 1] = [1, 0]
        if coin(random):
            tables["y"].values[:, 0] = [0, 1]
    return tables, "x", "y", ""


def screened(random: Random, holds: bool) -> Claim:
    """Observing z closes a route that was open, or opens one that was closed."""
    while True:
        sketches = ["z>x z>y", "x>z>y"] if holds else ["x>z y>z", "x>c>z y>c"]
        tables = network(random, random.choice(sketches), random.choice(["", "x", "z"]))
        if not holds or gap(joint_distribution(list(tables.values())), "x", "y", "") > CLEAR:
            return tables, "x", "y", "z"


def one_context(random: Random, holds: bool, context: int) -> Claim:
    """y ignores x, except perhaps at one value of z."""
    tables = network(random, "z>x z>y x>y", "z" if context else "")
    table = tables["y"].values
    for z in range(table.shape[1]):
        if holds or z != context:
            table[:, z, 1] = table[:, z, 0]
    return tables, "x", "y", "z"


def one_corner(random: Random, holds: bool) -> Claim:
    """Both have three values, and the product rule holds wherever either is 0."""
    tables = network(random, "x y", "xy")
    joint = joint_distribution(list(tables.values()))
    if not holds:
        joint.values[1:, 1:] += joint.values[1:, 1:].min() / 2 * np.array([[1, -1], [-1, 1]])
    return {"x": joint}, "x", "y", ""


def parity(random: Random, sketch: str = "a>x b>x") -> Tables:
    """x is the exclusive-or of the fair coins a and b, with a little noise."""
    tables = network(random, sketch)
    slip = random.randint(1, 5) / 20
    tables["a"].values[:] = tables["b"].values[:] = 0.5
    tables["x"].values[0] = [[1 - slip, slip], [slip, 1 - slip]]
    tables["x"].values[1] = 1 - tables["x"].values[0]
    return tables


def two_clues(random: Random, holds: bool, xs: str, ys: str) -> Claim:
    return network(random, "a>b x") if holds else parity(random), xs, ys, ""


def two_conditions(random: Random, holds: bool) -> Claim:
    """Two routes, of which the conditions close both or only one."""
    return network(random, "v>x v>y z>x z>y" if holds else "v>x o>x o>y z>x z>y"), "x", "y", "vz"


def impossible_condition(random: Random, holds: bool) -> Claim:
    """z is never 0, the value that a loop comes to first."""
    tables = network(random, "z>x z>y" if holds else "z>x z>y x>y", "z")
    tables["z"].values[:] = [0, *distribution(random, 2)]
    return tables, "x", "y", "z"


def impossible_value(random: Random, holds: bool) -> Claim:
    """One value of z leaves x and y only one value each."""
    tables = network(random, "z>x z>y" if holds else "z>x z>y x>y")
    z = random.randrange(2)
    for role in "xy":
        tables[role].values[:, z] = 0
        tables[role].values[random.randrange(2), z] = 1
    return tables, "x", "y", "z"


def rare(random: Random, holds: bool, xs: str, ys: str) -> Claim:
    """An event with a chance below 1e-9, which x may make several times likelier."""
    given = random.choice(["", "z"])
    tables = network(random, "x>y z>y" if given else "x>y")
    for root in "x" + given:
        tables[root].values[:] = (
            np.array([0.5, 0.5]) + random.randint(-2, 2) * np.array([1, -1]) / 20
        )
    table = tables["y"].values
    table[1] = random.randint(10, 25) * 1e-11
    if not holds:
        table[1, random.randrange(2)] = random.randint(70, 95) * 1e-11
    table[0] = 1 - table[1]
    return tables, xs, ys, given


# The first group's tables are in eighths, so that floating point is exact on them.
GROUPS = (
    yes_or_no(
        "two variables and nothing given",
        [
            (scene(pair, exact=True), False),
            (scene(bystander, exact=True), True),
            (scene(exclusive, exact=True), False),
            (scene(one_corner), False),
        ],
    ),
    yes_or_no(
        "conditions, and independence in one context only",
        [
            (scene(screened), True),
            (scene(screened), False),
            (scene(partial(one_context, context=0)), False),
            (scene(partial(one_context, context=2)), False),
            (scene(partial(one_context, context=1)), False),
        ],
    ),
    yes_or_no(
        "sets of variables",
        [
            (scene(partial(two_clues, xs="x", ys="ab")), False),
            (scene(partial(two_clues, xs="ab", ys="x")), False),
            (scene(partial(two_clues, xs="x", ys="ab")), True),
            (scene(two_conditions), True),
        ],
    ),
    yes_or_no(
        "zero and tiny probabilities",
        [
            (scene(impossible_condition), True),
            (scene(impossible_condition), False),
            (scene(impossible_value), True),
            (scene(partial(rare, xs="x", ys="y"), tiny=True), False),
            (scene(partial(rare, xs="y", ys="x"), tiny=True), False),
        ],
    ),
)
