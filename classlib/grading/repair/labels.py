"""Say which cell of the source each cell is: by grade id, by cell id, or by its exact text."""

from collections.abc import Sequence
from dataclasses import replace

from classlib.assignment import code
from classlib.assignment.model import Role, SourceCell, SourceNotebook
from classlib.grading.collect.reading import SavedCell
from classlib.grading.repair.cells import Cells, Notes, SubmittedCell

_TAGS_THAT_EXCUSE_A_TEST = ("skip-execution", "raises-exception")


def label(handed_in: Sequence[SavedCell], source: SourceNotebook, notes: Notes) -> Cells:
    by_id = _trusted_ids(handed_in, source)
    intact = {tuple(code.lines(saved.text)) for saved in handed_in}
    cells = []
    for saved in handed_in:
        origin = source.by_grade_id.get(saved.grade_id) if saved.grade_id else by_id.get(saved.id)
        cell = SubmittedCell(
            saved.text,
            saved.kind,
            origin,
            attachments=saved.attachments,
            saved_outputs=saved.outputs,
        )
        if origin and origin.is_locked and not cell.is_as_given and saved.is_as_released:
            # From another assignment with the same id, or from an earlier release of this one.
            is_extra = tuple(origin.lines) in intact
            cell = replace(cell, origin=None) if is_extra else replace(cell, text=origin.given)
        if cell.origin:
            _note_metadata(saved, cell.origin, notes)
        elif saved.grade_id:
            notes.add("A cell that is not part of this assignment earned no points")
            was_staffs = not saved.nbgrader.get("solution")
            cell = replace(cell, foreign=True, found_in=_ELSEWHERE if was_staffs else None)
        else:
            cell = replace(cell, skip="skip-execution" in saved.tags)
        cells.append(cell)
    if source.by_grade_id and not any(saved.grade_id for saved in handed_in):
        notes.add("The cells had lost their nbgrader metadata, and were recognised without it")
    return _by_exact_text([cell for cell in cells if cell.text.strip() or cell.origin], source)


_ELSEWHERE = SourceCell(-1, Role.LOCKED, "code", "", "", "")


def _trusted_ids(handed_in: Sequence[SavedCell], source: SourceNotebook) -> dict[str, SourceCell]:
    """The source's cells by id, or none if some tool has numbered the cells afresh."""
    by_id = {origin.cell_id: origin for origin in source.cells if not origin.cell_id.isdigit()}
    by_id.pop("", None)
    texts = {origin.given for origin in source.cells if origin.role is not Role.ANSWER}
    for saved in handed_in:
        if (origin := by_id.get(saved.id)) and saved.text != origin.given and saved.text in texts:
            return {}
    return by_id


def _note_metadata(saved: SavedCell, origin: SourceCell, notes: Notes) -> None:
    given_tags = origin.metadata.get("tags", [])
    if origin.role is Role.TEST and any(
        tag in saved.tags and tag not in given_tags for tag in _TAGS_THAT_EXCUSE_A_TEST
    ):
        notes.add("A tag that would excuse a test was ignored", origin)
    if origin.is_graded and saved.nbgrader.get("points", origin.points) != origin.points:
        notes.add("The points were taken from the assignment, not from this notebook", origin)


def _by_exact_text(cells: Cells, source: SourceNotebook) -> Cells:
    """Label cells by their text. Of two with one text, take the next that is unclaimed."""
    with_text: dict[tuple[str, ...], list[SourceCell]] = {}
    for origin in source.cells:
        with_text.setdefault(tuple(origin.lines), []).append(origin)
    taken = {cell.origin for cell in cells if cell.is_as_given}
    labelled, last = [], -1
    for cell in cells:
        # A stub says nothing of where it belongs: a student may begin any cell with one.
        same = with_text.get(tuple(cell.lines), [])
        same = [origin for origin in same if origin.role is not Role.ANSWER]
        if same and not (cell.is_as_given or cell.is_answer):
            origin = min(same, key=lambda s: (s in taken, s.index <= last, s.index))
            cell = replace(cell, origin=origin, foreign=False, found_in=None)
            taken.add(origin)
        last = cell.origin.index if cell.origin else last
        labelled.append(cell)
    return labelled
