"""Checks the reason for an independence verdict against the joint distribution in the key."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import isclose, prod

from bayesgrade.questions.answers.claims import Claim
from bayesgrade.questions.answers.reasons import Argument, Stated
from bayesgrade.questions.independence_records import Key, Public
from bayesgrade.result import Note
from bayeskit.text.expression import Event, Query, States, write_query

Meaning = tuple[str, ...]
_SAME = 1e-9
_MOST_ROWS = 512


@dataclass(frozen=True)
class Flaw:
    notes: tuple[Note, ...]
    mistake: str = ""


@dataclass(frozen=True)
class _Checked:
    factors: tuple[Query, ...]
    written: float
    true: float
    accurate: bool
    meaning: Meaning
    """The same for any two that the claim would make equal."""

    def name(self, states: States) -> str:
        return " ".join(write_query(factor, states) for factor in self.factors)


@dataclass(frozen=True)
class Joint:
    claim: Claim
    states: States
    cells: Sequence[float]

    def total(self, event: Event) -> float:
        places = [0]
        for name in self.claim.variables:
            size = len(self.states[name])
            places = [place * size + at for place in places for at in event.get(name, range(size))]
        return sum(self.cells[place] for place in places)

    def probability(self, query: Query) -> float | None:
        evidence = self.total(query.given)
        return self.total(query.asked | query.given) / evidence if evidence else None

    def settings(self, names: Sequence[str], given: Event) -> list[Event]:
        """The assignments to `names` that are possible alongside `given`."""
        rows = product(*(range(len(self.states[name])) for name in names))
        events: Iterator[Event] = (dict(zip(names, zip(row), strict=True)) for row in rows)
        return [event for event in events if self.total(event | given) > 0]


def find_flaw(argument: Argument, public: Public, key: Key) -> Flaw | None:
    """None if the reason proves the student's verdict."""
    joint = Joint(public.claim, public.states, key.joint)
    checked = list(_check(argument.stated, joint, public))
    if (
        not checked
        and argument.blocking is None
        and (others := _other_variables(argument, public.claim))
    ):
        text = f"Your probabilities mention {', '.join(others)}, but the claim does not."
        return Flaw((Note(f"{text} They test a different claim.", "hint"),))
    if not argument.holds:
        return _flaw_in_counterexample(checked, public)
    if argument.blocking is not None and _blocks(argument.blocking, public.claim, key):
        return None
    if argument.blocking is None or len(checked) > 1:
        return _flaw_in_equalities(checked, joint, public)
    named, claim = argument.blocking, public.claim
    if key.opened_by_collider and named and named.isdisjoint(claim.xs + claim.ys):
        return Flaw((Note("That leaves a path open.", "hint"),), "collider-rule")
    if unobserved := sorted(named.difference(claim.given, key.colliders)):
        text = f"{unobserved[0]} is not given, and it is not a collider that blocks a path."
        return Flaw((Note(text, "hint"),))
    return Flaw((Note("That leaves a path open.", "hint"),))


def _other_variables(argument: Argument, claim: Claim) -> list[str]:
    named = {name for each in argument.stated for f in each.factors for name in f.asked | f.given}
    return sorted(named.difference(claim.variables))


def _blocks(named: frozenset[str], claim: Claim, key: Key) -> bool:
    observed = tuple(sorted(named.intersection(claim.given)))
    return observed in key.blocking_sets and named.difference(observed).issubset(key.colliders)


def _check(stated: Sequence[Stated], joint: Joint, public: Public) -> Iterator[_Checked]:
    """Each stated value that bears on the claim, beside its true one."""
    rows = 0
    for each in stated:
        if not all(_is_relevant(factor, public.claim) for factor in each.factors):
            continue
        open_names = sorted({n for f in each.factors for n, some in f.given.items() if not some})
        for setting in joint.settings(open_names, {}):
            if (rows := rows + 1) > _MOST_ROWS:
                return
            factors = tuple(
                Query(f.asked, {name: some or setting[name] for name, some in f.given.items()})
                for f in each.factors
            )
            values = [value for f in factors if (value := joint.probability(f)) is not None]
            if len(values) == len(factors):
                true, meaning = prod(values), _meaning(factors, public.claim)
                accurate = public.precision.accepts(each.value, true)
                yield _Checked(factors, each.value, true, accurate, meaning)


def _is_relevant(query: Query, claim: Claim) -> bool:
    fixed = all(name in query.given and len(query.given[name]) <= 1 for name in claim.given)
    return fixed and set(query.asked | query.given) <= set(claim.variables)


def _meaning(factors: Sequence[Query], claim: Claim) -> Meaning:
    """What is left of a product once the claim has split each factor and dropped what it can."""
    parts = []
    for factor, side in product(factors, (claim.xs, claim.ys)):
        if asked := sorted(item for item in factor.asked.items() if item[0] in side):
            given = sorted(item for item in factor.given.items() if item[0] in side + claim.given)
            parts.append(f"{asked}{given}")
    return tuple(sorted(parts))


