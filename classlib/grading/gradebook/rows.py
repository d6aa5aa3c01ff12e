"""Read and write many students' rows of the gradebook at a time, through nbgrader's own classes."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from nbgrader import api
from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from classlib.grading.gradebook.database import SHOWN, tables

Row = dict[str, Any]
"""Some columns of one row, by nbgrader's names for them."""

_COLUMNS = {
    api.Grade: ("id", "auto_score", "manual_score", "extra_credit", "needs_manual_grade"),
    api.Comment: ("id", "auto_comment", "manual_comment"),
}


@dataclass(frozen=True)
class StudentRows:
    """One student's rows for one assignment. Cells go by ``notebook/grade id``."""

    submission: Row
    notebooks: dict[str, Row] = field(default_factory=dict)
    grades: dict[str, Row] = field(default_factory=dict)
    comments: dict[str, Row] = field(default_factory=dict)
    shown: Row = field(default_factory=dict)
    """What classlib last wrote in them."""

    @property
    def handed_in(self) -> datetime | None:
        return (time := self.submission["timestamp"]) and time.replace(tzinfo=UTC)

    @property
    def due(self) -> datetime | None:
        due, extension = self.submission["duedate"], self.submission["extension"]
        return due and (due + extension if extension else due).replace(tzinfo=UTC)


class Gradebook:
    """One assignment's part of the gradebook, for the length of a transaction."""

    def __init__(self, session: Session, assignment: str) -> None:
        self._session, self._tables = session, tables(session)
        self._id = select(api.Assignment.id).filter_by(name=assignment).scalar_subquery()
        self._changes: dict[Any, list[Row]] = defaultdict(list)

    def names(self, students: Collection[str]) -> dict[str, str]:
        table = api.Student
        query = select(table.id, table.first_name, table.last_name).where(table.id.in_(students))
        parts = ((row.pop("id"), row.values()) for row in self._rows(query))
        return {student: " ".join(filter(None, name)) for student, name in parts}

    def read(self, students: Collection[str]) -> dict[str, StudentRows]:
        handed, opened = api.SubmittedAssignment, api.SubmittedNotebook
        columns = handed.id, handed.student_id, handed.timestamp, handed.extension
        query = select(*columns, api.Assignment.duedate).join(handed.assignment)
        query = query.where(handed.assignment_id == self._id, handed.student_id.in_(students))
        found = {row["id"]: StudentRows(row) for row in self._rows(query)}
        query = select(opened.id, opened.assignment_id, opened.late_submission_penalty)
        query = query.add_columns(api.Notebook.name).join(opened.notebook)
        notebooks = {r["id"]: r for r in self._rows(query.where(opened.assignment_id.in_(found)))}
        for row in notebooks.values():
            found[row["assignment_id"]].notebooks[row["name"]] = row
        for table, names in _COLUMNS.items():
            query = select(
                table.notebook_id, api.BaseCell.name, *(getattr(table, n) for n in names)
            )
            query = query.select_from(table).join(api.BaseCell, table.cell_id == api.BaseCell.id)
            for row in self._rows(query.where(table.notebook_id.in_(notebooks))):
                notebook = notebooks[row["notebook_id"]]
                own = found[notebook["assignment_id"]]
                cells = own.grades if table is api.Grade else own.comments
                cells[f"{notebook['name']}/{row['name']}"] = row
        if SHOWN.name in self._tables:
            for row in self._rows(select(SHOWN).where(SHOWN.c.id.in_(found))):
                found[row["id"]].shown.update(row["cells"])
        return {own.submission["student_id"]: own for own in found.values()}

    def add_missing(self, students: Collection[str], found: dict[str, StudentRows]) -> bool:
        """Add the rows that these students lack, and return whether there were any."""
        query = select(api.Notebook.name, api.Notebook.id).filter_by(assignment_id=self._id)
        notebooks, cell = {r["id"]: r["name"] for r in self._rows(query)}, api.BaseCell
        query = select(cell.id, cell.name, cell.type, cell.notebook_id)
        cells = self._rows(query.where(cell.notebook_id.in_(notebooks)))
        known, assignment = self.names(students), self._session.scalar(select(self._id))
        order = (api.Student, api.SubmittedAssignment, api.SubmittedNotebook, *_COLUMNS)
        new: dict[Any, list[Row]] = {table: [] for table in order}

        def add(table: Any, **columns: Any) -> Row:
            new[table].append(row := {"id": api.new_uuid(), **columns})
            return row

        for student in students:
            if student not in known:
                add(api.Student, id=student)
            own = found.get(student) or StudentRows(
                add(api.SubmittedAssignment, assignment_id=assignment, student_id=student)
            )
            for id_, name in notebooks.items():
                notebook = own.notebooks.get(name) or add(
                    api.SubmittedNotebook, assignment_id=own.submission["id"], notebook_id=id_
                )
                for row in (row for row in cells if row["notebook_id"] == id_):
                    if row["type"] != "SolutionCell" and f"{name}/{row['name']}" not in own.grades:
                        add(api.Grade, notebook_id=notebook["id"], cell_id=row["id"])
                    if row["type"] != "GradeCell" and f"{name}/{row['name']}" not in own.comments:
                        add(api.Comment, notebook_id=notebook["id"], cell_id=row["id"])
        for table in filter(new.get, order):
            self._session.execute(insert(table), new[table])
        return any(new.values())

    def change(self, table: Any, row: Row, **columns: Any) -> None:
        """Set these columns, if they differ. `save` sends the changes."""
        if any(row[column] != value for column, value in columns.items()):
            self._changes[table].append({"id": row["id"], **columns})

    def show(self, own: StudentRows, cells: Row) -> None:
        if cells != own.shown:
            self._changes[SHOWN].append({"id": own.submission["id"], "cells": cells})

    def save(self) -> None:
        if shown := self._changes.pop(SHOWN, []):
            self._session.execute(delete(SHOWN).where(SHOWN.c.id.in_(row["id"] for row in shown)))
            self._session.execute(insert(SHOWN), shown)
        while self._changes:
            table, rows = self._changes.popitem()
            self._session.execute(update(table), rows)

    def _rows(self, query: Any) -> list[Row]:
        result = self._session.execute(query).mappings() if self._tables else ()
        return [dict(row) for row in result]
