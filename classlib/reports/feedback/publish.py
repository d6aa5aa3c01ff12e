"""Render feedback from what is recorded, and keep ``feedback/`` in step with the results."""

import tempfile
from contextlib import suppress
from pathlib import Path

from classlib.assignment.course import Course
from classlib.assignment.guide import guides
from classlib.assignment.model import Assignment
from classlib.files import digest, package_digest, remove_tree, write_whole
from classlib.grading.autograded import copy_exchange_files, read_autograded
from classlib.grading.collect.finding import find_notebooks
from classlib.grading.results import ClassResults, Status, StudentResult
from classlib.reports.feedback.notebook import with_feedback
from classlib.reports.feedback.page import render_page
from classlib.reports.pictures import handed_in_pictures


class Feedback:
    def __init__(self, course: Course, assignment: Assignment) -> None:
        self._course, self._assignment, self.name = course, assignment, assignment.name
        self._stamp = digest(package_digest(), guides(assignment))

    def html(self, student: StudentResult) -> str:
        """The page for the marks as they are now: the saved one, if nothing in it has changed."""
        page, top = self._pages(student)[0], self._top(student)
        if _starts_with(page, top):
            return page.read_text(encoding="utf-8")
        folder = self._course.autograded(self.name, student.holder)
        sources = self._assignment.sources if student.marks else ()
        notebooks = {source: read_autograded(folder, source.name) for source in sources}
        submitted = self._course.submitted(self.name, student.holder)
        pictures = handed_in_pictures(submitted, self._assignment, student.files)
        return top + render_page(self._assignment, student, notebooks, pictures)

    def notebooks(self, student: StudentResult) -> list[str]:
        """For each of `student.files`, their own notebook with the feedback added, as JSON."""
        if not student.files:
            return []
        folder = self._course.submitted(self.name, student.holder)
        with tempfile.TemporaryDirectory() as scratch:
            chosen = find_notebooks(folder, self._assignment, Path(scratch), student.files).chosen
        return [with_feedback(one.notebook, self._assignment, student) for one in chosen.values()]

    def publish(self, results: ClassResults) -> None:
        """Write the pages that have changed, and take down those that no longer hold."""
        for student in results.everyone:
            submitted = self._course.submitted(self.name, student.holder)
            if student.shares_with:  # a copy of the group's work must not be marked again
                remove_tree(self._course.autograded(self.name, student.id))
            elif student.marks:  # nbgrader reads the hand-in time from both folders
                copy_exchange_files(submitted, self._course.autograded(self.name, student.id))
            folder = self._course.feedback(self.name, student.id)
            if student.status not in (Status.GRADED, Status.NEEDS_MARKING):
                remove_tree(folder)
                continue
            top = self._top(student)
            if stale := [page for page in self._pages(student) if not _starts_with(page, top)]:
                html = self.html(student)
                for page in stale:
                    write_whole(page, html)
            copy_exchange_files(submitted, folder)

    def _pages(self, student: StudentResult) -> list[Path]:
        """Where the page goes. nbgrader releases feedback by notebook, so each gets all of it."""
        folder = self._course.feedback(self.name, student.id)
        return [folder / f"{source.name}.html" for source in self._assignment.sources]

    def _top(self, student: StudentResult) -> str:
        """The page's first line, which holds a hash of all that is in it."""
        return f"<!DOCTYPE html><!-- {digest(self._stamp, student)} -->\n"


def _starts_with(page: Path, top: str) -> bool:
    with suppress(FileNotFoundError), page.open("rb") as file:
        return file.read(len(top)) == top.encode()
    return False
