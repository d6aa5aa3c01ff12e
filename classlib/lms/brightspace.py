"""Brightspace: its zip with a folder for each hand-in, its grades, and feedback in those folders.

The ids in the zip are not in the grades, so students are found by the names beside them.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import PurePosixPath

from dateutil.parser import parse

from classlib.files.sheets import Row, Sheet, as_text
from classlib.lms.interface import Adapter, bare_id
from classlib.lms.model import Column, Entry, Files, KeyScope, Label, Owner, Parcel, Roster, points

# Sites differ in what stands between the ids and the time, and in how the time is written.
_TIME = (
    r"(?P<day>[^\W\d_]+\.? \d\d?,? \d{4}|\d\d? [^\W\d_]+\.?,? \d{4}|\d{4}-\d\d-\d\d)"
    r",? (?P<hour>\d\d?)[:_.h]?(?P<minute>\d\d)(?:\s?(?P<half>[AP])\.?M\.?)?"
)
_IDS = r"(?P<user>[0-9]+)-[0-9]+ - (?P<name>.+?)"
_TIMED = re.compile(rf"{_IDS}(?: ?- |_){_TIME}(?:(?: - |_)(?P<file>.+))?", re.DOTALL | re.I)
_UNTIMED = re.compile(rf"{_IDS}(?: - (?P<file>.+))?", re.DOTALL)
_INDEX = "index.html"
_COLUMN = re.compile(
    r"(?P<title>.*) Points Grade\s*(?:<Numeric Max ?Points: ?(?P<points>[0-9.,]+).*>)?",
    re.DOTALL | re.IGNORECASE,
)
_KEYS = ("OrgDefinedId", "Username")
_END = "End-of-Line Indicator"


class Brightspace(Adapter):
    roster_name, roster_menu = "grades", "Grades, Enter Grades, Export"
    key = KeyScope.INTERNAL

    def labels(self, files: Files, roster: Roster | None) -> dict[PurePosixPath, Label]:
        indexes = [path for path in files if path.name == _INDEX and len(path.parts) <= 3]
        patterns = [_TIMED, _UNTIMED] if indexes else [_TIMED]
        labels = {path: label for path in files if (label := self._label(path, patterns))}
        own = {path: Label(Owner(self.kind, ""), "") for path in indexes if labels}
        return own | labels

    def _label(self, path: PurePosixPath, patterns: list[re.Pattern[str]]) -> Label | None:
        for depth, part in enumerate(path.parts):
            if found := next(filter(None, (pattern.fullmatch(part) for pattern in patterns)), None):
                inner = "/".join(path.parts[depth + 1 :])
                moment = _moment(found) if found.re is _TIMED else None
                order = int(f"{moment:%Y%m%d%H%M}") if moment else 0
                return Label(
                    Owner(self.kind, found["user"], found["name"].strip()),
                    inner or found["file"] or part,
                    attachment=order,
                    return_as=f"{part}/" if inner else part.removesuffix(found["file"] or ""),
                    time=f"{moment:%Y-%m-%d %H:%M}" if moment else found.groupdict().get("day", ""),
                    attempt=order,
                )
        return None

    def is_roster(self, header: Sheet) -> bool:
        has_marks = header.has(_END) or any(map(_COLUMN.fullmatch, header.header))
        return has_marks and header.column(*_KEYS) is not None

    def student_id(self, sheet: Sheet, row: Row) -> str:
        return next(filter(None, (bare_id(sheet.cell(row, title)) for title in _KEYS)), "")

    def columns(self, roster: Roster) -> list[Column]:
        return [
            Column(place, found["title"], found["title"], found["points"] or "")
            for place, title in enumerate(roster.sheet.header)
            if (found := _COLUMN.fullmatch(title))
        ]

    def rows(self, roster: Roster, column: Column, entries: list[Entry]) -> list[list[str]]:
        sheet = roster.sheet
        keys = [title for title in _KEYS if sheet.has(title)]
        table = [[*keys, as_text(sheet.header[column.place]), _END]]
        for entry in entries:
            ids = (bare_id(sheet.cell(entry.person.row, title)) for title in keys)
            table.append([*(id_ and f"#{id_}" for id_ in ids), points(entry.mark), "#"])
        return table

    def feedback_files(self, roster: Roster, parcel: Parcel) -> dict[str, bytes]:
        return {
            f"{prefix}{parcel.assignment}-feedback.html": parcel.page().encode()
            for prefix in list(parcel.return_as.values())[-1:]
        }

    def steps(self, sheet: str, feedback: str, entries: list[Entry]) -> Iterator[str]:
        yield f"Upload {sheet} in Brightspace: Grades, Enter Grades, Import."
        yield "  Students see the marks at once, capped at the maximum unless the item Can Exceed."
        if feedback:
            yield f"Upload {feedback} in the assignment: Add Feedback Files."


def _moment(found: re.Match[str]) -> datetime | None:
    """The time in a name, unless its month is in another language."""
    half = f"{found['half']}M" if found["half"] else ""
    with suppress(ValueError, OverflowError):
        return parse(f"{found['day']} {found['hour']}:{found['minute']} {half}")
    return None
