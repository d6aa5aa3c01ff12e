"""Replace a notebook that a student has worked in: back it up, merge it, and say what changed."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode

from classlib.assignment.added import as_markdown
from classlib.files import write_whole
from classlib.workspace.cells import fingerprint
from classlib.workspace.merging import CELL_MAKERS, Merged, merge
from classlib.workspace.notebooks import is_answer, notebook_bytes

BACKUPS = "backups"


@dataclass(frozen=True)
class Update:
    """`carried` is false if the work is only in the backups."""

    backups: list[Path]
    changed: list[str]
    carried: bool


def update_notebook(
    files: Sequence[Path], new: NotebookNode, given: Collection[str], root: Path
) -> Update | None:
    """Leave `new` with the student's work at `files[0]`. The other files are versions of it.

    Returns None if the notebook needs no change. `given` is as for `merge`.
    """
    copies: list[NotebookNode] = []
    # With no record of what was given, only nbgrader's checksums tell work from old text.
    if given or any(map(is_answer, new.cells)):
        newest_first = sorted(files, key=lambda file: -file.stat().st_mtime_ns)
        copies = list(filter(None, map(_read_cells, newest_first)))
    merged = merge(new, copies, given) if copies else Merged(new, [], [], {}, False)
    if len(files) == len(copies) == 1 and _is_same(merged, copies[0]):
        return None
    update = Update(
        [_back_up(file, root / BACKUPS) for file in files],
        merged.changed + merged.removed,
        len(copies) == len(files),
    )
    note = nbformat.v4.new_markdown_cell(
        as_markdown(_note(merged, update, files[0])),
        metadata={"editable": False, "slideshow": {"slide_type": "skip"}},
    )
    notebook = NotebookNode({**merged.notebook, "cells": [note, *merged.notebook.cells]})
    write_whole(files[0], notebook_bytes(notebook))
    for other in files[1:]:
        other.unlink()
    return update


def _read_cells(file: Path) -> NotebookNode | None:
    """The notebook, even one that an editor saved against the schema. None if it is damaged."""
    try:
        notebook = nbformat.convert(nbformat.reader.reads(file.read_text("utf-8-sig")), 4)
        if all(cell.cell_type in CELL_MAKERS and fingerprint(cell) for cell in notebook.cells):
            return notebook
    except (ValueError, KeyError, TypeError, AttributeError, nbformat.ValidationError):
        pass
    return None


def _is_same(merged: Merged, old: NotebookNode) -> bool:
    ours, theirs = (
        [(cell.cell_type, cell.source) for cell in each.cells if cell.source.strip()]
        for each in (merged.notebook, old)
    )
    return ours == theirs and not merged.changed


def _back_up(file: Path, folder: Path) -> Path:
    names = (folder / f"{file.stem}-old-{number}.ipynb" for number in count(1))
    backup = next(name for name in names if not name.exists())
    write_whole(backup, file.read_bytes())
    return backup


def _note(merged: Merged, update: Update, file: Path) -> str:
    links = " and ".join(
        f"[{BACKUPS}/{path.name}]({quote(Path(os.path.relpath(path, file.parent)).as_posix())})"
        for path in update.backups
    )
    parts = [f"**This notebook was updated on {date.today():%d %B %Y}.**"]
    if update.carried:
        parts[0] += f" Your work is carried over, so go on in this file. Backup: {links}."
    else:
        parts[0] += f" Your edits could not all be carried over. Copy what you need from {links}."
    if merged.changed:
        parts += [
            "These have changed. Read each again, and run its cells:",
            _listed(merged.changed),
        ]
    elif update.carried and not merged.removed:
        parts.append("No question has changed.")
    for heading, starter in merged.starters.items():
        parts.append(f"*{heading}* now starts from this:\n\n````python\n{starter}\n````")
    if merged.removed:
        parts += ["These are no longer asked:", _listed(merged.removed)]
    if merged.set_aside:
        parts.append("Where your text could not keep its cell, it is in a raw cell just below.")
    return "\n\n".join([*parts, "You can delete this note."])


def _listed(headings: list[str]) -> str:
    return "\n".join(f"- {heading}" for heading in headings)
