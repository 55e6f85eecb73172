"""Finding each wanted text: answers, networks and hand-written traces."""

import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from bayesgrade.intake import limits, names
from bayesgrade.intake.decoding import decode_text
from bayesgrade.intake.limits import MB, Unreadable
from bayesgrade.intake.submission import Text, Wanted
from bayeskit.suffixes import READERS, UNREAD
lazy from bayesgrade.intake.word import word_text
lazy from bayeskit.compression import Damaged, gunzip

NETWORK_SUFFIXES = tuple(READERS)
DOCUMENT_SUFFIXES = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".pages")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".heic", ".bmp", ".tiff")
PLAIN_SUFFIXES = ("", ".txt", ".text", ".md", ".log", ".out")
_SIGNATURES = {
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text (RTF)",
    b"PK\3\4": "a word processor's document",
    b"\xd0\xcf\x11\xe0": "a word processor's document",
}
# How well a path fits a wanted name, best first.
_EXACT, _RESPELLED, _COPY, _WITHIN, _BY_FORMAT = range(5)


class Found(NamedTuple):
    text: Text | None
    missing: str = ""
    notices: tuple[str, ...] = ()
    found_as: str | None = None
    """The path, if it is not the name that was asked for; empty if nothing stands for the text."""
    unread: bool = False
    """Whether there is no text although a file for it was handed in."""


def find_texts(
    files: Mapping[str, bytes], written: Mapping[str, bytes], wanted: Wanted
) -> dict[str, Found]:
    """`written`: what notebooks write, which is used for a file that is absent or unchanged."""
    fits: dict[str, list[tuple[tuple[int, ...], str, bytes]]] = {name: [] for name in wanted.texts}
    for from_notebook, source in enumerate((files, written)):
        for path, data in source.items():
            if fit := _fit(path, wanted):
                closeness, name = fit
                other_format = _format(path) != names.suffix_of(name)
                rank = closeness, other_format, names.depth(path), from_notebook
                fits[name].append((rank, path, data))
    return {name: _choose(name, sorted(fits[name]), wanted) for name in wanted.texts}


