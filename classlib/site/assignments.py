"""The assignments to download, exactly as released: never one that somebody has answered."""

import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import md5
from io import BytesIO
from pathlib import Path

from nbformat import NotebookNode

from classlib.errors import CourseError
from classlib.files import regular_files
from classlib.site.outline import heading, read_notebook

STAFF_ONLY = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")


@dataclass(frozen=True)
class PublishedAssignment:
    """`files` holds the notebook and the data beside it, by their paths in the course."""

    name: str
    title: str
    files: dict[str, bytes]

    @property
    def notebook(self) -> str:
        return f"exercises/{self.name}/{self.name}.ipynb"

    @property
    def download(self) -> str:
        """The notebook alone, or a zip if it needs other files."""
        return self.notebook if len(self.files) == 1 else f"exercises/{self.name}.zip"


def read_assignments(course: Path) -> list[PublishedAssignment]:
    notebooks = sorted(course.glob("exercises/*/*.ipynb"))
    return [_read(path, course) for path in notebooks if path.stem == path.parent.name]


def archive(assignments: Sequence[PublishedAssignment]) -> bytes:
    """A zip of them all. It has no dates, so the same assignments give the same bytes."""
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as bundle:
        for assignment in assignments:
            for name, content in assignment.files.items():
                entry = zipfile.ZipInfo(name)
                entry.external_attr = 0o644 << 16
                bundle.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _read(path: Path, course: Path) -> PublishedAssignment:
    cells = read_notebook(path).cells
    if any(map(_holds_an_answer, cells)):
        raise CourseError(
            f"{path} holds answers or outputs, which the site would give away. Move it elsewhere, "
            "then restore the blank one with `classlib build` (in the repository) "
            "or `classlib init` (in your own copy)."
        )
    data = regular_files(path.parent, (".*", "__pycache__", "*.ipynb*")).values()
    files = {file.relative_to(course).as_posix(): file.read_bytes() for file in [path, *data]}
    title = next(filter(None, (heading(cell, "#") for cell in cells)), path.stem)
    return PublishedAssignment(path.stem, title, files)


def _holds_an_answer(cell: NotebookNode) -> bool:
    if STAFF_ONLY.search(cell.source) or cell.get("outputs"):
        return True
    marks = cell.metadata.get("nbgrader", {})
    return bool(marks.get("solution")) and marks.get("checksum") != _checksum(cell, marks)


def _checksum(answer: NotebookNode, marks: dict) -> str:
    """What nbgrader records of an answer cell on release. Importing it would take over a second."""
    graded = marks.get("grade", False)
    parts = [answer.source, answer.cell_type, graded, True, False, marks.get("grade_id")]
    parts += [float(marks.get("points", 0))] if graded else []
    return md5("".join(map(str, parts)).encode(), usedforsecurity=False).hexdigest()
