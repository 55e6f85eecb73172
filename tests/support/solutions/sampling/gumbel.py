"""A generator of its own, the same seed on every call, and weights kept as logarithms."""

import numpy as np


def sample(network, fixed, n):
    rng, x, logw = np.random.default_rng(7), {}, np.zeros(n)
    for name, node in network.nodes.items():
        table = np.moveaxis(network.factor(name).values, 0, -1)
        with np.errstate(divide="ignore"):
            logp = np.log(table)[tuple(x[p] for p in node.parents)] + np.zeros((n, 1))
        if name in fixed:
            x[name] = np.repeat(node.states.index(fixed[name]), n)
            logw += logp[np.arange(n), x[name]]
        else:
            x[name] = (logp + rng.gumbel(size=logp.shape)).argmax(axis=1)
    return {name: np.array(network.nodes[name].states)[x[name]] for name in x}, np.exp(logw)


def rejection_sampling(network, query, evidence, n):
    x, _ = sample(network, {}, n)
    ok = np.all([np.ones(n), *(x[v] == s for v, s in evidence.items())], axis=0)
    return dict(zip(*np.unique(x[query][ok], return_counts=True), strict=True))


def likelihood_weighting(network, query, evidence, n):
    x, w = sample(network, evidence, n)
    return {s: w @ (x[query] == s) for s in network.nodes[query].states}


def estimate(tally):
    amounts = np.array(list(tally.values()))
    if amounts.sum() <= 0:
        raise ValueError("nothing to go on")
    return dict(zip(tally, amounts / amounts.sum(), strict=True))
