"""What Canvas takes back: a CSV for its gradebook, and feedback on the uploaded files.

An empty cell erases a mark there, so the sheet has one assignment's column and no row without
a final score.
"""

import io
import re
import zipfile
from pathlib import PurePosixPath

from classlib.errors import CourseError
from classlib.files.sheets import as_text, read_number, squeeze
from classlib.grading.events import HandIn
from classlib.lms.upload import Column, Sent, Withheld, points
from classlib.reports.feedback import Feedback
from classlib.roster.roster import Person, Roster, is_points_row

ROSTER = "Canvas's gradebook (Grades, Export)"
UPLOADS = ("Grades, Import", "Re-Upload Submissions")
GUARDS_NEWER_MARKS = False

_ASSIGNMENT = re.compile(r"(?P<title>.*?)\s*\((?P<id>[0-9]+)\)", re.DOTALL)
_NOT_TO_MARK = {"EX": Withheld.EXCUSED, "N/A": Withheld.NOT_ASSIGNED}


def find_column(roster: Roster, name: str, wanted: str | None) -> Column:
    place = _find_place(roster, name, wanted)

    def objection(person: Person, mark: float | None) -> Withheld | None:
        return _NOT_TO_MARK.get(person.row.cells[place].strip().upper())

    return Column(place, _points_possible(roster, place), objection)


def rows(roster: Roster, column: Column, sent: list[Sent]) -> list[list[str]]:
    sheet = roster.sheet
    names = ["Student"] if sheet.column("Student") is not None else ["LastName", "FirstName"]
    table = [
        [*names, "ID", "Section", sheet.header[column.place]],
        ["    Points Possible", *[""] * (len(names) + 1), points(column.out_of)],
    ]
    for one in sorted(sent, key=lambda one: one.person.row.line):
        *name, section = (as_text(sheet.cell(one.person.row, t)) for t in (*names, "Section"))
        table.append([*name, one.person.id, section, points(one.mark)])
    return table


def feedback_files(sent: Sent, hand_in: HandIn, feedback: Feedback) -> dict[str, bytes]:
    """Their notebooks with feedback added. Canvas takes back only names that it gave out."""
    student, given = sent.student, hand_in.return_as if hand_in.owner.kind == "canvas" else {}
    # Work that came by another way goes back under the name of what was uploaded before.
    stand_in = next((n for n in given.values() if n.lower().endswith((".ipynb", ".zip"))), "")
    notebooks: dict[str, list[str]] = {}
    for file, notebook in zip(student.files, feedback.notebooks(student), strict=True):
        uploads = (given.get(str(part)) for part in [file, *PurePosixPath(file).parents])
        notebooks.setdefault(next(filter(None, uploads), stand_in), []).append(notebook)
    files = {}
    for name, texts in notebooks.items():
        if name.lower().endswith(".zip"):
            with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
                archive.writestr("feedback.html", feedback.html(student))
                for number, text in enumerate(texts, 1):
                    archive.writestr(f"feedback-{number}.ipynb", text)
            files[name] = packed.getvalue()
        elif name and len(texts) == 1:
            files[name] = texts[0].encode()
        else:
            return {}
    return files


def _find_place(roster: Roster, name: str, wanted: str | None) -> int:
    columns = {
        place: found
        for place, title in enumerate(roster.sheet.header)
        if (found := _ASSIGNMENT.fullmatch(title))
    }
    if wanted:
        fitting = [
            place
            for place, found in columns.items()
            if wanted.strip().casefold() in map(str.casefold, (found[0], *found.groups()))
        ]
    else:
        fitting = [place for place, found in columns.items() if _is_titled(found["title"], name)]
    if len(fitting) == 1:
        return fitting[0]
    if not columns:
        raise CourseError(
            f"{roster.path} has no assignment's column. Publish the assignment in Canvas, "
            "export the gradebook again, and use --roster."
        )
    choices = "".join(f"\n  {columns[place][0]}" for place in fitting or columns)
    raise CourseError(
        f"{'More than one' if fitting else 'No'} column of {roster.path} is called "
        f"{wanted or name}. Choose with --column, by title or by number:{choices}"
    )


def _is_titled(title: str, name: str) -> bool:
    """Whether the title, up to any colon or dash, spells the assignment's name.

    >>> [_is_titled(title, "hw1") for title in ("Homework 01: Odds", "HW 10", "HW1 review")]
    [True, False, False]
    """

    def short(text: str) -> str:
        text = squeeze(text).replace("homework", "hw").replace("exercise", "ex")
        return re.sub(r"(?<![0-9])0+(?=[0-9])", "", text)

    return short(name) in (short(title), short(re.split(r":|\s[-–—(]", title)[0]))


def _points_possible(roster: Roster, place: int) -> float:
    written = next((row.cells[place] for row in roster.sheet.rows if is_points_row(row)), "")
    if not (out_of := read_number(written)):
        raise CourseError(
            f"{roster.path}: Points Possible for {roster.sheet.header[place]} is "
            f"{repr(written) if written.strip() else 'missing'}, so marks cannot be scaled. Give "
            "the assignment points in Canvas, export the gradebook again, and use --roster."
        )
    return out_of
