"""Run each test only after its answer, wherever the student wrote that answer."""

from dataclasses import dataclass
from typing import Literal

from classlib.assignment import code
from classlib.assignment.model import Block, SourceNotebook
from classlib.grading.repair.order import Ordered
from classlib.grading.repair.pieces import Notes, SubmittedCell

When = Literal["natural", "early", "late", "hoisted"]


@dataclass(frozen=True)
class _Scene:
    """One block's part of the notebook."""

    block: Block
    answers: list[SubmittedCell]
    followers: list[SubmittedCell]
    helpers: list[SubmittedCell]
    """The student's other pieces that define or change what the tests look at, in order."""
    nearby: list[SubmittedCell]
    """Their own pieces between the answers before this block and the answers after it."""


def time_tests(
    ordered: Ordered, template: SourceNotebook, notes: Notes, when: When
) -> tuple[list[SubmittedCell], dict[Block, list[SubmittedCell]]]:
    """The pieces in the order to run them, and those that make up each block's answer.

    ``natural`` waits for cells that finish an answer, and not for those that redo it. ``late``
    waits for both, ``early`` for as few as can be, and ``hoisted`` moves the cells up instead.
    """
    pieces, parts = ordered.pieces, {}
    for block in template.blocks:
        scene = _scene(ordered, block)
        pieces = _stubs_first(pieces, scene)
        awaited = _awaited(pieces, scene, when)
        if when == "hoisted":
            pieces = _move(pieces, awaited, before=scene.followers[0]) if awaited else pieces
        elif awaited:
            notes.add("An answer was found below its test, and marked", block.answers[-1])
            pieces = _move(pieces, scene.followers, after=awaited[-1])
        elif when == "early" and ordered.displaced.intersection(block.followers):
            pieces = _move(pieces, scene.followers, after=scene.answers[-1])
        end = pieces.index(scene.followers[-1]) if scene.followers else len(pieces)
        counted = {*scene.answers, *scene.helpers}
        is_outside = counted.intersection(scene.helpers, pieces[:end]) and not awaited
        if is_outside and not any(answer.work for answer in scene.answers):
            notes.add("An answer was found outside its own cell, and marked", block.answers[-1])
        parts[block] = [
            piece
            for piece in pieces[:end]
            if piece in counted or (piece.slot and piece.slot in block.answers)
        ]
    return pieces, parts


def _scene(ordered: Ordered, block: Block) -> _Scene:
    pieces = ordered.pieces
    mains = [piece for piece in pieces if piece in ordered.main]
    answers = [piece for piece in mains if piece.slot in block.answers]
    others = [n for n, p in enumerate(pieces) if p in mains and p.is_answer and p not in answers]
    first, last = pieces.index(answers[0]), pieces.index(answers[-1])
    start = max((n for n in others if n < first and pieces[n].is_code), default=0)
    stop = min((n for n in others if n > last and pieces[n].is_code), default=len(pieces))
    # An answer whose cell is gone may have been merged into any other.
    is_gone = any(answer.restored for answer in answers)
    # And one that its cell lacks may have been typed into another question's.
    lacking = block.unique.difference(*(code.binds(answer.work) for answer in answers))
    own = [
        piece
        for piece in pieces
        if piece.work and piece not in answers
        if is_gone or not _settled(piece, mains) or code.binds(piece.work) & lacking
    ]
    nearby = [piece for piece in own if piece in pieces[start : stop + 1]]
    helpers = [
        piece
        for piece in own
        if piece.slot in block.answers
        or _touches(piece) & (block.names if piece in nearby else block.unique)
    ]
    return _Scene(block, answers, [p for p in mains if p.slot in block.followers], helpers, nearby)


def _settled(piece: SubmittedCell, mains: list[SubmittedCell]) -> bool:
    return piece.is_answer and piece in mains


def _touches(piece: SubmittedCell) -> frozenset[str]:
    return code.binds(piece.work) | code.changes(piece.work)


def _stubs_first(pieces: list[SubmittedCell], scene: _Scene) -> list[SubmittedCell]:
    """An untouched stub must not undo an answer that was written above it."""
    for stub in scene.answers:
        undone = code.binds(stub.text) & scene.block.names
        above = [p for p in pieces[: pieces.index(stub)] if p in scene.helpers]
        above = [piece for piece in above if code.binds(piece.work) & undone]
        if above and not stub.work:
            pieces = _move(pieces, [stub], before=above[0])
    return pieces


def _awaited(pieces: list[SubmittedCell], scene: _Scene, when: When) -> list[SubmittedCell]:
    """The pieces below the tests that have to run before them."""
    if not scene.followers:
        return []
    split = pieces.index(scene.followers[0])
    mine = {*scene.answers, *scene.helpers}
    above = [piece for piece in pieces[:split] if piece in mine]
    # What stands above an untouched answer cell may be left over from the question before.
    done = frozenset().union(
        *(
            code.binds(piece.work) & (scene.block.unique if n < first else scene.block.names)
            for first in [next((n for n, p in enumerate(above) if p in scene.answers), 0)]
            for n, piece in enumerate(above)
        )
    )
    used = set().union(*(code.words(piece.work) for piece in mine))
    awaited: list[SubmittedCell] = []
    for piece in pieces[split:]:
        defines = code.binds(piece.work) & scene.block.names
        if piece in mine and when == "early" and awaited and defines:
            break
        if piece in mine:
            is_part = piece.slot in scene.block.answers
            finishes = defines - done or (not defines and (is_part or awaited))
            wanted = bool(finishes) or when == "late"
        else:
            is_helper = piece in scene.nearby and bool(code.binds(piece.work) & used)
            wanted = is_helper and when in ("late", "hoisted")
        if wanted:
            awaited.append(piece)
    return awaited


def _move(
    pieces: list[SubmittedCell],
    moved: list[SubmittedCell],
    before: SubmittedCell | None = None,
    after: SubmittedCell | None = None,
) -> list[SubmittedCell]:
    rest = [piece for piece in pieces if piece not in moved]
    position = rest.index(before) if before else rest.index(after) + 1  # type: ignore[arg-type]
    return [*rest[:position], *moved, *rest[position:]]
