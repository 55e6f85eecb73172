"""pgmpy, on a network."""

from typing import Any

from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader

from benchmarks.tools.measuring import Evidence, read_job, time_network


class Pgmpy:
    def __init__(self) -> None:
        self.start, self.load = VariableElimination, lambda path: BIFReader(path).get_model()

    def first(self, engine: Any, target: str, evidence: Evidence) -> Any:
        return engine.query([target], evidence, show_progress=False)

    again = first

    def marginals(self, model: Any, names: list[str], evidence: Evidence) -> list[Any]:
        engine = self.start(model)
        return [self.first(engine, name, evidence) for name in names]

    def numbers(self, posterior: Any) -> list[float]:
        return list(posterior.values)


if __name__ == "__main__":
    time_network(Pgmpy(), read_job())
