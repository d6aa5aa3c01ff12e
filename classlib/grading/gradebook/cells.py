"""Bring the gradebook's list of notebooks and cells into line with the source.

nbgrader refuses to once there are submissions. Here the rows of every cell that stays are kept.
"""

import json
from typing import Any

from nbgrader import api
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from classlib.assignment.model import Assignment, Role, SourceCell, SourceNotebook


def sync_cells(session: Session, course_id: str, assignment: Assignment) -> bool:
    """Add, update and delete cells. Returns whether any students' rows went with them."""
    row = session.scalar(select(api.Assignment).filter_by(name=assignment.name))
    if row is None:
        session.merge(api.Course(id=course_id))
        session.add(row := api.Assignment(assignment.name, course_id=course_id))
    notebooks = {notebook.name: notebook for notebook in row.notebooks}
    removed = 0
    for source in assignment.sources:
        if not (notebook := notebooks.pop(source.name, None)):
            session.add(notebook := api.Notebook(name=source.name, assignment=row))
        notebook.kernelspec = json.dumps(source.metadata.get("kernelspec", {}))
        removed += _sync_notebook(session, notebook, source)
    for notebook in notebooks.values():
        _sync_notebook(session, notebook, SourceNotebook(notebook.name, (), {}))
        for gone in [*notebook.submissions, notebook]:
            session.delete(gone)
    session.flush()
    return bool(removed or notebooks)


def _sync_notebook(session: Session, notebook: Any, source: SourceNotebook) -> int:
    kept = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]
    rows = {(type(row), row.name): row for row in [*kept, *notebook.source_cells]}
    for cell in source.cells:
        for table, fields in _rows_for(cell).items():
            row = rows.pop((table, cell.grade_id), None) or table(name=cell.grade_id)
            session.add(row)
            with session.no_autoflush:
                for column, value in {"notebook": notebook, **fields}.items():
                    setattr(row, column, value)
    for row in rows.values():
        for table in (api.Grade, api.Comment):
            session.execute(delete(table).filter_by(cell_id=row.id))
        session.delete(row)
    return len(rows)


def _rows_for(cell: SourceCell) -> dict[Any, dict[str, Any]]:
    rows: dict[Any, dict[str, Any]] = {}
    if cell.is_graded:
        table = api.TaskCell if cell.is_task else api.GradeCell
        rows[table] = {"max_score": cell.points, "cell_type": cell.kind}
    if cell.role is Role.ANSWER:
        rows[api.SolutionCell] = {}
    if cell.role is not Role.FREE:
        rows[api.SourceCell] = {
            "cell_type": cell.kind,
            "locked": cell.is_locked and (not cell.is_task or bool(cell.nbgrader.get("locked"))),
            "source": cell.full,
            "checksum": cell.nbgrader.get("checksum"),
        }
    return rows
