"""Random inputs that the stubs allow, and the results that they allow for them.

Nothing here comes from the suites' cases or from the grader's comparisons, which it is to test.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from math import isclose, prod
from random import Random

import numpy as np

from bayeskit import MDP, Factor, Network, Node
from bayesref import decisions, independence, value_iteration

NAMES = ("A", "B", "C", "D", "NA", "rain", "rainbow", "x_1")
RAISED = object()


def same(left, right) -> bool:
    """Equal up to rounding error and the order of a factor's axes."""
    if isinstance(left, Factor) and isinstance(right, Factor):
        if set(left.variables) != set(right.variables):
            return False
        values = right.values.transpose([right.variables.index(v) for v in left.variables])
        return values.shape == left.values.shape and np.allclose(values, left.values, 1e-6, 0)
    if isinstance(left, MDP | Network) and type(right) is type(left):
        return same(vars(left), vars(right))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(left[key], right[key]) for key in left)
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        return len(left) == len(right) and all(map(same, left, right, strict=False))
    if isinstance(left, float) and isinstance(right, int | float):
        return isclose(left, right, rel_tol=1e-6, abs_tol=1e-9)
    return isinstance(right, type(left) | np.bool_) and bool(left == right)


@dataclass(frozen=True)
class Contract:
    draw: Callable[[Random], tuple]
    also: Callable[..., bool] = lambda result, right, *arguments: False
    """Whether the stub allows a result that is not the model's."""


def some(random, items, least=0, most=3):
    items = list(items)
    return random.sample(items, random.randint(least, min(most, len(items))))


def distribution(random, size, zeros=False, rare=False):
    weights = [random.uniform(0.1, 1) for _ in range(size)]
    if (zeros or rare) and random.random() < 0.3:
        weights[random.randrange(size)] *= 0 if zeros else 1e-10
    return [weight / sum(weights) for weight in weights]


def two_factors(random):
    sizes = {name: random.choice([2, 2, 3]) for name in random.sample(NAMES, 4)}
    scopes = some(random, sizes), some(random, sizes)
    numbers = np.random.default_rng(random.getrandbits(32))
    scale = random.choice([1, 1, 50, 1e-12])
    return tuple(Factor(s, numbers.random([sizes[name] for name in s]) * scale) for s in scopes)


def factor_and_variable(random):
    factor, _ = two_factors(random)
    return factor, random.choice([*factor.variables * 3, "Z"])


def observation(random):
    factor, variable = factor_and_variable(random)
    sizes = dict(zip(factor.variables, factor.values.shape, strict=True))
    return factor, variable, random.randrange(sizes.get(variable, 2))


def refused(result, right, factor, variable, *value):
    return result is RAISED and variable not in factor.variables


def graph(random, most=5):
    names = some(random, NAMES, 2, most)
    parents = {name: some(random, names[:at], 0, 2) for at, name in enumerate(names)}
    return {name: parents[name] for name in random.sample(names, len(names))}


def tables(random, **unusual):
    parents = graph(random)
    states = {name: tuple("abc"[: random.choice([2, 2, 3])]) for name in parents}
    nodes = {name: chance(random, name, parents[name], states, **unusual) for name in parents}
    return Network(nodes).factors()


def chance(random, name, parents, states, **unusual):
    rows = range(prod(len(states[parent]) for parent in parents))
    table = [p for _ in rows for p in distribution(random, len(states[name]), **unusual)]
    return Node(name, states[name], tuple(parents), table)


def query(random):
    factors = tables(random, rare=random.random() < 0.3)
    sizes = {factor.variables[0]: len(factor.values) for factor in factors}
    asked = some(random, sizes, 1, 2)
    seen = some(random, [name for name in sizes if name not in asked])
    hidden = [name for name in [*sizes, *some(random, "Z")] if name not in asked + seen]
    random.shuffle(hidden)
    return factors, asked, hidden, {name: random.randrange(sizes[name]) for name in seen}


def three_sets(random, names):
    rest = random.sample(list(names), len(names))
    xs = [rest.pop() for _ in range(random.randint(1, min(2, len(rest) - 1)))]
    ys = [rest.pop() for _ in range(random.randint(1, min(2, len(rest))))]
    return xs, ys, some(random, rest)


def clear(joint, xs, ys, given):
    """The stub promises no close call."""
    p = lambda names: independence.marginal(joint, names)  # noqa: E731
    left, right = p(xs + ys + given) * p(given), p(xs + given) * p(ys + given)
    gap = (abs(left - right) / np.maximum(left, right).clip(1e-300)).max()
    return gap < 1e-12 or gap > 0.01


def all_clear(joint, variable, candidates):
    subsets = (s for size in range(len(candidates)) for s in combinations(candidates, size))
    return all(clear(joint, [variable], [*{*candidates} - {*s}], [*s]) for s in subsets)


def joint_of(random):
    unusual = random.choice([{}, {"zeros": True}, {"rare": True}])
    return independence.joint_distribution(tables(random, **unusual))


def claim(random):
    joint = joint_of(random)
    sets = three_sets(random, joint.variables)
    return (joint, *sets) if clear(joint, *sets) else claim(random)


def newcomer(random):
    joint = joint_of(random)
    variable, *candidates = some(random, joint.variables, 1, 5)
    case = joint, variable, candidates
    return case if all_clear(*case) else newcomer(random)


def as_few(result, right, joint, variable, candidates):
    others = [name for name in candidates if name not in result]
    fits = len(result) == len(right) == len(candidates) - len(others)
    return fits and independence.is_independent(joint, [variable], others, result)


