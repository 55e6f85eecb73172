"""What the commands `query`, `convert` and `draw` share."""

from collections.abc import Iterator
from contextlib import contextmanager

from bayesgrade.errors import UserError
from bayeskit.formats import load_network
from bayeskit.netfile import NetworkError
from bayeskit.network import Network
from bayeskit.text.expression import Event, ExpressionError, observed, plain, read_event, states_of
lazy from bayesref.engine import QueryError

NETWORK_HELP = "a .txt, .bif, .xml, .net, .dne or .xdsl file, which may be gzipped"


def open_network(path: str) -> Network:
    try:
        return load_network(path)
    except NetworkError as error:
        raise UserError(str(error)) from None


def read_given(texts: list[str], network: Network) -> Event:
    states = states_of(network)
    return observed(read_event(plain(", ".join(texts)), states), states)


@contextmanager
def questions_about(path: str) -> Iterator[None]:
    """Report a question that cannot be read, or has no answer, as a UserError."""
    try:
        yield
    except (ExpressionError, QueryError) as error:
        raise UserError(f"{path}: {error}") from None
