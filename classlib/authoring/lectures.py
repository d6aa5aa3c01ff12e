"""Run a lecture in a fresh kernel and save its outputs."""

from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError

from classlib.authoring import stamps
from classlib.authoring.saving import editing
from classlib.errors import CourseError
from classlib.workspace.running import run_all


def save_outputs(path: Path) -> None:
    with editing(path) as notebook:
        _execute(notebook, path)
        for cell in notebook.cells:
            _copy_alt_text(cell)
        notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
        stamps.record(notebook, "outputs", stamps.outputs_stamp(notebook))


def _execute(notebook: nbformat.NotebookNode, path: Path) -> None:
    try:
        run_all(
            notebook,
            path.parent,
            record_timing=False,
            coalesce_streams=True,
            store_widget_state=False,
        )
    except CellExecutionError as error:
        failed = [cell for cell in notebook.cells if _has_error(cell)]
        raise CourseError(
            f"{path} stops with {error.ename}: {error.evalue}\nin this cell:\n{failed[0].source}"
        ) from None


def _has_error(cell: nbformat.NotebookNode) -> bool:
    expected = "raises-exception" in cell.metadata.get("tags", [])
    return not expected and any(out.output_type == "error" for out in cell.get("outputs", []))


def _copy_alt_text(cell: nbformat.NotebookNode) -> None:
    if alt := cell.metadata.get("alt"):
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                output.metadata.setdefault("image/png", {})["alt"] = output.metadata["alt"] = alt
