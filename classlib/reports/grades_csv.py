"""grades.csv. It is only a view, so a mark that someone types in it stops the next command."""

from contextlib import suppress
from pathlib import Path

from classlib.assignment.course import Course
from classlib.assignment.model import FIRST_COLUMNS
from classlib.errors import CourseError, refuse
from classlib.files import write_whole
from classlib.files.sheets import read_sheet, squeeze, write_rows
from classlib.grading.overrides import find_student
from classlib.grading.records import Records
from classlib.grading.results import ClassResults
from classlib.reports import wording

FILE_NAME = "grades.csv"
# Under .state/: what was last written, and what is being written.
_WRITTEN, _WRITING = "written.csv", "writing.csv"
_NO_MARKS = ("studentid", "name", "status", "notes")


def write_grades(course: Course, results: ClassResults) -> None:
    name = results.assignment
    header = [*FIRST_COLUMNS, *(question.name for question in results.questions)]
    rows = [
        [
            *(s.id, s.name, s.status.value),
            *(s.auto_score, s.manual_score, s.late_penalty, s.score, s.max_score),
            " ".join(wording.for_staff([*s.holds, *s.remarks], name)),
            *([mark.points for mark in s.marks] or [None] * len(results.questions)),
        ]
        for s in results.everyone
    ]
    path, state = course.grades(name) / FILE_NAME, course.state(name)
    if path.exists() and not any((state / copy).exists() for copy in (_WRITTEN, _WRITING)):
        # It may have been edited.
        write_whole(path.parent / "earlier" / FILE_NAME, path.read_bytes())
    write_rows(state / _WRITING, [header, *rows])
    write_whole(path, (state / _WRITING).read_bytes())
    (state / _WRITING).replace(state / _WRITTEN)


def refuse_typed_marks(records: Records, results: ClassResults) -> None:
    """Raise a `CourseError` if grades.csv holds a mark that writing it anew would lose."""
    path = records.course.grades(records.name) / FILE_NAME
    state = records.course.state(records.name)
    copies = [state / copy for copy in (_WRITTEN, _WRITING) if (state / copy).exists()]
    if not (copies and path.exists()):
        return
    if same := [copy for copy in copies if copy.read_bytes() == path.read_bytes()]:
        same[0].replace(state / _WRITTEN)
        return
    known = {cell for copy in copies for cell in _marks(copy, records.students)}
    for student in results.everyone:  # a mark that has since been entered in the right place
        marks = {"score": student.score} | {mark.question: mark.points for mark in student.marks}
        known |= {(student.id, squeeze(column), value) for column, value in marks.items()}
    typed = (cell for cell in _marks(path, records.students).items() if cell[0] not in known)
    refuse(
        f"{path} has been edited, but no mark is read from it. Give these in `classlib mark`, "
        "or delete the file to drop them, and run again:",
        (words for _, words in typed),
    )


def _marks(path: Path, students: list[str]) -> dict[tuple[str, str, object], str]:
    """Each filled cell in words, by student, column and value however a spreadsheet spelt them."""
    if not (sheet := read_sheet(path, lambda top: top.column("student_id") is not None)):
        raise CourseError(f"{path} has lost its header. Move it away, and run again.")
    cells = {}
    for row in sheet.rows:
        student = sheet.cell(row, "student_id")
        with suppress(ValueError):
            student = find_student(student, students)
        for title, text in zip(sheet.header, map(str.strip, row.cells), strict=True):
            if text and squeeze(title) not in _NO_MARKS:
                cells[student, squeeze(title), _number(text)] = f"{student}: {title} is {text}"
    return cells


def _number(text: str) -> object:
    with suppress(ValueError):
        return float(text.replace(",", "."))
    return text
