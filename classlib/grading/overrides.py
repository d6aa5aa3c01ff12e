"""overrides.csv, in which staff pick a student's file or set their final score."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from classlib.errors import CourseError
from classlib.files.sheets import Row, Sheet, read_sheet, write_rows
from classlib.grading.events import Ruling

FILE_NAME = "overrides.csv"
COLUMNS = ("student_id", "file", "score", "reason")


def read_overrides(path: Path, students: Collection[str], max_score: float) -> dict[str, Ruling]:
    """Each row as a ruling, which has yet to be tied to a version of the work."""
    sheet = read_sheet(path, _is_header)
    if sheet is None:
        raise CourseError(f"{path} has no header. Make its first line {','.join(COLUMNS)}")
    rulings = {}
    for row in sheet.rows:
        try:
            student = find_student(sheet.cell(row, "student_id"), students)
            if student in rulings:
                raise ValueError(f"{student} has a row already. Keep one")
            rulings[student] = _ruling(student, sheet, row, max_score)
        except ValueError as error:
            raise CourseError(f"{path}, line {row.line}: {error}.") from None
    return rulings


def write_overrides(path: Path, rulings: Iterable[Ruling]) -> None:
    write_rows(path, [COLUMNS, *((r.student, ";".join(r.files), r.score, r.why) for r in rulings)])


def find_student(written: str, students: Collection[str]) -> str:
    """The student with this id, from which a spreadsheet may have dropped zeros or capitals."""
    written = written if written in students else written.removeprefix("'")
    if written in students:
        return written
    alike = [s for s in students if s.lstrip("0").lower() == written.lstrip("0").lower()]
    if len(alike) != 1:
        raise ValueError(f"no one student has the id {written!r}. Copy it from grades.csv")
    return alike[0]


def _is_header(sheet: Sheet) -> bool:
    return sheet.column("student_id") is not None and sheet.column("file", "score") is not None


def _ruling(student: str, sheet: Sheet, row: Row, max_score: float) -> Ruling:
    file, text, why = (sheet.cell(row, title) for title in COLUMNS[1:])
    score = float(text.replace(",", ".")) if re.fullmatch(r"\d*[.,]?\d+", text) else None
    if text and (score is None or score > max_score):
        raise ValueError(f"the score is {text!r}. Give a number from 0 to {max_score:g}")
    if text.isdecimal() and re.fullmatch(r"\d{1,2}", why):
        raise ValueError(
            f"the score {text} and the reason {why} look like one number. "
            f"Write it as {text}.{why}, or give the reason in words"
        )
    if not (file or text):
        raise ValueError("there is neither a file nor a score. Give one, or delete the row")
    files = (part.strip().replace("\\", "/") for part in file.split(";") if part.strip())
    return Ruling(tuple(files), score, why.removeprefix("'"), student=student, by=FILE_NAME)
