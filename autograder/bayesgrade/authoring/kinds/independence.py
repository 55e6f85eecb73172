"""`kind = "independence"`: does this claim hold, and why?"""

from collections.abc import Iterator
from copy import replace
from itertools import combinations
from math import ceil, isclose, log10, prod
from typing import Annotated

import msgspec

from bayesgrade import records
from bayesgrade.authoring.code.generating import hint
from bayesgrade.authoring.kinds import Attempt, Entry, EntryTraits, Marks, Part
from bayesgrade.authoring.kinds._quantities import errors_at
from bayesgrade.authoring.parts import HandoutText
from bayesgrade.authoring.source import Source
from bayesgrade.precision import Precision
from bayesgrade.questions.answers.claims import Claim, read_claim
from bayesgrade.questions.answers.reasons import MOST, Argument, Stated
from bayesgrade.questions.independence_records import Key, Public
from bayesgrade.questions.inferred.reasons import Joint, find_flaw
from bayesgrade.questions.inferred.statements import opened_by_collider
from bayesgrade.result import Note
from bayesgrade.suite import Question
from bayeskit.network import Network
from bayeskit.text.expression import Query, states_of
from bayesref import engine
from bayesref.engine.graph import ancestors
from bayesref.mistakes.independence import (
    COLLIDER_RULE,
    ONE_ASSIGNMENT_PROVES_IT,
    PAIRWISE_FOR_JOINT,
    WRONG_TOLERANCE,
)

MOST_ASSIGNMENTS = 1024
_MISTAKES = (COLLIDER_RULE, ONE_ASSIGNMENT_PROVES_IT, PAIRWISE_FOR_JOINT, WRONG_TOLERANCE)

Comparison = tuple[Stated, Stated]
"""P(x | y, z) and P(x | z), exactly."""

_HANDOUT = HandoutText(
    answer_type="A verdict and its reason",
    answer_examples=("yes; blocked by Z", "no; P(X=1 | Y=1) = 0.412, P(X=1) = 0.275"),
)


class Spec(Entry, tag="independence", kw_only=True):
    marks: Marks
    network: str
    claim: str
    reason: Marks | None = None
    figures: Annotated[int, msgspec.Meta(ge=1, le=9)] = 3


TRAITS = EntryTraits(mark_settings=("marks", "reason"))


def compile_question(id: str, spec: Spec, source: Source) -> list[Part]:
    network = source.network(spec.network, id)
    states = states_of(network)
    reason = round(spec.marks * 2 / 3, 4) if spec.reason is None else spec.reason
    if reason > spec.marks:
        raise source.error(id, "reason cannot be more than marks", "reason")
    with errors_at(source, id, "claim"):
        claim = read_claim(spec.claim, states)
        holds = engine.independence(network, claim.xs, claim.ys, claim.given).holds
    public = Public(claim, states, reason, Precision(spec.figures, significant=True))
    key = Key(holds, Argument(holds).write(states))
    attempts: tuple[Attempt, ...] = ()
    form, rubric = "Write yes or no.", [(spec.marks - reason, "The right verdict")]
    if reason:
        with errors_at(source, id, "claim"):
            key, attempts = _reasoned(network, public, holds)
        form = (
            'Write "yes; blocked by ...", or "yes" and the probabilities that are equal,\n'
            f'or "no; P(...) = ..., P(...) = ..." with two that differ, to {public.precision}.'
        )
        rubric.append((reason, "A reason that proves it"))
    title = spec.title or f"Is it true that {claim}?"
    part = Part(
        Question(id, "independence", title, spec.marks, records.dump(public), records.dump(key)),
        form=form,
        answer=key.model,
        worked=(Note(f"{key.model[0].upper()}{key.model[1:]}."),),
        handout=_HANDOUT,
        rubric=tuple((round(share, 4), earned) for share, earned in rubric if share),
        attempts=attempts,
    )
    return [part]


