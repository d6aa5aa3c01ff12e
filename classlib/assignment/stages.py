"""Put a source notebook through nbgrader's own release steps, keeping three stages of it."""

import copy
import logging
from contextlib import chdir
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.converters import GenerateAssignment
from nbgrader.nbgraderformat import SchemaTooOldError
from nbgrader.nbgraderformat import read as read_checked
from nbgrader.preprocessors import ClearSolutions, SaveCells
from traitlets.utils.importstring import import_item

from classlib.assignment.course import Course
from classlib.errors import CourseError

Stages = dict[str, dict[str, Any]]

_QUIET = logging.Logger(__name__)
_QUIET.addHandler(logging.NullHandler())


def stages(course: Course, path: Path) -> Stages:
    """The notebook as `solution`, as `full` (what the gradebook records) and as `given`."""
    try:
        with path.open(encoding="utf-8") as file:
            notebook = read_checked(file, nbformat.current_nbformat)
        _require_python(notebook, path)
        with chdir(course.root):  # headers and autotests.yml are named from there
            return _preprocess(course, notebook, path)
    except CourseError:
        raise
    except SchemaTooOldError as error:
        raise CourseError(f"{path}: {error}. Run `nbgrader update` on it.") from error
    except Exception as error:
        cause = str(error).partition("\n")[0]
        raise CourseError(f"{path} is not a valid nbgrader source: {cause}") from error


def _require_python(notebook: nbformat.NotebookNode, path: Path) -> None:
    kernel, info = (notebook.metadata.get(key, {}) for key in ("kernelspec", "language_info"))
    language = kernel.get("language") or info.get("name") or "python"
    if language.lower() != "python":
        raise CourseError(
            f"{path} has a kernel for {language}, and classlib runs only Python. "
            "Use `nbgrader autograde` for this assignment."
        )


def _preprocess(course: Course, notebook: nbformat.NotebookNode, path: Path) -> Stages:
    converter = GenerateAssignment(coursedir=course.directory, config=course.config)
    resources = {"metadata": {"path": str(path.parent), "name": path.stem}}
    kept: Stages = {}
    for entry in converter.preprocessors:
        step = import_item(entry) if isinstance(entry, str) else entry
        if issubclass(step, SaveCells):
            kept["full"] = copy.deepcopy(notebook)
            continue
        if issubclass(step, ClearSolutions):
            kept["solution"] = copy.deepcopy(notebook)
        notebook, resources = step(parent=converter, log=_QUIET)(notebook, resources)
    kept["given"] = notebook
    if len(kept) < 3 or len({len(stage["cells"]) for stage in kept.values()}) > 1:
        raise CourseError(
            "classlib needs GenerateAssignment.preprocessors to hold ClearSolutions and SaveCells, "
            "and to add or remove no cell after them. Use `nbgrader autograde` for this course."
        )
    return kept
