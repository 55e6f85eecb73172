"""Marking a class from cold, against a gradescope-utils loop and otter-grader on as many cores."""

import argparse
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from bayesgrade.classroom.pool import cores
from benchmarks import peers
from benchmarks.timing import ENVIRONMENT, NUMPY, medians, report

FASTER = "times as fast"
# getrusage would give this benchmark's own peak, which a child inherits.
_GRADE = """import sys
from bayesgrade.cli import main
code = main()
print(open("/proc/self/status").read())
sys.exit(code)"""


class Cost(NamedTuple):
    """Seconds for each submission."""

    wall: float
    cpu: float


def main(argv=()):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=200, help="students in the class")
    parser.add_argument("--large", action="store_true", help="also mark ten times as many")
    parser.add_argument("--hanging", action="store_true", help="also mark it with 5%% that hang")
    peers.add_otter_option(parser)
    options = parser.parse_args(argv)
    with tempfile.TemporaryDirectory() as scratch:
        folder, size = Path(scratch), options.size
        thirty, calls = peers.write_tests(folder)
        download = peers.write_class(folder / "class", size)
        submissions = sorted(download.iterdir())
        numpy = medians({"numpy": NUMPY}, rounds=7)["numpy"]
        print(f"{size} students on {cores()} cores. Importing NumPy takes {numpy * 1000:.0f} ms.")
        ours, _ = _grade_class("bayesgrade, thirty tests", thirty, download, folder / "thirty")
        full, memory = _grade_class(
            "bayesgrade, all of factors", "factors", download, folder / "all"
        )
        again, _ = _grade_class("bayesgrade, nothing changed", "factors", download, folder / "all")
        passes = peers.gradescope_utils(folder, calls)
        loop = _peer("gradescope-utils", passes, submissions[:40], folder / "thirty")
        report("thirty tests, against gradescope-utils", loop.wall / ours.wall, FASTER, at_least=5)
        if options.otter:
            passes = peers.otter(folder, calls, options.otter)
            otter = _peer("otter-grader", passes, submissions[: 3 * cores()], folder / "thirty")
            report(
                "thirty tests, against otter-grader", otter.wall / ours.wall, FASTER, at_least=50
            )
        else:
            print("otter-grader is left out: give --otter PYTHON.")
        report("all of factors, against that loop", loop.wall / full.wall, FASTER, at_least=2)
        report("all of factors, for each submission", full.wall / numpy, "NumPy imports", 0.42)
        report("a rerun with nothing changed", again.wall / full.wall, "first runs")
        print(f"Ten minutes would mark {600 / full.wall:,.0f} students.")
        if options.large:
            large = peers.write_class(folder / "large", 10 * size)
            cost, peak = _grade_class(f"{10 * size} students", "factors", large, folder / "more")
            report("ten times the students", 10 * cost.wall / full.wall, "times as long", 11)
            report("ten times the students", peak / memory, "times the memory")
        if options.hanging:
            _with_hangs(folder, size)


def _with_hangs(folder, size):
    download = peers.write_class(folder / "hanging", size, hanging=0.05)
    _grade_class("bayesgrade, 5% hanging", "factors", download, folder / "hung")
    usual, found = peers.grades(folder / "all"), peers.grades(folder / "hung")
    changed = {name for name in usual if usual[name] != found[name]}
    if changed != set(sorted(usual)[::20]):
        raise RuntimeError(f"the rows that changed are {sorted(changed)}")
    print(f"The {len(changed)} that hang lost marks, and every other row is unchanged.")


def _grade_class(label, assignment, download, output):
    """Its cost, and the peak memory of the one process that sees the whole class."""
    command = [sys.executable, "-c", _GRADE, "grade-class", assignment, download, "-o", output]
    started, used = perf_counter(), _cpu()
    done = subprocess.run(command, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True, check=True)
    wall, rows = perf_counter() - started, peers.grades(output).values()
    if any(row["status"] != "marked" for row in rows):
        raise RuntimeError(f"not everyone was marked:\n{done.stdout}")
    cost = Cost(wall / len(rows), (_cpu() - used) / len(rows))
    peak = int(done.stdout.rpartition("VmHWM:")[2].split()[0]) / 1024
    _show(label, cost, f", peak {peak:.0f} MB")
    return cost, peak


def _peer(label, passes, submissions, ours):
    passes(submissions[0])
    started, used = perf_counter(), _cpu()
    verdicts = peers.loop(passes, submissions)
    cost = Cost((perf_counter() - started) / len(verdicts), (_cpu() - used) / len(verdicts))
    peers.require_agreement(ours, verdicts)
    _show(label, cost)
    return cost


def _cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _show(label, cost, more=""):
    times = f"{cost.wall * 1000:.1f} ms each, {cost.cpu * 1000:.1f} ms of CPU"
    print(f"  {label}: {times}{more}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
