"""Put the source's cells in the source's order, and restore those that are missing.

The student's own cells stay between the cells that did not move.
"""

from dataclasses import dataclass, replace
from itertools import groupby

from classlib.assignment import code
from classlib.assignment.model import Role, SourceCell, SourceNotebook
from classlib.grading.repair.cells import Cells, Notes, SubmittedCell


@dataclass(frozen=True)
class Ordered:
    cells: Cells
    main: frozenset[SubmittedCell]
    """For each source cell, the one cell that carries its metadata."""
    displaced: frozenset[SourceCell]


def put_in_order(
    cells: Cells, source: SourceNotebook, notes: Notes, *, move_work: bool, run_copies: bool
) -> Ordered:
    """Order the cells as the source does; with `move_work`, the student's answers too.

    An exact copy of a set-up cell runs and any other does not, or with `run_copies` the reverse.
    """
    # A run is neighbouring cells with the same label, such as the halves of a split cell.
    runs = [list(run) for _, run in groupby(_without_idle_stubs(cells, notes), _label)]
    anchored = _longest_in_order(runs)
    homes = {origin: run for run in reversed(runs) if (origin := run[0].origin)} | anchored
    waiting = [origin for origin in source.cells if origin not in anchored]
    if not move_work:
        waiting = [origin for origin in waiting if origin.is_locked or origin not in homes]
    displaced = frozenset(waiting)
    main = {origin: run[0] for origin, run in homes.items()}
    seen = {(cell.origin, cell.text) for cell in main.values()}

    def kept(run: Cells) -> Cells:
        rest = (_copy(cell, seen, run_copies, notes) for cell in run if cell not in mains)
        return [cell for cell in run if cell in mains] + list(filter(None, rest))

    def fetch(origin: SourceCell) -> Cells:
        if origin in homes:
            notes.add("Moved cells were put back in order", origin)
            return kept(homes[origin])
        if not origin.lines and origin.role is Role.FREE or _is_inside_another(origin, cells):
            return []
        notes.add("Missing cells were restored", origin)
        mains.add(cell := SubmittedCell.given(origin, restored=True))
        return [cell]

    mains = set(main.values())
    result: Cells = []
    between: Cells = []
    for run in [*runs, None]:
        origin = run[0].origin if run else None
        if run and not (origin and anchored.get(origin) is run):
            between += [] if origin in displaced and homes[origin] is run else kept(run)
            continue
        due = [s for s in waiting if not origin or s.index < origin.index]
        waiting = waiting[len(due) :]
        result += _interleave([cell for s in due for cell in fetch(s)], between)
        result += kept(run or [])
        between = []
    return Ordered(result, frozenset(mains), displaced)


def _label(cell: SubmittedCell) -> SourceCell | None:
    return cell.origin


def _without_idle_stubs(cells: Cells, notes: Notes) -> Cells:
    """Leave out each untouched copy of an answer cell, which would undo the one with the work."""
    worked = {cell.origin for cell in cells if cell.is_answer and cell.work}
    kept = []
    for cell in cells:
        if cell.origin in worked and _is_whole_stub(cell):
            notes.add("An untouched copy of an answer cell was left out", cell.origin)
        else:
            kept.append(cell)
    return kept


def _is_whole_stub(cell: SubmittedCell) -> bool:
    """Whether it is all of the stub. Half of a split cell is still needed."""
    given = cell.origin.given if cell.origin else ""
    return code.statements(cell.text) == code.statements(given)


def _longest_in_order(runs: list[Cells]) -> dict[SourceCell, Cells]:
    """The heaviest choice of runs that are in the source's order. Answers weigh a little more."""
    labelled = [(run[0].origin, run) for run in runs if run[0].origin]
    best: dict[int, tuple[int, list[tuple[SourceCell, Cells]]]] = {-1: (0, [])}
    for origin, run in labelled:
        weight, chain = max((v for i, v in best.items() if i < origin.index), key=lambda v: v[0])
        weight += 4 if origin.role is Role.ANSWER else 3
        if weight > best.get(origin.index, (0, []))[0]:
            best[origin.index] = weight, [*chain, (origin, run)]
    return dict(max(best.values(), key=lambda v: v[0])[1])


def _copy(
    cell: SubmittedCell, seen: set[tuple[SourceCell | None, str]], turn_round: bool, notes: Notes
) -> SubmittedCell | None:
    """What becomes of a cell that is not the main one of its source cell."""
    if not (origin := cell.origin):
        return cell
    is_exact = origin.is_locked or (origin, cell.text) in seen
    seen.add((origin, cell.text))
    if not is_exact:
        notes.add("A cell was split or pasted twice, and its parts ran in order", origin)
        return cell
    if cell.restored:
        return None
    notes.add("A cell that was pasted twice was counted once", origin)
    if not origin.is_locked:
        return cell if turn_round and origin.is_code else None
    is_set_up = origin.role is Role.LOCKED and origin.is_code and not origin.holds_key
    return replace(cell, origin=None, repeat=True) if is_set_up and not turn_round else None


def _is_inside_another(origin: SourceCell, cells: Cells) -> bool:
    wanted = "\n".join(["", *origin.lines, ""])
    texts = ("\n".join(["", *code.lines(p.text), ""]) for p in cells if p.is_code)
    return origin.role is Role.FREE and origin.is_code and any(wanted in text for text in texts)


def _interleave(fetched: Cells, own: Cells) -> Cells:
    """Put set-up before the student's own cells; tests, and answers that use them, after."""
    provided = frozenset().union(*(code.binds(cell.work) for cell in own))
    for index, cell in enumerate(fetched):
        is_test = cell.origin is not None and cell.origin.role is Role.TEST
        if is_test or provided & (code.words(cell.work) - code.binds(cell.work)):
            return [*fetched[:index], *own, *fetched[index:]]
    return [*fetched, *own]
