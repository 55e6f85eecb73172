"""A network that the student builds, marked by its arcs and tables or by its joint distribution."""

from copy import replace
from dataclasses import dataclass, field
from operator import attrgetter

from bayesgrade import records
from bayesgrade.hints import Hint, with_hints
from bayesgrade.intake.names import listed
from bayesgrade.precision import Precision
from bayesgrade.questions.kind import Traits, key_of, load, public_of
from bayesgrade.questions.network import feedback
from bayesgrade.questions.network.marks import MistakenNodes, VariableCheck, as_written, diagnose
from bayesgrade.questions.network.read_back import read_back
from bayesgrade.questions.network.reading import (
    Asked,
    Variables,
    has_work,
    read_student_file,
)
from bayesgrade.questions.regrades import Regrade, regrade_of
from bayesgrade.questions.work import OtherVersion, Work
from bayesgrade.result import Note, Practice, Verdict
from bayesgrade.suite import Question
from bayesgrade.wording import counted
from bayeskit.netfile import NetworkError, Reading
from bayeskit.network import Network, Node, find_cycle
lazy from bayesgrade.questions.network.inferred import joint, origin
lazy from bayesgrade.questions.network.inferred.names import match_names


@dataclass(frozen=True)
class Public:
    file: str
    variables: dict[str, Asked]
    """In the template's order, which says nothing about the arcs."""
    figures: int
    given: tuple[Node, ...] = ()
    joint: bool = False
    free_names: bool = False


@dataclass(frozen=True)
class Key:
    nodes: dict[str, Node]
    """The model, each variable after its parents."""
    impossible: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """The rows that cannot happen, where those are not marked."""
    parent_sets: dict[str, tuple[tuple[str, ...], ...]] = field(default_factory=dict)
    """For a network rebuilt in the order of `nodes`, every smallest set of parents."""
    slips: tuple[MistakenNodes, ...] = ()
    hints: dict[str, Hint] = field(default_factory=dict)


TRAITS = Traits[Public, Key](model_network=lambda key: Network(key.nodes))


def practise(question: Question, public: Public, work: Work) -> Practice:
    text = work.submission.texts.get(public.file)
    if text is None:
        why = work.submission.missing.get(public.file, f"No {public.file} was handed in.")
        return Practice("unread", (Note(why),))
    reading, asked = _reading(public, work), public.variables
    variables = reading.variables
    marked = [name for name, each in asked.items() if each.parents or each.table]
    relevant = [each for name, each in variables.items() if public.joint or name in marked]
    own = [name for name in variables if name not in asked]
    blank = [each for each in relevant if each.blank]
    if public.free_names and sum(each.name in asked for each in blank) <= len(own):
        blank = [each for each in blank if each.name not in asked]
    errors = [error for each in relevant if not each.blank for error in each.errors]
    errors = sorted(
        {str(it): it for it in (*reading.faults, *errors)}.values(), key=attrgetter("line")
    )
    # An empty file has the fault that there is no variable in it, but nothing to look at.
    doubts = [*errors] if variables or has_work(text) else []
    missing = [each.error for each in blank if each.error and not each.line]
    if missing and not public.free_names:
        # A variable that is missing may be there under another name.
        doubts += [NetworkError(text.path, variables[name].line, "") for name in own]
    notes = feedback.reading_notes([*errors, *missing], text)
    if unfilled := [each.name[:40] for each in blank if each.line]:
        notes.append(Note(f"Not filled in yet in {text.path}: {listed(unfilled)}."))
    unread = bool(notes)
    if not unread:
        count = sum(not each.blank for each in variables.values())
        notes.append(Note(f"{text.path} can be read: {counted(count, 'variable')}."))
    if own and not public.joint:
        notes.append(
            Note(f"The question has no variable called {listed(name[:40] for name in own)}.")
        )
    given = {node.name for node in public.given}
    notes += read_back(variables, [each.name for each in relevant if each.name not in given])
    unsettled = feedback.unsettled_lines(doubts, text)
    return Practice("unread" if unread else "read", tuple(notes), unsettled=unsettled)


def judge(question: Question, public: Public, key: Key, work: Work) -> Verdict:
    verdict, file = _judge(question, public, key, work), public.file
    found = _origin(work, file) if _asking_for(work, file) is question else None
    if found is None:
        return verdict
    if not found.certain:
        return replace(verdict, concerns=(feedback.perhaps_copied(file, found.version),))
    note, concern = feedback.other_numbers(file, found.version)
    return replace(verdict, notes=(*verdict.notes, note), concerns=(concern,))


def _judge(question: Question, public: Public, key: Key, work: Work) -> Verdict:
    if public.file not in work.submission.texts or not _reading(public, work).variables:
        return Verdict(0)
    asked, precision = public.variables, Precision(public.figures, significant=True)
    variables, renamed = _matched(public, key, work)
    findings = _findings(public, key, variables, precision)
    guessed = _guessed_roots(findings, asked, key)
    findings |= {name: replace(findings[name], parents_right=False) for name in guessed}
    lost = sum(
        each.parents + each.table - findings[name].marks(each) for name, each in asked.items()
    )
    notes = [Note(f"Your names were read as follows: {renamed}.", "input")] if renamed else []
    if lost < 1e-9:
        return Verdict(question.marks, tuple(notes))
    if guessed:
        rule = 'In a network with no arcs, "none" earns marks only if the table is right too.'
        notes.append(Note(rule, "marks"))
    named = diagnose(findings, variables, asked, precision, key.slips, key.hints)
    hints = [Hint(h.mistake, f"{listed(names)}: {h.text}") for h, names in named.items()]
    said, mistakes = with_hints([feedback.marks_note(findings, asked), *notes], hints)
    shown = feedback.arcs_note({v: findings[v] for v in asked if asked[v].parents}, key.nodes)
    tables = [
        feedback.table_note(finding.table, finding, public.figures)
        for name in asked
        if asked[name].table and (finding := findings[name]).table and finding.share < 1
    ]
    score = max(round(question.marks - lost, 6), 0.0)
    return Verdict(score, (*said, *shown, *tables[: feedback.MOST_NOTES]), mistakes)


