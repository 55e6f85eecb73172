"""`kind = "grid"`: the utility and a best action for each cell of a rover's world."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import replace
from functools import partial
from math import isfinite
from typing import Annotated, cast

import msgspec

from bayesgrade import records
from bayesgrade.authoring.code.generating import hint
from bayesgrade.authoring.kinds import Attempt, Entry, Marks, Part
from bayesgrade.authoring.parts import MORE_DIGITS, AnswerNumber, HandoutText
from bayesgrade.authoring.source import Source
from bayesgrade.precision import Precision
from bayesgrade.questions.answers.grids import ACTIONS
from bayesgrade.questions.grid import Key, MistakenGrid, Public, Solution, exhibit, wrong_cells
from bayesgrade.result import Note
from bayesgrade.suite import Question
from bayeskit import MDP
from bayeskit.mdp import State
from bayesref.mistakes import Mistake, rover
from bayesref.mistakes import value_iteration as wrong
from bayesref.value_iteration import (
    bellman_update,
    best_actions,
    policy_evaluation,
    policy_iteration,
    rover_mdp,
    value_iteration,
)

LONGEST_SIDE = 12
TERRAINS = {"F": "flat", "R": "rocky", "C": "crater"}

Utilities = dict[State, float]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class Spec(Entry, tag="grid", kw_only=True):
    marks: Marks
    terrain: str | Annotated[list[str], msgspec.Meta(min_length=1, max_length=LONGEST_SIDE)]
    """A list of rows, or one text with spaces between the rows. The top row is first."""
    rewards: dict[str, float]
    success: Share
    gamma: Annotated[float, msgspec.Meta(gt=0, le=0.99)]
    epsilon: Annotated[float, msgspec.Meta(ge=1e-9, le=1e6)] = 0.0001
    decimals: Annotated[int, msgspec.Meta(ge=1, le=6)] | None = None
    method: Share = 1


def compile_question(id: str, spec: Spec, source: Source) -> list[Part]:
    spec = _checked(id, spec, source)
    public = Public(
        len(spec.terrain[0]), len(spec.terrain), Precision(spec.decimals or source.decimals)
    )
    mdp = rover_mdp(rows_of(spec.terrain), spec.success, spec.rewards)
    right = _solved(mdp, spec)
    if all(any(public.precision.accepts(0, each) for each in cell) for cell in right.utilities):
        raise source.error(id, f"every utility is 0 to {public.precision}", "rewards")
    mistaken = dict.fromkeys(
        MistakenGrid(grid, hint(mistake)) for mistake, grid in _mistaken(mdp, spec, right)
    )
    slips = tuple(
        each for each in mistaken if any(wrong_cells(each.solution.entries(), right, public))
    )
    key = Key(right, slips, spec.method)
    title = spec.title or "Utilities and policy"
    return [
        Part(
            Question(id, "grid", title, spec.marks, records.dump(public), records.dump(key)),
            form=(
                f"Write {public.height} lines below the id, the top row first. For each cell from "
                f"the left give its utility to {public.precision} and one best action "
                "(W, E, S, N or R), as in 1.234 E."
            ),
            answer=_written(right, public),
            worked=(
                Note(
                    "The exact utilities, with every best action. The utilities from just before "
                    "or just after the last sweep pass too.",
                    exhibits=(exhibit(right.entries(), public, title),),
                ),
            ),
            numbers=tuple(
                AnswerNumber(each[0], public.precision.margin(each[0])) for each in right.utilities
            ),
            numbers_are_cells=True,
            handout=HandoutText(formats=(MORE_DIGITS,)),
            rubric=(
                (
                    spec.marks / 2,
                    "Utilities, cell by cell; the same number in every cell earns nothing",
                ),
                (
                    spec.marks / 2,
                    "Best actions, cell by cell; the same action in every cell earns nothing",
                ),
            ),
            attempts=tuple(
                Attempt(slip.hint.mistake, _written(slip.solution, public)) for slip in slips
            ),
        )
    ]


def rows_of(terrain: str | list[str]) -> list[str]:
    """
    >>> rows_of("fr CF"), rows_of(["F R", "cf"])
    (['FR', 'CF'], ['FR', 'CF'])
    """
    rows = terrain.split() if isinstance(terrain, str) else terrain
    return ["".join(row.split()).upper() for row in rows]


def _checked(id: str, spec: Spec, source: Source) -> Spec:
    """The spec with its terrain in capitals and without spaces."""
    terrain = rows_of(spec.terrain)
    if not 1 <= len(terrain) <= LONGEST_SIDE:
        raise source.error(id, f"terrain needs from 1 to {LONGEST_SIDE} rows", "terrain")
    rewards = {letter.upper(): reward for letter, reward in spec.rewards.items()}
    letters = {*"".join(terrain)}
    if len({len(row) for row in terrain}) > 1 or not 2 <= len(terrain[0]) <= LONGEST_SIDE:
        cause = f"the rows of terrain need the same number of cells, from 2 to {LONGEST_SIDE}"
        raise source.error(id, cause, "terrain")
    for letter in sorted(letters - TERRAINS.keys()):
        raise source.error(id, f"{letter} is not a kind of terrain. Use F, R or C", "terrain")
    for letter in sorted(letters):
        if letter not in rewards or not isfinite(rewards[letter]) or abs(rewards[letter]) > 1e6:
            cause = f"rewards needs a number for {letter}, between -1000000 and 1000000"
            raise source.error(id, cause, "rewards")
    return msgspec.structs.replace(spec, terrain=terrain, rewards=rewards)


def _solved(mdp: MDP, spec: Spec) -> Solution:
    exact = policy_evaluation(mdp, policy_iteration(mdp, spec.gamma), spec.gamma)
    before = value_iteration(mdp, spec.gamma, spec.epsilon)
    return _solution(mdp, spec, [exact, before, bellman_update(mdp, before, spec.gamma)])


def _solution(mdp: MDP, spec: Spec, vectors: Sequence[Utilities]) -> Solution:
    """Each vector's utilities pass, and so does each action that is best for one of them."""

    def actions(cell: State) -> str:
        best = {action for each in vectors for action in best_actions(mdp, cell, each)}
        return "".join(action for action in ACTIONS if action in best) or "R"

    cells = _cells(spec)
    utilities = tuple(tuple(each[cell] for each in vectors) for cell in cells)
    return Solution(utilities, tuple(map(actions, cells)))


