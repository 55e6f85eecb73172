"""Mistakes in expected utility, in choosing an action, and in the value of information."""

from collections.abc import Callable
from functools import partial
from math import prod
from statistics import fmean

from bayeskit import Network
from bayesref.decisions import (
    best_decision,
    chance,
    decision_node,
    expected_utility,
    maximum_expected_utility,
    nodes,
    observations,
    probability,
    utility,
    value_of_information,
    worlds,
)
from bayesref.mistakes import Mistake, Variation
from bayesref.mistakes.value_iteration import MAXIMUM_FROM_ZERO
from bayesref.mistakes.variable_elimination import EVIDENCE_IGNORED

VOI_NO_BASELINE = Mistake(
    "voi-no-baseline",
    "Your answer is the whole expected utility of deciding with the information.",
    "What utility can you already expect without the information?",
)
VOI_NO_NEW_DECISION = Mistake(
    "voi-no-new-decision",
    "It looks like you take the same action, no matter what is observed.",
    "Could some observation change your decision?",
)
VOI_WRONG_WEIGHTS = Mistake(
    "voi-wrong-weights",
    "It looks like you do not weight each observation by its current probability.",
    "Given what you already know, how likely is each possible observation?",
)
VOI_ADDED_UP = Mistake(
    "voi-added-up",
    "It looks like you add up the value that each variable has alone.",
    "Can two variables be useless alone but useful together? Can they tell you the same thing?",
)
IMPOSSIBLE_OBSERVATION = Mistake(
    "impossible-observation",
    "Your code fails only when some observation has probability 0.",
    "What do you divide by in that case? How much should that observation count?",
)
DECISION_AS_CHANCE = Mistake(
    "decision-as-chance",
    "It looks like you sum over the decision, or decide as if you already knew the outcome.",
    "Who sets this variable, and what do they know at that moment?",
)
WEIGHTS_NOT_NORMALIZED = Mistake(
    "weights-not-normalized",
    "Your answer is the expected utility multiplied by the probability of the evidence.",
    "When the evidence is known, what must the remaining probabilities add up to?",
)
ONE_UTILITY_NODE = Mistake(
    "one-utility-node",
    "It looks like you use only one of the utility nodes.",
    "If a network has a cost and a benefit, what is the utility of an outcome?",
)
LIKELIEST_WORLD = Mistake(
    "likeliest-world",
    "It looks like you choose the best action for the most likely outcome only.",
    "Can an unlikely outcome matter, if its gain or loss is very large?",
)
UTILITY_FOR_ACTION = Mistake(
    "utility-for-action",
    "You return the expected utility of the best action, not the action itself.",
    "What does the caller need to know in order to act?",
)

Evidence = dict[str, str]
Prospects = list[tuple[float, float]]
"""For each observation: its probability, and the best expected utility once it is known."""


def over_actions(
    combine: Callable[[list[float]], float], network: Network, action: str, evidence: Evidence
) -> float:
    actions = decision_node(network).states
    return combine([expected_utility(network, each, evidence) for each in actions])


def clairvoyant(network: Network, action: str, evidence: Evidence) -> float:
    """Takes, in each world, the action that is best there."""
    decision = decision_node(network)
    known = evidence | {decision.name: action}
    return sum(
        chance(network, world)
        * max(utility(network, world | {decision.name: each}) for each in decision.states)
        for world in worlds(network, known)
    ) / probability(network, known)


def unnormalized(network: Network, action: str, evidence: Evidence) -> float:
    known = evidence | {decision_node(network).name: action}
    return expected_utility(network, action, evidence) * probability(network, known)


def one_utility(which: int, network: Network, action: str, evidence: Evidence) -> float:
    kept = nodes(network, "utility")[which]
    rest = {name: node for name, node in network.nodes.items() if node.kind != "utility"}
    return expected_utility(Network(rest | {kept.name: kept}), action, evidence)


def without_evidence(right: Callable[..., object], *arguments: object) -> object:
    return right(*arguments[:-1], {})


def judged_by_one_world(
    merit: Callable[[Network, Evidence], float], network: Network, evidence: Evidence
) -> str:
    decision = decision_node(network)

    def worth(action: str) -> float:
        possible = worlds(network, evidence | {decision.name: action})
        return utility(network, max(possible, key=partial(merit, network)))

    return max(decision.states, key=worth)


def must_beat_zero(network: Network, evidence: Evidence) -> str | None:
    positive = maximum_expected_utility(network, evidence) > 0
    return best_decision(network, evidence) if positive else None


def prospects(network: Network, variables: list[str], evidence: Evidence) -> Prospects:
    return [
        (weight, maximum_expected_utility(network, evidence | seen))
        for seen, weight in observations(network, variables, evidence)
    ]


