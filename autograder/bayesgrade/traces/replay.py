"""Goes through a trace, checking each step's inputs and result against what came before."""

import re
from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass, field
from math import inf, isnan, prod
from typing import NamedTuple

from bayesgrade.traces import intervals
from bayesgrade.traces.available import Available
from bayesgrade.traces.intervals import Bounds, Claim, InvalidTable
from bayesgrade.traces.method import Tracked, Work, combine
from bayesgrade.traces.plan import Plan, Stage, describe_factor
from bayesgrade.traces.printouts import Step
from bayesgrade.traces.tables import read_state
lazy from bayesgrade.traces import references

_MAX_ERRORS = 300
"""A replay stops after this many wrong or unprinted steps."""

_MAX_INPUTS = 64
_SETTING = re.compile(r"\b(\w+) ?==? ?([\w.]+)")


class Fault(NamedTuple):
    reason: str
    line: int


class Outcome(NamedTuple):
    """A step that was replayed, the table that it printed, and the factor that this stands for."""

    step: Step
    claim: Claim
    factor: Tracked
    right: bool


@dataclass
class Replay:
    plan: Plan
    available: Available
    widest: float
    """The margin of the required decimals."""
    work: list[Work] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    copied: int = 0
    miscopied: int = 0
    """The starting tables that were printed rightly, and wrongly."""
    errors: int = 0
    taken: dict[tuple[object, ...], Tracked] = field(default_factory=dict)
    """The result of each right step, so that a repeat adds nothing."""
    results: dict[int, Tracked] = field(default_factory=dict)
    """The factor that each step made, by the line of its table. Only named inputs need it."""
    indexed: int = 0
    """How many of the outcomes are in `results`."""


def replay(steps: Sequence[Step], plan: Plan, widest: float) -> Replay:
    state = Replay(plan, Available(plan), widest)
    for step in steps:
        if state.errors > _MAX_ERRORS:
            break
        try:
            _take(state, step)
        except InvalidTable as invalid:
            columns = [name for table in (*step.inputs, step.result) for name in table.columns]
            # A step with none of the problem's variables is a demonstration on another network.
            if not columns or any(name.lower() in plan.names for name in columns):
                reason, line = invalid.args
                work = _extra_work(step, "eliminations", (0, (str(step.number),)))
                _reject(state, [work], Fault(f"could not be checked. {reason}", line))
    return state


def _take(state: Replay, step: Step) -> None:
    plan = state.plan
    if len(step.inputs) > _MAX_INPUTS or (step.named and len(step.named) > _MAX_INPUTS):
        raise InvalidTable(f"It has more than {_MAX_INPUTS} input tables.", step.line)
    # An empty DataFrame is a constant that is being dropped.
    printed = [table for table in step.inputs if table.rows or table.fault]
    *inputs, result = [intervals.read_claim(x, plan, state.widest) for x in (*printed, step.result)]
    if step.named is not None:
        step, operands, bounds, fault = _follow_names(state, step, inputs, result)
    elif inputs:
        operands, bounds, fault = _identify(state, step, inputs)
    else:
        return
    before = {name for each in bounds for name in each.variables}
    one_cell_out = False
    if wrong_columns := _check_columns(state, step, before, result):
        fault, expected, verified = fault or wrong_columns, None, None
    else:
        expected, verified = _check_numbers(step, bounds, before, result, plan)
        if verified is None and fault is None:
            fault = _wrong_result(step, result, expected, plan)
            one_cell_out = len(intervals.misses(result, expected)) == 1 < len(result.values)
    factor, work = combine(step, operands, verified or intervals.as_printed(result), plan)
    if step.named is not None:
        references.mark_restrictions(step, operands, work)
    if fault is None and factor.after_error and not any(result.values) and result.variables:
        fault = Fault("has only zeros after an earlier error, so it earns nothing.", step.line)
    if fault is None and not work:
        state.outcomes.append(
            Outcome(step, result, _rescale(state, operands, factor, result), True)
        )
        return
    for each in operands:
        each.used = True
    if fault is None:
        first = state.taken.setdefault((result.variables, frozenset(operands)), factor)
        if first is factor:
            state.work += work
            state.available.add(factor)
        state.outcomes.append(Outcome(step, result, first, True))
        return
    if not work:
        is_last = set(result.variables) == plan.query and not plan.needed & ~factor.sources
        stage: Stage = "final" if is_last else "eliminations"
        work = [_extra_work(step, stage, (factor.sources, result.variables))]
        factor.history += (*work,)
    for done in work:
        # One wrong cell is one error, however many factors were multiplied at once.
        if one_cell_out and done.status == "right" and not done.follows_error:
            done.credited = max(done.required - 1, 0)
    _reject(state, work, fault)
    if verified is None:
        if expected:
            # The error may be only in the printing, with the right numbers used from here on.
            state.available.add(replace(factor, bounds=expected))
        factor.after_error = True
    state.available.add(factor)
    state.outcomes.append(Outcome(step, result, factor, False))


