"""Plans for every marginal at once.

One backward pass shares all the work, but it must take in every table. A leaf that is not observed
matters only to itself, so where many leaves make the graph dense, a pass for each group of them is
far cheaper.
"""

from collections.abc import Collection

from bayeskit.network import Network
from bayesref.engine.graph import ancestors
from bayesref.engine.ordering import elimination_order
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
        if len(group) < 2 and 32 * work > memory_limit:
            # No split can help, so refuse now if this one does not fit.
            trial = draft(group)
            trial.order = whole.order
            _plan(trial, [])
        # A pass holds its tables until it comes back, so its work is a fair guide to its memory.
        cramped = 32 * work > memory_limit
        if len(group) > 1 and (cramped or work > 8 * overhead):
            if cramped and group is leaves:
                cheapest([])
            middle = len(group) // 2
            first, cost = cheapest(group[:middle])
            if cramped or cost < work:
                second, more = cheapest(group[middle:])
                if cramped or cost + more < work:
                    return first + second, cost + more + overhead
        return [whole], work + overhead

    plans, done = [], set(observed)
    for part in cheapest(leaves)[0]:
        names = [name for name in part.letters if name not in done]
        done.update(names)
        plans.append((names, _plan(part, names)))
    return plans


def _plan(draft: Draft, names: list[str]) -> Plan:
    total, found = draft.joint(()), draft.program.marginals()
    return draft.plan([total, *(found[draft.letters[name]] for name in names)])
