"""Cases for value_iteration.py. A group has terminal states only if its title says so."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle
from random import Random
from typing import Any, cast

from bayeskit import MDP
from bayeskit.mdp import State
from bayesref.cases import Group, OneOf, Sparse, Task
from bayesref.cases._scripts import distribution, shuffled
from bayesref.mistakes import value_iteration as wrong
from bayesref.value_iteration import (
    action_values,
    bellman_update,
    best_actions,
    policy_evaluation,
    policy_iteration,
    rover_mdp,
    value_iteration,
)

Case = tuple[Any, ...]
Draw = Callable[[Random, int], Case]
Utilities = dict[State, float]

PLACES = ("dock", "farm", "gate", "hill", "lake", "mill", "park", "shop", "wood")
ACTIONS = ("climb", "drive", "ride", "sail", "walk")
MARGIN = 0.05
"""An action that is not among the best is worse by at least this much."""


def landscapes(*pictures: str, successes: Sequence[float] = ()) -> Draw:
    """Each picture gives the rows of a grid; a `?` is any of the letters in the first picture."""

    def draw(random: Random, n: int) -> Case:
        letters = sorted({*pictures[0]} - {" "})
        picture = pictures[n % len(pictures)]
        terrain = "".join(random.choice(letters) if cell == "?" else cell for cell in picture)
        success = successes[n] if n < len(successes) else random.choice([11, 12, 13, 15, 17]) / 20
        rewards = dict(zip("FRC", map(float, random.sample(range(-4, 10), 3)), strict=True))
        return terrain.split(), success, rewards

    return draw


def with_or_without_zeros(terrain: list[str], success: float, rewards: dict[str, float]) -> MDP:
    mdp = rover_mdp(terrain, success, rewards)
    for actions in mdp.transitions.values():
        for action, outcomes in actions.items():
            actions[action] = cast(Any, Sparse({**outcomes}))
    return mdp


def numbers(random: Random, states: Sequence[State], sign: int) -> Utilities:
    drawn = random.sample(range(1, 13), len(states))
    return {state: float(sign * number) for state, number in zip(states, drawn, strict=True)}


def world(
    random: Random, size: int, actions: int, outcomes: int, sign: int = 1, terminals: int = 0
) -> MDP:
    states = random.sample(PLACES, size)
    ends = random.sample(states, terminals)

    def choices() -> dict[str, dict[State, float]]:
        # Outcomes differ where possible, so that judging by one outcome never gives a tie.
        targets = cycle(shuffled(random, states))
        return {
            name: {next(targets): chance for chance in distribution(random, outcomes, 10)}
            for name in random.sample(ACTIONS, actions)
        }

    transitions: dict[State, Any] = {state: {} if state in ends else choices() for state in states}
    return MDP(numbers(random, states, sign), transitions)


def corridor(random: Random, size: int, rewards: Sequence[float], ends: bool) -> MDP:
    """Each state leads to the next. The last is terminal, or leads back to the first."""
    states: list[State] = [*random.sample(PLACES, size)]
    action = random.choice(ACTIONS)
    transitions = {
        state: {action: {states[(at + 1) % size]: 1.0}} for at, state in enumerate(states)
    }
    if ends:
        transitions[states[-1]] = {}
    return MDP(dict(zip(states, rewards, strict=True)), transitions)


def discount(random: Random) -> float:
    return random.choice([0.7, 0.75, 0.8, 0.85])


def one_sweep(
    random: Random,
    n: int,
    outcomes: int = 2,
    sign: int = 1,
    terminals: int = 0,
    gammas: Sequence[float] = (),
) -> Case:
    mdp = world(random, 2 + n % 3, 1 + (n > 0), outcomes, sign, terminals)
    gamma = gammas[n] if n < len(gammas) else discount(random)
    while True:
        utilities = numbers(random, list(mdp.rewards), sign)
        if all(utilities[state] != mdp.rewards[state] for state in utilities):
            return mdp, utilities, gamma


def ring(random: Random, n: int) -> Case:
    """In a ring, whichever way round a sweep goes, some state follows one already updated."""
    if n % 3 == 2:
        return one_sweep(random, n, outcomes=1)
    size = 2 + n % 3
    mdp = corridor(random, size, [float(each) for each in random.sample(range(5, 13), size)], False)
    utilities = dict(zip(mdp.rewards, map(float, random.sample(range(5), size)), strict=True))
    return mdp, utilities, discount(random)


def settling(make: Callable[[Random, int], MDP]) -> Draw:
    """Draws until rounding cannot decide the last sweep, and each sweep near it shows."""

    def draw(random: Random, n: int) -> Case:
        while True:
            mdp, gamma, epsilon = make(random, n), discount(random), random.randint(4, 9) / 10
            low, high = (value_iteration(mdp, gamma, epsilon * each) for each in (0.999, 1.001))
            if low == high:
                return mdp, gamma, epsilon

    return draw


def last_two_sweeps(mdp: MDP, gamma: float, epsilon: float) -> OneOf:
    utilities = value_iteration(mdp, gamma, epsilon)
    return OneOf([utilities, bellman_update(mdp, utilities, gamma)])


def endless(random: Random, n: int, sign: int = 1) -> MDP:
    return world(random, 1 + n % 4, 1 + (n > 0), 1 + (n % 4 > 0), sign)


def ending(random: Random, n: int) -> MDP:
    if n % 2:
        return world(random, 4, 2, 2, terminals=1)
    return corridor(random, 3, [0.0, 0.0, float(random.randint(2, 9))], ends=True)


def is_clear(mdp: MDP, utilities: Utilities) -> bool:
    """Whether one action is clearly the best in every state that has actions."""
    ranked = (sorted(action_values(mdp, state, utilities).values()) for state in mdp.rewards)
    return all(len(values) < 2 or values[-1] - values[-2] > MARGIN for values in ranked)


def choice(random: Random, n: int, outcomes: int = 2, sign: int = 1, terminals: int = 0) -> Case:
    """Where outcomes are uncertain, each shortcut to the expected utility picks another policy."""
    shortcuts = (wrong.best_outcome, wrong.likeliest_outcome, wrong.unweighted_outcomes)
    while True:
        actions = 2 + n % 2
        mdp = world(
            random, actions * outcomes + terminals + n % 3, actions, outcomes, sign, terminals
        )
        utilities = numbers(random, list(mdp.rewards), sign)
        if not is_clear(mdp, utilities):
            continue
        policies = [wrong.policy_by(each, mdp, utilities) for each in shortcuts]
        policies.append({state: best_actions(mdp, state, utilities)[0] for state in policies[0]})
        if outcomes == 1 or len({tuple(each.values()) for each in policies}) == len(policies):
            return mdp, utilities


def tie(random: Random, n: int) -> Case:
    """One state gains a second best action: its first under another name, listed at random."""
    mdp, utilities = choice(random, n, outcomes=1, terminals=1)
    state = random.choice([state for state, actions in mdp.transitions.items() if actions])
    actions = mdp.transitions[state]
    actions["follow"] = dict(actions[best_actions(mdp, state, utilities)[0]])
    mdp.transitions[state] = {name: actions[name] for name in shuffled(random, list(actions))}
    return mdp, utilities


def any_best(mdp: MDP, utilities: Utilities) -> dict[State, OneOf]:
    choosing = [state for state, actions in mdp.transitions.items() if actions]
    return {state: OneOf([*best_actions(mdp, state, utilities)]) for state in choosing}


def far_sighted(random: Random, n: int) -> Case:
    """Neither a single improvement nor a look at the next reward finds the optimal policy."""
    while True:
        mdp = world(random, 4 + n % 3, 2, 2, random.choice([1, -1]), terminals=n % 2)
        gamma = discount(random)
        policy = policy_iteration(mdp, gamma)
        hasty = wrong.improved_once(mdp, gamma), wrong.greedy_for_reward(mdp, gamma)
        if policy not in hasty and is_clear(mdp, policy_evaluation(mdp, policy, gamma)):
            return mdp, gamma


def terrain_group(title: str, draw: Draw, count: int = 3) -> Group:
    return Group(title, draw, count, expect=with_or_without_zeros)


TASKS = {
    "rover_mdp": Task(
        (
            terrain_group("flat ground", landscapes("F", "FF", "FF FF FF")),
            terrain_group("craters", landscapes("FC", "C?F FF?"), count=2),
            terrain_group("rocks", landscapes("RF", "R F", "R?F F?R")),
            terrain_group(
                "every terrain, and moves that always or never succeed",
                landscapes("RC FF", "C? RF ?R", "RF?C ?R?F", successes=(1.0, 0.0)),
            ),
        )
    ),
    "bellman_update": Task(
        (
            Group("moves that are certain", ring),
            Group("uncertain outcomes", one_sweep),
            Group("terminal states", partial(one_sweep, terminals=1)),
            Group(
                "negative rewards, and a discount of 1 or 0",
                partial(one_sweep, sign=-1, gammas=(0.5, 1.0, 0.0)),
            ),
        )
    ),
    "value_iteration": Task(
        (
            Group("worlds that never end", settling(endless), expect=last_two_sweeps),
            Group("terminal states", settling(ending), expect=last_two_sweeps),
            Group(
                "negative rewards", settling(partial(endless, sign=-1)), 2, expect=last_two_sweeps
            ),
        ),
        uses=("bellman_update",),
    ),
    "best_policy": Task(
        (
            Group("moves that are certain", partial(choice, outcomes=1), expect=any_best),
            Group("uncertain outcomes", choice, count=2, expect=any_best),
            Group("negative utilities", partial(choice, sign=-1), count=2, expect=any_best),
            Group("ties and terminal states", tie, count=2, expect=any_best),
        )
    ),
    "policy_iteration": Task(
        (Group("worlds that take several improvements", far_sighted),),
        uses=("bellman_update", "best_policy"),
    ),
}
