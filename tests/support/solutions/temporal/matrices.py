import numpy as np


def predict(prior, transitions, actions):
    b = np.array(prior)
    for a in actions:
        b = b @ np.array(transitions[a])
    return b


def evidence(sensor, o):
    return np.ones(len(sensor)) if o is None else np.array(sensor)[:, o]


def filtering(prior, transitions, sensor, actions, observations):
    out = [np.array(prior)]
    for a, o in zip(actions, observations, strict=True):
        f = predict(out[-1], transitions, [a]) * evidence(sensor, o)
        out.append(f / f.sum())
    return np.array(out[1:])


def smoothing(prior, transitions, sensor, actions, observations):
    forward = np.array(filtering(prior, transitions, sensor, actions, observations))
    back = np.ones_like(forward)
    for t in range(len(actions) - 1, 0, -1):
        back[t - 1] = np.array(transitions[actions[t]]) @ (
            evidence(sensor, observations[t]) * back[t]
        )
        back[t - 1] /= back[t - 1].max()
    both = forward * back
    return both / both.sum(axis=1, keepdims=True)
