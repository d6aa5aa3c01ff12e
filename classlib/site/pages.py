"""Every file of the site, made in memory from the lectures and assignments."""

import re
from base64 import b64decode
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from html import unescape
from io import BytesIO

from markupsafe import Markup
from PIL import Image

from classlib.authoring.projector import slide_type
from classlib.handout.assignments import BuiltAssignment, release_day
from classlib.pages.prose import anchor, line_html
from classlib.pages.templates import environment
from classlib.site import assets
from classlib.site.cells import Rendered, render_cells
from classlib.site.downloads import assignment_downloads, download_files
from classlib.site.outline import Lecture
from classlib.site.outputs import data_uri
from classlib.site.timetable import CLASS_MINUTES, MOST_MINUTES, timetable

FORMULA = re.compile(r"<math.*?</math>", re.DOTALL)
# A link to a whole lecture, which in a deck leads to that lecture's deck.
LECTURE_LINK = re.compile(r'(<a href="\d\d_\w+)\.html"')
PARAGRAPH = re.compile(r"<p>(.*?)</p>", re.DOTALL)


def site_files(
    title: str,
    lectures: Sequence[Lecture],
    glossary: Lecture | None,
    assignments: Sequence[BuiltAssignment],
    warnings: list[str],
) -> dict[str, bytes]:
    texts = [*lectures, glossary] if glossary else lectures
    released = [each for each in assignments if not each.held_until]
    downloads = assignment_downloads(released)
    # Meanwhile, since an assignment with a slider waits for a kernel to draw it.
    notebooks = ThreadPoolExecutor().submit(download_files, lectures, released)
    published = {each.path: each.path for each in downloads} | {"start.ipynb": "index.html"}
    published |= {f"lectures/{each.path.name}": f"lectures/{each.name}.html" for each in texts}
    rendered: dict[int, Rendered] = {}
    for lecture in texts:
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
        "for_deck": lambda html: Markup(LECTURE_LINK.sub(r'\1.slides.html"', str(html))),
        "thumbnail": _thumbnail,
        "minutes": "{:g}".format,
    }
    templates.globals |= {
        "assets": assets,
        "fonts": fonts,
        "lectures": lectures,
        "title": title,
        "downloads": downloads,
        "exercises": {each.assignment: each.path for each in downloads},
        "held_back": {a.name: release_day(a.held_until) for a in assignments if a.held_until},
        "glossary": glossary,
        "classes": timetable(lectures),
        "core_classes": timetable(lectures, core=True),
        "class_minutes": CLASS_MINUTES,
        "most_minutes": MOST_MINUTES,
    }
    pages = {
        "index.html": templates.get_template("index.html").render(),
        "assets/site.css": fonts + assets.content_style() + assets.own("pages.css"),
    }
    if texts:
        pages["assets/sliders.js"] = assets.vega() + "\n" + assets.own("sliders.js")
    reading, deck = map(templates.get_template, ("reading.html", "deck.html"))
    pages |= {f"lectures/{each.name}.html": reading.render(lecture=each) for each in texts}
    pages |= {f"lectures/{each.name}.slides.html": deck.render(lecture=each) for each in lectures}
    return {name: page.encode() for name, page in pages.items()} | notebooks.result()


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
