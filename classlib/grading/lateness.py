"""When each student handed in, and what that costs: by deadlines.toml, or by nbgrader's plugin."""

import logging
from collections import Counter
from collections.abc import Iterable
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
from classlib.lms import adapter
from classlib.roster.deadlines import Deadline
from classlib.roster.times import listed_time, listing, parse_time, read_listed_time, read_timestamp


class Lateness:
    def __init__(self, people: ClassList, max_score: float = 0) -> None:
        self._people, self._max_score, self._extended = people, max_score, people.extensions()

    def kindest(self, student: Student, copies: Iterable[str], *times: datetime | None) -> Student:
        """`apply`, by the hand-in that costs least of those who handed in the same work."""
        timed = (self.apply(replace(student, id=copy), *times) for copy in copies)
        if len(every := [replace(one, id=student.id) for one in timed]) == 1:
            return every[0]
        whole = {"": self._max_score}
        return min(every, key=lambda one: (len(one.holds), sum(one.late_policy(whole).values())))

    def apply(
        self, student: Student, due: datetime | None = None, recorded: datetime | None = None
    ) -> Student:
        """Add the hand-in time and the late policy. `due` and `recorded` are the gradebook's."""
        hand_in, deadline = self._people.hand_in(student.id), self._people.deadline
        listed = listed_time(self._people.register, student.id)
        if hand_in.through_lms and listed and listed != hand_in.moodle_time:
            return _held(student, Cause.WORKSHEET_NEWER, f"{listed}, not {hand_in.moodle_time}")
        try:
            student = replace(student, handed_in=self._stamped(student.id))
            is_draft = hand_in.through_lms and listing(self._people.register, student.id).is_draft
            if is_draft and not student.handed_in:
                return _held(student, Cause.DRAFT, student.id)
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
        if not handed_in and hand_in.time:
            handed_in = parse_time(hand_in.time, deadline.zone, local=True)
        if not handed_in and hand_in.moodle_time and adapter(hand_in.owner.kind).lists_times:
            if hand_in.moodle_time_is_old:
                return _held(student, Cause.WORKSHEET_OLDER)
            handed_in = _in_zone(hand_in.moodle_time, deadline)
        deadline, is_unread = self._own(student.id, deadline)
        if not handed_in:
            came = self._people.store.first_seen.get(student.id)
            if adapter(hand_in.owner.kind).takes_late_penalty:
                return _noted(student, Cause.ON_TIME_IN_CANVAS)
            if came and deadline.days_late(came):
                return _held(student, Cause.TIME_UNKNOWN, student.id)
            return student if came else _noted(student, Cause.NO_TIME)
        if is_unread and deadline.days_late(handed_in):
            return _held(student, Cause.EXTENSION_IN_MOODLE)

        def policy(earned: dict[str, float]) -> dict[str, float]:
            penalty = deadline.penalty(handed_in, sum(earned.values()), self._max_score)
            return _spread(penalty.points, earned)

        note = deadline.penalty(handed_in, 0, 0).note
        return _noted(replace(student, late_policy=policy), Cause.LATE, note) if note else student

    def _own(self, student: str, deadline: Deadline) -> tuple[Deadline, bool]:
        """The latest due time given to any of their group, and whether another cannot be read."""
        members = self._people.members(student)
        extended = [deadline.extensions[self._extended[s]] for s in members if s in self._extended]
        times, is_unread = [deadline.due, *extended], False
        listed = [listing(self._people.register, member) for member in members]
        overrides = (one.due for one in listed if one.due != self._class_due)
        for text in filter(None, [*overrides, *(one.extension for one in listed)]):
            try:
                times.append(_in_zone(text, deadline))
            except ValueError:
                is_unread = not extended
        return replace(deadline, due=max(times)), is_unread

    @cached_property
    def _class_due(self) -> str:
        """The roster's due time for those with no override, whose place deadlines.toml takes."""
        register, deadline = self._people.register, self._people.deadline
        counts = Counter(listing(register, student).due for student in register.people)
        if not deadline or "" in counts or counts.total() < 2:
            return ""
        moments: dict[str, datetime] = {}
        for text in counts:
            with suppress(ValueError):
                moments[text] = _in_zone(text, deadline)
        if deadline.due in moments.values():
            return ""
        return min(moments, key=lambda text: (-counts[text], moments[text]), default="")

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


def _in_zone(text: str, deadline: Deadline) -> datetime:
    moment = read_listed_time(text)
    return moment.replace(tzinfo=moment.tzinfo or deadline.zone).astimezone(deadline.zone)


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
