"""The files of Gradescope's autograder.zip."""

import json

from bayesgrade import shipped
from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.file_sets import Files, inside
from bayesgrade.authoring.packaging.contents import bundle_code
from bayesgrade.reports.gradescope import fallback
from bayesgrade.suite import write_suite

_SCRIPTS = ("setup.sh", "run_autograder", "requirements.txt")


def bundle_files(compiled: Compiled, solution: Files) -> Files:
    code = compiled.assignment.code
    return {
        **{name: (shipped.PACKAGE / "gradescope" / name).read_bytes() for name in _SCRIPTS},
        "packages.txt": "".join(f"{name}\n" for name in (code.packages if code else [])).encode(),
        "fallback.json": json.dumps(fallback()).encode(),
        "suite.json": write_suite(compiled.suite),
        **inside("solution", solution),
        **bundle_code(),
    }
