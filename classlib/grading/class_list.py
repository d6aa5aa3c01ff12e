"""Who is in the class, by the roster and the downloads, and who has an extension."""

from pathlib import Path

from classlib.assignment.course import Course
from classlib.errors import CourseError
from classlib.grading.events import HandIn, Unplaced, latest, of_kind
from classlib.grading.reasons import Cause, Reason
from classlib.grading.store import Store
from classlib.roster.deadlines import FILE_NAME, read_deadline
from classlib.roster.matching import Owner
from classlib.roster.register import Register
from classlib.roster.roster import Roster, read_roster

ROSTER, UNPLACED = "roster.csv", "unplaced"


class ClassList:
    def __init__(
        self, course: Course, name: str, store: Store, roster: Roster | None = None
    ) -> None:
        """Read the class. `roster` stands in for the one that was given last."""
        self.course, self.name, self.store = course, name, store
        grades = course.grades(name)
        if roster is None and (grades / ROSTER).exists():
            roster = read_roster(grades / ROSTER)
        self.handed_in = course.students(name)
        recorded = {s: h for s in self.handed_in if (h := latest(HandIn, store.about(s)))}
        self.register = Register(self.handed_in, {s: h.owner for s, h in recorded.items()}, roster)
        self.names = {student: owner.name for student, owner in self.register.owners.items()}
        self.names |= {student: person.name for student, person in self.register.people.items()}
        kept = {file.path: file for file in of_kind(Unplaced, store.about())}
        self.unplaced = [file for path, file in kept.items() if (grades / UNPLACED / path).exists()]
        """The files that nobody has yet given to a student or deleted."""
        self.deadline = read_deadline(course.root, name, course.assignments())
        self._may_be_theirs = {
            student: Path("grades", name, UNPLACED, file.path).as_posix()
            for file in self.unplaced
            for candidate in file.candidates
            for student in self.register.called(candidate)
        }

    def hand_in(self, student: str) -> HandIn:
        recorded = latest(HandIn, self.store.about(student))
        return recorded or HandIn(Owner("plain", student), student=student)

    def holds(self, student: str) -> tuple[Reason, ...]:
        file = self._may_be_theirs.get(student)
        return (Reason(Cause.UNPLACED_FILE, student, file),) if file else ()

    def remarks(self, student: str) -> tuple[Reason, ...]:
        if not self.register.roster or student in self.register.people:
            return ()
        lines = " and ".join(str(person.row.line) for person in self.register.fits.get(student, []))
        return (Reason(Cause.AMBIGUOUS_ROW if lines else Cause.NOT_ON_ROSTER, lines),)

    def extensions(self) -> dict[str, str]:
        """How deadlines.toml names each student who has an extension."""
        extended: dict[str, str] = {}
        for written in self.deadline.extensions if self.deadline else ():
            found = self.register.called(written)
            # Without a roster, an unknown id may be someone who has yet to hand in.
            if len(found) > 1 or (not found and self.register.roster) or extended.keys() & found:
                raise CourseError(
                    f"{self.course.root / FILE_NAME}: the extension for {written!r} fits "
                    f"{' and '.join(found) or 'no one on the roster'}. Give each student one "
                    "line, with their id from grades.csv."
                )
            extended[found[0] if found else written] = written
        return extended
