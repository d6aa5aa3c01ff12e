"""A lecture's cells as HTML, with its links led to the site's own pages."""

import mimetypes
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote, unquote, urlsplit

from markupsafe import Markup
from nbformat import NotebookNode

from classlib.errors import CourseError
from classlib.pages.prose import prose_html, python_html
from classlib.site.outline import Lecture
from classlib.site.outputs import data_uri, outputs_html


@dataclass(frozen=True)
class Rendered:
    """`code` is a code cell's source; `body` is its outputs, or a Markdown cell's text."""

    code: Markup
    body: Markup
    hide_code: bool


def render_cells(
    lecture: Lecture, published: Mapping[str, str], warnings: list[str]
) -> dict[int, Rendered]:
    """Each cell's HTML, by the cell's `id()`. `published` maps course paths to site paths."""

    def relink(cell: NotebookNode, attribute: str, url: str) -> str | None:
        target = _embed(url, cell, lecture) if attribute == "src" else _link(url, published)
        if target is None:
            warnings.append(
                f"{lecture.path}: left out the link to {url[:80]}, which the site does not hold."
            )
        return target

    def render(cell: NotebookNode) -> Rendered:
        if cell.cell_type == "markdown":
            text = prose_html(cell.source, partial(relink, cell))
            return Rendered(Markup(), Markup('<div class="prose">{}</div>').format(text), False)
        outputs = Markup().join(outputs_html(cell, partial(relink, cell)))
        hidden = "hide-input" in cell.metadata.get("tags", [])
        return Rendered(python_html(cell.source.strip()), outputs, hidden)

    try:
        return {id(cell): render(cell) for cell in lecture.cells}
    except CourseError as error:
        raise CourseError(f"{lecture.path}: {error}") from error


def _link(url: str, published: Mapping[str, str]) -> str | None:
    parts = urlsplit(url)
    if parts.scheme in ("data", "attachment"):
        return None
    if parts.scheme or parts.netloc or not parts.path:
        return url
    target = published.get(posixpath.normpath(f"lectures/{unquote(parts.path)}"))
    if target is None:
        return None
    fragment = f"#{parts.fragment}" if parts.fragment else ""
    return quote(posixpath.relpath(target, "lectures")) + fragment


def _embed(url: str, cell: NotebookNode, lecture: Lecture) -> str | None:
    """A picture as data, if it is attached to the cell or lies in the lectures' folder."""
    parts = urlsplit(url)
    if parts.scheme == "attachment":
        attached = cell.get("attachments", {}).get(unquote(parts.path), {})
        return next((f"data:{kind};base64,{data}" for kind, data in attached.items()), None)
    if parts.scheme or parts.netloc:
        return url
    folder = lecture.path.parent.resolve()
    file = (folder / unquote(parts.path)).resolve()
    kind = mimetypes.guess_type(file)[0] or ""
    if file.is_relative_to(folder) and file.is_file() and kind.startswith("image/"):
        return data_uri(kind, file.read_bytes())
    return None
