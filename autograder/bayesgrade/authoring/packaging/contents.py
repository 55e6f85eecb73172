"""Which of our own files ship in the kit, the Gradescope bundle and the Docker image.

Each holds all of the one before it. A pattern does not reach into subfolders, so a new folder
ships nowhere until it is listed here.
"""

from collections.abc import Iterable

from bayesgrade import shipped
from bayesgrade.authoring.file_sets import Files

KIT = (
    "__init__.py",
    "errors.py",
    "hints.py",
    "marking.py",
    "precision.py",
    "records.py",
    "result.py",
    "selftest.py",
    "suite.py",
    "unittest_records.py",
    "values.py",
    "wording.py",
    "intake/*.py",
    "questions/*.py",
    "questions/answers/*.py",
    "questions/code/*.py",
    "questions/network/*.py",
    "reports/*.*",
    "sandbox/*.py",
    "sandbox/confine/*.py",
    "sandbox/processes/*.py",
    "sandbox/worker/*.py",
    "traces/*.py",
    "traces/freehand/*.py",
    "variants/*.py",
)
"""The part of bayesgrade that runs the self-test. Students get it, so it holds no answer."""

BUNDLE = (
    "course.py",
    "grading.py",
    "regrading.py",
    "storage.py",
    "time_limit.py",
    "gradescope/*.py",
    "questions/inferred/*.py",
    "questions/network/inferred/*.py",
    "unittests/*.py",
    "unittests/remote/*.py",
)
"""What marking on Gradescope needs besides."""

IMAGE = (
    "__main__.py",
    "cli.py",
    "lookup.py",
    "progress.py",
    "shipped.py",
    "classroom/*.*",
    "classroom/lms/*.py",
    "commands/__init__.py",
    "commands/grade_class.py",
)
"""What `grade-class` needs besides, in the Docker image."""


def kit_code() -> Files:
    return _files("bayeskit", ["**/*.py"]) | _files("bayesgrade", KIT, "_selftest/")


def bundle_code() -> Files:
    """`public` is installed where student code can read it, and `private` where it cannot."""
    return {
        **_files("bayeskit", ["**/*.py"], "public/"),
        **_files("bayesgrade", [*KIT, *BUNDLE], "public/"),
        **_files("bayesref", ["**/*.py"], "private/"),
    }


def image_code() -> Files:
    """Only what the bundle lacks, since the image is built from both."""
    return _files("bayesgrade", IMAGE)


def _files(package: str, patterns: Iterable[str], under: str = "") -> Files:
    folder = shipped.package_folder(package)
    return {
        f"{under}{package}/{path.relative_to(folder).as_posix()}": path.read_bytes()
        for pattern in patterns
        for path in folder.glob(pattern)
    }
