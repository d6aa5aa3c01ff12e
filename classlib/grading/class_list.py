"""Who is in the class and in which group, and who has an extension."""

from dataclasses import dataclass
from pathlib import Path

from classlib.assignment.course import Course
from classlib.errors import CourseError
from classlib.grading.events import HandIn, Unplaced, latest, of_kind
from classlib.grading.reasons import Cause, Reason
from classlib.grading.store import Store
from classlib.lms import PLAIN
from classlib.lms.model import Owner, Roster
from classlib.roster import groups
from classlib.roster.deadlines import FILE_NAME, read_deadline
from classlib.roster.reading import read_roster
from classlib.roster.register import Register

ROSTER, UNPLACED = "roster.csv", "unplaced"


@dataclass(frozen=True)
class Team:
    """A group, with its members as students' ids."""

    name: str
    members: tuple[str, ...]
    counts: tuple[str, ...] = ()
    """Those whose work staff have chosen."""


class ClassList:
    def __init__(
        self,
        course: Course,
        name: str,
        store: Store,
        roster: Roster | None = None,
        groups_file: Path | None = None,
    ) -> None:
        """Read the class. `roster` and `groups_file` stand in for those that were given last."""
        self.course, self.name, self.store = course, name, store
        grades = course.grades(name)
        if roster is None and (grades / ROSTER).exists():
            roster = read_roster(grades / ROSTER)
        self.handed_in = course.students(name)
        recorded = {s: h for s in self.handed_in if (h := latest(HandIn, store.about(s)))}
        path = groups_file or grades / groups.FILE_NAME
        written = groups.read_groups(path) if groups_file or path.exists() else []
        listed = groups.listed_groups(roster) if roster else []
        named = {group.name.casefold() for group in written}
        every = [*written, *(group for group in listed if group.name.casefold() not in named)]
        owners = {student: hand_in.owner for student, hand_in in recorded.items()}
        self.register = Register(self.handed_in, owners, roster, every)
        self.names = {student: owner.name for student, owner in self.register.owners.items()}
        for student in (s for folders in self.register.holding.values() for s in folders):
            self.names[student] = ""  # it is the group's
        self.names |= {student: person.name for student, person in self.register.people.items()}
        self.teams: dict[str, Team] = {}
        """By member."""
        self.strangers: list[str] = []
        """Those in groups.csv who are not in the class, though others of their group are."""
        for group in every:
            self._add_team(group, path)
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

    def _add_team(self, group: groups.Group, path: Path) -> None:
        members, counts, strangers = dict.fromkeys(self.register.holding[group]), [], []
        for member in group.members:
            found, who = self.register.member(member), member.ids[0]
            if member.line and (len(found) > 1 or self.teams.keys() & found):
                fault = f"fits {' and '.join(found)}" if found[1:] else "is in two groups"
                raise CourseError(
                    f"{path}, line {member.line}: {who} {fault}. Give each student once, by their "
                    "id from grades.csv."
                )
            members |= dict.fromkeys(found)
            counts += found * member.counts
            strangers += [] if found else [f"{who} (line {member.line})"]
            for student in found:
                self.names[student] = self.names.get(student) or member.name
        # Where groups.csv and the roster disagree, groups.csv counts.
        team = Team(group.name, tuple(s for s in members if s not in self.teams), tuple(counts))
        self.teams |= dict.fromkeys(team.members, team)
        self.strangers += strangers * bool(members)

    def members(self, student: str) -> tuple[str, ...]:
        """The student and all who hand in with them."""
        return self.teams[student].members if student in self.teams else (student,)

    def hand_in(self, student: str) -> HandIn:
        recorded = latest(HandIn, self.store.about(student))
        return recorded or HandIn(Owner(PLAIN, student), student=student)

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
