"""grades.csv"""

from pathlib import Path

from classlib.assignment.model import FIRST_COLUMNS
from classlib.files.sheets import write_rows
from classlib.grading.results import ClassResults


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
