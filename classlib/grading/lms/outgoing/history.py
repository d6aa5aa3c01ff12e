"""The marks that earlier exports knew of, so that one changed in the LMS since is not undone."""

import json
from collections.abc import Iterable
from pathlib import Path

from classlib.grading.files import write_whole


class History:
    """For each row of one column: the marks that were sent, and any that they replaced."""

    def __init__(self, state: Path, column: str) -> None:
        self._path, self._column = state / "exported.json", column
        self._columns: dict[str, dict[str, list[float]]] = {}
        if self._path.exists():
            self._columns = json.loads(self._path.read_bytes())

    def is_someone_elses(self, row: str, present: float | None, ours: float) -> bool:
        """Whether `present`, the mark in the LMS, was put there after the first export."""
        if present in (None, ours) or self._column not in self._columns:
            return False
        # Until a student has had a mark from here, a 0 stands for work that was missing.
        return present not in self._columns[self._column].get(row, [0])

    def save(self, sent: dict[str, Iterable[float | None]]) -> None:
        rows = self._columns.setdefault(self._column, {})
        for row, marks in sent.items():
            rows[row] = sorted({*rows.get(row, []), *(m for m in marks if m is not None)})
        write_whole(self._path, json.dumps(self._columns))