def no_baseline(network: Network, variables: list[str], evidence: Evidence) -> float:
    return sum(weight * best for weight, best in prospects(network, variables, evidence))


def same_action(network: Network, variables: list[str], evidence: Evidence) -> float:
    """One action's expected utility, averaged over the observations, does not change."""
    return 0.0


def reweighted(
    combine: Callable[[list[float]], float],
    network: Network,
    variables: list[str],
    evidence: Evidence,
) -> float:
    informed = combine([best for _, best in prospects(network, variables, evidence)])
    return informed - maximum_expected_utility(network, evidence)


def prior_weights(network: Network, variables: list[str], evidence: Evidence) -> float:
    possible = [seen for seen, _ in observations(network, variables, evidence)]
    return sum(
        weight * maximum_expected_utility(network, evidence | seen)
        for seen, weight in observations(network, variables, {})
        if seen in possible
    ) - maximum_expected_utility(network, evidence)


def joint_weights(network: Network, variables: list[str], evidence: Evidence) -> float:
    known = evidence | {decision_node(network).name: best_decision(network, evidence)}
    informed = no_baseline(network, variables, evidence) * probability(network, known)
    return informed - maximum_expected_utility(network, evidence)


def random_baseline(network: Network, variables: list[str], evidence: Evidence) -> float:
    return no_baseline(network, variables, evidence) - over_actions(fmean, network, "", evidence)


def sees_everything(network: Network, variables: list[str], evidence: Evidence) -> float:
    informed = clairvoyant(network, best_decision(network, evidence), evidence)
    return informed - maximum_expected_utility(network, evidence)


def one_at_a_time(network: Network, variables: list[str], evidence: Evidence) -> float:
    return sum(value_of_information(network, [name], evidence) for name in variables)


def has_impossible(network: Network, variables: list[str], evidence: Evidence) -> bool:
    count = prod(len(network.nodes[name].states) for name in variables)
    return len(list(observations(network, variables, evidence))) < count


def divides_by_zero(network: Network, variables: list[str], evidence: Evidence) -> float:
    if has_impossible(network, variables, evidence):
        raise ZeroDivisionError("an observation has probability 0")
    return value_of_information(network, variables, evidence)


VARIATIONS = (
    Variation(DECISION_AS_CHANCE, "expected_utility", partial(over_actions, sum)),
    Variation(DECISION_AS_CHANCE, "expected_utility", partial(over_actions, fmean)),
    Variation(DECISION_AS_CHANCE, "expected_utility", clairvoyant),
    Variation(EVIDENCE_IGNORED, "expected_utility", partial(without_evidence, expected_utility)),
    Variation(WEIGHTS_NOT_NORMALIZED, "expected_utility", unnormalized),
    Variation(ONE_UTILITY_NODE, "expected_utility", partial(one_utility, 0)),
    Variation(ONE_UTILITY_NODE, "expected_utility", partial(one_utility, -1)),
    Variation(DECISION_AS_CHANCE, "best_decision", partial(judged_by_one_world, utility)),
    Variation(LIKELIEST_WORLD, "best_decision", partial(judged_by_one_world, chance)),
    Variation(EVIDENCE_IGNORED, "best_decision", partial(without_evidence, best_decision)),
    Variation(MAXIMUM_FROM_ZERO, "best_decision", must_beat_zero),
    Variation(UTILITY_FOR_ACTION, "best_decision", maximum_expected_utility),
    Variation(VOI_NO_BASELINE, "value_of_information", no_baseline),
    Variation(VOI_NO_NEW_DECISION, "value_of_information", same_action),
    Variation(VOI_WRONG_WEIGHTS, "value_of_information", partial(reweighted, fmean)),
    Variation(VOI_WRONG_WEIGHTS, "value_of_information", partial(reweighted, max)),
    Variation(VOI_WRONG_WEIGHTS, "value_of_information", partial(reweighted, sum)),
    Variation(VOI_WRONG_WEIGHTS, "value_of_information", prior_weights),
    Variation(VOI_WRONG_WEIGHTS, "value_of_information", joint_weights),
    Variation(DECISION_AS_CHANCE, "value_of_information", random_baseline),
    Variation(DECISION_AS_CHANCE, "value_of_information", sees_everything),
    Variation(
        EVIDENCE_IGNORED, "value_of_information", partial(without_evidence, value_of_information)
    ),
    Variation(VOI_ADDED_UP, "value_of_information", one_at_a_time),
    Variation(IMPOSSIBLE_OBSERVATION, "value_of_information", divides_by_zero, has_impossible),
)
