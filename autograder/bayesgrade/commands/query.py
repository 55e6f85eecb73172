"""Ask a network for a probability, an independence or the best decision.

QUESTION is a probability, such as "P(AS | AH=1, M=1)" or "P(A=1, B=0)", or a statement such as
"B indep W given A". Without one, a Bayesian network gives every marginal and the probability of
the evidence, and a decision network gives the best decisions.
"""

import argparse
import io
import json
import re
import sys
from contextlib import redirect_stdout

from bayesgrade.commands._network_arguments import (
    NETWORK_HELP,
    open_network,
    questions_about,
    read_given,
)
from bayesgrade.errors import UserError
from bayesgrade.reports.terminal import print_text
from bayeskit.text.expression import Query, read_name, read_query, states_of
lazy from bayesgrade.commands import _query_output
lazy from bayesgrade.questions.answers import Unreadable
lazy from bayesgrade.questions.answers.claims import read_claim

_PROBABILITY = re.compile(r"\W*(?:p|pr|prob|probability)\s*[(\[{](?!.*=\s*pr?\s*\()", re.I | re.S)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("network", help=NETWORK_HELP)
    add("question", nargs="?", metavar="QUESTION")
    add("--given", action="append", default=[], metavar="EVIDENCE", help='such as "AH=1, M=1"')
    add("--trace", action="store_true", help="print each step of variable elimination")
    add("--order", metavar="A,B", help="the trace's elimination order; by default alphabetical")
    add("--marginals", action="store_true", help="give the marginals of a decision network")
    add(
        "--information",
        action="append",
        metavar="A,B",
        help="give the value of learning these together; by default, of each variable alone",
    )
    add("--before", metavar="DECISION", help="learn them before this; by default the first")
    add("--json", action="store_true", help="print JSON, and any trace on standard error")


def run(arguments: argparse.Namespace) -> None:
    network, question = open_network(arguments.network), arguments.question
    states = states_of(network)
    tracing = arguments.trace or arguments.order is not None
    informing = bool(arguments.information or arguments.before)
    if tracing and not (question and _PROBABILITY.match(question)):
        raise UserError('--trace and --order need a question such as "P(A | B=1)"')
    if bool(question) + arguments.marginals + informing > 1:
        raise UserError("ask one thing at a time: a question, --marginals or --information")

    def names(text: str) -> list[str]:
        return [read_name(word.strip(), states) for word in text.split(",") if word.strip()]

    with questions_about(arguments.network):
        given = Query({}, read_given(arguments.given, network))
        if question and _PROBABILITY.match(question):
            query = _query_output.joined(read_query(question, states), given)
            answer = _query_output.probabilities(network, query)
            if tracing:
                order = None if arguments.order is None else names(arguments.order)
                with redirect_stdout(io.StringIO()) as trace:
                    _query_output.print_trace(network, query, order)
                steps = trace.getvalue().removesuffix("\n")
                print_text(steps, sys.stderr if arguments.json else sys.stdout)
        elif question:
            if arguments.given:
                raise UserError('put what is given in the statement: "A indep B given C"')
            try:
                answer = _query_output.verdict(network, read_claim(question, states))
            except Unreadable as error:
                advice = 'A probability is written "P(X | Y=value)".'
                if _query_output.has_utility(network):
                    advice += " For decisions and the value of information, leave out the question."
                raise UserError(
                    f"{arguments.network}: {str(error).rstrip('.')}. {advice}"
                ) from None
        elif informing or (_query_output.has_utility(network) and not arguments.marginals):
            groups = arguments.information and [names(text) for text in arguments.information]
            before = arguments.before and read_name(arguments.before, states)
            answer = _query_output.decisions(network, given.evidence, groups, before)
        else:
            answer = _query_output.marginals(network, given)
    print_text(json.dumps(answer.data) if arguments.json else answer.text)
