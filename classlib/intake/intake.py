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
from classlib.intake import placing
from classlib.intake.assign import Plan, assign, assign_to, require_students
from classlib.intake.download import open_download, sort_download
from classlib.intake.plain import Naming
from classlib.intake.recognise import require_work
from classlib.lms import PLAIN, adapter
from classlib.lms.model import Owner
from classlib.roster import groups
from classlib.roster.matching import shares_word
from classlib.roster.reading import marks_in, read_roster
from classlib.roster.register import Register
from classlib.roster.times import listed_time, parse_time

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
    repeated: list[str] = field(default_factory=list)
    """Those of whom the download held several attempts."""
    lines: list[str] = field(default_factory=list)
    """What to tell the TF."""


def take_in(
    course: Course,
    name: str,
    download: Path | None,
    roster: Path | None,
    student: str | None = None,
    groups_file: Path | None = None,
) -> Intake:
    """Put `download` into submitted/, and remember `roster` and `groups_file`.

    With `student`, a download that holds one person's work is that student's.
    """
    intake, listed = Intake(), read_roster(roster) if roster else None
    if not (download or roster or groups_file):
        return intake
    people = ClassList(course, name, open_store(course, name), listed, groups_file)
    with tempfile.TemporaryDirectory() as scratch:
        plan = _plan(people, download, Path(scratch), student) if download else Plan()
        _require_fit(people.register, plan, download)
        if listed:
            people.store.add(SeenInLms(marks_in(listed)))
            people.store.save()
            write_whole(course.grades(name) / ROSTER, listed.path.read_bytes())
            title = adapter(listed.kind).roster_title
            intake.lines.append(f"{listed.path.name}: {title}, with {len(listed.people)} on it.")
        if groups_file:
            write_whole(course.grades(name) / groups.FILE_NAME, groups_file.read_bytes())
            intake.lines.append(f"{groups_file.name}: {len({*people.teams.values()})} groups.")
        _carry_out(people, plan, intake)
    people.store.save()
    people.extensions()  # one that fits no one on this roster is refused at once
    if download:
        intake.lines += _describe(people, download, intake, chosen=bool(student))
        intake.lines += _unknown_groups(people, plan)
    return intake


def set_hand_in_time(course: Course, name: str, time: str, student: str | None) -> None:
    """Write timestamp.txt for `student`, or else for all whose hand-in time is asked for."""
    people = ClassList(course, name, open_store(course, name))
    try:
        moment = parse_time(time, people.deadline.zone if people.deadline else None, local=True)
    except ValueError:
        raise CourseError(f"--handed-in {time!r}: write it as 2027-03-05 23:59.") from None
    lateness = Lateness(people)
    named = [s for called in people.register.called(student or "") for s in people.members(called)]
    for one in people.handed_in:
        is_asked = Cause.TIME_UNKNOWN in (hold.cause for hold in lateness.apply(Student(one)).holds)
        if one in named if student else is_asked:
            stamp = f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
            write_whole(course.submitted(name, one) / "timestamp.txt", stamp)


def _plan(people: ClassList, source: Path, scratch: Path, student: str | None) -> Plan:
    course, name, register = people.course, people.name, people.register
    notebooks = [path.stem for path in course.source(name).glob("*.ipynb")]
    naming = Naming(
        name,
        {name, *notebooks},
        course.assignments(),
        is_student=lambda key: bool(register.candidates(Owner(PLAIN, key))),
    )
    files = open_download(source, scratch)
    download = sort_download(files, naming, register.roster, len(notebooks) == 1, scratch)
    require_work(course, name, source, download.files)
    if student and len(download.hand_ins) <= 1:
        only = next(iter(download.hand_ins), None)
        if download.kind == PLAIN or not only or len(register.candidates(only.owner)) != 1:
            return assign_to(student, download, register, people.members)
    require_students(download, register, name)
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
            "both from the same course and assignment. Anonymous work fits no roster, and "
            "work that is named after groups needs --groups."
        )


def _carry_out(people: ClassList, plan: Plan, intake: Intake) -> None:
    for student in dict.fromkeys([*plan.hand_ins, *people.handed_in]):
        recorded = after = latest(HandIn, people.store.about(student))
        time = listed_time(people.register, student)
        if files := plan.hand_ins.get(student):
            # With the name kept, a roster that numbers students differently still finds them.
            person = people.register.people.get(student)
            owner = Owner(PLAIN, student, person.name if person else "")
            before = recorded or HandIn(owner, student=student)
            before = placing.keep_earlier(people, files, before)
            intake.repeated += [student] * bool(files.earlier)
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


def _unknown_groups(people: ClassList, plan: Plan) -> list[str]:
    """Say so if work has a student's id but not their name, as Canvas gives a group's."""
    # One assignment's groups must not be taken for the next one's.
    if not people.teams and (people.course.root / groups.FILE_NAME).exists():
        return [f"  If {people.name} is group work, add: --groups {groups.FILE_NAME}"]
    named = [
        files.owner.name
        for student, files in plan.hand_ins.items()
        if student not in people.teams
        and (person := people.register.people.get(student))
        and files.owner.name
        and not shares_word(person, files.owner.name)
    ]
    if 2 * len(named) <= len(plan.hand_ins):
        return []
    return [f"  This looks like group work ({named[0]}). Add --groups, or partners are `missing`."]


def _describe(people: ClassList, download: Path, intake: Intake, chosen: bool) -> list[str]:
    placed = intake.placed
    counts = (f"{len(placed[how])} {words}" for how, words in _PLACEMENTS.items() if placed[how])
    lines = [f"{download.name}: {', '.join(counts) or 'no submission placed'}."]
    for how in filter(placed.get, ("replaced", "older")):
        named = (f"{s} ({people.names[s]})" if people.names.get(s) else s for s in placed[how])
        lines.append(f"  {how.capitalize()}: {', '.join(named)}")
    if intake.repeated:
        lines.append(f"  The last of several attempts counts: {', '.join(intake.repeated)}")
    for again in (placed["older"] or intake.repeated or placed["replaced"] * chosen)[:1]:
        kept = (people.course.grades(people.name) / placing.EARLIER / again).glob("[0-9]*")
        if last := max(kept, key=lambda folder: folder.name.zfill(9), default=None):
            back = ["--from", last.relative_to(people.course.root).as_posix(), "--student", again]
            lines.append(f"  To go back to the files before, use: {shlex.join(back)}")
    if chosen and placed["replaced"] and people.deadline:
        lines.append("  Any earlier hand-in time stands. To change it, add --handed-in TIME.")
    return lines
