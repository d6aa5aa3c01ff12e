"""Render feedback from what is recorded, and keep ``feedback/`` in step with the results."""

import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from classlib.assignment.course import Course
from classlib.assignment.load import load_assignment
from classlib.assignment.model import Assignment
from classlib.files import digest, package_digest, remove_tree, write_whole
from classlib.grading.collect.finding import find_notebooks
from classlib.grading.record.autograded import copy_exchange_files, read_autograded
from classlib.grading.record.outcome import Records
from classlib.grading.results import ClassResults, Status, StudentResult
from classlib.reports.feedback.notebook import with_feedback
from classlib.reports.feedback.page import render_page


class Feedback:
    def __init__(self, course: Course, of: Assignment | ClassResults) -> None:
        if isinstance(of, ClassResults):
            of = load_assignment(course, of.assignment, remember=True)
        self._course, self._assignment, self._name = course, of, of.name
        self._records = Records(course.state(of.name))

    def html(self, student: StudentResult) -> str:
        """The page for the marks as they are now: the saved one, if nothing in it has changed."""
        page, top = self._pages(student)[0], self._top(student)
        if _starts_with(page, top):
            return page.read_text(encoding="utf-8")
        folder = self._course.autograded(self._name, student.id)
        templates = self._assignment.templates if student.marks else ()
        notebooks = {template: read_autograded(folder, template.name) for template in templates}
        return top + render_page(self._assignment, student, notebooks)

    def notebooks(self, student: StudentResult) -> list[str]:
        """For each of `student.files`, their own notebook with the feedback added, as JSON."""
        record = self._records.read(student.id)
        if not (record and student.files):
            return []
        folder = self._course.submitted(self._name, student.id)
        with tempfile.TemporaryDirectory() as scratch:
            pick = list(record.outcome.files.values())
            chosen = find_notebooks(folder, self._assignment, Path(scratch), pick).chosen
        return [with_feedback(found.notebook, self._name, student) for found in chosen.values()]

    def publish(self, students: Iterable[StudentResult]) -> None:
        """Write the pages that have changed, and take down those that no longer hold."""
        for student in students:
            folder = self._course.feedback(self._name, student.id)
            if student.status not in (Status.GRADED, Status.NEEDS_MARKING):
                remove_tree(folder)
                continue
            top = self._top(student)
            if stale := [page for page in self._pages(student) if not _starts_with(page, top)]:
                html = self.html(student)
                for page in stale:
                    write_whole(page, html)
            copy_exchange_files(self._course.submitted(self._name, student.id), folder)

    def _pages(self, student: StudentResult) -> list[Path]:
        """nbgrader releases feedback by notebook name, so each name gets the whole page."""
        folder = self._course.feedback(self._name, student.id)
        return [folder / f"{template.name}.html" for template in self._assignment.templates]

    def _top(self, student: StudentResult) -> str:
        """The page's first line, which holds a hash of all that is in it."""
        record = self._records.read(student.id)
        stamp = digest(package_digest(), student, record and record.stamp)
        return f"<!DOCTYPE html><!-- {stamp} -->\n"


def _starts_with(page: Path, top: str) -> bool:
    with suppress(FileNotFoundError), page.open("rb") as file:
        return file.read(len(top)) == top.encode()
    return False
