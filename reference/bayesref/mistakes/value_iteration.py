"""Mistakes in sweeps, in when to stop, and in choosing a policy."""

from collections.abc import Callable
from functools import partial
from math import ceil

from bayeskit import MDP
from bayeskit.mdp import State
from bayesref.mistakes import Mistake, Variation, rover
from bayesref.mistakes.rover import GRID_COORDINATES, TRANSITION_RULES
from bayesref.value_iteration import action_values, bellman_update, best_policy, policy_evaluation

__all__ = [
    "FUTURE_NOT_WEIGHTED",
    "GRID_COORDINATES",
    "IN_PLACE_SWEEP",
    "MAXIMUM_FROM_ZERO",
    "POLICY_BEST_NEIGHBOUR",
    "REWARD_TIMING",
    "STOPPING_RULE",
    "TERMINAL_STATE",
    "TRANSITION_RULES",
    "VARIATIONS",
]

IN_PLACE_SWEEP = Mistake(
    "in-place-sweep",
    "It looks like you use a state's new utility later in the same sweep.",
    "Should the result of a sweep depend on the order of the states?",
)
STOPPING_RULE = Mistake(
    "stopping-rule",
    "Your sweeps are right, but you stop earlier or later than the rule says.",
    "Is epsilon a limit on the last change, or on the remaining error?",
)
SIGNED_CHANGE = Mistake(
    "signed-change",
    "It looks like you stop as soon as no utility increases by much.",
    "Has a utility converged if it has just decreased by a lot?",
)
REWARD_TIMING = Mistake(
    "reward-timing",
    "It looks like you add the reward of the next state.",
    "In this course's equation, which state's reward is added?",
)
TERMINAL_STATE = Mistake(
    "terminal-state",
    "Your code fails only when some state has no actions.",
    "What is the utility of a state when nothing can follow it? Is there an action to choose?",
)
FUTURE_NOT_WEIGHTED = Mistake(
    "future-not-weighted",
    "It looks like you multiply the wrong terms by the probabilities of the outcomes.",
    "Which parts of the utility depend on the next state?",
)
DISCOUNT_MISPLACED = Mistake(
    "discount-misplaced",
    "It looks like you apply the discount to everything, or to nothing.",
    "Which part of a state's utility do you get now, and which part one step later?",
)
ACTIONS_NOT_MAXIMIZED = Mistake(
    "actions-not-maximized",
    "It looks like you take the average over the actions.",
    "Is the action random, or does the agent choose it?",
)
MAXIMUM_FROM_ZERO = Mistake(
    "maximum-from-zero",
    "It looks like you start your search for the maximum at 0.",
    "Which choice is best when all of them are negative?",
)
POLICY_BEST_NEIGHBOUR = Mistake(
    "policy-best-neighbour",
    "It looks like you judge each action by only one of its outcomes.",
    "How good is the action when you include the chance that it fails?",
)
POLICY_NOT_IMPROVED = Mistake(
    "policy-not-improved",
    "It looks like you improve the policy only once, or look only one step ahead.",
    "After one state's action changes, can another state's best action change too?",
)

Utilities = dict[State, float]
Sweep = Callable[[MDP, Utilities, float], Utilities]
Loop = Callable[[MDP, float, float], tuple[Utilities, Utilities]]
Outcomes = list[tuple[float, float, float]]
"""For each next state: its probability, its reward and its utility."""
Backup = Callable[[float, Outcomes, float], float]
"""From a state's reward, an action's outcomes and the discount, to what the action is worth."""


def expected(reward: float, outcomes: Outcomes, gamma: float) -> float:
    return reward + gamma * sum(p * utility for p, _, utility in outcomes)


