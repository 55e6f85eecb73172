"""Show which known mistakes an assignment catches, and which it misses."""

import argparse
import json
from dataclasses import asdict
from itertools import groupby
from textwrap import fill

from bayesgrade.lookup import locate_folder
from bayesgrade.reports.terminal import print_text
lazy from bayesgrade.authoring import auditing
lazy from bayesgrade.authoring.auditing import Finding
lazy from bayesgrade.authoring.compiling import compile_assignment
lazy from bayesgrade.authoring.seeds import UNBUILT_SEED, read_seed
lazy from bayesgrade.questions.kind import automatic_marks
lazy from bayesgrade.reports.tables import text_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", help="a shipped name or an assignment folder")
    parser.add_argument("--json", action="store_true", help="print every finding as JSON")


def run(arguments: argparse.Namespace) -> None:
    folder = locate_folder(arguments.assignment)
    compiled = compile_assignment(folder, read_seed(folder) or UNBUILT_SEED)
    findings = [*auditing.code_findings(compiled), *auditing.answer_findings(compiled)]
    unnoticed = list(auditing.unnoticed_entries(compiled))
    if arguments.json:
        print_text(
            json.dumps({"mistakes": [asdict(each) for each in findings], "unnoticed": unnoticed})
        )
        return
    total = automatic_marks(compiled.suite.questions)
    print_text(f"{compiled.suite.title}: the marks that each known mistake would get\n")
    rows = [("Mistake", f"Marks of {total:g}", "Caught", "Named", "Caught by")]
    for mistake in dict.fromkeys(each.mistake for each in findings):
        rows.append(_row([each for each in findings if each.mistake == mistake], total))
    print_text("\n".join(text_table(rows)))
    if compiled.source.networks:
        verdict = "These rows" if unnoticed else "No row of a table"
        print_text(f"\n{verdict} could be off by {auditing.NUDGE} without losing a mark.")
    for file, entries in groupby(unnoticed, lambda entry: entry[0]):
        print_text(
            fill(f"  {file}: {'; '.join(row for _, row in entries)}", 100, subsequent_indent="    ")
        )


def _row(forms: list[Finding], total: float) -> tuple[str, str, str, str, str]:
    scores = sorted(round(total - sum(each.lost.values()), 1) for each in forms)
    catchers = list(dict.fromkeys(id for each in forms for id in each.lost))
    more = f" and {len(catchers) - 4} more" if len(catchers) > 4 else ""
    hinted = any(each.mistake in each.named for each in forms)
    return (
        forms[0].mistake,
        " to ".join(dict.fromkeys(f"{score:g}" for score in (scores[0], scores[-1]))),
        f"{sum(bool(each.lost) for each in forms)}/{len(forms)}",
        f"{sum(each.mistake in each.named for each in forms)}/{len(forms)}",
        ", ".join(catchers[:4]) + more or ("feedback only" if hinted else "MISSED"),
    )
