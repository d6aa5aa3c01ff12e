"""When each student handed in, and what that costs: by deadlines.toml, or by nbgrader's plugin."""

import logging
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import parse_utc

from classlib.grading.class_list import ClassList
from classlib.grading.final_grade import Student
from classlib.grading.reasons import Cause, Reason
from classlib.roster.deadlines import Deadline
from classlib.roster.times import read_moodle_time, read_timestamp, worksheet_cell, worksheet_time


class Lateness:
    def __init__(self, people: ClassList, max_score: float = 0) -> None:
        self._people, self._max_score, self._extended = people, max_score, people.extensions()

    def apply(
        self, student: Student, due: datetime | None = None, recorded: datetime | None = None
    ) -> Student:
        """Add the hand-in time and the late policy. `due` and `recorded` are the gradebook's."""
        hand_in, deadline = self._people.hand_in(student.id), self._people.deadline
        listed = worksheet_time(self._people.register, student.id)
        if hand_in.through_lms and listed and listed != hand_in.moodle_time:
            return _held(student, Cause.WORKSHEET_NEWER, f"{listed}, not {hand_in.moodle_time}")
        try:
            student = replace(student, handed_in=self._stamped(student.id))
            if hand_in.late:  # Canvas applies its own policy to the mark that it imports
                return _noted(student, Cause.LATE_IN_CANVAS)
            if deadline:
                return self._by_deadline(student, deadline)
        except (ValueError, OverflowError) as error:
            if deadline or due:
                return _held(student, Cause.TIME_UNREADABLE, str(error)[:80], self._stamp(student))
        handed_in = student.handed_in or recorded
        if not (due and handed_in and handed_in > due):
            return student
        return self._by_plugin(student, (handed_in - due).total_seconds())

    def _stamp(self, student: Student) -> str:
        folder = self._people.course.submitted(self._people.name, student.id)
        return str(folder / "timestamp.txt").removeprefix(f"{self._people.course.root}/")

    def _stamped(self, student: str) -> datetime | None:
        folder = self._people.course.submitted(self._people.name, student)
        if deadline := self._people.deadline:
            return read_timestamp(folder, deadline.zone)
        with suppress(ValueError):
            return read_timestamp(folder)
        # A spelling that only nbgrader reads, such as a zone's abbreviation.
        return parse_utc((folder / "timestamp.txt").read_text("utf-8").strip()).replace(tzinfo=UTC)

    def _by_deadline(self, student: Student, deadline: Deadline) -> Student:
        hand_in, handed_in = self._people.hand_in(student.id), student.handed_in
        written = self._extended.get(student.id, student.id)
        if not handed_in and hand_in.owner.kind == "moodle" and hand_in.moodle_time:
            if hand_in.moodle_time_is_old:
                return _held(student, Cause.WORKSHEET_OLDER)
            handed_in = read_moodle_time(hand_in.moodle_time)
            handed_in = handed_in.replace(tzinfo=handed_in.tzinfo or deadline.zone)
            status = worksheet_cell(self._people.register, student.id, "Status").lower()
            is_late = student.id not in self._extended and deadline.days_late(written, handed_in)
            if is_late and "extension" in status:
                return _held(student, Cause.EXTENSION_IN_MOODLE)
        if not handed_in:
            came = self._people.store.first_seen.get(student.id)
            if hand_in.owner.kind == "canvas":
                return _noted(student, Cause.ON_TIME_IN_CANVAS)
            if came and deadline.days_late(written, came):
                return _held(student, Cause.TIME_UNKNOWN, student.id)
            return student if came else _noted(student, Cause.NO_TIME)

        def policy(earned: dict[str, float]) -> dict[str, float]:
            penalty = deadline.penalty(written, handed_in, sum(earned.values()), self._max_score)
            return _spread(penalty.points, earned)

        note = deadline.penalty(written, handed_in, 0, 0).note
        return _noted(replace(student, late_policy=policy), Cause.LATE, note) if note else student

    def _by_plugin(self, student: Student, seconds: float) -> Student:
        def policy(earned: dict[str, float]) -> dict[str, float]:
            ask = self._plugin.late_submission_penalty
            asked = {name: ask(student.id, points, seconds) for name, points in earned.items()}
            return {n: max(min(p, earned[n]), 0) for n, p in asked.items() if p is not None}

        late = f"{seconds / 3600:.1f} hours" if seconds >= 3600 else f"{-(-seconds // 60):.0f} min"
        return _noted(replace(student, late_policy=policy), Cause.LATE, f"Handed in {late} late.")

    @cached_property
    def _plugin(self) -> Any:
        quiet = logging.Logger(__name__, logging.ERROR)
        step = AssignLatePenalties(config=self._people.course.config, log=quiet)
        step.init_plugin()
        return step.plugin_inst


def _held(student: Student, cause: Cause, detail: str = "", where: str = "") -> Student:
    return replace(student, holds=(*student.holds, Reason(cause, detail, where)))


def _noted(student: Student, cause: Cause, detail: str = "") -> Student:
    return replace(student, remarks=(*student.remarks, Reason(cause, detail)))


def _spread(penalty: float, earned: dict[str, float]) -> dict[str, float]:
    """Share a penalty out, since the gradebook has one for each notebook and none for the whole."""
    shares = {}
    for name, points in sorted(earned.items()):
        if share := min(penalty, max(points, 0)):
            shares[name] = share
            penalty -= share
    return shares
