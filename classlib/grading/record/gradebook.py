"""Read and write many students' rows of the gradebook at a time, through nbgrader's own classes."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import insert, select, update
from sqlalchemy.orm import Session

Row = dict[str, Any]
"""Some columns of one row, by nbgrader's names for them."""
Place = tuple[str, str]
"""A notebook's name and a grade id."""

_COLUMNS = {
    api.Grade: ("id", "auto_score", "manual_score", "extra_credit", "needs_manual_grade"),
    api.Comment: ("id", "auto_comment", "manual_comment"),
}


@dataclass(frozen=True)
class Entry:
    """One student's rows for one assignment."""

    submission: Row
    notebooks: dict[str, Row] = field(default_factory=dict)
    grades: dict[Place, Row] = field(default_factory=dict)
    comments: dict[Place, Row] = field(default_factory=dict)


class Gradebook:
    """One assignment's part of the gradebook, for the length of a transaction."""

    def __init__(self, session: Session, assignment: str) -> None:
        self._session = session
        columns = api.Assignment.id, api.Assignment.duedate
        found = session.execute(select(*columns).filter_by(name=assignment)).first()
        self._id: str = found.id if found else ""
        self.duedate: datetime | None = found.duedate if found else None
        self._changes: dict[Any, list[Row]] = defaultdict(list)

    def names(self, students: Collection[str]) -> dict[str, str]:
        table = api.Student
        query = select(table.id, table.first_name, table.last_name).where(table.id.in_(students))
        return {id_: " ".join(filter(None, name)) for id_, *name in self._session.execute(query)}

    def read(self, students: Collection[str]) -> dict[str, Entry]:
        handed, opened = api.SubmittedAssignment, api.SubmittedNotebook
        theirs = handed.assignment_id == self._id, handed.student_id.in_(students)
        query = select(handed.student_id, handed.id, handed.timestamp, handed.extension)
        entries = {row["student_id"]: Entry(row) for row in self._rows(query.where(*theirs))}
        query = select(
            handed.student_id, api.Notebook.name, opened.id, opened.late_submission_penalty
        )
        query = query.select_from(opened).join(opened.assignment).join(opened.notebook)
        notebooks = {}
        for row in self._rows(query.where(*theirs)):
            entries[row["student_id"]].notebooks[row["name"]] = notebooks[row["id"]] = row
        for table, columns in _COLUMNS.items():
            query = select(
                api.BaseCell.name, table.notebook_id, *(getattr(table, c) for c in columns)
            )
            query = query.select_from(table).join(api.BaseCell, table.cell_id == api.BaseCell.id)
            for row in self._rows(query.where(table.notebook_id.in_(notebooks))):
                notebook = notebooks[row["notebook_id"]]
                entry = entries[notebook["student_id"]]
                rows = entry.grades if table is api.Grade else entry.comments
                rows[notebook["name"], row["name"]] = row
        return entries

    def complete(self, students: Collection[str]) -> dict[str, Entry]:
        """Read the students' rows, after adding any that they lack."""
        entries, known = self.read(students), self.names(students)
        query = select(api.Notebook.name, api.Notebook.id).filter_by(assignment_id=self._id)
        notebooks = {name: id_ for name, id_ in self._session.execute(query)}  # noqa: C416
        cell = api.BaseCell
        query = select(cell.id, cell.name, cell.type, cell.notebook_id)
        cells = self._rows(query.where(cell.notebook_id.in_(notebooks.values())))
        tables = (api.Student, api.SubmittedAssignment, api.SubmittedNotebook, *_COLUMNS)
        new: dict[Any, list[Row]] = {table: [] for table in tables}

        def add(table: Any, **columns: Any) -> Row:
            new[table].append(row := {"id": api.new_uuid(), **columns})
            return row

        for student in students:
            if student not in known:
                add(api.Student, id=student)
            entry = entries.get(student) or Entry(
                add(api.SubmittedAssignment, assignment_id=self._id, student_id=student)
            )
            for name, notebook_id in notebooks.items():
                notebook = entry.notebooks.get(name) or add(
                    api.SubmittedNotebook,
                    assignment_id=entry.submission["id"],
                    notebook_id=notebook_id,
                )
                for row in (row for row in cells if row["notebook_id"] == notebook_id):
                    if row["type"] != "SolutionCell" and (name, row["name"]) not in entry.grades:
                        add(api.Grade, notebook_id=notebook["id"], cell_id=row["id"])
                    if row["type"] != "GradeCell" and (name, row["name"]) not in entry.comments:
                        add(api.Comment, notebook_id=notebook["id"], cell_id=row["id"])
        for table, rows in new.items():
            if rows:
                self._session.execute(insert(table), rows)
        return self.read(students) if any(new.values()) else entries

    def change(self, table: Any, row: Row, **columns: Any) -> None:
        """Set only those columns, and only if they differ. `save` sends the changes."""
        if any(row[column] != value for column, value in columns.items()):
            row |= columns
            self._changes[table].append({"id": row["id"], **columns})

    def save(self) -> None:
        while self._changes:
            table, rows = self._changes.popitem()
            self._session.execute(update(table), rows)

    def _rows(self, query: Any) -> list[Row]:
        return [dict(row) for row in self._session.execute(query).mappings()]
