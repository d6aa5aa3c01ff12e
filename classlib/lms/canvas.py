"""Canvas: its zip of submissions, its gradebook, and feedback on the uploaded files.

An empty cell erases a mark there, so the upload has one assignment's column and no row without
a final score.
"""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath

from classlib.files.sheets import Row, Sheet, as_text, squeeze
from classlib.lms.interface import Adapter, bare_id
from classlib.lms.model import Column, Entry, Files, Label, Owner, Parcel, Roster, Withheld, points

_UPLOAD = r"_(?:(?P<attachment>[1-9][0-9]*)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_USER = r"_(?:(?P<late>LATE)_)?(?P<user>[1-9][0-9]*)"
_ANONYMOUS = re.compile(
    r"(?P<name>)(?:(?P<late>LATE)_)?(?P<user>anon_(?![0-9]{5})[A-Za-z0-9]{5})" + _UPLOAD, re.DOTALL
)
_NAMED = re.compile(r"(?P<name>[^\s.,-]*?)" + _USER + _UPLOAD, re.DOTALL)
# Canvas takes numbers out of the middle of a name, but not off its end, as in the group Team_1.
_NUMBERED = re.compile(r"(?P<name>[^\s.,-]*?_[0-9]+)" + _USER + _UPLOAD, re.DOTALL)
_MOST_GROUPS = 99
_ASSIGNMENT = re.compile(r"(?P<title>.*?)\s*[(（](?P<id>[0-9]+)[)）]", re.DOTALL)
_TEST_STUDENT = ("studenttest", "teststudent")
_NOT_TO_MARK = {"EX": Withheld.EXCUSED, "N/A": Withheld.NOT_ASSIGNED}


class Canvas(Adapter):
    roster_name, roster_menu = "gradebook", "Grades, Export"
    maximum_name = "Points Possible"
    id_pattern = "[0-9]+"
    takes_late_penalty = True
    individual_marks = "Assign Grades to Each Student Individually"

    def labels(self, files: Files, roster: Roster | None) -> dict[PurePosixPath, Label]:
        people = roster.people if roster and roster.kind == self.kind else ()
        names = {person.id: _bare(person.name) for person in people}
        found = {path: match for path in files if (match := _read(path.name, names))}
        labels = {path: self._label(match) for path, match in found.items()}
        # ana_2027_11_12_hw1.ipynb has the same form, but then everyone is user 2027.
        owners = {label.owner for label in labels.values()}
        return labels if len(owners) == 1 or len({owner.key for owner in owners}) > 1 else {}

    def _label(self, found: re.Match[str]) -> Label:
        # On the way back, Canvas would take a number at the end of the name for the user's id.
        name = re.sub(r"_(?=[0-9]+$)", "", found["name"])
        return Label(
            Owner(self.kind, found["user"], found["name"]),
            found["file"] or found["entry"],
            late=bool(found["late"]),
            attachment=int(found["attachment"] or 0),
            return_as=name + found[0].removeprefix(found["name"]) if found["attachment"] else "",
        )

    def is_roster(self, header: Sheet) -> bool:
        if not header.has("ID", "Section"):
            return False
        # A home-made list may have the same three titles, but not Canvas's further columns.
        numbered = any(map(_ASSIGNMENT.fullmatch, header.header))
        return (header.has("Student") or header.has("LastName", "FirstName")) and (
            numbered or header.has("SIS Login ID") or header.has("Current Score")
        )

    def student_id(self, sheet: Sheet, row: Row) -> str | None:
        name = "".join(sheet.cell(row, title) for title in ("Student", "LastName", "FirstName"))
        is_no_one = _is_points_row(row) or squeeze(name) in _TEST_STUDENT
        return None if is_no_one else bare_id(sheet.cell(row, "ID"))

    def columns(self, roster: Roster) -> list[Column]:
        maxima = next(filter(_is_points_row, roster.sheet.rows), None)
        return [
            Column(place, found["title"], found["id"], maxima.cells[place] if maxima else "")
            for place, title in enumerate(roster.sheet.header)
            if (found := _ASSIGNMENT.fullmatch(title))
        ]

    def fault(self, roster: Roster, column: Column) -> str:
        cells = {squeeze(person.row.cells[column.place]) for person in roster.people}
        if cells & {"complete", "incomplete"}:
            return (
                "is graded complete/incomplete, so any mark above 0 would become full points. "
                "Set Display Grade as to Points"
            )
        return ""

    def objection(self, roster: Roster, column: Column, entry: Entry) -> Withheld | None:
        return _NOT_TO_MARK.get(entry.person.row.cells[column.place].strip().upper())

    def rows(self, roster: Roster, column: Column, entries: list[Entry]) -> list[list[str]]:
        sheet = roster.sheet
        names = ["Student"] if sheet.has("Student") else ["LastName", "FirstName"]
        table = [
            [*names, "ID", "Section", sheet.header[column.place]],
            ["    Points Possible", *[""] * (len(names) + 1), points(column.out_of or 0)],
        ]
        for one in entries:
            *name, section = (as_text(sheet.cell(one.person.row, t)) for t in (*names, "Section"))
            table.append([*name, one.person.id, section, points(one.mark)])
        return table

    def feedback_files(self, roster: Roster, parcel: Parcel) -> dict[str, bytes]:
        """Their notebooks with feedback added. Canvas takes back only files that it gave out."""
        given = parcel.return_as
        # Work that came by another way goes back under the name of what was uploaded before.
        stand_in = next((n for n in given.values() if n.lower().endswith((".ipynb", ".zip"))), "")
        notebooks: dict[str, list[str]] = {}
        for file, notebook in parcel.notebooks().items() if given else ():
            uploads = (given.get(str(part)) for part in [file, *PurePosixPath(file).parents])
            notebooks.setdefault(next(filter(None, uploads), stand_in), []).append(notebook)
        files = {}
        for name, texts in notebooks.items():
            if name.lower().endswith(".zip"):
                with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
                    archive.writestr("feedback.html", parcel.page())
                    for number, text in enumerate(texts, 1):
                        archive.writestr(f"feedback-{number}.ipynb", text)
                files[name] = packed.getvalue()
            elif name and len(texts) == 1:
                files[name] = texts[0].encode()
            else:
                return {}
        return files

    def steps(self, sheet: str, feedback: str, entries: list[Entry]) -> Iterator[str]:
        # The gradebook's export does not say how an assignment is graded.
        yield "A complete/incomplete assignment would turn any mark above 0 into full points."
        yield f"Upload {sheet} in Canvas: Grades, Import."
        if feedback:
            yield f"Upload {feedback} in Canvas: Re-Upload Submissions."


def _read(file: str, names: dict[str, str]) -> re.Match[str] | None:
    """Split a file's name, given the roster's squeezed `names` by id.

    >>> [_read(n, {})["user"] for n in ("team_1_417_9_hw1.ipynb", "cruz_417_9_2027_hw1.ipynb")]
    ['417', '417']
    """
    if found := _ANONYMOUS.fullmatch(file):
        return found
    first, second = _NAMED.fullmatch(file), _NUMBERED.fullmatch(file)
    if not (first and second and second["name"] == f"{first['name']}_{first['user']}"):
        return first or second
    if first["user"] in names or second["user"] in names:
        is_first = second["user"] not in names or names.get(first["user"]) == _bare(first["name"])
    else:
        is_first = int(first["user"]) > _MOST_GROUPS
    return first if is_first else second


def _bare(name: str) -> str:
    return squeeze(unicodedata.normalize("NFKD", name))


def _is_points_row(row: Row) -> bool:
    return any(squeeze(cell) == "pointspossible" for cell in row.cells)
