"""Grade what has changed, and bring every sheet and page up to date."""

from dataclasses import dataclass
from typing import Any

from classlib.assignment.course import Course
from classlib.files.sheets import write_rows
from classlib.grading.batch import Batch
from classlib.grading.events import Comment, of_kind
from classlib.grading.locking import locked
from classlib.grading.manual_marks import standing_marks
from classlib.grading.records import Records
from classlib.grading.results import ClassResults
from classlib.reports.feedback import Feedback
from classlib.reports.grades_csv import refuse_typed_marks, write_grades

REMOVED = "removed_marks.csv"


@dataclass(frozen=True)
class Graded:
    batch: Batch
    results: ClassResults


def grade_class(course: Course, name: str, **options: Any) -> Graded:
    """Run a `Batch` with these options, and write grades.csv and the feedback."""
    with locked(course, name):
        records = Records(course, name, write=True)
        batch = Batch(records, **options)
        if batch.students:
            if records.is_graded():  # its old marks must not pass for current if this run fails
                update_sheets(records)
            else:  # marks on what stock nbgrader left are taken while its notebooks are still there
                records.results()
            batch.run(Feedback(course, records.assignment).publish)
        return Graded(batch, update_views(records))


def update_views(records: Records) -> ClassResults:
    """Write the sheets and the feedback as they now should be."""
    results = update_sheets(records)
    Feedback(records.course, records.assignment).publish(results)
    return results


def update_sheets(records: Records) -> ClassResults:
    results = records.results()
    refuse_typed_marks(records, results)
    write_grades(records.course, results)
    if removed := removed_marks(records):
        write_rows(records.course.grades(records.name) / REMOVED, removed)
    return results


def removed_marks(records: Records) -> list[tuple[str, ...]]:
    """What people entered for cells that are gone, as student, notebook, cell and entry."""
    cells = {f"{s.name}/{c.grade_id}" for s in records.assignment.sources for c in s.cells}
    entries: dict[tuple[str, str, str], object] = {}
    for student in records.students:
        for *_, mark in standing_marks(records.store.about(student)).values():
            entries[student, mark.cell, "manual_score"] = mark.points
            entries[student, mark.cell, "extra_credit"] = mark.extra
        for comment in of_kind(Comment, records.store.about(student)):
            entries[student, comment.cell, "manual_comment"] = comment.text or None
    return [
        (student, *cell.split("/", 1), f"{column}: {value}")
        for (student, cell, column), value in entries.items()
        if cell not in cells and value is not None
    ]
