"""What happens to a notebook between a student's editor and the LMS."""

import copy
import io
import json
import zipfile
from collections.abc import Callable
from dataclasses import dataclass

from classlib.checks.source import is_answer_cell, is_check_cell
from classlib.demo.students import Notebook


@dataclass(frozen=True)
class Mishap:
    """`gradable` work keeps the marks that it earned. The rest must need attention."""

    what: str
    file: str  # `{}` stands for the assignment's name
    content: Callable[[Notebook], bytes]
    gradable: bool = True


def saved(notebook: Notebook) -> bytes:
    return json.dumps(notebook, indent=1).encode()


def _edited(edit: Callable[[list], None]) -> Callable[[Notebook], bytes]:
    def content(notebook: Notebook) -> bytes:
        notebook = copy.deepcopy(notebook)
        edit(notebook["cells"])
        return saved(notebook)

    return content


def _first_answer(cells: list) -> int:
    return next(place for place, cell in enumerate(cells) if is_answer_cell(cell))


def _paste_twice(cells: list) -> None:
    place = _first_answer(cells)
    cells.insert(place + 1, cells[place] | {"id": "pasted"})


def _delete_tests(cells: list) -> None:
    cells[:] = [cell for cell in cells if not is_check_cell(cell)]


def _strip_metadata(cells: list) -> None:
    for cell in cells:
        cell["metadata"] = {}


def _answer_in_new_cell(cells: list) -> None:
    place = _first_answer(cells)
    cells.insert(place + 2, cells[place] | {"id": "added", "metadata": {}})
    cells[place]["source"] = "# YOUR CODE HERE\npass"


def _failing_scratch_cell(cells: list) -> None:
    place = _first_answer(cells)
    cells.insert(place, cells[place] | {"id": "scratch", "metadata": {}, "source": "tabel.head()"})


def _above_an_answer(lines: str) -> Callable[[Notebook], bytes]:
    """Put lines that worked on the student's own machine above their first answer."""

    def edit(cells: list) -> None:
        answers = (cell for cell in cells if is_answer_cell(cell) and cell["cell_type"] == "code")
        cell = next(cell for cell in answers if "YOUR CODE HERE" not in cell["source"])
        cell["source"] = f"{lines}\n{cell['source']}"

    return _edited(edit)


def _in_a_zip(notebook: Notebook) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("homework/my answers.ipynb", saved(notebook))
    return packed.getvalue()


_COLAB = "from google.colab import drive\ndrive.mount('/content/drive')"
_OLD_LIBRARY = "%matplotlib widget\nimport matplotlib.style\nmatplotlib.style.use('seaborn')"
_WINDOWS = "import os, winsound\nos.chdir(r'C:\\Users\\me\\stats')\nname = input('Name? ')"

NONE = Mishap("an intact file", "{}.ipynb", saved)
MISHAPS = (
    Mishap("an answer pasted twice", "{}.ipynb", _edited(_paste_twice)),
    Mishap("the tests deleted", "{}.ipynb", _edited(_delete_tests)),
    Mishap("the metadata stripped", "{}.ipynb", _edited(_strip_metadata)),
    Mishap("an answer in a new cell", "{}-1.ipynb", _edited(_answer_in_new_cell)),
    Mishap("a scratch cell that fails", "{}.ipynb", _edited(_failing_scratch_cell)),
    Mishap("written on Colab", "Copy of {}.ipynb", _above_an_answer(_COLAB)),
    Mishap("written for older libraries", "{}.ipynb", _above_an_answer(_OLD_LIBRARY)),
    Mishap("written on Windows", "{}.ipynb", _above_an_answer(_WINDOWS)),
    Mishap("a byte-order mark", "{} final (2).ipynb", lambda nb: b"\xef\xbb\xbf" + saved(nb)),
    Mishap("packed in a zip", "{}.zip", _in_a_zip),
    Mishap("cut off", "{}.ipynb", lambda notebook: saved(notebook)[:4096], gradable=False),
    Mishap("a PDF", "{}.pdf", lambda _: b"%PDF-1.7\n%%EOF\n", gradable=False),
)
