"""Rejoin code that was cut in the middle of a statement, where neither half can run alone."""

from dataclasses import replace

from classlib.assignment import code
from classlib.grading.repair.cells import Cells, Notes, SubmittedCell

_MOST_PARTS = 8


def rejoin(cells: Cells, notes: Notes) -> Cells:
    result, start = [], 0
    while start < len(cells):
        cell, count = _longest_join(cells[start : start + _MOST_PARTS])
        if count > 1:
            notes.add("Split cells were put back together", cell.origin)
        result.append(cell)
        start += count
    return result


def _longest_join(cells: Cells) -> tuple[SubmittedCell, int]:
    best = joined = cells[0]
    count = 1
    for number, cell in enumerate(cells[1:], 2):
        if not _may_continue(joined, cell):
            break
        origin = joined.origin or cell.origin
        found_in = None if origin else joined.found_in and cell.found_in
        joined = replace(
            joined, text=f"{joined.text}\n{cell.text}", origin=origin, found_in=found_in
        )
        if code.parse(joined.text):
            best, count = joined, number
    return best, count


def _may_continue(first: SubmittedCell, second: SubmittedCell) -> bool:
    if first.is_locked or second.is_locked or not (first.is_code and second.is_code):
        return False
    # A whole cell with no label beside one that has a label was never part of it.
    related = first.origin is second.origin or first.loose or second.loose
    if not related or (first.origin and second.origin and first.origin is not second.origin):
        return False
    only_comments = not code.statements(second.text) and second.text.startswith((" ", "\t"))
    runs_on = code.is_indented(second.text) or only_comments
    return runs_on or not code.parse(first.text) or not code.parse(second.text)
