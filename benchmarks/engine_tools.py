"""One tool's share of `engine.py`: a job on standard input, and a JSON line for each measure."""

import json
import resource
import sys
from collections.abc import Callable
from time import process_time
from typing import Any

import numpy as np

MEMORY = 6 * 2**30
Evidence = dict[str, str]


class Ours:
    def load(self, path: str) -> Any:
        from bayeskit.formats import load_network

        return load_network(path)

    def __init__(self) -> None:
        from bayesref.engine import Engine

        self.start = Engine

    def first(self, engine: Any, target: str, evidence: Evidence) -> Any:
        return engine.posterior([target], evidence)

    again = first

    def marginals(self, model: Any, names: list[str], evidence: Evidence) -> list[Any]:
        found = self.start(model).marginals(evidence)
        return [found[name] for name in names]

    def numbers(self, posterior: Any) -> list[float]:
        return list(posterior.values)


class Agrum:
    def __init__(self, engine: str) -> None:
        import pyagrum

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


class Pgmpy:
    def __init__(self) -> None:
        from pgmpy.inference import VariableElimination
        from pgmpy.readwrite import BIFReader

        self.start, self.load = VariableElimination, lambda path: BIFReader(path).get_model()

    def first(self, engine: Any, target: str, evidence: Evidence) -> Any:
        return engine.query([target], evidence, show_progress=False)

    again = first

    def marginals(self, model: Any, names: list[str], evidence: Evidence) -> list[Any]:
        engine = self.start(model)
        return [self.first(engine, name, evidence) for name in names]

    numbers = Ours.numbers


def best_of(work: Callable[[], Any], budget: float = 0.25) -> tuple[float, Any]:
    """The least CPU time of as many runs as fit in the budget, and the result."""
    times: list[float] = []
    while sum(times) < budget and len(times) < 200:
        started = process_time()
        result = work()
        times.append(process_time() - started)
    return min(times), result


def report(measure: str, seconds: float, answer: list[float]) -> None:
    print(json.dumps([measure, {"seconds": seconds, "answer": answer}]), flush=True)


def time_network(tool: Any, job: dict[str, Any]) -> None:
    queries = job["queries"]

    def flat(posteriors: list[Any]) -> list[float]:
        return [float(number) for each in posteriors for number in tool.numbers(each)]

    seconds, model = best_of(lambda: tool.load(job["path"]), 0.6)
    report("load", seconds, [])

    # Cold: a new engine for each query, on a network that is already loaded.
    seconds, found = best_of(lambda: [tool.first(tool.start(model), v, es[0]) for v, es in queries])
    report("cold", seconds / len(queries), flat(found))

    # Repeated: every query after an engine's first, so any preparation for reuse is counted.
    totals: list[float] = []
    while sum(totals) < 0.25:
        total, found = 0.0, []
        for target, (first, *later) in queries[:4]:
            engine = tool.start(model)
            tool.first(engine, target, first)
            started, answers = process_time(), []
            for evidence in later:
                answers.append(tool.again(engine, target, evidence))
                if len(answers) % 10 == 0 and process_time() - started > 0.5:
                    break
            total += (process_time() - started) / len(answers) * len(later)
            found += answers[:10]
        totals.append(total)
    report("repeated", min(totals) / 4 / len(later), flat(found))

    cases = [([v for v in job["names"] if v not in es[0]], es[0]) for _, es in queries[:2]]
    seconds, found = best_of(lambda: [m for case in cases for m in tool.marginals(model, *case)])
    report("marginals", seconds / len(cases), flat(found))


def time_sweeps(tool: str, job: dict[str, Any]) -> None:
    from scipy.sparse import csr_matrix

    arrays, gamma, epsilon = dict(np.load(job["arrays"])), job["gamma"], job["epsilon"]
    rewards, owners = arrays["rewards"], arrays["owners"]
    if tool == "bayesgrade":
        from bayesref.engine import SparseMDP, sparse_value_iteration

        def solve() -> Any:
            return sparse_value_iteration(SparseMDP(**arrays), gamma, epsilon).updated
    else:
        from quantecon.markov import DiscreteDP

        matrix = csr_matrix((arrays["probabilities"], arrays["targets"], arrays["starts"]))
        problem = DiscreteDP(rewards[owners], matrix, gamma, owners, np.arange(len(owners)) % 4)

        def solve() -> Any:
            # Its bound is half the textbook's, so this makes both stop at the same sweep.
            return problem.value_iteration(np.zeros(len(rewards)), 2 * epsilon, 10_000).v

    solve()  # quantecon compiles on first use.
    seconds, utilities = best_of(solve, 1.5)
    report("sweeps", seconds, utilities[::100].tolist())


def main(tool: str) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    job = json.load(sys.stdin)
    if "arrays" in job:
        time_sweeps(tool, job)
    else:
        time_network({"bayesgrade": Ours, "pgmpy": Pgmpy}.get(tool, lambda: Agrum(tool))(), job)


if __name__ == "__main__":
    main(*sys.argv[1:])
