"""Mutate the four model solutions, and mark every mutant with the real grader.

    python -m benchmarks.mutation [--seed N] [--inputs N] [--only MODULE ...] [--hints]

A mutant is wrong if, on fresh random inputs that its stub allows, it returns what the stub does
not allow, changes an argument, prints other steps than the model, raises or hangs. The suites have
no say in that. A mutant that is wrong only in a function that carries no marks has none to lose,
and is counted apart: the self-test should fail it. The other mutants should keep every mark.
The exit status is 1 if under 98% of the wrong mutants lose marks, or if any other mutant does.
Needs a system with `setitimer`.
"""

import argparse
import pickle
import signal
import sys
import warnings
from collections import Counter
from contextlib import suppress
from copy import replace
from random import Random

from bayesgrade import shipped
from bayesgrade.intake.reading import read_files
from bayesgrade.lookup import load_suite, locate, secrets
from bayesgrade.marking import mark
from bayesgrade.sandbox.sandbox import Sandbox
from bayesref.variable_elimination import multiply
from benchmarks.contracts import CONTRACTS, RAISED, same
from benchmarks.mutants import mutants

TARGET = 0.98
SECONDS = 0.4
"""The limit on one call. The model's slowest takes a few milliseconds."""
ASSIGNMENTS = dict(zip(CONTRACTS, ("factors", "independence", "rover", "decisions"), strict=True))


class Steps(list):
    """Takes the place of `bayeskit.trace`, and keeps each step as data."""

    def __getattr__(self, operation):
        return lambda *parts: self.append((operation, *parts))


def same_steps(right, steps):
    """The model's steps, but for which products come first: the stub leaves that open."""
    fixed = ([step for step in each if step[0] != "multiply"] for each in (right, steps))
    products = [step[1:] for step in steps if step[0] == "multiply"]
    valid = all(same(multiply(left, other), result) for left, other, result in products)
    return valid and len(right) == len(steps) and same(*fixed)


def run(module, function, arguments):
    module["trace"] = steps = Steps()
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
    try:
        return module[function](*arguments), steps
    except Exception:
        return RAISED, steps
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def load(source):
    module = {}
    with suppress(Exception):
        exec(source, module)
    return module


def examples(source, contracts, random, count):
    """For each function: pickled arguments, the model's result and the model's steps."""
    model, found = load(source), {}
    for function, contract in contracts.items():
        drawn = [contract.draw(random) for _ in range(count)]
        found[function] = [(pickle.dumps(each), *run(model, function, each)) for each in drawn]
        assert all(result is not RAISED for _, result, _ in found[function]), function
    return found


def is_wrong(module, function, contract, known):
    for packed, right, right_steps in known:
        arguments, original = pickle.loads(packed), pickle.loads(packed)
        result, steps = run(module, function, arguments)
        try:
            allowed = same(right, result) or contract.also(result, right, *original)
            if not (allowed and same(original, arguments) and same_steps(right_steps, steps)):
                return True
        except AttributeError, KeyError, TypeError, ValueError:
            return True
    return False


def measure(name, sandbox, options):
    source = (shipped.package_folder("bayesref") / f"{name}.py").read_text(encoding="utf-8")
    contracts = CONTRACTS[name]
    known = examples(source, contracts, Random(options.seed), options.inputs)
    suite = load_suite(locate(ASSIGNMENTS[name]))
    suite = replace(suite, rules=replace(suite.rules, seconds=SECONDS))
    marks = {q.id: q.marks for q in suite.questions if q.kind in ("function", "trace")}
    tally = Counter()
    for mutant in mutants(source):
        module = load(mutant.source)
        wrong = next((f for f in contracts if is_wrong(module, f, contracts[f], known[f])), None)
        submission = read_files({f"{name}.py": mutant.source.encode()}, suite.wanted)
        questions = mark(suite, submission, sandbox, only=marks).questions
        assert all(each.verdict.status != "fault" for each in questions), mutant.change
        lost = any(each.verdict.score < each.marks for each in questions)
        told = lost or any(each.practice.needs_work for each in questions)
        if wrong is None:
            outcome = "right, FAILED" if told else "right, passed"
        elif marks[wrong]:
            outcome = "wrong, lost marks" if lost else "wrong, SURVIVED"
        else:
            outcome = "unmarked, told" if told else "unmarked, NOT TOLD"
        tally[outcome] += 1
        hints = [f"{q.id}:{m}" for q in questions for m in q.verdict.mistakes if options.hints]
        if hints or not outcome.islower():
            print(f"  {outcome}: {name}.py:{mutant.line}  {mutant.change}", *hints, flush=True)
    return tally


def report(title, tally):
    lost, wrong = tally["wrong, lost marks"], tally["wrong, lost marks"] + tally["wrong, SURVIVED"]
    told, unmarked = tally["unmarked, told"], tally["unmarked, told"] + tally["unmarked, NOT TOLD"]
    passed, right = tally["right, passed"], tally["right, passed"] + tally["right, FAILED"]
    print(
        f"{title}: {tally.total()} mutants. {lost} of {wrong} wrong ones lose marks "
        f"({lost / wrong:.1%}); {told} of {unmarked} in unmarked functions fail the self-test; "
        f"{passed} of {right} right ones pass.",
        flush=True,
    )
    return lost >= TARGET * wrong and passed == right


def out_of_time(number, frame):
    raise TimeoutError


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--seed", type=int, default=1, help="of the random inputs")
    parser.add_argument("--inputs", type=int, default=150, help="for each function")
    parser.add_argument("--only", nargs="+", choices=CONTRACTS, default=list(CONTRACTS))
    parser.add_argument("--hints", action="store_true", help="list the mistakes that get named")
    options = parser.parse_args(arguments)
    signal.signal(signal.SIGVTALRM, out_of_time)
    total = Counter()
    with Sandbox(secrets(shipped.ASSIGNMENTS)) as sandbox, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name in options.only:
            tally = measure(name, sandbox, options)
            report(name, tally)
            total += tally
    return 0 if report("all", total) else 1


if __name__ == "__main__":
    sys.exit(main())
