"""Restore tests and locked cells, and keep what was added to them if it can do no harm."""

import builtins
import re
from collections import Counter
from dataclasses import replace

from classlib.assignment import code
from classlib.assignment.model import Role, SourceCell, SourceNotebook
from classlib.grading.repair.cells import Cells, Notes, SubmittedCell


def restore_locked(cells: Cells, notes: Notes) -> Cells:
    """Put back each edited cell, beside a cell with what the student added to it."""
    copies = Counter(cell.origin for cell in cells)
    result = []
    for cell in cells:
        if not (origin := cell.origin) or not origin.is_locked or cell.is_as_given:
            result.append(cell)
            continue
        notes.add("Edited tests or locked cells were restored", origin)
        parts = [SubmittedCell.given(origin, restored=True)]
        if text := _additions(cell.text, origin):
            found_in = origin if origin.is_code else None
            added = SubmittedCell(text, origin.kind, found_in=found_in, loose=copies[origin] > 1)
            parts.insert(0 if origin.role is Role.TEST else 1, added)
        result += parts
    return result


def without_harmful_additions(cells: Cells, source: SourceNotebook, keep_merged: bool) -> Cells:
    """Of code added to staff's cells, keep imports and what defines only names of its own.

    `keep_merged` keeps all that may have got there when two cells were merged.
    """
    if not any(cell.found_in for cell in cells):
        return cells
    staffs = [
        code.binds(origin.given) for origin in source.cells if origin.is_locked and origin.is_code
    ]
    answered = [code.binds(cell.work) for cell in cells if cell.is_answer]
    taken = frozenset(dir(builtins)).union(*staffs, *answered)
    result = []
    for cell in cells:
        if cell.found_in and not (keep_merged and cell.loose):
            # Each in a cell of its own, so that one which fails here does not stop the next.
            kept = _harmless(cell.text, taken) if cell.is_code else []
            result += [replace(cell, text=statement) for statement in kept]
        else:
            result.append(cell)
    return result


def _additions(text: str, origin: SourceCell) -> str:
    if origin.is_code and code.parse(text) and not code.is_indented(text):
        return code.added(text, origin.given)
    return "\n".join(line for line in code.lines(text) if line not in origin.lines)


def _harmless(text: str, taken: frozenset[str]) -> list[str]:
    if not code.parse(text):
        return re.findall(r"(?m)^(?:import \w|from [\w.]+ import \w).*", text)
    kept = []
    for statement in code.statements(text):
        touched = code.binds(statement) | code.changes(statement)
        # `sys.path.append` before an import is part of that import.
        if code.is_import(statement) or (touched and not touched & taken):
            kept.append(statement)
    return kept
