"""For nbgrader's `generate_assignment`, which by itself leaves a model answer's pictures in."""

import re
from typing import Any
from urllib.parse import quote

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor


def shown_attachments(cell: NotebookNode) -> dict[str, Any]:
    """Those that the cell's text refers to."""

    def is_shown(name: str) -> bool:
        spellings = "|".join(map(re.escape, (name, quote(name))))
        return bool(re.search(rf"attachment:({spellings})(?![\w.-])", cell.source))

    return {name: file for name, file in cell.get("attachments", {}).items() if is_shown(name)}


class ClearAttachments(NbGraderPreprocessor):
    """Remove each attachment whose link went with a solution or a mark scheme."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: Any, index: int
    ) -> tuple[NotebookNode, Any]:
        shown = shown_attachments(cell)
        cell.pop("attachments", None)
        cell.update({"attachments": shown} if shown else {})
        return cell, resources
