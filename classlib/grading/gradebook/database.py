"""Open nbgrader's gradebook, and create it if there is none."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nbgrader import api
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import JSON, URL, Column, MetaData, String, Table, create_engine, inspect, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session
from sqlalchemy.pool import NullPool

from classlib.errors import CourseError

# Kept in the gradebook itself, so that an older copy of it says what its markers saw.
SHOWN = Table(
    "classlib_shown",
    MetaData(),
    Column("id", String(32), primary_key=True),  # of the submitted assignment
    Column("cells", JSON),
)
_SECONDS_TO_WAIT_FOR_FORMGRADER = 60


class Database:
    def __init__(self, url: str) -> None:
        file = url.removeprefix("sqlite:///")
        self._file = Path(file) if file != url else None
        options = {"timeout": _SECONDS_TO_WAIT_FOR_FORMGRADER, "isolation_level": None}
        # nbgrader pastes the course's path into the URL, where a `?` would end it.
        is_plain_path = self._file and "?" not in self._file.name
        self.url = URL.create("sqlite", database=file) if is_plain_path else url
        options = options if self._file else {}
        self._engine = create_engine(self.url, poolclass=NullPool, connect_args=options)

    @contextmanager
    def transaction(self, write: bool) -> Iterator[Session]:
        """All or nothing. To `write`, it keeps others from writing after its first read."""
        is_absent = self._file and not Path(self._engine.url.database or "").exists()
        engine = create_engine("sqlite://") if is_absent and not write else self._engine
        try:
            with Session(engine) as session, session.begin():
                if self._file and engine is self._engine:
                    session.execute(text("BEGIN IMMEDIATE" if write else "BEGIN"))
                if write and SHOWN.name not in tables(session):
                    _create(session)
                yield session
        except DBAPIError as error:
            raise CourseError(
                f"The gradebook {self._engine.url.database} cannot be used: {error.orig}. "
                "Put that right (an old one needs `nbgrader db upgrade`) and run again."
            ) from error


def tables(session: Session) -> list[str]:
    return inspect(session.connection()).get_table_names()


def _create(session: Session) -> None:
    """Add what is missing, as nbgrader would but with no need for `alembic` on the PATH."""
    if not tables(session):
        from alembic.script import ScriptDirectory

        api.Base.metadata.create_all(session.connection())
        session.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)"))
        head = ScriptDirectory(ALEMBIC_DIR).get_current_head()
        session.execute(text("INSERT INTO alembic_version VALUES (:head)"), {"head": head})
    SHOWN.create(session.connection())
