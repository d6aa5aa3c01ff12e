"""Pictures of a notebook's sliders, for a host that can neither move nor draw them."""

from base64 import b64decode
from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode

from classlib.host.sliders import SLIDER, picture_name


def slider_pictures(notebook: NotebookNode, folder: Path) -> dict[str, bytes]:
    """By `picture_name`. An assignment has no saved outputs, so it is run to its last slider."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    calls = [index for index, cell in enumerate(cells) if "explore." in cell.source]
    if calls and not any(cell.outputs for cell in cells):
        from classlib.workspace.running import run_all

        cells = deepcopy(cells[: calls[-1] + 1])
        run_all(NotebookNode({**notebook, "cells": cells}), folder, allow_errors=True)
    shown = (output.get("data", {}) for cell in cells for output in cell.outputs)
    return {
        picture_name(data[SLIDER]): b64decode(data["image/png"])
        for data in shown
        if SLIDER in data and "image/png" in data
    }