def _pairs(checked: Sequence[_Checked]) -> list[tuple[_Checked, _Checked]]:
    return [(one, other) for one, other in combinations(checked, 2) if one.meaning == other.meaning]


def _differ(one: _Checked, other: _Checked) -> bool:
    return not isclose(one.true, other.true, rel_tol=_SAME)


def _flaw_in_counterexample(checked: list[_Checked], public: Public) -> Flaw | None:
    # P(X, Y), P(X) and P(Y) make a counterexample even if the last two are not multiplied out.
    products = [
        _Checked(a.factors + b.factors, a.written * b.written, a.true * b.true, accurate, meaning)
        for a, b in combinations(checked[:12], 2)
        for accurate, meaning in [(a.accurate and b.accurate, tuple(sorted(a.meaning + b.meaning)))]
        if a.meaning != b.meaning and len(meaning) == 2
    ]
    pairs = _pairs(checked) + [(a, b) for a in checked for b in products if a.meaning == b.meaning]
    unequal = [pair for pair in pairs if _differ(*pair)]
    accurate = [(one, other) for one, other in unequal if one.accurate and other.accurate]
    for pair in accurate:
        gap = abs(pair[0].true - pair[1].true)
        if all(abs(each.written - each.true) < gap / 2 * (1 - _SAME) for each in pair):
            return None
    if accurate:
        return Flaw((Note("Your values need more digits to show that they differ.", "hint"),))
    if unequal:
        return _miscalculated([each for pair in unequal for each in pair], public)
    if not pairs:
        return _irrelevant(public.claim)
    one, other = pairs[0]
    noise = one.accurate and other.accurate and one.written != other.written
    text = f"{one.name(public.states)} and {other.name(public.states)} are in fact equal."
    return Flaw((Note(text, "hint"),), "wrong-tolerance" if noise else "")


def _flaw_in_equalities(checked: list[_Checked], joint: Joint, public: Public) -> Flaw | None:
    claim, pairs = public.claim, _pairs(checked)
    if not pairs:
        return _irrelevant(claim)
    for one, other in pairs:
        if _differ(one, other):
            names = f"{one.name(public.states)} and {other.name(public.states)}"
            rounded = one.written == other.written and _rounds_to(one) and _rounds_to(other)
            notes = (
                Note(f"{names} are not equal.", "hint"),
                Note(f"They are {one.true:.6g} and {other.true:.6g}.", "expected"),
            )
            return Flaw(notes, "wrong-tolerance" if rounded else "")
    right = [each for each in checked if each.accurate]
    if all(
        _covers(right, joint, claim.xs, claim.ys, given)
        or _covers(right, joint, claim.ys, claim.xs, given)
        for given in joint.settings(claim.given, {})
    ):
        return None
    if not all(each.accurate for pair in pairs for each in pair):
        return _miscalculated([each for pair in pairs for each in pair], public)
    named = [{name for f in each.factors for name in f.asked | f.given} for each in right]
    if all(len(names) < len(claim.variables) for names in named):
        whole = set().union(*named) == set(claim.variables)
        note = Note("None of your probabilities has all the claim's variables in it.", "hint")
        return Flaw((note,), "pairwise-for-joint" if whole else "")
    note = Note("Your probabilities are right, but they do not cover every assignment.", "hint")
    return Flaw((note,), "one-assignment-proves-it")


def _covers(
    right: list[_Checked], joint: Joint, xs: Sequence[str], ys: Sequence[str], given: Event
) -> bool:
    """Whether, at this setting of the given variables, the stated values imply all the others.

    A distribution's last value follows from the rest, and so does the last term of an average.
    """
    stated = [each.factors[0] for each in right if len(each.factors) == 1]
    multiplied = {each.meaning for each in right if len(each.factors) > 1}
    rows, columns = joint.settings(xs, given), joint.settings(ys, given)

    def shown(x: Event) -> bool:
        conditionals = [y for y in columns if Query(x, y | given) in stated]
        joints = [
            y
            for y in columns
            if y not in conditionals
            and Query(x | y, given) in stated
            and _meaning([Query(x | y, given)], joint.claim) in multiplied
        ]
        average = bool(joints) or Query(x, given) in stated
        return len(conditionals) + len(joints) + average >= len(columns)

    return len(columns) == 1 or sum(map(shown, rows)) >= len(rows) - 1


def _rounds_to(each: _Checked) -> bool:
    """Whether the written value is the true one, rounded to two or more decimal places."""
    return any(round(each.true, places) == each.written for places in range(2, 13))


def _miscalculated(checked: Sequence[_Checked], public: Public) -> Flaw:
    wrong = next(each for each in checked if not each.accurate)
    name = wrong.name(public.states)
    return Flaw(
        (
            Note(f"Your value of {name} is not right to {public.precision}.", "hint"),
            Note(f"You have {wrong.written:.10g}, expected {wrong.true:.6g}.", "expected"),
        )
    )


def _irrelevant(claim: Claim) -> Flaw:
    fixed = f" Both need the same values of {', '.join(claim.given)}." if claim.given else ""
    text = f"Your reason needs two probabilities that are equal if the claim is true.{fixed}"
    return Flaw((Note(text, "hint"),))
