"""The assignments to hand out, exactly as built: never one that somebody has answered."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from nbformat import NotebookNode

from classlib.errors import CourseError
from classlib.files import regular_files
from classlib.roster.deadlines import read_releases
from classlib.workspace.notebooks import is_answer, is_as_released, read_notebook

STAFF_ONLY = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")


@dataclass(frozen=True)
class BuiltAssignment:
    """A folder of exercises/. `held_until` is its release date, if that is still to come."""

    folder: Path
    held_until: datetime | None

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def data(self) -> dict[Path, Path]:
        """The files beside its notebooks."""
        return regular_files(self.folder, (".*", "__pycache__", "*.ipynb*"))

    def notebooks(self) -> dict[str, NotebookNode]:
        """By their paths in the course. A copy that someone made in the folder is left out."""
        paths = sorted(self.folder.glob("[!.]*.ipynb"))
        source = self.folder.parent.with_name("solutions") / self.name
        built = [path for path in paths if path.stem == self.name or (source / path.name).is_file()]
        return {f"exercises/{self.name}/{path.name}": _read_blank(path) for path in built or paths}


def read_assignments(course: Path) -> list[BuiltAssignment]:
    folders = sorted({path.parent for path in course.glob("exercises/[!.]*/*.ipynb")})
    # deadlines.toml may also name assignments that are not built yet.
    names = {path.parent.name for path in course.glob("solutions/*/*.ipynb")}
    dates = read_releases(course, names | {folder.name for folder in folders})
    to_come = {name: when for name, when in dates.items() if when > datetime.now(UTC)}
    return [BuiltAssignment(folder, to_come.get(folder.name)) for folder in folders]


def release_day(when: datetime) -> str:
    """The date in the course's time zone.

    >>> release_day(datetime(2027, 3, 5, 9))
    '5 March 2027'
    """
    return f"{when.day} {when:%B %Y}"


def _read_blank(path: Path) -> NotebookNode:
    notebook = read_notebook(path)
    if any(map(_holds_an_answer, notebook.cells)):
        raise CourseError(
            f"{path} holds answers or outputs, which students would see. Move it elsewhere, "
            "then restore the blank one with `classlib build` (in the repository) "
            "or `classlib init` (in your own copy)."
        )
    return notebook


def _holds_an_answer(cell: NotebookNode) -> bool:
    if STAFF_ONLY.search(cell.source) or cell.get("outputs"):
        return True
    return is_answer(cell) and not is_as_released(cell)
