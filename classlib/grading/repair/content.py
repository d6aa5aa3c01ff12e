"""Recognise cells that have no label, by what they say and where they stand."""

from collections.abc import Callable
from dataclasses import replace

from rapidfuzz import fuzz

from classlib.assignment import code
from classlib.assignment.model import Role, SourceCell, SourceNotebook, names_to_write
from classlib.grading.repair.cells import Cells, Notes, SubmittedCell

_ALIKE = 70

Rule = Callable[[SubmittedCell, SourceCell, bool], float]
"""How well a cell fits a source cell, given whether it stands in its place. 0 is not at all."""


def recognise(cells: Cells, source: SourceNotebook, notes: Notes) -> Cells:
    def defines_its_names(cell: SubmittedCell, origin: SourceCell, in_place: bool) -> float:
        if not (block := source.block_of(origin)):
            return 0
        names = code.binds(cell.text) & names_to_write(origin) & block.names
        is_code = cell.is_code or in_place and code.parse(cell.text) is not None
        return 1 + in_place if is_code and (names & block.unique or names and in_place) else 0

    cells = _label_fragments(cells, source)
    answers = [origin for origin in source.cells if origin.role is Role.ANSWER]
    others = [origin for origin in source.cells if origin.role is not Role.ANSWER]
    for origins, rule in [(answers, defines_its_names), (others, _is_alike), (answers, _fills_gap)]:
        for origin in origins:
            cells = _adopt(cells, origin, rule)
    return [_as_kind_of_origin(cell, notes) for cell in cells]


def _label_fragments(cells: Cells, source: SourceNotebook) -> Cells:
    """A cell made only of lines from a cell of the source that is nowhere whole."""
    whole = {cell.origin for cell in cells if cell.is_as_given}
    broken = [s for s in source.cells if s not in whole and (s.is_locked or not s.is_code)]
    broken = [origin for origin in broken if origin.role is not Role.ANSWER]

    def labelled(cell: SubmittedCell) -> SubmittedCell:
        lines = set() if cell.origin else set(cell.lines)
        origin = next((origin for origin in broken if lines and lines <= set(origin.lines)), None)
        return replace(cell, origin=origin, found_in=None) if origin else cell

    return list(map(labelled, cells))


def _adopt(cells: Cells, origin: SourceCell, rule: Rule) -> Cells:
    if any(cell.origin is origin for cell in cells):
        return cells
    gap = _gap(cells, origin)
    fit = {
        index: rule(cell, origin, index in gap)
        for index, cell in enumerate(cells)
        if not (cell.origin or cell.foreign)
    }
    best = max(fit, key=fit.__getitem__, default=None)
    if best is None or not fit[best]:
        return cells
    adopted = replace(cells[best], origin=origin, found_in=None, skip=False)
    return [*cells[:best], adopted, *cells[best + 1 :]]


def _gap(cells: Cells, origin: SourceCell) -> set[int]:
    """The unlabelled cells just after `origin`'s nearest predecessor, or before its successor."""
    present = {cell.origin.index for cell in cells if cell.origin}
    before = max((index for index in present if index < origin.index), default=None)
    after = min((index for index in present if index > origin.index), default=None)
    gap, run, last = set(), [], None
    for index, cell in enumerate([*cells, None]):
        if cell and not cell.origin:
            run.append(index)
            continue
        this = cell.origin.index if cell and cell.origin else None
        if last == before or this == after:
            gap.update(run)
        run, last = [], this
    return gap


def _is_alike(cell: SubmittedCell, origin: SourceCell, in_place: bool) -> float:
    """An edited copy: much the same text, or the same first line in the right place."""
    if not (cell.kind == origin.kind or cell.loose) or not origin.lines:
        return 0
    same_start = in_place and cell.lines[:1] == origin.lines[:1]
    return fuzz.ratio(cell.text, origin.given, score_cutoff=_ALIKE) or same_start


def _fills_gap(cell: SubmittedCell, origin: SourceCell, in_place: bool) -> float:
    if not in_place or not (cell.kind == origin.kind or cell.loose):
        return 0
    has_marker = bool(set(origin.lines) & set(cell.lines))
    return 1 + has_marker + (cell.kind == origin.kind)


def _as_kind_of_origin(cell: SubmittedCell, notes: Notes) -> SubmittedCell:
    origin = cell.origin
    if not origin or cell.is_code == origin.is_code:
        return cell
    if origin.role is Role.FREE and not (cell.loose or cell.is_as_given):
        return cell
    if not cell.loose:
        notes.add("Cells of the wrong type were changed back", origin)
    return replace(cell, kind=origin.kind)
