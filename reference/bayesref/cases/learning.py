"""Cases for learning.py. A sketch such as "a>x b>x" lists arcs; x is the variable to learn."""

from collections.abc import Callable
from math import prod
from random import Random

import numpy as np

from bayeskit import Factor
from bayesref.cases import Group, OneOf, Task
from bayesref.cases._graphs import parents_in
from bayesref.cases._scripts import aliases, distribution, shuffled
from bayesref.learning import bic, cell, learn_table
from bayesref.mistakes.learning import Rows, States, Structure, counted, fit, highest

Case = tuple[object, ...]
Draw = Callable[[Random, int], Case]

STATES = {2: ("no", "yes"), 3: ("low", "mid", "high")}
LABELS = ("ash", "birch", "cedar", "elm", "fir", "hazel", "larch", "oak", "pine", "yew")
MARGIN = 0.05
"""By how much a structure that does not tie with the best scores below it."""


def named(sketch: str, name: dict[str, str]) -> Structure:
    return {name[role]: [name[p] for p in above] for role, above in parents_in(sketch).items()}


def variables(random: Random, roles: str, threes: str) -> tuple[dict[str, str], States]:
    name = aliases(random, roles)
    return name, {name[r]: shuffled(random, STATES[2 + (r in threes)]) for r in sorted(roles)}


def scene(random: Random, sketch: str, threes: str, count: int) -> tuple[Rows, States, Structure]:
    name, states = variables(random, "".join(parents_in(sketch)), threes)
    rows = [{v: random.choice(states[v]) for v in states} for _ in range(count)]
    return rows, states, named(sketch, name)


def families(pseudo_counts: tuple[float, ...], unseen: bool, *scenes: tuple[str, str, int]) -> Draw:
    """The sketch's last variable is learned. Its counts are uneven, so a guess fails."""

    def draw(random: Random, n: int) -> Case:
        while True:
            rows, states, structure = scene(random, *scenes[n % len(scenes)])
            variable, parents = list(structure.items())[-1]
            counts = counted(rows, states, variable, parents)
            if counts.sum(axis=0).all() != unseen and np.ptp(counts, axis=0).any():
                pseudo_count = pseudo_counts[n % len(pseudo_counts)]
                return rows, states, variable, shuffled(random, parents), pseudo_count

    return draw


def table(random: Random, states: States, family: list[str]) -> Factor:
    """Its variables are in no particular order."""
    size, *above = (len(states[name]) for name in family)
    columns = [distribution(random, size) for _ in range(prod(above))]
    order = random.sample(range(len(family)), len(family))
    values = np.reshape(np.transpose(columns), (size, *above))
    return Factor([family[at] for at in order], values.transpose(order))


def scored(random: Random, n: int) -> Case:
    scenes = ("x", "x", 2), ("a>x", "x", 3), ("a b a>x b>x", "a", 5)
    rows, states, structure = scene(random, *scenes[n % len(scenes)])
    return rows, states, [table(random, states, [v, *above]) for v, above in structure.items()]


def with_zeros(random: Random, n: int) -> Case:
    """Tables learned from the rows themselves. An extra column numbers the rows."""
    while True:
        rows, states, structure = scene(random, "a>x", "x", 4 + n % 3)
        tables = [learn_table(rows, states, *family, 0) for family in structure.items()]
        if not tables[-1].values.all() and fit(rows, states, structure) < 0:
            return [{"id": str(at), **row} for at, row in enumerate(rows, 1)], states, tables


def unlikely(random: Random, n: int) -> Case:
    """Forty rows of probability below 1e-9 each, whose product is too small for a float."""
    _, states = variables(random, "ab", "")
    small = {name: random.randint(1, 30) / 1e6 for name in states}
    rows = [{name: states[name][0] for name in states} for _ in range(40)]
    return rows, states, [Factor([name], [p, 1 - p]) for name, p in small.items()]


def structures(unseen: bool, *scenes: tuple[str, str, int]) -> Draw:
    def draw(random: Random, n: int) -> Case:
        while True:
            rows, states, structure = case = scene(random, *scenes[n % len(scenes)])
            seen = all(counted(rows, states, *each).sum(axis=0).all() for each in structure.items())
            varied = len({cell(row, states, tuple(states)) for row in rows}) > 1
            if seen != unseen and varied:
                return case

    return draw


def contest(random: Random, n: int) -> Case:
    """b follows a, and c is noise. In turn, the empty graph or one with an arc is best."""
    sketches = ["a b c", "a>b c", "b a>c", "a>b>c a>c"]
    if n % 3 == 2:
        sketches.append("b>a c")
    while True:
        name, states = variables(random, "abc", "")
        rows = [{v: random.choice(states[v]) for v in states} for _ in range(10)]
        for row in rows[:8] if n % 3 else []:
            row[name["b"]] = states[name["b"]][states[name["a"]].index(row[name["a"]])]
        labelled = zip(
            random.sample(LABELS, len(sketches)), shuffled(random, sketches), strict=True
        )
        candidates = {label: named(sketch, name) for label, sketch in labelled}
        scores = {label: bic(rows, states, each) for label, each in candidates.items()}
        gaps = {label: max(scores.values()) - score for label, score in scores.items()}
        winner = candidates[min(gaps, key=gaps.__getitem__)]
        if (
            not any(1e-9 < gap < 2 * MARGIN for gap in gaps.values())
            and any(winner.values()) == (n % 3 > 0)
            and 2 * MARGIN < gaps[highest(fit, rows, states, candidates)] < max(gaps.values())
            and has_one_best_fit(rows, states, candidates)
        ):
            return rows, states, candidates


def has_one_best_fit(rows: Rows, states: States, candidates: dict[str, Structure]) -> bool:
    second, first = sorted(fit(rows, states, each) for each in candidates.values())[-2:]
    return first - second > MARGIN


def any_best(rows: Rows, states: States, candidates: dict[str, Structure]) -> OneOf:
    scores = {label: bic(rows, states, each) for label, each in candidates.items()}
    return OneOf([label for label in scores if scores[label] > max(scores.values()) - MARGIN])


SEEN = ("x", "x", 4), ("a>x", "x", 7), ("a b a>x b>x", "a", 12)
UNSEEN = ("a>x", "a", 3), ("a b a>x b>x", "x", 5)

TASKS = {
    "learn_table": Task(
        (
            Group("plain counts", families((0,), False, *SEEN), weight=2),
            Group("pseudo-counts", families((1, 0.5, 2), False, *SEEN), weight=2),
            Group("parent settings that never occur", families((0, 0, 0, 1), True, *UNSEEN), 4),
        )
    ),
    "log_likelihood": Task(
        (
            Group("a few rows", scored, weight=2),
            Group("zeros in the tables, and other columns", with_zeros, count=2),
            Group("a probability too small for a float", unlikely, count=2),
        )
    ),
    "anomaly_score": Task((Group("tracks of several lengths", scored),), uses=("log_likelihood",)),
    "bic": Task(
        (
            Group("data that cover every parent setting", structures(False, *SEEN), weight=2),
            Group("parent settings that never occur", structures(True, *UNSEEN), count=2),
        ),
        uses=("learn_table", "log_likelihood"),
    ),
    "best_structure": Task(
        (Group("sparse, dense and tied structures", contest, count=5, expect=any_best),),
        uses=("learn_table", "log_likelihood", "bic"),
    ),
}