def _follow_names(
    state: Replay, step: Step, inputs: list[Claim], result: Claim
) -> tuple[Step, list[Tracked], list[Bounds], Fault | None]:
    """As `_identify`, for a step that does not print all its inputs."""
    state.results |= {x.step.result.line: x.factor for x in state.outcomes[state.indexed :]}
    state.indexed = len(state.outcomes)
    plan, named = state.plan, []
    for name in step.named or ():
        if name.table and name.is_given:
            inputs.append(intervals.read_claim(name.table, plan, state.widest))
        else:
            named.append(name)

    def check(step: Step, bounds: list[Bounds]) -> tuple[Bounds, Bounds | None]:
        return _check_numbers(step, bounds, {x for b in bounds for x in b.variables}, result, plan)

    known, limits, fault = _identify(state, step, inputs)
    printed = references.Choice(step, known, limits)
    search = references.Search(
        step, result, printed, state.available, state.results, check, state.widest
    )
    (step, operands, bounds), follows = search.choose(named)
    taken = sum(each.sources for each in known)
    for each in operands[len(known) :]:
        if each.sources & taken and fault is None:
            factor = describe_factor(each.bounds.variables)
            fault = Fault(f"multiplies in {factor}, so a table is used twice.", step.line)
        taken |= each.sources
    # A starting table that is not shown counts as right if the result bears it out.
    starting = sum(each.sources for each in operands[len(known) :] if not each.history)
    if follows:
        state.copied |= starting
    else:
        state.miscopied |= starting
    return step, operands, bounds, fault


def _rescale(state: Replay, operands: list[Tracked], factor: Tracked, result: Claim) -> Tracked:
    """The factor that is available after a step that at most changes its scale."""
    before = max(operands, key=lambda each: each.sources)
    # Only one is kept, or a long run of rescalings could stretch the bounds at will.
    if before.is_rescaling or before.bounds.variables != result.variables:
        return before
    if not intervals.misses(result, before.bounds):
        return before
    before.used = factor.is_rescaling = True
    state.available.add(factor)
    return factor


def _extra_work(step: Step, stage: Stage, goal: tuple[int, tuple[str, ...]]) -> Work:
    return Work(step, step.operations[0], stage, 0, goal)


def _reject(state: Replay, work: list[Work], fault: Fault) -> None:
    for done in work:
        done.status, done.reason, done.line = "wrong", fault.reason, fault.line
    state.work += work
    state.errors += 1


def _identify(
    state: Replay, step: Step, inputs: list[Claim]
) -> tuple[list[Tracked], list[Bounds], Fault | None]:
    """The factor that each input is, the bounds on its cells, and the first input at fault."""
    operands, limits, faults, taken = [], [], [], 0
    for claim in inputs:
        found = state.available.find(claim, taken)
        if len(inputs) > 1 and _only_scales(state.available, claim, found, taken):
            ones = [1.0] * len(claim.values)
            found = Tracked(bounds := Bounds(claim.variables, ones, ones, ones), 0, ()), bounds
        if found is None:
            factor, fault = _nearest(state, step, claim, taken)
            found = factor, factor.bounds if fault else intervals.widened(factor.bounds, claim)
            faults += [fault] if fault else []
        elif not found[0].history:
            state.copied |= found[0].sources
        factor, bounds = found
        if factor.sources & taken:
            reason = f"multiplies in {describe_factor(claim.variables)}, so a table is used twice."
            faults.append(Fault(reason, claim.printed.line))
        taken |= factor.sources
        operands.append(factor)
        limits.append(bounds)
    return operands, limits, faults[0] if faults else None


def _only_scales(
    available: Available, claim: Claim, found: tuple[Tracked, Bounds] | None, taken: int
) -> bool:
    """Whether an input is one number throughout and no fresh factor, as the 1 in 1 × f is."""
    first = claim.values[0]
    if not first > 0 or any(value != first for value in claim.values):
        return False
    if found:
        factor, bounds = found
        return factor.sources & taken > 0 and max(bounds.high) - min(bounds.low) <= first * 1e-2
    fresh = [factor for factor in available.alike(claim, taken) if not factor.used]
    return first == 1 or not (fresh or claim.variables)


