"""Mark one submission, and print the staff view."""

import argparse
from pathlib import Path
lazy import json

from bayesgrade.lookup import load_suite, locate, secrets
from bayesgrade.sandbox.sandbox import Sandbox
lazy from bayesgrade.grading import grade_submission
lazy from bayesgrade.reports import gradescope, terminal
lazy from bayesgrade.reports.outline import outline
lazy from bayesgrade.reports.page import page


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", help="a shipped name, an assignment folder or autograder.zip")
    parser.add_argument("submission", type=Path, help="a file, a folder or a zip")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write Gradescope's results.json")
    parser.add_argument(
        "--html", type=Path, metavar="FILE", help="write the student's feedback page"
    )
    parser.add_argument("--full", action="store_true", help="print a long report in full")
    parser.add_argument(
        "--unconfined", action="store_true", help="run student code even if it cannot be confined"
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
        result = grade_submission(
            load_suite(location),
            arguments.submission,
            sandbox,
            emails=arguments.email,
            variant=arguments.variant,
            unconfined=arguments.unconfined,
        ).result
    if arguments.json:
        _write(arguments.json, json.dumps(gradescope.results(result), allow_nan=False, indent=1))
    if arguments.html:
        _write(arguments.html, page(outline(result, "student")))
    see_more = "" if arguments.full else "This is a summary. Add --full to see every detail."
    terminal.print_report(outline(result, "staff"), see_more)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
