"""Prediction, filtering and smoothing (Russell and Norvig, section 15.2).

Every message is normalized as it is made, so a run of any length stays within a float's range.
"""

from operator import mul


def predict(
    prior: list[float], transitions: dict[str, list[list[float]]], actions: list[str]
) -> list[float]:
    """P(X_t = j) = sum_i P(X_t-1 = i) P(j | i, action), once for each action.

    >>> transitions = {"run": [[0.5, 0.5], [0.0, 1.0]], "repair": [[1.0, 0.0], [0.75, 0.25]]}
    >>> predict([1.0, 0.0], transitions, ["run", "repair"])
    [0.875, 0.125]
    """
    belief = list(prior)
    for action in actions:
        belief = [dot(belief, column) for column in zip(*transitions[action], strict=True)]
    return belief


def filtering(
    prior: list[float],
    transitions: dict[str, list[list[float]]],
    sensor: list[list[float]],
    actions: list[str],
    observations: list[int | None],
) -> list[list[float]]:
    """The forward pass: predict one step, and then weight each state by what was seen."""
    belief, beliefs = prior, []
    for action, seen in zip(actions, observations, strict=True):
        expected = predict(belief, transitions, [action])
        belief = normalized(times(expected, likelihood(sensor, seen)))
        beliefs.append(belief)
    return beliefs


def smoothing(
    prior: list[float],
    transitions: dict[str, list[list[float]]],
    sensor: list[list[float]],
    actions: list[str],
    observations: list[int | None],
) -> list[list[float]]:
    """Forward-backward. `later[i]` is proportional to P(the observations after t | X_t = i)."""
    beliefs = filtering(prior, transitions, sensor, actions, observations)
    later = [1.0] * len(prior)
    for t in reversed(range(len(actions))):
        beliefs[t] = normalized(times(beliefs[t], later))
        from_now = times(likelihood(sensor, observations[t]), later)
        later = normalized([dot(from_now, row) for row in transitions[actions[t]]])
    return beliefs


def likelihood(sensor: list[list[float]], seen: int | None) -> list[float]:
    """P(seen | state) for each state. With no observation, it is 1 for all of them."""
    return [1.0 if seen is None else row[seen] for row in sensor]


def times(first: list[float], second: list[float]) -> list[float]:
    return list(map(mul, first, second, strict=True))


def dot(first: list[float], second: list[float] | tuple[float, ...]) -> float:
    return sum(map(mul, first, second, strict=True), 0.0)


def normalized(weights: list[float]) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights]
