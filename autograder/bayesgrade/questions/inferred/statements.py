"""Checks independence statements against graphs."""

from collections.abc import Iterator, Sequence
from copy import replace
from itertools import combinations, islice

from bayesgrade.hints import with_hints
from bayesgrade.questions.answers.claims import Claim
from bayesgrade.questions.answers.statements import ORIGINAL, REBUILT, Statement
from bayesgrade.questions.statements_records import Key, write_claims
from bayesgrade.questions.work import Work
from bayesgrade.result import Note, Verdict
from bayeskit.network import Network
from bayesref.engine import QueryError, d_separated
lazy from bayesgrade.questions.inferred.follow_through import own_graph

_MOST_TRIED = 70_000
"""Enough to try every statement about twelve variables."""


def judge_claims(
    statements: tuple[Statement, ...], marks: float, count: int, key: Key, work: Work
) -> Verdict:
    names = _graph_names(key)

    def passes(statement: Statement, graphs: Sequence[Network]) -> bool:
        claim = statement.claim
        if statement.graph in names and not _asserts(graphs[names.index(statement.graph)], claim):
            return False
        return is_valid(claim, graphs, key.either)

    wrong = [each for each in statements if not passes(each, key.graphs)]
    share = _share(len(statements) - len(wrong), len(wrong), len(key.examples))
    if share == 1:
        return Verdict(marks)
    notes = [Note(f'"{each}": {_fault(each.claim, key.graphs)}.', "hint") for each in wrong[:5]]
    if not wrong:
        notes.append(Note("There are more valid statements than you listed.", "hint"))
    notes.append(Note(f"One full answer is: {write_claims(key.examples)}.", "expected"))
    if key.follow and wrong and (own := own_graph(work, key.follow)):
        graphs = (*key.graphs[:-1], own)
        right = sum(each not in wrong or passes(each, graphs) for each in statements)
        gain = _share(right, len(statements) - right, len(key.examples) or count) - share
        if gain > 0:
            score = marks * (share + key.follow.method * gain)
            return Verdict(score, (key.follow.note("Your list"), notes[-1]))
    misled = bool(wrong) and all(ignores_collider(each.claim, key) for each in wrong)
    return Verdict(marks * share, *with_hints(notes, [key.collider_rule] if misled else []))


def _graph_names(key: Key) -> tuple[str, ...]:
    """A suite of the first release names no graph, but rebuilding a graph never removes arcs."""
    if key.graph_names or len(key.graphs) < 2:
        return key.graph_names
    first, second = (sum(len(node.parents) for node in each.nodes.values()) for each in key.graphs)
    if first == second:
        return ()
    return (ORIGINAL, REBUILT) if first < second else (REBUILT, ORIGINAL)


def is_valid(claim: Claim, graphs: Sequence[Network], either: bool) -> bool:
    first, *second = (_asserts(graph, claim) for graph in graphs)
    return first != second[0] if either else first and not any(second)


def valid_claims(
    graphs: Sequence[Network], either: bool, names: Sequence[str], count: int
) -> tuple[Claim, ...]:
    """Up to `count` valid statements, the shortest first.

    Sets are d-separated exactly when each pair of their members is, so pairs are all that is tried.
    """
    tried = pair_claims(names)
    valid = (claim for claim in islice(tried, _MOST_TRIED) if is_valid(claim, graphs, either))
    found = tuple(islice(valid, count))
    if len(found) < count and next(tried, None):
        raise QueryError(f"there are too many variables to tell whether {count} statements exist")
    return found


def pair_claims(names: Sequence[str]) -> Iterator[Claim]:
    for size in range(len(names) - 1):
        for x, y in combinations(names, 2):
            for given in combinations([name for name in names if name not in (x, y)], size):
                yield Claim((x,), (y,), given)


def opened_by_collider(graph: Network, claim: Claim) -> bool:
    """Whether the graph denies the claim only because a collider or its descendant is observed."""
    unobserved = {
        name: replace(node, parents=tuple(p for p in node.parents if p not in claim.given))
        for name, node in graph.nodes.items()
        if name not in claim.given
    }
    return not _asserts(graph, claim) and d_separated(Network(unobserved), claim.xs, claim.ys)


def _asserts(graph: Network, claim: Claim) -> bool:
    return d_separated(graph, claim.xs, claim.ys, claim.given)


def _share(right: int, wrong: int, needed: int) -> float:
    """A wrong statement beyond the number asked for cancels a right one, so guessing fails."""
    if not needed:
        return float(not wrong)
    counted = min(right, needed)
    return max(counted - max(counted + wrong - needed, 0), 0) / needed


def _fault(claim: Claim, graphs: Sequence[Network]) -> str:
    asserted = [_asserts(graph, claim) for graph in graphs]
    if len(graphs) == 1:
        return "the graph leaves a path open between them"
    if asserted[0] != asserted[1]:
        return "only the other graph asserts this"
    return "both graphs assert this" if asserted[0] else "neither graph asserts this"


def ignores_collider(claim: Claim, key: Key) -> bool:
    """Whether the claim would be valid if observing never opened a path."""
    first, *second = key.graphs
    opened = opened_by_collider(first, claim)
    return opened and not any(_asserts(graph, claim) for graph in second)
