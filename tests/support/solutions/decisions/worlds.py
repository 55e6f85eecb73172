"""Every world listed, as a dict of state names."""

import itertools


def of_kind(network, kind):
    return [node for node in network.nodes.values() if node.kind == kind]


def entry(network, name, world):
    factor = network.factor(name)
    return factor.values[tuple(network.nodes[v].states.index(world[v]) for v in factor.variables)]


def worlds(network, action, evidence):
    chance = of_kind(network, "chance")
    for states in itertools.product(*[node.states for node in chance]):
        world = {node.name: state for node, state in zip(chance, states, strict=True)}
        world[of_kind(network, "decision")[0].name] = action
        if all(world[name] == state for name, state in evidence.items()):
            p = 1
            for node in chance:
                p *= entry(network, node.name, world)
            yield world, p


def probability(network, evidence):
    action = of_kind(network, "decision")[0].states[0]
    return sum(p for _, p in worlds(network, action, evidence))


def expected_utility(network, action, evidence):
    total = 0
    weight = 0
    for world, p in worlds(network, action, evidence):
        weight += p
        for node in of_kind(network, "utility"):
            total += p * entry(network, node.name, world)
    return total / weight


def best_decision(network, evidence):
    actions = of_kind(network, "decision")[0].states
    return max(actions, key=lambda action: expected_utility(network, action, evidence))


def value_of_information(network, variables, evidence):
    action = best_decision(network, evidence)
    before = expected_utility(network, action, evidence)
    after = 0
    for states in itertools.product(*[network.nodes[v].states for v in variables]):
        more = {**evidence, **dict(zip(variables, states, strict=True))}
        p = probability(network, more) / probability(network, evidence)
        if p > 0:
            after += p * expected_utility(network, best_decision(network, more), more)
    return after - before
