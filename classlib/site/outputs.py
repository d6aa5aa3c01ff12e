"""A code cell's saved outputs as HTML that needs no kernel."""

import json
import re
from base64 import b64decode, b64encode
from collections.abc import Iterator
from io import BytesIO

from bs4 import BeautifulSoup
from markupsafe import Markup
from nbformat import NotebookNode
from PIL import Image

from classlib.host.sliders import SLIDER
from classlib.pages.prose import Relink, prose_html

PICTURES = ("image/svg+xml", "image/png", "image/jpeg")
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def outputs_html(cell: NotebookNode, relink: Relink) -> Iterator[Markup]:
    printed = ""
    for output in cell.outputs:
        if output.output_type == "stream":
            printed += output.text
        elif output.output_type == "error":
            printed += f"{output.ename}: {output.evalue}\n"
        else:
            yield _text(printed)
            yield _rich(output, cell.metadata.get("alt", ""), relink)
            printed = ""
    yield _text(printed)


def data_uri(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def _rich(output: NotebookNode, alt: str, relink: Relink) -> Markup:
    data = output.data
    if SLIDER in data:
        return _slider(data[SLIDER], alt)
    for kind in PICTURES:
        if kind in data:
            return _picture(kind, data[kind], output.metadata.get(kind, {}), alt)
    if "text/markdown" in data:
        return Markup('<div class="prose">{}</div>').format(
            prose_html(data["text/markdown"], relink)
        )
    # Scripted HTML, such as scikit-learn's estimator diagram, has a plain form that reads better.
    if "text/html" in data and "<script" not in data["text/html"]:
        return _table(data["text/html"])
    if "text/latex" in data:
        return Markup('<div class="prose">{}</div>').format(prose_html(data["text/latex"]))
    return _text(data.get("text/plain", ""))


def _text(text: str) -> Markup:
    text = TERMINAL_COLOUR.sub("", text).rstrip().lstrip("\n")
    return Markup('<pre class="printed">{}</pre>').format(text) if text else Markup()


def _slider(spec: dict, alt: str) -> Markup:
    return Markup(
        '<figure class="slider" data-prevent-swipe>'
        '<script type="application/json">{}</script><noscript>{}</noscript></figure>'
    ).format(
        Markup(json.dumps(spec, separators=(",", ":")).replace("<", r"\u003c")),
        spec.get("description", alt),
    )


def _picture(kind: str, saved: str, metadata: dict, alt: str) -> Markup:
    if kind == "image/svg+xml":
        content = saved.encode()
        points = re.search(r'<svg[^>]* width="([\d.]+)pt" height="([\d.]+)pt"', saved)
        width, height = (float(side) * 4 / 3 for side in points.groups()) if points else (640, 360)
    else:
        content = b64decode(saved)
        width, height = Image.open(BytesIO(content)).size
    scale = metadata.get("width", width) / width
    return Markup(
        '<figure class="picture" style="--width:{0};--height:{1}px">'
        '<img width="{0}" height="{1}" alt="{2}" src="{3}"></figure>'
    ).format(
        round(width * scale),
        round(height * scale),
        alt or metadata.get("alt", ""),
        data_uri(kind, content),
    )


def _table(html: str) -> Markup:
    soup = BeautifulSoup(html, "html.parser")
    # Browsers ignore `scoped`, so pandas's rules for one table would reach the whole page.
    for style in soup.select("style[scoped]"):
        style.decompose()
    for header in soup.select("th"):
        if not header.get_text().strip():
            header.name = "td"
    for cell in soup.select("td"):
        if len(cell.get_text()) > 12 and re.search(r"[a-z]{2},? [a-z]{2}", cell.get_text()):
            cell["data-words"] = ""  # unlike a number or an interval, it may wrap
    return Markup('<div class="result">{}</div>').format(Markup(soup.decode()))