def _nearest(state: Replay, step: Step, claim: Claim, taken: int) -> tuple[Tracked, Fault | None]:
    """The closest match for an input that is not available."""
    state.errors += 1
    alike = [factor for factor in state.available.alike(claim, taken) if not factor.sources & taken]
    unshown = list(state.available.unshown(claim, step, taken))
    if not alike and not unshown:
        reason = f"uses {describe_factor(claim.variables)}, but no table or earlier step gives it."
        invented = Tracked(intervals.as_printed(claim), 0, (), after_error=True)
        return invented, Fault(reason, claim.printed.line)

    def distance(factor: Tracked) -> tuple[bool, bool, int]:
        missed = len(intervals.misses(claim, factor.bounds))
        return missed > 0, factor.used, missed

    factor = min([*alike, *unshown], key=distance)
    missed = intervals.misses(claim, factor.bounds)
    if not missed:
        return factor, None
    if all(done.status == "unshown" for done in factor.history):
        state.miscopied |= factor.sources
    line, given = claim.source(missed[0])
    origin = "the steps so far give" if factor.history else "the network's table has"
    reason = (
        f"has an input that is wrong{intervals.name_row(claim.variables, missed[0], state.plan)}: "
        f"you have {given}, but {origin} {factor.bounds.exact[missed[0]]:.6g}."
    )
    advice = intervals.rounding_advice(claim, missed[0], factor.bounds.exact[missed[0]])
    return factor, Fault(reason + advice, line)


def _check_columns(state: Replay, step: Step, before: set[str], result: Claim) -> Fault | None:
    line, operation = result.printed.line, step.operations[0]
    after = set(result.variables)
    dropped = sorted(before - after)
    if after - before:
        return Fault(f"has {min(after - before)} in its result, but in none of its inputs.", line)
    if operation == "restrict":
        return _check_restriction(state, step, dropped, result)
    if dropped and not {"sumout", "restrict"}.intersection(step.operations):
        return Fault(f"has lost the variable {dropped[0]}.", line)
    if operation == "sumout" and not dropped:
        words = re.findall(r"\w+", step.heading)
        if named := [word for word in words if word in after]:
            return Fault(f"still has {named[0]} in its result.", line)
    return None


def _check_restriction(
    state: Replay, step: Step, dropped: list[str], result: Claim
) -> Fault | None:
    evidence, names = state.plan.evidence, state.plan.names
    columns = [names.get(column) or names[column.lower()] for column in result.printed.columns]
    for word, value in _SETTING.findall(step.heading):
        name, given = names.get(word) or names.get(word.lower()), read_state(value)
        if name in columns:
            reason = f"still has a column for {name} in its result. Restricting removes it."
            return Fault(reason, result.printed.line)
        if name in dropped and name in evidence and given not in (None, evidence[name]):
            reason = f"sets {name} = {given}, but the evidence is {name} = {evidence[name]}."
            return Fault(reason, step.line)
    for name in dropped:
        if name not in evidence and "sumout" not in step.operations:
            return Fault(f"removes {name}, which is not observed.", step.line)
    return None


def _check_numbers(
    step: Step, inputs: list[Bounds], before: set[str], result: Claim, plan: Plan
) -> tuple[Bounds, Bounds | None]:
    """What the result should be, and the bounds to carry forward if it is that."""
    summed = sorted(before.difference(result.variables))
    if step.operations[0] != "sumout":
        summed = [name for name in summed if name not in plan.evidence]
    printed = len(result.values) + sum(len(each.exact) for each in inputs)
    if prod(plan.sizes[name] for name in before) > 16 * printed:
        raise InvalidTable(
            "It does too much at once. Print the product before summing out.", step.line
        )
    expected = intervals.implied(result.variables, inputs, summed, plan)
    if not result.printed.rows:
        return expected, expected
    if step.operations[0] == "normalize" and not intervals.adds_up_to_one(result):
        return expected, None
    if not intervals.misses(result, expected):
        return expected, intervals.widened(expected, result)
    return expected, intervals.rescaled(result, expected)


def _wrong_result(step: Step, result: Claim, expected: Bounds, plan: Plan) -> Fault:
    if step.operations[0] != "normalize":
        cell = min(intervals.misses(result, expected), key=result.source)
        value = expected.exact[cell]
    elif (total := sum(expected.exact)) > 0:
        shares = [exact / total for exact in expected.exact]
        # Rounding in the input moves every share a little, so the furthest is the one to show.
        gaps = [abs(given - share) for given, share in zip(result.values, shares, strict=True)]
        cell = max(range(len(gaps)), key=lambda at: inf if isnan(gaps[at]) else gaps[at])
        value = shares[cell]
    else:
        return Fault("normalizes a table that has no positive number.", step.line)
    line, given = result.source(cell)
    row = intervals.name_row(result.variables, cell, plan)
    reason = f"is wrong{row}: you have {given}, but its inputs give {value:.6g}."
    return Fault(reason + intervals.rounding_advice(result, cell, value), line)
