"""Who handed in what, as the download and the roster each say it."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime, timedelta

from bayesgrade.classroom.lms.download import Stored


@dataclass(frozen=True, slots=True)
class Person:
    """Whatever is known of one student. Every id is text."""

    name: str = ""
    email: str = ""
    number: str = ""
    username: str = ""
    lms_id: str = ""
    """Canvas's or Moodle's own id, which is in both its download and its gradebook."""
    group: str = ""
    late: bool = False
    overdue: timedelta = timedelta()
    """How late, where Moodle's worksheet says."""

    def ids(self) -> dict[str, str]:
        """Those that are known, by kind, as they are compared."""
        kinds = ("lms_id", "email", "number", "username")
        return {kind: plain_id(getattr(self, kind)) for kind in kinds if getattr(self, kind)}

    @property
    def label(self) -> str:
        return self.email or self.username or self.number or self.name or self.lms_id


@dataclass(frozen=True, slots=True)
class Attempt:
    files: dict[str, Stored]
    submitted: datetime | None = None
    late: bool = False


@dataclass(frozen=True, slots=True)
class HandIn:
    """The work of one student or group."""

    label: str
    attempts: tuple[Attempt, ...]
    """Oldest first."""
    people: tuple[Person, ...]
    """Empty if the download does not say whose it is."""


def plain_id(text: str) -> str:
    """Brightspace puts a # before an id, and a spreadsheet drops its leading zeros."""
    text = unicodedata.normalize("NFC", text).strip().lstrip("#").casefold()
    return (text.lstrip("0") or "0") if text.isdecimal() else text


def words(name: str) -> tuple[str, ...]:
    """A name without its order, case, accents or punctuation."""
    return tuple(sorted(_spoken(name)))


def run_together(name: str) -> set[str]:
    """As Canvas and many a folder spell it, from either end: `okoyemira` and `miraokoye`."""
    parts = _spoken(name)
    return {"".join(parts[at:] + parts[:at]) for at in range(len(parts))}


def may_be_same(listed: str, given: str) -> bool:
    """False only if both names are known, and the given one has no part of the listed one."""
    parts, letters = _spoken(listed), "".join(_spoken(given))
    telling = [part for part in parts if len(part) > 2] or parts
    return not (telling and letters) or any(part in letters for part in telling)


def _spoken(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    bare = "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’")
    return re.findall(r"[^\W_]+", bare)
