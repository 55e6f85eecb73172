"""Building many variants against building one, and what they cost a marking run."""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from bayesgrade.lookup import load_suite
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.variants.selection import select_variant
from benchmarks.timing import BAYESGRADE, ENVIRONMENT, medians, report, seconds

COUNT = 200
MOST = 2000
# A child's peak starts at its parent's size, so a small process starts the one that is measured.
_MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
print(used.ru_maxrss / per_megabyte, used.ru_utime + used.ru_stime)
"""


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder, build = Path(scratch), [BAYESGRADE, "build", "aria", "-o"]
        one, many = folder / "warm", folder / "many"
        seconds([*build, one])
        # Single builds on either side of the long one, each into an empty folder as it is.
        singles = [seconds([*build, folder / f"before-{n}"]) for n in range(2)]
        long = seconds([*build, many, "--variants", str(COUNT)])
        singles += [seconds([*build, folder / f"after-{n}"]) for n in range(2)]
        print(
            f"One build of aria takes {median(singles):.1f} s, and {COUNT} variants {long:.1f} s."
        )
        report(f"build {COUNT} variants of aria", long / median(singles), "single builds", 20)
        grade = [BAYESGRADE, "grade"]
        times = medians(
            {
                "one": [*grade, one, one / "solution"],
                "many": [*grade, many, many / "variants/7/solution", "--variant", "7"],
            }
        )
        report(f"grade one of {COUNT} variants", times["many"] / times["one"], "plain gradings")
        _cross_mark(many)
        largest_build(folder)


def largest_build(folder):
    build = [BAYESGRADE, "build", "aria", "--variants"]
    _, few = _measured([*build, str(COUNT), "-o", folder / "few"])
    peak, most = _measured([*build, str(MOST), "-o", folder / "most"])
    print(f"{COUNT} variants take {few:.0f} s of CPU time, and {MOST} take {most:.0f} s.")
    report(f"build {MOST} variants of aria", peak, "MB", 400)
    report(f"build {MOST} variants of aria", most / few, f"builds of {COUNT}", 12)
    check = [sys.executable, folder / "most/student/check.py", "--email", "me@uni.edu"]
    report(f"check.py --email among {MOST} variants", _measured(check)[0], "MB")


def _measured(command):
    """The peak megabytes of its largest process, and its seconds of CPU time."""
    command = [sys.executable, "-c", _MEASURE, *command]
    done = subprocess.run(command, env=ENVIRONMENT, check=True, stdout=subprocess.PIPE)
    return tuple(map(float, done.stdout.split()))


def _cross_mark(output):
    suite = load_suite(output / "autograder.zip")
    with Sandbox([output]) as sandbox:

        def score(written_for, marked_as):
            work = output / f"variants/{written_for}/solution"
            return select_variant(suite, work, sandbox, variant=marked_as).marked(sandbox).score

        numbers, total = range(1, COUNT + 1), sum(each.marks for each in suite.questions)
        own = [score(number, number) for number in numbers]
        others = [score(number, number % COUNT + 1) for number in numbers]
    print(f"Of {total:g} marks, solutions earn at least {min(own):g} on their own variant,")
    print(f"and from {min(others):g} to {max(others):g} on the next one.")
    if min(own) < total or max(others) >= total:
        raise RuntimeError("the variants do not tell their solutions apart")


if __name__ == "__main__":
    main()
