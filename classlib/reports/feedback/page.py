"""One offline page, with no script: the marks, then the notebook as it was run."""

import base64
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import nh3
from jinja2 import Template as Layout
from markupsafe import Markup, escape

from classlib.assignment.model import Assignment, Role, SourceCell, SourceNotebook
from classlib.checks.show import with_code
from classlib.errors import CourseError
from classlib.grading.collect.reading import text_of
from classlib.grading.results import Mark, StudentResult
from classlib.grading.sanitise import PICTURES, safe_attachments, safe_outputs
from classlib.pages.prose import prose_html, python_html
from classlib.pages.templates import environment
from classlib.reports import wording
from classlib.reports.redact_outputs import secret_lines, without_colour, without_secrets

_LONGEST_HIGHLIGHTED = 20_000


@dataclass(frozen=True)
class _Shown:
    """A cell, as HTML."""

    source: Markup
    is_code: bool
    is_answer: bool
    outputs: list[Markup]
    mark: Mark | None


def render_page(
    assignment: Assignment,
    student: StudentResult,
    notebooks: dict[SourceNotebook, list[dict[str, Any]]],
) -> str:
    """The page as HTML. `notebooks` holds the cells that are in ``autograded/``."""
    marks = {assignment.graded[mark.question][1]: mark for mark in student.marks}
    return _layout().render(
        assignment=assignment.name,
        student=student,
        numbers={mark.question: number for number, mark in enumerate(student.marks, 1)},
        notebooks={t.name: _cells(t, cells, marks) for t, cells in notebooks.items() if cells},
    )


@cache
def _layout() -> Layout:
    pages = environment(__package__, ".")
    pages.globals["wording"] = wording
    pages.filters["with_code"] = with_code
    return pages.get_template("page.html")


def _cells(
    source: SourceNotebook, cells: list[dict[str, Any]], marks: dict[SourceCell, Mark]
) -> list[_Shown]:
    origins = [
        source.by_grade_id.get(cell["metadata"].get("nbgrader", {}).get("grade_id"))
        for cell in cells
    ]
    texts = [
        origin.given if origin and origin.is_locked else text_of(cell["source"])
        for origin, cell in zip(origins, cells, strict=True)
    ]
    hidden = (line for origin in source.cells if not origin.check for line in origin.hidden_lines)
    secrets = secret_lines(hidden, "\n".join(texts))
    shown = []
    for origin, cell, text in zip(origins, cells, texts, strict=True):
        if "from classlib.checks import Checks" in text:  # the rest of that cell is the key
            continue
        outputs = (
            [] if origin and origin.hidden_lines else safe_outputs(cell.get("outputs", []), None)
        )
        is_code = cell["cell_type"] == "code"
        shown.append(
            _Shown(
                _code(text) if is_code else _prose(text, cell.get("attachments", {})),
                is_code,
                origin is not None and origin.role is Role.ANSWER,
                list(map(_output, without_secrets(outputs, secrets))),
                marks.get(origin) if origin else None,
            )
        )
    return shown


@lru_cache(maxsize=256)
def _code(text: str) -> Markup:
    return python_html(text) if len(text) < _LONGEST_HIGHLIGHTED else escape(text)


def _prose(text: str, attachments: dict[str, Any]) -> Markup:
    html = str(_markdown(text))
    for name, bundle in safe_attachments(attachments).items():
        mime, data = next(iter(bundle.items()))
        html = html.replace(f'"attachment:{escape(name)}"', f'"data:{mime};base64,{data}"')
    return Markup(html)


@lru_cache(maxsize=256)
def _markdown(text: str) -> Markup:
    try:
        html = str(prose_html(text, _offline))
    except (CourseError, IndexError):  # a formula that cannot be typeset
        return Markup('<p class="typed">{}</p>').format(text)
    # The notebook's headings are not part of this page's outline.
    html = re.sub(r"<h([1-6])\b[^>]*>", r'<p class="heading level-\1">', html)
    return Markup(re.sub(r"</h[1-6]>", "</p>", html))


def _offline(attribute: str, address: str) -> str | None:
    """The address, if a page that loads nothing and has no neighbours can keep it."""
    kept = ("data:image/", "attachment:") if attribute == "src" else ("https://", "http://")
    return address if address.startswith(kept) else None


def _output(output: dict[str, Any]) -> Markup:
    if output["output_type"] == "stream":
        return _preformatted(output["text"], output["name"])
    if output["output_type"] == "error":
        return _preformatted("\n".join(output["traceback"]), "error")
    data = dict(output["data"])
    if "image/svg+xml" in data:
        data["image/svg+xml"] = base64.b64encode(data["image/svg+xml"].encode()).decode()
    for mime in (*PICTURES, "image/svg+xml"):
        if mime in data:
            size = output["metadata"].get(mime, {})
            width = Markup(' width="{}"').format(size["width"]) if size else ""
            picture = Markup('<img alt="A figure from your notebook" src="data:{};base64,{}"{}>')
            return picture.format(mime, data[mime], width)
    if "<table" in data.get("text/html", "") and "<pre" not in data["text/html"]:
        table = nh3.clean(data["text/html"], tags=nh3.ALLOWED_TAGS - {"img", "a"})
        return Markup(re.sub(r"<th([^>]*)></th>", r"<td\1></td>", table))
    if markdown := data.get("text/markdown") or data.get("text/latex"):
        return _markdown(markdown)
    if "text/html" in data and data.get("text/plain", "<").startswith("<"):
        return Markup(nh3.clean(data["text/html"], tags=nh3.ALLOWED_TAGS - {"img", "a"}))
    return _preformatted(data.get("text/plain", ""), "stdout")


def _preformatted(text: str, kind: str) -> Markup:
    # A progress bar redraws its line after each carriage return.
    lines = (line.rstrip("\r").rpartition("\r")[2] for line in without_colour(text).split("\n"))
    return Markup('<pre class="{}">{}</pre>').format(kind, "\n".join(lines).rstrip())
