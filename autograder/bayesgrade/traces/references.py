"""Finds the factors that a step uses, when it names its inputs or leaves them to the method."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, combinations, islice, product
from math import log10
from typing import NamedTuple

from bayesgrade.traces import intervals
from bayesgrade.traces.available import Available
from bayesgrade.traces.intervals import Bounds, Claim, InvalidTable
from bayesgrade.traces.method import Tracked, Work, furthest
from bayesgrade.traces.plan import describe_factor
from bayesgrade.traces.printouts import Operation, Reference, Step

_MOST_TRIES = 96
"""How many choices of inputs are tried for one step, in each way of choosing them."""

_MOST_PLACES = 6

type Group = Sequence[Tracked]
type Check = Callable[[Step, list[Bounds]], tuple[Bounds, Bounds | None]]
"""What a step's result should be, and the bounds to carry forward if it is that."""


class Choice(NamedTuple):
    step: Step
    """With the operations that lead from these inputs to its result."""
    operands: list[Tracked]
    bounds: list[Bounds]


class Search(NamedTuple):
    step: Step
    result: Claim
    printed: Choice
    """The inputs that have a table of their own."""
    available: Available
    results: dict[int, Tracked]
    """The factor that each earlier step made, by the line of its table."""
    check: Check
    widest: float

    def choose(self, named: Sequence[Reference]) -> tuple[Choice, bool]:
        """The likeliest inputs, and whether all but one cell of the result follows from them."""
        options = [self.candidates(each) for each in named]
        ways = [self.named_groups(options)] if self.step.named else []
        if not self.step.named or (self.step.in_prose and not self.printed.operands):
            ways.append(self.implied_groups())
        ways.append(self.incomplete_groups(named, options))
        groups = [group for way in ways for group in islice(way, _MOST_TRIES)]
        if not groups:
            what = describe_factor(self.result.variables)
            unknown = [each.text for each in named if not self.candidates(each)]
            reason = f"No table or earlier step gives {unknown[0] if unknown else 'inputs'}"
            raise InvalidTable(f"{reason}, from which to make {what}.", self.step.line)
        best: tuple[tuple[bool, bool, int], Choice] | None = None
        for choice in self.choices(groups):
            before = {name for each in choice.bounds for name in each.variables}
            if not before.issuperset(self.result.variables):
                rank = True, True, 0
            else:
                expected, verified = self.check(choice.step, choice.bounds)
                missed = len(intervals.misses(self.result, expected))
                if verified and (not missed or choice.step.operations[0] == "normalize"):
                    return choice, True
                rank = False, verified is None, 0 if verified else missed
            if best is None or rank < best[0]:
                best = rank, choice
        assert best
        (wrong_columns, _, missed), choice = best
        return choice, not wrong_columns and missed <= min(1, len(self.result.values) - 1)

    def choices(self, groups: Sequence[Group]) -> Iterator[Choice]:
        """A starting table that is not shown may have been rounded before it was used."""
        fewest = round(-log10(2 * self.widest))
        for places in (None, *range(_MOST_PLACES, fewest - 1, -1)):
            for group in groups:
                bounds = [_rounded(factor, places) for factor in group]
                if places is None or any(
                    x.bounds is not y for x, y in zip(group, bounds, strict=True)
                ):
                    operands = [*self.printed.operands, *group]
                    step = self.step._replace(operations=self.operations(operands))
                    yield Choice(step, operands, [*self.printed.bounds, *bounds])

    def operations(self, operands: Group) -> tuple[Operation, ...]:
        step, evidence = self.step, self.available.plan.evidence
        dropped = {x for each in operands for x in each.bounds.variables} - {*self.result.variables}
        stated = step.operations
        if stated == ("restrict",) and len(operands) == 1:
            return stated
        if stated[0] == "normalize":
            return (*stated, "restrict") if dropped <= evidence.keys() else stated
        if not dropped and (len(operands) > 1 or not step.named or "multiply" in stated):
            return ("multiply",)
        if dropped and dropped <= evidence.keys() and len(operands) == 1:
            is_said = {name.lower() for name in dropped} <= step.observed
            return ("restrict",) if is_said else stated
        if dropped - evidence.keys() and "sumout" not in stated:
            return stated
        return ("multiply", *stated, "restrict") if dropped & evidence.keys() else stated

    def named_groups(self, options: Sequence[Group]) -> Iterator[Group]:
        groups = list(_disjoint(options, _sources(self.printed.operands)))
        if not groups and all(options):
            groups.append([each[0] for each in options])
        return iter(groups)

    def incomplete_groups(
        self, named: Sequence[Reference], options: Sequence[Group]
    ) -> Iterator[Group]:
        """An input that no step has made costs only the step that is missing."""
        wanted = set(self.result.variables)
        for at, each in enumerate(named):
            if each.table is None and each.variables is not None:
                variables = self.variables(each)
                others = [*options[:at], *options[at + 1 :]]
                for group in islice(_disjoint(others, _sources(self.printed.operands)), 4):
                    yield from ([*group, x] for x in self.unshown(variables, group))
            elif each.table is None and len(named) == 1:
                for name in self.available.plan.ranks:
                    yield from ([x] for x in self.unshown(wanted | {name}, ()))

    def unshown(self, variables: set[str], others: Group) -> Iterator[Tracked]:
        claim = self.result._replace(variables=tuple(sorted(variables)))
        return self.available.unshown(claim, self.step, _sources(others))

    def variables(self, reference: Reference) -> set[str]:
        names = self.available.plan.names
        return {names.get(x) or names.get(x.lower(), x) for x in reference.variables or ()}

    def candidates(self, reference: Reference) -> list[Tracked]:
        """The factors that a name could stand for, likeliest first."""
        if reference.table and (made := self.results.get(reference.table.line)):
            return self.versions(made)
        plan, factors = self.available.plan, list(self.available)[::-1]
        written, observed = self.variables(reference), plan.evidence.keys()
        if reference.variables is None:
            fitting = [x for x in factors if x.sources and self.could_give(x)]
        else:
            fitting = [x for x in factors if x.bounds.variables - observed == written - observed]
            fitting = [x for x in fitting if x.sources and written.issuperset(x.bounds.variables)]
        return sorted(fitting, key=lambda x: (x.used, set(x.bounds.variables) != written))

    def could_give(self, factor: Tracked) -> bool:
        extra = {*factor.bounds.variables} - {*self.result.variables}
        return len(extra - self.available.plan.evidence.keys()) <= (
            "sumout" in self.step.operations
        )

    def versions(self, factor: Tracked) -> list[Tracked]:
        """A factor, then the same one as it should have been printed, or at another scale."""
        alike = self.available.alike(self.result._replace(variables=factor.bounds.variables), 0)
        return [factor, *(x for x in alike if x is not factor and x.sources == factor.sources)][:3]

    def implied_groups(self) -> Iterator[Group]:
        """The inputs that the method leaves for a step that names none."""
        plan, stated = self.available.plan, self.step.operations
        wanted = set(self.result.variables)
        current = furthest(list(self.available)[::-1], plan)
        observed = plan.evidence.keys()
        groups: list[Iterable[Group]] = []
        if "restrict" in stated:
            factors = sorted(self.available, key=lambda x: (x.used, len(x.bounds.variables)))
            groups.append(
                [x] for x in factors if wanted < {*x.bounds.variables} <= wanted | observed
            )
        if "sumout" in stated or "multiply" in stated:
            for name in plan.ranks:
                bucket = [x for x in current if name in x.bounds.variables]
                needed = [x for x in bucket if x.sources & plan.needed]
                scope = wanted | {name} if "sumout" in stated else wanted
                groups.append(
                    [x for x in (bucket, needed) if scope <= _scope(x) <= scope | observed]
                )
            if "sumout" in stated:
                groups.append([x] for x in current if _scope([x]) > wanted)
            inside = [x for x in current if _scope([x]) - observed <= wanted]
            sizes = dict.fromkeys([len(inside), *range(2, len(inside))])
            subsets = chain.from_iterable(combinations(inside, size) for size in sizes)
            tried = islice(subsets, 8 * _MOST_TRIES)
            groups.append(x for x in tried if len(x) > 1 and _scope(x) >= wanted)
        same = [x for x in self.available if set(x.bounds.variables) == wanted]
        same.sort(key=lambda x: (x.used, -x.sources.bit_count()))
        for group in filter(None, chain(*groups)):
            yield from islice(product(*map(self.versions, group)), 4)
        yield from ([x] for x in same)


