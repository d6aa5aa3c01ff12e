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
from classlib.grading.events import Event, HandIn, Run

FILE_NAME = "store.db"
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
        self.path = grades / FILE_NAME
        self._events: dict[str, list[Event]] = defaultdict(list)
        self._unsaved: list[Event] = []
        self.first_seen: dict[str, datetime | None] = {}
        """When work first came from each student."""
        if self.path.exists():
            self._load()

    def __bool__(self) -> bool:
        return any(self._events.values())

    def about(self, student: str = "") -> list[Event]:
        """A student's events, or the class's, oldest first."""
        return self._events[student]

    def add(self, *events: Event) -> None:
        for event in events:
            self._events[event.student].append(event)
            if isinstance(event, HandIn | Run):
                self.first_seen.setdefault(event.student, event.at)
        self._unsaved += events

    def save(self) -> None:
        """Write all the added events, or none."""
        if not self._unsaved:
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # Not msgspec's own JSON, which refuses the half characters that a file name can have.
        rows = [
            (e.student, type(e).__name__, e.at and e.at.isoformat(), json.dumps(e, default=_plain))
            for e in self._unsaved
        ]
        with self._connection() as database, database:
            for statement in ("BEGIN IMMEDIATE", *_SCHEMA):
                database.execute(statement)
            database.executemany("INSERT INTO event VALUES (NULL, ?, ?, ?, ?)", rows)
        self._unsaved = []

    def _load(self) -> None:
        with self._connection() as database:
            if (version := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                raise CourseError(f"{self.path} is from a later classlib. Upgrade this one.")
            for student, kind, at, fields in database.execute(_CURRENT) if version else ():
                if kind in ("HandIn", "Run"):
                    self.first_seen.setdefault(student, at and datetime.fromisoformat(at))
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


def _plain(value: object) -> object:
    return value.isoformat() if isinstance(value, datetime) else vars(value)
