"""Turns a replay into the share of each stage that was earned, and says what was not."""

from collections import Counter
from collections.abc import Sequence
from copy import replace
from typing import NamedTuple

from msgspec import Struct

from bayesgrade.precision import Precision
from bayesgrade.traces import intervals
from bayesgrade.traces.method import Tracked, Work, furthest
from bayesgrade.traces.plan import Due, Plan, Stage
from bayesgrade.traces.replay import Outcome, Replay
from bayesgrade.values import Table
from bayesgrade.wording import counted

_STEP_STAGES: tuple[Stage, ...] = ("evidence", "eliminations", "product")
_UNSHOWN = {
    "restrict": "restricting {}",
    "multiply": "a multiplication",
    "sumout": "summing out {}",
}


class Remark(NamedTuple):
    text: str
    line: int = 0
    is_about_end: bool = False
    """Whether it says how the trace ends, and so needs all of the trace to have been read."""


class Tally(Struct, frozen=True):
    stages: dict[Stage, float]
    """Leaves out a stage that the problem does not have."""
    valid_steps: int
    wrong_steps: int
    remarks: tuple[Remark, ...]
    mistakes: tuple[str, ...]
    complete: bool
    """Whether every required step is there, right or wrong."""


def tally(
    state: Replay, true_plan: Plan, answer: Table, precision: Precision, returned: Table | None
) -> Tally:
    plan = state.plan
    last = _final_step(state)
    factors = furthest(state.available, plan, last.factor if last else None)
    factors = [factor for factor in factors if factor.sources & plan.needed]
    proof = sorted(
        {x: None for factor in factors for x in factor.history}, key=lambda x: x.step.number
    )
    _check_sequence(proof, plan)
    wrong = [done for done in state.work if done.status == "wrong"]
    due = plan.due(factor.bounds.variables for factor in factors if factor.bounds.variables)

    # Among several tries at one step, the right one earns nothing.
    failed_goals = {done.goal for done in wrong if done.stage != "final"}
    trusted = 2 * state.miscopied.bit_count() < (state.copied | state.miscopied).bit_count()
    sound = {x for x in state.work if x.status != "wrong" and (trusted or not x.follows_error)}
    right = {x for x in proof if x in sound and x.status == "right" and x.goal not in failed_goals}
    aside = {done.goal: done for done in wrong if done.stage != "final"}
    for done in proof:
        aside.pop(done.goal, None)
    earned, asked = sum(x.required for x in right), sum(x.required for x in proof) + len(due)
    mostly_right = earned > 0 and 2 * earned >= asked

    stages = _stages(proof, right, list(aside.values()), due, plan, true_plan, mostly_right)
    shortfall = _final_fault(state, last, factors, answer, precision, returned)
    unsupported = bool(last and last.factor.after_error) and not (
        trusted and mostly_right and len(factors) == 1
    )
    failed = shortfall or unsupported or any(done.stage == "final" for done in wrong)
    stages["final"] = 0.0 if failed else 1.0

    remarks = _remarks(proof, wrong, due, trusted)
    if shortfall and not due and not (wrong and last and not last.right):
        remarks.append(shortfall._replace(is_about_end=True))
        by_the_rules = plan is true_plan and not wrong and right.issuperset(proof)
        if by_the_rules and last and intervals.adds_up_to_one(last.claim):
            remarks.append(Remark("The error comes from rounding. Keep more decimal places."))
    ended = returned is not None or any(x.step.operations[0] == "normalize" for x in state.outcomes)
    return Tally(
        stages,
        len({done.step.number for done in sound}),
        len({done.step.number for done in wrong}),
        tuple(remarks),
        _mistakes(proof, plan, ended and not wrong and len(factors) == 1),
        not due and all(done.status != "unshown" for done in proof),
    )


def _final_step(state: Replay) -> Outcome | None:
    """The step whose result is the trace's answer. There is one, so guesses cannot be listed."""
    plan = state.plan
    return max(
        (each for each in state.outcomes if set(each.claim.variables) == plan.query),
        key=lambda each: (
            (each.factor.sources & plan.needed).bit_count(),
            each.step.operations[0] == "normalize",
            each.step.number,
        ),
        default=None,
    )


def _check_sequence(proof: Sequence[Work], plan: Plan) -> None:
    """Mark the steps that are right in themselves, and come at the wrong time."""
    began = next((done.step for done in proof if done.operation in ("multiply", "sumout")), None)
    sums = [done for done in proof if done.operation == "sumout" and done.status == "right"]
    runs: list[list[Work]] = []
    for done in sums:
        rank = plan.ranks[done.variable]
        earlier = [run for run in runs if plan.ranks[run[-1].variable] < rank]
        runs.append([*max(earlier, key=len, default=[]), done])
    in_order = max(runs, key=len, default=[])
    for done in proof:
        if done in sums and done not in in_order:
            done.status = "misplaced"
            done.reason = (
                f"sums out {done.variable} at the wrong time. The order is {', '.join(plan.ranks)}."
            )
        late = began and done.step.number > began.number and not done.in_advance
        if began and late and done.operation == "restrict" and done.status == "right":
            done.status = "misplaced"
            done.reason = (
                f"restricts {done.variable} only after step {began.number} has begun combining "
                "factors. Restrict to the evidence first."
            )


