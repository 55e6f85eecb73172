"""Decision networks and the value of information (Russell and Norvig, sections 16.5 and 16.6).

A network here has one decision node. Its utility nodes add up.
"""

from collections.abc import Iterator
from itertools import product
from math import prod

from bayeskit import Network, Node


def expected_utility(network: Network, action: str, evidence: dict[str, str]) -> float:
    """EU(a | e): the utility of each world that agrees with a and e, weighted by its probability.

    >>> rain = Node("Rain", ("no", "yes"), (), [0.75, 0.25])
    >>> take = Node("Take", ("nothing", "coat"), (), [], "decision")
    >>> comfort = Node("Comfort", (), ("Rain", "Take"), [8, 6, 0, 4], "utility")
    >>> walk = Network({"Rain": rain, "Take": take, "Comfort": comfort})
    >>> expected_utility(walk, "coat", {}), expected_utility(walk, "coat", {"Rain": "yes"})
    (5.5, 4.0)
    >>> best_decision(walk, {}), best_decision(walk, {"Rain": "yes"})
    ('nothing', 'coat')
    >>> value_of_information(walk, ["Rain"], {})
    1.0
    """
    known = evidence | {decision_node(network).name: action}
    total = probability(network, known)
    if total == 0:
        raise ValueError("the evidence is impossible")
    weighted = (
        chance(network, world) * utility(network, world) for world in worlds(network, known)
    )
    return sum(weighted) / total


def best_decision(network: Network, evidence: dict[str, str]) -> str:
    """An action of maximum expected utility."""
    actions = decision_node(network).states
    return max(actions, key=lambda action: expected_utility(network, action, evidence))


def value_of_information(network: Network, variables: list[str], evidence: dict[str, str]) -> float:
    """VPI = sum_v P(v | e) MEU(e, v) - MEU(e): what seeing `variables` before deciding adds."""
    informed = sum(
        weight * maximum_expected_utility(network, evidence | seen)
        for seen, weight in observations(network, variables, evidence)
    )
    return informed - maximum_expected_utility(network, evidence)


def maximum_expected_utility(network: Network, evidence: dict[str, str]) -> float:
    actions = decision_node(network).states
    return max(expected_utility(network, action, evidence) for action in actions)


def observations(
    network: Network, variables: list[str], evidence: dict[str, str]
) -> Iterator[tuple[dict[str, str], float]]:
    """Each possible observation of `variables`, with its probability given the evidence."""
    # What is seen before the decision cannot depend on it, so any action gives the same result.
    decision = decision_node(network)
    known = evidence | {decision.name: decision.states[0]}
    total = probability(network, known)
    for seen in assignments(network, variables):
        if (weight := probability(network, known | seen)) > 0:
            yield seen, weight / total


def probability(network: Network, known: dict[str, str]) -> float:
    """The probability of some chance nodes' states, given the action that `known` also holds."""
    return sum(chance(network, world) for world in worlds(network, known))


def worlds(network: Network, known: dict[str, str]) -> Iterator[dict[str, str]]:
    """Every way of completing `known` with states for the other chance nodes."""
    hidden = [node.name for node in nodes(network, "chance") if node.name not in known]
    return (known | rest for rest in assignments(network, hidden))


def assignments(network: Network, variables: list[str]) -> Iterator[dict[str, str]]:
    for states in product(*(network.nodes[name].states for name in variables)):
        yield dict(zip(variables, states, strict=True))


def chance(network: Network, world: dict[str, str]) -> float:
    """The chain rule. A decision is chosen, so it contributes no probability."""
    return prod(entry(network, node, world) for node in nodes(network, "chance"))


def utility(network: Network, world: dict[str, str]) -> float:
    return sum(entry(network, node, world) for node in nodes(network, "utility"))


def entry(network: Network, node: Node, world: dict[str, str]) -> float:
    """The number that the node's table gives to this world."""
    place = 0
    for name in (*node.parents, node.name) if node.states else node.parents:
        states = network.nodes[name].states
        place = place * len(states) + states.index(world[name])
    return node.table[place]


def decision_node(network: Network) -> Node:
    (decision,) = nodes(network, "decision")
    return decision


def nodes(network: Network, kind: str) -> list[Node]:
    return [node for node in network.nodes.values() if node.kind == kind]
