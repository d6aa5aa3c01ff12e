"""An assignment that is open for marking: it saves actions, and notices what others change."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from classlib.assignment.course import Course
from classlib.errors import CourseError
from classlib.grading import overrides
from classlib.grading.events import MarkingBegan, latest
from classlib.grading.locking import locked
from classlib.grading.records import Records
from classlib.grading.results import ClassResults, StudentResult
from classlib.marking.actions import Action, ChooseWork, EditRubric, events_of
from classlib.reports.class_report import write_report
from classlib.reports.update import update_views
from classlib.roster import deadlines, groups


@dataclass(frozen=True)
class Receipt:
    """Every action that is not `refused` is in the store."""

    new: list[Action] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)
    """Why, by the action's id."""


class MarkingSession:
    """It holds the assignment's lock only while it reads or saves, so other commands can run."""

    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, name
        self.results: dict[str, StudentResult] = {}
        self.snapshot = ""
        """Changes whenever everything has been read anew."""
        self.changes: list[str] = []
        """The students whose marks have been saved since then, in order."""
        self.authors: dict[str, str] = {}
        """Who did each action that the store has, by its id."""
        self._stamps: list[object] = []
        self.refresh()

    @property
    def identity(self) -> str:
        began = latest(MarkingBegan, self.records.store.about())
        return began.id if began else ""

    def refresh(self, wait: bool = True) -> None:
        """Read everything again if Formgrader, another command or the author has changed it."""
        if self._stamps != self._stamps_now():
            with self._current(wait):
                pass

    def save(self, actions: Sequence[Action], wait: bool = True) -> Receipt:
        """Save, all at once, those that can be taken and have not been already."""
        receipt = Receipt()
        with self._current(wait):
            for action in actions:
                try:
                    if action.id not in self.authors:
                        self.records.store.add(*events_of(action, self.records))
                        self.authors[action.id] = action.by
                        receipt.new.append(action)
                except CourseError as error:
                    receipt.refused[action.id] = str(error)
            if any(isinstance(action, ChooseWork) for action in receipt.new):
                self._take_snapshot()  # there are other answers to mark now
            elif receipt.new:
                students = {getattr(action, "student", "") for action in receipt.new}
                is_for_all = any(isinstance(action, EditRubric) for action in receipt.new)
                self._note(self.records.results(None if is_for_all else sorted(students)))
        return receipt

    def publish(self) -> ClassResults:
        """Bring grades.csv, the feedback and the report up to date."""
        with self._current(wait=True):
            write_report(self.records, results := update_views(self.records))
        return results

    @contextmanager
    def _current(self, wait: bool) -> Iterator[None]:
        """Hold the lock, with the records as they are on disk. After a failure they are reread."""
        with locked(self.course, self.name, wait):
            known, self._stamps = self._stamps, []
            # Taken first, so that an edit which is made meanwhile is not missed.
            inputs = _stamps(self._inputs())
            if known != self._stamps_now():
                self._read()
            yield
            self._stamps = inputs + _stamps(self._databases())

    def _read(self) -> None:
        self.records = records = Records(self.course, self.name, write=True)
        if not records.is_graded():
            raise CourseError(
                f"{self.name} has not been graded. Run `classlib grade {self.name}` first."
            )
        if not self.identity:
            records.store.add(MarkingBegan(id=secrets.token_hex(8)))
            records.take_rubrics()
        self._take_snapshot()
        events = (e for student in ["", *records.students] for e in records.store.about(student))
        self.authors = {event.id: event.by for event in events}

    def _take_snapshot(self) -> None:
        self.results = {student.id: student for student in self.records.results().everyone}
        self.snapshot, self.changes = secrets.token_hex(4), []

    def _note(self, results: ClassResults) -> None:
        self.results |= {student.id: student for student in results.everyone}
        self.changes += [student.id for student in results.everyone]

    def _inputs(self) -> list[Path]:
        notebooks = sorted(self.course.source(self.name).glob("*.ipynb"))
        sheets = (self.course.grades(self.name) / sheet.FILE_NAME for sheet in (overrides, groups))
        return [*notebooks, *sheets, self.course.root / deadlines.FILE_NAME]

    def _databases(self) -> list[Path]:
        gradebook = Path(self.course.directory.db_url.removeprefix("sqlite:///"))
        return [self.course.grades(self.name) / "store.db", gradebook]

    def _stamps_now(self) -> list[object]:
        return _stamps(self._inputs() + self._databases())


def _stamps(paths: list[Path]) -> list[object]:
    """What changes when each file does. SQLite counts its writes in its first bytes."""
    stamps: list[object] = [None] * len(paths)
    for place, path in enumerate(paths):
        with suppress(OSError), path.open("rb") as file:
            stamps[place] = path.stat().st_mtime_ns, file.read(32)
    return stamps
