"""`kind = "statements"`: independences that one graph asserts, and perhaps another does not."""

from itertools import islice
from pathlib import PurePosixPath
from typing import Annotated

import msgspec

from bayesgrade import records
from bayesgrade.authoring.code.generating import hint
from bayesgrade.authoring.kinds import Attempt, Part
from bayesgrade.authoring.kinds._quantities import (
    Followed,
    errors_at,
    follow_of,
    graph_of,
    storable,
)
from bayesgrade.authoring.parts import HandoutText
from bayesgrade.authoring.source import Source
from bayesgrade.questions.answers.statements import ORIGINAL, REBUILT
from bayesgrade.questions.inferred.statements import ignores_collider, pair_claims, valid_claims
from bayesgrade.questions.statements_records import Key, Public, write_claims
from bayesgrade.result import Note
from bayesgrade.suite import Question
from bayeskit.text.expression import states_of
from bayesref.mistakes.independence import COLLIDER_RULE

_HANDOUT = HandoutText(answer_type="Statements", answer_examples=("X indep Y given Z; X indep W",))


class Spec(Followed, tag="statements", kw_only=True):
    network: str
    order: list[str] | None = None
    not_in: str = ""
    not_in_order: list[str] | None = None
    either: bool = False
    count: Annotated[int, msgspec.Meta(ge=1, le=20)] = 1


def compile_question(id: str, spec: Spec, source: Source) -> list[Part]:
    if not spec.not_in and (spec.either or spec.not_in_order):
        raise source.error(id, "either and not_in_order need a second network, not_in")
    graphs = [graph_of(source, id, spec.network, spec.order)]
    last = "" if spec.order else spec.network
    if spec.not_in:
        graphs.append(graph_of(source, id, spec.not_in, spec.not_in_order, "not_in_order"))
        last = "" if spec.not_in_order else spec.not_in
    names = tuple(name for name in states_of(graphs[0]) if name in states_of(graphs[-1]))
    if len(names) < 2:
        raise source.error(id, "a statement needs two variables that every graph has", "network")
    with errors_at(source, id, "network"):
        examples = valid_claims(graphs, spec.either, names, spec.count)
    key = Key(
        tuple(storable(graph, tables=False) for graph in graphs),
        spec.either,
        examples,
        hint(COLLIDER_RULE),
        follow_of(source, id, spec, last, graphs[-1]),
        _graph_names(spec),
    )
    misled = [claim for claim in islice(pair_claims(names), 2000) if ignores_collider(claim, key)]
    public = Public(names, spec.count, tuple(sorted(key.graph_names)))
    stored = records.dump(public), records.dump(key)
    wanted = "one statement" if spec.count == 1 else f"{spec.count} statements, one on each line,"
    others = " Any other valid statement is also right." if examples else ""
    part = Part(
        Question(id, "statements", spec.title, spec.marks, *stored),
        form=f'Give {wanted} such as "X indep Y given Z". If there are fewer, give them all. '
        'If there are none, write "none".',
        answer=write_claims(examples),
        worked=(Note(f"One answer is: {write_claims(examples)}.{others}"),),
        handout=_HANDOUT,
        rubric=(
            (
                spec.marks,
                "An equal share for each valid statement; each extra wrong one cancels a valid one",
            ),
        ),
        attempts=tuple(Attempt(COLLIDER_RULE.id, str(claim)) for claim in misled[:1]),
    )
    return [part]


def _graph_names(spec: Spec) -> tuple[str, ...]:
    """What students may call the two graphs. There are no names unless they tell them apart."""
    if spec.not_in and bool(spec.order) != bool(spec.not_in_order):
        return (REBUILT, ORIGINAL) if spec.order else (ORIGINAL, REBUILT)
    stems = tuple(PurePosixPath(file).stem for file in (spec.network, spec.not_in))
    return stems if spec.not_in and stems[0] != stems[1] else ()
