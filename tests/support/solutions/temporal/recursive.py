"""Smooths from the filtered beliefs alone, with no backward message."""


def predict(prior, transitions, actions):
    if not actions:
        return tuple(prior)
    new = [0] * len(prior)
    for i, row in enumerate(transitions[actions[0]]):
        for j, p in enumerate(row):
            new[j] += prior[i] * p
    return predict(new, transitions, actions[1:])


def filtering(prior, transitions, sensor, actions, observations):
    if not actions:
        return []
    belief = predict(prior, transitions, actions[:1])
    if observations[0] is not None:
        belief = [p * sensor[j][observations[0]] for j, p in enumerate(belief)]
        belief = [p / sum(belief) for p in belief]
    return [belief, *filtering(belief, transitions, sensor, actions[1:], observations[1:])]


def smoothing(prior, transitions, sensor, actions, observations):
    result = filtering(prior, transitions, sensor, actions, observations)
    states = range(len(prior))
    for t in range(len(actions) - 2, -1, -1):
        table = transitions[actions[t + 1]]
        ahead = predict(result[t], transitions, [actions[t + 1]])
        ratio = [result[t + 1][j] / ahead[j] if ahead[j] else 0 for j in states]
        result[t] = [result[t][i] * sum(table[i][j] * ratio[j] for j in states) for i in states]
    return result