def sweep(
    backup: Backup = expected,
    choose: Callable[[list[float]], float] = max,
    terminal: Callable[[float, float, float], float] = lambda reward, old, gamma: reward,
) -> Sweep:
    """A batch sweep with one of its parts changed."""

    def update(mdp: MDP, utilities: Utilities, gamma: float) -> Utilities:
        def value(state: State, reward: float) -> float:
            worth = [
                backup(reward, [(p, mdp.rewards[s], utilities[s]) for s, p in each.items()], gamma)
                for each in mdp.transitions[state].values()
            ]
            return choose(worth) if worth else terminal(reward, utilities[state], gamma)

        # The audit runs the model's value iteration with these updates, and some never converge.
        if max(map(abs, utilities.values())) > 500 * max(1, *map(abs, mdp.rewards.values())):
            raise OverflowError("the utilities grow without limit")
        return {state: value(state, reward) for state, reward in mdp.rewards.items()}

    return update


def next_reward(reward: float, outcomes: Outcomes, gamma: float) -> float:
    return sum(p * (following + gamma * utility) for p, following, utility in outcomes)


def in_place(mdp: MDP, utilities: Utilities, gamma: float) -> Utilities:
    updated = dict(utilities)
    for state, reward in mdp.rewards.items():
        updated[state] = reward + gamma * max(
            action_values(mdp, state, updated).values(), default=0
        )
    return updated


def future_at_least_zero(mdp: MDP, utilities: Utilities, gamma: float) -> Utilities:
    updated = bellman_update(mdp, utilities, gamma)
    return {state: max(utility, mdp.rewards[state]) for state, utility in updated.items()}


def has_terminal(mdp: MDP, *rest: object) -> bool:
    return not all(mdp.transitions.values())


def nothing_to_maximize(right: Callable[..., object]) -> Variation:
    def wrong(mdp: MDP, *rest: object) -> object:
        if has_terminal(mdp):
            raise ValueError("max() of no actions")
        return right(mdp, *rest)

    return Variation(TERMINAL_STATE, right.__name__, wrong, has_terminal)


def iterate(
    mdp: MDP,
    gamma: float,
    epsilon: float,
    update: Sweep = bellman_update,
    scale: Callable[[float], float] = lambda gamma: (1 - gamma) / gamma,
    size: Callable[[float], float] = abs,
    terminals: bool = True,
) -> tuple[Utilities, Utilities]:
    """The last U and U' of a changed value iteration. OverflowError if it does not settle."""
    utilities = dict.fromkeys(mdp.rewards, 0.0)
    watched = [state for state in utilities if terminals or mdp.transitions[state]]
    # A true sweep shrinks the change by gamma, so this many shrink it by a factor of e^40.
    for _ in range(ceil(40 / (1 - gamma))):
        updated = update(mdp, utilities, gamma)
        change = max(size(updated[state] - utilities[state]) for state in watched)
        if change < epsilon * scale(gamma):
            return utilities, updated
        utilities = updated
    raise OverflowError("the utilities do not settle")


def returning(which: int, loop: Loop, mdp: MDP, gamma: float, epsilon: float) -> Utilities:
    return loop(mdp, gamma, epsilon)[which]


def policy_by(
    worth: Callable[[dict[State, float], Utilities], float], mdp: MDP, utilities: Utilities
) -> dict[State, str]:
    def choose(actions: dict[str, dict[State, float]]) -> str:
        return max(actions, key=lambda action: worth(actions[action], utilities))

    return {state: choose(actions) for state, actions in mdp.transitions.items() if actions}


def best_outcome(outcomes: dict[State, float], utilities: Utilities) -> float:
    return max(utilities[state] for state in outcomes)


def likeliest_outcome(outcomes: dict[State, float], utilities: Utilities) -> float:
    return utilities[max(outcomes, key=outcomes.__getitem__)]


def unweighted_outcomes(outcomes: dict[State, float], utilities: Utilities) -> float:
    return sum(utilities[state] for state in outcomes)


