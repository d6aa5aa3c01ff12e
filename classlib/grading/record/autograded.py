"""The notebooks in ``autograded/``: repaired, run and sanitised, for Formgrader to show."""

import json
import mimetypes
from contextlib import suppress
from pathlib import Path
from typing import Any

from nbformat import from_dict
from nbgrader.preprocessors import LimitOutput
from traitlets.config import Config

from classlib.assignment.model import SourceCell
from classlib.execution.steps import CellResult, Output
from classlib.files import place_files, regular_files, remove_tree, write_whole
from classlib.grading.collect.finding import EXCHANGE_FILES
from classlib.grading.record.outcome import SubmissionResult
from classlib.grading.record.sanitise import safe_attachments, safe_markdown, safe_outputs
from classlib.grading.repair.pieces import SubmittedCell
from classlib.grading.repair.readings import RepairedNotebook
from classlib.grading.score.marks import Score
from classlib.grading.score.script import idle_showcases

_SAVED = "This output is from the saved notebook. The cell was not run again.\n"


def as_notebook(
    reading: RepairedNotebook, ran: list[CellResult], scores: dict[SourceCell, Score]
) -> dict[str, Any]:
    cells, count, idle = [], 0, idle_showcases(reading)
    for number, (piece, step) in enumerate(zip(reading.pieces, ran, strict=True)):
        slot = piece.slot if piece in reading.main else None
        cell: dict[str, Any] = {
            "cell_type": piece.kind,
            "id": slot.cell_id if slot and slot.cell_id else f"added-{number}",
            "metadata": dict(slot.metadata) if slot else {},
            "source": slot.full if slot and slot.is_staffs else piece.text,
        }
        if piece.is_code:
            count += 1
            saved = [_printed(_SAVED), *piece.saved_outputs] if piece.saved_outputs else []
            outputs = safe_outputs(saved if piece in idle else _outputs(piece, step, scores), count)
            cell |= {"execution_count": count, "outputs": outputs}
        elif attachments := safe_attachments(piece.attachments) | (
            slot.attachments if slot else {}
        ):
            cell["attachments"] = attachments
        if not (piece.is_code or piece.is_staffs or piece.is_as_given):
            cell["source"] = safe_markdown(piece.text, cell.get("attachments"))
        if slot in scores and scores[slot].message:
            cell["metadata"]["classlib"] = {"message": scores[slot].message}
        cells.append(cell)
    metadata = reading.template.metadata
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def write_autograded(
    folder: Path, marked: SubmissionResult, given: set[Path], config: Config
) -> None:
    """Replace the folder. Of the files beside the notebooks, those `given` by staff are trusted."""
    remove_tree(folder)
    if marked.files is None:
        return
    beside = regular_files(marked.files, ("*.ipynb", "__pycache__"))
    place_files({n if n in given else _inert(n): path for n, path in beside.items()}, folder)
    limit = LimitOutput(config=config)
    for name, notebook in marked.notebooks.items():
        limited, _ = limit.preprocess(from_dict(notebook), {})
        write_whole(folder / f"{name}.ipynb", json.dumps(limited))


def copy_exchange_files(submitted: Path, folder: Path) -> None:
    for name in EXCHANGE_FILES:
        if (submitted / name).is_file() and not (submitted / name).is_symlink():
            write_whole(folder / name, (submitted / name).read_text("utf-8", errors="replace"))


def read_autograded(folder: Path, notebook: str) -> list[dict[str, Any]]:
    """Its cells; none if there is no such notebook."""
    with suppress(FileNotFoundError, ValueError, KeyError):
        return json.loads((folder / f"{notebook}.ipynb").read_bytes())["cells"]
    return []


def _outputs(
    piece: SubmittedCell, step: CellResult, scores: dict[SourceCell, Score]
) -> list[Output]:
    slot = piece.slot
    if slot and slot.check:
        found = scores[slot]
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
    """Formgrader serves these files from its own origin, so none may be a page or a script."""
    kind = mimetypes.guess_type(name.name)[0] or ""
    is_live = any(word in kind for word in ("html", "javascript", "/xml", "+xml", "rfc822"))
    return name.with_name(f"{name.name}.txt") if is_live else name
