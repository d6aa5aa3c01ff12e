"""Find the source's text wherever it stands, and cut it out of the cells that hold it.

The search runs over the notebook's lines and ignores where cells begin, so it also finds a test
that was split, or split and then merged.
"""

from dataclasses import replace
from itertools import groupby

from classlib.assignment import code
from classlib.assignment.model import Role, SourceCell, SourceNotebook
from classlib.grading.repair.pieces import Notes, SubmittedCell

_SHORTEST_TELLING_COPY = 30

Place = tuple[int, int]
"""A piece's index, and a line's index in it."""


def unmerge(
    pieces: list[SubmittedCell], template: SourceNotebook, notes: Notes
) -> list[SubmittedCell]:
    rows = [piece.text.split("\n") for piece in pieces]
    owners = _locate(pieces, rows, template)
    touched = {index for index, _ in owners}
    started: set[Place] = set()
    result = []
    for index, piece in enumerate(pieces):
        if index not in touched:
            result.append(piece)
            continue
        parts = []
        numbered = _with_owners(rows[index], index, owners)
        for owner, lines in groupby(numbered, key=lambda pair: pair[0]):
            text = "\n".join(line for _, line in lines).strip("\n")
            if owner is None and text.strip():
                parts.append(
                    SubmittedCell(text, piece.kind, loose=True, attachments=piece.attachments)
                )
            elif owner and owner[1] in started:
                notes.add("Split cells were put back together", owner[0])
            elif owner:
                started.add(owner[1])
                parts.append(SubmittedCell.given(owner[0]))
        cut = list(dict.fromkeys(owner[0] for owner, _ in numbered if owner))
        result += _share_identity(piece, parts, cut, notes)
    return result


def _locate(
    pieces: list[SubmittedCell], rows: list[list[str]], template: SourceNotebook
) -> dict[Place, tuple[SourceCell, Place]]:
    """For each line that belongs to a cell of the source: that cell, and where it starts."""
    whole = {piece.slot for piece in pieces if piece.is_as_given}
    places = [
        (index, number)
        for index, piece in enumerate(pieces)
        if not (piece.is_as_given or piece.foreign)
        for number, line in enumerate(rows[index])
        if line.strip()
    ]
    texts = [rows[index][number].rstrip() for index, number in places]
    starts: dict[str, list[int]] = {}
    for position, text in enumerate(texts):
        starts.setdefault(text, []).append(position)
    owners: dict[Place, tuple[SourceCell, Place]] = {}
    for slot in sorted(filter(_can_be_cut_out, template.slots), key=lambda s: -len(s.given)):
        for start in starts.get(slot.lines[0], []):
            span = places[start : start + len(slot.lines)]
            if texts[start : start + len(slot.lines)] != slot.lines or owners.keys() & span:
                continue
            if not (slot.is_code or _stands_apart(span, rows)):
                continue
            if slot not in whole or _is_stray_copy(slot, pieces[span[0][0]]):
                owners |= dict.fromkeys(span, (slot, span[0]))
                whole.add(slot)
    return owners


def _can_be_cut_out(slot: SourceCell) -> bool:
    """Code that the student may edit runs as well in one cell as in another."""
    return bool(slot.lines) and (slot.is_staffs or (slot.role is Role.FREE and not slot.is_code))


def _stands_apart(span: list[Place], rows: list[list[str]]) -> bool:
    """Tells a heading from a comment in the middle of an answer."""
    (first, top), (last, bottom) = span[0], span[-1]
    around = rows[first][max(top - 1, 0) : top] + rows[last][bottom + 1 : bottom + 2]
    is_comment = len(span) == 1 and rows[first][top].startswith("#")
    return not (is_comment and "".join(around).strip())


def _is_stray_copy(slot: SourceCell, host: SubmittedCell) -> bool:
    """A copy of a test or of prose can only stop an answer. A copy of set-up may be meant."""
    harms = slot.role is Role.TEST or slot.holds_key or not slot.is_code
    quoted = host.slot is not None and host.is_answer and not host.slot.is_code
    return harms and not quoted and len(slot.given) >= _SHORTEST_TELLING_COPY


def _with_owners(
    row: list[str], index: int, owners: dict[Place, tuple[SourceCell, Place]]
) -> list[tuple[tuple[SourceCell, Place] | None, str]]:
    """A blank line goes with the line above it."""
    numbered, owner = [], None
    for number, line in enumerate(row):
        owner = owners.get((index, number)) if line.strip() else owner
        numbered.append((owner, line))
    return numbered


def _share_identity(
    whole: SubmittedCell, parts: list[SubmittedCell], cut: list[SourceCell], notes: Notes
) -> list[SubmittedCell]:
    """Decide what is left of the cell's label and kind for the text around what was cut out."""
    rest = [part for part in parts if not part.slot]
    if len(cut) > 1 or (rest and whole.slot not in (None, *cut)):
        for slot in cut:
            notes.add("Merged cells were taken apart", slot)
    elif rest and cut and cut[0].is_staffs:
        notes.add("A locked cell was restored, and set apart from what was added to it", cut[0])
    host = whole.slot if whole.is_staffs else None
    if not whole.slot and len(cut) == 1 and cut[0].is_staffs:
        host = cut[0]

    def identify(part: SubmittedCell) -> SubmittedCell:
        if whole.slot and not whole.is_staffs and whole.slot not in cut and len(rest) == 1:
            return replace(part, slot=whole.slot)
        kind = "code" if whole.is_code or _reads_as_code(part.text) else "markdown"
        return replace(part, kind=kind, found_in=host if host and host.is_code else None)

    return [part if part.slot else identify(part) for part in parts]


def _reads_as_code(text: str) -> bool:
    parses = code.parse(text) is not None or code.is_indented(text)
    return parses and bool(code.binds(text) or code.changes(text) or code.is_indented(text))
