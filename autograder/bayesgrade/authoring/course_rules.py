"""The `[rules]` table of assignment.toml. Every rule is off until it is set."""

from datetime import datetime
from typing import Annotated

import msgspec

from bayesgrade.authoring.source import Source
from bayesgrade.suite import Course

Percent = Annotated[float, msgspec.Meta(ge=0, le=100)]
Amount = Annotated[float, msgspec.Meta(ge=0, le=100_000)]


class RulesEntry(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    due: Annotated[datetime, msgspec.Meta(tz=True)] | None = None
    no_late_work: bool = False
    late_percent_per_day: Percent = 0
    late_percent_at_most: Percent = 100
    grace_minutes: Amount = 0
    extension_days: dict[str, Amount] = {}
    quota: Annotated[int, msgspec.Meta(ge=0)] = 0
    quota_hours: Amount = 0
    misnamed_costs: Amount = 0
    required_files: list[str] = []


def compile_rules(rules: RulesEntry | None, source: Source) -> Course:
    if rules is None:
        return Course()
    for setting, needs, cause in (
        ("late_percent_per_day", not rules.no_late_work, "cannot go with no_late_work"),
        ("quota_hours", rules.quota, "needs a quota"),
        ("required_files", rules.misnamed_costs, "needs misnamed_costs"),
    ):
        if getattr(rules, setting) and not needs:
            raise source.error("", f"{setting} {cause}", setting)
    return Course(
        due=rules.due.isoformat() if rules.due else "",
        no_late_work=rules.no_late_work,
        late_per_day=rules.late_percent_per_day / 100,
        late_at_most=rules.late_percent_at_most / 100,
        grace_minutes=rules.grace_minutes,
        extensions={who.strip().casefold(): days for who, days in rules.extension_days.items()},
        quota=rules.quota,
        quota_hours=rules.quota_hours,
        misnamed=rules.misnamed_costs,
        required=tuple(rules.required_files),
    )
