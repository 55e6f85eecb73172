"""The network files of other tools: BIF, XMLBIF, Hugin, Netica and GeNIe.

Each reader has `read(text, titles)`, and puts into `titles` what the tool shows for each variable.
"""

import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache
from importlib import import_module
from types import ModuleType
lazy import gzip

from bayeskit.netfile import NetworkError, read_network, write_network
from bayeskit.netfile.blocks import Fault
from bayeskit.network import Network
from bayeskit.suffixes import READERS, UNREAD
from bayeskit.text.decoding import NotText, decode_text
from bayeskit.text.names import find_name
lazy from bayeskit.compression import Damaged, gunzip

__all__ = ["READERS", "load_network", "parse_network", "save_network", "suffix_of"]

LONGEST_FILE = 64_000_000


def parse_network(text: str, origin: str, expected: Collection[str] = ()) -> Network:
    """Read the text of the file called `origin`, in the format that its extension names.

    Some tools show a title for each variable in place of its name. A title that is one of the
    `expected` names becomes the variable's name.

    >>> bif = "variable A { type discrete [2] { a, b }; } probability (A) { table 0.2, 0.8; }"
    >>> parse_network(bif, "tiny.bif").nodes["A"].table
    (0.2, 0.8)
    """
    suffix = suffix_of(origin)
    try:
        if suffix in UNREAD:
            raise Fault(1, f"this file {UNREAD[suffix]}.")
        if "\0" in text:
            raise Fault(1, "this is not plain text. Save it as text, in UTF-8.")
        if suffix not in READERS:
            return read_network(text, origin)
        if len(text) > LONGEST_FILE:
            raise Fault(1, f"the file is longer than {LONGEST_FILE:,} characters.")
        titles: dict[str, str] = {}
        network: Network = _module(suffix).read(text, titles)
    except Fault as fault:
        raise NetworkError(origin, fault.line, fault.cause) from None
    return _titled(network, titles, expected)


def _titled(network: Network, titles: Mapping[str, str], expected: Collection[str]) -> Network:
    lacking = [name for name in expected if name not in network.nodes]
    names = {
        name: found
        for name, title in titles.items()
        if find_name(name, expected) is None and (found := find_name(title, lacking))
    }
    if not names or len(set(names.values())) < len(names):
        return network
    nodes = (
        replace(
            node, name=names.get(name, name), parents=tuple(names.get(p, p) for p in node.parents)
        )
        for name, node in network.nodes.items()
    )
    return Network({node.name: node for node in nodes})


def load_network(path: str | os.PathLike[str]) -> Network:
    """Read a network file of any known format, gzipped or not."""
    origin = os.fspath(path)
    with open(path, "rb", buffering=0) as file:
        data = b""
        while len(data) <= LONGEST_FILE and (more := file.read(max(len(data), 2**16))):
            data += more
    if data[:2] == b"\x1f\x8b":
        try:
            data = gunzip(data, LONGEST_FILE)
        except Damaged as error:
            raise NetworkError(origin, 1, f"the gzip data is damaged: {error}.") from None
    if len(data) > LONGEST_FILE:
        raise NetworkError(origin, 1, f"the file has more than {LONGEST_FILE:,} bytes.")
    try:
        # The message for a format that is not read says more than "this is not plain text".
        text = "" if suffix_of(origin) in UNREAD else decode_text(data)
    except NotText as error:
        raise NetworkError(origin, 1, f"this file {error}.") from None
    return parse_network(text, origin)


def save_network(network: Network, path: str | os.PathLike[str]) -> None:
    """Write BIF, XMLBIF or our own text format, as the extension says; gzipped after `.gz`.

    Raises `ValueError`, and writes nothing, if that format cannot hold the network.
    """
    name = os.fspath(path)
    suffix = suffix_of(name)
    if READERS.get(suffix) in ("bif", "xmlbif"):
        text = _module(suffix).write(network)
    elif suffix in READERS or suffix in UNREAD:
        raise ValueError(f"{suffix} files cannot be written. Choose .bif, .xml or .txt.")
    else:
        text = write_network(network)
    data = text.encode()
    if name.lower().endswith(".gz"):
        data = gzip.compress(data, compresslevel=6, mtime=0)
    with open(path, "wb") as file:
        file.write(data)


def suffix_of(name: str) -> str:
    """The extension that names the format: `.bif` for `Asia.BIF.gz`."""
    return os.path.splitext(name.lower().removesuffix(".gz"))[1]


@cache
def _module(suffix: str) -> ModuleType:
    return import_module(f"bayeskit.formats.{READERS[suffix]}")
