"""Write an assignment's kit, Gradescope bundle, solution, handout and key."""

import argparse
from pathlib import Path

from bayesgrade.errors import UserError
from bayesgrade.lookup import locate_folder
from bayesgrade.wording import counted, listed
lazy from bayesgrade.authoring.auditing import uncaught
lazy from bayesgrade.authoring.packaging.building import build
lazy from bayesgrade.authoring.variants.draws import MOST_VARIANTS
lazy from bayesgrade.questions.kind import automatic_marks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", help="a shipped name or an assignment folder")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument(
        "--seed", type=int, metavar="N", help="draw fresh values of the parameters, for a new term"
    )
    parser.add_argument(
        "--variants", type=int, default=1, metavar="N", help="give each student one of N versions"
    )


def run(arguments: argparse.Namespace) -> None:
    output, count = arguments.output, arguments.variants
    if not 1 <= count <= MOST_VARIANTS:
        raise UserError(f"--variants must be from 1 to {MOST_VARIANTS}")
    built = build(locate_folder(arguments.assignment), output, arguments.seed, count)
    compiled = built.compiled
    suite = compiled.suite
    total = sum(question.marks for question in suite.questions)
    automatic = automatic_marks(suite.questions)
    print(
        f"Built {suite.title} ({counted(total, 'mark')}). "
        f"The model solution earns all {automatic:g} automatic marks."
    )
    print(f"  For students:    {output / 'student.zip'}")
    print(f"  For Gradescope:  {output / 'autograder.zip'} (set its points to {automatic:g})")
    print(f"  For staff only:  the rest of {output}")
    if count > 1:
        print(
            f"There are {count} variants. Hand out only student.zip. Each student gets a handout "
            "from it with\n  python check.py --email ADDRESS"
        )
    elif arguments.seed is not None and not suite.variants:
        print("The assignment has no [parameters], so --seed changed nothing.")
    if built.renumbered:
        print(
            "The variants differ from those of the last build here. If students already have that "
            "kit, this autograder.zip may mark them with the wrong numbers."
        )
    if missed := uncaught(compiled):
        print(f"No question catches these known mistakes: {listed(missed)}. See: bayesgrade audit")
