"""Write an assignment's kit, Gradescope bundle, solution, handout and key."""

import argparse
from pathlib import Path

from bayesgrade.suites import locate_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", help="a shipped name or an assignment folder")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")


def run(arguments: argparse.Namespace) -> None:
    from bayesgrade.authoring.auditing import uncaught
    from bayesgrade.authoring.building import build

    output = arguments.output
    compiled = build(locate_folder(arguments.assignment), output)
    suite = compiled.suite
    total = sum(question.marks for question in suite.questions)
    automatic = sum(question.marks for question in suite.questions if question.kind != "written")
    print(
        f"Built {suite.title} ({total:g} marks). "
        f"The model solution earns all {automatic:g} automatic marks."
    )
    print(f"  For students:    {output / 'student.zip'}")
    print(f"  For Gradescope:  {output / 'autograder.zip'} (set its points to {automatic:g})")
    print(f"  For staff alone: the rest of {output}")
    if missed := uncaught(compiled):
        print(
            f"No question catches these known mistakes: {', '.join(missed)}. See: bayesgrade audit"
        )
