"""Take a download and a roster into the course. Everything is checked before anything changes."""

import shlex
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from classlib.assignment.course import Course
from classlib.errors import CourseError
from classlib.files import write_whole
from classlib.grading.class_list import ROSTER, ClassList
from classlib.grading.events import HandIn, SeenInLms, latest
from classlib.grading.final_grade import Student
from classlib.grading.lateness import Lateness
from classlib.grading.migrate import open_store
from classlib.grading.reasons import Cause
from classlib.lms.intake import placing
from classlib.lms.intake.assign import Plan, assign, assign_to
from classlib.lms.intake.download import Naming, open_download, sort_download
from classlib.lms.intake.recognise import require_work
from classlib.roster.matching import Owner
from classlib.roster.register import Register
from classlib.roster.roster import read_roster
from classlib.roster.times import parse_time, worksheet_time

_ROSTERS = {"canvas": "Canvas gradebook", "moodle": "Moodle worksheet", "plain": "class list"}
_PLACEMENTS = {
    "new": "new",
    "replaced": "handed in again (the earlier files are kept)",
    "unchanged": "unchanged",
    "older": "older, so the later hand-in stays",
}


@dataclass
class Intake:
    placed: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The students in the download, by `placing.Placement`."""
    lines: list[str] = field(default_factory=list)
    """What to tell the TF."""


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
    intake, listed = Intake(), read_roster(roster) if roster else None
    if not (download or roster):
        return intake
    people = ClassList(course, name, open_store(course, name), listed)
    with tempfile.TemporaryDirectory() as scratch:
        plan = _plan(people, download, Path(scratch), student) if download else Plan()
        _require_fit(people.register, plan, download)
        if listed:
            people.store.add(SeenInLms(listed.marks()))
            people.store.save()
            write_whole(course.grades(name) / ROSTER, listed.path.read_bytes())
            size = len(listed.people)
            intake.lines.append(f"{listed.path.name}: a {_ROSTERS[listed.kind]} with {size} on it.")
        _carry_out(people, plan, intake)
    people.store.save()
    people.extensions()  # one that fits no one on this roster is refused at once
    if download:
        intake.lines += _describe(people, download, intake.placed, chosen=bool(student))
    return intake


def set_hand_in_time(course: Course, name: str, time: str, student: str | None) -> None:
    """Write timestamp.txt for `student`, or else for all whose hand-in time is asked for."""
    people = ClassList(course, name, open_store(course, name))
    try:
        moment = parse_time(time, people.deadline.zone if people.deadline else None, local=True)
    except ValueError:
        raise CourseError(f"--handed-in {time!r}: write it as 2027-03-05 23:59.") from None
    lateness = Lateness(people)
    for one in people.handed_in:
        is_asked = Cause.TIME_UNKNOWN in (hold.cause for hold in lateness.apply(Student(one)).holds)
        if one in people.register.called(student) if student else is_asked:
            stamp = f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
            write_whole(course.submitted(name, one) / "timestamp.txt", stamp)


def _plan(people: ClassList, source: Path, scratch: Path, student: str | None) -> Plan:
    course, name, register = people.course, people.name, people.register
    notebooks = [path.stem for path in course.source(name).glob("*.ipynb")]
    naming = Naming(
        name,
        {name, *notebooks},
        course.assignments(),
        is_student=lambda key: bool(register.candidates(Owner("plain", key))),
    )
    download = sort_download(open_download(source, scratch), naming)
    require_work(course, name, source, download.files)
    if student and len(download.hand_ins) <= 1:
        files = next(iter(download.hand_ins), None)
        if download.kind == "plain" or not files or len(register.candidates(files.owner)) != 1:
            return assign_to(student, download, register)
    # Work that was marked anonymously keeps its attachment number when Canvas shows the name.
    masked = {people.hand_in(s).attachment: s for s in people.handed_in if s.startswith("anon_")}
    plan = assign(download, register, masked)
    if not plan.hand_ins and not any(stray.candidates for stray in plan.strays):
        first = next((f"{s.origin} {s.reason}" for s in plan.strays), f"it holds no {name} folder")
        raise CourseError(
            f"No file of {source} could be given to a student: {first}. Nothing was changed. "
            "Name each file or folder after its student, or add --student ID for one file."
        )
    return plan


def _require_fit(register: Register, plan: Plan, download: Path | None) -> None:
    """Refuse a roster that has none of the students. One alone may have joined late."""
    owners = {s: h.owner for s, h in plan.hand_ins.items()} if download else register.owners
    fitting = (s in register.people or register.rows(owner) for s, owner in owners.items())
    if register.roster and len(owners) > 1 and not any(fitting):
        work = download or "the submitted work"
        raise CourseError(
            f"No student of {work} is on {register.roster.path}. Nothing was changed. Download "
            "both from the same course and assignment. Anonymous and group work fit no roster."
        )


def _carry_out(people: ClassList, plan: Plan, intake: Intake) -> None:
    for student in dict.fromkeys([*plan.hand_ins, *people.handed_in]):
        recorded = after = latest(HandIn, people.store.about(student))
        time = worksheet_time(people.register, student)
        if files := plan.hand_ins.get(student):
            # With the name kept, a roster that numbers students differently still finds them.
            person = people.register.people.get(student)
            owner = Owner("plain", student, person.name if person else "")
            before = recorded or HandIn(owner, student=student)
            placement = placing.place(people, files, before, plan.chosen)
            intake.placed[placement].append(student)
            after = placing.updated(before, files, placement, time)
        if (
            after
            and time != after.moodle_time
            and (after.moodle_time_is_old or not after.moodle_time)
        ):
            after = replace(after, moodle_time=time, moodle_time_is_old=False)
        if after and after != recorded:
            people.store.add(replace(after, at=datetime.now(UTC)))
    placing.release_unplaced(people, (f for h in plan.hand_ins.values() for f in h.pieces))
    for stray in plan.strays:
        placing.keep_unplaced(people, stray)


def _describe(
    people: ClassList, download: Path, placed: dict[str, list[str]], chosen: bool
) -> list[str]:
    counts = (f"{len(placed[how])} {words}" for how, words in _PLACEMENTS.items() if placed[how])
    lines = [f"{download.name}: {', '.join(counts) or 'no submission placed'}."]
    for how in filter(placed.get, ("replaced", "older")):
        named = (f"{s} ({people.names[s]})" if people.names.get(s) else s for s in placed[how])
        lines.append(f"  {how.capitalize()}: {', '.join(named)}")
    for again in (placed["older"] or placed["replaced"] * chosen)[:1]:
        kept = (people.course.grades(people.name) / placing.EARLIER / again).glob("[0-9]*")
        if last := max(kept, key=lambda folder: folder.name.zfill(9), default=None):
            back = ["--from", last.relative_to(people.course.root).as_posix(), "--student", again]
            lines.append(f"  To go back to the files before, use: {shlex.join(back)}")
    if chosen and placed["replaced"] and people.deadline:
        lines.append("  Any earlier hand-in time stands. To change it, add --handed-in TIME.")
    return lines
