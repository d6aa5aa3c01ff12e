"""Every file of the site, made in memory from the lectures and assignments."""

import re
from base64 import b64decode
from collections.abc import Sequence
from html import unescape
from io import BytesIO

from PIL import Image

from classlib.authoring.projector import slide_type
from classlib.pages.prose import anchor, line_html
from classlib.pages.templates import environment
from classlib.site import assets
from classlib.site.assignments import PublishedAssignment, archive
from classlib.site.cells import Rendered, render_cells
from classlib.site.outline import Lecture
from classlib.site.outputs import data_uri
from classlib.site.timetable import MINUTES_A_DAY, timetable

FORMULA = re.compile(r"<math.*?</math>", re.DOTALL)
PARAGRAPH = re.compile(r"<p>(.*?)</p>", re.DOTALL)


def site_files(
    lectures: Sequence[Lecture], assignments: Sequence[PublishedAssignment], warnings: list[str]
) -> dict[str, bytes]:
    downloads = {name: data for each in assignments for name, data in each.files.items()}
    published = {name: name for name in downloads} | {"start.ipynb": "index.html"}
    published |= {each.notebook: each.download for each in assignments}
    published |= {f"lectures/{each.path.name}": f"lectures/{each.name}.html" for each in lectures}
    rendered: dict[int, Rendered] = {}
    for lecture in lectures:
        rendered |= render_cells(lecture, published, warnings)
    formulas = (found for cell in rendered.values() for found in FORMULA.findall(cell.body))
    fonts = assets.font_faces(unescape("".join(formulas)))

    templates = environment(__package__, "templates")
    templates.filters |= {
        "rendered": lambda cell: rendered[id(cell)],
        "first_paragraph": lambda html: next(iter(PARAGRAPH.findall(html)), ""),
        "slide_type": slide_type,
        "line": line_html,
        "anchor": anchor,
        "thumbnail": _thumbnail,
        "minutes": "{:g}".format,
    }
    templates.globals |= {
        "assets": assets,
        "fonts": fonts,
        "lectures": lectures,
        "assignments": {each.name: each for each in assignments},
        "days": timetable(lectures),
        "minutes_a_day": MINUTES_A_DAY,
    }
    pages = {
        "index.html": templates.get_template("index.html").render(),
        "assets/site.css": fonts + assets.own("content.css") + assets.own("pages.css"),
        "assets/sliders.js": assets.vega() + "\n" + assets.own("sliders.js"),
    }
    for lecture in lectures:
        for suffix, template in {"html": "reading.html", "slides.html": "deck.html"}.items():
            page = templates.get_template(template).render(lecture=lecture)
            pages[f"lectures/{lecture.name}.{suffix}"] = page
    downloads |= {a.download: archive([a]) for a in assignments if a.download != a.notebook}
    if assignments:
        downloads["exercises.zip"] = archive(assignments)
    return {name: page.encode() for name, page in pages.items()} | downloads


def _thumbnail(lecture: Lecture) -> str:
    """A small copy of the lecture's picture tagged `cover`, or else of its first."""
    cells = sorted(lecture.cells, key=lambda cell: "cover" not in cell.metadata.get("tags", []))
    outputs = (output.get("data", {}) for cell in cells for output in cell.get("outputs", []))
    png = next((data["image/png"] for data in outputs if "image/png" in data), None)
    if png is None:
        return ""
    picture = Image.open(BytesIO(b64decode(png))).convert("RGBA")
    picture.thumbnail((720, 400))
    picture.save(buffer := BytesIO(), "webp", quality=85, method=0)
    return data_uri("image/webp", buffer.getvalue())
