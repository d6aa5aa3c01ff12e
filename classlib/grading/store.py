"""One assignment's events, in an SQLite file to which rows are only ever added."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

import msgspec

from classlib.errors import CourseError
from classlib.grading.events import Event

FORMAT = 2  # the first was the loose files of version 0.2.0

_KINDS = {kind.__name__: kind for kind in Event.__subclasses__()}
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS event (id INTEGER PRIMARY KEY, student, kind, at, fields)",
    *(
        f"CREATE TRIGGER IF NOT EXISTS no_{change} BEFORE {change} ON event "
        "BEGIN SELECT RAISE(ABORT, 'events are only ever added'); END"
        for change in ("update", "delete")
    ),
    f"PRAGMA user_version = {FORMAT}",
)
# Runs are large, and only a student's last one bears on their result.
_CURRENT = """
    SELECT student, kind, at, CASE WHEN kind != 'Run' OR id IN (
        SELECT max(id) FROM event WHERE kind = 'Run' GROUP BY student
    ) THEN fields END FROM event ORDER BY id"""


class Store:
    """The events as they were when it was opened, and those added since. Only `save` writes."""

    def __init__(self, grades: Path) -> None:
        self.path = grades / "store.db"
        self._events: dict[str, list[Event]] = defaultdict(list)
        self._unsaved: list[tuple[str, str, str | None, str]] = []
        self.first_seen: dict[str, datetime | None] = {}
        """When work first came from each student."""
        if self.path.exists():
            with self._connection() as database:
                if (version := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                    raise CourseError(f"{self.path} is from a later classlib. Upgrade this one.")
                for row in database.execute(_CURRENT) if version else ():
                    self._take(*row)

    def is_empty(self) -> bool:
        return not any(self._events.values())

    def about(self, student: str = "") -> list[Event]:
        """A student's events, or the class's, oldest first."""
        return self._events[student]

    def add(self, *events: Event) -> None:
        for event in events:
            # Not msgspec's own JSON, which refuses the half characters that a file name can have.
            fields = msgspec.to_builtins(event)
            self._unsaved.append(
                (event.student, type(event).__name__, fields["at"], json.dumps(fields))
            )
            self._take(*self._unsaved[-1])  # so that it is just as it will be read back

    def save(self) -> None:
        """Write all the added events, or none."""
        if not self._unsaved:
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._connection() as database, database:
            for statement in ("BEGIN IMMEDIATE", *_SCHEMA):
                database.execute(statement)
            database.executemany("INSERT INTO event VALUES (NULL, ?, ?, ?, ?)", self._unsaved)
        self._unsaved = []

    def _take(self, student: str, kind: str, at: str | None, fields: str | None) -> None:
        if kind in ("HandIn", "Run"):
            self.first_seen.setdefault(student, datetime.fromisoformat(at) if at else None)
        if fields:
            self._events[student].append(msgspec.convert(json.loads(fields), _KINDS[kind]))

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=60, isolation_level=None)) as database:
                yield database
        except (sqlite3.Error, ValueError, KeyError) as error:
            raise CourseError(
                f"{self.path} cannot be used: {error}. It holds the marks, so do not delete it: "
                "put that right, or restore a backup."
            ) from error
