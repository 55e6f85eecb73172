"""The factors at hand during a replay, and which of them a printed input is."""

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
from bayesgrade.traces.method import Held, combine, furthest
from bayesgrade.traces.plan import Plan
from bayesgrade.traces.reader import Step

_SPARE = 24
"""How many factors over the same variables are remembered, beyond two per starting table."""


class Hand:
    """A used factor stays at hand, so that a repeated or abandoned step does no harm."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._by_variables: dict[tuple[str, ...], list[Held]] = {}
        for at, table in enumerate(plan.arranged):
            self.add(Held(known(table), 1 << at, (frozenset(table.variables),)))

    def __iter__(self) -> Iterator[Held]:
        return (held for alike in self._by_variables.values() for held in alike)

    def add(self, held: Held) -> None:
        alike = self._by_variables.setdefault(held.bounds.variables, [])
        alike.append(held)
        if len(alike) > _SPARE + 2 * len(self.plan.tables):
            made = (each for each in alike if each.history or each.is_rescaling)
            alike.remove(min(made, key=lambda each: not each.used))

    def alike(self, claim: Claim, taken: int) -> list[Held]:
        """The factors over a claim's variables, likeliest first. Other inputs hold `taken`."""
        alike = self._by_variables.get(claim.variables, [])
        if len(alike) < 2:
            return alike
        needed = self.plan.needed
        return sorted(alike, key=lambda x: (x.sources & taken > 0, x.used, not x.sources & needed))

    def find(self, claim: Claim, taken: int) -> tuple[Held, Bounds] | None:
        """The factor that a claim shows, and the bounds to go on with."""
        alike = self.alike(claim, taken)
        same = [held for held in alike if not misses(claim, held.bounds)]
        if claim.variables and (not same or same[0].used or same[0].sources & taken):
            for held in alike:
                if same and (held.used or held.sources & taken):
                    break
                if bounds := rescaled(claim, held.bounds):
                    return held, bounds
        if not same:
            return None
        # Factors that print alike may differ in digits that were not printed.
        return same[0], widened(reduce(either, (held.bounds for held in same)), claim)

    def unshown(self, claim: Claim, step: Step, taken: int) -> Iterator[Held]:
        """Factors over a claim's variables that are one kind of unprinted step away."""
        plan, wanted = self.plan, set(claim.variables)
        current = [held for held in furthest(self, plan) if not held.sources & taken]
        needed = [held for held in current if held.sources & plan.needed]
        groups = [[held] for held in current]
        for factors in (current, needed):
            if name := plan.next_hidden(wanted):
                groups.append([held for held in factors if name in held.bounds.variables])
            else:
                groups.append([x for x in factors if not plan.next_hidden(x.bounds.variables)])
        for group in groups:
            variables = {name for held in group for name in held.bounds.variables}
            summed = sorted(variables - wanted - plan.evidence.keys())
            if not group or not variables >= wanted or (variables == wanted and len(group) == 1):
                continue
            if summed and (len(group) > 1 or summed != [plan.next_hidden(variables)]):
                continue
            bounds = implied(claim.variables, [held.bounds for held in group], summed, plan)
            held, work = combine(step._replace(operations=()), group, bounds, plan)
            for done in work:
                done.status = "unshown"
                done.line = claim.printed.line
            yield held
