"""Moodle: its zip of submissions, and its grading worksheet with marks and comments filled in."""

import html
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from classlib.files.sheets import Row, Sheet, as_text, squeeze
from classlib.lms.interface import Adapter, bare_id
from classlib.lms.model import (
    Column,
    Entry,
    Files,
    KeyScope,
    Label,
    Listing,
    Owner,
    Parcel,
    Person,
    Roster,
    Withheld,
    points,
)

_PREFIX = re.compile(
    r"(?P<name>.*?)_(?P<id>[0-9]+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.DOTALL
)
# Moodle imports only these columns, and finds them by their exact titles.
_IMPORTED = ("Identifier", "Grade", "Last modified (grade)", "Feedback comments")
_NO_GROUP = re.compile("default group$|not a member of any group|member of more than one", re.I)
_EXTENSION = re.compile(r"extension granted until:?\s*(.*)", re.IGNORECASE)
_OUR_COMMENT = re.compile(
    r"\s*(<p>)?Marks by question: .*?See the feedback file\.(</p>)?", re.DOTALL
)


class Moodle(Adapter):
    roster_name, roster_menu = "worksheet", "Download grading worksheet"
    maximum_name = "Maximum Grade"
    key = KeyScope.ASSIGNMENT
    id_pattern = "[0-9]+"
    lists_times = guards_newer_marks = replaces_feedback_files = True

    def labels(self, files: Files, roster: Roster | None) -> dict[PurePosixPath, Label]:
        return {path: label for path in files if (label := self._label(path))}

    def _label(self, path: PurePosixPath) -> Label | None:
        for depth, part in enumerate(path.parts):
            if found := _PREFIX.fullmatch(part):
                inner = [piece for piece in (found["file"], *path.parts[depth + 1 :]) if piece]
                return Label(
                    Owner(self.kind, found["id"], found["name"]),
                    "/".join(inner or [part]),
                    return_as=part.removesuffix(found["file"]) if found["file"] else f"{part}/",
                )
        return None

    def is_roster(self, header: Sheet) -> bool:
        return header.has("Identifier", "Grade")

    def student_id(self, sheet: Sheet, row: Row) -> str:
        return re.sub(r"^[^\W\d]+\s*", "", bare_id(sheet.cell(row, "Identifier")))

    def group(self, sheet: Sheet, row: Row) -> str:
        name = sheet.cell(row, "Group")
        return "" if _NO_GROUP.match(name) else name

    def listing(self, roster: Roster, person: Person) -> Listing:
        status, handed_in, due = (
            roster.sheet.cell(person.row, title).strip("-")
            for title in ("Status", "Last modified (submission)", "Due date")
        )
        extension = "".join(_EXTENSION.findall(status))
        return Listing(handed_in, due, extension, is_draft=status.lower().startswith("draft"))

    def columns(self, roster: Roster) -> list[Column]:
        written = {roster.sheet.cell(person.row, "Maximum Grade") for person in roster.people}
        place = roster.sheet.column("Grade") or 0
        return [Column(place, "", "grade", " or ".join(sorted(written)))]

    def fault(self, roster: Roster, column: Column) -> str:
        if not roster.sheet.has("Last modified (grade)"):
            return "lacks the column Last modified (grade) beside it. Leave it as it is"
        return ""

    def objection(self, roster: Roster, column: Column, entry: Entry) -> Withheld | None:
        """Withhold the rows that Moodle would pass over without a word."""
        if roster.sheet.cell(entry.person.row, "Grade can be changed").lower() == "no":
            return Withheld.LOCKED
        return None if 0 <= entry.mark <= (column.out_of or 0) else Withheld.OUT_OF_RANGE

    def rows(self, roster: Roster, column: Column, entries: list[Entry]) -> list[list[str]]:
        exact = {squeeze(title): title for title in _IMPORTED}
        header = [exact.get(squeeze(title), title) for title in roster.sheet.header]
        marked = {entry.person: entry for entry in entries}
        return [header, *(_row(roster.sheet, header, p, marked.get(p)) for p in roster.people)]

    def feedback_files(self, roster: Roster, parcel: Parcel) -> dict[str, bytes]:
        prefixes = list(parcel.return_as.values())
        if not roster.sheet.has("Group"):  # or Moodle would take the number for a group's
            prefixes.append(f"Participant_{parcel.person.id}_assignsubmission_file_/")
        return {
            f"{prefix}{parcel.assignment}-feedback.html": parcel.page().encode()
            for prefix in prefixes[:1]
        }

    def steps(self, sheet: str, feedback: str, entries: list[Entry]) -> Iterator[str]:
        yield f"First upload {sheet} in Moodle: Upload grading worksheet."
        if feedback:
            yield f"Then upload {feedback}: Upload multiple feedback files in a zip."
            yield "  In the other order, Moodle skips the marks as older than the feedback."
        if zeros := [entry.person.name or entry.person.id for entry in entries if not entry.mark]:
            yield f"Some versions of Moodle drop a mark of 0. Check, or enter: {'; '.join(zeros)}."


def _row(sheet: Sheet, header: list[str], person: Person, entry: Entry | None) -> list[str]:
    filled = {"Identifier": f"Participant {person.id}"}
    if entry:
        theirs = _OUR_COMMENT.sub("", sheet.cell(person.row, "Feedback comments"))
        ours = entry.summary and html.escape(f"{entry.summary} See the feedback file.", quote=False)
        filled |= {"Grade": points(entry.mark), "Feedback comments": f"{theirs} {ours}".strip()}
    return [
        filled.get(title, cell if title in _IMPORTED or cell == "-" else as_text(cell))
        for title, cell in zip(header, person.row.cells, strict=True)
    ]
