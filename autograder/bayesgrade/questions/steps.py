"""The steps of one graded query: printed by the student's program, or written by hand."""

from collections.abc import Collection, Iterator
from copy import replace
from dataclasses import dataclass

from bayesgrade.hints import Hint, with_hints
from bayesgrade.questions.code.stand_ins import better_run, fix_first
from bayesgrade.questions.code.tracing import Run, explain_run, hints_for, run_query
from bayesgrade.questions.kind import Traits
from bayesgrade.questions.network import student_network
from bayesgrade.questions.runs import Graded, graded_run, has_program, is_general, practice_run
from bayesgrade.questions.work import Work
from bayesgrade.result import Excerpt, Note, Practice, Verdict
from bayesgrade.suite import Question
from bayesgrade.traces.checker import Problem, check_trace
from bayesgrade.traces.printouts import Printout, Unread
from bayesgrade.traces.reader import explain_unreadable, faults, fullest, inventory
from bayesgrade.values import Table
from bayesgrade.wording import listed
from bayeskit.network import Network

_MOST_LINES = 400
"""How much of a trace with no readable step is kept for a person."""

_MOST_NOTES = 10


@dataclass(frozen=True)
class Public:
    practice: Problem
    """A query on some other network, since the graded one is itself an answer."""
    uses: tuple[str, ...]
    hints: tuple[Hint, ...]
    file: str
    """Where a hand-written trace goes."""
    by_hand: float
    """The most that it can earn."""
    network: str
    """The file that holds the student's own tables, or "" if they are given."""
    variables: tuple[str, ...] = ()
    """The network's, by which a misnamed column is noticed."""


@dataclass(frozen=True)
class Key:
    graded: Graded


TRAITS = Traits[Public, Key](uses=lambda public: public.uses)


def practise(question: Question, public: Public, work: Work) -> Practice:
    written = work.submission.texts.get(public.file)
    run = practice_run(work, public.practice) if has_program(work) else None
    if written and (unread := _unread(written.path, written.text, public.variables)):
        # A program that works earns at least as much, so nobody needs to read the file.
        return (
            replace(unread, unsettled=())
            if run and run.share == 1
            else replace(unread, at_most=public.by_hand)
        )
    if run and run.share == 1:
        return Practice("passed", (Note("Your program prints a valid trace on a practice query."),))
    if written:
        worth = (
            f"A trace written by hand can earn {public.by_hand:g} of the {question.marks:g} marks."
        )
        found = inventory(written.text)
        return Practice("read", (Note(f"{written.path} can be read. {found} {worth}"),))
    if run is None:
        absent = work.submission.missing.get(public.file, "")
        return Practice("unread", (Note(f"{work.submission.no_code} {absent}".strip()),))
    advice = fix_first(work, public.uses) if work.submission.code else []
    hints = [] if advice else hints_for([run.checked], public.hints)
    return Practice("failed", *with_hints([*advice, *explain_run(run, work)], hints))


def judge(question: Question, public: Public, key: Key, work: Work) -> Verdict:
    verdicts = [_by_program(question, public, key.graded, work)] if has_program(work) else []
    if written := work.submission.texts.get(public.file):
        network = student_network(work, public.network) if public.network else None
        own = _tables(network) if network else ()
        checked = check_trace(written.text, key.graded.problem, by_hand=True, own_tables=own)
        notes = [Note(f"Marked from {written.path}, out of {public.by_hand:g}.", "marks")]
        said = with_hints([*notes, *checked.notes], hints_for([checked], public.hints))
        verdict = Verdict(public.by_hand * checked.share, *said)
        if checked.may_be_misread:
            why = "ends in the right answer, but some steps lost marks. They may have been misread."
            verdict = replace(verdict, concerns=(f"{question.id}: {written.path} {why}",))
        verdicts.append(verdict)
    return max(reversed(verdicts), key=lambda verdict: verdict.score, default=Verdict(0))


def _unread(path: str, text: str, variables: Collection[str]) -> Practice | None:
    """What to change in a hand-written trace, if some of it cannot be read for certain."""
    printout = fullest(text)
    if whole := explain_unreadable(printout):
        lines = tuple(text.splitlines()[:_MOST_LINES])
        unsettled = (Excerpt(lines, title=path),) if text.strip() else ()
        return Practice("unread", (Note(f"{path}: {whole.text}"),), unsettled=unsettled)
    found = sorted({*faults(printout), *_unknown_columns(printout, variables)})[:_MOST_NOTES]
    if not found:
        return None
    excerpts = tuple(replace(printout.excerpt(line), title=path) for line, _ in found)
    notes = tuple(
        Note(f"{path}: {why}", exhibits=(excerpt,))
        for (_, why), excerpt in zip(found, excerpts, strict=True)
    )
    return Practice("unread", notes, unsettled=excerpts)


def _unknown_columns(printout: Printout, variables: Collection[str]) -> Iterator[Unread]:
    known = {name.lower() for name in variables}
    for step in printout.steps if known else ():
        for name in step.result.columns:
            if name.lower() not in known:
                known.add(name.lower())
                why = f"The table on line {step.result.line} has a column called {name[:40]}."
                yield Unread(step.result.line, f"{why} The variables are {listed(variables)}.")


def _by_program(question: Question, public: Public, graded: Graded, work: Work) -> Verdict:
    def attempt(helped: dict[str, bool]) -> Run:
        problem = graded.problem
        return run_query(work, problem, helped) if helped else graded_run(work, problem)

    run, notes = better_run(work, public.uses, attempt, lambda run: run.share, failed=False)
    marks = question.marks
    if run.share and not is_general(work, graded.unseen, in_steps=True):
        marks = public.by_hand
        why = "Your program prints no valid step on other networks."
        rule = f"Its trace is marked as if written by hand, out of {marks:g}."
        notes.append(Note(f"{why} {rule}", "marks"))
    if run.share < 1:
        notes += explain_run(run, work)
    return Verdict(marks * run.share, *with_hints(notes, hints_for([run.checked], public.hints)))


def _tables(network: Network) -> tuple[Table, ...]:
    return tuple(
        Table(
            (*node.parents, name),
            tuple(len(network.nodes[each].states) for each in (*node.parents, name)),
            tuple(node.table),
        )
        for name, node in network.nodes.items()
    )
