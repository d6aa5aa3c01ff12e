"""A graded notebook's cells as HTML that runs nothing, loads nothing and holds nothing hidden."""

import base64
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from posixpath import basename, normpath
from typing import Any
from urllib.parse import unquote

import nh3
from markupsafe import Markup, escape

from classlib.assignment.model import Role, SourceCell, SourceNotebook
from classlib.grading.collect.reading import text_of
from classlib.grading.sanitise import PICTURES, safe_attachments, safe_markdown, safe_outputs
from classlib.pages.prose import guest_html, python_html
from classlib.reports.pictures import light_uri
from classlib.reports.redact_outputs import secret_lines, without_colour, without_secrets

_LONGEST_HIGHLIGHTED = 20_000
_RUNS_ON = re.compile(r"'''|\"\"\"|\\\n")
_IMAGE = re.compile(r'<img\b(?:[^>"]|"[^"]*")*>')


@dataclass(frozen=True)
class ShownCell:
    origin: SourceCell | None
    text: str
    is_code: bool
    source: Markup
    outputs: list[Markup]
    saved_figures: list[Markup]
    """What a test drew when the student ran it."""

    @property
    def is_answer(self) -> bool:
        return self.origin is not None and self.origin.role is Role.ANSWER


def shown_cells(
    source: SourceNotebook, cells: list[dict[str, Any]], pictures: Mapping[str, str]
) -> list[ShownCell]:
    """Render the cells of a notebook in ``autograded/``. `pictures` are the files beside it."""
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
        outputs = [] if origin and origin.hidden_lines else cell.get("outputs", [])
        figures = cell["metadata"].get("classlib", {}).get("figures", [])
        is_code = cell["cell_type"] == "code"
        html = _code(text) if is_code else text_html(text, cell.get("attachments", {}), pictures)
        outputs = list(map(_output, without_secrets(safe_outputs(outputs, None), secrets)))
        figures = list(map(_output, safe_outputs(figures, None)))
        shown.append(ShownCell(origin, text, is_code, html, outputs, figures))
    return shown


def unshown_pictures(pictures: Mapping[str, str], cells: Sequence[ShownCell]) -> dict[str, str]:
    """Those that none of the cells draws."""
    return {n: uri for n, uri in pictures.items() if all(uri not in c.source for c in cells)}


def text_html(text: str, attachments: dict[str, Any], pictures: Mapping[str, str]) -> Markup:
    """Markdown with its pictures drawn. One that is neither attached nor beside it is named."""
    html = _rendered(text)
    if "<img" not in html:
        return html
    known = {basename(name): uri for name, uri in pictures.items()} | dict(pictures)
    for name, bundle in safe_attachments(attachments).items():
        mime, data = next(iter(bundle.items()))
        known[f"attachment:{name}"] = light_uri(mime, data)

    def embed(tag: re.Match[str]) -> Markup:
        fields = {k: Markup(v).unescape() for k, v in re.findall(r' (\w+)="([^"]*)"', tag[0])}
        address = unquote(fields.get("src", "")).replace("\\", "/")
        uri = known.get(normpath(address)) or known.get(basename(address))
        if not (uri or address.startswith("data:image/")):
            return Markup("<em>[A picture that was not handed in: {}]</em>").format(address[:200])
        width = Markup(' width="{}"').format(fields["width"]) if "width" in fields else ""
        alt = fields.get("alt") or "A picture"
        return Markup('<img alt="{}" src="{}"{}>').format(alt, uri or address, width)

    return Markup(_IMAGE.sub(embed, str(html)))


def _markdown_html(text: str) -> Markup:
    return text_html(text, {}, {})


@lru_cache(maxsize=1024)
def comment_html(text: str) -> Markup:
    """What a marker typed. A tag that is not harmless is shown as they typed it."""
    return _markdown_html(safe_markdown(text))


@lru_cache(maxsize=256)
def line_html(text: str) -> Markup:
    """A title or a rubric item, with no paragraph round it."""
    return Markup(re.sub(r'\A<p class="[^"]*">|</p>\s*\Z', "", str(comment_html(f"# {text}"))))


@lru_cache(maxsize=256)
def _rendered(text: str) -> Markup:
    return guest_html(text, _offline)


def _offline(attribute: str, address: str) -> str | None:
    """The address, unless it is a link that a page with no neighbours cannot follow."""
    return address if attribute == "src" or address.startswith(("https://", "http://")) else None


@lru_cache(maxsize=256)
def _code(text: str) -> Markup:
    """Highlighted line by line where no string runs on, since a class has many lines in common."""
    if len(text) >= _LONGEST_HIGHLIGHTED:
        return escape(text)
    parts = [text] if _RUNS_ON.search(text) else text.strip("\n").split("\n")
    return Markup("\n".join(map(_highlighted, parts)))


_highlighted = lru_cache(maxsize=4096)(python_html)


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
            picture = Markup('<img alt="A figure from the notebook" src="data:{};base64,{}"{}>')
            return picture.format(mime, data[mime], width)
    if "<table" in data.get("text/html", "") and "<pre" not in data["text/html"]:
        table = nh3.clean(data["text/html"], tags=nh3.ALLOWED_TAGS - {"img", "a"})
        return Markup(re.sub(r"<th([^>]*)></th>", r"<td\1></td>", table))
    if markdown := data.get("text/markdown") or data.get("text/latex"):
        return _markdown_html(markdown)
    if "text/html" in data and data.get("text/plain", "<").startswith("<"):
        return Markup(nh3.clean(data["text/html"], tags=nh3.ALLOWED_TAGS - {"img", "a"}))
    return _preformatted(data.get("text/plain", ""), "stdout")


def _preformatted(text: str, kind: str) -> Markup:
    # A progress bar redraws its line after each carriage return.
    lines = (line.rstrip("\r").rpartition("\r")[2] for line in without_colour(text).split("\n"))
    return Markup('<pre class="{}">{}</pre>').format(kind, "\n".join(lines).rstrip())
