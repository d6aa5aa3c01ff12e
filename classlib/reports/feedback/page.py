"""One offline page, with no script: the marks, then the notebook as it was run."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from jinja2 import Template

from classlib.assignment.guide import guides
from classlib.assignment.model import Assignment, SourceNotebook
from classlib.checks.show import with_code
from classlib.grading.results import StudentResult
from classlib.pages.templates import environment
from classlib.reports import wording
from classlib.reports.cells_html import (
    comment_html,
    line_html,
    shown_cells,
    text_html,
    unshown_pictures,
)


def render_page(
    assignment: Assignment,
    student: StudentResult,
    notebooks: dict[SourceNotebook, list[dict[str, Any]]],
    pictures: Mapping[str, str],
) -> str:
    """The page as HTML. `notebooks` holds the cells that are in ``autograded/``."""
    shown = {s.name: shown_cells(s, cells, pictures) for s, cells in notebooks.items() if cells}
    cells = [cell for own in shown.values() for cell in own]
    return _layout().render(
        assignment=assignment.name,
        student=student,
        guides=guides(assignment),
        marks={assignment.graded[mark.question][1]: mark for mark in student.marks},
        numbers={mark.question: number for number, mark in enumerate(student.marks, 1)},
        notebooks=shown,
        pictures=unshown_pictures(pictures, cells),
    )


@cache
def _layout() -> Template:
    pages = environment(__package__, ".")
    pages.globals |= {"wording": wording, "text_html": text_html}
    pages.filters |= {"with_code": with_code, "comment": comment_html, "line": line_html}
    return pages.get_template("page.html")
