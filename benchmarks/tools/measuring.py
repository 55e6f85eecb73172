"""The measures, which are the same for every tool."""

import json
import resource
import sys
from collections.abc import Callable
from time import process_time
from typing import Any

MEMORY = 6 * 2**30
Evidence = dict[str, str]


def read_job() -> Any:
    """Also limits the memory of this process."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    return json.load(sys.stdin)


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


def time_sweeps(solve: Callable[[], Any]) -> None:
    solve()  # quantecon compiles on first use.
    seconds, utilities = best_of(solve, 1.5)
    report("sweeps", seconds, utilities[::100].tolist())
