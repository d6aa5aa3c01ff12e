"""overrides.csv: staff pick a student's file or set their final score.

A row is about the submission that its author saw, so it lapses when the submission changes.
"""

import json
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from classlib.errors import CourseError
from classlib.files import digest, write_whole
from classlib.files.sheets import Row, Sheet, read_sheet, write_rows

COLUMNS = ("student_id", "file", "score", "reason")
LAPSED = (
    "Their row in overrides.csv has lapsed, since the submission has changed. "
    "Delete the row, or edit its reason to renew it."
)


@dataclass(frozen=True)
class Override:
    files: tuple[str, ...] = ()
    score: float | None = None
    reason: str = ""
    lapsed: bool = False


def read_overrides(path: Path, students: Collection[str], max_score: float) -> dict[str, Override]:
    """If there is no such file, leaves an empty one to fill in."""
    if not path.exists() or not path.read_bytes().strip():
        write_rows(path, [COLUMNS])
    sheet = read_sheet(path, _is_header)
    if sheet is None:
        raise CourseError(f"{path} has no header. Make its first line {','.join(COLUMNS)}")
    overrides = {}
    for row in sheet.rows:
        try:
            student = _student(sheet.cell(row, "student_id"), students)
            if student in overrides:
                raise ValueError(f"{student} has a row already. Keep one")
            overrides[student] = _override(sheet, row, max_score)
        except ValueError as error:
            raise CourseError(f"{path}, line {row.line}: {error}.") from None
    return overrides


def in_force(
    overrides: dict[str, Override],
    memory: Path,
    current: Callable[[str], str],
    last_graded: Callable[[str], str],
) -> dict[str, Override]:
    """Empty the rows that have lapsed. The functions give a hash of a student's files."""
    known = json.loads(memory.read_bytes()) if memory.exists() else {}
    remembered, result = {}, {}
    for student, override in overrides.items():
        row = digest(student, override)
        # A score was given for work that was seen; a file may have been added just now.
        seen = last_graded if override.score is not None else current
        remembered[row] = known[row] if row in known else seen(student)
        lapsed = remembered[row] != current(student)
        result[student] = Override(lapsed=True) if lapsed else override
    write_whole(memory, json.dumps(remembered))
    return result


def _is_header(sheet: Sheet) -> bool:
    return sheet.column("student_id") is not None and sheet.column("file", "score") is not None


def _student(written: str, students: Collection[str]) -> str:
    written = written if written in students else written.removeprefix("'")
    if written in students:
        return written
    # A spreadsheet drops leading zeros and may change the letter case.
    alike = [s for s in students if s.lstrip("0").lower() == written.lstrip("0").lower()]
    if len(alike) != 1:
        raise ValueError(f"no one student has the id {written!r}. Copy it from grades.csv")
    return alike[0]


def _override(sheet: Sheet, row: Row, max_score: float) -> Override:
    file, text = sheet.cell(row, "file"), sheet.cell(row, "score")
    score = float(text.replace(",", ".")) if re.fullmatch(r"\d*[.,]?\d+", text) else None
    if text and (score is None or score > max_score):
        raise ValueError(f"the score is {text!r}. Give a number from 0 to {max_score:g}")
    if not (file or text):
        raise ValueError("there is neither a file nor a score. Give one, or delete the row")
    files = (part.strip().replace("\\", "/") for part in file.split(";") if part.strip())
    return Override(tuple(files), score, sheet.cell(row, "reason"))
