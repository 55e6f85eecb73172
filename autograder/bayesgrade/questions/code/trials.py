"""Runs groups of cases on a student's function, and explains a failure."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from bayesgrade.precision import Precision
from bayesgrade.questions.code.comparing import Difference, differ, raised_passes
from bayesgrade.questions.code.display import ValueWriter, brief
from bayesgrade.questions.work import Work
from bayesgrade.result import Excerpt, Note
from bayesgrade.sandbox.runner import Accident, Outcome, expect
from bayesgrade.traces.reader import last_table
from bayesgrade.values import Json, Value, decode

_UNCHANGED = Precision(12, significant=True)


class Case(Struct, frozen=True, dict=True):
    """Values stay encoded until they are needed, which for most of `wrong` is never."""

    arguments: Json
    expected: Json
    wrong: Json = {}
    """For each known variation that fails here, by number: `[its value]`, or `[]` for none."""
    exposes: Json = []
    """The numbers of the variations whose defining kind of input this is."""
    likely: Json = {}
    """For each variation with random results, by number: the form that they fit, if any."""

    @cached_property
    def expected_value(self) -> Value:
        return decode(self.expected)

    @cached_property
    def wrong_values(self) -> dict[int, Value]:
        return {int(number): decode(value[0]) for number, value in self.wrong.items() if value}


class Group(Struct, frozen=True):
    title: str
    weight: float
    precision: Precision
    cases: tuple[Case, ...]


class Trial(Struct, frozen=True):
    group: Group
    case: Case
    outcome: Outcome
    value: Value
    difference: Difference | None
    passed: bool
    edited: int | None
    """The position of an argument whose meaning the call changed."""


def try_case(group: Group, case: Case, outcome: Outcome) -> Trial:
    expected = case.expected_value
    if outcome.accident:
        passed = raised_passes(expected, outcome.accident.exceptions)
        return Trial(group, case, outcome, None, None, passed, None)
    value = result_of(outcome)
    difference = differ(expected, value, group.precision)
    changed = outcome.changed.items()
    edited = (at for at, now in changed if differ(decode(case.arguments[at]), now, _UNCHANGED))
    return Trial(group, case, outcome, value, difference, not difference, next(edited, None))


def result_of(outcome: Outcome) -> Value:
    return last_table(outcome.printed) if outcome.from_printout else outcome.value


def announce_groups(work: Work, function: str, groups: Sequence[Group]) -> None:
    expect(work.runner, function, [case.arguments for group in groups for case in group.cases])


def run_groups(
    work: Work,
    function: str,
    groups: Sequence[Group],
    stand_ins: Mapping[str, bool] | None = None,
    patient: bool = True,
) -> list[Trial]:
    """A timeout or crash ends its group. Unless `patient` is set, it ends the whole run."""
    trials = []
    if not stand_ins:
        announce_groups(work, function, groups)
    for group in groups:
        for case in group.cases:
            trial = try_case(group, case, work.runner.call(function, case.arguments, stand_ins))
            trials.append(trial)
            if is_costly(trial.outcome):
                break
        if not patient and is_costly(trials[-1].outcome):
            break
    return trials


def is_costly(outcome: Outcome) -> bool:
    """Whether the call failed slowly, as in a timeout, so the rest of its group is skipped."""
    return outcome.accident is not None and outcome.accident.kind != "raised"


def smallest[T](items: Sequence[T], arguments: Callable[[T], Json]) -> T:
    return min(items, key=lambda item: len(str(arguments(item))))


def explain(trial: Trial, function: str, work: Work, hidden: bool) -> list[Note]:
    """What was called and where it first goes wrong. A hidden case's parts are shown apart."""
    if trial.outcome.accident:
        return [accident_note(trial.outcome.accident, function, trial.case.arguments, work)]
    writer = ValueWriter()
    call = writer.call(function, _decoded(trial.case.arguments))
    inputs = tuple(writer.exhibits)
    if trial.difference is None:
        assert trial.edited is not None
        now = brief(trial.outcome.changed[trial.edited])
        return [Note(f"{call} changes argument {trial.edited + 1} to {now}.", "input", inputs)]
    wrong = trial.difference
    if hidden:
        return [
            Note(f"{call} is wrong.", "input", inputs),
            Note(f"It {wrong}", "expected", wrong.exhibits()),
        ]
    return [Note(f"{call} {wrong}", "expected", inputs + wrong.exhibits())]


def accident_note(accident: Accident, function: str, arguments: Json, work: Work) -> Note:
    if accident.kind == "absent":
        return Note(accident.text, "input")
    line = _line(accident, work)
    own = all("NotImplementedError" in excerpt.lines[0] for excerpt in line)
    if "NotImplementedError" in accident.exceptions and own:
        return Note(f"{function} reaches code that is not written yet.", "input", line)
    writer = ValueWriter()
    text = f"{writer.call(function, _decoded(arguments))} {accident.text}"
    return Note(text if text[-1] in ".?!" else f"{text}.", "input", (*line, *writer.exhibits))


def _line(accident: Accident, work: Work) -> tuple[Excerpt, ...]:
    modules = work.submission.code.modules.values() if work.submission.code else []
    texts = (
        cell.text for module in modules for cell in module.cells if cell.label == accident.cell
    )
    lines = next(texts, "").split("\n")[accident.line - 1 : accident.line] if accident.line else []
    title = f"{accident.cell}, line {accident.line}"
    return tuple(Excerpt((line[:200],), accident.line, accident.line, title) for line in lines)


def _decoded(arguments: Json) -> list[Value]:
    return [decode(each) for each in arguments]
