"""Gives a build its numbers, from the record or from a new draw, and makes the new record."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from bayesgrade.authoring.compiling import Compiled, with_values
from bayesgrade.authoring.packaging.kit import paper_files
from bayesgrade.authoring.packaging.variant_files import Collected, collect
from bayesgrade.authoring.variants.draws import check_marks, draw
from bayesgrade.authoring.variants.identity import Identity
from bayesgrade.authoring.variants.planning import Plan
from bayesgrade.authoring.variants.record import (
    FORMAT,
    Record,
    Row,
    as_row,
    current_names,
    digests,
    values_in,
)
from bayesgrade.authoring.variants.usage import check_parameters
from bayesgrade.authoring.variants.versions import handout_of
from bayesgrade.errors import UserError


@dataclass(frozen=True)
class Numbered:
    record: Record
    drawn: tuple[str, ...]
    """The parameters that do not have their usual values."""
    variants: Collected | None


def newly_drawn(usual: Compiled, plan: Plan, identity: Identity, scratch: Path) -> Numbered:
    names, variants = plan.parameters, None
    if names:
        if not identity.shipped:
            check_parameters(usual, names, seen_by_students, new=True)
        found = draw(usual, names, f"draw {plan.term} {plan.redraws}", plan.count)
        rows = ((as_row({n: each.source.values[n] for n in names}), each) for each in found)
        variants = collect(usual, rows, names, plan.term or 0, plan.count, scratch)
    record = Record(
        format=FORMAT,
        assignment=identity,
        term=plan.term,
        redraws=plan.redraws,
        usual=as_row(usual.source.usual),
        variants=variants.rows if variants else (),
        generated=variants.generated if variants else (),
    )
    return Numbered(record, names, variants)


def as_recorded(usual: Compiled, record: Record, identity: Identity, scratch: Path) -> Numbered:
    """No check of soundness applies: students have these numbers, whatever they are like."""
    names, variants = current_names(record, usual.source.usual), None
    drawn, now = tuple(names.values()), as_row(usual.source.usual)
    if record.variants:
        if not identity.shipped:
            check_parameters(usual, drawn, seen_by_students, new=False)
        rows = _compiled(usual, record, names)
        variants = collect(usual, rows, drawn, record.term or 0, len(record.variants), scratch)
        # A drawn parameter keeps the usual value that it had, by which it is known if renamed.
        undrawn = {name: now[name] for name in record.usual if name in now and name not in names}
        now = {old: now[new] for old, new in names.items()} | record.usual | undrawn
    return Numbered(
        msgspec.structs.replace(record, assignment=identity, usual=now), drawn, variants
    )


def seen_by_students(compiled: Compiled) -> object:
    return handout_of(compiled).markdown, paper_files(compiled)


def _compiled(
    usual: Compiled, record: Record, names: dict[str, str]
) -> Iterator[tuple[Row, Compiled]]:
    for number, row in enumerate(record.variants, 1):
        try:
            variant = with_values(usual, values_in(row, names, usual.source.usual), recorded=True)
        except UserError as error:
            raise UserError(
                f"{error}\nThis happens with the recorded numbers of variant {number}, which "
                "students may have. Change the assignment so that they work, or replace them "
                "with --redraw."
            ) from None
        check_marks(usual, variant)
        if number <= len(record.generated):
            _check_data(variant, record.generated[number - 1])
        yield row, variant


def _check_data(variant: Compiled, recorded: dict[str, str]) -> None:
    for name, digest in digests(variant.source.generated).items():
        if recorded.get(name, digest) != digest:
            raise UserError(
                f"{variant.source.path(name)}: its generator now gives other data than in the "
                "recorded draw, which students may have. Undo the change to the script, or "
                "replace the data with --redraw."
            )
