"""For nbgrader's `generate_feedback`, which by itself shows students the hidden tests."""

from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, NbGraderPreprocessor

from classlib.checks.source import is_key_cell
from classlib.reports.redact_outputs import secret_lines, without_secrets


class HideTests(NbGraderPreprocessor):
    """Remove hidden tests, all that was output while they ran, mark schemes and the key."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb.cells = [cell for cell in nb.cells if not is_key_cell(cell)]
        hidden: list[str] = []
        for cell in nb.cells:
            hidden += self._clear(cell, resources)
        secrets = secret_lines(hidden, "\n".join(cell.source for cell in nb.cells))
        for cell in nb.cells:
            if cell.cell_type == "code":
                cell.outputs = without_secrets(cell.outputs, secrets)
        return nb, resources

    def _clear(self, cell: NotebookNode, resources: Any) -> list[str]:
        """Take the hidden lines out of a cell, and return them."""
        fields = cell.metadata.get("nbgrader", {})
        if fields.get("solution") or not (fields.get("grade") or fields.get("task")):
            return []
        before = cell.source.split("\n")
        for step in (ClearHiddenTests, ClearMarkScheme):
            step(parent=self, enforce_metadata=False).preprocess_cell(cell, resources, 0)
        after = cell.source.split("\n")
        if before != after and cell.cell_type == "code":
            # `classlib grade` leaves a message that is fit to show.
            message = cell.metadata.get("classlib", {}).get("message")
            text = str(message or "The output of hidden tests is not shown.")
            cell.outputs = [new_output("stream", text=text)]
        return [line for line in before if line not in after]
