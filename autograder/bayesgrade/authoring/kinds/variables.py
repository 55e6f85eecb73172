"""`kind = "variables"`: a set of variables, or of options."""

import re

from bayesgrade import records
from bayesgrade.authoring.code.generating import hint
from bayesgrade.authoring.kinds import Attempt, Entry, Marks, Part
from bayesgrade.authoring.kinds._quantities import errors_at, graph_of
from bayesgrade.authoring.parts import HandoutText
from bayesgrade.authoring.source import Source
from bayesgrade.questions.answers.sets import read_set, write_set
from bayesgrade.questions.variables import Key, MistakenSet, Public
from bayesgrade.result import Note
from bayesgrade.suite import Question
from bayeskit.network import Network
from bayeskit.text.expression import ExpressionError, quote, read_name, states_of
from bayesref import engine
from bayesref.engine.graph import ancestors
from bayesref.mistakes.answers import flipped_parents
from bayesref.mistakes.networks import REORDER_BY_FLIPPING

_ASK = re.compile(r"(parents|children|ancestors|blanket|separated) ?\(([^|]*)(?:\|(.*))?\)")

_HANDOUT = HandoutText(answer_type="A set", answer_examples=("X, Y", "none"))


class Spec(Entry, tag="variables", kw_only=True):
    marks: Marks
    network: str = ""
    order: list[str] | None = None
    ask: str = ""
    options: list[str] | None = None
    answer: list[str] | None = None


def compile_question(id: str, spec: Spec, source: Source) -> list[Part]:
    if spec.answer is None and spec.ask and spec.network:
        graph = graph_of(source, id, spec.network, spec.order)
        with errors_at(source, id, "ask"):
            options, key = _computed(spec, graph, source.network(spec.network, id))
    elif spec.answer is not None and not spec.ask and (spec.options or spec.network):
        options = tuple(spec.options or states_of(source.network(spec.network, id)))
        if any(re.search("[,;:=#]", option) for option in options):
            raise source.error(id, "an option cannot hold any of , ; : = #", "options")
        with errors_at(source, id, "answer"):
            key = Key((tuple(read_name(name, options, "valid option") for name in spec.answer),))
    else:
        raise source.error(id, "it needs a network and an ask, or an answer and its options")
    stored = records.dump(Public(options)), records.dump(key)
    part = Part(
        Question(id, "variables", spec.title, spec.marks, *stored),
        form=f'List any of {", ".join(options)}, separated by commas, or write "none".',
        answer=write_set(key.accepted[0]),
        worked=(Note(f"The answer is {'; or '.join(map(write_set, key.accepted))}."),),
        handout=_HANDOUT,
        rubric=(
            (spec.marks, "An equal share for each right item, minus one share for each wrong item"),
        ),
        attempts=tuple(Attempt(slip.hint.mistake, write_set(slip.members)) for slip in key.slips),
    )
    return [part]


def _computed(spec: Spec, graph: Network, original: Network) -> tuple[tuple[str, ...], Key]:
    ask, names = _ASK.fullmatch(spec.ask.strip()), states_of(graph)
    if not ask or (ask[3] and ask[1] != "separated"):
        forms = "parents(X), children(X), ancestors(X), blanket(X) or separated(X | Y, Z)"
        raise ExpressionError(f"{quote(spec.ask)} is not of the form {forms}")
    name, given = read_name(ask[2], names), sorted(read_set(ask[3] or "none", names))
    options = tuple(other for other in names if other != name and other not in given)
    if ask[1] == "parents" and spec.order:
        return options, _rebuilt_parents(name, list(graph.nodes), original)
    nodes = graph.nodes
    children = [other for other in names if name in nodes[other].parents]
    members = {
        "parents": nodes[name].parents,
        "children": children,
        "ancestors": ancestors(graph, [name]),
        "blanket": [*children, *(p for each in (name, *children) for p in nodes[each].parents)],
        "separated": [o for o in options if engine.d_separated(graph, [name], [o], given)],
    }[ask[1]]
    return options, Key((tuple(other for other in options if other in members),))


def _rebuilt_parents(name: str, order: list[str], original: Network) -> Key:
    accepted = engine.smallest_parent_sets(original, name, order[: order.index(name)])
    flipped = tuple(flipped_parents(original, order, name))
    return Key(
        accepted, () if flipped in accepted else (MistakenSet(flipped, hint(REORDER_BY_FLIPPING)),)
    )
