"""The late penalty, worked out afresh from the current total: by deadlines.toml, or else by
nbgrader's plugin and the gradebook's due date."""

import logging
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import parse_utc

from classlib.assignment.course import Course
from classlib.assignment.model import Assignment
from classlib.grading.record.gradebook import Entry, Gradebook
from classlib.grading.record.standing import needing_attention, tidy
from classlib.grading.results import StudentResult
from classlib.lms.intake.classlist import ClassList
from classlib.roster.times import read_timestamp


class Lateness:
    def __init__(self, course: Course, assignment: Assignment, people: ClassList) -> None:
        self._course, self._assignment, self._people = course, assignment, people
        step = AssignLatePenalties(
            config=course.config, log=logging.Logger(__name__, logging.ERROR)
        )
        step.init_plugin()
        self._plugin = step.plugin_inst

    def apply(self, result: StudentResult, book: Gradebook, entry: Entry) -> StudentResult:
        """Take the penalty off the result, and enter it and the hand-in time in the gradebook."""
        folder = self._course.submitted(self._assignment.name, result.id)
        try:
            handed_in = _handed_in(folder)
        except (ValueError, OverflowError):
            handed_in = None
            if book.duedate:
                result = needing_attention(
                    result,
                    f"{folder / 'timestamp.txt'} cannot be read. Write the hand-in time in it, "
                    "in the form 2027-03-05 23:59:00 UTC.",
                )
        if handed_in:
            naive = handed_in.replace(tzinfo=None)
            book.change(api.SubmittedAssignment, entry.submission, timestamp=naive)
        earned = dict.fromkeys(entry.notebooks, 0.0)
        for question, mark in zip(self._assignment.questions, result.marks, strict=True):
            earned[question.notebook] += mark.points or 0
        if policy := self._people.penalty(result.id, sum(earned.values()), result.max_score):
            penalties, note = _spread(policy.points, earned), policy.note
        else:
            penalties, note = self._by_plugin(result.id, earned, book, entry)
        for name, row in entry.notebooks.items():
            book.change(api.SubmittedNotebook, row, late_submission_penalty=penalties.get(name))
        penalty = tidy(sum(penalties.values()))
        return replace(
            result,
            handed_in=handed_in,
            late_penalty=penalty,
            late_note=note,
            score=None if result.score is None else tidy(result.score - penalty),
            notes=(*result.notes, note) if note else result.notes,
        )

    def _by_plugin(
        self, student: str, earned: dict[str, float], book: Gradebook, entry: Entry
    ) -> tuple[dict[str, float], str]:
        handed_in, extension = entry.submission["timestamp"], entry.submission["extension"]
        if not (handed_in and book.duedate):
            return {}, ""
        seconds = (handed_in - book.duedate).total_seconds()
        seconds -= extension.total_seconds() if extension else 0
        if seconds <= 0:
            return {}, ""
        penalties = {}
        for name, points in earned.items():
            penalty = self._plugin.late_submission_penalty(student, points, seconds)
            if penalty is not None:
                penalties[name] = max(min(penalty, points), 0)
        late = f"{seconds / 3600:.1f} hours" if seconds >= 3600 else f"{-(-seconds // 60):.0f} min"
        return penalties, f"Handed in {late} late."


def _handed_in(folder: Path) -> datetime | None:
    with suppress(ValueError):
        stamp = read_timestamp(folder)
        return stamp and stamp.astimezone(UTC)
    # A spelling that only nbgrader reads, such as a zone's abbreviation.
    text = (folder / "timestamp.txt").read_text(encoding="utf-8").strip()
    return parse_utc(text).replace(tzinfo=UTC)


def _spread(penalty: float, earned: dict[str, float]) -> dict[str, float]:
    """The gradebook has a penalty for each notebook, and none for the whole."""
    shares = {}
    for name, points in sorted(earned.items()):
        if share := min(penalty, max(points, 0)):
            shares[name] = share
            penalty -= share
    return shares
