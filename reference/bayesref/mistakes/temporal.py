"""Mistakes in prediction, filtering and smoothing."""

from collections.abc import Callable
from functools import partial
from typing import Any

from bayesref.mistakes import Mistake, Variation
from bayesref.temporal import dot, filtering, likelihood, normalized, predict, smoothing, times

TRANSITION_TRANSPOSED = Mistake(
    "transition-transposed",
    "It looks like you swap the rows and columns of the transition table.",
    "Which index is the earlier state? Which index do you sum over here?",
)
ONE_ACTION_ONLY = Mistake(
    "one-action-only",
    "It looks like you use only one of the actions.",
    "Which belief does each step start from? Which action's table does it use?",
)
OBSERVED_BEFORE_MOVING = Mistake(
    "observed-before-moving",
    "It looks like you use each observation before the transition of its step.",
    "Is the first observation about X(0) or X(1)?",
)
NO_TRANSITION = Mistake(
    "no-transition",
    "It looks like you skip the transition in some steps, or in all steps.",
    "Can the state change in a step with no observation?",
)
BELIEF_NOT_NORMALIZED = Mistake(
    "belief-not-normalized",
    "Your result is the joint probability of each state and the observations.",
    "What should a belief add up to?",
)
ZERO_FOR_NONE = Mistake(
    "zero-for-none",
    "It looks like you treat observation 0 and None as the same thing.",
    "Is observation 0 the same as no observation? What does `if 0:` do?",
)
PRIOR_INCLUDED = Mistake(
    "prior-included",
    "Your list has one extra belief: it starts at X(0).",
    "Which step should the first belief in your list be for?",
)
LONG_RUN_UNDERFLOW = Mistake(
    "long-run-underflow",
    "Your code fails only when there are many steps.",
    "What happens to a float when you multiply hundreds of small probabilities?",
)
FILTERED_FOR_SMOOTHED = Mistake(
    "filtered-for-smoothed",
    "It looks like you use only the observations up to each step.",
    "Can what you see tomorrow change what you believe about today?",
)
OBSERVATION_TWICE = Mistake(
    "observation-twice",
    "It looks like you use a step's observation in both its forward and its backward message.",
    "Which observations does the forward message include? Which are left for the backward message?",
)
BACKWARD_OFF_BY_ONE = Mistake(
    "backward-off-by-one",
    "It looks like the actions or observations in your backward pass are shifted by one step.",
    "Which action and which observation are between X(t) and X(t+1)?",
)

Belief = list[float]
Table = list[list[float]]
Transitions = dict[str, Table]
Seen = list[int | None]
Run = tuple[Belief, Transitions, Table, list[str], Seen]
Step = Callable[[Belief, Transitions, str, Belief], Belief]
"""From a belief, the tables, an action and a likelihood, to the next belief."""

LONG = 100


def transposed(transitions: Transitions) -> Transitions:
    return {a: [list(each) for each in zip(*t, strict=True)] for a, t in transitions.items()}


def observed_first(belief: Belief, transitions: Transitions, action: str, seen: Belief) -> Belief:
    return normalized(predict(times(belief, seen), transitions, [action]))


def never_moving(belief: Belief, transitions: Transitions, action: str, seen: Belief) -> Belief:
    return normalized(times(belief, seen))


def joint(belief: Belief, transitions: Transitions, action: str, seen: Belief) -> Belief:
    return times(predict(belief, transitions, [action]), seen)


def idle_unseen(belief: Belief, transitions: Transitions, action: str, seen: Belief) -> Belief:
    return belief if min(seen) == 1 else normalized(joint(belief, transitions, action, seen))


def forward(step: Step, *run: Any) -> Table:
    belief, transitions, sensor, actions, observations = run
    beliefs = []
    for action, seen in zip(actions, observations, strict=True):
        belief = step(belief, transitions, action, likelihood(sensor, seen))
        beliefs.append(belief)
    return beliefs


