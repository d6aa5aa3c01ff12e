"""Open nbgrader's gradebook, and create it if there is none."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from nbgrader import api
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import create_engine, event, inspect, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session
from sqlalchemy.pool import NullPool

from classlib.errors import CourseError

_SECONDS_TO_WAIT_FOR_FORMGRADER = 60


class Database:
    def __init__(self, url: str) -> None:
        is_sqlite = url.startswith("sqlite")
        options = {"timeout": _SECONDS_TO_WAIT_FOR_FORMGRADER, "isolation_level": None}
        self._engine = create_engine(
            url, poolclass=NullPool, connect_args=options if is_sqlite else {}
        )
        if is_sqlite:
            event.listen(self._engine, "begin", _begin_as_writer)
        self._exists = False

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """All or nothing, and no one else writes between what it reads and what it writes."""
        try:
            with Session(self._engine) as session, session.begin():
                if not self._exists and not inspect(session.connection()).get_table_names():
                    _create(session)
                yield session
            self._exists = True
        except DBAPIError as error:
            raise CourseError(
                f"The gradebook {self._engine.url.database} cannot be used: {error.orig}. "
                "Put that right (an old one needs `nbgrader db upgrade`) and run again."
            ) from error


def _begin_as_writer(connection: Any) -> None:
    connection.exec_driver_sql("BEGIN IMMEDIATE")


def _create(session: Session) -> None:
    """As nbgrader's `Gradebook` does, but in one transaction and without `alembic` on the PATH."""
    from alembic.script import ScriptDirectory

    api.Base.metadata.create_all(session.connection())
    session.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)"))
    head = ScriptDirectory(ALEMBIC_DIR).get_current_head()
    session.execute(text("INSERT INTO alembic_version VALUES (:head)"), {"head": head})
