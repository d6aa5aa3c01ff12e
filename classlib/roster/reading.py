"""Read who is in the class: an LMS's sheet of marks, or a list of ids and names."""

import re
from pathlib import Path

from classlib.errors import CourseError
from classlib.files.sheets import Row, Sheet, read_sheet, squeeze
from classlib.lms import ADAPTERS, PLAIN, adapter
from classlib.lms.interface import FIRST_NAMES, FULL_NAMES, IDS, LAST_NAMES, Adapter, bare_id
from classlib.lms.model import Person, Roster

_MANGLED = re.compile(r"[0-9]+[.,][0-9]+E\+[0-9]+", re.IGNORECASE)
_NO_ONE = ("", "total", "average")
FOLDER_NAME = re.compile(r"\w[\w.@+ '-]{0,99}")


def read_roster(path: Path) -> Roster:
    sheet = read_sheet(path, lambda header: _maker(header) is not None)
    if sheet is None or (lms := _maker(sheet)) is None:
        theirs = ", ".join(adapter(kind).roster_title for kind in ADAPTERS)
        raise CourseError(
            f"{path} has no header line that names its columns. Use {theirs} (in English), "
            "or a list that starts with: id,name"
        )
    people: dict[str, Person] = {}
    for row in sheet.rows:
        if person := _person(path, lms, sheet, row):
            first = people.setdefault(person.id, person)
            if first.row.cells != row.cells:
                raise CourseError(
                    f"{path}: lines {first.row.line} and {row.line} both have the id "
                    f"{person.id}. Remove or correct one of them."
                )
    if not people:
        raise CourseError(f"{path} lists no students under its header. Download it again.")
    return Roster(lms.kind, path, sheet, tuple(people.values()))


def marks_in(roster: Roster) -> dict[str, dict[str, str]]:
    """The cells that hold a mark, by column name and student id."""
    lms = adapter(roster.kind)
    return {
        lms.column_name(column): {
            p.id: mark for p in roster.people if (mark := lms.mark(p.row.cells[column.place]))
        }
        for column in lms.columns(roster)
    }


def full_name(sheet: Sheet, row: Row) -> str:
    parts = (sheet.cell(row, *FIRST_NAMES), sheet.cell(row, *LAST_NAMES))
    return re.sub(r"[\s\x00-\x1f]+", " ", sheet.cell(row, *FULL_NAMES) or " ".join(parts)).strip()


def mangled_id(student: str) -> str:
    """What a spreadsheet has done to this id, if anything."""
    if not _MANGLED.fullmatch(student):
        return ""
    return (
        f"a spreadsheet has turned the id into the number {student}. "
        "Use the file as downloaded, or format the column as text"
    )


def _maker(header: Sheet) -> Adapter | None:
    return next((lms for lms in map(adapter, [*ADAPTERS, PLAIN]) if lms.is_roster(header)), None)


def _person(path: Path, lms: Adapter, sheet: Sheet, row: Row) -> Person | None:
    """The student in this row, or None for a row that is about no one."""
    student, name = lms.student_id(sheet, row), full_name(sheet, row)
    if student is None or squeeze(name + student) in _NO_ONE or sheet.is_header(row):
        return None
    if fault := _id_fault(lms, student):
        raise CourseError(f"{path}, line {row.line} ({name or student}): {fault}.")
    aliases = (bare_id(sheet.cell(row, title)) for title in IDS)
    return Person(student, name, tuple(filter(None, aliases)), row, lms.group(sheet, row))


def _id_fault(lms: Adapter, student: str) -> str:
    if not student:
        return "there is no id. Fill it in, or remove the line"
    if fault := mangled_id(student):
        return fault
    if not re.fullmatch(lms.id_pattern, student):
        return f"{student!r} is not one of {lms.name}'s ids. Use the file as downloaded"
    if not FOLDER_NAME.fullmatch(student):
        return f"the id {student!r} cannot name a folder. Use letters and digits"
    return ""
