"""Independence by enumeration, and rebuilding a network in another order."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import prod

import numpy as np

from bayeskit import Network, Node
from bayesref.engine.errors import TooLarge
from bayesref.engine.exact import whole_joint
from bayesref.engine.graph import d_separated
from bayesref.engine.inference import conditional, posterior
from bayesref.engine.lookup import variables

# Relative, since two rare events can differ twentyfold and still be 1e-9 apart.
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Witness:
    """States at which `with_ys` = P(xs | ys, given) is not `without_ys` = P(xs | given)."""

    xs: dict[str, str]
    ys: dict[str, str]
    given: dict[str, str]
    with_ys: float
    without_ys: float

    @property
    def gap(self) -> float:
        return abs(self.with_ys - self.without_ys)


@dataclass(frozen=True)
class Independence:
    """`witness` has the largest gap. `exact` is False if floats decided, to 1 part in 1e9."""

    holds: bool
    witness: Witness | None
    exact: bool

    def __bool__(self) -> bool:
        return self.holds


def independence(
    network: Network, xs: Sequence[str], ys: Sequence[str], given: Sequence[str] = ()
) -> Independence:
    """Whether P(xs | ys, given) = P(xs | given) wherever P(ys, given) > 0."""
    groups = [variables(network, group) for group in (given, ys, xs)]
    if d_separated(network, xs, ys, given):
        return Independence(True, None, exact=True)
    names = variables(network, *groups)
    try:
        whole = whole_joint(network, names)
    except TooLarge:
        whole = None
    joint = posterior(network, names).values if whole is None else whole
    shape = joint.shape
    zyx = joint.reshape([prod(len(network.nodes[v].states) for v in group) for group in groups])
    zy, zx = zyx.sum(2, keepdims=True), zyx.sum(1, keepdims=True)
    z = zx.sum(2, keepdims=True)
    with_ys, without_ys = np.broadcast_arrays(
        (zyx / np.where(zy == 0, 1, zy)).astype(float), (zx / np.where(z == 0, 1, z)).astype(float)
    )
    gaps = abs(with_ys - without_ys)
    if whole is None:
        differs = (zy > 0) & (gaps > TOLERANCE * np.maximum(with_ys, without_ys))
    else:
        differs = zyx * z != zy * zx
    if not differs.any():
        return Independence(True, None, exact=whole is not None)
    worst = int(np.where(differs, gaps, -1).argmax())
    at = dict(zip(names, np.unravel_index(worst, shape), strict=True))
    z_at, y_at, x_at = ({v: network.nodes[v].states[at[v]] for v in group} for group in groups)
    witness = Witness(x_at, y_at, z_at, float(with_ys.flat[worst]), float(without_ys.flat[worst]))
    return Independence(False, witness, exact=whole is not None)


def minimal_parents(network: Network, name: str, candidates: Sequence[str]) -> list[str]:
    """The fewest candidates given which `name` is independent of the rest, earliest first."""
    variables(network, name, candidates)

    def screens(parents: Collection[str]) -> bool:
        rest = [other for other in candidates if other not in parents]
        return independence(network, [name], rest, list(parents)).holds

    # One that matters even given all the others is in every answer. With zeros, more may be needed.
    needed = [one for one in candidates if not screens([v for v in candidates if v != one])]
    spare = [other for other in candidates if other not in needed]
    for size in range(len(spare)):
        for more in combinations(spare, size):
            if screens([*needed, *more]):
                return [other for other in candidates if other in needed or other in more]
    return list(candidates)


def smallest_parent_sets(
    network: Network, name: str, candidates: Sequence[str]
) -> tuple[tuple[str, ...], ...]:
    """Every set that is as good as `minimal_parents`. Only zeros allow more than one."""
    return tuple(
        parents
        for parents in combinations(candidates, len(minimal_parents(network, name, candidates)))
        if independence(network, [name], [v for v in candidates if v not in parents], parents)
    )


def reorder(network: Network, order: Sequence[str]) -> Network:
    """The same distribution over `order`, each variable with minimal parents among earlier ones.

    Variables left out are summed out. A row whose parents' states are impossible is uniform.
    """
    order = variables(network, order)
    nodes = {}
    for place, name in enumerate(order):
        states = network.nodes[name].states
        parents = minimal_parents(network, name, order[:place])
        rows = np.moveaxis(conditional(network, [name], parents).values, 0, -1)
        table = np.nan_to_num(rows, nan=1 / len(states)).ravel().tolist()
        nodes[name] = Node(name, states, tuple(parents), tuple(table))
    return Network(nodes)


def parameter_count(network: Network) -> int:
    """How many probabilities can be chosen freely."""
    chance = [node for node in network.nodes.values() if node.kind == "chance"]
    return sum(len(node.table) - len(node.table) // len(node.states) for node in chance)
