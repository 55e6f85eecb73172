"""Plans for every marginal at once.

One backward pass shares all the work, but it must take in every table. A leaf that is not observed
matters only to itself, so where many leaves tangle the graph, a pass for each group of them is far
cheaper.
"""

from collections.abc import Collection

from bayeskit.network import Network
from bayesref.engine.errors import TooLarge
from bayesref.engine.graph import ancestors
from bayesref.engine.ordering import HOPELESS, elimination_order
from bayesref.engine.plans import Draft, Plan

Survey = list[tuple[list[str], Plan]]
"""Each plan answers with the total, and then the marginals of these variables."""

# Planning a pass takes about as long, for each variable, as running this many entries.
_PLANNING = 20_000


def survey(network: Network, observed: Collection[str], memory_limit: int) -> Survey:
    chance = [node for node in network.nodes.values() if node.kind == "chance"]
    inner = {parent for node in chance for parent in node.parents}.union(observed)
    leaves = [node.name for node in chance if node.name not in inner]

    def draft(group: list[str]) -> Draft:
        return Draft(network, ancestors(network, [*group, *observed]), observed, memory_limit)

    def cheapest(group: list[str]) -> tuple[list[Draft], int]:
        whole = draft(group)
        sizes = whole.program.sizes
        if len(sizes) < 16 and whole.program.entries(set(sizes)) < _PLANNING:
            return [whole], _PLANNING
        whole.order = elimination_order(whole.program.scopes, sizes, "", len(group) > 1)
        work, overhead = whole.order[1], _PLANNING * len(sizes)
        if len(group) < 2 and work > min(HOPELESS - 1, 1000 * memory_limit):
            raise TooLarge(8 * work, memory_limit)
        if len(group) > 1 and work > 8 * overhead:
            middle = len(group) // 2
            first, cost = cheapest(group[:middle])
            if cost < work:
                second, more = cheapest(group[middle:])
                if cost + more < work:
                    return first + second, cost + more + overhead
        return [whole], work + overhead

    plans, done = [], set(observed)
    for part in cheapest(leaves)[0]:
        names = [name for name in part.letters if name not in done]
        done.update(names)
        total, found = part.joint(()), part.program.marginals()
        plans.append((names, part.plan([total, *(found[part.letters[name]] for name in names)])))
    return plans
