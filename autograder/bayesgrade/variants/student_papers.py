"""A kit with variants: from a student's email address to their handout and templates."""

import json
from collections.abc import Iterator
from pathlib import Path

from bayesgrade.errors import UserError
from bayesgrade.suite import Suite
from bayesgrade.variants.patches import checked_address, number_of, patch, patched
from bayesgrade.wording import listed

EMAIL = "_selftest/email.txt"
PAPERS = "_selftest/variants.json"
FORMAT = 1
HOW = (
    "Each student has different numbers. To get your handout and the files to fill in, run "
    "`python check.py --email ADDRESS` in the kit's folder, with the address of your Gradescope "
    "account."
)


class Packer:
    """Keeps the files of each variant as changes to the lines of the first."""

    def __init__(self) -> None:
        self._first: dict[str, list[str]] = {}
        self._patches: list[str] = []

    def add(self, files: dict[str, bytes]) -> None:
        lined = {name: content.decode("latin-1").split("\n") for name, content in files.items()}
        self._first = self._first or lined
        self._patches.append(patch(self._first, lined))

    def packed(self) -> bytes:
        data = {"format": FORMAT, "first": self._first, "patches": self._patches}
        return json.dumps(data).encode()


def unpack(stored: bytes, start: int = 0) -> Iterator[dict[str, bytes]]:
    """One variant at a time, since thousands of handouts would fill a laptop's memory."""
    data = json.loads(stored)
    for each in data["patches"][start:]:
        files = patched(data["first"], each)
        yield {name: "\n".join(lines).encode("latin-1") for name, lines in files.items()}


def enrolled(kit: Path, suite: Suite) -> int:
    """The number of this student's variant."""
    assert suite.variants
    if len(suite.variants.each) == 1:
        return 1
    if not (kit / EMAIL).is_file():
        raise UserError(f"this kit does not know who you are yet. {HOW}")
    return number_of(suite, (kit / EMAIL).read_text(encoding="utf-8"))


def enrol(kit: Path, suite: Suite, typed: str) -> str:
    """Save the address and write its variant's files. The student's own work is kept."""
    if not suite.variants or len(suite.variants.each) == 1:
        return "Everyone has the same numbers in this assignment, so it needs no email address."
    email = checked_address(typed)
    number, papers = number_of(suite, email), (kit / PAPERS).read_bytes()
    changed = not (kit / EMAIL).is_file() or enrolled(kit, suite) != number
    written, kept = [], []
    for name, content in next(unpack(papers, number - 1)).items():
        path = kit / name
        found = path.read_bytes() if path.exists() else None
        if (
            found in (None, content)
            or name.startswith("handout")
            or any(found == each.get(name) for each in unpack(papers))
        ):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            written.append(name)
        else:
            kept.append(name)
    (kit / EMAIL).write_text(email, encoding="utf-8")
    lines = [f"{email} has variant {number}. Wrote {listed(written)}."]
    if kept:
        advice = " Check its numbers against the new handout." if changed else ""
        lines.append(f"Kept your work in {listed(kept)}.{advice}")
    lines.append(
        "Open handout.html. Hand in from the Gradescope account with exactly this address."
    )
    return "\n".join(lines)
