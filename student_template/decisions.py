"""Decision networks: the expected utility of an action, and the value of information.

Fill in each function, and run `python check.py` to test it. You may add functions of your own.

`network.nodes` maps names to nodes, in no particular order. A node has a `name`, `states`,
`parents` and a `kind`:
- "chance": `network.factor(name)` is its table. The node comes first, then its parents.
- "decision": there is exactly one. Its states are the actions, and it has no table. If it has
  parents, they are known when you decide, so they are always in the evidence. It may be a parent of
  chance nodes as well as of utility nodes.
- "utility": there are one or more, and their utilities add up. `network.factor(name)` is a table
  over the node's parents. Utilities may be negative.

In a factor, a state is its position in the node's `states`. `evidence` gives the states of some
chance nodes by name, such as {"Rain": "yes"}. It is always possible, and the decision has no
influence on it.

No test has more than five chance nodes, so it is fast enough to list every world (every combination
of their states). Do not change the arguments, and do not round: numbers are compared to 3 decimal
places.

The examples use this network:

>>> from bayeskit import Node
>>> rain = Node("Rain", ("no", "yes"), (), [0.75, 0.25])
>>> take = Node("Take", ("nothing", "coat"), (), [], "decision")
>>> comfort = Node("Comfort", (), ("Rain", "Take"), [8, 6, 0, 4], "utility")
>>> walk = Network({"Rain": rain, "Take": take, "Comfort": comfort})
>>> walk.factor("Comfort")
Factor(['Rain', 'Take'], [[8.0, 6.0], [0.0, 4.0]])
"""

from bayeskit import Network


def expected_utility(network: Network, action: str, evidence: dict[str, str]) -> float:
    """The expected total utility of taking `action`, given the evidence.

    >>> expected_utility(walk, "coat", {}), expected_utility(walk, "coat", {"Rain": "yes"})
    (5.5, 4.0)
    """
    raise NotImplementedError


def best_decision(network: Network, evidence: dict[str, str]) -> str:
    """An action with the greatest expected utility. If actions tie, any of them is right.

    >>> best_decision(walk, {}), best_decision(walk, {"Rain": "yes"})
    ('nothing', 'coat')
    """
    raise NotImplementedError


def value_of_information(network: Network, variables: list[str], evidence: dict[str, str]) -> float:
    """How much expected utility you gain if you will see all of `variables` before you decide.

    Compare deciding with and without seeing them. In both cases you know `evidence`, and you take
    the best action for what you know. `variables` are one or more chance nodes that are not in the
    evidence, and the decision has no influence on them. Some of their states may be impossible,
    given the evidence or each other: those add nothing.

    >>> value_of_information(walk, ["Rain"], {})
    1.0
    """
    raise NotImplementedError
