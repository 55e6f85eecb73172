"""Dynamic networks: following a hidden state through time.

Fill in each function, and run `python check.py` to test it. You may add functions of your own.

States and observations are numbered from 0. In step t = 1, 2, ..., an action moves the state from
X(t-1) to X(t), and then something may be observed about X(t). Nothing is observed about X(0).

- `prior[i]` is P(X(0) = i).
- `transitions[action][i][j]` is P(X(t) = j | X(t-1) = i, action).
- `sensor[j][k]` is P(observation k | X(t) = j).
- `actions` and `observations` have one item for each step, so item 0 belongs to step 1. An
  observation of None means that nothing was observed. The observations are always possible.

All of these are plain lists and dicts, and any table may hold zeros. There are up to four states.
A belief is a probability for each state, as a list or an array. Do not change the arguments, and do
not round: numbers are compared to 3 decimal places.

The examples use this machine, which is working (0) or worn out (1). You observe that it is quiet
(0) or noisy (1):

>>> transitions = {"run": [[0.5, 0.5], [0.0, 1.0]], "repair": [[1.0, 0.0], [0.75, 0.25]]}
>>> sensor = [[0.75, 0.25], [0.25, 0.75]]
"""


def predict(
    prior: list[float], transitions: dict[str, list[list[float]]], actions: list[str]
) -> list[float]:
    """The belief after all the actions, with nothing observed. There may be no actions.

    >>> predict([1.0, 0.0], transitions, ["run", "repair"])
    [0.875, 0.125]
    """
    raise NotImplementedError


def filtering(
    prior: list[float],
    transitions: dict[str, list[list[float]]],
    sensor: list[list[float]],
    actions: list[str],
    observations: list[int | None],
) -> list[list[float]]:
    """For each step t from 1, the belief about X(t) given the observations up to and including t.

    There are 1 to 200 steps. The probability of all the observations together may be far too small
    for a float.

    >>> filtering([1.0, 0.0], transitions, sensor, ["run", "run"], [1, None])
    [[0.25, 0.75], [0.125, 0.875]]
    """
    raise NotImplementedError


def smoothing(
    prior: list[float],
    transitions: dict[str, list[list[float]]],
    sensor: list[list[float]],
    actions: list[str],
    observations: list[int | None],
) -> list[list[float]]:
    """For each step t from 1, the belief about X(t) given every observation, earlier or later.

    As in `filtering`, there are 1 to 200 steps.

    >>> smoothing([1.0, 0.0], transitions, sensor, ["run", "run"], [None, 1])
    [[0.4, 0.6], [0.1, 0.9]]
    """
    raise NotImplementedError