def _stages(
    proof: Sequence[Work],
    right: set[Work],
    aside: Sequence[Work],
    due: Sequence[Due],
    plan: Plan,
    true_plan: Plan,
    mostly_right: bool,
) -> dict[Stage, float]:
    full, pruned = true_plan.counts
    earned: Counter[Stage] = Counter()
    lost = Counter(step.stage for step in due)
    unseen = len(due) + sum(done.status == "unshown" and done.required > 0 for done in proof)
    # A wrong step whose result is not used is most likely an attempt at a step that is missing.
    for done in (*proof, *(replace(each, required=0, credited=0) for each in aside[unseen:])):
        stage = done.stage if full[done.stage] or done.stage == "final" else "eliminations"
        if done in right:
            earned[done.stage] += done.required
        elif done.required or done.status != "unshown":
            earned[stage] += done.credited
            lost[stage] += max(done.required - done.credited, 1)
    follows_method = (
        not unseen
        and all(done.status != "misplaced" for done in proof)
        and (plan is true_plan or _scopes(plan) == _scopes(true_plan))
    )
    shares: dict[Stage, float] = {}
    for stage in _STEP_STAGES:
        taken = earned[stage] + lost[stage]
        if follows_method and mostly_right:
            # Pruning is free, so an error costs the same share of the stage with or without it.
            if total := max(taken, full[stage]):
                shares[stage] = 1 - lost[stage] / total
        elif total := max(taken, min(full[stage], pruned[stage])):
            shares[stage] = earned[stage] / total
    return shares


def _scopes(plan: Plan) -> list[list[str]]:
    return sorted(sorted(table.variables) for table in plan.tables)


def _final_fault(
    state: Replay,
    last: Outcome | None,
    factors: Sequence[Tracked],
    answer: Table,
    precision: Precision,
    returned: Table | None,
) -> Remark | None:
    truth = intervals.known(answer)

    def wrong_cells(cells: Sequence[float]) -> list[int]:
        pairs = enumerate(zip(cells, truth.exact, strict=True))
        return [at for at, (given, exact) in pairs if not precision.accepts(given, exact)]

    if last is None or len(last.claim.values) != len(truth.exact):
        # With nothing to do there is nothing to print, and the returned value is marked instead.
        ready = [factor.bounds for factor in factors if not factor.history]
        if returned and len(ready) == len(factors) == 1:
            tables = (ready[0], intervals.known(returned))
            if all(
                (each.variables, len(each.exact)) == (truth.variables, len(truth.exact))
                and not wrong_cells(each.exact)
                for each in tables
            ):
                return None
        return Remark(f"No step gives the final factor, over {', '.join(answer.variables)}.")
    missed = wrong_cells(last.claim.values)
    if not missed:
        return None if last.right else Remark(f"{last.step} does not follow from its inputs.")
    if last.step.operations[0] != "normalize" and not intervals.adds_up_to_one(last.claim):
        text = f'{last.step} gives a factor that does not add up to 1, and no "Normalize:" follows.'
        return Remark(text, last.claim.printed.line)
    cell = missed[-1]
    line, given = last.claim.source(cell)
    row = intervals.name_row(truth.variables, cell, state.plan)
    return Remark(
        f"{last.step} gives a final factor that is wrong{row}: you have {given}, but the answer "
        f"is {truth.exact[cell]:.6g}, and you need {precision}.",
        line,
    )


def _remarks(
    proof: Sequence[Work], wrong: Sequence[Work], due: Sequence[Due], trusted: bool
) -> list[Remark]:
    remarks = []
    if wrong:
        text = f"{wrong[0].step} {wrong[0].reason}"
        if others := len({done.step.number for done in wrong}) - 1:
            text += f" There are also errors in {counted(others, 'later step')}."
        if any(done.follows_error and done.status == "right" for done in proof):
            text += (
                " Steps that follow correctly from an error keep their marks."
                if trusted
                else " Most of the starting tables are wrong, so later steps earn nothing."
            )
        remarks.append(Remark(text, wrong[0].line))
    firsts: dict[tuple[str, str], Remark] = {}
    for done in proof:
        if done.status == "misplaced":
            remark = Remark(f"{done.step} {done.reason}", done.step.line)
            firsts.setdefault((done.status, done.operation), remark)
        elif done.status == "unshown" and done.required:
            what = _UNSHOWN[done.operation].format(done.variable)
            remark = Remark(
                f"{done.step} has an input that needs {what}, but no step shows that.", done.line
            )
            firsts.setdefault((done.status, done.operation), remark)
    remarks += firsts.values()
    if due:
        missing = list(dict.fromkeys(step.what for step in due))
        more = f"; and {len(missing) - 4} more" if len(missing) > 4 else ""
        remarks.append(Remark(f"Missing from the trace: {'; '.join(missing[:4])}{more}."))
    return remarks


def _mistakes(proof: Sequence[Work], plan: Plan, finished: bool) -> tuple[str, ...]:
    """`finished` means that the trace came to one factor with no wrong number, and ended there."""
    shown = [done for done in proof if done.status in ("right", "misplaced")]
    sums = [done for done in shown if done.operation == "sumout" and done.variable in plan.ranks]
    restrictions = [done for done in proof if done.operation == "restrict"]
    found = []
    timed = [done for done in restrictions if done in shown and not done.in_advance]
    if sums and any(done.step.number > sums[0].step.number for done in timed):
        found.append("evidence-late")
    first_sum = next((done for done in proof if done.operation == "sumout"), None)
    if first_sum in sums and sums[0].has_unrelated and not plan.needed & ~sums[0].goal[0]:
        found.append("full-joint")
    alone = Counter(done.variable for done in sums if done.parts == 1)
    if alone and max(alone.values()) > 1 and all(done.parts == 1 for done in sums):
        found.append("sum-before-multiply")
    restricted = dict.fromkeys(plan.evidence, 0)
    for done in restrictions:
        restricted[done.variable] = restricted.get(done.variable, 0) | done.goal[0]
    if finished and any(plan.mentions.get(name, 0) & ~mask for name, mask in restricted.items()):
        found.append("evidence-partial" if restrictions else "evidence-ignored")
    return tuple(found)
