"""Restore tests and locked cells, and keep what was added to them if it can do no harm."""

import builtins
import re
from collections import Counter
from dataclasses import replace

from classlib.assignment import code
from classlib.assignment.model import Role, SourceCell, SourceNotebook
from classlib.grading.repair.pieces import Notes, SubmittedCell


def restore_locked(pieces: list[SubmittedCell], notes: Notes) -> list[SubmittedCell]:
    """Each edited cell becomes the original, beside a piece with what the student added."""
    copies = Counter(piece.slot for piece in pieces)
    result = []
    for piece in pieces:
        if not (slot := piece.slot) or not slot.is_staffs or piece.is_as_given:
            result.append(piece)
            continue
        notes.add("Edited tests or locked cells were restored", slot)
        parts = [SubmittedCell.given(slot, restored=True)]
        if text := _additions(piece.text, slot):
            found_in = slot if slot.is_code else None
            added = SubmittedCell(text, slot.kind, found_in=found_in, loose=copies[slot] > 1)
            parts.insert(0 if slot.role is Role.TEST else 1, added)
        result += parts
    return result


def without_harmful_additions(
    pieces: list[SubmittedCell], template: SourceNotebook, keep_merged: bool
) -> list[SubmittedCell]:
    """Of code added to staff's cells, keep imports and what defines only names of its own.

    `keep_merged` keeps all that may have got there when two cells were merged.
    """
    if not any(piece.found_in for piece in pieces):
        return pieces
    staffs = [code.binds(slot.given) for slot in template.slots if slot.is_staffs and slot.is_code]
    answered = [code.binds(piece.work) for piece in pieces if piece.is_answer]
    taken = frozenset(dir(builtins)).union(*staffs, *answered)
    result = []
    for piece in pieces:
        if piece.found_in and not (keep_merged and piece.loose):
            # Each in a cell of its own, so that one which fails here does not stop the next.
            kept = _harmless(piece.text, taken) if piece.is_code else []
            result += [replace(piece, text=statement) for statement in kept]
        else:
            result.append(piece)
    return result


def _additions(text: str, slot: SourceCell) -> str:
    if slot.is_code and code.parse(text) and not code.is_indented(text):
        return code.added(text, slot.given)
    return "\n".join(line for line in code.lines(text) if line not in slot.lines)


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
