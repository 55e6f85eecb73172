"""The factors that are available during a replay, and which of them a printed input is."""

from collections.abc import Iterator
from functools import reduce

from bayesgrade.traces.intervals import (
    Bounds,
    Claim,
    either,
    implied,
    known,
    misses,
    rescaled,
    widened,
)
from bayesgrade.traces.method import Tracked, combine, furthest
from bayesgrade.traces.plan import Plan
from bayesgrade.traces.printouts import Step

_EXTRA = 24
"""How many factors over the same variables are remembered, beyond two per starting table."""


class Available:
    """A used factor stays available, so that a repeated or abandoned step does no harm."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._by_variables: dict[tuple[str, ...], list[Tracked]] = {}
        for at, table in enumerate(plan.arranged):
            self.add(Tracked(known(table), 1 << at, (frozenset(table.variables),)))

    def __iter__(self) -> Iterator[Tracked]:
        return (factor for alike in self._by_variables.values() for factor in alike)

    def add(self, factor: Tracked) -> None:
        alike = self._by_variables.setdefault(factor.bounds.variables, [])
        alike.append(factor)
        if len(alike) > _EXTRA + 2 * len(self.plan.tables):
            made = (each for each in alike if each.history or each.is_rescaling)
            alike.remove(min(made, key=lambda each: not each.used))

    def alike(self, claim: Claim, taken: int) -> list[Tracked]:
        """The factors over a claim's variables, likeliest first. Other inputs use `taken`."""
        alike = self._by_variables.get(claim.variables, [])
        if len(alike) < 2:
            return alike
        needed = self.plan.needed
        return sorted(alike, key=lambda x: (x.sources & taken > 0, x.used, not x.sources & needed))

    def find(self, claim: Claim, taken: int) -> tuple[Tracked, Bounds] | None:
        """The factor that a claim shows, and the bounds to go on with."""
        alike = self.alike(claim, taken)
        same = [factor for factor in alike if not misses(claim, factor.bounds)]
        if claim.variables and (not same or same[0].used or same[0].sources & taken):
            for factor in alike:
                if same and (factor.used or factor.sources & taken):
                    break
                if bounds := rescaled(claim, factor.bounds):
                    return factor, bounds
        if not same:
            return None
        # Factors that print alike may differ in digits that were not printed.
        return same[0], widened(reduce(either, (factor.bounds for factor in same)), claim)

    def unshown(self, claim: Claim, step: Step, taken: int) -> Iterator[Tracked]:
        """Factors over a claim's variables that are one kind of unprinted step away."""
        plan, wanted = self.plan, set(claim.variables)
        current = [factor for factor in furthest(self, plan) if not factor.sources & taken]
        needed = [factor for factor in current if factor.sources & plan.needed]
        groups = [[factor] for factor in current]
        for factors in (current, needed):
            if name := plan.next_hidden(wanted):
                groups.append([factor for factor in factors if name in factor.bounds.variables])
            else:
                groups.append([x for x in factors if not plan.next_hidden(x.bounds.variables)])
        for group in groups:
            variables = {name for factor in group for name in factor.bounds.variables}
            summed = sorted(variables - wanted - plan.evidence.keys())
            if not group or not variables >= wanted or (variables == wanted and len(group) == 1):
                continue
            if summed and (len(group) > 1 or summed != [plan.next_hidden(variables)]):
                continue
            bounds = implied(claim.variables, [factor.bounds for factor in group], summed, plan)
            factor, work = combine(step._replace(operations=()), group, bounds, plan)
            for done in work:
                done.status = "unshown"
                done.line = claim.printed.line
            yield factor
