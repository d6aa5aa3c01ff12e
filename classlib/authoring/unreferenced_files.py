"""Students get every file in an assignment's folder, so each must be one that is meant for them."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from classlib.assignment.course import Course
from classlib.assignment.stages import stages
from classlib.authoring import stamps
from classlib.checks.source import nbgrader_fields
from classlib.files import regular_files

_CLUTTER = (".DS_Store", "Thumbs.db")
_LEFT_BY_JUPYTER = re.compile(r"Untitled\d*|.*-Copy\d+")


def unreferenced_files(course: Course, name: str) -> Iterator[Path]:
    """The files that the students' notebooks give no sign of needing."""
    files = regular_files(course.source(name), (*course.directory.ignore, *_CLUTTER), links=True)
    notebooks = [file for file in files if _is_part(file, files[file], name)]
    others = [file for file in files if file not in notebooks]
    copies = (stages(course, files[notebook])["given"] for notebook in notebooks if others)
    text = unquote("\n".join(cell["source"] for copy in copies for cell in copy["cells"]))
    return (file for file in others if not _is_mentioned(file, text))


def _is_part(file: Path, path: Path, name: str) -> bool:
    """Whether it is the assignment's notebook, or a further one with questions of its own."""
    if file != Path(f"{file.stem}.ipynb") or _LEFT_BY_JUPYTER.fullmatch(file.stem):
        return False
    fields = map(nbgrader_fields, stamps.read(path)["cells"])
    return file.stem == name or any(found.get("solution") or found.get("task") for found in fields)


def _is_mentioned(file: Path, text: str) -> bool:
    """By its path, as a module that is imported, or by a folder, as `images/` or "images"."""
    ways = [rf"{re.escape(file.as_posix())}(?![\w-])"]
    for folder in (re.escape(parent.as_posix()) for parent in file.parents[:-1]):
        ways += [rf"{folder}/(?![\w.])", rf"""["']{folder}["']"""]
    if file.suffix == ".py":
        ways.append(rf"(import|from) {re.escape(Path(file.parts[0]).stem)}\b")
    return any(re.search(rf"(?<![\w-]){way}", text) for way in ways)
