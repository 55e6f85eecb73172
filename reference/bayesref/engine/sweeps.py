"""Value iteration on sparse arrays (Russell and Norvig, 3rd edition, figure 17.4)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bayeskit.mdp import MDP, State
from bayesref.engine.errors import QueryError

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
MAX_SWEEPS = 100_000
TIE = 1e-9


@dataclass(frozen=True)
class SparseMDP:
    """States are numbered. A choice is one action in one state; a terminal state has none.

    Choice `c` belongs to state `owners[c]`, and leads to `targets[starts[c] : starts[c + 1]]` with
    the same slice of `probabilities`: the three arrays of a compressed sparse row matrix.
    """

    rewards: Floats
    owners: Indices
    starts: Indices
    targets: Indices
    probabilities: Floats

    @classmethod
    def from_mdp(cls, mdp: MDP) -> "SparseMDP":
        """States are numbered in the order of `mdp.rewards`, and choices follow their actions."""
        number = {state: index for index, state in enumerate(mdp.rewards)}
        try:
            actions = [mdp.transitions[state] for state in number]
            choices = [outcomes for options in actions for outcomes in options.values()]
            targets = [number[state] for outcomes in choices for state in outcomes]
        except KeyError as error:
            raise QueryError(f"the state {error} needs a reward and transitions") from None
        return cls(
            np.array(list(mdp.rewards.values()), dtype=float),
            np.repeat(np.arange(len(number)), [len(options) for options in actions]),
            np.cumsum([0, *map(len, choices)]),
            np.array(targets, dtype=np.intp),
            np.array([p for outcomes in choices for p in outcomes.values()], dtype=float),
        )


@dataclass(frozen=True)
class Sweeps:
    """`Solution` as arrays. `best[c]` says whether choice `c` is a best one in its state."""

    utilities: Floats
    updated: Floats
    sweeps: int
    best: NDArray[np.bool_]


@dataclass(frozen=True)
class Solution:
    """`utilities` is the textbook's U, from before the last sweep, and `updated` is its U'.

    `sweeps` counts the last one. `best_actions` holds every action that is best under U, for each
    state that is not terminal.
    """

    utilities: dict[State, float]
    updated: dict[State, float]
    sweeps: int
    best_actions: dict[State, tuple[str, ...]]


def value_iteration(mdp: MDP, gamma: float, epsilon: float) -> Solution:
    """Batch sweeps from zero, until no utility changes by epsilon (1 - gamma) / gamma.

    With gamma = 1 that bound is zero, so epsilon itself is used.
    """
    result = sparse_value_iteration(SparseMDP.from_mdp(mdp), gamma, epsilon)
    best = iter(result.best.tolist())
    return Solution(
        dict(zip(mdp.rewards, result.utilities.tolist(), strict=True)),
        dict(zip(mdp.rewards, result.updated.tolist(), strict=True)),
        result.sweeps,
        {
            state: tuple(action for action in mdp.transitions[state] if next(best))
            for state in mdp.rewards
            if mdp.transitions[state]
        },
    )


def sparse_value_iteration(mdp: SparseMDP, gamma: float, epsilon: float) -> Sweeps:
    """`value_iteration`, on arrays."""
    if not (0 <= gamma <= 1 and epsilon > 0):
        raise QueryError("gamma must be from 0 to 1, and epsilon above 0")
    bound = epsilon if gamma == 1 else epsilon * (1 - gamma) / gamma if gamma else np.inf
    utilities = np.zeros(len(mdp.rewards))
    for sweep in range(1, MAX_SWEEPS + 1):
        values = np.add.reduceat(mdp.probabilities * utilities[mdp.targets], mdp.starts[:-1])
        top = np.zeros_like(utilities)
        top[mdp.owners] = -np.inf
        np.maximum.at(top, mdp.owners, values)
        updated = mdp.rewards + gamma * top
        if abs(updated - utilities).max() < bound:
            best = values >= (top - TIE * np.maximum(1, abs(top)))[mdp.owners]
            return Sweeps(utilities, updated, sweep, best)
        utilities = updated
    raise QueryError(f"the utilities have not settled after {MAX_SWEEPS:,} sweeps")
