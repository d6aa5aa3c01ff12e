"""What a lecture must carry for jupyterlab-deck to present it well.

The style travels in the notebook's own metadata, where jupyterlab-fonts (which jupyterlab-deck
installs) reads it. So it needs no setting, and applies only while that notebook is presented.

Keys cannot travel that way, and jupyterlab-deck's own miss the focused cell, so `classlib lab`
supplies them: see workspace/jupyter/extensions.
"""

import re
from copy import deepcopy
from pathlib import Path

from classlib.authoring.stamps import Notebook
from classlib.workspace.cells import Cell
from classlib.workspace.notes import is_note

# jupyterlab-deck never shows a cell typed "-", and jumps over one subslide after another.
SAME_AS = {"-": "", "subslide": "slide"}
# Running a cell selects the next one. If that is a plain note, jupyterlab-deck shows a blank
# screen; if it is a layer, the slide stays. The style hides layers.
NOTE_LAYER = {"layer": "slide"}


def slide_type(cell: Cell) -> str:
    """One of slide, fragment, notes and skip, or "" for a cell that continues its slide."""
    if is_note(cell):
        return "notes"
    kind = cell["metadata"].get("slideshow", {}).get("slide_type") or ""
    return SAME_AS.get(kind, kind)


def prepare(notebook: Notebook) -> None:
    """Give a lecture the projector style, and slide types that jupyterlab-deck gets right."""
    notebook["metadata"]["@deathbeds/jupyterlab-fonts"] = {"styles": {":root": _style()}}
    for cell in notebook["cells"]:
        kind, metadata = slide_type(cell), cell["metadata"]
        if kind or "slideshow" in metadata:
            metadata.setdefault("slideshow", {})["slide_type"] = kind
        if kind == "notes":
            metadata["jupyterlab-deck"] = dict(NOTE_LAYER)
        elif metadata.get("jupyterlab-deck") == NOTE_LAYER:
            del metadata["jupyterlab-deck"]


def is_prepared(notebook: Notebook) -> bool:
    prepared = deepcopy(notebook)
    prepare(prepared)
    return prepared == notebook


def _style() -> dict[str, dict[str, str]]:
    """projector.css, whose rules are flat, as the nested objects that jupyterlab-fonts takes."""
    css = Path(__file__).with_name("projector.css").read_text(encoding="utf-8")
    rules = re.findall(r"([^{}]+)\{([^{}]*)\}", re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL))
    return {
        " ".join(selector.split()): dict(re.findall(r"([\w-]+): ([^;]+);", declarations))
        for selector, declarations in rules
    }
