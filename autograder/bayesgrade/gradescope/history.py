"""What submission_metadata.json says of this submission's time and of earlier ones."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from bayesgrade.course import Timing, days_late, quota_text
from bayesgrade.errors import MarkerFault
from bayesgrade.suite import Course
from bayesgrade.values import Json

_time = datetime.fromisoformat


@dataclass(frozen=True)
class Earlier:
    time: datetime
    fault: bool
    results: Json
    """None where Gradescope does not give them, as it need not for any but the latest."""


@dataclass(frozen=True)
class History:
    timing: Timing
    earlier: tuple[Earlier, ...] = ()
    """Oldest first."""

    @property
    def faults(self) -> list[str]:
        """Stored with each result, since the results that show a fault may not be given again."""
        return [each.time.isoformat() for each in self.earlier if each.fault]


def read_history(path: Path) -> History:
    try:
        metadata = json.loads(path.read_bytes())
        users = metadata.get("users") or []
        personal = [(user.get("assignment") or {}).get("due_date") for user in users]
        general = (metadata.get("assignment") or {}).get("due_date")
        dates = list(map(_time, filter(None, [date or general for date in personal or [None]])))
        names = [str(user[key]) for user in users for key in ("email", "sid") if user.get(key)]
        submitted = _time(metadata["created_at"])
        timing = Timing(submitted, max(dates, default=None), students=tuple(names))
        earlier = _earlier(metadata.get("previous_submissions") or [])
        return History(timing, tuple(each for each in earlier if each.time < submitted))
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise MarkerFault(
            f"the course rules need {path}, which is unreadable: {error!r}"
        ) from error


def kept_result(course: Course, history: History) -> Json:
    """The last result, with a notice, if a rule keeps this submission from being marked."""
    last = next((each for each in reversed(history.earlier) if not each.fault), None)
    if last is None or last.results is None:
        return None
    if course.no_late_work and days_late(course, history.timing):
        why = "This work is late, and late work is not accepted."
    elif course.quota and not _has_room(
        course, _counted(course, history), history.timing.submitted
    ):
        why = f"You have used your {quota_text(course)}."
    else:
        return None
    stored = last.results.get("extra_data") or {}
    output = stored.get("output_when_marked", last.results.get("output", ""))
    notice = f"{why} This submission was not marked, and your last result stands."
    return last.results | {
        "output": f"{notice}\n\n{output}",
        "extra_data": stored | {"output_when_marked": output},
    }


def _counted(course: Course, history: History) -> list[datetime]:
    """A submission that was turned away used up nothing."""
    counted: list[datetime] = []
    for each in history.earlier:
        if not each.fault and _has_room(course, counted, each.time):
            counted.append(each.time)
    return counted


def _has_room(course: Course, counted: list[datetime], now: datetime | None) -> bool:
    assert now is not None
    window = timedelta(hours=course.quota_hours) if course.quota_hours else timedelta.max
    return sum(now - time < window for time in counted) < course.quota


def _earlier(entries: list[Json]) -> list[Earlier]:
    extras = [(entry.get("results") or {}).get("extra_data") or {} for entry in entries]
    noted = {_time(time) for extra in extras for time in extra.get("faults") or []}
    earlier = []
    for entry, extra in zip(entries, extras, strict=True):
        time, score = _time(entry["submission_time"]), float(entry.get("score") or 0)
        results = {"score": score} | _present(entry["results"]) if entry.get("results") else None
        # A zero without its results may be the fallback that a failed run leaves.
        fault = entry.get("autograder_error") or extra.get("fault") or not (results or score)
        earlier.append(Earlier(time, bool(fault) or time in noted, results))
    return sorted(earlier, key=lambda each: each.time)


def _present(stored: Json) -> Json:
    """Gradescope gives back as null each key that a result did not have."""
    if isinstance(stored, dict):
        return {key: _present(item) for key, item in stored.items() if item is not None}
    return [_present(item) for item in stored] if isinstance(stored, list) else stored
