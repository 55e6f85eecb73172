"""A computation on tables, written down before any of it is done.

A variable is one character and a scope is a string of them, so that a step is nearly its own
`einsum` subscripts. Tables are numbered: first the given ones, then the result of each step.
"""

from collections import defaultdict
from itertools import combinations, count
from math import prod
from operator import itemgetter
from string import ascii_letters

from bayesref.engine.ordering import Bucket

Step = tuple[list[int], str, int]
"""The tables to multiply; subscripts such as `ab,bc->ac`; the number of entries in the product."""

SMALL = 2000
"""Up to this many multiplications, a call to NumPy costs more than its arithmetic."""

MOST_OPERANDS = 24
_LARGE = 50_000
_LETTERS = "".join(sorted(ascii_letters))
_SIGNS = f",->{_LETTERS}"


def alphabet(count: int) -> str:
    """At least `count` characters to stand for variables, in ascending order."""
    if count <= len(_LETTERS):
        return _LETTERS
    # Python keeps one object for each character below 256, so those are the quickest to look up.
    return _LETTERS + "".join(map(chr, range(128, 128 + count - len(_LETTERS))))


class Program:
    def __init__(self, scopes: list[str], sizes: dict[str, int]) -> None:
        self.scopes = scopes
        self.sizes = sizes
        self.steps: list[Step] = []

    def entries(self, scope: str | set[str]) -> int:
        return prod(map(self.sizes.__getitem__, scope))

    def add(self, tables: list[int], scope: str, work: int) -> int:
        """One step: multiply `tables`, and sum out whatever is not in `scope`."""
        scopes = self.scopes
        subscripts = f"{','.join(map(scopes.__getitem__, tables))}->{scope}"
        if not subscripts.isascii():
            names = "".join(dict.fromkeys(",->" + subscripts))
            subscripts = subscripts.translate(str.maketrans(names, _SIGNS[: len(names)]))
        self.steps.append((tables, subscripts, work))
        scopes.append(scope)
        return len(scopes) - 1

    def contract(self, tables: list[int], scope: str, work: int = 0) -> int:
        """As `add`, but two tables at a time where that saves arithmetic.

        `work` is the number of entries in the product, if that is known already.
        """
        scopes, entries = self.scopes, self.entries
        while len(tables) > MOST_OPERANDS:
            tables = sorted(tables, key=scopes.__getitem__)
            batches = [tables[at : at + 8] for at in range(0, len(tables), 8)]
            tables = [self.contract(batch, _spell(self._span(batch))) for batch in batches]
        work, size = work or entries(self._span(tables)), self.sizes.__getitem__
        while len(tables) > 2 and work * len(tables) > SMALL:
            if len(tables) == 3 or work > _LARGE:
                pairs = [*combinations(tables, 2)]
            else:
                # Pairs without the smallest table are worth weighing only in a large product.
                least = min(tables, key=lambda table: prod(map(size, scopes[table])))
                pairs = [(least, table) for table in tables if table != least]
            weight, a, b = min(
                [(prod(map(size, {*scopes[a], *scopes[b]})), a, b) for a, b in pairs]
            )
            span, taken = {*scopes[a], *scopes[b]}, [a, b]
            if 3 * weight <= SMALL and len(tables) > 3:
                # A small step may as well take in every table that does not enlarge it.
                within = [t for t in tables if t not in taken and span.issuperset(scopes[t])]
                taken += within[: min(SMALL // weight, len(tables) - 1) - 2]
            tables = [table for table in tables if table not in taken]
            if summed := span.difference(scope, *map(scopes.__getitem__, tables)):
                work //= entries(summed)
            tables.append(self.add(taken, _spell(span - summed), weight))
        return self.add(tables, scope, work)

    def eliminate(self, order: list[Bucket], scope: str) -> int:
        """Bucket elimination over all the tables. Small neighbouring buckets share one step."""
        sizes = self.sizes
        rank = dict(zip([*map(itemgetter(0), order), *scope], count())).__getitem__
        buckets: dict[str, list[int]] = defaultdict(list)
        for table, its_scope in enumerate(self.scopes):
            first = min(its_scope, key=rank) if len(its_scope) > 1 else its_scope
            buckets["" if first in scope else first].append(table)
        # A bucket's product is put off until it is known whether the next bucket can take it in.
        put_off: dict[str, list[tuple[list[int], int, int, str]]] = defaultdict(list)
        final: Bucket = "", set(), self.entries(scope)
        for variable, around, weight in (*order, final):
            tables, work = buckets[variable], weight
            for its_tables, its_work, its_size, message in put_off.get(variable, ()):
                joined = work * its_work // its_size
                operands = len(tables) + len(its_tables)
                if joined * operands <= SMALL and operands <= MOST_OPERANDS:
                    tables += its_tables
                    work = joined
                else:
                    tables.append(self.finish(its_tables, message, its_work))
            if variable:
                message = "".join(sorted(around, key=rank) if len(around) > 1 else around)
                following = put_off["" if message[:1] in scope else message[0]]
                following.append((tables, work, weight // sizes[variable], message))
        return self.finish(tables, scope, work)

    def marginals(self) -> dict[str, int]:
        """Add a table in proportion to each variable's marginal, once all are eliminated.

        This is the backward pass of a junction tree: the steps are visited in reverse, and each
        is told the product of everything outside it.
        """
        scopes, entries = self.scopes, self.entries
        given = len(scopes) - len(self.steps)
        outside: dict[int, list[int]] = {len(scopes) - 1: []}
        found = {}
        for result, (tables, _, work) in reversed(list(enumerate(self.steps, given))):
            around = [*tables, *outside.pop(result)]
            summed = self._span(tables).difference(scopes[result])
            small = work * len(around) <= SMALL
            homes: dict[int, str] = {}
            if not small:
                for variable in sorted(summed):
                    holders = [table for table in tables if variable in scopes[table]]
                    home = min(holders, key=lambda table: entries(scopes[table]))
                    homes[home] = homes.get(home, "") + variable
            for table in tables:
                if table >= given or table in homes:
                    others = [other for other in around if other != table]
                    if others:
                        known = self._span(others)
                        scope = "".join([v for v in scopes[table] if v in known])
                        others = [self.finish(others, scope, work)]
                    outside[table] = others
            groups = [([home, *outside[home]], scope) for home, scope in homes.items()]
            for factors, scope in [(around, _spell(summed))] if small and summed else groups:
                joint = self.contract(factors, scope)
                for v in scope:
                    found[v] = joint if scope == v else self.add([joint], v, entries(scope))
        return found

    def finish(self, tables: list[int], scope: str, work: int) -> int:
        """`contract`, where the number of entries in the product is known already."""
        if len(tables) <= 2 or (work * len(tables) <= SMALL and len(tables) <= MOST_OPERANDS):
            return self.add(tables, scope, work)
        return self.contract(tables, scope, work)

    def _span(self, tables: list[int]) -> set[str]:
        scopes = self.scopes
        return set("".join([scopes[table] for table in tables]))


def _spell(scope: set[str]) -> str:
    return "".join(sorted(scope))
