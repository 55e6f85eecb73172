"""Mark one submission, and print the staff view."""

import argparse
from pathlib import Path
lazy import json

from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.suites import load_suite, locate, secrets
lazy from bayesgrade.course import Timing, with_deductions
lazy from bayesgrade.marking import mark
lazy from bayesgrade.reports import gradescope, terminal
lazy from bayesgrade.reports.outline import outline
lazy from bayesgrade.reports.page import page
lazy from bayesgrade.sitting import sit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", help="a shipped name, an assignment folder or autograder.zip")
    parser.add_argument("submission", type=Path, help="a file, a folder or a zip")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write Gradescope's results.json")
    parser.add_argument(
        "--html", type=Path, metavar="FILE", help="write the student's feedback page"
    )
    whose = parser.add_mutually_exclusive_group()
    whose.add_argument(
        "--email",
        action="append",
        default=[],
        metavar="ADDRESS",
        help="mark with this student's variant; repeat it for a group",
    )
    whose.add_argument("--variant", type=int, metavar="N", help="mark with this variant")


def run(arguments: argparse.Namespace) -> None:
    location = locate(arguments.assignment)
    with Sandbox(secrets(location)) as sandbox:
        sitting = sit(
            load_suite(location), arguments.submission, sandbox, arguments.email, arguments.variant
        )
        suite, submission = sitting.suite, sitting.submission
        result = sitting.explained(mark(suite, submission, sandbox))
    if suite.key and suite.key.course.misnamed:
        result = with_deductions(result, suite, submission, Timing())
    if arguments.json:
        _write(arguments.json, json.dumps(gradescope.results(result), allow_nan=False, indent=1))
    if arguments.html:
        _write(arguments.html, page(outline(result, "student")))
    terminal.print_report(outline(result, "staff"))


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
