"""`kind = "elimination"`: pose a query, and answer it by variable elimination, showing the steps.

It gives up to three questions: `<id>.query`, `<id>.runs` and `<id>.steps`.
"""

import msgspec

from bayesgrade import records
from bayesgrade.authoring.kinds import Entry, EntryTraits, Marks, Part, Settings, Sheet
from bayesgrade.authoring.kinds._traced_queries import (
    MODULE,
    TRACE_HINTS,
    USES,
    generated,
    solve,
    stages,
)
from bayesgrade.authoring.kinds.query import query_part
from bayesgrade.authoring.parts import PRACTICE_CASES, AnswerNumber, HandoutText
from bayesgrade.authoring.source import Source
from bayesgrade.authoring.trace_format import trace_formats
from bayesgrade.precision import Precision
from bayesgrade.questions import runs, steps
from bayesgrade.questions.code.display import table_grid
from bayesgrade.result import Excerpt, Note
from bayesgrade.suite import Question
from bayesgrade.traces.checker import Weights
from bayesgrade.wording import counted
from bayeskit.text.expression import ExpressionError, read_query, states_of
from bayeskit.text.names import nearest

_BY_HAND = "the steps of variable elimination written by hand"


class Shares(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    query: Marks = 0
    runs: Marks = 0
    steps: Marks
    by_hand: Marks | None = None
    """The most that hand-written steps earn; by default, all of `steps`."""


class Spec(Entry, tag="elimination", kw_only=True):
    network: str
    ask: str
    marks: Shares
    order: list[str] | None = None
    """By default, alphabetical."""
    weights: Weights = msgspec.field(default_factory=Weights)


def _rescaled_marks(table: Settings, new: dict[str, float]) -> dict[str, float]:
    old, shares = table["marks"], {id.rpartition(".")[2]: each for id, each in new.items()}
    if "by_hand" in old:
        shares["by_hand"] = round(old["by_hand"] / (old["steps"] or 1) * shares["steps"], 2)
    return shares


TRAITS = EntryTraits(needs_code=True, rescaled_marks=_rescaled_marks)


def compile_question(id: str, spec: Spec, source: Source) -> list[Part]:
    network, marks = source.network(spec.network, id), spec.marks
    by_hand = marks.steps if marks.by_hand is None else marks.by_hand
    if by_hand > marks.steps:
        raise source.error(id, "by_hand cannot be more than steps", "by_hand")
    if (marks.runs or by_hand < marks.steps) and source.module != MODULE:
        raise source.error(id, f'marks for a program need module = "{MODULE}" under [code]')
    try:
        query = read_query(spec.ask, states_of(network))
        evidence = query.evidence
    except ExpressionError as error:
        raise source.error(id, str(error), "ask") from None
    hidden = sorted(network.nodes.keys() - query.asked.keys() - evidence.keys(), key=str.casefold)
    order = _order(id, spec, hidden, source)
    try:
        arguments = network.factors(), list(query.variables), order, evidence
        problem, printed = solve(arguments, source.decimals, spec.weights)
    except ValueError:
        raise source.error(id, "the evidence is impossible", "ask") from None
    precision = Precision(source.decimals)
    if any(cell and precision.accepts(0, cell) for cell in problem.answer.cells):
        raise source.error(
            id, f"zero would pass for the answer at {source.decimals} decimals", "ask"
        )

    graded = runs.Graded(problem, tuple(g[0] for g in generated(source, spec.weights, hidden=True)))
    practice = generated(source, spec.weights, hidden=False)[0][0]
    about = f"{spec.title}: " if spec.title else ""
    parts = []
    if marks.query:
        parts.append(query_part(f"{id}.query", f"{about}the query", marks.query, query, network))
    if marks.runs:
        stored = records.dump(runs.Public(practice)), records.dump(runs.Key(graded))
        parts.append(
            Part(
                Question(f"{id}.runs", "runs", f"{about}the program runs", marks.runs, *stored),
                form="We run your program on this query, with the true network.",
                rubric=((marks.runs, "It finishes in time, and is not a stored trace"),),
            )
        )
    file = f"trace_{id}.txt"
    built = spec.network if any(spec.network in p.sheets for p in source.parts.values()) else ""
    public = steps.Public(
        practice, USES, TRACE_HINTS, file, by_hand, built, tuple(sorted(network.nodes))
    )
    stored = records.dump(public), records.dump(steps.Key(graded))
    by_program = (
        "Your program prints the steps. Or, for up to "
        f"{counted(by_hand, 'mark')}, write them by hand in {file}."
    )
    solution = "" if source.module == MODULE else printed
    parts.append(
        Part(
            Question(f"{id}.steps", "steps", f"{about}the steps", marks.steps, *stored),
            form=by_program if source.module == MODULE else f"Write the steps in {file}.",
            sheets={file: Sheet("", solution, _BY_HAND, replaces_code=True)},
            handout=HandoutText(
                formats=trace_formats(source.decimals),
                self_test=PRACTICE_CASES if source.module else "",
            ),
            numbers=tuple(AnswerNumber(p, precision.margin(p)) for p in problem.answer.cells[1:]),
            calls=tuple(source.topic.tasks) if source.topic else (),
            worked=(
                Note(
                    f"Eliminate {', '.join(order) or 'nothing'}.",
                    exhibits=(
                        table_grid(problem.answer, "The answer"),
                        Excerpt(tuple(printed.splitlines()), 0, title="The trace"),
                    ),
                ),
            ),
            rubric=((marks.steps, f"Valid steps, in the stated order: {stages(spec.weights)}"),),
        )
    )
    return parts


def _order(id: str, spec: Spec, hidden: list[str], source: Source) -> list[str]:
    if spec.order is None:
        return hidden
    if sorted(spec.order) != sorted(hidden):
        near = "".join(nearest(name, hidden) for name in spec.order if name not in hidden)
        raise source.error(id, f"order must list {', '.join(hidden)}, each once.{near}", "order")
    return spec.order
