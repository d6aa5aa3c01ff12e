"""Write the sheet of marks and the zip of feedback that Canvas or Moodle takes back."""

import shutil
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from classlib.assignment.course import Course
from classlib.errors import CourseError
from classlib.files import replacing, write_whole
from classlib.files.sheets import write_cells
from classlib.grading.current import load_results
from classlib.grading.locking import locked
from classlib.grading.results import ClassResults
from classlib.lms.canvas import canvas_upload
from classlib.lms.intake.classlist import ClassList
from classlib.lms.intake.intake import take_in
from classlib.lms.intake.ledger import remembered_roster
from classlib.lms.intake.recognise import FEEDBACK_COMMENT
from classlib.lms.moodle import moodle_upload
from classlib.lms.returns import canvas_files, moodle_files
from classlib.lms.upload import Upload, points
from classlib.reports.class_report import write_report
from classlib.reports.feedback import Feedback
from classlib.roster.roster import Roster, read_roster

BY_HAND = "send_by_hand"
MOST_NAMED = 15
_NEEDED = {
    "canvas": "Canvas's gradebook (Grades, Export)",
    "moodle": "Moodle's worksheet (Download grading worksheet)",
}
_NEXT = {
    "canvas": ("Grades, Import", "Re-Upload Submissions"),
    "moodle": ("Upload grading worksheet", "Upload multiple feedback files in a zip"),
}


@dataclass(frozen=True)
class Export:
    to: str
    results: ClassResults
    upload: Upload
    sheet: Path
    feedback: Path
    by_hand: list[Path]
    unplaced: tuple[str, ...]
    is_blind: bool
    """Whether marks have gone out before, and the roster cannot show what became of them."""

    def lines(self, root: Path) -> Iterator[str]:
        upload, most, system = self.upload, self.results.max_score, self.to.title()
        yield from self.unplaced
        yield (
            f"{len(upload.sent)} of {len(self.results.students)} marks go to the column "
            f"{upload.column}, scaled by {upload.out_of / most:.4g} "
            f"({points(most)} points here, {points(upload.out_of)} in {system})."
        )
        left_out = defaultdict(list)
        for one in upload.left_out:
            left_out[one.reason].append(one.student)
        for reason, students in left_out.items():
            yield f"Left out ({len(students)}), {reason.rstrip('.')}:"
            if len(students) <= MOST_NAMED:
                yield from (f"  {student.id} {student.name}".rstrip() for student in students)
            else:
                yield "  " + ", ".join(student.id for student in students)
        if self.by_hand:
            yield "Canvas has no upload to return this feedback on, so send it by hand:"
            yield from (f"  {page.relative_to(root)}" for page in self.by_hand)
        if not upload.sent:
            yield "There is nothing to upload yet."
            return
        if self.is_blind:
            yield (
                f"If a mark has been changed in {system} since the last upload, this one would "
                "undo that. To keep such changes, export again with a fresh --roster."
            )
        for path, where in zip((self.sheet, self.feedback), _NEXT[self.to], strict=True):
            yield f"Upload {path.relative_to(root)} in {system}: {where}."


def export(
    course: Course, name: str, to: str, roster: Path | None = None, column: str | None = None
) -> Export:
    """Export the current marks. `roster` is a fresh one, which is then remembered."""
    with locked(course, name):
        return _export(course, name, to, roster, column)


def _export(course: Course, name: str, to: str, roster: Path | None, column: str | None) -> Export:
    grades = course.grades(name)
    listed = _roster_for(to, roster, grades)
    if roster:
        take_in(course, name, None, roster)
    results = load_results(course, name)
    if not results.max_score:
        raise CourseError(f"{name} carries no points, so there are no marks to export.")
    people = ClassList(course, name)
    if to == "canvas":
        upload = canvas_upload(results, people.register, listed, column, course.state(name))
    else:
        upload = moodle_upload(results, people.register, listed, course.state(name))

    sheet, feedback = grades / f"{to}.csv", grades / f"{to}_feedback.zip"
    is_blind = to == "canvas" and sheet.exists() and not roster  # Moodle guards its own rows
    # A run that stops half-way must not leave last time's marks beside this time's feedback.
    sheet.unlink(missing_ok=True)
    by_hand = _write_feedback(course, results, people, upload, to, feedback)
    upload.history.save({sent.person.id: sent.mark for sent in upload.sent})
    write_cells(sheet, upload.rows)
    write_report(course, results)
    return Export(to, results, upload, sheet, feedback, by_hand, people.unplaced, is_blind)


def _roster_for(to: str, fresh: Path | None, grades: Path) -> Roster:
    roster = read_roster(fresh) if fresh else remembered_roster(grades)
    if roster is None or roster.kind != to:
        found = f"{roster.path} is not one" if roster else "none has been given"
        raise CourseError(f"The export needs {_NEEDED[to]}, and {found}. Add --roster FILE.")
    return roster


def _write_feedback(
    course: Course, results: ClassResults, people: ClassList, upload: Upload, to: str, path: Path
) -> list[Path]:
    """Returns the pages that the LMS has no way to hand back."""
    name, feedback = results.assignment, Feedback(course, results)
    feedback.publish(results.students)
    shutil.rmtree(path.parent / BY_HAND, ignore_errors=True)
    by_hand = []
    with (
        replacing(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.comment = FEEDBACK_COMMENT
        for sent in upload.sent:
            student, entry = sent.student, people.entry(sent.student.id)
            if to == "canvas":
                files = canvas_files(sent, entry, course.submitted(name, student.id), feedback)
            else:
                files = moodle_files(sent, entry, name, feedback)
            for file, content in files.items():
                archive.writestr(file, content)
            if not files:
                by_hand.append(path.parent / BY_HAND / f"{student.id}.html")
                write_whole(by_hand[-1], feedback.html(student))
    return by_hand