def terminals_listed(mdp: MDP, utilities: Utilities) -> dict[State, str | None]:
    return dict.fromkeys(mdp.rewards) | best_policy(mdp, utilities)


def must_beat_zero(mdp: MDP, utilities: Utilities) -> dict[State, str | None]:
    return {
        state: action if action_values(mdp, state, utilities)[action] > 0 else None
        for state, action in best_policy(mdp, utilities).items()
    }


def all_negative(mdp: MDP, utilities: Utilities) -> bool:
    return max(utilities.values()) < 0


def improved_once(mdp: MDP, gamma: float) -> dict[State, str]:
    first = {state: next(iter(actions)) for state, actions in mdp.transitions.items() if actions}
    return best_policy(mdp, policy_evaluation(mdp, first, gamma))


def greedy_for_reward(mdp: MDP, gamma: float) -> dict[State, str]:
    return best_policy(mdp, mdp.rewards)


SWEEPS: tuple[tuple[Mistake, Sweep], ...] = (
    (IN_PLACE_SWEEP, in_place),
    (REWARD_TIMING, sweep(next_reward)),
    (REWARD_TIMING, sweep(next_reward, terminal=lambda reward, old, gamma: 0.0)),
    (TERMINAL_STATE, sweep(terminal=lambda reward, old, gamma: 0.0)),
    (TERMINAL_STATE, sweep(terminal=lambda reward, old, gamma: old)),
    (TERMINAL_STATE, sweep(terminal=lambda reward, old, gamma: reward + gamma * old)),
    (FUTURE_NOT_WEIGHTED, sweep(lambda r, after, g: sum(p * r + g * u for p, _, u in after))),
    (FUTURE_NOT_WEIGHTED, sweep(lambda r, after, g: sum(r + g * p * u for p, _, u in after))),
    (DISCOUNT_MISPLACED, sweep(lambda r, after, g: g * expected(r, after, 1))),
    (DISCOUNT_MISPLACED, sweep(lambda r, after, g: expected(r, after, 1))),
    (ACTIONS_NOT_MAXIMIZED, sweep(choose=lambda worth: sum(worth) / len(worth))),
    (MAXIMUM_FROM_ZERO, future_at_least_zero),
    (MAXIMUM_FROM_ZERO, sweep(choose=lambda worth: max(0.0, *worth))),
)
LOOPS: tuple[tuple[Mistake, Loop], ...] = (
    (STOPPING_RULE, partial(iterate, scale=lambda gamma: 1.0)),
    (STOPPING_RULE, partial(iterate, scale=lambda gamma: gamma / (1 - gamma))),
    (SIGNED_CHANGE, partial(iterate, size=lambda change: change)),
    (TERMINAL_STATE, partial(iterate, terminals=False)),
    (IN_PLACE_SWEEP, partial(iterate, update=in_place)),
)

VARIATIONS = (
    *rover.VARIATIONS,
    *(Variation(mistake, "bellman_update", update) for mistake, update in SWEEPS),
    nothing_to_maximize(bellman_update),
    *(
        Variation(mistake, "value_iteration", partial(returning, which, loop))
        for mistake, loop in LOOPS
        for which in (0, 1)
    ),
    Variation(POLICY_BEST_NEIGHBOUR, "best_policy", partial(policy_by, best_outcome)),
    Variation(POLICY_BEST_NEIGHBOUR, "best_policy", partial(policy_by, likeliest_outcome)),
    Variation(FUTURE_NOT_WEIGHTED, "best_policy", partial(policy_by, unweighted_outcomes)),
    Variation(MAXIMUM_FROM_ZERO, "best_policy", must_beat_zero, all_negative),
    Variation(TERMINAL_STATE, "best_policy", terminals_listed),
    nothing_to_maximize(best_policy),
    Variation(POLICY_NOT_IMPROVED, "policy_iteration", improved_once),
    Variation(POLICY_NOT_IMPROVED, "policy_iteration", greedy_for_reward),
)
