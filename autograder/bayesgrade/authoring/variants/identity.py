"""Tells whether two builds are of one assignment, which may have been edited, copied or moved."""

from hashlib import sha256

import msgspec

from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.seeds import is_shipped
from bayesgrade.questions.answers import FILE as ANSWERS
from bayesgrade.suite import Suite


class Identity(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    """That of its folder."""
    title: str
    contents: tuple[str, ...]
    """A hash of each question, of each file to hand in and, where known, of each variable."""
    shipped: bool = False
    place: str = ""
    """A hash of its folder's path, if that is known."""
    seed: str = ""
    """A hash of the secret seed, if that is in the assignment's folder."""


def identity_of(usual: Compiled, own_seed: int | None) -> Identity:
    folder, networks = usual.source.folder, usual.source.networks.values()
    variables = {_hash("variable", name) for each in networks for name in each.nodes}
    known = identity_in(usual.suite, own_seed)
    return msgspec.structs.replace(
        known,
        contents=tuple(sorted({*known.contents, *variables})),
        shipped=is_shipped(folder),
        place=_hash(folder.resolve()),
    )


def identity_in(suite: Suite, own_seed: int | None) -> Identity:
    """As much as a bundle can tell."""
    contents = {_hash(each.id, each.kind, each.title) for each in suite.questions}
    contents |= {_hash(name) for name in (*suite.wanted.texts, suite.wanted.module)}
    return Identity(
        name=suite.name,
        title=suite.title,
        contents=tuple(sorted(contents - {_hash(ANSWERS), _hash("")})),
        seed="" if own_seed is None else _hash("seed", own_seed),
    )


def same_assignment(old: Identity, new: Identity) -> bool:
    if old.shipped and new.shipped:
        return old.name == new.name
    before, now = set(old.contents), set(new.contents)
    shared = len(before & now) / max(len(before), len(now), 1)
    same_title = old.title == new.title
    same_place = old.place == new.place if old.place else old.name == new.name
    if old.seed and new.seed:
        if old.seed == new.seed:
            return same_place or same_title or shared > 0.25
        # Each `new` gives its own seed, so these are two assignments unless a seed was replaced.
        return same_place and same_title
    if same_title or same_place:
        return shared > 0.25 or (same_title and same_place) or old.place == new.place
    return shared > 0.7


def _hash(*parts: object) -> str:
    return sha256(" ".join(map(str, parts)).encode(errors="replace")).hexdigest()[:12]
