"""List the shipped assignments."""

import argparse
import json

from bayesgrade import shipped
from bayesgrade.authoring.schema import read_assignment
from bayesgrade.reports.tables import text_table
from bayesgrade.reports.terminal import print_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print a list of objects")


def run(arguments: argparse.Namespace) -> None:
    titles = {
        name: read_assignment(shipped.ASSIGNMENTS / name)[0].title for name in shipped.names()
    }
    if arguments.json:
        print_text(json.dumps([{"name": name, "title": title} for name, title in titles.items()]))
        return
    print_text("\n".join(text_table(titles.items())))
