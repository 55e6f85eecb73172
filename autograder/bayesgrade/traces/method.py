"""The factors that a trace has made, and whether each step is one that the method requires."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from bayesgrade.traces.intervals import Bounds
from bayesgrade.traces.plan import Plan, Stage, describe_factor
from bayesgrade.traces.printouts import Operation, Step

Status = Literal["right", "wrong", "misplaced", "unshown"]
"""A `misplaced` step has the right numbers. An `unshown` one is implied by a later input."""

Goal = tuple[int, tuple[str, ...]]
"""The starting tables that go into a factor, and its variables."""


@dataclass(eq=False, slots=True)
class Work:
    """A restriction, a multiplication or a sum. One printed step may hold several."""

    step: Step
    operation: Operation
    stage: Stage
    required: int
    """How many required steps it stands for: none if it could have been left out."""
    goal: Goal
    status: Status = "right"
    reason: str = ""
    line: int = 0
    variable: str = ""
    parts: int = 0
    """How many factors had been multiplied for this sum."""
    has_unrelated: bool = False
    """Whether one of those does not mention the variable."""
    follows_error: bool = False
    credited: int = 0
    """How many of a wrong step's required steps still earn marks, for its right cells."""
    in_advance: bool = False
    """Whether it is a restriction written into an input's name, and so made before any step."""


@dataclass(eq=False, slots=True)
class Tracked:
    """An available factor, and how it was made."""

    bounds: Bounds
    sources: int
    """The starting tables in it."""
    parts: tuple[frozenset[str], ...]
    """The variables of each factor that was multiplied into it."""
    history: tuple[Work, ...] = ()
    after_error: bool = False
    used: bool = False
    is_rescaling: bool = False


def combine(
    step: Step, operands: Sequence[Tracked], bounds: Bounds, plan: Plan
) -> tuple[Tracked, list[Work]]:
    """The factor that a step makes, and the work that takes, judged by its variables alone."""
    sources = 0
    for each in operands:
        sources |= each.sources
    goal = sources, bounds.variables
    dropped = {name for each in operands for name in each.bounds.variables} - set(bounds.variables)
    observed = dropped & plan.evidence.keys() if "sumout" not in step.operations[:1] else set()
    work = [
        Work(step, "restrict", "evidence", int(each.sources & plan.needed > 0), goal, variable=name)
        for each in operands
        for name in each.bounds.variables
        if name in observed
    ]
    real = [each for each in operands if each.sources]
    if len(real) > 1:
        work.append(_multiplication(step, real, goal, plan))
    parts = [part - observed for each in real for part in each.parts if part - observed]
    # Only a factor that is multiplied by itself has more, and it would double them each time.
    del parts[len(plan.tables) :]
    for name in sorted(dropped - observed, key=lambda name: (plan.ranks.get(name, -1), name)):
        work.append(_sum(step, name, parts, goal, plan))
        merged = frozenset().union(*(part for part in parts if name in part)) - {name}
        parts = [part for part in (*parts, merged) if part and name not in part]
    after_error = any(each.after_error for each in operands)
    for done in work:
        done.follows_error = after_error
    history = dict.fromkeys(done for each in operands for done in each.history)
    return Tracked(bounds, sources, tuple(parts), (*history, *work), after_error), work


def _multiplication(step: Step, operands: Sequence[Tracked], goal: Goal, plan: Plan) -> Work:
    scopes = [each.bounds.variables for each in operands]
    scopes = [scope for scope in scopes if not plan.evidence.keys() >= set(scope)]
    name = plan.next_hidden(name for scope in scopes for name in scope)
    required = max(sum(each.sources & plan.needed > 0 for each in operands) - 1, 0)
    stage: Stage = "eliminations" if name and len(scopes) > 1 else "product"
    work = Work(step, "multiply", stage, required, goal)
    if unrelated := [scope for scope in scopes if name and name not in scope]:
        work.status = "misplaced"
        work.reason = (
            f"multiplies in {describe_factor(unrelated[0])}, which does not contain {name}. "
            f"{name} is next in the order, so multiply only the factors that contain it."
        )
    return work


def _sum(step: Step, name: str, parts: list[frozenset[str]], goal: Goal, plan: Plan) -> Work:
    work = Work(step, "sumout", "eliminations", int(plan.mentions[name] > 0), goal, variable=name)
    work.parts, work.has_unrelated = len(parts), any(name not in part for part in parts)
    first = plan.next_hidden(other for part in parts if name in part for other in part)
    left_out = plan.mentions[name] & ~goal[0]
    if name not in plan.ranks:
        role = "observed" if name in plan.evidence else "a query variable"
        work.reason = f"sums out {name}, which is {role}."
    elif first and first != name:
        work.reason = f"sums out {name} before {first}, but {first} comes first in the given order."
    elif left_out:
        table = plan.tables[left_out.bit_length() - 1]
        work.reason = (
            f"sums out {name} before multiplying all the factors that contain it: "
            f"{describe_factor(table.variables)} is missing from the product."
        )
    elif work.has_unrelated:
        work.reason = f"sums {name} out of a product in which some factors do not contain it."
    if work.reason:
        work.status = "misplaced"
    return work


def furthest(factors: Iterable[Tracked], plan: Plan, final: Tracked | None = None) -> list[Tracked]:
    """The most advanced factors that between them hold each starting table once."""

    def progress(factor: Tracked) -> tuple[int, bool, int]:
        return (factor.sources & plan.needed).bit_count(), factor is final, len(factor.history)

    chosen, taken = [], 0
    for factor in sorted(factors, key=progress, reverse=True):
        if factor.sources and not factor.sources & taken:
            chosen.append(factor)
            taken |= factor.sources
    return chosen
