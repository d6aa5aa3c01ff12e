"""Run each test only after its answer, wherever the student wrote that answer."""

from dataclasses import dataclass
from typing import Literal

from classlib.assignment import code
from classlib.assignment.model import Block, SourceNotebook
from classlib.grading.repair.cells import Cells, Notes, SubmittedCell
from classlib.grading.repair.order import Ordered

When = Literal["natural", "early", "late", "hoisted"]


@dataclass(frozen=True)
class _Scene:
    """One block's part of the notebook."""

    block: Block
    answers: Cells
    followers: Cells
    helpers: Cells
    """The student's other cells that define or change what the tests look at, in order."""
    nearby: Cells
    """Their own cells between the answers before this block and the answers after it."""


def time_tests(
    ordered: Ordered, source: SourceNotebook, notes: Notes, when: When
) -> tuple[Cells, dict[Block, Cells]]:
    """The cells in the order to run them, and those that make up each block's answer.

    ``natural`` waits for cells that finish an answer, and not for those that redo it. ``late``
    waits for both, ``early`` for as few as can be, and ``hoisted`` moves the cells up instead.
    """
    cells, parts = ordered.cells, {}
    for block in source.blocks:
        scene = _scene(ordered, block)
        cells = _stubs_first(cells, scene)
        awaited = _awaited(cells, scene, when)
        if when == "hoisted":
            cells = _move(cells, awaited, before=scene.followers[0]) if awaited else cells
        elif awaited:
            notes.add("An answer was found below its test, and marked", block.answers[-1])
            cells = _move(cells, scene.followers, after=awaited[-1])
        elif when == "early" and ordered.displaced.intersection(block.followers):
            cells = _move(cells, scene.followers, after=scene.answers[-1])
        end = cells.index(scene.followers[-1]) if scene.followers else len(cells)
        counted = {*scene.answers, *scene.helpers}
        is_outside = counted.intersection(scene.helpers, cells[:end]) and not awaited
        if is_outside and not any(answer.work for answer in scene.answers):
            notes.add("An answer was found outside its own cell, and marked", block.answers[-1])
        parts[block] = [
            cell
            for cell in cells[:end]
            if cell in counted or (cell.origin and cell.origin in block.answers)
        ]
    return cells, parts


def _scene(ordered: Ordered, block: Block) -> _Scene:
    cells = ordered.cells
    mains = [cell for cell in cells if cell in ordered.main]
    answers = [cell for cell in mains if cell.origin in block.answers]
    others = [n for n, p in enumerate(cells) if p in mains and p.is_answer and p not in answers]
    first, last = cells.index(answers[0]), cells.index(answers[-1])
    start = max((n for n in others if n < first and cells[n].is_code), default=0)
    stop = min((n for n in others if n > last and cells[n].is_code), default=len(cells))
    # An answer whose cell is gone may have been merged into any other.
    is_gone = any(answer.restored for answer in answers)
    # And one that its cell lacks may have been typed into another question's.
    lacking = block.unique.difference(*(code.binds(answer.work) for answer in answers))
    own = [
        cell
        for cell in cells
        if cell.work and cell not in answers
        if is_gone or not _settled(cell, mains) or code.binds(cell.work) & lacking
    ]
    nearby = [cell for cell in own if cell in cells[start : stop + 1]]
    helpers = [
        cell
        for cell in own
        if cell.origin in block.answers
        or _touches(cell) & (block.names if cell in nearby else block.unique)
    ]
    return _Scene(
        block, answers, [p for p in mains if p.origin in block.followers], helpers, nearby
    )


def _settled(cell: SubmittedCell, mains: Cells) -> bool:
    return cell.is_answer and cell in mains


def _touches(cell: SubmittedCell) -> frozenset[str]:
    return code.binds(cell.work) | code.changes(cell.work)


def _stubs_first(cells: Cells, scene: _Scene) -> Cells:
    """Move an untouched stub above an answer that it would undo."""
    for stub in scene.answers:
        undone = code.binds(stub.text) & scene.block.names
        above = [p for p in cells[: cells.index(stub)] if p in scene.helpers]
        above = [cell for cell in above if code.binds(cell.work) & undone]
        if above and not stub.work:
            cells = _move(cells, [stub], before=above[0])
    return cells


def _awaited(cells: Cells, scene: _Scene, when: When) -> Cells:
    """The cells below the tests that have to run before them."""
    if not scene.followers:
        return []
    split = cells.index(scene.followers[0])
    mine = {*scene.answers, *scene.helpers}
    above = [cell for cell in cells[:split] if cell in mine]
    # What stands above an untouched answer cell may be left over from the question before.
    done = frozenset().union(
        *(
            code.binds(cell.work) & (scene.block.unique if n < first else scene.block.names)
            for first in [next((n for n, p in enumerate(above) if p in scene.answers), 0)]
            for n, cell in enumerate(above)
        )
    )
    used = set().union(*(code.words(cell.work) for cell in mine))
    awaited: Cells = []
    for cell in cells[split:]:
        defines = code.binds(cell.work) & scene.block.names
        if cell in mine and when == "early" and awaited and defines:
            break
        if cell in mine:
            is_part = cell.origin in scene.block.answers
            finishes = defines - done or (not defines and (is_part or awaited))
            wanted = bool(finishes) or when == "late"
        else:
            is_helper = cell in scene.nearby and bool(code.binds(cell.work) & used)
            wanted = is_helper and when in ("late", "hoisted")
        if wanted:
            awaited.append(cell)
    return awaited


def _move(
    cells: Cells,
    moved: Cells,
    before: SubmittedCell | None = None,
    after: SubmittedCell | None = None,
) -> Cells:
    rest = [cell for cell in cells if cell not in moved]
    position = rest.index(before) if before else rest.index(after) + 1  # type: ignore[arg-type]
    return [*rest[:position], *moved, *rest[position:]]
