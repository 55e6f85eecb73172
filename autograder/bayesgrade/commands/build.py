"""Write an assignment's kit, Gradescope bundle, solution, handout and key."""

import argparse
from pathlib import Path

from bayesgrade.errors import UserError
from bayesgrade.lookup import locate_folder
from bayesgrade.wording import counted, listed
lazy from bayesgrade.authoring.auditing import uncaught
lazy from bayesgrade.authoring.packaging.building import build
lazy from bayesgrade.authoring.variants.draws import MOST_VARIANTS
lazy from bayesgrade.authoring.variants.planning import Request
lazy from bayesgrade.questions.kind import automatic_marks
lazy from bayesgrade.reports.terminal import print_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", help="a shipped name or an assignment folder")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument(
        "--usual", action="store_true", help="use the numbers as written, even if they are public"
    )
    parser.add_argument(
        "--seed", type=int, metavar="N", help="draw every parameter, for the term that N names"
    )
    parser.add_argument(
        "--variants", type=int, metavar="N", help="give each student one of N versions"
    )
    parser.add_argument(
        "--redraw", action="store_true", help="replace the numbers that an earlier build recorded"
    )


def run(arguments: argparse.Namespace) -> None:
    output = arguments.output
    request = Request(arguments.seed, arguments.variants, arguments.usual, arguments.redraw)
    if request.count is not None and not 1 <= request.count <= MOST_VARIANTS:
        raise UserError(f"--variants must be from 1 to {MOST_VARIANTS}")
    if request.usual and request.asks_for_draws:
        raise UserError("--usual draws no numbers, so it cannot go with --seed or --variants")
    built = build(locate_folder(arguments.assignment), output, request)
    compiled, count = built.compiled, len(built.record.variants)
    suite = compiled.suite
    total = sum(question.marks for question in suite.questions)
    automatic = automatic_marks(suite.questions)
    lines = [
        f"Built {suite.title} ({counted(total, 'mark')}). "
        f"The model solution earns all {automatic:g} automatic marks.",
        f"  For students:    {output / 'student.zip'}",
        f"  For Gradescope:  {output / 'autograder.zip'} (set its points to {automatic:g})",
        f"  For staff only:  the rest of {output}",
        *built.notices,
    ]
    if count > 1:
        lines.append(
            f"There are {count} variants. Hand out only student.zip. Each student gets a handout "
            "from it with\n  python check.py --email ADDRESS"
        )
    elif request.term is not None and not count:
        parameters = compiled.assignment.parameters
        why = "The last build's numbers stay" if parameters else "There are no [parameters]"
        lines.append(f"{why}, so --seed changed nothing.")
    if missed := uncaught(compiled):
        lines.append(
            f"No question catches these known mistakes: {listed(missed)}. See: bayesgrade audit"
        )
    print_text("\n".join(lines))
