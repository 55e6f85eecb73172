"""Which variable each label of a row is about: by its name, its place, or whose state it is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bayeskit.netfile.informal.labels import Label
from bayeskit.netfile.rows import Family

type Event = dict[str, frozenset[int]]
"""The states that each variable may be in, in the order in which they were written."""


@dataclass(frozen=True)
class Binder:
    family: Family

    def states(self, name: str) -> tuple[str, ...]:
        return self.family.states if name == self.family.name else self.family.parents.get(name, ())

    def placed(self, labels: Sequence[Label], names: Sequence[str]) -> Event | None:
        """The event in which the labels that name no variable are about `names`, in order."""
        if sum(not label.variable for label in labels) != len(names):
            return None
        event: Event = {}
        rest = iter(names)
        for label in labels:
            name = label.variable or next(rest)
            allowed = label.allowed(self.states(name))
            if not allowed or event.setdefault(name, allowed) != allowed:
                return None
        return event

    def bound(self, labels: Sequence[Label], order: Sequence[str], own_last: bool) -> Event | None:
        """`order` gives the variables of the columns. The variable's own state may be one more."""
        return next(filter(None, self._readings(labels, order, own_last)), None if labels else {})

    def _readings(
        self, labels: Sequence[Label], order: Sequence[str], own_last: bool
    ) -> Iterator[Event | None]:
        own, named = self.family.name, {label.variable for label in labels}
        free = [name for name in order if name not in named]
        # A dash or an x may stand for any state, or only separate two cells.
        undashed = [
            label
            for at, label in enumerate(labels)
            if label.kind != "dash" or (at and labels[at - 1].is_digit)
        ]
        if None not in named:
            yield self.placed(labels, ())
        yield self.placed(labels, free)
        yield self.placed(undashed, free)
        yield self._by_owner(undashed)
        if own not in named and own not in order and not self.family.utility:
            ends = [[*free, own], [own, *free]]
            for names in ends if own_last else reversed(ends):
                yield self.placed(undashed, names)

    def _by_owner(self, labels: Sequence[Label]) -> Event | None:
        """Each state goes to the one variable that has it, so `Mon, Tue` is a list of days."""
        event: Event = {}
        last = None
        for label in labels:
            names = [label.variable] if label.variable else [self.family.name, *self.family.parents]
            owners = [name for name in names if label.allowed(self.states(name))]
            if len(owners) != 1 or (not label.variable and label.kind != "state"):
                return None
            name, allowed = owners[0], label.allowed(self.states(owners[0]))
            if name in event and (name != last or label.negated or not label.joiner):
                return None
            event[name], last = event.get(name, frozenset()) | allowed, name
        return event

    def continued(self, labels: Sequence[Label], above: Event) -> Event | None:
        """A row whose first cells are left out, because they are the same as in the row above."""
        kept = list(above)[: len(above) - len(labels)]
        names = list(above)[len(kept) :]
        if not labels or not kept or len(labels) >= len(above):
            return None
        pairs = list(zip(labels, names, strict=True))
        if any(label.variable not in (None, name) for label, name in pairs):
            return None
        event = self.placed(labels, [name for label, name in pairs if not label.variable])
        return event and {name: above[name] for name in kept} | event

    def columns(
        self, columns: Sequence[Sequence[Label]], taken: Event, across: str | None
    ) -> list[Event] | None:
        """What each column adds to a row that already gives the states in `taken`."""
        named = {label.variable for column in columns for label in column}
        free = [name for name in self.family.parents if name not in taken and name not in named]
        count = max(sum(not label.variable for label in column) for column in columns)
        choices = [[across]] if across else [free, [*free, self.family.name], [self.family.name]]
        for names in choices if count else [[]]:
            events = [
                self.placed(column, names if any(not each.variable for each in column) else ())
                for column in columns
            ]
            if all(event is not None and not event.keys() & taken for event in events):
                return [event for event in events if event is not None]
        return None


def alternatives(labels: Sequence[Label], own: str, text: str) -> list[list[Label]] | None:
    """The labels on each side of an `or` between variables. None if its reach is unclear."""
    shared = [label for label in labels if label.variable == own]
    rest = [label for label in labels if label.variable != own]
    joiners = {label.joiner for label in rest[1:]}
    if "or" not in joiners:
        return None if "/" in joiners and any(each.variable for each in rest) else [list(labels)]
    is_list = joiners == {",", "or"} and [each.joiner for each in rest].index("or") == len(rest) - 1
    is_list = is_list and "|" not in text
    has_brackets = "and" in joiners and text.count("(") > text.count("P(")
    if not all(label.variable for label in rest) or has_brackets:
        return None
    if not is_list and not joiners <= {"and", "or"}:
        return None
    groups: list[list[Label]] = []
    for label in rest:
        if not groups or label.joiner != "and":
            groups.append([*shared])
        groups[-1].append(label)
    return groups
