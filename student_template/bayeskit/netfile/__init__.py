"""The list-and-table format of a network, which instructors and students both write."""

from bayeskit.netfile.reader import Reading, read_leniently, read_network
from bayeskit.netfile.variables import NetworkError, Variable
from bayeskit.netfile.writer import write_network

__all__ = ["NetworkError", "Reading", "Variable", "read_leniently", "read_network", "write_network"]
