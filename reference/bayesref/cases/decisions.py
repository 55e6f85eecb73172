"""Cases for decisions.py. In a sketch, d is the decision, and u and w are utilities."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import prod
from random import Random
from typing import Any

from bayeskit import Network, Node
from bayesref.cases import Group, OneOf, Task
from bayesref.cases._graphs import parents_in
from bayesref.cases._scripts import distribution, shuffled
from bayesref.decisions import (
    best_decision,
    chance,
    decision_node,
    expected_utility,
    utility,
    value_of_information,
)
from bayesref.mistakes import decisions as wrong

Case = tuple[Any, ...]
Draw = Callable[[Random, int], Case]

CHANCES = ("Cost", "Demand", "Delay", "Quality", "Rival", "Signal", "Stock", "Trend")
ACTIONS = ("build", "buy", "hire", "lease", "merge", "move", "sell", "split", "wait")
MARGIN = 0.05
"""By how much an action is worse than the best, or a value differs from a mistaken one."""


@dataclass(frozen=True)
class Scene:
    sketch: str
    known: str = ""
    """The roles in the evidence."""
    asked: str = ""
    """The roles whose value of information is wanted."""
    threes: str = ""
    """The chance nodes with three states."""
    tables: tuple[tuple[str, tuple[float, ...]], ...] = ()
    """Tables that are fixed instead of random, by role."""
    worthless: bool = False
    """Whether the variables asked about do not affect the decision."""


def staged(
    random: Random, scene: Scene, actions: int, utilities: range = range(-20, 41)
) -> tuple[Network, list[str], dict[str, str]]:
    """A network for the scene, with the names that are asked about, and the evidence."""
    parents = parents_in(scene.sketch)
    name = dict(zip(parents, random.sample(CHANCES, len(parents)), strict=True))
    name |= {"d": "Plan", "u": "Profit", "w": "Goodwill"}
    states = {
        role: tuple(
            shuffled(random, ["low", "mid", "high"] if role in scene.threes else ["no", "yes"])
        )
        for role in parents
    } | {"d": tuple(random.sample(ACTIONS, actions)), "u": (), "w": ()}

    def node(role: str) -> Node:
        fixed = dict(scene.tables).get(role)
        above = parents[role] if fixed else shuffled(random, parents[role])
        rows = range(prod(len(states[parent]) for parent in above))
        blank = Node(name[role], states[role], tuple(name[each] for each in above), (), "decision")
        if role == "d":
            return blank
        if role in "uw":
            table = tuple(float(random.choice(utilities)) for _ in rows)
            return replace(blank, table=table, kind="utility")
        table = fixed or tuple(p for _ in rows for p in distribution(random, len(states[role]), 10))
        return replace(blank, table=table, kind="chance")

    network = Network({name[role]: node(role) for role in shuffled(random, list(parents))})
    evidence = {name[role]: random.choice(states[role]) for role in scene.known}
    return network, [name[role] for role in scene.asked], evidence


def apart(values: Sequence[float]) -> bool:
    ranked = sorted(values)
    return all(ranked[at + 1] - ranked[at] > MARGIN for at in range(len(ranked) - 1))


def appraisals(*scenes: Scene) -> Draw:
    """The action matters and so does the evidence, and knowing the outcome would do better."""

    def draw(random: Random, n: int) -> Case:
        while True:
            network, _, evidence = staged(random, scenes[n % len(scenes)], 2 + n % 2)
            action = random.choice(decision_node(network).states)
            values = [expected_utility(network, action, evidence), 0.0]
            values.append(wrong.clairvoyant(network, action, evidence))
            if evidence:
                values.append(expected_utility(network, action, {}))
            if apart(values) and apart(worths(network, evidence)):
                return network, action, evidence

    return draw


def worths(network: Network, evidence: dict[str, str]) -> list[float]:
    return [expected_utility(network, each, evidence) for each in decision_node(network).states]


def dilemmas(*scenes: Scene, utilities: range = range(1, 41)) -> Draw:
    """The evidence changes the decision or, where there is none, a single world would mislead."""

    def draw(random: Random, n: int) -> Case:
        while True:
            network, _, evidence = staged(random, scenes[n % len(scenes)], 4, utilities)
            if evidence:
                others = [best_decision(network, {})]
            else:
                others = [wrong.judged_by_one_world(by, network, {}) for by in (chance, utility)]
            answers = [best_decision(network, evidence), *others]
            if len({*answers}) == len(answers) and apart(sorted(worths(network, evidence))[-2:]):
                return network, evidence

    return draw


def losses_and_ties(random: Random, n: int) -> Case:
    """Every outcome is a loss, and in every other case the worst action is made a second best."""
    scenes = Scene("d>u a>u"), Scene("d>u a>u a>s", known="s")
    network, evidence = dilemmas(*scenes, utilities=range(-40, 0))(random, n)
    if n % 2:
        values, profit = worths(network, evidence), network.factor("Profit")
        by_action = profit.values.swapaxes(0, profit.variables.index("Plan"))
        by_action[values.index(min(values))] = by_action[values.index(max(values))]
        table = tuple(profit.values.ravel().tolist())
        network.nodes["Profit"] = replace(network.nodes["Profit"], table=table)
    return network, evidence


def any_best(network: Network, evidence: dict[str, str]) -> OneOf:
    values = worths(network, evidence)
    pairs = zip(decision_node(network).states, values, strict=True)
    return OneOf([action for action, value in pairs if value > max(values) - MARGIN])


def enquiries(*scenes: Scene) -> Draw:
    """The information is worth something unless the scene says not, and each shortcut shows."""

    def draw(random: Random, n: int) -> Case:
        scene = scenes[n % len(scenes)]
        while True:
            network, asked, evidence = case = staged(random, scene, 2 + (n > 0))
            values = [value_of_information(*case), 0.0, wrong.no_baseline(*case)]
            if evidence:
                values += [value_of_information(network, asked, {}), wrong.prior_weights(*case)]
            together = len(asked) == 1 or apart([values[0], wrong.one_at_a_time(*case)])
            if scene.worthless or (together and apart(values)):
                return case

    return draw


FAIR = (0.5, 0.5)
PARITY = (("a", FAIR), ("b", FAIR), ("c", (1.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0)))

TASKS = {
    "expected_utility": Task(
        (
            Group(
                "no evidence",
                appraisals(Scene("d>u a>u"), Scene("d>u a>b>u", threes="b"), Scene("d>u a>u b>u")),
            ),
            Group(
                "evidence",
                appraisals(
                    Scene("d>u a>u a>s", known="s"),
                    Scene("d>u a>u b>u a>b", known="b", threes="a"),
                    Scene("s>d>u a>u a>s a>t b>t", known="st"),
                ),
            ),
            Group(
                "actions that change what happens",
                appraisals(Scene("d>a>u d>u"), Scene("d>b>u a>b a>s d>u", known="s", threes="b")),
                count=2,
            ),
            Group(
                "several utility nodes",
                appraisals(Scene("d>u a>u d>w"), Scene("d>b>u d>w a>w a>b a>s", known="s")),
                count=2,
            ),
        )
    ),
    "best_decision": Task(
        (
            Group(
                "one best action",
                dilemmas(
                    Scene("d>u a>u"),
                    Scene("d>u a>u a>s", known="s"),
                    Scene("d>u d>a>u d>w", threes="a"),
                    Scene("s>d>u a>u a>s a>t", known="st"),
                ),
                count=5,
                weight=2,
                expect=any_best,
            ),
            Group("losses and ties", losses_and_ties, count=6, expect=any_best),
        ),
        uses=("expected_utility",),
    ),
    "value_of_information": Task(
        (
            Group(
                "one variable",
                enquiries(
                    Scene("d>u a>u", asked="a"),
                    Scene("d>u a>u a>s", asked="s", threes="s"),
                    Scene("d>u a>u s", asked="s", worthless=True),
                    Scene("d>b>u a>b d>w", asked="a"),
                ),
                count=4,
            ),
            Group(
                "evidence already in hand",
                enquiries(
                    Scene("d>u a>u a>s", known="s", asked="a"),
                    Scene("s>d>u a>u a>s a>t", known="s", asked="t", threes="a"),
                ),
                count=2,
            ),
            Group(
                "several variables at once",
                enquiries(
                    Scene("d>u a>u a>s a>t", asked="st"),
                    Scene("d>u a>c b>c c>u", asked="ab", tables=PARITY),
                ),
                count=2,
            ),
            Group(
                "observations that cannot happen",
                enquiries(
                    Scene("d>u a>u", asked="a", threes="a", tables=(("a", (0.3, 0.0, 0.7)),)),
                    Scene("d>u a>u a>s", asked="as", tables=(("s", (1.0, 0.0, 0.4, 0.6)),)),
                ),
                count=2,
            ),
        ),
        uses=("expected_utility", "best_decision"),
    ),
}
