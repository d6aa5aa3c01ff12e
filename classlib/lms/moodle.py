"""Moodle's grading worksheet, with marks and comments filled in and all else as it came."""

import html
import re
from pathlib import Path

from classlib.errors import CourseError
from classlib.files.sheets import Sheet, as_text, read_number, squeeze
from classlib.grading.results import ClassResults, StudentResult
from classlib.lms.history import History
from classlib.lms.upload import LeftOut, Sent, Upload, choose, points
from classlib.roster.register import Register
from classlib.roster.roster import Person, Roster

# Moodle imports only these columns, and finds them by their exact titles.
_IMPORTED = ("Identifier", "Grade", "Last modified (grade)", "Feedback comments")
_OUR_COMMENT = re.compile(
    r"\s*(<p>)?Marks by question: .*?See the feedback file\.(</p>)?", re.DOTALL
)


def moodle_upload(results: ClassResults, register: Register, roster: Roster, state: Path) -> Upload:
    sheet = roster.sheet
    out_of = _maximum_grade(roster)

    def objection(person: Person) -> str:
        locked = sheet.cell(person.row, "Grade can be changed").lower() == "no"
        return "the grade is locked in Moodle" if locked else ""

    history = History(state, roster, sheet.column("Grade") or 0)
    sent, left_out = choose(results, register, out_of, objection, history)
    # Moodle would pass over these rows without a word.
    beyond = "the mark is outside Moodle's range, so enter it by hand"
    left_out += [LeftOut(one.student, beyond) for one in sent if not 0 <= one.mark <= out_of]
    sent = [one for one in sent if 0 <= one.mark <= out_of]

    exact = {squeeze(title): title for title in _IMPORTED}
    header = [exact.get(squeeze(title), title) for title in sheet.header]
    marked = {one.person: one for one in sent}
    rows = [_row(sheet, header, person, marked.get(person)) for person in roster.people]
    return Upload([header, *rows], "Grade", out_of, sent, left_out, history)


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
    late = (student.late_note or "There is a late penalty.") if student.late_penalty else ""
    total = "Total, set by staff" if student.overridden else "Total"
    sentences = (
        f"Marks by question: {listed}.",
        late,
        f"{total}: {points(student.score or 0)}/{points(student.max_score)}.",
        "See the feedback file.",
    )
    return html.escape(" ".join(filter(None, sentences)), quote=False)
