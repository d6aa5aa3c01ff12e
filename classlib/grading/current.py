"""The results as they stand, without running anything."""

from classlib.assignment.course import Course
from classlib.errors import CourseError
from classlib.grading.locking import locked
from classlib.grading.record.books import Books
from classlib.grading.results import ClassResults


def load_results(course: Course, name: str) -> ClassResults:
    """Takes up manual marks and overrides, recomputes penalties and rewrites grades.csv.

    Anyone whose work, or whose tests, have changed since it was graded `needs_attention`.
    """
    course.require(name)
    if not (course.grades(name) / "grades.csv").exists():
        raise CourseError(f"{name} has not been graded yet. Run `classlib grade {name}` first.")
    with locked(course, name):
        return Books(course, name).write_sheet()
