"""variants.csv. In a build folder of release 0.1.0, it and the bundle are the only record."""

import csv
import io
import zipfile
import zlib
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from bayesgrade.authoring.seeds import SEED
from bayesgrade.authoring.variants.identity import identity_in
from bayesgrade.authoring.variants.record import FORMAT, Record, Row, stamp
from bayesgrade.errors import UserError
from bayesgrade.selftest import SUITE
from bayesgrade.suite import Suite, read_suite
from bayeskit.text.decoding import NotText, decode_text

ROSTER = "variants.csv"


def roster(rows: Sequence[Row]) -> bytes:
    """A row of values for each variant, for staff."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(["variant", *rows[0]])
    writer.writerows([number, *row.values()] for number, row in enumerate(rows, 1))
    return buffer.getvalue().encode()


def recovered(output: Path, listed: Collection[str], term: int | None) -> Record | None:
    """The numbers of a build that has no record. `listed` are the files that it wrote.

    `term` is used only if the build's suite is gone.
    """
    suite, path = _suite_in(output), output / ROSTER
    if not suite and not listed:
        return None
    own_seed = suite.key.seed if suite and suite.key and SEED not in listed else None
    identity = identity_in(suite, own_seed) if suite else None
    variants = suite.variants if suite else None
    if not variants and (suite or ROSTER not in listed):
        return Record(format=FORMAT, assignment=identity, term=None)
    rows = _rows(path)
    stamps = [stamp(number, row) for number, row in enumerate(rows, 1)]
    if not rows or (variants and stamps != [each.stamp for each in variants.each]):
        raise UserError(
            f"{path}: this file holds the students' numbers, but it is missing or has changed "
            "since the last build. Restore it. For other numbers, choose another folder."
        )
    if not variants and term is None and len(rows) > 1:
        raise UserError(
            f"{output}: autograder.zip is missing, so it is not known who has which variant. "
            "Give the --seed of the last build (--seed 0 if it had none)."
        )
    term = variants.term if variants else term
    return Record(format=FORMAT, assignment=identity, term=term, variants=rows)


def _rows(path: Path) -> tuple[Row, ...]:
    try:
        header, *lines = filter(None, csv.reader(io.StringIO(decode_text(path.read_bytes()))))
        return tuple(dict(zip(header[1:], line[1:], strict=True)) for line in lines)
    except FileNotFoundError, NotText, ValueError, csv.Error:
        return ()


def _suite_in(output: Path) -> Suite | None:
    for name, member in (("autograder.zip", "suite.json"), ("student.zip", SUITE)):
        with (
            suppress(FileNotFoundError, NotADirectoryError),
            suppress(zipfile.BadZipFile, zlib.error, KeyError),
            zipfile.ZipFile(output / name) as archive,
        ):
            return read_suite(archive.read(member), str(output / name))
    kit = output / "student" / SUITE
    return read_suite(kit.read_bytes(), str(kit)) if kit.is_file() else None
