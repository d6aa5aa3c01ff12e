"""Turn links into plain text where the student will not have the file that they lead to."""

import posixpath
import re
from collections.abc import Callable, Sequence
from urllib.parse import unquote

from nbformat import NotebookNode

from classlib.assignment.links import LINK, release_remark
from classlib.handout.assignments import BuiltAssignment, release_day
from classlib.workspace.notebooks import checksum, is_as_released


def unlink_held_back(
    cells: Sequence[NotebookNode], path: str, assignments: Sequence[BuiltAssignment]
) -> None:
    """In the cells of the notebook at `path`, say when each unreleased assignment will come."""
    dates = {f"exercises/{a.name}": a.held_until for a in assignments if a.held_until}

    def remark(target: str) -> str | None:
        when = dates.get("/".join(target.split("/")[:2]))
        return release_remark(release_day(when)) if when else None

    _unlink(cells, path, remark)


def unlink_notebooks(cells: Sequence[NotebookNode], path: str) -> None:
    """For a notebook that travels alone."""
    _unlink(cells, path, lambda target: "" if target.endswith(".ipynb") else None)


def _unlink(cells: Sequence[NotebookNode], path: str, remark: Callable[[str], str | None]) -> None:
    """`remark` takes a target's path in the course. It gives text to add, or None to keep it."""

    def replace(link: re.Match[str]) -> str:
        if link["ticks"]:
            return link[0]
        target = posixpath.join(posixpath.dirname(path), unquote(link["path"]))
        added = remark(posixpath.normpath(target))
        return link[0] if added is None else link["words"] + added

    for cell in cells:
        if cell.cell_type == "markdown":
            was_released = is_as_released(cell)
            cell.source = LINK.sub(replace, cell.source)
            if was_released:  # or nbgrader would take it for a student's edit
                cell.metadata.nbgrader.checksum = checksum(cell)
