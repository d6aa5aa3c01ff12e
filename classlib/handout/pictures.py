"""Pictures of a notebook's sliders, for a host that can neither move nor draw them."""

import json
from base64 import b64decode
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode

from classlib.files import digest, digest_files, package_digest, regular_files, write_whole
from classlib.host.sliders import SLIDER, picture_name


def slider_pictures(notebook: NotebookNode, folder: Path) -> dict[str, bytes]:
    """By `picture_name`. An assignment has no saved outputs, so it is run to its last slider."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    calls = [index for index, cell in enumerate(cells) if "explore." in cell.source]
    if calls and not any(cell.outputs for cell in cells):
        pictures = _drawn(NotebookNode({**notebook, "cells": cells[: calls[-1] + 1]}), folder)
    else:
        pictures = _saved(notebook)
    return {name: b64decode(picture) for name, picture in pictures.items()}


def _saved(notebook: NotebookNode) -> dict[str, str]:
    shown = (out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", []))
    return {
        picture_name(data[SLIDER]): data["image/png"]
        for data in shown
        if SLIDER in data and "image/png" in data
    }


def _drawn(notebook: NotebookNode, folder: Path) -> dict[str, str]:
    """Running takes as long as the rest of `publish`, so the result is kept for next time."""
    cache = folder.parent.with_name(".slider_cache") / f"{folder.name}.json"
    inputs = digest_files(regular_files(folder, (".*", "__pycache__")))
    key = digest([cell.source for cell in notebook.cells], inputs, package_digest())
    with suppress(OSError, ValueError, KeyError):
        return json.loads(cache.read_bytes())[key]
    from classlib.workspace.running import run_all

    notebook = deepcopy(notebook)
    run_all(notebook, folder, allow_errors=True)
    pictures = _saved(notebook)
    with suppress(OSError):
        write_whole(cache, json.dumps({key: pictures}))
    return pictures
