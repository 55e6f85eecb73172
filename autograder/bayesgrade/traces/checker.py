"""Checks a printed trace of variable elimination as a proof of the answer."""

from collections.abc import Iterator, Sequence
from copy import replace
from functools import cached_property
from itertools import islice

from msgspec import Struct

from bayesgrade.precision import Precision
from bayesgrade.result import Note
from bayesgrade.traces.plan import Plan, Stage, make_plan
from bayesgrade.traces.printouts import Printout, Step, read_printout
from bayesgrade.traces.reader import explain_unreadable, faults, other_readings, reads_more, settled
from bayesgrade.traces.replay import replay
from bayesgrade.traces.tables import PrintedTable
from bayesgrade.traces.tally import Remark, Tally, tally
from bayesgrade.values import Json, Table, Value, encode
lazy from bayesgrade.traces.intervals import InvalidTable, known, read_claim

_MAX_QUERIES = 200
"""Only this many of a printout's queries, the last ones, are marked on their own."""

_MAX_TRIES = 12
"""In a printout of more queries than this, only the last may be marked with an error in it."""


class Weights(Struct, frozen=True):
    """What each stage is worth. Those that a problem lacks are left out of the total."""

    evidence: float = 15
    eliminations: float = 50
    product: float = 15
    final: float = 20


class Problem(Struct, frozen=True, dict=True):
    tables: tuple[Table, ...]
    query: tuple[str, ...]
    order: tuple[str, ...]
    evidence: dict[str, int]
    answer: Table
    """The true posterior, normalized."""
    decimals: int = 3
    weights: Weights = Weights()

    @cached_property
    def plan(self) -> Plan:
        return _plan(self.tables, self)

    @property
    def arguments(self) -> list[Value]:
        """Those of `inference`."""
        return [list(self.tables), list(self.query), list(self.order), self.evidence]

    @cached_property
    def encoded(self) -> Json:
        """The arguments as they are sent to every submission."""
        return encode(self.arguments)


class Checked(Struct, frozen=True):
    share: float
    """From 0 to 1, and exactly 1 for a valid trace."""
    valid_steps: int
    """How many different restrictions, multiplications and sums were verified."""
    notes: tuple[Note, ...] = ()
    mistakes: tuple[str, ...] = ()
    stages: dict[Stage, float] = {}
    """The share earned of each stage that the problem has."""
    may_be_misread: bool = False
    """Whether freehand steps are wrong or missing, and yet end in the right answer."""


def check_trace(
    printed: str,
    problem: Problem,
    *,
    by_hand: bool = False,
    own_tables: tuple[Table, ...] = (),
    returned: Table | None = None,
) -> Checked:
    """Mark the best query in `printed`.

    A trace made `by_hand` may start from `own_tables`, the student's network. What a program
    `returned` stands as its final factor if there was no step to print.
    """
    plans = [problem.plan]
    if by_hand and own_tables:
        plans.append(_plan(_respelled(own_tables, problem.plan), problem))
    usual = read_printout(printed)
    checked, marked = _check_reading(usual, problem, plans, returned)
    if checked.share == 1:
        return checked
    others = other_readings(usual)
    fuller = [each for each in others if reads_more(each, usual)]
    tries = [*(_check_reading(x, problem, plans, returned) for x in fuller), (checked, marked)]
    checked, marked = max(tries, key=lambda each: each[0].share)
    # Whatever else a program prints around whole steps is debug output.
    printout = settled(usual, others if by_hand else fuller)
    if by_hand:
        printout = replace(printout, unread=tuple(faults(printout)))
    if checked.share == 1:
        return checked
    if printout.unread or (by_hand and not printout.steps):
        last = (others or [usual])[0].last if by_hand or marked.valid_steps else None
        return _with_doubts(checked, marked, printout, last, problem)
    if fuller and (marked.wrong_steps or not marked.complete):
        endings = (table for x in fuller for table in (x.last, x.steps[-1].result) if table)
        return replace(checked, may_be_misread=any(_is_answer(x, problem) for x in endings))
    return checked


def _with_doubts(
    checked: Checked, marked: Tally, printout: Printout, last: PrintedTable | None, problem: Problem
) -> Checked:
    """Mark a trace that was not read in full. What was not read may explain any later error."""
    line, why = min(printout.unread, default=(0, ""))
    earlier = [each for each in marked.remarks if 0 < each.line < line and not each.is_about_end]
    notes = _as_notes(printout, [*earlier, Remark(why, line)])
    if unreadable := explain_unreadable(printout):
        notes = (unreadable,)
    stages = dict(checked.stages)
    if last and not earlier and _is_answer(last, problem):
        stages["final"] = 1.0
    return Checked(_share(stages, problem.weights), checked.valid_steps, notes, (), stages)


