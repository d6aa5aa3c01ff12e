"""Who is in the class: a Canvas gradebook, a Moodle worksheet, or a list of ids and names."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from classlib.errors import CourseError
from classlib.files.sheets import Row, Sheet, read_sheet, squeeze

Kind = Literal["canvas", "moodle", "plain"]

# Titles of the columns that identify a student, best first. The first one present is the id.
_IDS = (
    *("student id", "id", "id number", "student number", "student no", "sid", "user id"),
    *("sis user id", "username", "login", "netid", "sis login id", "email", "email address"),
)
_FULL_NAMES = ("name", "full name", "student name", "student")
_FIRST_NAMES = ("first name", "given name", "forename", "first")
_LAST_NAMES = ("last name", "family name", "surname", "last")
_TEST_STUDENT = ("studenttest", "teststudent")
_MANGLED = re.compile(r"[0-9]+[.,][0-9]+E\+[0-9]+|[0-9]+\.0+|[0-9]{1,3}(,[0-9]{3})+", re.IGNORECASE)
_FOLDER_NAME = re.compile(r"\w[\w.@+ '-]{0,99}")


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    aliases: tuple[str, ...]  # other ids of theirs, by which a plain file may be named
    row: Row


@dataclass(frozen=True)
class Roster:
    kind: Kind
    path: Path
    sheet: Sheet
    people: tuple[Person, ...]

    def column_name(self, place: int) -> str:
        """A name for a column of marks that outlasts its title, as Canvas's number does."""
        return f"{self.kind} {self.sheet.header[place].rpartition('(')[2].rstrip(')')}".lower()

    def marks(self) -> dict[str, dict[str, str]]:
        """The cells that hold a mark, by column name and student id."""
        pattern = {"canvas": r".*\([0-9]+\)", "moodle": "grade"}.get(self.kind, "(?!)")
        return {
            self.column_name(place): {
                p.id: cell for p in self.people if (cell := p.row.cells[place].strip()).strip("-")
            }
            for place, title in enumerate(self.sheet.header)
            if re.fullmatch(pattern, title, re.IGNORECASE | re.DOTALL)
        }


def read_roster(path: Path) -> Roster:
    sheet = read_sheet(path, lambda top: _kind(top) is not None)
    if sheet is None or (kind := _kind(sheet)) is None:
        raise CourseError(
            f"{path} has no header line that names its columns. Use Canvas's gradebook export, "
            "Moodle's grading worksheet (in English), or a list that starts with: id,name"
        )
    people: dict[str, Person] = {}
    for row in sheet.rows:
        if person := _person(path, kind, sheet, row):
            first = people.setdefault(person.id, person)
            if first.row.cells != row.cells:
                raise CourseError(
                    f"{path}: lines {first.row.line} and {row.line} both have the id "
                    f"{person.id}. Remove or correct one of them."
                )
    if not people:
        raise CourseError(f"{path} lists no students under its header. Download it again.")
    return Roster(kind, path, sheet, tuple(people.values()))


def is_points_row(row: Row) -> bool:
    """Whether this is the row in which Canvas gives each assignment's maximum."""
    return any(squeeze(cell) == "pointspossible" for cell in row.cells)


def _kind(sheet: Sheet) -> Kind | None:
    def has(*titles: str) -> bool:
        return all(sheet.column(title) is not None for title in titles)

    if has("Identifier", "Grade"):
        return "moodle"
    if has("ID", "Section") and (has("Student") or has("LastName", "FirstName")):
        # A home-made list may have the same three titles, but not Canvas's further columns.
        numbered = any(re.search(r"\([0-9]+\)$", title) for title in sheet.header)
        if numbered or has("SIS Login ID") or has("Current Score"):
            return "canvas"
    named = sheet.column(*_FULL_NAMES, *_LAST_NAMES, *_FIRST_NAMES) is not None
    alone = sum(map(bool, sheet.header)) == 1
    return "plain" if sheet.column(*_IDS) is not None and (named or alone) else None


def _person(path: Path, kind: Kind, sheet: Sheet, row: Row) -> Person | None:
    """The student in this row, or None for a row that is about no one."""
    written = sheet.cell(row, *{"canvas": ["ID"], "moodle": ["Identifier"], "plain": _IDS}[kind])
    parts = (sheet.cell(row, *_FIRST_NAMES), sheet.cell(row, *_LAST_NAMES))
    name = re.sub(r"[\s\x00-\x1f]+", " ", sheet.cell(row, *_FULL_NAMES) or " ".join(parts)).strip()
    if kind == "canvas" and (is_points_row(row) or squeeze(name) in _TEST_STUDENT):
        return None
    if not (written or name) or tuple(map(str.strip, row.cells)) == sheet.header:
        return None
    # Spreadsheets keep an id's leading zeros as ="007" or '007.
    student = re.sub(r"""^="(.*)"$|^'(.*)$""", r"\1\2", written)
    if kind == "moodle":
        student = re.sub(r"^[^\W\d]+\s*", "", student)
    if fault := _id_fault(kind, student):
        raise CourseError(f"{path}, line {row.line} ({name or written}): {fault}.")
    aliases = (sheet.cell(row, title) for title in _IDS)
    return Person(student, name, tuple(alias for alias in aliases if alias), row)


def _id_fault(kind: Kind, student: str) -> str:
    if not student:
        return "there is no id. Fill it in, or remove the line"
    if _MANGLED.fullmatch(student):
        return (
            f"a spreadsheet has turned the id into the number {student}. "
            "Use the file as downloaded, or format the column as text"
        )
    if kind != "plain" and not re.fullmatch("[0-9]+", student):
        return f"{student!r} is not one of {kind.title()}'s ids. Use the file as downloaded"
    if not _FOLDER_NAME.fullmatch(student):
        return f"the id {student!r} cannot name a folder. Use letters and digits"
    return ""