def _cells(spec: Spec) -> list[State]:
    return [(x, y) for y in reversed(range(len(spec.terrain))) for x in range(len(spec.terrain[0]))]


def _mistaken(mdp: MDP, spec: Spec, right: Solution) -> Iterator[tuple[Mistake, Solution]]:
    rules = rows_of(spec.terrain), spec.success, spec.rewards
    for variation in (*rover.VARIATIONS, *rover.PRINTOUTS):
        world = cast(MDP, variation.wrong(*rules))
        if world.rewards.keys() == mdp.rewards.keys():
            yield variation.mistake, _solved(world, spec)
    loops = list(wrong.LOOPS)
    loops += [(mistake, partial(wrong.iterate, update=each)) for mistake, each in wrong.SWEEPS]
    for mistake, loop in loops:
        with suppress(OverflowError):
            yield mistake, _solution(mdp, spec, loop(mdp, spec.gamma, spec.epsilon))
    exact = policy_evaluation(mdp, policy_iteration(mdp, spec.gamma), spec.gamma)
    sure = rover_mdp(rows_of(spec.terrain), 1.0, spec.rewards)
    by_neighbour = replace(right, actions=_solution(sure, spec, [exact]).actions)
    yield wrong.POLICY_BEST_NEIGHBOUR, by_neighbour


def _written(solution: Solution, public: Public) -> str:
    """As a student would write it: to one place more than is asked for, and with one action."""
    cells = [
        f"{utilities[0]:10.{public.precision.digits + 1}f} {actions[0]}"
        for utilities, actions in zip(solution.utilities, solution.actions, strict=True)
    ]
    rows = (cells[at : at + public.width] for at in range(0, len(cells), public.width))
    return "".join(f"\n{' '.join(row)}" for row in rows)
