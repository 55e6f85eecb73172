"""Marks the submission in Gradescope's folder or, while the image is built, the model solution."""

import json
import sys
from pathlib import Path

from bayesgrade.errors import MarkerFault
from bayesgrade.intake.reading import read_submission
from bayesgrade.marking import mark, require_full_marks
from bayesgrade.reports import gradescope, terminal
from bayesgrade.reports.outline import outline
from bayesgrade.result import Result
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.storage import write_atomically
from bayesgrade.suite import read_suite

_PRIVATE = ("source", "results", "submission", "submission_metadata.json")


def main(argv: list[str]) -> int:
    root = Path(argv[-1]).resolve()
    try:
        if argv[0] == "--rehearse":
            require_full_marks(_marked(root, root / "source" / "solution"))
            print("The model solution earns full marks.")
            return 0
        result = _marked(root, root / "submission")
    except MarkerFault as error:
        print(f"bayesgrade: {error}", file=sys.stderr)
        return 1
    stored = json.dumps(gradescope.results(result), allow_nan=False)
    write_atomically(root / "results" / "results.json", stored.encode())
    terminal.print_report(outline(result, "staff"))
    return 0


def _marked(root: Path, work: Path) -> Result:
    secrets = [root / name for name in _PRIVATE if (root / name).exists()]
    for path in secrets:
        path.chmod(0o700)
    sys.path.append(str(root / "source" / "private"))
    with Sandbox(secrets) as sandbox:
        suite = read_suite((root / "source" / "suite.json").read_bytes(), "suite.json")
        submission = read_submission(work, suite.wanted)
        if suite.wanted.module and not (protections := sandbox.protections()).sealed:
            raise MarkerFault(f"refusing to run student code: {protections.reason}")
        return mark(suite, submission, sandbox)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
