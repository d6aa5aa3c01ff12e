"""Find the source's text wherever it stands, and cut it out of the cells that hold it.

The search runs over the notebook's lines and ignores where cells begin, so it also finds a test
that was split, or split and then merged.
"""

from dataclasses import replace
from itertools import groupby

from classlib.assignment import code
from classlib.assignment.model import Role, SourceCell, SourceNotebook
from classlib.grading.repair.cells import Cells, Notes, SubmittedCell

_SHORTEST_TELLING_COPY = 30

Place = tuple[int, int]
"""A cell's index, and a line's index in it."""


def unmerge(cells: Cells, source: SourceNotebook, notes: Notes) -> Cells:
    rows = [cell.text.split("\n") for cell in cells]
    owners = _locate(cells, rows, source)
    touched = {index for index, _ in owners}
    started: set[Place] = set()
    result = []
    for index, cell in enumerate(cells):
        if index not in touched:
            result.append(cell)
            continue
        parts = []
        numbered = _with_owners(rows[index], index, owners)
        for owner, lines in groupby(numbered, key=lambda pair: pair[0]):
            text = "\n".join(line for _, line in lines).strip("\n")
            if owner is None and text.strip():
                parts.append(
                    SubmittedCell(text, cell.kind, loose=True, attachments=cell.attachments)
                )
            elif owner and owner[1] in started:
                notes.add("Split cells were put back together", owner[0])
            elif owner:
                started.add(owner[1])
                parts.append(SubmittedCell.given(owner[0]))
        cut = list(dict.fromkeys(owner[0] for owner, _ in numbered if owner))
        result += _share_identity(cell, parts, cut, notes)
    return result


def _locate(
    cells: Cells, rows: list[list[str]], source: SourceNotebook
) -> dict[Place, tuple[SourceCell, Place]]:
    """For each line that belongs to a cell of the source: that cell, and where it starts."""
    whole = {cell.origin for cell in cells if cell.is_as_given}
    places = [
        (index, number)
        for index, cell in enumerate(cells)
        if not (cell.is_as_given or cell.foreign)
        for number, line in enumerate(rows[index])
        if line.strip()
    ]
    texts = [rows[index][number].rstrip() for index, number in places]
    starts: dict[str, list[int]] = {}
    for position, text in enumerate(texts):
        starts.setdefault(text, []).append(position)
    owners: dict[Place, tuple[SourceCell, Place]] = {}
    for origin in sorted(filter(_can_be_cut_out, source.cells), key=lambda s: -len(s.given)):
        for start in starts.get(origin.lines[0], []):
            span = places[start : start + len(origin.lines)]
            if texts[start : start + len(origin.lines)] != origin.lines or owners.keys() & span:
                continue
            if not (origin.is_code or _stands_apart(span, rows)):
                continue
            if origin not in whole or _is_stray_copy(origin, cells[span[0][0]]):
                owners |= dict.fromkeys(span, (origin, span[0]))
                whole.add(origin)
    return owners


def _can_be_cut_out(origin: SourceCell) -> bool:
    """Whether it is staff's cell or prose. Code that students may edit runs as well merged."""
    return bool(origin.lines) and (
        origin.is_locked or (origin.role is Role.FREE and not origin.is_code)
    )


def _stands_apart(span: list[Place], rows: list[list[str]]) -> bool:
    """Whether the text is a cell of its own, and not a comment in the middle of an answer."""
    (first, top), (last, bottom) = span[0], span[-1]
    around = rows[first][max(top - 1, 0) : top] + rows[last][bottom + 1 : bottom + 2]
    is_comment = len(span) == 1 and rows[first][top].startswith("#")
    return not (is_comment and "".join(around).strip())


def _is_stray_copy(origin: SourceCell, host: SubmittedCell) -> bool:
    """Whether it is a copy of a test or of prose. A copy of set-up may be meant."""
    harms = origin.role is Role.TEST or origin.holds_key or not origin.is_code
    quoted = host.origin is not None and host.is_answer and not host.origin.is_code
    return harms and not quoted and len(origin.given) >= _SHORTEST_TELLING_COPY


def _with_owners(
    row: list[str], index: int, owners: dict[Place, tuple[SourceCell, Place]]
) -> list[tuple[tuple[SourceCell, Place] | None, str]]:
    """Each line with its owner. A blank line goes with the line above it."""
    numbered, owner = [], None
    for number, line in enumerate(row):
        owner = owners.get((index, number)) if line.strip() else owner
        numbered.append((owner, line))
    return numbered


def _share_identity(
    whole: SubmittedCell, parts: Cells, cut: list[SourceCell], notes: Notes
) -> Cells:
    """Decide what is left of the cell's label and kind for the text around what was cut out."""
    rest = [part for part in parts if not part.origin]
    if len(cut) > 1 or (rest and whole.origin not in (None, *cut)):
        for origin in cut:
            notes.add("Merged cells were taken apart", origin)
    elif rest and cut and cut[0].is_locked:
        notes.add("A locked cell was restored, and set apart from what was added to it", cut[0])
    host = whole.origin if whole.is_locked else None
    if not whole.origin and len(cut) == 1 and cut[0].is_locked:
        host = cut[0]

    def identify(part: SubmittedCell) -> SubmittedCell:
        if whole.origin and not whole.is_locked and whole.origin not in cut and len(rest) == 1:
            return replace(part, origin=whole.origin)
        kind = "code" if whole.is_code or _reads_as_code(part.text) else "markdown"
        return replace(part, kind=kind, found_in=host if host and host.is_code else None)

    return [part if part.origin else identify(part) for part in parts]


def _reads_as_code(text: str) -> bool:
    parses = code.parse(text) is not None or code.is_indented(text)
    return parses and bool(code.binds(text) or code.changes(text) or code.is_indented(text))
