"""What a build tells the instructor about its numbers."""

from collections.abc import Collection, Iterator

from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.variants.overlap import Variety
from bayesgrade.authoring.variants.published import Published
from bayesgrade.authoring.variants.record import Record, as_row, current_names
from bayesgrade.wording import counted, listed

_MOST_NAMED = 6


def what_is_public(usual: Compiled, published: Published, drawn: Collection[str]) -> Iterator[str]:
    public = {id: names for id, names in published.entries.items() if names.isdisjoint(drawn)}
    if public:
        advice = " To draw others, build with --redraw." if published.parameters - {*drawn} else ""
        yield f"The answers to {_some(public)} are public: they have the published numbers.{advice}"
    if published.nearly and not drawn:
        yield (
            f"Most tables in {listed(published.nearly)} are the published ones, so some answers "
            "may be too. To draw every parameter, build with --seed N --redraw."
        )
    if (topic := usual.source.topic) and not topic.own:
        yield f"The model solution, {usual.source.module}.py, is public: it comes with bayesgrade."


def what_changed(usual: Compiled, record: Record) -> Iterator[str]:
    """How the parameters differ from those that a kept record was made with."""
    now, names = as_row(usual.source.usual), current_names(record, usual.source.usual)
    edited = [name for name, value in now.items() if record.usual.get(name, value) != value]
    if kept := [name for name in edited if name in names]:
        yield (
            f"The usual value of {_some(kept)} has changed, but students keep their drawn numbers. "
            "To use your numbers as written, build with --usual --redraw."
        )
    if followed := [name for name in edited if name not in names]:
        yield (
            f"The usual value of {_some(followed)} has changed, and this build uses the new one. "
            "If students have the last kit, give them this one."
        )
    if not record.variants:
        return
    if renamed := [f"{old} is now {new}" for old, new in names.items() if old != new]:
        yield f"Renamed parameters keep their drawn values: {_some(renamed)}."
    if gone := [name for name in record.variants[0] if name not in names]:
        yield f"The drawn values of {_some(gone)} are not used: there is no such parameter now."
    if added := [name for name in now if name not in record.usual and name not in names.values()]:
        yield f"Parameters that were added after the draw keep their usual values: {_some(added)}."


def how_distinct(variety: Variety, count: int, friend: float, total: float) -> Iterator[str]:
    """`friend` is the most that one variant's solution earned on another."""
    if variety.in_every_number == count > 1:
        yield f"All {count:,} variants are distinct: they differ in every number that varies."
    elif count > 1:
        yield (
            f"Of {counted(count, 'variant')}, {variety.in_every_number:,} are distinct in every "
            f"number that varies, and {variety.in_some_number:,} in at least one. Between the "
            f"closest, a friend's work earns {round(friend, 2):g} of {counted(total, 'mark')}. "
            "Wider ranges or smaller steps give more distinct variants."
        )
    if variety.as_usual:
        yield f"In {_some(variety.as_usual)}, a number is so near the usual one that it may pass."


def _some(names: Collection[str]) -> str:
    first, rest = list(names)[:_MOST_NAMED], len(names) - _MOST_NAMED
    return listed([*first, f"{rest} more"] if rest > 0 else first)
