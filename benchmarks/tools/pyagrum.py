"""pyAgrum, on a network. The argument names one of its engines."""

import sys
from typing import Any

import pyagrum

from benchmarks.tools.measuring import Evidence, read_job, time_network


class Agrum:
    def __init__(self, engine: str) -> None:
        pyagrum.setNumberOfThreads(1)
        self.load, self.start = pyagrum.loadBN, getattr(pyagrum, engine)

    def first(self, engine: Any, target: str, evidence: Evidence) -> Any:
        engine.setEvidence(evidence)
        engine.addTarget(target)
        return engine.posterior(target)

    def again(self, engine: Any, target: str, evidence: Evidence) -> Any:
        engine.updateEvidence(evidence)
        return engine.posterior(target)

    def marginals(self, model: Any, names: list[str], evidence: Evidence) -> list[Any]:
        engine = self.start(model)
        engine.setEvidence(evidence)
        return [engine.posterior(name) for name in names]

    def numbers(self, posterior: Any) -> list[float]:
        return list(posterior.tolist())


if __name__ == "__main__":
    time_network(Agrum(sys.argv[1]), read_job())
