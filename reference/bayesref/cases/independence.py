"""Cases for independence.py."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from random import Random

import numpy as np

from bayeskit import Factor
from bayesref.cases import AnyOrder, Group, OneOf, Task, _graphs, _joints
from bayesref.cases._joints import CLEAR, Tables, disguised, gap, network, parity, renamed
from bayesref.cases._scripts import aliases, shuffled
from bayesref.independence import joint_distribution

Case = tuple[object, ...]
Draw = Callable[[Random, int], Case]

NOISE = 1e-12
"""A gap below this is rounding error."""


def factor_list(random: Random, tables: Tables, name: dict[str, str]) -> list[Factor]:
    return [renamed(tables[role], name) for role in shuffled(random, list(tables))]


def networks(*sketches: str, threes: str = "") -> Draw:
    def draw(random: Random, n: int) -> Case:
        tables = network(random, sketches[n % len(sketches)], threes)
        return (factor_list(random, tables, aliases(random, list(tables))),)

    return draw


def gaps(joint: Factor, variable: str, candidates: Sequence[str]) -> dict[tuple[str, ...], float]:
    """For each set of parents, smallest first: how far it is from making the others independent."""
    return {
        parents: gap(joint, [variable], sorted({*candidates} - {*parents}), parents)
        for size in range(len(candidates) + 1)
        for parents in combinations(candidates, size)
    }


def is_clear(joint: Factor, variable: str, candidates: Sequence[str]) -> bool:
    """Every test has a clear answer, and a set with no needless parent is also a smallest one."""
    found = gaps(joint, variable, candidates)
    enough = [{*parents} for parents, size in found.items() if size < NOISE]
    lean = [parents for parents in enough if not any(other < parents for other in enough)]
    no_close_call = all(size < NOISE or size > CLEAR for size in found.values())
    return no_close_call and len({len(parents) for parents in lean}) == 1


def smallest_sets(joint: Factor, variable: str, candidates: list[str]) -> OneOf:
    enough = [each for each, size in gaps(joint, variable, candidates).items() if size < NOISE]
    return OneOf([AnyOrder([*each]) for each in enough if len(each) == len(enough[0])])


def choices(*scenes: tuple[Callable[[Random], Tables], str, int]) -> Draw:
    """Each scene is a network, the candidates for its role x, and how many of them x needs."""

    def draw(random: Random, n: int) -> Case:
        make, candidates, needed = scenes[n % len(scenes)]
        while True:
            joint = joint_distribution(list(make(random).values()))
            found = gaps(joint, "x", candidates)
            fewest = min(len(parents) for parents, size in found.items() if size < NOISE)
            if fewest == needed and is_clear(joint, "x", candidates):
                joint, name = disguised(random, joint)
                return joint, name["x"], [name[role] for role in shuffled(random, candidates)]

    return draw


def sketched(sketch: str, threes: str = "") -> Callable[[Random], Tables]:
    return partial(network, sketch=sketch, threes=threes)


def twins(random: Random, sketch: str) -> Tables:
    """b is a copy of a, or its opposite, so either can be the parent."""
    tables = network(random, sketch)
    tables["b"].values[:] = np.eye(2)[:: random.choice([1, -1])]
    return tables


def reordering(random: Random, n: int) -> Case:
    sketch, order = [
        ("a>b", "ba"),
        ("a>b>c", "cba"),
        ("a>c b>c", "cab"),
        ("a>b a>c c>d", "dbac"),
    ][n % 4]
    while True:
        tables = network(random, sketch, random.choice(["", "b"]) if n else "")
        joint = joint_distribution(list(tables.values()))
        steps = [(role, order[:place]) for place, role in enumerate(order) if place]
        related = all(gap(joint, role, before, "") > CLEAR for role, before in steps)
        explained = "b>c" not in sketch.split() or gap(joint, "a", "b", "c") > CLEAR
        if related and explained and all(is_clear(joint, *step) for step in steps):
            name = aliases(random, order)
            return factor_list(random, tables, name), [name[role] for role in order]


TASKS = {
    "joint_distribution": Task(
        (
            Group("nodes with at most one parent", networks("a>b", "a b", "a>b>c"), figures=6),
            Group(
                "nodes with several parents",
                networks("a>c b>c", "a>b>d a>c>d", "b>d c>d a>b a>d e"),
                figures=6,
            ),
            Group(
                "variables with three values",
                networks("a>b", "b>c a>c a>d", threes="ad"),
                count=2,
                figures=6,
            ),
        )
    ),
    "is_independent": Task(_joints.GROUPS),
    "minimal_parents": Task(
        (
            Group(
                "candidates that others screen off",
                choices(
                    (sketched("a>x"), "a", 1),
                    (sketched("a>x"), "", 0),
                    (sketched("a>o x>o b"), "ab", 0),
                    (sketched("a>b>x c>x", "b"), "abc", 2),
                ),
                count=4,
                expect=smallest_sets,
            ),
            Group(
                "candidates that matter only together",
                choices(
                    (sketched("x>c a>c o"), "aco", 2),
                    (partial(parity, sketch="a>x b>x a>o"), "abo", 2),
                ),
                count=2,
                expect=smallest_sets,
            ),
            Group(
                "several smallest sets",
                choices(
                    (partial(twins, sketch="a>b a>x"), "ab", 1),
                    (partial(twins, sketch="o>a>b a>x c>x"), "abco", 2),
                ),
                count=2,
                expect=smallest_sets,
            ),
        ),
        uses=("is_independent",),
    ),
    "d_separated": Task(_graphs.GROUPS),
    "rebuild_network": Task(
        (Group("orders that go against the arcs", reordering, count=4, figures=6),),
        uses=("joint_distribution", "is_independent", "minimal_parents"),
    ),
}
