"""What the roster, the downloads and deadlines.toml say about each student."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime

from classlib.assignment.course import Course
from classlib.errors import CourseError
from classlib.lms.intake import unplaced
from classlib.lms.intake.filenames import Owner
from classlib.lms.intake.ledger import Entry, Unplaced, read_ledger, remembered_roster
from classlib.roster.deadlines import FILE_NAME, Deadline, Penalty, read_deadline
from classlib.roster.register import Register
from classlib.roster.times import (
    read_moodle_time,
    read_timestamp,
    worksheet_cell,
    worksheet_time,
)

NO_TIME = "No hand-in time is known, so no late penalty was taken."
NOT_LATE_IN_CANVAS = "Canvas gives no hand-in time and does not mark this late: no penalty."


class ClassList:
    def __init__(self, course: Course, name: str) -> None:
        self._course, self._name = course, name
        grades = course.grades(name)
        ledger = read_ledger(grades)
        self._entries = ledger.entries
        self.register = Register(course.students(name), ledger.entries, remembered_roster(grades))
        self.names = {student: owner.name for student, owner in self.register.owners.items()}
        self.names |= {student: person.name for student, person in self.register.people.items()}
        waiting = unplaced.waiting(grades, ledger)
        self.unplaced = unplaced.describe(name, waiting)
        self._doubts = self._find_doubts(waiting)
        self.deadline = read_deadline(course.root, name, course.assignments())
        self._extended = self._find_extended()
        self.warnings = tuple(
            f"{FILE_NAME} gives {written} an extension, but no one of that id has handed in."
            for student, written in self._extended.items()
            if student not in self.register.known
        ) + tuple(
            f"Canvas marks {written} LATE and takes its own penalty. Give the extension there."
            for student, written in self._extended.items()
            if self.entry(student).late
        )

    def entry(self, student: str) -> Entry:
        return self._entries.get(student) or Entry(Owner("plain", student))

    def notes(self, student: str) -> tuple[str, ...]:
        """For staff. None of them changes the status."""
        notes = []
        if self.entry(student).late:
            notes.append("Canvas marks this LATE; any penalty is left to Canvas.")
        if self.register.roster and student not in self.register.people:
            rows = self.register.fits.get(student, [])
            lines = " and ".join(str(person.row.line) for person in rows)
            if len(rows) > 1:
                notes.append(f"Fits lines {lines} of the roster.")
            elif rows:
                notes.append(f"Another submission also fits line {lines} of the roster.")
            else:
                notes.append("Not on the roster.")
        return tuple(notes)

    def attention(self, student: str) -> str:
        """Why no mark can be given, and the next step; or nothing."""
        if student in self._doubts:
            return self._doubts[student]
        entry, listed = self.entry(student), worksheet_time(self.register, student)
        if entry.through_lms and listed and listed != entry.moodle_time:
            return (
                f"Moodle's worksheet has a hand-in of {listed}, but these files are of "
                f"{entry.moodle_time}. Download both again, and use --from and --roster."
            )
        try:
            self._handed_in(student)
        except CourseError as error:
            return str(error)
        return ""

    def penalty(self, student: str, score: float, max_score: float) -> Penalty | None:
        """None where deadlines.toml has no say. `score` is the total before any penalty."""
        if self.entry(student).late:
            return Penalty(0)  # Canvas applies its own policy to the mark that it imports
        if self.deadline is None:
            return None
        try:
            handed_in = self._handed_in(student)
        except CourseError:
            handed_in = None  # `attention` holds the mark back
        if handed_in is None:
            entry = self.entry(student)
            is_canvas = entry.through_lms and entry.owner.kind == "canvas"
            return Penalty(0, NOT_LATE_IN_CANVAS if is_canvas else NO_TIME)
        written = self._extended.get(student, student)
        return self.deadline.penalty(written, handed_in, score, max_score)

    def _handed_in(self, student: str) -> datetime | None:
        if self.deadline is None:
            return None
        folder = self._course.submitted(self._name, student)
        try:
            stamped = read_timestamp(folder, self.deadline.zone)
            return stamped or self._moodle_time(student, self.deadline)
        except ValueError as error:
            raise CourseError(
                f"The hand-in time {str(error)!r} cannot be read for certain. Write it in "
                f"{folder / 'timestamp.txt'} in this form: "
                f"2027-03-05 23:59:00 {self.deadline.zone.key}"
            ) from error

    def _moodle_time(self, student: str, deadline: Deadline) -> datetime | None:
        entry = self.entry(student)
        if not (entry.owner.kind == "moodle" and entry.moodle_time):
            return None
        if entry.moodle_time_is_old:
            raise CourseError(
                "These files are newer than Moodle's worksheet, so their hand-in time is not "
                "known. Download the worksheet again, and use --roster."
            )
        handed_in = read_moodle_time(entry.moodle_time)
        handed_in = handed_in.replace(tzinfo=handed_in.tzinfo or deadline.zone)
        granted = "extension" in worksheet_cell(self.register, student, "Status").lower()
        if granted and student not in self._extended and deadline.days_late(student, handed_in):
            raise CourseError(f"Moodle shows an extension. Add it to {FILE_NAME}.")
        return handed_in

    def _find_doubts(self, waiting: Mapping[str, Unplaced]) -> dict[str, str]:
        files: dict[str, list[str]] = defaultdict(list)
        for path, why in waiting.items():
            for candidate in why.candidates:
                for student in self.register.called(candidate):
                    files[student].append(path)
        commands = {s: unplaced.command(self._name, paths[0], s) for s, paths in files.items()}
        return {s: f"A file may be theirs. If so, run `{run}`." for s, run in commands.items()}

    def _find_extended(self) -> dict[str, str]:
        """How deadlines.toml names each student who has an extension."""
        extended: dict[str, str] = {}
        for written in self.deadline.extensions if self.deadline else ():
            found = self.register.called(written)
            # Without a roster, an unknown id may be someone who has yet to hand in.
            if len(found) > 1 or (not found and self.register.roster) or extended.keys() & found:
                raise CourseError(
                    f"{self._course.root / FILE_NAME}: the extension for {written!r} fits "
                    f"{' and '.join(found) or 'no one on the roster'}. Give each student one "
                    "line, with their id from grades.csv."
                )
            extended[found[0] if found else written] = written
        return extended