def separation(random):
    parents = graph(random, 8)
    return parents, *three_sets(random, parents)


def reordering(random):
    factors = tables(random)
    joint = independence.joint_distribution(factors)
    order = random.sample(joint.variables, len(factors))
    fair = all(all_clear(joint, name, order[:at]) for at, name in enumerate(order))
    return (factors, order) if fair else reordering(random)


def landscape(random):
    width, height = random.randint(1, 4), random.randint(1, 4)
    terrain = ["".join(random.choices("FRC", k=width)) for _ in range(height)]
    success = random.choice([0.0, 1.0, random.random(), random.random()])
    return terrain, success, {letter: random.uniform(-9, 9) for letter in "FRC"}


def but_for_zeros(result, right, *arguments):
    def moves(mdp):
        return {
            state: {a: {s: p for s, p in ends.items() if p} for a, ends in actions.items()}
            for state, actions in mdp.transitions.items()
        }

    return same(right.rewards, result.rewards) and same(moves(right), moves(result))


def world(random):
    states = some(random, NAMES, 1, 5)

    def outcomes():
        ends = some(random, states, 1)
        return dict(zip(ends, distribution(random, len(ends)), strict=True))

    transitions = {
        state: {action: outcomes() for action in some(random, "xyz")} for state in states
    }
    return MDP(numbers(random, states), transitions)


def numbers(random, states):
    low, high = random.choice([(-9, 9), (0, 9), (-9, 0), (0, 1)])
    return {state: random.uniform(low, high) for state in states}


def valued_world(random):
    mdp = world(random)
    return mdp, numbers(random, mdp.rewards)


def one_sweep_on(result, right, mdp, gamma, epsilon):
    return same(value_iteration.bellman_update(mdp, right, gamma), result)


def as_good(result, right, mdp, utilities):
    worth = {state: value_iteration.action_values(mdp, state, utilities) for state in right}
    tied = all(same(worth[s][right[s]], worth[s][result[s]]) for s in right)
    return tied and result.keys() == right.keys()


def as_optimal(result, right, mdp, gamma):
    return as_good(result, right, mdp, value_iteration.policy_evaluation(mdp, right, gamma))


def far_from_ties(random):
    mdp, gamma = world(random), random.uniform(0.1, 0.95)
    policy = value_iteration.policy_iteration(mdp, gamma)
    utilities = value_iteration.policy_evaluation(mdp, policy, gamma)
    worth = [value_iteration.action_values(mdp, state, utilities).values() for state in policy]
    close = any(1e-12 < max(values) - value < 0.05 for values in worth for value in values)
    return far_from_ties(random) if close else (mdp, gamma)


def dilemma(random):
    """A network, possible evidence, and the other nodes that could be seen before deciding."""
    names = random.sample(NAMES, 4)
    early, late = names[: random.randint(1, 3)], names[3 : random.randint(3, 4)]
    seen = some(random, early, 0, len(early) - 1)
    states = {name: tuple(some(random, "abc", 2)) for name in [*names, "Do"]}
    nodes = [Node("Do", states["Do"], tuple(some(random, seen)), [], "decision")]
    for at, name in enumerate(early + late):
        parents = some(random, early[:at], 0, 2) + ["Do"] * (name in late)
        nodes.append(chance(random, name, parents, states, zeros=name not in seen))
    for name in some(random, "UV", 1):
        parents = some(random, [*early, *late, "Do", "Do"], 1)
        parents = tuple(dict.fromkeys(parents))
        table = numbers(random, range(prod(len(states[parent]) for parent in parents)))
        nodes.append(Node(name, (), parents, list(table.values()), "utility"))
    random.shuffle(nodes)
    evidence = {name: random.choice(states[name]) for name in seen}
    unseen = [name for name in early if name not in seen]
    return Network({node.name: node for node in nodes}), evidence, unseen


def appraisal(random):
    network, evidence, _ = dilemma(random)
    return network, random.choice(network.nodes["Do"].states), evidence


def enquiry(random):
    network, evidence, unseen = dilemma(random)
    return network, some(random, unseen, 1), evidence


def as_useful(result, right, network, evidence):
    return same(*(decisions.expected_utility(network, a, evidence) for a in (right, result)))


CONTRACTS = {
    "variable_elimination": {
        "restrict": Contract(observation, refused),
        "multiply": Contract(two_factors),
        "sumout": Contract(factor_and_variable, refused),
        "normalize": Contract(lambda random: two_factors(random)[:1]),
        "inference": Contract(query),
    },
    "independence": {
        "joint_distribution": Contract(lambda random: (tables(random, zeros=True),)),
        "is_independent": Contract(claim),
        "minimal_parents": Contract(newcomer, as_few),
        "d_separated": Contract(separation),
        "rebuild_network": Contract(reordering),
    },
    "value_iteration": {
        "rover_mdp": Contract(landscape, but_for_zeros),
        "bellman_update": Contract(lambda r: (*valued_world(r), r.choice([0, 1, r.random()]))),
        "value_iteration": Contract(
            lambda r: (world(r), r.uniform(0.05, 0.9), r.uniform(0.1, 1)), one_sweep_on
        ),
        "best_policy": Contract(valued_world, as_good),
        "policy_iteration": Contract(far_from_ties, as_optimal),
    },
    "decisions": {
        "expected_utility": Contract(appraisal),
        "best_decision": Contract(lambda random: dilemma(random)[:2], as_useful),
        "value_of_information": Contract(enquiry),
    },
}
