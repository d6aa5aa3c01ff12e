"""grades.csv"""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from classlib.grading.files import write_whole
from classlib.grading.results import FIRST_COLUMNS, ClassResults


def as_text(value: str) -> str:
    """Text that a spreadsheet will not take for a formula.

    >>> as_text("=1+1"), as_text("Ada")
    ("'=1+1", 'Ada')
    """
    is_formula = value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    return f"'{value}" if is_formula else value


def as_number(value: float | None) -> str:
    return "" if value is None else f"{value + 0:.10g}"


def write_rows(path: Path, rows: Iterable[Sequence[str | float | None]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(
        [as_text(cell) if isinstance(cell, str) else as_number(cell) for cell in row]
        for row in rows
    )
    write_whole(path, text.getvalue())


def write_grades(path: Path, results: ClassResults) -> None:
    header = [*FIRST_COLUMNS, *(question.name for question in results.questions)]
    rows = [
        [
            student.id,
            student.name,
            student.status.value,
            student.auto_score,
            student.manual_score,
            student.late_penalty,
            student.score,
            student.max_score,
            " ".join(student.notes),
            *([mark.points for mark in student.marks] or [None] * len(results.questions)),
        ]
        for student in results.students
    ]
    write_rows(path, [header, *rows])
