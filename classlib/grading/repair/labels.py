"""Say which cell of the source each cell is: by grade id, by cell id, or by its exact text."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from nbformat import from_dict
from nbgrader.utils import compute_checksum

from classlib.assignment import code
from classlib.assignment.model import Role, SourceCell, SourceNotebook
from classlib.grading.collect.reading import Cell
from classlib.grading.repair.pieces import Notes, SubmittedCell

_TAGS_THAT_EXCUSE_A_TEST = ("skip-execution", "raises-exception")


def label(cells: Sequence[Cell], template: SourceNotebook, notes: Notes) -> list[SubmittedCell]:
    by_id = _trusted_ids(cells, template)
    intact = {tuple(code.lines(cell.text)) for cell in cells}
    pieces = []
    for cell in cells:
        slot = template.by_grade_id.get(cell.grade_id) if cell.grade_id else by_id.get(cell.id)
        piece = SubmittedCell(
            cell.text, cell.kind, slot, attachments=cell.attachments, saved_outputs=cell.outputs
        )
        if slot and slot.is_staffs and not piece.is_as_given and _is_as_released(cell):
            # From another assignment with the same id, or from an earlier release of this one.
            is_extra = tuple(slot.lines) in intact
            piece = replace(piece, slot=None) if is_extra else replace(piece, text=slot.given)
        if piece.slot:
            _note_metadata(cell, piece.slot, notes)
        elif cell.grade_id:
            notes.add("A cell that is not part of this assignment earned no points")
            was_staffs = not cell.nbgrader.get("solution")
            piece = replace(piece, foreign=True, found_in=_ELSEWHERE if was_staffs else None)
        else:
            piece = replace(piece, skip="skip-execution" in cell.tags)
        pieces.append(piece)
    if template.by_grade_id and not any(cell.grade_id for cell in cells):
        notes.add("The cells had lost their nbgrader metadata, and were recognised without it")
    return _by_exact_text([piece for piece in pieces if piece.text.strip() or piece.slot], template)


_ELSEWHERE = SourceCell(-1, Role.LOCKED, "code", "", "", "")


def _trusted_ids(cells: Sequence[Cell], template: SourceNotebook) -> dict[str, SourceCell]:
    """None, if some tool has numbered the cells afresh."""
    by_id = {slot.cell_id: slot for slot in template.slots if not slot.cell_id.isdigit()}
    by_id.pop("", None)
    texts = {slot.given for slot in template.slots if slot.role is not Role.ANSWER}
    for cell in cells:
        if (slot := by_id.get(cell.id)) and cell.text != slot.given and cell.text in texts:
            return {}
    return by_id


def _is_as_released(cell: Cell) -> bool:
    """Whether the cell matches the checksum that it was released with."""
    fields = {"source": cell.text, "cell_type": cell.kind, "metadata": {"nbgrader": cell.nbgrader}}
    with suppress(KeyError, TypeError, ValueError, RecursionError):
        return compute_checksum(from_dict(fields)) == cell.nbgrader["checksum"]
    return False


def _note_metadata(cell: Cell, slot: SourceCell, notes: Notes) -> None:
    given_tags = slot.metadata.get("tags", [])
    if slot.role is Role.TEST and any(
        tag in cell.tags and tag not in given_tags for tag in _TAGS_THAT_EXCUSE_A_TEST
    ):
        notes.add("A tag that would excuse a test was ignored", slot)
    if slot.is_graded and cell.nbgrader.get("points", slot.points) != slot.points:
        notes.add("The points were taken from the assignment, not from this notebook", slot)


def _by_exact_text(pieces: list[SubmittedCell], template: SourceNotebook) -> list[SubmittedCell]:
    """Where the source has the same text twice, the next unclaimed cell after the last one seen."""
    with_text: dict[tuple[str, ...], list[SourceCell]] = {}
    for slot in template.slots:
        with_text.setdefault(tuple(slot.lines), []).append(slot)
    taken = {piece.slot for piece in pieces if piece.is_as_given}
    labelled, last = [], -1
    for piece in pieces:
        # A stub says nothing of where it belongs: a student may begin any cell with one.
        same = with_text.get(tuple(code.lines(piece.text)), [])
        same = [slot for slot in same if slot.role is not Role.ANSWER]
        if same and not (piece.is_as_given or piece.is_answer):
            slot = min(same, key=lambda s: (s in taken, s.index <= last, s.index))
            piece = replace(piece, slot=slot, foreign=False, found_in=None)
            taken.add(slot)
        last = piece.slot.index if piece.slot else last
        labelled.append(piece)
    return labelled
