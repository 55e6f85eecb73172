"""The record of the numbers that students were given, which every later build uses."""

from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from hashlib import sha256
from pathlib import Path

import msgspec

from bayesgrade.authoring.parameters import Value, Values, written
from bayesgrade.authoring.seeds import RECORD
from bayesgrade.authoring.variants.identity import Identity
from bayesgrade.errors import UserError
from bayeskit.text.decoding import NotText, decode_text

FORMAT = 1

Row = dict[str, str]
"""The drawn value of each parameter, as it is written."""


class Record(msgspec.Struct, frozen=True, kw_only=True):
    format: int
    assignment: Identity | None
    term: int | None
    """The `--seed` option, which decides who gets which variant. None after a plain build."""
    redraws: int = 0
    usual: Row = {}
    """The usual values when the numbers were chosen."""
    variants: tuple[Row, ...] = ()
    """There are none if students have the usual numbers."""
    generated: tuple[dict[str, str], ...] = ()
    """For each variant, the digest of each data file that a script made for it."""


class _Versioned(msgspec.Struct):
    format: int


def read_record(folder: Path) -> Record | None:
    path = folder / RECORD
    try:
        text = decode_text(path.read_bytes())
        version = msgspec.json.decode(text, type=_Versioned).format
        if version > FORMAT:
            raise UserError(f"{path}: format {version} needs a newer bayesgrade")
        record = msgspec.json.decode(text, type=Record)
        if len({tuple(row) for row in record.variants}) > 1:
            raise msgspec.ValidationError("its variants have different parameters")
    except FileNotFoundError, NotADirectoryError:
        return None
    except (msgspec.DecodeError, NotText) as error:
        raise UserError(
            f"{path}: the record of the students' numbers is damaged ({error}). Restore it from a "
            "copy. Or delete it, and build into the folder that holds the last build."
        ) from None
    return record


def record_file(record: Record) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"


def as_row(values: Values) -> Row:
    return {name: written(value) for name, value in values.items()}


def digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: sha256(content).hexdigest()[:16] for name, content in files.items()}


def stamp(number: int, row: Row) -> str:
    """Its second half tells this variant from another term's, or an earlier build's."""
    listed = " ".join(f"{name}={value}" for name, value in sorted(row.items()))
    return f"{number}-{sha256(listed.encode()).hexdigest()[:4]}"


def current_names(record: Record, usual: Values) -> dict[str, str]:
    """What each drawn parameter is called now. One that is gone is left out.

    A parameter was renamed if just one new parameter has its usual value. An included one also
    changes its name when its folder does.
    """
    drawn, now = record.variants[0] if record.variants else {}, as_row(usual)
    names = {name: name for name in drawn if name in now}
    for old in [name for name in drawn if name not in now]:
        new = [name for name in now if name not in record.usual and name not in names.values()]
        found = [name for name in new if bare_name(name) == bare_name(old)]
        found = found or [name for name in new if now[name] == record.usual.get(old)]
        if len(found) == 1:
            names[old] = found[0]
    return names


def bare_name(name: str) -> str:
    """
    >>> bare_name("[aria]sick"), bare_name("sick")
    ('sick', 'sick')
    """
    return name.rpartition("]")[2]


def values_in(row: Row, names: dict[str, str], usual: Values) -> dict[str, Value]:
    """A parameter that the row lacks has its usual value, which is what those students saw."""
    values = dict(usual)
    for old, name in names.items():
        try:
            value = row[old] if isinstance(usual[name], str) else Decimal(row[old])
            if isinstance(value, Decimal) and not value.is_finite():
                raise InvalidOperation
        except InvalidOperation:
            raise UserError(f"{name} must be a number, but {row[old]!r} was recorded") from None
        values[name] = value
    return values