def student_network(work: Work, file: str) -> Network | None:
    """The network that the student handed in as `file`, in the model's names and states.

    It is None unless a question asks for that file, and the network is complete and valid. It is
    also None if its tables hold other numbers than the student's, which earn no follow-through.
    It may have variables of its own. Only a `judge` may use it, since it depends on the key.
    """

    def compute() -> Network | None:
        question, found = _asking_for(work, file), _origin(work, file)
        if question is None or (found and found.certain):
            return None
        return _complete_network(question, work)

    return work.once(("student network", file), compute)


def _asking_for(work: Work, file: str) -> Question | None:
    networks = (each for each in work.suite.questions if load(each).kind.Public is Public)
    return next((each for each in networks if public_of(each, Public).file == file), None)


def _origin(work: Work, file: str) -> origin.Origin | None:
    """Where the tables in `file` come from, if that is not the student's own handout."""
    question, draw = _asking_for(work, file), work.draw
    if question is None or draw is None or file not in work.submission.texts:
        return None
    public, key = public_of(question, Public), key_of(question, Key)
    if not _reading(public, work).variables:
        return None
    variables, _ = _matched(public, key, work)

    def rows_for(other: OtherVersion) -> origin.Rows:
        if other.questions is None:
            theirs = replace(key, nodes=origin.with_usual_values(key.nodes, draw))
        else:
            theirs = key_of(next(q for q in other.questions() if q.id == question.id), Key)
        return _written_rows(public, theirs, variables)

    def find() -> origin.Origin | None:
        own = _written_rows(public, key, variables)
        # The tables of a model that a regrade accepts are the student's own numbers too.
        accepted = (regrade_of(question) or Regrade()).accepted
        models = [records.load(Key, each.key).nodes for each in accepted]
        known = [*key.slips, *(MistakenNodes("", tuple(each.values())) for each in models)]
        return origin.find_origin(own, key.nodes, known, draw, rows_for)

    return work.once(("network origin", file), find)


def _written_rows(public: Public, key: Key, variables: Variables) -> origin.Rows:
    findings = _findings(public, key, variables, Precision(public.figures, significant=True))
    given = {node.name for node in public.given}
    return {
        (name, finding.table.expected.parents, row.setting): origin.WrittenRow(
            name, variables[name].line, finding.derived, row
        )
        for name, finding in findings.items()
        if finding.table and name not in given
        for row in finding.table.rows
        if row.given is not None
    }


def _complete_network(question: Question, work: Work) -> Network | None:
    public = public_of(question, Public)
    if public.file not in work.submission.texts:
        return None
    reading = _reading(public, work)
    if public.free_names and reading.variables and question.key is not None:
        variables, _ = _matched(public, key_of(question, Key), work)
        reading = replace(reading, variables=variables)
    network = reading.network
    if network is None or find_cycle({v: node.parents for v, node in network.nodes.items()}):
        return None
    fits = all(network.nodes[v].states == each.states for v, each in public.variables.items())
    return network if fits else None


def _guessed_roots(
    findings: dict[str, VariableCheck], asked: dict[str, Asked], key: Key
) -> list[str]:
    """The variables whose parents are right only because `none` was written everywhere."""
    sought = {name: findings[name] for name, each in asked.items() if each.parents}
    if any(each.parents for each in sought.values()) or not any(
        findings[name].parents == () and key.nodes[name].parents for name in sought
    ):
        return []
    return [name for name, each in sought.items() if each.parents_right and each.share < 1]


def _reading(public: Public, work: Work) -> Reading:
    text = work.submission.texts[public.file]
    return work.once(
        ("network reading", public.file, *public.variables, *(node.name for node in public.given)),
        lambda: read_student_file(text, public.variables, public.given, public.free_names),
    )


def _matched(public: Public, key: Key, work: Work) -> tuple[Variables, str]:
    """The student's variables under the model's names, and which were renamed."""
    variables = _reading(public, work).variables
    unmatched = [
        name
        for name, node in key.nodes.items()
        if variables[name].blank or variables[name].states != node.states
    ]
    if not (public.free_names and unmatched):
        return variables, ""
    return work.once(
        ("network names", public.file), lambda: match_names(variables, key.nodes, unmatched)
    )


def _findings(
    public: Public, key: Key, variables: Variables, precision: Precision
) -> dict[str, VariableCheck]:
    asked = public.variables
    findings = {
        name: as_written(node, variables, asked, precision, key.impossible.get(name, ()))
        for name, node in key.nodes.items()
    }
    # Where every arc is the model's, the tables settle it and no inference is needed.
    if not (public.joint or key.parent_sets) or all(
        finding.parents_right or finding.parents is None for finding in findings.values()
    ):
        return findings
    model = joint.Model(Network(key.nodes), key.impossible, asked, precision)
    if public.joint:
        return joint.by_joint(model, variables, findings)
    return joint.in_order(model, variables, findings, key.parent_sets)
