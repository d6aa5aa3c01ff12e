"""Small lectures, written cell by cell."""

import nbformat
from nbformat import v4

from tests.lectures.running import FOLDER

ANSWER = "<details><summary>Answer</summary>\n\nBecause.\n\n</details>"
SLIDER = {"application/vnd.vegalite.v5+json": {"description": "A slider"}}


def words(elements):
    return [" ".join(element.get_text(" ").split()) for element in elements]


def text(source, kind="", **metadata):
    return v4.new_markdown_cell(source, metadata={"slideshow": {"slide_type": kind}, **metadata})


def note(minutes, words="Wait for an answer."):
    return text(f"**Speaker note ({minutes} min).** {words}", "notes")


def code(source, data, **metadata):
    outputs = [v4.new_output("display_data", data)]
    return v4.new_code_cell(source, outputs=outputs, metadata=metadata)


def save(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(v4.new_notebook(cells=list(cells)), path)
    return path


def lecture(course, *cells, name="01_first"):
    return save(course / "lectures" / f"{name}.ipynb", text("# 1. A lecture", "slide"), *cells)


LECTURES = sorted(path.stem for path in FOLDER.glob("[0-9][0-9]_*.ipynb"))
