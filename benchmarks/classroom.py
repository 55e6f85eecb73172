"""Marking a class from cold, against a gradescope-utils loop and otter-grader on as many cores."""

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

from bayesgrade.classroom.pool import cores
from benchmarks import peers
from benchmarks.timing import ENVIRONMENT, NUMPY, medians, report

FASTER = "times as fast"
THIRTY, FULL = "bayesgrade, thirty tests", "bayesgrade, all of factors"
LOOP, THEIRS = "gradescope-utils", "bayesgrade, the loop's own suite"
STYLES = Path(__file__).parents[1] / "tests/support/solutions/variable_elimination"
# For this process getrusage would give the benchmark's own peak, which a child inherits.
_GRADE = """import resource, sys
from bayesgrade.cli import main
code = main()
own = open("/proc/self/status").read().partition("VmHWM:")[2].split()[0]
print(own, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)"""


class Cost(NamedTuple):
    """Seconds for each submission, and peaks in MB."""

    wall: float
    cpu: float
    memory: float = 0
    """Of the one process that sees the whole class."""
    others: float = 0
    """Of the largest marker, server or worker."""


def main(argv=()):
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--size", type=int, default=200, help="students in the class")
    add("--rounds", type=int, default=5, help="times that each tool takes its turn")
    add("--large", action="store_true", help="also mark ten times as many")
    add("--hanging", action="store_true", help="also mark it with 5%% that hang")
    add("--styles", action="store_true", help="also mark solutions that are written otherwise")
    peers.add_otter_option(parser)
    options = parser.parse_args(argv)
    with tempfile.TemporaryDirectory() as scratch:
        folder, size = Path(scratch), options.size
        full = _against_peers(folder, size, options.rounds, options.otter)
        again = _grade_class("factors", folder / "class", folder / "all", cold=False)
        report("a rerun with nothing changed", again.wall / full.wall, "first runs")
        print(f"Ten minutes would mark {600 / full.wall:,.0f} students.")
        if options.large:
            large = peers.write_class(folder / "large", 10 * size)
            cost = _show(f"{10 * size} students", _grade_class("factors", large, folder / "more"))
            report("ten times the students", 10 * cost.wall / full.wall, "times as long", 11)
            report(
                "ten times the students, main process", cost.memory / full.memory, "times the MB"
            )
            report("ten times the students, the others", cost.others / full.others, "times the MB")
        if options.hanging:
            _with_hangs(folder, size)
        if options.styles:
            _in_other_styles(folder, size)


def _against_peers(folder, size, rounds, otter):
    """Gives the cost of the full suite."""
    thirty, calls = peers.write_tests(folder)
    download = peers.write_class(folder / "class", size)
    submissions, loop = sorted(download.iterdir()), peers.gradescope_utils(folder, calls)
    turns = {
        THIRTY: partial(_grade_class, thirty, download, folder / "thirty"),
        LOOP: partial(_peer, loop, submissions[:40], folder / "thirty"),
        FULL: partial(_grade_class, "factors", download, folder / "all"),
        THEIRS: partial(_grade_class, peers.as_assignment(folder), download, folder / "theirs"),
        "Importing NumPy": lambda: Cost(medians({"": NUMPY}, rounds=7)[""], 0),
    }
    print(f"{size} students on {cores()} cores; medians of {rounds} rounds.")
    taken = zip(*([turn() for turn in turns.values()] for _ in range(rounds)), strict=True)
    costs = {
        label: _show(label, Cost(*map(median, zip(*each, strict=True))))
        for label, each in zip(turns, taken, strict=True)
    }
    peers.require_agreement(folder / "theirs", peers.loop(loop, submissions[:40]))
    wall = {label: cost.wall for label, cost in costs.items()}
    report("thirty tests, against gradescope-utils", wall[LOOP] / wall[THIRTY], FASTER, at_least=5)
    if otter:
        passes = peers.otter(folder, calls, otter)
        cost = _show("otter-grader", _peer(passes, submissions[: 3 * cores()], folder / "thirty"))
        report("thirty tests, against otter-grader", cost.wall / wall[THIRTY], FASTER, at_least=50)
    else:
        print("otter-grader is left out: give --otter PYTHON.")
    report("all of factors, against that loop", wall[LOOP] / wall[FULL], FASTER, at_least=2)
    imports = wall[FULL] / wall["Importing NumPy"]
    report("all of factors, for each submission", imports, "NumPy imports", 0.42)
    report("the loop's own suite, against that loop", wall[LOOP] / wall[THEIRS], FASTER)
    return costs[FULL]


def _with_hangs(folder, size):
    download = peers.write_class(folder / "hanging", size, hanging=0.05)
    _show("5% hanging", _grade_class("factors", download, folder / "hung"))
    usual, found = peers.grades(folder / "all"), peers.grades(folder / "hung")
    changed = {name for name in usual if usual[name] != found[name]}
    if changed != set(sorted(usual)[::20]):
        raise RuntimeError(f"the rows that changed are {sorted(changed)}")
    print(f"The {len(changed)} that hang lost marks, and every other row is unchanged.")


def _in_other_styles(folder, size):
    sources = [path.read_text() for path in sorted(STYLES.glob("*.py"))]
    for pandas in (False, True):
        chosen = [text for text in sources if ("to_frame" in text) == pandas]
        (download := folder / f"styles-{pandas}").mkdir()
        for number in range(size // 5 if pandas else size):
            (download / f"s{number}.py").write_text(f"{chosen[number % len(chosen)]}# {number}\n")
        label = f"{len(chosen)} other styles {'with' if pandas else 'without'} pandas"
        _show(label, _grade_class("factors", download, folder / "styled"))


def _grade_class(assignment, download, output, cold=True):
    if cold:
        shutil.rmtree(output, ignore_errors=True)
    command = [sys.executable, "-c", _GRADE, "grade-class", assignment, download, "-o", output]
    started, used = perf_counter(), _cpu()
    done = subprocess.run(command, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True, check=True)
    wall, rows = perf_counter() - started, peers.grades(output).values()
    if any(row["status"] != "marked" for row in rows):
        raise RuntimeError(f"not everyone was marked:\n{done.stdout}")
    peaks = (int(size) / 1024 for size in done.stdout.split()[-2:])
    return Cost(wall / len(rows), (_cpu() - used) / len(rows), *peaks)


def _peer(passes, submissions, ours):
    passes(submissions[0])
    started, used = perf_counter(), _cpu()
    verdicts = peers.loop(passes, submissions)
    cost = Cost((perf_counter() - started) / len(verdicts), (_cpu() - used) / len(verdicts))
    peers.require_agreement(ours, verdicts)
    return cost


def _cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _show(label, cost):
    cpu = f" each, {cost.cpu * 1000:.1f} ms of CPU" if cost.cpu else ""
    peaks = f", peaks {cost.memory:.0f} and {cost.others:.0f} MB" if cost.memory else ""
    print(f"  {label}: {cost.wall * 1000:.1f} ms{cpu}{peaks}", flush=True)
    return cost


if __name__ == "__main__":
    main(sys.argv[1:])
