"""Gather each written answer into its cell, so that the marker sees all of it there."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile

from classlib.assignment import code
from classlib.assignment.model import Role, SourceCell, SourceNotebook
from classlib.grading.repair.cells import Cells, Notes, SubmittedCell


def gather_written(cells: Cells, source: SourceNotebook, notes: Notes) -> Cells:
    for origin in source.cells:
        if origin.role is Role.ANSWER and not origin.is_code:
            cells = _gather(cells, origin, notes)
    return cells


def _gather(cells: Cells, origin: SourceCell, notes: Notes) -> Cells:
    own = [cell for cell in cells if cell.origin is origin]
    if not own:
        return cells
    is_blank = all(cell.is_as_given or not cell.text.strip() for cell in own)
    first, last = cells.index(own[0]), cells.index(own[-1])
    beside = _unlabelled(cells[last + 1 :])
    if is_blank:
        beside += _unlabelled(reversed(cells[:first]))
    added = [cell for cell in beside if _is_prose(cell, is_blank) and not cell.foreign]
    parts = [cell for cell in cells if cell in own or cell in added]
    if len(parts) == 1:
        return cells
    notes.add("A written answer was gathered into its cell from the cells around it", origin)
    texts = dict.fromkeys(part.text for part in parts if not part.is_as_given)
    attachments = {name: file for part in parts for name, file in part.attachments.items()}
    whole = replace(own[0], text="\n\n".join(texts) or origin.given, attachments=attachments)
    return [whole if p is own[0] else p for p in cells if p is own[0] or p not in parts]


def _unlabelled(cells: Iterable[SubmittedCell]) -> Cells:
    return list(takewhile(lambda cell: not cell.origin, cells))


def _is_prose(cell: SubmittedCell, even_in_code: bool) -> bool:
    """Whether it is text. A new cell is a code cell unless the student changes it."""
    does_nothing = not code.parse(cell.text) or not code.statements(cell.text)
    return not cell.is_code or (does_nothing and (even_in_code or cell.loose))