def _reasoned(network: Network, public: Public, holds: bool) -> tuple[Key, tuple[Attempt, ...]]:
    claim, states = public.claim, public.states
    if prod(len(states[name]) for name in claim.variables) > MOST_ASSIGNMENTS:
        raise engine.QueryError(
            f"a reason can be checked for at most {MOST_ASSIGNMENTS} assignments; set reason = 0"
        )
    cells = tuple(engine.posterior(network, claim.variables).values.ravel().tolist())
    key = Key(
        holds,
        "",
        cells,
        _blocking_sets(network, claim),
        _colliders(network, claim),
        opened_by_collider(network, claim),
        {mistake.id: hint(mistake) for mistake in _MISTAKES},
    )
    comparisons = list(_comparisons(Joint(claim, states, cells)))
    if key.blocking_sets:
        model = Argument(True, blocking=frozenset(key.blocking_sets[0] or key.colliders))
    elif holds:
        model = _argument(True, comparisons, public.precision.digits + 1)
    else:
        widest = max(comparisons, key=_relative_gap)
        digits = ceil(-log10(max(_relative_gap(widest), 1e-12))) + 2
        model = _argument(False, [widest], max(digits, public.precision.digits + 1))
    if len(model.stated) > MOST or find_flaw(model, public, key):
        raise engine.QueryError("no reason short enough to write proves this; set reason = 0")
    attempts = {
        flaw.mistake: Attempt(flaw.mistake, wrong.write(states))
        for wrong in _wrong_arguments(claim, comparisons)
        if (flaw := find_flaw(wrong, public, key)) and flaw.mistake
    }
    return replace(key, model=model.write(states, public.precision.digits)), tuple(
        attempts.values()
    )


def _blocking_sets(network: Network, claim: Claim) -> tuple[tuple[str, ...], ...]:
    subsets = [
        subset for size in range(len(claim.given) + 1) for subset in combinations(claim.given, size)
    ]
    blocking = [each for each in subsets if engine.d_separated(network, claim.xs, claim.ys, each)]
    return tuple(blocking) if claim.given in blocking else ()


def _colliders(network: Network, claim: Claim) -> tuple[str, ...]:
    """Where an open path from either side stops, because it would have to turn head to head."""
    closed = network.nodes.keys() - {*claim.variables, *ancestors(network, claim.given)}
    return tuple(
        name
        for name, node in sorted(network.nodes.items())
        if name in closed and node.kind == "chance" and len(node.parents) > 1
        if not engine.d_separated(network, [name], claim.xs + claim.ys, claim.given)
    )


def _comparisons(joint: Joint) -> Iterator[Comparison]:
    claim = joint.claim
    for given in joint.settings(claim.given, {}):
        for y in joint.settings(claim.ys, given):
            for x in joint.settings(claim.xs, given)[::-1]:
                with_ys, without = Query(x, y | given), Query(x, given)
                yield (
                    Stated((with_ys,), joint.probability(with_ys) or 0.0),
                    Stated((without,), joint.probability(without) or 0.0),
                )


def _relative_gap(comparison: Comparison) -> float:
    one, other = (each.value for each in comparison)
    return abs(one - other) / max(one, other)


def _argument(holds: bool, comparisons: list[Comparison], figures: int) -> Argument:
    stated: list[Stated] = []
    for each in (each for comparison in comparisons for each in comparison):
        rounded = replace(each, value=float(f"{each.value:.{figures}g}"))
        if rounded not in stated:
            stated.append(rounded)
    return Argument(holds, tuple(stated))


def _wrong_arguments(claim: Claim, comparisons: list[Comparison]) -> Iterator[Argument]:
    yield Argument(True, blocking=frozenset(claim.given))
    equal = [pair for pair in comparisons if isclose(pair[0].value, pair[1].value)]
    if equal:
        yield _argument(True, equal[:1], 6)
    for one, other in comparisons:
        if (one, other) not in equal and round(one.value, 3) == round(other.value, 3):
            yield Argument(True, tuple(replace(s, value=round(s.value, 3)) for s in (one, other)))
            return