def _scope(group: Group) -> set[str]:
    return {name for each in group for name in each.bounds.variables}


def _sources(group: Group) -> int:
    sources = 0
    for each in group:
        sources |= each.sources
    return sources


def _disjoint(options: Sequence[Group], taken: int) -> Iterator[Group]:
    """One factor from each list, with no starting table in two of them."""
    partial: list[tuple[tuple[Tracked, ...], int]] = [((), taken)]
    for factors in options:
        longer = {
            frozenset((*group, each)): ((*group, each), used | each.sources)
            for group, used in partial
            for each in factors
            if not each.sources & used
        }
        partial = list(longer.values())[:_MOST_TRIES]
    return (group for group, _ in partial)


def _rounded(factor: Tracked, places: int | None) -> Bounds:
    bounds = factor.bounds
    if places is None or factor.history:
        return bounds
    cells = [round(cell, places) or cell for cell in bounds.exact]
    if all(abs(new - old) < 1e-12 for new, old in zip(cells, bounds.exact, strict=True)):
        return bounds
    return intervals.either(bounds, Bounds(bounds.variables, bounds.exact, cells, cells))


def mark_restrictions(step: Step, operands: Group, work: Sequence[Work]) -> None:
    """`P(A | B=1)` as an input was restricted before any step. `P(A | B)` never was."""
    if step.operations[0] == "restrict":
        return
    for done in work:
        if done.operation != "restrict":
            continue
        holders = [each for each in operands if done.variable in each.bounds.variables]
        done.in_advance = all(each.sources.bit_count() == 1 for each in holders)
        if done.variable.lower() not in step.observed:
            done.status, done.line = "unshown", step.line
