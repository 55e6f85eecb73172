"""Wrong solutions to willows, learning and sampling, each a small edit of a right one."""

from support.solutions.solution import learning, sampling, temporal

WRONG = [
    temporal(
        "transition-transposed", "matrices", "b @ np.array(transitions[a])", "transitions[a] @ b"
    ),
    temporal("zero-for-none", "matrices", "if o is None", "if not o"),
    temporal("prior-included", "matrices", "out[1:]", "out"),
    temporal("long-run-underflow", "matrices", "/= back[t - 1].max()", "/= 1"),
    temporal("backward-off-by-one", "matrices", "actions[t]", "actions[t - 1]"),
    learning("pseudo-count-total", "counters", "pseudo_count * len(counts)", "pseudo_count"),
    learning("unseen-setting", "counters", " if total else 1 / len(counts)", ""),
    learning("product-underflows", "counters", "np.log(entries).sum()", "np.log(np.prod(entries))"),
    learning("parameters-miscounted", "counters", " - f.values.size // len(states[v])", ""),
    sampling(
        "evidence-forced", "gumbel", "x, _ = sample(network, {}", "x, _ = sample(network, evidence"
    ),
    sampling(
        "weight-of-everything",
        "gumbel",
        ".argmax(axis=1)",
        ".argmax(axis=1)\n            logw += logp[np.arange(n), x[name]]",
    ),
    sampling("part-of-evidence", "gumbel", "logw += logp", "logw = logp"),
    sampling("tally-normalized", "gumbel", "w @ (x[query] == s)", "w @ (x[query] == s) / w.sum()"),
    sampling(
        "parents-swapped",
        "loops",
        "in node.parents))",
        "in node.parents[::-1]))",
        "yield name, node.parents,",
        "yield name, node.parents[::-1],",
    ),
]

UNCATALOGUED = [
    temporal("", "matrices", "forward * back", "forward + back"),
    learning("", "counters", "math.log(len(rows))", "math.log(len(rows) + 1)"),
    sampling("", "gumbel", "(logp + rng.gumbel(size=logp.shape))", "logp"),
    sampling("", "gumbel", "rng.gumbel(size=logp.shape)", "rng.random(logp.shape)"),
    sampling("", "gumbel", "np.exp(logw)", "np.exp(2 * logw)"),
    sampling("", "gumbel", "x[v] == s for", "x[v] != s for"),
    sampling("", "gumbel", "w @ (x[query] == s)", "0.0"),
]
