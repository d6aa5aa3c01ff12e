"""Hand-in times, from timestamp.txt or the LMS, and never from a file's date.

A time that could be read in two ways raises `ValueError` with its text.
"""

import re
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil.parser import parse

from classlib.lms import adapter
from classlib.lms.model import Listing
from classlib.roster.register import Register

_STAMP = re.compile(
    r"(?P<clock>[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9:.]{5,})\s*"
    r"(?:(?P<offset>[+-][0-9:]+|Z)|(?P<zone>[A-Za-z][\w/+-]*))?"
)


def read_timestamp(folder: Path, zone: ZoneInfo | None = None) -> datetime | None:
    """The time in the folder's timestamp.txt, if it has one."""
    path = folder / "timestamp.txt"
    text = path.read_text("utf-8-sig", errors="replace").strip() if path.is_file() else ""
    return parse_time(text, zone) if text else None


def parse_time(text: str, zone: ZoneInfo | None, local: bool = False) -> datetime:
    """Read a time. With no zone it is UTC, as for nbgrader, or if `local` the course's `zone`.

    An abbreviation such as CST means several zones, so it counts only if it is the course's.
    """
    if not (found := _STAMP.fullmatch(text)):
        raise ValueError(text[:80])
    try:
        moment = datetime.fromisoformat(found["clock"] + (found["offset"] or ""))
        if found["zone"] in (None, "UTC", "GMT"):
            usual = zone if local and zone and not found["zone"] else UTC
            return moment if moment.tzinfo else moment.replace(tzinfo=usual)
        if "/" in found["zone"]:
            return moment.replace(tzinfo=ZoneInfo(found["zone"]))
    except (ValueError, ZoneInfoNotFoundError) as error:
        raise ValueError(text) from error
    for fold in (0, 1):
        own = (there := moment.replace(tzinfo=zone, fold=fold)).tzname() or ""
        # The database knows some zones only by their offset, as +08 for SGT.
        if own == found["zone"] or (local and own.startswith(("+", "-"))):
            return there
    raise ValueError(text)


def listing(register: Register, student: str) -> Listing:
    """What the roster says of a student's hand-in."""
    roster, person = register.roster, register.people.get(student)
    return adapter(roster.kind).listing(roster, person) if roster and person else Listing()


def listed_time(register: Register, student: str) -> str:
    """The roster's hand-in time, in one spelling if it can be read, so that two can be compared."""
    text = listing(register, student).handed_in
    try:
        return read_listed_time(text).isoformat(" ", "minutes")
    except ValueError:
        return text


def read_listed_time(text: str) -> datetime:
    """Read a roster's time, which is in the unnamed zone of whoever downloaded it.

    >>> read_listed_time("Friday, 5 March 2027, 11:59 PM").isoformat()
    '2027-03-05T23:59:00'
    """
    # 05/03/2027 is two different days, and a date without its time or year is none.
    dated = re.search(r"[0-9]{4}-|[A-Za-z]{3}.*[0-9]{4}", text)
    try:
        if dated and re.search("[0-9]:[0-9]", text):
            return parse(text)
    except (ValueError, OverflowError) as error:
        raise ValueError(text) from error
    raise ValueError(text)