def backward(change: Callable[[Run], Run], *run: Any) -> Table:
    """A right forward pass, and a backward pass over the changed run."""
    beliefs = filtering(*run)
    prior, transitions, sensor, actions, observations = change(run)
    later = [1.0] * len(prior)
    for t in reversed(range(len(actions))):
        beliefs[t] = normalized(times(beliefs[t], later))
        from_now = times(likelihood(sensor, observations[t]), later)
        later = normalized([dot(from_now, row) for row in transitions[actions[t]]])
    return beliefs


def counted_twice(*run: Any) -> Table:
    pairs = zip(smoothing(*run), run[4], strict=True)
    return [normalized(times(belief, likelihood(run[2], seen))) for belief, seen in pairs]


def turned(run: Run) -> Run:
    return run[0], transposed(run[1]), *run[2:]


def earlier_actions(run: Run) -> Run:
    return *run[:3], [run[3][0], *run[3][:-1]], run[4]


def earlier_observations(run: Run) -> Run:
    return *run[:4], [None, *run[4][:-1]]


def zero_unseen(run: Run) -> Run:
    return *run[:4], [seen or None for seen in run[4]]


def unseen_zero(run: Run) -> Run:
    return *run[:4], [seen or 0 for seen in run[4]]


def changed(right: Callable[..., Table], change: Callable[[Run], Run], *run: Any) -> Table:
    return right(*change(run))


def is_long(*run: Any) -> bool:
    return len(run[3]) > LONG


def underflowing(right: Callable[..., Table], *run: Any) -> Table:
    """Normalizes only at the end, when nothing is left to divide by."""
    normalized(forward(joint, *run)[-1])
    return right(*run)


def from_step_zero(*run: Any) -> Table:
    prior, transitions, sensor, actions, observations = run
    stay = [[float(i == j) for j in range(len(prior))] for i in range(len(prior))]
    return smoothing(prior, transitions | {"": stay}, sensor, ["", *actions], [None, *observations])


VARIATIONS = (
    Variation(TRANSITION_TRANSPOSED, "predict", lambda b, t, a: predict(b, transposed(t), a)),
    Variation(ONE_ACTION_ONLY, "predict", lambda b, t, a: predict(b, t, a[-1:])),
    Variation(ONE_ACTION_ONLY, "predict", lambda b, t, a: predict(b, t, a[:1])),
    Variation(ONE_ACTION_ONLY, "predict", lambda b, t, a: predict(b, t, a[:1] * len(a))),
    Variation(TRANSITION_TRANSPOSED, "filtering", partial(changed, filtering, turned)),
    Variation(OBSERVED_BEFORE_MOVING, "filtering", partial(forward, observed_first)),
    Variation(NO_TRANSITION, "filtering", partial(forward, never_moving)),
    Variation(NO_TRANSITION, "filtering", partial(forward, idle_unseen)),
    Variation(BELIEF_NOT_NORMALIZED, "filtering", partial(forward, joint)),
    Variation(ZERO_FOR_NONE, "filtering", partial(changed, filtering, zero_unseen)),
    Variation(ZERO_FOR_NONE, "filtering", partial(changed, filtering, unseen_zero)),
    Variation(PRIOR_INCLUDED, "filtering", lambda *run: [run[0], *filtering(*run)]),
    Variation(LONG_RUN_UNDERFLOW, "filtering", partial(underflowing, filtering), is_long),
    Variation(FILTERED_FOR_SMOOTHED, "smoothing", filtering),
    Variation(OBSERVATION_TWICE, "smoothing", counted_twice),
    Variation(TRANSITION_TRANSPOSED, "smoothing", partial(backward, turned)),
    Variation(BACKWARD_OFF_BY_ONE, "smoothing", partial(backward, earlier_actions)),
    Variation(BACKWARD_OFF_BY_ONE, "smoothing", partial(backward, earlier_observations)),
    Variation(ZERO_FOR_NONE, "smoothing", partial(backward, zero_unseen)),
    Variation(PRIOR_INCLUDED, "smoothing", from_step_zero),
    Variation(LONG_RUN_UNDERFLOW, "smoothing", partial(underflowing, smoothing), is_long),
)
