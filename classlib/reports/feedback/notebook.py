"""The student's own notebook, with cells of feedback added at the top."""

import json
import re

from classlib.grading.collect.reading import SavedNotebook
from classlib.grading.results import Mark, StudentResult
from classlib.reports import wording


def with_feedback(notebook: SavedNotebook, assignment: str, student: StudentResult) -> str:
    summary = [f"# Feedback on {_literal(assignment)}: {wording.headline(student)}"]
    summary += map(_literal, wording.explanations(student))
    texts = ["\n\n".join(summary), "\n\n".join(map(_paragraph, student.marks))]
    if repairs := wording.repairs(student):
        listed = "\n".join(f"- {_literal(repair)}" for repair in repairs)
        texts.append(f"**Repairs and notes**\n\n{listed}")
    texts.append("---\n\nYour notebook follows, as you handed it in.")
    cells: list[dict] = [{"cell_type": "markdown", "metadata": {}, "source": t} for t in texts]
    if any(cell.id for cell in notebook.cells):  # older formats forbid ids
        cells = [{**cell, "id": f"classlib-feedback-{n}"} for n, cell in enumerate(cells)]
    document = notebook.document | {"cells": cells + notebook.document["cells"]}
    return json.dumps(document)


def _paragraph(mark: Mark) -> str:
    verdict = _literal(f"{wording.result(mark)}. {wording.advice(mark)}".strip())
    text = f"**{_literal(mark.question)}: {wording.fraction(mark)}.** {verdict}"
    if mark.comment:
        text += "\n\n> Comment from staff: " + _literal(mark.comment).replace("\n", "  \n> ")
    return text


def _literal(text: str) -> str:
    """Markdown that shows just this text, with what is in `backticks` as code."""
    return re.sub(r"(`[^`\n]+`)|([\\`*_<>\[\]#&~|])", lambda m: m[1] or f"\\{m[2]}", text)
