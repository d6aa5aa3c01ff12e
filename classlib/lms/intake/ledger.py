"""What intake remembers about an assignment, under grades/NAME/."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from classlib.errors import CourseError
from classlib.files import write_whole
from classlib.lms.intake.filenames import Owner
from classlib.roster.roster import Roster, read_roster

LEDGER = "intake.json"
ROSTER = "roster.csv"
EARLIER = "earlier"


@dataclass
class Entry:
    """One student's hand-ins. `owner` is their identity in the LMS, once one has named them."""

    owner: Owner
    digests: list[str] = field(default_factory=list)  # of every version, the current one last
    through_lms: bool = False  # whether the current version came in the LMS's download
    late: bool = False
    attachment: int = 0
    return_as: dict[str, str] = field(default_factory=dict)  # by name in the student's folder
    moodle_time: str = ""
    moodle_time_is_old: bool = False  # the files are newer than the worksheet


@dataclass
class Unplaced:
    reason: str
    digest: str
    candidates: list[str] = field(default_factory=list)  # their ids on the roster


@dataclass
class Ledger:
    entries: dict[str, Entry] = field(default_factory=dict)
    unplaced: dict[str, Unplaced] = field(default_factory=dict)  # by path under unplaced/


def read_ledger(grades: Path) -> Ledger:
    path = grades / LEDGER
    if not path.exists():
        return Ledger()
    try:
        saved = json.loads(path.read_bytes())
        return Ledger(
            {k: Entry(**v | {"owner": Owner(**v["owner"])}) for k, v in saved["entries"].items()},
            {k: Unplaced(**v) for k, v in saved["unplaced"].items()},
        )
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{path} is damaged. Delete it, and grade again with --from.") from error


def write_ledger(grades: Path, ledger: Ledger) -> None:
    write_whole(grades / LEDGER, json.dumps(asdict(ledger)))


def remembered_roster(grades: Path) -> Roster | None:
    return read_roster(grades / ROSTER) if (grades / ROSTER).exists() else None


def remember_roster(grades: Path, roster: Roster) -> None:
    write_whole(grades / ROSTER, roster.path.read_bytes())
