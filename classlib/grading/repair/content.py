"""Recognise cells that have no label, by what they say and where they stand."""

from collections.abc import Callable
from dataclasses import replace

from rapidfuzz import fuzz

from classlib.assignment import code
from classlib.assignment.model import Role, SourceCell, SourceNotebook, names_to_write
from classlib.grading.repair.pieces import Notes, SubmittedCell

_ALIKE = 70

Rule = Callable[[SubmittedCell, SourceCell, bool], float]
"""How well a piece fits a slot, given whether it stands where the slot belongs. 0 is not at all."""


def recognise(
    pieces: list[SubmittedCell], template: SourceNotebook, notes: Notes
) -> list[SubmittedCell]:
    def defines_its_names(piece: SubmittedCell, slot: SourceCell, in_place: bool) -> float:
        if not (block := template.block_of(slot)):
            return 0
        names = code.binds(piece.text) & names_to_write(slot) & block.names
        is_code = piece.is_code or in_place and code.parse(piece.text) is not None
        return 1 + in_place if is_code and (names & block.unique or names and in_place) else 0

    pieces = _label_fragments(pieces, template)
    answers = [slot for slot in template.slots if slot.role is Role.ANSWER]
    others = [slot for slot in template.slots if slot.role is not Role.ANSWER]
    for slots, rule in [(answers, defines_its_names), (others, _is_alike), (answers, _fills_gap)]:
        for slot in slots:
            pieces = _adopt(pieces, slot, rule)
    return [_as_kind_of_slot(piece, notes) for piece in pieces]


def _label_fragments(pieces: list[SubmittedCell], template: SourceNotebook) -> list[SubmittedCell]:
    """A cell made only of lines from a cell of the source that is nowhere whole."""
    whole = {piece.slot for piece in pieces if piece.is_as_given}
    broken = [s for s in template.slots if s not in whole and (s.is_staffs or not s.is_code)]
    broken = [slot for slot in broken if slot.role is not Role.ANSWER]

    def labelled(piece: SubmittedCell) -> SubmittedCell:
        lines = set() if piece.slot else set(code.lines(piece.text))
        slot = next((slot for slot in broken if lines and lines <= set(slot.lines)), None)
        return replace(piece, slot=slot, found_in=None) if slot else piece

    return list(map(labelled, pieces))


def _adopt(pieces: list[SubmittedCell], slot: SourceCell, rule: Rule) -> list[SubmittedCell]:
    if any(piece.slot is slot for piece in pieces):
        return pieces
    gap = _gap(pieces, slot)
    fit = {
        index: rule(piece, slot, index in gap)
        for index, piece in enumerate(pieces)
        if not (piece.slot or piece.foreign)
    }
    best = max(fit, key=fit.__getitem__, default=None)
    if best is None or not fit[best]:
        return pieces
    adopted = replace(pieces[best], slot=slot, found_in=None, skip=False)
    return [*pieces[:best], adopted, *pieces[best + 1 :]]


def _gap(pieces: list[SubmittedCell], slot: SourceCell) -> set[int]:
    """The unlabelled pieces just after the slot's nearest predecessor, or before its successor."""
    present = {piece.slot.index for piece in pieces if piece.slot}
    before = max((index for index in present if index < slot.index), default=None)
    after = min((index for index in present if index > slot.index), default=None)
    gap, run, last = set(), [], None
    for index, piece in enumerate([*pieces, None]):
        if piece and not piece.slot:
            run.append(index)
            continue
        this = piece.slot.index if piece and piece.slot else None
        if last == before or this == after:
            gap.update(run)
        run, last = [], this
    return gap


def _is_alike(piece: SubmittedCell, slot: SourceCell, in_place: bool) -> float:
    """An edited copy: much the same text, or the same first line in the right place."""
    if not (piece.kind == slot.kind or piece.loose) or not slot.lines:
        return 0
    same_start = in_place and code.lines(piece.text)[:1] == slot.lines[:1]
    return fuzz.ratio(piece.text, slot.given, score_cutoff=_ALIKE) or same_start


def _fills_gap(piece: SubmittedCell, slot: SourceCell, in_place: bool) -> float:
    if not in_place or not (piece.kind == slot.kind or piece.loose):
        return 0
    has_marker = bool(set(slot.lines) & set(code.lines(piece.text)))
    return 1 + has_marker + (piece.kind == slot.kind)


def _as_kind_of_slot(piece: SubmittedCell, notes: Notes) -> SubmittedCell:
    slot = piece.slot
    if not slot or piece.is_code == slot.is_code:
        return piece
    if slot.role is Role.FREE and not (piece.loose or piece.is_as_given):
        return piece
    if not piece.loose:
        notes.add("Cells of the wrong type were changed back", slot)
    return replace(piece, kind=slot.kind)
