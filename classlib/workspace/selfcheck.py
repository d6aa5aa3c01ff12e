"""Run a student's saved notebook from a fresh kernel, and list how each check went."""

import glob
import os
import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbclient.exceptions import DeadKernelError

from classlib.checks.key import decode_public_keys
from classlib.errors import CourseError
from classlib.workspace.copying import enclosing_copy
from classlib.workspace.merging import KEYS
from classlib.workspace.running import run_all
from classlib.workspace.updating import BACKUPS

SECONDS_PER_CELL = 30  # nbgrader's default limit

_TEXT_STUB = "YOUR ANSWER HERE"


class NoChecks(CourseError):
    """The notebook does not use classlib's checks."""


@dataclass(frozen=True)
class Finding:
    subject: str
    text: str
    fine: bool
    is_question: bool = True


def check_notebook(path: Path) -> list[Finding]:
    """Run a copy of the notebook, and list each failing cell and each question's verdict."""
    notebook = _read(path)
    if path.resolve().parent.name == BACKUPS and enclosing_copy(path.resolve().parent):
        raise CourseError(
            f"{path} is a backup from before an update. Check and hand in the notebook that the "
            "start page opens."
        )
    names = _question_names(notebook, path)
    try:
        run_all(notebook, path.parent, allow_errors=True, timeout=SECONDS_PER_CELL)
    except TimeoutError:
        raise CourseError(
            f"A cell of {path} ran for more than {SECONDS_PER_CELL} seconds, which is too long "
            "for grading. In JupyterLab, use Restart Kernel and Run All Cells to see which."
        ) from None
    except DeadKernelError:
        raise CourseError(
            f"A cell of {path} stops Python itself. Look for exit(), or for a very large array."
        ) from None
    absent = "Its check did not run. Was its cell deleted, or did a cell above it fail?"
    verdicts = {name: Finding(name, absent, False) for name in names}
    errors, others = [], []
    for number, cell in enumerate(notebook.cells, 1):
        for output in cell.get("outputs", []):
            if ours := output.get("metadata", {}).get("classlib"):
                name = ours["question"]
                verdicts[name] = Finding(
                    name, output.data["text/plain"], ours["verdict"] == "right"
                )
            elif output.output_type == "error":
                errors.append(Finding(f"cell {number}", _failure(cell, output), False, False))
        fields = cell.metadata.get("nbgrader", {})
        if cell.cell_type == "markdown" and fields.get("solution"):
            written = cell.source.strip() not in ("", _TEXT_STUB)
            text = "Written. A person will mark it." if written else "Not attempted."
            others.append(Finding(fields["grade_id"], text, written))
    return [*errors, *verdicts.values(), *others]


def _failure(cell: nbformat.NotebookNode, error: nbformat.NotebookNode) -> str:
    name = error.ename.replace("_IncompleteInputError", "SyntaxError")
    message = re.sub(r"\(\d+\.py, (line \d+)\)", r"on \1", error.evalue)
    start = cell.source.strip().partition("\n")[0]
    return f"{name}: {message} (the cell starts `{start}`)"


def _read(path: Path) -> nbformat.NotebookNode:
    if not path.is_file():
        copy = enclosing_copy(Path.cwd()) or Path("work")
        found = next(copy.glob(f"exercises/*/{glob.escape(path.stem)}.ipynb"), None)
        advice = f"Did you mean {os.path.relpath(found)}?" if found else "Give your .ipynb's path."
        raise CourseError(f"There is no file {path}. {advice}")
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise CourseError(f"{path} is not a whole notebook. Save it again in JupyterLab.") from None


def _question_names(notebook: nbformat.NotebookNode, path: Path) -> list[str]:
    for cell in notebook.cells:
        if found := KEYS.search(cell.source):
            return list(decode_public_keys(found[1]).keys)
    uses_checks = any(cell.source.startswith("check(") for cell in notebook.cells)
    raise (CourseError if uses_checks else NoChecks)(
        f"{path} has no cell that loads the checks. If it is an exercise, get a fresh copy with "
        "`classlib init fresh` and move your answers into it."
    )
