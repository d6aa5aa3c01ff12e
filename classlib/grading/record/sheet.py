"""grades.csv"""

from pathlib import Path

from classlib.grading.results import FIRST_COLUMNS, ClassResults
from classlib.grading.sheets import write_rows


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
