"""Gradescope's export: a folder for each submission, and a YAML file that says whose it is."""

import re
from collections.abc import Iterator
from datetime import datetime

import yaml

from bayesgrade.classroom.lms.download import Download, Tree, flattened
from bayesgrade.classroom.lms.people import Attempt, HandIn, Person
from bayesgrade.errors import UserError
from bayesgrade.intake.decoding import decode_text
from bayesgrade.intake.limits import Unreadable
from bayesgrade.values import Json

# A base loader keeps every scalar as text, where another would read the id 0123 as octal.
_LOADER = yaml.CBaseLoader
_DUMPER = yaml.CDumper
_TIME = re.compile(r"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(?:\.\d+)? ?(?:Z|([-+]\d\d):?(\d\d))")


def read_export(download: Download, tree: Tree, metadata: str) -> tuple[list[HandIn], list[str]]:
    """The hand-ins, and the files that belong to none."""
    origin = download.path / metadata
    try:
        text = decode_text(download.read(flattened(metadata, tree[metadata]))[metadata])
        records = yaml.load(yaml.emit(_without_results(text), Dumper=_DUMPER), _LOADER)
        hand_ins = [_hand_in(name, record, tree) for name, record in records.items()]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(f"{origin}:{line}: {error.problem}. Export the submissions again") from None
    except (yaml.YAMLError, Unreadable, AttributeError, KeyError, TypeError, ValueError) as error:
        raise UserError(
            f"{origin}: this is not in Gradescope's format ({error}). Export it again"
        ) from None
    unlisted = [name for name in sorted(tree) if name not in records and name != metadata]
    folders = [name for name in unlisted if isinstance(tree[name], dict)]
    hand_ins += [HandIn(name, (Attempt(flattened(name, tree[name])),), ()) for name in folders]
    return hand_ins, [name for name in unlisted if name not in folders]


def _without_results(text: str) -> Iterator[yaml.Event]:
    """The results of every attempt are nearly all of the file, and would fill the memory."""
    events = yaml.parse(text, _LOADER)
    for event in events:
        if not (isinstance(event, yaml.ScalarEvent) and event.value in (":results", ":history")):
            yield event
            continue
        depth = 0
        for skipped in events:
            depth += isinstance(skipped, yaml.CollectionStartEvent)
            depth -= isinstance(skipped, yaml.CollectionEndEvent)
            if not depth:
                break


def _hand_in(name: str, record: Json, tree: Tree) -> HandIn:
    people = [
        Person(_text(each, "name"), _text(each, "email"), _text(each, "sid"))
        for each in record.get(":submitters") or record.get("submitters") or ()
    ]
    attempts: tuple[Attempt, ...] = ()
    if name in tree:
        attempts = (Attempt(flattened(name, tree[name]), _time(_text(record, "created_at"))),)
    return HandIn(name, attempts, tuple(person for person in people if person.label))


def _text(record: Json, field: str) -> str:
    text: str = record.get(f":{field}", record.get(field, "")).strip()
    return "" if text in ("~", "null") else text


def _time(text: str) -> datetime | None:
    if not text:
        return None
    if not (found := _TIME.fullmatch(text)):
        raise ValueError(f"{text} is not a time with its zone")
    date, time, hours, minutes = found.groups()
    return datetime.fromisoformat(f"{date}T{time}{hours or '+00'}:{minutes or '00'}")
