"""Read and write the notebooks that students get."""

import json
from hashlib import md5
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from classlib.errors import CourseError


def read_notebook(path: Path) -> NotebookNode:
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        nbformat.validate(notebook)
    except Exception as error:  # nbformat meets malformed files with errors of many kinds
        cause = str(error).partition("\n")[0][:120]
        raise CourseError(
            f"{path} is not a readable notebook ({cause}). Repair it, or restore an earlier copy."
        ) from error
    return notebook


def notebook_bytes(notebook: NotebookNode) -> bytes:
    """The file as Jupyter would save it."""
    lines = nbformat.v4.rwbase.split_lines(nbformat.from_dict(notebook))
    text = json.dumps(lines, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode(errors="backslashreplace")


def is_answer(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("solution"))


def is_as_released(cell: NotebookNode) -> bool:
    """Whether the cell still has the text that nbgrader released it with."""
    return cell.metadata.get("nbgrader", {}).get("checksum") == checksum(cell)


def checksum(cell: NotebookNode) -> str:
    """What nbgrader records of a cell on release. Importing it would take over a second."""
    fields = cell.metadata.get("nbgrader", {})
    graded, answer = fields.get("grade", False), fields.get("solution", False)
    locked = not answer and (graded or fields.get("locked", False))
    parts = [cell.source, cell.cell_type, graded, answer, locked, fields.get("grade_id")]
    parts += [float(fields.get("points", 0))] if graded else []
    text = "".join(map(str, parts))
    return md5(text.encode(errors="replace"), usedforsecurity=False).hexdigest()
