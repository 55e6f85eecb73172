"""Our engine, on a network or an MDP."""

from typing import Any

import numpy as np

from bayeskit.formats import load_network
from bayesref.engine import Engine, SparseMDP, sparse_value_iteration
from benchmarks.tools.measuring import Evidence, read_job, time_network, time_sweeps


class Ours:
    def __init__(self) -> None:
        self.load, self.start = load_network, Engine

    def first(self, engine: Any, target: str, evidence: Evidence) -> Any:
        return engine.posterior([target], evidence)

    again = first

    def marginals(self, model: Any, names: list[str], evidence: Evidence) -> list[Any]:
        found = self.start(model).marginals(evidence)
        return [found[name] for name in names]

    def numbers(self, posterior: Any) -> list[float]:
        return list(posterior.values)


def sweep(job: dict[str, Any]) -> None:
    arrays, gamma, epsilon = dict(np.load(job["arrays"])), job["gamma"], job["epsilon"]
    time_sweeps(lambda: sparse_value_iteration(SparseMDP(**arrays), gamma, epsilon).updated)


if __name__ == "__main__":
    job = read_job()
    if "arrays" in job:
        sweep(job)
    else:
        time_network(Ours(), job)
