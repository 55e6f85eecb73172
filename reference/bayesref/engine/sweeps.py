"""Value iteration on sparse arrays (Russell and Norvig, 3rd edition, figure 17.4)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
lazy from scipy.sparse import csr_matrix  # type: ignore[import-untyped]

from bayeskit.display import states_html
from bayeskit.mdp import MDP, State
from bayesref.engine.errors import QueryError

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
_Product = Callable[[Floats], Floats]
MAX_SWEEPS = 100_000
TIE = 1e-9
_ROUNDED = 1e-6
# Never the first sweep: the bound needs the terminal states to have stopped changing.
_PRUNE_EVERY = 8
# Laying the choices out again costs as much as a dozen sweeps, so many of them must go at once.
_MOST_KEPT = 0.6
_SAMPLE = 2000
_WORTH_SCIPY = 50_000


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
    def from_mdp(cls, mdp: MDP) -> SparseMDP:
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

    def _repr_html_(self) -> str:
        cells = {
            state: (f"{utility:.4f}", "/".join(self.best_actions.get(state, ())))
            for state, utility in self.utilities.items()
        }
        return states_html(cells, ("Utility", "Best actions"))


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
    """`value_iteration`, on arrays. Choices that can never be best again are dropped on the way."""
    if not (0 <= gamma <= 1 and epsilon > 0):
        raise QueryError("gamma must be from 0 to 1, and epsilon above 0")
    _check(mdp)
    bound = epsilon if gamma == 1 else epsilon * (1 - gamma) / gamma if gamma else np.inf
    rows_of = _transitions(mdp)
    choices = _Choices(mdp, np.argsort(mdp.owners, kind="stable"), rows_of)
    # With gamma = 0 the first sweep is the last, and would return its zeros.
    utilities = np.zeros(len(mdp.rewards)) if gamma else mdp.rewards.astype(float)
    restless = 0
    for sweep in range(1, MAX_SWEEPS + 1):
        values, top = choices.values(utilities)
        updated = gamma * top
        updated += mdp.rewards
        # If one state is still changing, the sweeps go on, so the others need no check.
        if sweep % _PRUNE_EVERY and abs(updated[restless] - utilities[restless]) >= bound:
            utilities = updated
            continue
        change = updated - utilities
        lowest, highest = change.argmin(), change.argmax()
        restless = int(highest if change[highest] > -change[lowest] else lowest)
        largest = abs(change[restless])
        if largest < bound:
            best = np.zeros(len(mdp.owners), dtype=bool)
            best[choices.within(values, top, TIE)] = True
            return Sweeps(utilities, updated, sweep, best)
        if gamma < 1 and sweep % _PRUNE_EVERY == 0:
            # MacQueen's bound: no choice can gain more than this on another in all later sweeps.
            span = change[highest] - change[lowest] + 4 * _ROUNDED * largest / (1 - gamma)
            reach = span / (1 - gamma) + TIE * (1 + max(top.max(), -top.min()))
            if choices.share_within(values, top, reach) < _MOST_KEPT:
                choices = _Choices(mdp, choices.within(values, top, reach), rows_of)
        utilities = updated
    raise QueryError(f"the utilities still change after {MAX_SWEEPS:,} sweeps: use a smaller gamma")


class _Choices:
    """Some choices, laid out so that the best of each state is found by whole-array operations.

    Layer `k` has a row for the `k`-th choice of every state. A state with fewer repeats its first,
    and a terminal state has empty rows. The choices that fill no layer follow the layers.
    """

    def __init__(
        self, mdp: SparseMDP, numbers: Indices, rows_of: Callable[[Indices], _Product]
    ) -> None:
        """`numbers` are in the order of their states."""
        count, owners = len(mdp.rewards), mdp.owners[numbers]
        per_state = np.bincount(owners, minlength=count)
        firsts = np.cumsum(per_state) - per_state
        ranks = np.arange(len(numbers)) - firsts[owners]
        layers = max(1, int((np.bincount(ranks) > 0.75 * count).sum()))
        extra = np.flatnonzero(ranks >= layers)
        self.numbers, self.owners, self.extra_owners = numbers, owners, owners[extra]
        self.shape = layers, count
        self.rows = ranks * count + owners
        self.rows[extra] = layers * count + np.arange(len(extra))
        empty = len(mdp.owners)
        first_choices = np.where(per_state > 0, np.append(numbers, empty)[firsts], empty)
        layout = np.concatenate([np.tile(first_choices, layers), extra])
        layout[self.rows] = numbers
        self.expectation = rows_of(layout)

    def values(self, utilities: Floats) -> tuple[Floats, Floats]:
        """The expected utility of the next state for each row, and the greatest in each state."""
        values, layered = self.expectation(utilities), self.shape[0] * self.shape[1]
        layers = values[:layered].reshape(self.shape)
        top = np.maximum(layers[0], layers[-1])
        for layer in layers[1:-1]:
            np.maximum(top, layer, out=top)
        np.maximum.at(top, self.extra_owners, values[layered:])
        return values, top

    def within(self, values: Floats, top: Floats, margin: float) -> Indices:
        return np.compress(values[self.rows] >= (top - margin)[self.owners], self.numbers)

    def share_within(self, values: Floats, top: Floats, margin: float) -> float:
        """About what share of the choices `within` would return, judging by a sample."""
        # An odd step, as an even one could meet the same action in every state.
        step = len(self.numbers) // _SAMPLE | 1
        return float(np.mean(values[self.rows[::step]] >= top[self.owners[::step]] - margin))


def _transitions(mdp: SparseMDP) -> Callable[[Indices], _Product]:
    """From some choices to multiplication by their rows. The row after the last is empty."""
    starts = np.append(mdp.starts, mdp.starts[-1])
    if len(mdp.targets) > _WORTH_SCIPY:
        shape = len(starts) - 1, len(mdp.rewards)
        matrix = csr_matrix((mdp.probabilities, mdp.targets, starts), shape)
        return lambda choices: matrix[choices].dot

    def rows_of(choices: Indices) -> _Product:
        lengths = np.diff(starts)[choices]
        rows = np.repeat(np.arange(len(choices)), lengths)
        entries = np.arange(len(rows)) + (starts[choices] - np.cumsum(lengths) + lengths)[rows]
        targets, probabilities = mdp.targets[entries], mdp.probabilities[entries]
        return lambda utilities: np.asarray(
            np.bincount(rows, probabilities * utilities[targets], len(choices)), dtype=float
        )

    return rows_of


def _check(mdp: SparseMDP) -> None:
    starts, lengths = mdp.starts, np.diff(mdp.starts)
    if not len(mdp.rewards):
        raise QueryError("the MDP has no states")
    if len(starts) != len(mdp.owners) + 1 or starts[0] != 0:
        raise QueryError("starts must begin at 0, and have one entry more than owners")
    if not starts[-1] == len(mdp.targets) == len(mdp.probabilities):
        raise QueryError("starts must end at the length of targets and of probabilities")
    for states in mdp.owners, mdp.targets:
        if states.size and not 0 <= states.min() <= states.max() < len(mdp.rewards):
            raise QueryError("owners and targets must be indices of rewards")
    if not np.isfinite(mdp.rewards).all():
        raise QueryError("the rewards must be finite")
    if (
        (lengths <= 0).any()
        or (mdp.probabilities < 0).any()
        or not (abs(np.add.reduceat(mdp.probabilities, starts[:-1]) - 1) < _ROUNDED).all()
    ):
        raise QueryError("each action's probabilities must be at least 0, and add up to 1")