def _is_answer(table: PrintedTable, problem: Problem) -> bool:
    precision, answer = Precision(problem.decimals), known(problem.answer)
    try:
        claim = read_claim(table, problem.plan, precision.margin(0))
    except InvalidTable:
        return False
    return (claim.variables, len(claim.values)) == (answer.variables, len(answer.exact)) and all(
        map(precision.accepts, claim.values, answer.exact, strict=True)
    )


def _check_reading(
    printout: Printout, problem: Problem, plans: Sequence[Plan], returned: Table | None
) -> tuple[Checked, Tally]:
    true_plan = problem.plan
    precision = Precision(problem.decimals)
    tries: list[tuple[float, Tally, Plan]] = []
    readings = [printout.steps]
    if printout.stated and printout.stated != printout.steps:
        readings.append(printout.stated)
    queries = ((*query, reading) for reading in readings for query in _queries(reading))
    for steps, may_err, reading in queries:
        for plan in plans:
            state = replay(steps, plan, precision.margin(0))
            marked = tally(state, true_plan, problem.answer, precision, returned)
            share = _share(marked.stages, problem.weights)
            if share == 1 and not marked.wrong_steps:
                return Checked(1.0, marked.valid_steps, stages=marked.stages), marked
            # A block was a real step if the trace has a gap without it.
            if reading is not printout.steps and not marked.complete:
                continue
            if may_err or not marked.wrong_steps:
                tries.append((share, marked, plan))
    share, marked, plan = max(tries, key=lambda each: (each[0], -each[1].wrong_steps))
    notes = _notes(printout, marked, from_own_network=plan is not true_plan)
    return Checked(share, marked.valid_steps, notes, marked.mistakes, marked.stages), marked


def _plan(tables: tuple[Table, ...], problem: Problem) -> Plan:
    return make_plan(tables, problem.answer.variables, problem.order, problem.evidence)


def _respelled(tables: tuple[Table, ...], plan: Plan) -> tuple[Table, ...]:
    names = plan.names
    return tuple(
        replace(
            each, variables=tuple(names.get(x) or names.get(x.lower(), x) for x in each.variables)
        )
        for each in tables
    )


def _share(stages: dict[Stage, float], weights: Weights) -> float:
    worth = {stage: float(getattr(weights, stage)) for stage in stages}
    total = sum(worth.values())
    if not total:
        return min(stages.values())
    return sum(worth[stage] * share for stage, share in stages.items()) / total


def _notes(printout: Printout, marked: Tally, from_own_network: bool) -> tuple[Note, ...]:
    if unreadable := explain_unreadable(printout):
        return (unreadable,)
    remarks = list(marked.remarks)
    if from_own_network:
        remarks.append(
            Remark(
                "The trace starts from your own network, which is not the right one. Steps that "
                "follow from it keep their marks, but the total counts the right network's steps."
            )
        )
    return _as_notes(printout, remarks)


def _as_notes(printout: Printout, remarks: Sequence[Remark]) -> tuple[Note, ...]:
    return tuple(
        Note(text, "expected", (printout.excerpt(line),) if line else ())
        for text, line, _ in remarks
    )


def _queries(steps: Sequence[Step]) -> Iterator[tuple[Sequence[Step], bool]]:
    """The whole printout, then each query in it, and whether it may be marked with an error."""
    yield steps, True
    starts = []
    wanted: set[object] = set()
    for at in reversed(range(len(steps))):
        result = _cells(steps[at].result)
        # Half of the cells are enough, so that an error in copying does not cut a query in two.
        reused = 2 * len(result & wanted) >= len(result)
        if steps[at].named is not None:
            reused = reused or steps[at].operations[0] != "normalize"
        if at + 1 < len(steps) and not reused and _could_end(steps[at]):
            starts.append(at + 1)
        wanted -= result
        wanted.update(*map(_cells, steps[at].inputs))
    if starts:
        spans = zip([*starts, 0], [len(steps), *starts], strict=True)
        for start, end in islice(spans, _MAX_QUERIES):
            yield steps[start:end], len(starts) < _MAX_TRIES or end == len(steps)


def _cells(table: PrintedTable) -> set[object]:
    columns = frozenset(name.lower() for name in table.columns)
    return {(columns, number.value) for number in table.numbers}


def _could_end(step: Step) -> bool:
    """Whether a step's result is a distribution. It ends a query if no later step uses it."""
    if not step.result.columns or step.operations[0] == "restrict":
        return False
    total = sum(number.value for number in step.result.numbers)
    return step.operations[0] == "normalize" or abs(total - 1) < 0.005
