"""Rejoin code that was cut in the middle of a statement, where neither half can run alone."""

from dataclasses import replace

from classlib.assignment import code
from classlib.grading.repair.pieces import Notes, SubmittedCell

_MOST_PARTS = 8


def rejoin(pieces: list[SubmittedCell], notes: Notes) -> list[SubmittedCell]:
    result, start = [], 0
    while start < len(pieces):
        piece, count = _longest_join(pieces[start : start + _MOST_PARTS])
        if count > 1:
            notes.add("Split cells were put back together", piece.slot)
        result.append(piece)
        start += count
    return result


def _longest_join(pieces: list[SubmittedCell]) -> tuple[SubmittedCell, int]:
    best = joined = pieces[0]
    count = 1
    for number, piece in enumerate(pieces[1:], 2):
        if not _may_continue(joined, piece):
            break
        slot = joined.slot or piece.slot
        found_in = None if slot else joined.found_in and piece.found_in
        joined = replace(joined, text=f"{joined.text}\n{piece.text}", slot=slot, found_in=found_in)
        if code.parse(joined.text):
            best, count = joined, number
    return best, count


def _may_continue(first: SubmittedCell, second: SubmittedCell) -> bool:
    if first.is_staffs or second.is_staffs or not (first.is_code and second.is_code):
        return False
    # A whole cell with no label beside one that has a label was never part of it.
    related = first.slot is second.slot or first.loose or second.loose
    if not related or (first.slot and second.slot and first.slot is not second.slot):
        return False
    only_comments = not code.statements(second.text) and second.text.startswith((" ", "\t"))
    runs_on = code.is_indented(second.text) or only_comments
    return runs_on or not code.parse(first.text) or not code.parse(second.text)
