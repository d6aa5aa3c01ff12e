"""Speaker notes: what one is, and a lecture without them, since they give away its answers."""

import re

from classlib.workspace.cells import Cell

NOTE_START = re.compile(r"\*\*Speaker note(?: \((\d+(?:\.\d+)?) min\))?\.\*\*")


def is_note(cell: Cell) -> bool:
    """Whether the cell is typed Notes, or begins as a note and its author forgot to type it."""
    typed = cell["metadata"].get("slideshow", {}).get("slide_type") == "notes"
    return typed or "".join(cell["source"]).lstrip().startswith("**Speaker note")


def stated_minutes(cell: Cell) -> list[float]:
    """The times that a note gives its slide, or that removed notes left on this cell."""
    found = NOTE_START.match("".join(cell["source"]).lstrip())
    return [float(found[1])] if found and found[1] else cell["metadata"].get("minutes", [])


def without_notes(cells: list[Cell]) -> list[Cell]:
    """The other cells. A note's minutes stay on its slide, so the timetable is the same."""
    kept: list[Cell] = []
    for cell in cells:
        if not is_note(cell):
            kept.append(cell)
        elif kept and (minutes := stated_minutes(cell)):
            kept[-1]["metadata"]["minutes"] = stated_minutes(kept[-1]) + minutes
    return kept
