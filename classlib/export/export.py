"""Write the sheet of marks and the zip of feedback that an LMS takes back."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from classlib.assignment.course import Course
from classlib.errors import CourseError
from classlib.export.columns import find_column
from classlib.export.feedback import Returned, write_feedback
from classlib.export.history import History
from classlib.export.upload import LeftOut, Upload, choose
from classlib.files.sheets import write_cells
from classlib.grading.events import Exported, SeenInLms, latest
from classlib.grading.locking import locked
from classlib.grading.records import Records
from classlib.grading.results import Status
from classlib.intake.intake import take_in
from classlib.lms import adapter
from classlib.lms.interface import Adapter
from classlib.lms.model import Roster, Withheld, points
from classlib.reports.class_report import write_report
from classlib.reports.summary import warnings
from classlib.reports.update import update_views
from classlib.reports.wording import for_staff
from classlib.roster.reading import marks_in, read_roster

_MOST_NAMED = 15
_WITHHELD = {
    Status.NEEDS_MARKING: "an answer has yet to be marked",
    Status.MISSING: "nothing handed in",
    Withheld.NO_ROW: "no row of the roster is surely theirs, so enter the mark by hand",
    Withheld.SET_THERE: "a mark that was set in {lms} is kept",
    Withheld.THERE_ALREADY: "{lms} has this mark already (--replace sends it again)",
    Withheld.EXCUSED: "excused in {lms}",
    Withheld.NOT_ASSIGNED: "not assigned this work in {lms}",
    Withheld.LOCKED: "the grade is locked in {lms}",
    Withheld.OUT_OF_RANGE: "the mark is outside {lms}'s range, so enter it by hand",
}


@dataclass(frozen=True)
class Export:
    records: Records
    lms: Adapter
    title: str
    out_of: float
    upload: Upload
    returned: Returned
    delivered: int
    """How many students have their feedback from an earlier upload."""
    is_blind: bool

    def lines(self) -> Iterator[str]:
        upload, name, lms = self.upload, self.records.name, self.lms.name
        most, grades = self.records.assignment.max_score, f"grades/{name}/{self.lms.kind}"
        yield from warnings(self.records)
        yield (
            f"{len(upload.sent)} of {len(self.records.students)} marks go to the column "
            f"{self.title}, scaled by {self.out_of / most:.4g} "
            f"({points(most)} points here, {points(self.out_of)} in {lms})."
        )
        if above := [sent.student.id for sent in upload.sent if sent.entry.mark > self.out_of]:
            yield f"Above the maximum, through manual marks: {', '.join(above)}."
        yield from self._left_out()
        if self.delivered:
            yield (
                f"Feedback that {lms} has already is not sent again ({self.delivered}). If its zip "
                "was never uploaded, add --replace and the students' ids."
            )
        if pages := list(self.returned.by_hand.values()):
            yield f"{lms} has no upload to return these feedback pages on, so send them by hand:"
            shown = pages if len(pages) <= _MOST_NAMED else [pages[0].parent]
            yield from (f"  {path.relative_to(self.records.course.root)}" for path in shown)
        if not upload.sent:
            yield "There is nothing to upload yet."
            return
        if self.is_blind:
            yield f"This would undo any mark set in {lms} since the roster was downloaded."
            if self.returned.zipped and not self.lms.replaces_feedback_files:
                yield "It would also send again any feedback that has been uploaded since."
            yield _fresh(self.lms)
        if self.lms.individual_marks and (uneven := self._uneven_groups()):
            yield (
                f"Marks differ within a group ({', '.join(uneven)}). First turn on "
                f"{self.lms.individual_marks}, or {lms} gives one of them to every member."
            )
        feedback = f"{grades}_feedback.zip" if self.returned.zipped else ""
        yield from self.lms.steps(f"{grades}.csv", feedback, upload.entries)

    def _uneven_groups(self) -> list[str]:
        """The students who are sent a mark that someone else in their group is not to have."""
        marks: dict[str, object] = {one.student.id: one.entry.mark for one in self.upload.sent}
        sent = list(marks)
        for one in self.upload.left_out:
            marks[one.student.id] = one.theirs or one.ours
        members = self.records.people.members
        return [s for s in sent if any(marks.get(m, marks[s]) != marks[s] for m in members(s))]

    def _left_out(self) -> Iterator[str]:
        groups: dict[str, list[LeftOut]] = defaultdict(list)
        for one in self.upload.left_out:
            words = _WITHHELD.get(one.why) or _WITHHELD.get(one.student.status)
            why = words and words.format(lms=self.lms.name)
            notes = for_staff(one.student.holds, self.records.name)
            groups[why or f"needs attention. {notes[0]}"].append(one)
        for why, group in groups.items():
            yield f"Left out ({len(group)}), {why.rstrip('.')}:"
            ids = [one.student.id for one in group]
            if group[0].why is Withheld.SET_THERE:
                for one in group:
                    here = points(one.ours or 0)
                    yield f"  {one.student.id} {one.student.name}: {one.theirs} there, {here} here"
                yield f"  To send ours instead, add --replace and their ids: {shlex.join(ids)}"
            elif len(group) <= _MOST_NAMED:
                yield from (f"  {one.student.id} {one.student.name}".rstrip() for one in group)
            else:
                yield "  " + ", ".join(ids)


def export(
    course: Course,
    name: str,
    to: str,
    roster: Path | None = None,
    column: str | None = None,
    replace: Sequence[str] = (),
    was_uploaded: Callable[[], bool] = lambda: False,
) -> Export:
    """Export the current marks. `roster` is a fresh one, which is then remembered.

    The students in `replace` get their mark even if a person has set another in the LMS.
    `was_uploaded` is asked when the roster cannot show what became of an earlier export.
    """
    lms, grades = adapter(to), course.grades(name)
    with locked(course, name):
        if roster:
            _require_kind(read_roster(roster), lms)
            take_in(course, name, None, roster)
        records = Records(course, name, write=True)
        listed = _require_kind(records.people.register.roster, lms)
        if not records.is_graded():
            raise CourseError(f"{name} has not been graded yet. Run `classlib grade {name}` first.")
        if not records.assignment.max_score:
            raise CourseError(f"{name} carries no points, so there are no marks to export.")
        if unknown := set(replace) - set(records.students):
            raise CourseError(f"--replace: there is no student {min(unknown)}. See grades.csv.")
        target = find_column(listed, name, column)
        if (seen := SeenInLms(marks_in(listed))) != latest(SeenInLms, records.store.about()):
            records.store.add(seen)  # roster.csv itself was replaced
        results = update_views(records)
        history = History(records.store.about(), lms.column_name(target))
        upload = choose(results, records.people.register, listed, target, history, replace)
        # A fresh download shows the same marks as an old one if nothing has changed.
        last = latest(Exported, records.store.about())
        is_fresh = roster and last and last.at and roster.stat().st_mtime > last.at.timestamp()
        is_blind = bool(
            history.is_blind and upload.sent and not (is_fresh or lms.guards_newer_marks)
        )
        if is_blind and was_uploaded():
            raise CourseError(f"Marks may have been changed in {lms.name} since. {_fresh(lms)}")
        # A run that stops half-way must not leave last time's marks beside this time's feedback.
        (grades / f"{to}.csv").unlink(missing_ok=True)
        feedback = {one.entry.person.id: one.feedback_digest for one in upload.sent}
        new = [
            one
            for one in upload.sent
            if lms.replaces_feedback_files
            or not lms.takes_feedback_files
            or one.student.id in replace
            or not history.has_feedback(row := one.entry.person.id, feedback[row])
        ]
        returned = write_feedback(records, results, listed, new, grades / f"{to}_feedback.zip")
        for row in returned.by_hand if lms.takes_feedback_files else ():
            del feedback[row]  # no roster can show that it has arrived
        marks = {entry.person.id: entry.mark for entry in upload.entries}
        replaced = tuple(one.entry.person.id for one in upload.sent if one.student.id in replace)
        records.store.add(Exported(lms.column_name(target), marks, replaced, feedback))
        records.store.save()
        write_cells(grades / f"{to}.csv", lms.rows(listed, target, upload.entries))
        write_report(records, results)
    title, delivered = listed.sheet.header[target.place], len(upload.sent) - len(new)
    return Export(records, lms, title, target.out_of or 0, upload, returned, delivered, is_blind)


def _fresh(lms: Adapter) -> str:
    return f"Download {lms.roster_title} ({lms.roster_menu}) again, and export with --roster."


def _require_kind(roster: Roster | None, lms: Adapter) -> Roster:
    if roster is None or roster.kind != lms.kind:
        found = f"{roster.path} is not one" if roster else "none has been given"
        raise CourseError(
            f"The export needs {lms.roster_title} ({lms.roster_menu}), and {found}. "
            "Add --roster FILE."
        )
    return roster
