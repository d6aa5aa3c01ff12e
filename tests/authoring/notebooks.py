"""Source notebooks, written as an instructor would write them."""

import re
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from classlib.authoring.saving import editing

_PAGE = (Path(__file__).parents[2] / "docs/authoring.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"(?s)```python\n(.*?)\n```", _PAGE)


def typed(text, grade_id, **fields):
    defaults = {"grade": False, "solution": False, "locked": True, "task": False}
    nbgrader = defaults | fields | {"grade_id": grade_id, "schema_version": 3}
    return new_code_cell(text, metadata={"nbgrader": nbgrader})


def write_source(path, setup, *questions):
    """Each question is (answer cell, test cell, points)."""
    cells = [typed(setup, "setup")]
    for answer, test, points in questions:
        name = re.search(r'"(\w+)"', test)[1]
        cells.append(typed(answer, f"{name}_answer", solution=True, locked=False))
        cells.append(typed(test, name, grade=True, points=points))
    path.parent.mkdir(parents=True, exist_ok=True)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


def edit(path, old, new):
    with editing(path) as notebook:
        (cell,) = (cell for cell in notebook.cells if old in cell.source)
        cell.source = cell.source.replace(old, new)
