"""Bring the gradebook's list of notebooks and cells into line with the source.

nbgrader refuses to once there are submissions. Here the marks on every cell that stays are kept.
"""

import json
from dataclasses import dataclass
from typing import Any

from nbgrader import api
from sqlalchemy import select
from sqlalchemy.orm import Session

from classlib.assignment.model import Assignment, Role, SourceCell, SourceNotebook


@dataclass(frozen=True)
class Removed:
    """What a person had entered for a cell that the source no longer has."""

    student: str
    notebook: str
    cell: str
    entry: str


def sync_cells(session: Session, course_id: str, assignment: Assignment) -> list[Removed]:
    row = session.scalar(select(api.Assignment).filter_by(name=assignment.name))
    if row is None:
        session.merge(api.Course(id=course_id))
        session.add(row := api.Assignment(assignment.name, course_id=course_id))
    notebooks = {notebook.name: notebook for notebook in row.notebooks}
    removed = []
    for template in assignment.templates:
        if not (notebook := notebooks.pop(template.name, None)):
            session.add(notebook := api.Notebook(name=template.name, assignment=row))
        notebook.kernelspec = json.dumps(template.metadata.get("kernelspec", {}))
        removed += _sync_notebook(session, notebook, template)
    for notebook in notebooks.values():
        removed += _sync_notebook(session, notebook, SourceNotebook(notebook.name, (), {}))
        for gone in [*notebook.submissions, notebook]:
            session.delete(gone)
    session.flush()
    return removed


def _sync_notebook(session: Session, notebook: Any, template: SourceNotebook) -> list[Removed]:
    kept = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]
    rows = {(type(row), row.name): row for row in [*kept, *notebook.source_cells]}
    for slot in template.slots:
        for table, fields in _rows_for(slot).items():
            row = rows.pop((table, slot.grade_id), None) or table(name=slot.grade_id)
            session.add(row)
            with session.no_autoflush:
                for column, value in {"notebook": notebook, **fields}.items():
                    setattr(row, column, value)
    return [entry for row in rows.values() for entry in _remove(session, row, template.name)]


def _rows_for(slot: SourceCell) -> dict[Any, dict[str, Any]]:
    rows: dict[Any, dict[str, Any]] = {}
    if slot.is_graded:
        table = api.TaskCell if slot.is_task else api.GradeCell
        rows[table] = {"max_score": slot.points, "cell_type": slot.kind}
    if slot.role is Role.ANSWER:
        rows[api.SolutionCell] = {}
    if slot.role is not Role.FREE:
        rows[api.SourceCell] = {
            "cell_type": slot.kind,
            "locked": slot.is_staffs and (not slot.is_task or bool(slot.nbgrader.get("locked"))),
            "source": slot.full,
            "checksum": slot.nbgrader.get("checksum"),
        }
    return rows


def _remove(session: Session, cell: Any, notebook: str) -> list[Removed]:
    removed = []
    columns = {api.Grade: ("manual_score", "extra_credit"), api.Comment: ("manual_comment",)}
    for table, entered in columns.items():
        for row in session.scalars(select(table).filter_by(cell_id=cell.id)).all():
            values = {column: getattr(row, column) for column in entered}
            removed += [
                Removed(row.student.id, notebook, cell.name, f"{column}: {value}")
                for column, value in values.items()
                if value is not None
            ]
            session.delete(row)
    session.delete(cell)
    return removed
