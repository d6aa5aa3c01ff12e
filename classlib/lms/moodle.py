"""Moodle's grading worksheet, with marks and comments filled in and all else as it came."""

import html
import re

from classlib.errors import CourseError
from classlib.files.sheets import Sheet, as_text, read_number, squeeze
from classlib.grading.events import HandIn
from classlib.grading.results import StudentResult
from classlib.lms.upload import Column, Sent, Withheld, points
from classlib.reports import wording
from classlib.reports.feedback import Feedback
from classlib.roster.roster import Person, Roster

ROSTER = "Moodle's worksheet (Download grading worksheet)"
UPLOADS = ("Upload grading worksheet", "Upload multiple feedback files in a zip")
GUARDS_NEWER_MARKS = True

# Moodle imports only these columns, and finds them by their exact titles.
_IMPORTED = ("Identifier", "Grade", "Last modified (grade)", "Feedback comments")
_OUR_COMMENT = re.compile(
    r"\s*(<p>)?Marks by question: .*?See the feedback file\.(</p>)?", re.DOTALL
)


def find_column(roster: Roster, name: str, wanted: str | None) -> Column:
    out_of = _maximum_grade(roster)

    def objection(person: Person, mark: float | None) -> Withheld | None:
        """Withhold the rows that Moodle would pass over without a word."""
        if roster.sheet.cell(person.row, "Grade can be changed").lower() == "no":
            return Withheld.LOCKED
        return None if 0 <= (mark or 0) <= out_of else Withheld.OUT_OF_RANGE

    return Column(roster.sheet.column("Grade") or 0, out_of, objection)


def rows(roster: Roster, column: Column, sent: list[Sent]) -> list[list[str]]:
    exact = {squeeze(title): title for title in _IMPORTED}
    header = [exact.get(squeeze(title), title) for title in roster.sheet.header]
    marked = {one.person: one for one in sent}
    return [header, *(_row(roster.sheet, header, p, marked.get(p)) for p in roster.people)]


def feedback_files(sent: Sent, hand_in: HandIn, feedback: Feedback) -> dict[str, bytes]:
    given = list(hand_in.return_as.values()) if hand_in.owner.kind == "moodle" else []
    prefix = given[0] if given else f"Participant_{sent.person.id}_assignsubmission_file_/"
    return {f"{prefix}{feedback.name}-feedback.html": feedback.html(sent.student).encode()}


def _maximum_grade(roster: Roster) -> float:
    sheet = roster.sheet
    if sheet.column("Last modified (grade)") is None:
        raise CourseError(
            f"{roster.path} lacks the column Last modified (grade), which Moodle needs. "
            "Download the grading worksheet again, and use --roster."
        )
    written = {sheet.cell(person.row, "Maximum Grade") for person in roster.people}
    maxima = set(map(read_number, written))
    if len(maxima) != 1 or not (out_of := maxima.pop()):
        raise CourseError(
            f"{roster.path}: Maximum Grade is {', '.join(map(repr, sorted(written)))}, so marks "
            "cannot be scaled. Grade the assignment by points in Moodle, download the worksheet "
            "again, and use --roster."
        )
    return out_of


def _row(sheet: Sheet, header: list[str], person: Person, sent: Sent | None) -> list[str]:
    filled = {"Identifier": f"Participant {person.id}"}
    if sent:
        filled["Grade"] = points(sent.mark)
        theirs = _OUR_COMMENT.sub("", sheet.cell(person.row, "Feedback comments"))
        filled["Feedback comments"] = f"{theirs} {_comment(sent.student)}".strip()
    return [
        filled.get(title, cell if title in _IMPORTED or cell == "-" else as_text(cell))
        for title, cell in zip(header, person.row.cells, strict=True)
    ]


def _comment(student: StudentResult) -> str:
    if not student.marks:
        return ""
    listed = ", ".join(
        f"{mark.question} {points(mark.points)}/{points(mark.max_points)}"
        for mark in student.marks
        if mark.points is not None
    )
    late = wording.lateness(student) if student.late_penalty else ""
    total = "Total, set by staff" if student.overridden else "Total"
    sentences = (
        f"Marks by question: {listed}.",
        late,
        f"{total}: {points(student.score or 0)}/{points(student.max_score)}.",
        "See the feedback file.",
    )
    return html.escape(" ".join(filter(None, sentences)), quote=False)
