"""The files of Gradescope's autograder.zip."""

import json
from collections.abc import Iterable, Sequence

from bayesgrade import shipped
from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.file_sets import Files, inside
from bayesgrade.authoring.packaging.contents import bundle_code
from bayesgrade.reports.gradescope import fallback
from bayesgrade.suite import write_suite

_SCRIPTS = ("setup.sh", "run_autograder")


def bundle_files(compiled: Compiled, solution: Files, libraries: Sequence[str] = ()) -> Files:
    """`libraries` are pinned requirements that the assignment adds to ours."""
    code, folder = compiled.assignment.code, shipped.PACKAGE / "gradescope"
    return {
        **{name: (folder / name).read_bytes() for name in _SCRIPTS},
        "requirements.txt": (folder / "requirements.txt").read_bytes() + _lines(libraries),
        "packages.txt": _lines(code.packages if code else []),
        "fallback.json": json.dumps(fallback()).encode(),
        "suite.json": write_suite(compiled.suite),
        **inside("solution", solution),
        **bundle_code(),
    }


def _lines(items: Iterable[str]) -> bytes:
    return "".join(f"{item}\n" for item in items).encode()
