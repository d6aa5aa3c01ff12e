"""The notebooks in ``autograded/``: repaired, run and sanitised, for Formgrader to show."""

import json
import mimetypes
from contextlib import suppress
from pathlib import Path
from typing import Any

from nbformat import from_dict
from nbgrader.preprocessors import LimitOutput

from classlib.assignment.course import Course
from classlib.assignment.model import Assignment, Role, SourceCell
from classlib.execution.steps import CellResult, Output
from classlib.files import place_files, regular_files, write_whole
from classlib.grading.collect.finding import EXCHANGE_FILES
from classlib.grading.collect.reading import UnreadableNotebook, read_notebook
from classlib.grading.repair.cells import SubmittedCell
from classlib.grading.repair.notebook import RepairedNotebook, Repairer
from classlib.grading.results import Score
from classlib.grading.sanitise import as_attachments, safe_attachments, safe_markdown, safe_outputs
from classlib.grading.score.dependencies import version
from classlib.grading.score.script import idle_showcases

_SAVED = "This output is from the saved notebook. The cell was not run again.\n"


def as_notebook(
    repaired: RepairedNotebook, ran: list[CellResult], scores: dict[SourceCell, Score]
) -> dict[str, Any]:
    entries, count, idle = [], 0, idle_showcases(repaired)
    for number, (cell, step) in enumerate(zip(repaired.cells, ran, strict=True)):
        origin = cell.origin if cell in repaired.main else None
        entry: dict[str, Any] = {
            "cell_type": cell.kind,
            "id": origin.cell_id if origin and origin.cell_id else f"added-{number}",
            "metadata": dict(origin.metadata) if origin else {},
            "source": origin.full if origin and origin.is_locked else cell.text,
        }
        if cell.is_code:
            count += 1
            saved = [_printed(_SAVED), *cell.saved_outputs] if cell.saved_outputs else []
            outputs = safe_outputs(saved if cell in idle else _outputs(cell, step, scores), count)
            entry |= {"execution_count": count, "outputs": outputs}
        elif attachments := safe_attachments(cell.attachments) | (
            origin.attachments if origin else {}
        ):
            entry["attachments"] = attachments
        if not (cell.is_code or cell.is_locked or cell.is_as_given):
            text, pasted = as_attachments(cell.text)
            if pasted:
                entry["attachments"] = entry.get("attachments", {}) | pasted
            entry["source"] = safe_markdown(text, entry.get("attachments"))
        if origin in scores and scores[origin].message:
            entry["metadata"]["classlib"] = {"message": scores[origin].message}
        if origin and origin.role is Role.TEST and (figures := _saved_figures(repaired, origin)):
            entry["metadata"]["classlib"] = entry["metadata"].get("classlib", {}) | figures
        entries.append(entry)
    metadata = repaired.source.metadata
    return {"cells": entries, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def write_autograded(
    course: Course, assignment: Assignment, student: str, notebooks: dict[str, Any], files: Path
) -> None:
    """Fill a student's folder with these notebooks and the `files` that were beside them."""
    folder = course.autograded(assignment.name, student)
    if not notebooks:
        return
    beside = regular_files(files, ("*.ipynb", "__pycache__"))
    trusted = assignment.data.keys() - assignment.editable
    place_files({n if n in trusted else _inert(n): path for n, path in beside.items()}, folder)
    limit = LimitOutput(config=course.config)
    for name, notebook in notebooks.items():
        limited, _ = limit.preprocess(from_dict(notebook), {})
        write_whole(folder / f"{name}.ipynb", json.dumps(limited))


def copy_exchange_files(submitted: Path, folder: Path) -> None:
    for name in EXCHANGE_FILES:
        if (submitted / name).is_file() and not (submitted / name).is_symlink():
            write_whole(folder / name, (submitted / name).read_text("utf-8", errors="replace"))


def read_autograded(folder: Path, notebook: str) -> list[dict[str, Any]]:
    """A notebook's cells, or none if there is no such notebook."""
    with suppress(FileNotFoundError, ValueError, KeyError):
        return json.loads((folder / f"{notebook}.ipynb").read_bytes())["cells"]
    return []


def versions_on_file(course: Course, assignment: Assignment, student: str) -> dict[str, str]:
    """By cell, the version of each answer that Formgrader shows, whichever grader put it there."""
    versions: dict[str, str] = {}
    for source in assignment.sources:
        path = course.autograded(assignment.name, student) / f"{source.name}.ipynb"
        with suppress(FileNotFoundError, UnreadableNotebook):
            shown = Repairer(read_notebook(path).cells, source).natural
            graded = (cell for cell in source.cells if cell.is_graded)
            versions |= {f"{source.name}/{c.grade_id}": version(shown, c) for c in graded}
    return versions


def _saved_figures(repaired: RepairedNotebook, test: SourceCell) -> dict[str, list[Output]]:
    """What a test drew when the student ran it. What it draws here may show unseen inputs."""
    if not (test.check or test.hidden_lines):
        return {}
    saved = (cell for cell in repaired.handed_in if cell.grade_id == test.grade_id)
    outputs = safe_outputs(next((cell.outputs for cell in saved), []), None)
    figures = [o for o in outputs if any(mime.startswith("image/") for mime in o.get("data", ()))]
    return {"figures": figures} if figures else {}


def _outputs(
    cell: SubmittedCell, step: CellResult, scores: dict[SourceCell, Score]
) -> list[Output]:
    origin = cell.origin
    if origin and origin.check:
        found = scores[origin]
        verdict = f"{found.kind.capitalize()}. {found.message}".strip()
        return [_printed(verdict) if found.points else _error("CheckFailed", verdict)]
    if step.stop:
        return [*step.outputs, _error("Stopped", f"This cell {step.stop}.")]
    return step.outputs


def _printed(text: str) -> Output:
    return {"output_type": "stream", "name": "stdout", "text": text}


def _error(name: str, text: str) -> Output:
    return {"output_type": "error", "ename": name, "evalue": text, "traceback": [text]}


def _inert(name: Path) -> Path:
    """A name under which Formgrader will not serve the file as a page or a script."""
    kind = mimetypes.guess_type(name.name)[0] or ""
    is_live = any(word in kind for word in ("html", "javascript", "/xml", "+xml", "rfc822"))
    return name.with_name(f"{name.name}.txt") if is_live else name
