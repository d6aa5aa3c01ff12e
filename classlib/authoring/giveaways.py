"""Students get every file in an assignment's folder, so each must be one that is meant for them."""

import re
from collections.abc import Iterator
from pathlib import Path

from classlib.grading.course import Course
from classlib.grading.files import regular_files
from classlib.grading.source.stages import stages

_CLUTTER = (".DS_Store", "Thumbs.db")
_LEFT_BY_JUPYTER = re.compile(r"Untitled\d*|.*-Copy\d+")


def giveaways(course: Course, name: str) -> Iterator[Path]:
    """The files that the students' notebooks give no sign of needing."""
    files = regular_files(course.source(name), (*course.directory.ignore, *_CLUTTER), links=True)
    notebooks = [file for file in files if file == Path(f"{name}.ipynb")] or [
        file
        for file in files
        if file == Path(f"{file.stem}.ipynb") and not _LEFT_BY_JUPYTER.fullmatch(file.stem)
    ]
    others = [file for file in files if file not in notebooks]
    copies = (stages(course, files[notebook])["given"] for notebook in notebooks if others)
    text = "\n".join(cell["source"] for copy in copies for cell in copy["cells"])
    return (file for file in others if not _is_mentioned(file, text))


def _is_mentioned(file: Path, text: str) -> bool:
    """By its name, as a module that is imported, or by its folder's as in `images/`."""
    ways = [rf"{re.escape(file.name)}(?![\w-])"]
    if len(file.parts) > 1:
        ways.append(rf"{re.escape(file.parts[0])}/(?![\w.])")
    if file.suffix == ".py":
        ways.append(rf"(import|from) {re.escape(Path(file.parts[0]).stem)}\b")
    return any(re.search(rf"(?<![\w.-]){way}", text) for way in ways)
