"""Which variant each student gets, and how a variant is stored as changes to the first."""

import json
import zlib
from binascii import a2b_base64, b2a_base64
from collections.abc import Sequence
from copy import replace
lazy from hashlib import sha256

from bayesgrade.errors import UserError
from bayesgrade.suite import Suite, Variant
from bayesgrade.values import Json


def number_of(suite: Suite, email: str) -> int:
    """From 1. It does not depend on the title or the questions, so editing them keeps it."""
    assert suite.variants
    digest = sha256(f"{suite.variants.term} {address(email)}".encode(errors="replace")).digest()
    return int.from_bytes(digest, "big") % len(suite.variants.each) + 1


def address(typed: str) -> str:
    """
    >>> address(" Me @Uni.edu "), address("Ann Lee <Ann@uni.edu>")
    ('me@uni.edu', 'ann@uni.edu')
    """
    visible = "".join(each for each in typed if each.isprintable() and not each.isspace())
    return visible.casefold().rpartition("<")[2].removeprefix("mailto:").strip("\"'>,;.")


def checked_address(typed: str) -> str:
    name, _, domain = address(typed).partition("@")
    if not name or "." not in domain or "@" in domain:
        raise UserError(f"{typed.strip()!r} is not an email address, such as me@uni.edu")
    return address(typed)


def variant_suite(suite: Suite, number: int) -> Suite:
    count = len(suite.variants.each) if suite.variants else 0
    if not suite.variants or not 1 <= number <= count:
        there = f"they run from 1 to {count}" if count else "it was built without --variants"
        raise UserError(f"{suite.name} has no variant {number}: {there}")
    return suite_of(suite, suite.variants.each[number - 1])


def suite_of(suite: Suite, variant: Variant) -> Suite:
    """`variant` may be the usual version, unless release 0.1.0 built the suite: that stored no
    patches for it, so both are empty."""
    texts, shown = patched(public_side(suite), variant.public)
    *keys, regrades = patched(key_side(suite), variant.key)
    questions = tuple(
        replace(question, title=title, public=public, key=key, regrade=regrade)
        for question, (title, public), key, regrade in zip(
            suite.questions, shown, keys, regrades, strict=True
        )
    )
    wanted = replace(suite.wanted, texts=texts)
    return replace(suite, wanted=wanted, questions=questions, variants=None)


def public_side(suite: Suite) -> Json:
    """Everything that parameters can change, except the keys."""
    return [suite.wanted.texts, [[each.title, each.public] for each in suite.questions]]


def key_side(suite: Suite) -> Json:
    """The regrades come last, since the patches of release 0.1.0 count the keys from 0."""
    return [*(each.key for each in suite.questions), [each.regrade for each in suite.questions]]


def patch(before: Json, after: Json) -> str:
    """The changes from `before` to `after`, as text that is decoded only when it is needed.

    >>> patched({"a": [1, 2], "b": 3}, patch({"a": [1, 2], "b": 3}, {"a": [1, 5], "b": 3}))
    {'a': [1, 5], 'b': 3}
    """
    if before == after:
        return ""
    changes = json.dumps(_changes(before, after), separators=(",", ":"))
    return b2a_base64(zlib.compress(changes.encode()), newline=False).decode()


def patched(before: Json, patch: str) -> Json:
    return _changed(before, json.loads(zlib.decompress(a2b_base64(patch)))) if patch else before


def _changes(before: Json, after: Json) -> Json:
    """Either `[replacement]`, or the changes to each item by its position."""
    if isinstance(before, dict) and isinstance(after, dict) and list(before) == list(after):
        before, after = list(before.values()), list(after.values())
    if not (isinstance(before, list) and isinstance(after, list) and len(before) == len(after)):
        return [after]
    pairs = enumerate(zip(before, after, strict=True))
    return {at: _changes(old, new) for at, (old, new) in pairs if old != new}


def _changed(before: Json, changes: Json) -> Json:
    if isinstance(changes, list):
        return changes[0]
    old: Sequence[Json] = list(before.values()) if isinstance(before, dict) else before
    new = list(old)
    for at, change in changes.items():
        new[int(at)] = _changed(old[int(at)], change)
    return dict(zip(before, new, strict=True)) if isinstance(before, dict) else new
