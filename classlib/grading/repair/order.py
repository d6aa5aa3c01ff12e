"""Put the source's cells in the source's order, and restore those that are missing.

The student's own cells stay between the cells that did not move.
"""

from dataclasses import dataclass, replace
from itertools import groupby

from classlib.assignment import code
from classlib.assignment.model import Role, SourceCell, SourceNotebook
from classlib.grading.repair.pieces import Notes, SubmittedCell

Run = list[SubmittedCell]
"""Neighbouring pieces with the same label, such as the halves of a split cell."""


@dataclass(frozen=True)
class Ordered:
    pieces: list[SubmittedCell]
    main: frozenset[SubmittedCell]
    """For each slot, the one piece that carries its metadata."""
    displaced: frozenset[SourceCell]


def put_in_order(
    pieces: list[SubmittedCell],
    template: SourceNotebook,
    notes: Notes,
    *,
    move_work: bool,
    run_copies: bool,
) -> Ordered:
    """`move_work` also moves the student's answers. `run_copies` turns round what becomes of an
    exact copy of a cell: by default that of a set-up cell runs, and any other does not."""
    runs = [list(run) for _, run in groupby(_without_idle_stubs(pieces, notes), _label)]
    anchored = _longest_in_order(runs)
    homes = {slot: run for run in reversed(runs) if (slot := run[0].slot)} | anchored
    waiting = [slot for slot in template.slots if slot not in anchored]
    if not move_work:
        waiting = [slot for slot in waiting if slot.is_staffs or slot not in homes]
    displaced = frozenset(waiting)
    main = {slot: run[0] for slot, run in homes.items()}
    seen = {(piece.slot, piece.text) for piece in main.values()}

    def kept(run: Run) -> Run:
        rest = (_copy(piece, seen, run_copies, notes) for piece in run if piece not in mains)
        return [piece for piece in run if piece in mains] + list(filter(None, rest))

    def fetch(slot: SourceCell) -> Run:
        if slot in homes:
            notes.add("Moved cells were put back in order", slot)
            return kept(homes[slot])
        if not slot.lines and slot.role is Role.FREE or _is_inside_another(slot, pieces):
            return []
        notes.add("Missing cells were restored", slot)
        mains.add(piece := SubmittedCell.given(slot, restored=True))
        return [piece]

    mains = set(main.values())
    result: Run = []
    between: Run = []
    for run in [*runs, None]:
        slot = run[0].slot if run else None
        if run and not (slot and anchored.get(slot) is run):
            between += [] if slot in displaced and homes[slot] is run else kept(run)
            continue
        due = [s for s in waiting if not slot or s.index < slot.index]
        waiting = waiting[len(due) :]
        result += _interleave([piece for s in due for piece in fetch(s)], between)
        result += kept(run or [])
        between = []
    return Ordered(result, frozenset(mains), displaced)


def _label(piece: SubmittedCell) -> SourceCell | None:
    return piece.slot


def _without_idle_stubs(pieces: list[SubmittedCell], notes: Notes) -> list[SubmittedCell]:
    """An untouched copy of an answer cell would only undo the copy that has the work."""
    worked = {piece.slot for piece in pieces if piece.is_answer and piece.work}
    kept = []
    for piece in pieces:
        if piece.slot in worked and _is_whole_stub(piece):
            notes.add("An untouched copy of an answer cell was left out", piece.slot)
        else:
            kept.append(piece)
    return kept


def _is_whole_stub(piece: SubmittedCell) -> bool:
    """Half of a split cell may also hold nothing but given code, and is still needed."""
    given = piece.slot.given if piece.slot else ""
    return code.statements(piece.text) == code.statements(given)


def _longest_in_order(runs: list[Run]) -> dict[SourceCell, Run]:
    """The heaviest choice of runs that are in the source's order. Answers weigh a little more."""
    labelled = [(run[0].slot, run) for run in runs if run[0].slot]
    best: dict[int, tuple[int, list[tuple[SourceCell, Run]]]] = {-1: (0, [])}
    for slot, run in labelled:
        weight, chain = max((v for i, v in best.items() if i < slot.index), key=lambda v: v[0])
        weight += 4 if slot.role is Role.ANSWER else 3
        if weight > best.get(slot.index, (0, []))[0]:
            best[slot.index] = weight, [*chain, (slot, run)]
    return dict(max(best.values(), key=lambda v: v[0])[1])


def _copy(
    piece: SubmittedCell, seen: set[tuple[SourceCell | None, str]], turn_round: bool, notes: Notes
) -> SubmittedCell | None:
    """What becomes of a piece that is not the main one of its slot."""
    if not (slot := piece.slot):
        return piece
    is_exact = slot.is_staffs or (slot, piece.text) in seen
    seen.add((slot, piece.text))
    if not is_exact:
        notes.add("A cell was split or pasted twice, and its parts ran in order", slot)
        return piece
    if piece.restored:
        return None
    notes.add("A cell that was pasted twice was counted once", slot)
    if not slot.is_staffs:
        return piece if turn_round and slot.is_code else None
    is_set_up = slot.role is Role.LOCKED and slot.is_code and not slot.holds_key
    return replace(piece, slot=None, repeat=True) if is_set_up and not turn_round else None


def _is_inside_another(slot: SourceCell, pieces: list[SubmittedCell]) -> bool:
    wanted = "\n".join(["", *slot.lines, ""])
    texts = ("\n".join(["", *code.lines(p.text), ""]) for p in pieces if p.is_code)
    return slot.role is Role.FREE and slot.is_code and any(wanted in text for text in texts)


def _interleave(fetched: Run, own: Run) -> Run:
    """Set-up goes before the student's own cells; tests, and answers that use them, go after."""
    provided = frozenset().union(*(code.binds(piece.work) for piece in own))
    for index, piece in enumerate(fetched):
        is_test = piece.slot is not None and piece.slot.role is Role.TEST
        if is_test or provided & (code.words(piece.work) - code.binds(piece.work)):
            return [*fetched[:index], *own, *fetched[index:]]
    return [*fetched, *own]
