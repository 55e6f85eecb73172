"""Building many variants against building one, and what they cost a marking run."""

import tempfile
from pathlib import Path
from statistics import median

from bayesgrade.intake.reading import read_submission
from bayesgrade.lookup import load_suite
from bayesgrade.marking import mark
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.variants.patches import variant_suite
from benchmarks.timing import BAYESGRADE, medians, report, seconds

COUNT = 200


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


def _cross_mark(output):
    suite = load_suite(output / "autograder.zip")
    with Sandbox([output]) as sandbox:

        def score(written_for, marked_as):
            variant = variant_suite(suite, marked_as)
            work = read_submission(output / f"variants/{written_for}/solution", variant.wanted)
            return mark(variant, work, sandbox).score

        numbers, total = range(1, COUNT + 1), sum(each.marks for each in suite.questions)
        own = [score(number, number) for number in numbers]
        others = [score(number, number % COUNT + 1) for number in numbers]
    print(f"Of {total:g} marks, solutions earn at least {min(own):g} on their own variant,")
    print(f"and from {min(others):g} to {max(others):g} on the next one.")
    if min(own) < total or max(others) >= total:
        raise RuntimeError("the variants do not tell their solutions apart")


if __name__ == "__main__":
    main()
