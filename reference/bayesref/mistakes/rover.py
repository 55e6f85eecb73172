"""Mistakes in turning the rover's rules into an MDP."""

from collections.abc import Callable
from functools import partial
from typing import cast

from bayeskit import MDP
from bayeskit.mdp import State
from bayesref.mistakes import Mistake, Variation
from bayesref.value_iteration import BROKEN, MOVES, rover_mdp

TRANSITION_RULES = Mistake(
    "transition-rules",
    "It looks like your rover does not move by the given rules.",
    "List the actions and outcomes of one cell, and compare them with the rules. "
    "Which cell's terrain matters? Is remaining in a cell a move?",
)
GRID_COORDINATES = Mistake(
    "grid-coordinates",
    "It looks like you swap x and y, or count y in the wrong direction.",
    "Where is (0, 0), and which coordinate does North change?",
)

Cell = tuple[int, int]
Actions = dict[str, dict[State, float]]
Rule = Callable[[dict[Cell, str], Cell, Actions, float], Actions]
"""From the terrain, a cell, its right actions and the chance of success, to wrong actions."""


def with_rule(rule: Rule, terrain: list[str], success: float, rewards: dict[str, float]) -> MDP:
    cells = {(x, y): kind for y, row in enumerate(terrain[::-1]) for x, kind in enumerate(row)}
    mdp = rover_mdp(terrain, success, rewards)
    for cell in cells:
        mdp.transitions[cell] = rule(cells, cell, mdp.transitions[cell], success)
    return mdp


def neighbours(cells: dict[Cell, str], cell: Cell) -> dict[str, Cell]:
    around = {move: (cell[0] + east, cell[1] + north) for move, (east, north) in MOVES.items()}
    return {move: there for move, there in around.items() if there in cells}


def risky_remain(cells: dict[Cell, str], cell: Cell, actions: Actions, success: float) -> Actions:
    return actions | {"R": {cell: success, BROKEN: 1 - success}} if cells[cell] == "R" else actions


def destination(cells: dict[Cell, str], cell: Cell, actions: Actions, success: float) -> Actions:
    return actions | {
        move: {there: success, BROKEN: 1 - success} if cells[there] == "R" else {there: 1.0}
        for move, there in neighbours(cells, cell).items()
        if move in actions
    }


def open_craters(cells: dict[Cell, str], cell: Cell, actions: Actions, success: float) -> Actions:
    moves: Actions = {move: {there: 1.0} for move, there in neighbours(cells, cell).items()}
    return moves | actions


def final_craters(cells: dict[Cell, str], cell: Cell, actions: Actions, success: float) -> Actions:
    return {} if cells[cell] == "C" else actions


def bumps_edges(cells: dict[Cell, str], cell: Cell, actions: Actions, success: float) -> Actions:
    bumps: Actions = {move: {cell: 1.0} for move in MOVES if cells[cell] != "C"}
    return bumps | actions


def never_breaks(cells: dict[Cell, str], cell: Cell, actions: Actions, success: float) -> Actions:
    return {
        action: {cell if there == BROKEN else there: chance for there, chance in outcomes.items()}
        for action, outcomes in actions.items()
    }


def failure_rate(terrain: list[str], success: float, rewards: dict[str, float]) -> MDP:
    return rover_mdp(terrain, 1 - success, rewards)


def top_row_is_zero(terrain: list[str], success: float, rewards: dict[str, float]) -> MDP:
    return rover_mdp(terrain[::-1], success, rewards)


def north_is_down(cells: dict[Cell, str], cell: Cell, actions: Actions, success: float) -> Actions:
    return {{"N": "S", "S": "N"}.get(action, action): each for action, each in actions.items()}


def relabelled(
    label: Callable[[int, int, int], Cell],
    terrain: list[str],
    success: float,
    rewards: dict[str, float],
) -> MDP:
    """The right world, its cells named by `label(x, y, row)`, the row counted from the top."""
    mdp = rover_mdp(terrain, success, rewards)

    def name(state: State) -> State:
        if state == BROKEN:
            return state
        x, y = cast(Cell, state)
        return label(x, y, len(terrain) - 1 - y)

    return MDP(
        {name(state): reward for state, reward in mdp.rewards.items()},
        {
            name(state): {
                action: {name(there): chance for there, chance in outcomes.items()}
                for action, outcomes in actions.items()
            }
            for state, actions in mdp.transitions.items()
        },
    )


def rows_are_x(terrain: list[str], success: float, rewards: dict[str, float]) -> MDP:
    columns = ["".join(column) for column in zip(*terrain[::-1], strict=True)]
    return rover_mdp(columns[::-1], success, rewards)


RULES = (risky_remain, destination, open_craters, final_craters, bumps_edges, never_breaks)
LABELS: tuple[Callable[[int, int, int], Cell], ...] = (
    lambda x, y, row: (y, x),
    lambda x, y, row: (x, row),
    lambda x, y, row: (row, x),
)

VARIATIONS = (
    *(Variation(TRANSITION_RULES, "rover_mdp", partial(with_rule, rule)) for rule in RULES),
    Variation(TRANSITION_RULES, "rover_mdp", failure_rate),
    Variation(GRID_COORDINATES, "rover_mdp", top_row_is_zero),
    Variation(GRID_COORDINATES, "rover_mdp", rows_are_x),
    Variation(GRID_COORDINATES, "rover_mdp", partial(with_rule, north_is_down)),
    *(Variation(GRID_COORDINATES, "rover_mdp", partial(relabelled, label)) for label in LABELS),
)


def columns_as_rows(
    top_first: bool, terrain: list[str], success: float, rewards: dict[str, float]
) -> MDP:
    """The world as it looks when printed with a line for each x, from x = 0."""
    last = len(terrain[0]) - 1
    return relabelled(
        lambda x, y, row: (row if top_first else y, last - x), terrain, success, rewards
    )


PRINTOUTS = tuple(
    Variation(GRID_COORDINATES, "rover_mdp", partial(columns_as_rows, top_first))
    for top_first in (False, True)
)
"""Wrong layouts of a right solution. They can happen only in a written grid."""
