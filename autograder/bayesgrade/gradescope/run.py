"""Marks the submission in Gradescope's folder or, while the image is built, the model solution."""

import json
import sys
from pathlib import Path

from bayesgrade.course import Timing
from bayesgrade.errors import MarkerFault, UserError
from bayesgrade.gradescope.history import History, kept_result, read_history
from bayesgrade.gradescope.submitters import read_emails
from bayesgrade.grading import grade_submission
from bayesgrade.intake.reading import read_submission
from bayesgrade.marking import mark, require_full_marks
from bayesgrade.reports import gradescope, terminal
from bayesgrade.reports.outline import outline
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.storage import write_atomically
from bayesgrade.suite import Course, Suite, read_suite
from bayesgrade.values import Json

_PRIVATE = ("source", "results", "submission", "submission_metadata.json")


def main(argv: list[str]) -> int:
    root = Path(argv[-1]).resolve()
    secrets = [root / name for name in _PRIVATE if (root / name).exists()]
    for path in secrets:
        path.chmod(0o700)
    sys.path.append(str(root / "source" / "private"))
    try:
        with Sandbox(secrets) as sandbox:
            suite = read_suite((root / "source" / "suite.json").read_bytes(), "suite.json")
            if suite.wanted.module and not (protections := sandbox.protections()).sealed:
                raise MarkerFault(f"refusing to run student code: {protections.reason}")
            if argv[0] == "--rehearse":
                solution = read_submission(root / "source" / "solution", suite.wanted)
                require_full_marks(mark(suite, solution, sandbox))
                print("The model solution earns full marks.")
                return 0
            stored = json.dumps(_results(root, suite, sandbox), allow_nan=False)
    except (MarkerFault, UserError) as error:
        print(f"bayesgrade: {error}", file=sys.stderr)
        return 1
    write_atomically(root / "results" / "results.json", stored.encode())
    return 0


def _results(root: Path, suite: Suite, sandbox: Sandbox) -> Json:
    course = suite.key.course if suite.key else Course()
    timed = course.no_late_work or course.late_per_day or course.quota
    history = read_history(root / "submission_metadata.json") if timed else History(Timing())
    results = kept_result(course, history)
    if results is None:
        emails = read_emails(root / "submission_metadata.json") if suite.variants else []
        result = grade_submission(
            suite, root / "submission", sandbox, emails=emails, timing=history.timing
        ).result
        terminal.print_report(outline(result, "staff"))
        results = gradescope.results(result)
    if history.faults:
        results["extra_data"]["faults"] = history.faults
    return results


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