def _words(stem: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", stem.lower())


def _format(path: str) -> str:
    """The suffix, looking through what a gzipped or a twice-named network has after its own."""
    suffix = names.suffix_of(path)
    inner = names.suffix_of(path[: -len(suffix)]) if suffix in (".gz", ".txt") else ""
    return inner if inner in NETWORK_SUFFIXES else suffix


def _fit(path: str, wanted: Wanted) -> tuple[int, str] | None:
    """The wanted text that a file best stands for."""
    own, suffix = names.name_of(path), _format(path)
    if own in wanted.texts:
        return _EXACT, own
    if own in wanted.given or suffix in (".py", ".ipynb") or ".py." in own.lower():
        return None
    network = suffix in NETWORK_SUFFIXES or suffix in UNREAD
    readable = suffix in (*PLAIN_SUFFIXES, *DOCUMENT_SUFFIXES, *PICTURE_SUFFIXES)
    words = _words(own.rpartition(".")[0] or own)
    fits = []
    for name in wanted.texts:
        if not (
            readable or suffix == names.suffix_of(name) or (network and name in wanted.networks)
        ):
            continue
        asked = _words(names.stem_of(name))
        spellings = ("".join(asked), "".join(asked).removesuffix("s"))
        starts = [i for i in range(len(words)) if words[i : i + len(asked)] == asked]
        if "".join(_words(names.stem_of(path))) in spellings:
            fits.append((_RESPELLED, 0, name))
        elif "".join(_words(names.original_stem(path))) in spellings or (
            starts[:1] == [0] and "".join(_words(names.stem_of(path))[len(asked) :]).isdigit()
        ):
            fits.append((_COPY, -len(asked), name))
        elif starts:
            # The last name counts: `aria_answers.txt` holds answers.
            fits.append((_WITHIN, -starts[-1] - len(asked), name))
    if fits:
        return min(fits)[0], min(fits)[2]
    return (_BY_FORMAT, wanted.networks[0]) if network and len(wanted.networks) == 1 else None


def _choose(name: str, fits: list[tuple[tuple[int, ...], str, bytes]], wanted: Wanted) -> Found:
    template = wanted.texts[name].split()
    filled: list[tuple[tuple[int, ...], Text]] = []
    unread, outranked, blank = [], [], []
    size = 0
    for rank, path, data in fits:
        try:
            text = read_text(path, data, name)
        except Unreadable as cause:
            unread.append(f"{path} {cause}.")
            if not filled:
                outranked.append(unread[-1])
            continue
        size += len(text)
        if size > 2 * limits.MAX_TEXT_BYTES:
            unread.append(f"Too many large files look like {name}. Hand in just one.")
            break
        if rank[0] == _BY_FORMAT and _format(path) == ".xml" and not _is_xmlbif(text):
            continue  # A build file, such as pom.xml.
        if not text.strip():
            blank.append(f"{path} is empty.")
        elif text.split(maxsplit=len(template)) == template:
            blank.append(f"{path} is still the empty template. Fill it in and save it.")
        else:
            filled.append((rank[:2] if rank[0] > _RESPELLED else rank, Text(path, text)))
    if not filled:
        named = any(rank[0] == _EXACT for rank, _, _ in fits)
        why = " ".join([*unread[:2], *blank[:1]]) or f"No {name} was handed in."
        return Found(None, why, found_as=None if named else "", unread=bool(unread))

    best_rank, best = filled[0]
    own = names.name_of(best.path)
    formats = NETWORK_SUFFIXES if name in wanted.networks else ()
    right = own == name or (names.stem_of(own) == names.stem_of(name) and _format(own) in formats)
    found_as = None if right else best.path
    others = [(rank, text.path) for rank, text in filled if text.text.strip() != best.text.strip()]
    if tied := [path for rank, path in others if rank == best_rank]:
        why = (
            f"{names.listed([best.path, *tied])} could each be your {name}, and they differ, "
            f"so none was read. Hand in just one, named {name}."
        )
        return Found(None, why, found_as=found_as, unread=True)
    notices = [f"Read {best.path}" + ("." if own == name else f" as {name}.")]
    if best_rank[0] > _RESPELLED:
        notices += outranked[:2]
    if others:
        notices.append(f"Also handed in, but not read: {names.listed(p for _, p in others)}.")
    return Found(best, "", tuple(notices), found_as)


def _is_xmlbif(text: str) -> bool:
    return any(tag in text.lower() for tag in ("<bif", "<network"))


def read_text(path: str, data: bytes, name: str) -> str:
    """`name` is what the file should be saved as, if it cannot be read."""
    if names.suffix_of(path) == ".gz":
        data = _gunzip(data)
    suffix = _format(path)
    if suffix in UNREAD:
        raise Unreadable(UNREAD[suffix])
    if suffix == ".docx":
        return _as_typed(word_text(data))
    kinds = [kind for signature, kind in _SIGNATURES.items() if data.startswith(signature)]
    if suffix in DOCUMENT_SUFFIXES or suffix in PICTURE_SUFFIXES:
        kinds.append("a picture" if suffix in PICTURE_SUFFIXES else "a document")
    if kinds:
        raise Unreadable(
            f"is {kinds[0]}, which the marker cannot read. Save it as plain text, named {name}"
        )
    if len(data) > limits.MAX_TEXT_BYTES:
        raise Unreadable(f"is larger than {limits.MAX_TEXT_BYTES // MB} MB, so it was not read")
    return _as_typed(decode_text(data))


def _as_typed(text: str) -> str:
    """Text pasted from a handout or a web page has no-break spaces and detached accents."""
    if text.isascii():
        return text
    # A letter at a time, as normalising a long run of accents takes quadratic time.
    text = re.sub(r"\w[\u0300-\u036f]{1,3}", lambda m: unicodedata.normalize("NFC", m[0]), text)
    return text.replace("\xa0", " ")


def _gunzip(data: bytes) -> bytes:
    try:
        return gunzip(data, limits.MAX_TEXT_BYTES)
    except Damaged:
        raise Unreadable("is damaged, or is not gzipped. Hand it in uncompressed") from None
