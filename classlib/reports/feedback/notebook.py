"""The student's own notebook, with cells of feedback added at the top."""

import json
import re

from classlib.assignment.guide import Guide, guides
from classlib.assignment.model import Assignment
from classlib.grading.collect.reading import SavedNotebook
from classlib.grading.results import Mark, StudentResult
from classlib.grading.sanitise import safe_markdown
from classlib.reports import wording


def with_feedback(notebook: SavedNotebook, assignment: Assignment, student: StudentResult) -> str:
    summary = [f"# Feedback on {_literal(assignment.name)}: {wording.headline(student)}"]
    summary += map(_literal, wording.explanations(student))
    rows = [_question(mark, guides(assignment)[mark.question]) for mark in student.marks]
    rows += [f"**{title}: {amount}**" for title, amount in wording.totals(student)]
    texts = ["\n\n".join(summary), "\n\n".join(rows)]
    if repairs := wording.repairs(student):
        listed = "\n".join(f"- {_literal(repair)}" for repair in repairs)
        texts.append(f"**Repairs and notes**\n\n{listed}")
    texts.append("---\n\nYour notebook follows, as you handed it in.")
    cells: list[dict] = [{"cell_type": "markdown", "metadata": {}, "source": t} for t in texts]
    if any(cell.id for cell in notebook.cells):  # older formats forbid ids
        cells = [{**cell, "id": f"classlib-feedback-{n}"} for n, cell in enumerate(cells)]
    document = notebook.document | {"cells": cells + notebook.document["cells"]}
    return json.dumps(document)


def _question(mark: Mark, guide: Guide) -> str:
    verdict = _literal(f"{wording.result(mark)}. {wording.advice(mark)}".strip())
    ticks = (
        f"- **{outcome}{amount and f' ({amount})'}:** {safe_markdown(text)}"
        for outcome, text, amount in wording.tick_rows(mark)
    )
    parts = [f"**{guide.title}: {wording.fraction(mark)}.** {verdict}", "\n".join(ticks)]
    quoted = {"Comment from staff": safe_markdown(mark.comment)}
    quoted["Model answer"] = wording.model_answer(mark, guide)
    for title, text in quoted.items():
        parts.append(text and f"> **{title}**\n\n{text}".replace("\n", "\n> "))
    return "\n\n".join(filter(None, parts))


def _literal(text: str) -> str:
    """Markdown that shows just this text, with what is in `backticks` as code."""
    return re.sub(r"(`[^`\n]+`)|([\\`*_<>\[\]#&~|])", lambda m: m[1] or f"\\{m[2]}", text)
