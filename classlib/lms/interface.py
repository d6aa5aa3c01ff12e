"""What classlib asks of an LMS. The answers here are those of a plain list of students."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from classlib.files.sheets import Row, Sheet
from classlib.lms.model import (
    Column,
    Entry,
    Files,
    KeyScope,
    Label,
    Listing,
    Parcel,
    Person,
    Roster,
    Withheld,
)

# Titles of the columns that identify a student, best first.
IDS = (
    *("student id", "id", "id number", "student number", "student no", "sid", "user id"),
    *("sis user id", "org defined id", "username", "login", "netid", "sis login id"),
    *("email", "email address"),
)
FULL_NAMES = ("name", "full name", "student name", "student")
FIRST_NAMES = ("first name", "given name", "forename", "first")
LAST_NAMES = ("last name", "family name", "surname", "last")


class Adapter:
    roster_name = "class list"
    roster_menu = ""
    """Where in the LMS to download it."""
    maximum_name = "maximum"
    key = KeyScope.USER
    id_pattern = ".+"
    lists_times = False
    """Whether its roster has the hand-in times of the work in its download."""
    takes_late_penalty = False
    """Whether it applies a late policy of its own to the marks that it imports."""
    guards_newer_marks = False
    """Whether it skips a row that was marked after the roster was downloaded."""
    individual_marks = ""
    """The setting without which it gives one member's mark to their whole group, if it has one."""
    takes_feedback_files = True
    replaces_feedback_files = False
    """Otherwise a file that is uploaded twice reaches the student twice."""

    def __init__(self, kind: str) -> None:
        self.kind, self.name = kind, kind.title()

    @property
    def roster_title(self) -> str:
        return f"{self.name}'s {self.roster_name}" if self.roster_menu else f"a {self.roster_name}"

    # The download of submissions

    def labels(self, files: Files, roster: Roster | None) -> dict[PurePosixPath, Label]:
        """A label for each file that this LMS could have named."""
        return {}

    # The roster

    def is_roster(self, header: Sheet) -> bool:
        named = header.column(*FULL_NAMES, *LAST_NAMES, *FIRST_NAMES) is not None
        alone = sum(map(bool, header.header)) == 1
        return header.column(*IDS) is not None and (named or alone)

    def student_id(self, sheet: Sheet, row: Row) -> str | None:
        """The id in a row, or None if the row is not a student's."""
        return bare_id(sheet.cell(row, *IDS))

    def group(self, sheet: Sheet, row: Row) -> str:
        """The group that this student hands in with."""
        return ""

    def listing(self, roster: Roster, person: Person) -> Listing:
        return Listing()

    def columns(self, roster: Roster) -> list[Column]:
        return []

    def mark(self, cell: str) -> str:
        """The mark in a cell, or nothing if it only says that there is none yet."""
        return cell.strip() if cell.strip(" -") else ""

    def column_name(self, column: Column) -> str:
        """What the store calls the column."""
        return f"{self.kind} {column.id}".lower()

    # The upload

    def fault(self, roster: Roster, column: Column) -> str:
        """Why marks cannot go to this column, and what to do about it, if they cannot."""
        return ""

    def objection(self, roster: Roster, column: Column, entry: Entry) -> Withheld | None:
        """Why the LMS must not get this row, if it must not."""
        return None

    def rows(self, roster: Roster, column: Column, entries: list[Entry]) -> list[list[str]]:
        raise NotImplementedError

    def feedback_files(self, roster: Roster, parcel: Parcel) -> dict[str, bytes]:
        """The files for the zip of feedback. Empty if the LMS has no way to hand this back."""
        return {}

    def steps(self, sheet: str, feedback: str, entries: list[Entry]) -> Iterator[str]:
        """How to upload the two files. `feedback` is empty if the zip is."""
        raise NotImplementedError


def bare_id(written: str) -> str:
    """An id without what a spreadsheet adds to it, or what keeps one from dropping its zeros.

    >>> [bare_id(text) for text in ('="007"', "'007", "#007", "1007.0", "1,007")]
    ['007', '007', '007', '1007', '1007']
    """
    if re.fullmatch(r"([0-9]+|[0-9]{1,3}(,[0-9]{3})+)(\.0{1,2})?", written):
        return written.partition(".")[0].replace(",", "")
    return re.sub(r"""^="(.*)"$|^['#](.*)$""", r"\1\2", written)
