"""Make a hand-in a student's submission, and keep whatever it replaces."""

import shutil
from itertools import count
from pathlib import Path
from typing import Literal

from classlib.assignment.course import Course
from classlib.files import digest_files, place_files, regular_files
from classlib.lms.intake.download import HandIn
from classlib.lms.intake.ledger import EARLIER, Entry
from classlib.roster.times import read_timestamp

Outcome = Literal["new", "replaced", "unchanged", "older"]


def place(
    course: Course, name: str, student: str, hand_in: HandIn, entry: Entry, chosen: bool
) -> Outcome:
    """A later submission that is already there stays, unless the TF has `chosen` this one."""
    folder, grades = course.submitted(name, student), course.grades(name)
    exists = folder.exists()
    if exists and entry.digests[-1:] == [hand_in.digest]:
        return "unchanged"  # and whatever the TF has mended or added in the folder stays
    if exists and digest_files(regular_files(folder)) == hand_in.digest:
        return "unchanged"
    draft = grades / ".incoming"
    shutil.rmtree(draft, ignore_errors=True)
    place_files(hand_in.paths, draft)
    earlier = grades / EARLIER / student
    if exists and not chosen and _is_older(hand_in, entry, draft, folder):
        if hand_in.digest in entry.digests:
            shutil.rmtree(draft)
        else:
            _put_aside(draft, earlier)
            entry.digests.insert(0, hand_in.digest)
        return "older"
    if exists:
        # Work that is sent again is no less late, and nothing says that it is more.
        stamp = "timestamp.txt"
        if hand_in.owner.kind == "plain" and (folder / stamp).is_file():
            place_files({} if (draft / stamp).exists() else {Path(stamp): folder / stamp}, draft)
        _put_aside(folder, earlier)
    folder.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(draft, folder)
    return "replaced" if exists else "new"


def _is_older(hand_in: HandIn, entry: Entry, draft: Path, current: Path) -> bool:
    if hand_in.attachment and hand_in.attachment != entry.attachment:
        return hand_in.attachment < entry.attachment
    try:
        theirs, ours = read_timestamp(draft), read_timestamp(current)
    except ValueError:
        theirs = ours = None
    return theirs < ours if theirs and ours and theirs != ours else hand_in.digest in entry.digests


def _put_aside(folder: Path, earlier: Path) -> None:
    earlier.mkdir(parents=True, exist_ok=True)
    shutil.move(folder, next(p for n in count(1) if not (p := earlier / str(n)).exists()))


def record(entry: Entry, hand_in: HandIn, moodle_time: str, replaced: bool) -> None:
    entry.digests = [*(d for d in entry.digests if d != hand_in.digest), hand_in.digest]
    if hand_in.owner.kind == "plain":
        entry.through_lms &= not replaced
        return
    labels = {file: piece.label for file, piece in hand_in.files.items()}
    entry.owner, entry.through_lms = hand_in.owner, True
    entry.late = any(label.late for label in labels.values())
    entry.attachment = max(entry.attachment, hand_in.attachment)
    entry.return_as = {file: label.return_as for file, label in labels.items() if label.return_as}
    same_time = bool(moodle_time) and moodle_time == entry.moodle_time
    entry.moodle_time_is_old = same_time and (replaced or entry.moodle_time_is_old)
    entry.moodle_time = moodle_time
