"""Draw a network as SVG, PNG or PDF, with bars for the posteriors."""

import argparse
from pathlib import Path

from bayesgrade.commands._network_arguments import (
    NETWORK_HELP,
    open_network,
    questions_about,
    read_given,
)
from bayesgrade.errors import UserError
from bayesgrade.reports.terminal import print_text
from bayeskit.text.expression import Query
lazy from bayesgrade.drawing import FORMATS, draw
lazy from bayesref.engine import TooLarge


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("network", help=NETWORK_HELP)
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help=".svg, .png or .pdf")
    parser.add_argument(
        "--given", action="append", default=[], metavar="EVIDENCE", help='such as "AH=1, M=1"'
    )
    parser.add_argument("--no-bars", action="store_true", help="draw only the names and the arcs")


def run(arguments: argparse.Namespace) -> None:
    output = Path(arguments.output)
    kind = output.suffix.lower()[1:]
    if kind not in FORMATS:
        raise UserError(f"{output}: the file name must end in .svg, .png or .pdf")
    network = open_network(arguments.network)
    with questions_about(arguments.network):
        evidence = Query({}, read_given(arguments.given, network)).evidence
        try:
            picture = draw(network, evidence, bars=not arguments.no_bars)
        except TooLarge as error:
            raise UserError(f"{arguments.network}: {error}. Draw it with --no-bars.") from None
    output.write_bytes(picture.render(kind))
    print_text(f"Wrote {output}")
