"""Write a network in another format, chosen by the extension."""

import argparse
import os

from bayesgrade.commands._network_arguments import NETWORK_HELP, open_network
from bayesgrade.errors import UserError
from bayesgrade.reports.terminal import print_text
from bayeskit.formats import save_network


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="IN", help=NETWORK_HELP)
    parser.add_argument("target", metavar="OUT", help="a .txt, .bif or .xml file; add .gz to gzip")


def run(arguments: argparse.Namespace) -> None:
    source, target = arguments.source, arguments.target
    network = open_network(source)
    if os.path.exists(target) and os.path.samefile(source, target):
        raise UserError(
            f"{target}: this is the input file. Choose another name, or its comments would be lost"
        )
    try:
        save_network(network, target)
    except ValueError as error:
        raise UserError(f"{target}: {error}") from None
    print_text(f"Wrote {target}")
