"""What earlier exports sent, so that a mark changed in the LMS since then is not undone."""

import json
from contextlib import suppress
from pathlib import Path

from classlib.errors import CourseError
from classlib.files import digest, write_whole
from classlib.files.sheets import read_number
from classlib.roster.roster import Person, Roster, read_roster


class History:
    """For each row of one column: the last mark sent, and a hash of the roster at the time."""

    def __init__(self, state: Path, roster: Roster, place: int) -> None:
        self._path, self._place, self._roster = state / "exported.json", place, digest(roster.sheet)
        self._columns = json.loads(self._path.read_bytes()) if self._path.exists() else {}
        # A Canvas column keeps its number when it is renamed.
        self._column = f"{roster.kind} {roster.sheet.header[place].rpartition('(')[2]}".lower()
        self._rows: dict[str, tuple[float | None, str]] | None = self._columns.get(self._column)
        if self._rows is None:
            self._rows = _last_sheet(
                state.parent / f"{roster.kind}.csv", roster.sheet.header[place]
            )

    def is_someone_elses(self, person: Person, ours: float) -> bool:
        """Whether the roster's mark was put there after the first export, and not by us."""
        present = read_number(person.row.cells[self._place])
        # Until a student has had a mark from here, a 0 stands for work that was missing.
        sent, roster = (self._rows or {}).get(person.id, (0, ""))
        is_news = self._rows is not None and roster != self._roster
        return is_news and present not in (None, ours, sent)

    def save(self, sent: dict[str, float]) -> None:
        rows = (self._rows or {}) | {row: (mark, self._roster) for row, mark in sent.items()}
        write_whole(self._path, json.dumps(self._columns | {self._column: rows}))


def _last_sheet(path: Path, title: str) -> dict[str, tuple[float | None, str]] | None:
    """Version 0.1.0 kept no history, but its last upload is still there."""
    with suppress(CourseError):
        last = read_roster(path)
        if last.sheet.column(title) is not None:
            marks = {p.id: read_number(last.sheet.cell(p.row, title)) for p in last.people}
            return {row: (mark, "") for row, mark in marks.items() if mark is not None}
    return None
