"""Release and due dates, the late policy and extensions, from the course's deadlines.toml."""

import math
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from classlib.errors import CourseError

FILE_NAME = "deadlines.toml"
_POLICY = {"percent_per_day": 100, "grace_minutes": math.inf, "zero_after_days": math.inf}
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Penalty:
    points: float
    note: str = ""


@dataclass(frozen=True)
class Deadline:
    """One assignment's due date and policy. Times are in `zone`."""

    zone: ZoneInfo
    due: datetime
    extensions: Mapping[str, datetime]
    percent_per_day: float
    grace_minutes: float = 0
    zero_after_days: float = math.inf

    def days_late(self, handed_in: datetime) -> int:
        """Days begun since the due time. A day ends at the same time on the clock."""
        due = self.due
        # "Due at 23:59" includes all of that minute.
        if not due.second:
            handed_in = handed_in.replace(second=0, microsecond=0)
        if (handed_in.astimezone(UTC) - due).total_seconds() <= 60 * self.grace_minutes:
            return 0
        return max(1, math.ceil((handed_in.astimezone(self.zone) - due) / _DAY))

    def penalty(self, handed_in: datetime, score: float, max_score: float) -> Penalty:
        """What comes off `score`, the total before any penalty. It never leaves less than 0."""
        if not (days := self.days_late(handed_in)):
            return Penalty(0)
        due = self.due
        late = (
            f"Handed in {handed_in.astimezone(self.zone):%d %b %Y %H:%M}, due {due:%d %b %Y %H:%M}"
            f" ({self.zone.key}): {days} {'day' if days == 1 else 'days'} late"
        )
        earned = max(score, 0)
        if days > self.zero_after_days:
            return Penalty(earned, f"{late}, past the last day that earns marks.")
        percent = min(100, days * self.percent_per_day)
        points = min(earned, round(max_score * percent / 100, 6))
        return Penalty(points, f"{late}, which costs {percent:g}% of the maximum.")


def read_deadline(root: Path, name: str, assignments: Collection[str]) -> Deadline | None:
    """The deadline of `name`, or None if the file does not give one. Checks the whole file."""
    return _read(root, assignments)[0].get(name)


def read_releases(root: Path, assignments: Collection[str]) -> dict[str, datetime]:
    """When students may first have each assignment that has a `release`. Checks the whole file."""
    return _read(root, assignments)[1]


def _read(
    root: Path, assignments: Collection[str]
) -> tuple[dict[str, Deadline], dict[str, datetime]]:
    path = root / FILE_NAME
    if not path.exists():
        return {}, {}
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        _refuse_unknown(settings, ["timezone", *_POLICY, *assignments], "")
        zone = _zone(settings.get("timezone"))
        deadlines, releases = {}, {}
        for name in filter(settings.__contains__, assignments):
            table = settings[name]
            if isinstance(table, dict) and "release" in table:
                what = f"release under [{name}]"
                releases[name] = _moment(table.pop("release"), zone, what, time.min)
                if not table:
                    continue
            deadlines[name] = _deadline(name, table, settings, zone)
            if name in releases and releases[name] > deadlines[name].due:
                raise ValueError(f"{name} is due before its release")
    except ValueError as error:
        raise CourseError(f"{path}: {error}. docs/lms.md has an example of the file.") from error
    return deadlines, releases


def _zone(name: object) -> ZoneInfo:
    # Abbreviations such as EST are zones too, but ones that ignore summer time.
    if isinstance(name, str) and ("/" in name or name == "UTC") and name in available_timezones():
        return ZoneInfo(name)
    found = "there is no time zone" if name is None else f"{name!r} is not a region's time zone"
    raise ValueError(f'{found}; start with a line such as timezone = "America/New_York"')


def _deadline(name: str, table: object, defaults: dict[str, Any], zone: ZoneInfo) -> Deadline:
    if not isinstance(table, dict) or "due" not in table:
        raise ValueError(
            f"{name} needs a line [{name}], then one such as due = 2027-03-05 23:59:00"
        )
    _refuse_unknown(table, ["release", "due", "extensions", *_POLICY], f" under [{name}]")
    policy = {key: value for key, value in (defaults | table).items() if key in _POLICY}
    for key, value in policy.items():
        if type(value) not in (int, float) or not 0 <= value <= _POLICY[key]:
            most = f" to {_POLICY[key]}" if math.isfinite(_POLICY[key]) else " up"
            raise ValueError(f"{key} is {value!r}, and must be a number from 0{most}")
    if "percent_per_day" not in policy:
        raise ValueError(f"{name} has no late policy; add a line such as percent_per_day = 10")
    due = _moment(table["due"], zone, f"due under [{name}]")
    granted = table.get("extensions", {})
    if not isinstance(granted, dict):
        raise ValueError(f"extensions go under a line [{name}.extensions], one student a line")
    extensions = {who: _moment(until, zone, f"{who}'s extension") for who, until in granted.items()}
    if early := [who for who, until in extensions.items() if until < due]:
        raise ValueError(f"{early[0]}'s extension ends before {name} is due")
    return Deadline(zone, due, extensions, **policy)


def _moment(value: object, zone: ZoneInfo, what: str, clock: time = time(23, 59)) -> datetime:
    if isinstance(value, dict):
        raise ValueError(f"{what}: put an id that holds a dot in double quotes")
    if isinstance(value, str):
        try:
            value = (date if len(value) == 10 else datetime).fromisoformat(value)
        except ValueError:
            value = repr(value)
    if isinstance(value, datetime):
        return value.astimezone(zone) if value.tzinfo else value.replace(tzinfo=zone)
    if isinstance(value, date):
        return datetime.combine(value, clock, zone)
    raise ValueError(f"{what} is {value}; write the year first, as in 2027-03-05 23:59:00")


def _refuse_unknown(table: dict[str, Any], known: list[str], where: str) -> None:
    if unknown := [key for key in table if key not in known]:
        raise ValueError(f"{unknown[0]!r}{where} is none of: {', '.join(known)}")
