"""Take a download and a roster into the course. Everything is checked before anything changes."""

import shlex
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from classlib.assignment.course import Course
from classlib.errors import CourseError
from classlib.lms.intake import ledger as records
from classlib.lms.intake import unplaced
from classlib.lms.intake.assign import Plan, assign, assign_to
from classlib.lms.intake.classlist import ClassList
from classlib.lms.intake.download import (
    Naming,
    open_download,
    sort_download,
)
from classlib.lms.intake.filenames import Owner
from classlib.lms.intake.ledger import Entry, Ledger
from classlib.lms.intake.placing import place, record
from classlib.lms.intake.recognise import require_work
from classlib.roster.register import Register
from classlib.roster.roster import read_roster
from classlib.roster.times import worksheet_time

_ROSTERS = {"canvas": "Canvas gradebook", "moodle": "Moodle worksheet", "plain": "class list"}


@dataclass
class Intake:
    """What happened, as lists of student ids."""

    roster: str = ""
    download: str = ""
    new: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    older: list[str] = field(default_factory=list)
    unplaced: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    names: dict[str, str] = field(default_factory=dict)
    advice: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        lines = [self.roster]
        if self.download:
            counts = {"new": self.new, "handed in again": self.replaced}
            counts |= {"unchanged": self.unchanged, "older than what is here": self.older}
            told = ", ".join(f"{len(ids)} {what}" for what, ids in counts.items() if ids)
            lines.append(f"{self.download}: {told or 'no submission placed'}.")
        if self.replaced:
            lines.append(
                f"  Handed in again (the earlier files are kept): {self._named(self.replaced)}"
            )
        if self.older:
            lines.append(f"  Older, so the later hand-in stays: {self._named(self.older)}")
        return [*filter(None, lines), *self.advice, *self.unplaced, *self.warnings]

    def _named(self, students: list[str]) -> str:
        return ", ".join(f"{s} ({self.names[s]})" if self.names.get(s) else s for s in students)


def take_in(
    course: Course,
    name: str,
    download: Path | None,
    roster: Path | None,
    student: str | None = None,
) -> Intake:
    """Put `download` into submitted/ and remember `roster`.

    With `student`, a download that holds one person's work is that student's.
    """
    grades = course.grades(name)
    ledger = records.read_ledger(grades)
    intake = Intake()
    if download or roster:
        listed = read_roster(roster) if roster else records.remembered_roster(grades)
        register = Register(course.students(name), ledger.entries, listed)
        with tempfile.TemporaryDirectory() as scratch:
            plan = Plan()
            if download:
                plan = _plan(course, name, download, Path(scratch), register, student, intake)
            _require_fit(register, plan, download)
            grades.mkdir(parents=True, exist_ok=True)
            if roster and listed:
                records.remember_roster(grades, listed)
                size = len(listed.people)
                intake.roster = f"{roster.name}: a {_ROSTERS[listed.kind]} with {size} on it."
            _carry_out(course, name, plan, ledger, register, intake)
        records.write_ledger(grades, ledger)
    people = ClassList(course, name)
    intake.unplaced, intake.warnings = people.unplaced, people.warnings
    intake.names = people.names
    for again in (intake.older or (intake.replaced if student else []))[:1]:
        kept = (grades / records.EARLIER / again).glob("[0-9]*")
        if last := max(kept, key=lambda folder: folder.name.zfill(9), default=None):
            back = ["--from", last.relative_to(course.root).as_posix(), "--student", again]
            intake.advice.append(f"  To go back to the files before, use: {shlex.join(back)}")
    if student and intake.replaced and people.deadline:
        stamp = course.submitted(name, intake.replaced[0]) / "timestamp.txt"
        intake.advice.append(f"  Any earlier hand-in time stands. To change it, write {stamp}.")
    return intake


def _plan(
    course: Course,
    name: str,
    source: Path,
    scratch: Path,
    register: Register,
    student: str | None,
    intake: Intake,
) -> Plan:
    files = open_download(source, scratch)
    notebooks = [path.stem for path in course.source(name).glob("*.ipynb")]
    naming = Naming(
        name,
        {name, *notebooks},
        course.assignments(),
        is_student=lambda key: bool(register.candidates(Owner("plain", key))),
    )
    download = sort_download(files, naming)
    require_work(course, name, source, download.files)
    origin = "named by student" if download.kind == "plain" else f"from {download.kind.title()}"
    intake.download = f"{source.name}, {origin}"
    if student and len(download.hand_ins) <= 1:
        hand_in = next(iter(download.hand_ins), None)
        if download.kind == "plain" or not hand_in or len(register.candidates(hand_in.owner)) != 1:
            intake.download = source.name
            return assign_to(student, download, register)
    plan = assign(download, register)
    if not plan.hand_ins and not any(stray.candidates for stray in plan.strays):
        first = next((f"{s.origin} {s.reason}" for s in plan.strays), f"it holds no {name} folder")
        raise CourseError(
            f"No file of {source} could be given to a student: {first}. Nothing was changed. "
            "Name each file or folder after its student, or add --student ID for one file."
        )
    return plan


def _require_fit(register: Register, plan: Plan, download: Path | None) -> None:
    """One student may have joined late. If no one is on the roster, it is another class's."""
    owners = {s: h.owner for s, h in plan.hand_ins.items()} if download else register.owners
    fitting = (s in register.people or register.rows(owner) for s, owner in owners.items())
    if register.roster and len(owners) > 1 and not any(fitting):
        work = download or "the submitted work"
        raise CourseError(
            f"No student of {work} is on {register.roster.path}. Nothing was changed. Download "
            "both from the same course and assignment. Anonymous and group work fit no roster."
        )


def _carry_out(
    course: Course, name: str, plan: Plan, ledger: Ledger, register: Register, intake: Intake
) -> None:
    grades = course.grades(name)
    for student, hand_in in plan.hand_ins.items():
        person = register.people.get(student)
        # With the name kept, a roster that numbers students differently still finds them.
        owner = Owner("plain", student, person.name if person else "")
        entry = ledger.entries.setdefault(student, Entry(owner))
        outcome = place(course, name, student, hand_in, entry, plan.chosen)
        getattr(intake, outcome).append(student)
        if outcome != "older":
            record(entry, hand_in, worksheet_time(register, student), outcome == "replaced")
    for student, entry in ledger.entries.items():
        time = worksheet_time(register, student)
        if time != entry.moodle_time and (entry.moodle_time_is_old or not entry.moodle_time):
            entry.moodle_time, entry.moodle_time_is_old = time, False
    unplaced.release(grades, ledger, (p for h in plan.hand_ins.values() for p in h.pieces))
    for stray in plan.strays:
        unplaced.keep(grades, ledger, stray)
