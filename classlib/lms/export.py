"""Write the sheet of marks and the zip of feedback that an LMS takes back."""

import shlex
import shutil
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from classlib.assignment.course import Course
from classlib.errors import CourseError
from classlib.files import replacing, write_whole
from classlib.files.sheets import write_cells
from classlib.grading.events import Exported, HandIn, SeenInLms, latest
from classlib.grading.locking import locked
from classlib.grading.records import Records
from classlib.grading.results import Status
from classlib.lms import canvas, moodle
from classlib.lms.history import History
from classlib.lms.intake.intake import take_in
from classlib.lms.intake.recognise import FEEDBACK_COMMENT
from classlib.lms.upload import Column, LeftOut, Sent, Upload, Withheld, choose, points
from classlib.reports.class_report import write_report
from classlib.reports.feedback import Feedback
from classlib.reports.summary import warnings
from classlib.reports.update import update_views
from classlib.reports.wording import for_staff
from classlib.roster.roster import Roster, read_roster


class Adapter(Protocol):
    """What an export needs of an LMS. Each is a module."""

    ROSTER: str
    """What its roster is called, and where to download it."""
    UPLOADS: tuple[str, str]
    """Where the marks and the feedback are uploaded."""
    GUARDS_NEWER_MARKS: bool
    """Whether it skips a row that was marked after the roster was downloaded."""

    def find_column(self, roster: Roster, name: str, wanted: str | None) -> Column: ...

    def rows(self, roster: Roster, column: Column, sent: list[Sent]) -> list[list[str]]: ...

    def feedback_files(self, sent: Sent, hand_in: HandIn, feedback: Feedback) -> dict[str, bytes]:
        """By the names that it hands back. Empty if it has no way to."""


ADAPTERS: dict[str, Adapter] = {"canvas": canvas, "moodle": moodle}
BY_HAND = "send_by_hand"
_MOST_NAMED = 15
_WITHHELD = {
    Status.NEEDS_MARKING: "an answer waits in Formgrader",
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
    to: str
    title: str
    out_of: float
    upload: Upload
    by_hand: list[Path]
    is_blind: bool

    def lines(self) -> Iterator[str]:
        upload, name, lms = self.upload, self.records.name, self.to.title()
        most, grades = self.records.assignment.max_score, f"grades/{name}/{self.to}"
        yield from warnings(self.records)
        yield (
            f"{len(upload.sent)} of {len(self.records.students)} marks go to the column "
            f"{self.title}, scaled by {self.out_of / most:.4g} "
            f"({points(most)} points here, {points(self.out_of)} in {lms})."
        )
        if above := [sent.student.id for sent in upload.sent if sent.mark > self.out_of]:
            yield f"Above the maximum, through manual marks: {', '.join(above)}."
        yield from self._left_out()
        if self.by_hand:
            yield f"{lms} has no upload to return this feedback on, so send it by hand:"
            yield from (f"  {page.relative_to(self.records.course.root)}" for page in self.by_hand)
        if not upload.sent:
            yield "There is nothing to upload yet."
            return
        if self.is_blind:
            yield f"This would undo any mark set in {lms} since the roster was downloaded."
            yield _fresh(self.to)
        for file, where in zip((".csv", "_feedback.zip"), ADAPTERS[self.to].UPLOADS, strict=True):
            yield f"Upload {grades}{file} in {lms}: {where}."

    def _left_out(self) -> Iterator[str]:
        groups: dict[str, list[LeftOut]] = defaultdict(list)
        for one in self.upload.left_out:
            words = _WITHHELD.get(one.why) or _WITHHELD.get(one.student.status)
            why = words and words.format(lms=self.to.title())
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
    lms, grades = ADAPTERS[to], course.grades(name)
    with locked(course, name):
        if roster:
            _require_kind(read_roster(roster), to)
            take_in(course, name, None, roster)
        records = Records(course, name, write=True)
        listed = _require_kind(records.people.register.roster, to)
        if not records.is_graded():
            raise CourseError(f"{name} has not been graded yet. Run `classlib grade {name}` first.")
        if not records.assignment.max_score:
            raise CourseError(f"{name} carries no points, so there are no marks to export.")
        if unknown := set(replace) - set(records.students):
            raise CourseError(f"--replace: there is no student {min(unknown)}. See grades.csv.")
        target = lms.find_column(listed, name, column)
        if (seen := SeenInLms(listed.marks())) != latest(SeenInLms, records.store.about()):
            records.store.add(seen)  # roster.csv itself was replaced
        results = update_views(records)
        history = History(records.store.about(), listed.column_name(target.place))
        upload = choose(results, records.people.register, target, history, replace)
        # A fresh download shows the same marks as an old one if nothing has changed.
        last = latest(Exported, records.store.about())
        is_fresh = roster and last and last.at and roster.stat().st_mtime > last.at.timestamp()
        is_blind = bool(
            history.is_blind and upload.sent and not (is_fresh or lms.GUARDS_NEWER_MARKS)
        )
        if is_blind and was_uploaded():
            raise CourseError(f"Marks may have been changed in {to.title()} since. {_fresh(to)}")
        # A run that stops half-way must not leave last time's marks beside this time's feedback.
        (grades / f"{to}.csv").unlink(missing_ok=True)
        by_hand = _write_feedback(records, lms, upload, grades / f"{to}_feedback.zip")
        marks = {sent.person.id: sent.mark for sent in upload.sent}
        replaced = tuple(sent.person.id for sent in upload.sent if sent.student.id in replace)
        records.store.add(Exported(listed.column_name(target.place), marks, replaced))
        records.store.save()
        write_cells(grades / f"{to}.csv", lms.rows(listed, target, upload.sent))
        write_report(records, results)
    title = listed.sheet.header[target.place]
    return Export(records, to, title, target.out_of, upload, by_hand, is_blind)


def _fresh(to: str) -> str:
    return f"Download {ADAPTERS[to].ROSTER} again, and export with --roster."


def _require_kind(roster: Roster | None, to: str) -> Roster:
    if roster is None or roster.kind != to:
        found = f"{roster.path} is not one" if roster else "none has been given"
        raise CourseError(
            f"The export needs {ADAPTERS[to].ROSTER}, and {found}. Add --roster FILE."
        )
    return roster


def _write_feedback(records: Records, lms: Adapter, upload: Upload, path: Path) -> list[Path]:
    """Write the zip, and return the pages that the LMS has no way to hand back."""
    feedback, by_hand = Feedback(records.course, records.assignment), []
    shutil.rmtree(path.parent / BY_HAND, ignore_errors=True)
    with (
        replacing(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.comment = FEEDBACK_COMMENT
        for sent in upload.sent:
            files = lms.feedback_files(sent, records.people.hand_in(sent.student.id), feedback)
            for file, content in files.items():
                archive.writestr(file, content)
            if not files:
                by_hand.append(path.parent / BY_HAND / f"{sent.student.id}.html")
                write_whole(by_hand[-1], feedback.html(sent.student))
    return by_hand
