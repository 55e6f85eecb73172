"""Decides a build's numbers: the recorded ones, the usual ones or a new draw."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import msgspec

from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.seeds import RECORD, is_shipped
from bayesgrade.authoring.variants.identity import Identity, same_assignment
from bayesgrade.authoring.variants.published import Published
from bayesgrade.authoring.variants.record import Record, read_record, record_file
from bayesgrade.authoring.variants.roster import recovered
from bayesgrade.errors import UserError
from bayesgrade.storage import write_atomically

_FIRST_WITH_PARAMETERS = ("aria", "game-show", "steroid")
"""In release 0.1.0, --seed changed nothing in the other shipped assignments."""


@dataclass(frozen=True)
class Request:
    """The options of `build`. None means that one was not given."""

    term: int | None = None
    count: int | None = None
    usual: bool = False
    redraw: bool = False

    @property
    def asks_for_draws(self) -> bool:
        return self.term is not None or (self.count or 1) > 1


@dataclass(frozen=True)
class Earlier:
    """What earlier builds recorded."""

    in_output: Record | None
    in_folder: Record | None

    @property
    def record(self) -> Record | None:
        """A build folder keeps its own numbers, even after a redraw into another one."""
        return self.in_output or self.in_folder

    @property
    def disagree(self) -> bool:
        one, other = self.in_output, self.in_folder
        if not (one and other and (one.variants or other.variants)):
            return False
        return (one.term, one.variants) != (other.term, other.variants)


@dataclass(frozen=True)
class Plan:
    """A draw to make. With no `parameters`, the usual numbers are used."""

    parameters: tuple[str, ...]
    term: int | None
    count: int
    redraws: int


def earlier_builds(
    folder: Path, output: Path, listed: Collection[str], identity: Identity, request: Request
) -> Earlier:
    """Refuses the build folder of another assignment."""
    found = read_record(output) or recovered(output, listed, request.term)
    if found and found.assignment and not same_assignment(found.assignment, identity):
        raise UserError(
            f"{output}: this folder holds the build of another assignment, "
            f'"{found.assignment.title}" (from {found.assignment.name}). Choose another folder.'
        )
    if found and found.assignment and found.variants and not (output / RECORD).exists():
        # Saved at once, since the build may stop and ask for an edited variants.csv to be moved.
        write_atomically(output / RECORD, record_file(found))
    return Earlier(found, None if is_shipped(folder) else read_record(folder))


def plan(
    usual: Compiled, published: Published, request: Request, earlier: Earlier, output: Path
) -> Plan | Record:
    """A record, if its numbers are to be kept."""
    record, parameters = earlier.record, usual.assignment.parameters
    if (request.count or 1) > 1 and not parameters and not (record and not request.redraw):
        raise usual.source.error("", "variants need a [parameters] table, and there is none")
    if record and not request.redraw:
        if option := _conflict(usual, request, record):
            place = output if earlier.in_output else usual.source.folder / RECORD
            raise UserError(
                f"{place}: the last build used {described(record)}, and students may have them. "
                f"To keep them, leave out {option}. To replace them, add --redraw; then hand out "
                "the new kit, since work on the old numbers will be marked as wrong."
            )
        known = request.term if record.term is None else record.term
        return msgspec.structs.replace(record, term=known)
    term, count = request.term, request.count
    if record and record.variants and not request.usual:
        term, count = record.term if term is None else term, count or len(record.variants)
    if term is None and (count or 1) > 1:
        term = 0
    drawn = published.parameters if term is None else parameters
    names = () if request.usual else tuple(name for name in parameters if name in drawn)
    records = filter(None, (earlier.in_output, earlier.in_folder))
    return Plan(names, term, count or 1, max((each.redraws + 1 for each in records), default=0))


def described(record: Record) -> str:
    if not record.variants:
        return "the usual numbers"
    seed = f" with --seed {record.term}" if record.term else ""
    count = len(record.variants)
    return (
        f"numbers drawn for {count:,} variants{seed}" if count > 1 else f"the drawn numbers{seed}"
    )


def _conflict(usual: Compiled, request: Request, record: Record) -> str:
    """The option that asks for other numbers than the recorded ones, if any does."""
    if request.usual and record.variants:
        return "--usual"
    if request.count not in (None, len(record.variants) or 1):
        return f"--variants {request.count}"
    if request.term in (None, record.term):
        return ""
    # An old build whose bundle is gone names neither its assignment nor its term.
    differs = record.assignment is not None if record.variants else _could_draw(usual, record)
    return f"--seed {request.term}" if differs else ""


def _could_draw(usual: Compiled, record: Record) -> bool:
    """Whether --seed would have changed the recorded build."""
    if record.assignment and record.assignment.place:
        return bool(record.usual)
    folder = usual.source.folder
    own = folder.resolve().name if is_shipped(folder) else ""
    owners = {
        name[1:].partition("]")[0] if name.startswith("[") else own for name in usual.source.usual
    }
    return any(not each or each in _FIRST_WITH_PARAMETERS for each in owners)
