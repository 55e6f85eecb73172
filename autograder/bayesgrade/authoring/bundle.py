"""The files of Gradescope's autograder.zip."""

import json

from bayesgrade import shipped
from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.kit import MARKER
from bayesgrade.authoring.packing import Files, inside, package_files
from bayesgrade.reports.gradescope import fallback
from bayesgrade.suite import write_suite

_GRADING = (
    "course.py",
    "storage.py",
    "gradescope/*.py",
    "questions/inferred/*.py",
    "unittests/*.py",
)
_SCRIPTS = ("setup.sh", "run_autograder", "requirements.txt")


def bundle_files(compiled: Compiled, solution: Files) -> Files:
    """`public` is installed where student code can read it, and the rest stays where it cannot."""
    code = compiled.assignment.code
    return {
        **{name: (shipped.PACKAGE / "gradescope" / name).read_bytes() for name in _SCRIPTS},
        "packages.txt": "".join(f"{name}\n" for name in (code.packages if code else [])).encode(),
        "fallback.json": json.dumps(fallback()).encode(),
        "suite.json": write_suite(compiled.suite),
        **inside("solution", solution),
        **package_files("bayeskit", ["**/*.py"], "public/"),
        **package_files("bayesgrade", [*MARKER, *_GRADING], "public/"),
        **package_files("bayesref", ["**/*.py"], "private/"),
    }
