"""The natural reading of a notebook, and the other readings that its damage allows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from classlib.assignment.model import SourceCell, SourceNotebook
from classlib.grading.collect.reading import Cell
from classlib.grading.repair.content import recognise
from classlib.grading.repair.labels import label
from classlib.grading.repair.locked import restore_locked, without_harmful_additions
from classlib.grading.repair.merges import unmerge
from classlib.grading.repair.order import put_in_order
from classlib.grading.repair.pieces import Notes, SubmittedCell
from classlib.grading.repair.splits import rejoin
from classlib.grading.repair.timing import When, time_tests
from classlib.grading.repair.written import gather_written


@dataclass(frozen=True)
class Choices:
    move_work: bool = True
    run_copies: bool = False
    keep_merged: bool = False
    keep_foreign: bool = True
    when: When = "natural"


# Each completes "It earns more if ...".
_OTHER_CHOICES = {
    "a later cell that redoes or adds to the answer is run first": Choices(when="late"),
    "a later cell that changes the answer is left out": Choices(when="early"),
    "an answer at the end is run in its own place": Choices(when="hoisted"),
    "moved cells run in the student's order": Choices(move_work=False),
    "a cell that was pasted twice is counted the other way": Choices(run_copies=True),
    "code that was added to a locked cell is run": Choices(keep_merged=True),
    "a cell from another assignment is left out": Choices(keep_foreign=False),
}


@dataclass(frozen=True)
class RepairedNotebook:
    """A notebook that can be run and marked: it has every cell of the source."""

    template: SourceNotebook
    pieces: list[SubmittedCell]
    main: frozenset[SubmittedCell]
    """The pieces that carry the source's metadata."""
    answers: dict[SourceCell, str]
    """For each answer cell, all that the student wrote for it."""
    repairs: list[str]
    handed_in: Sequence[Cell] = ()
    merged: bool = False
    """Whether any text had to be cut out of a cell."""

    @property
    def damaged(self) -> bool:
        return bool(self.repairs)

    def position(self, slot: SourceCell) -> int:
        return next(n for n, p in enumerate(self.pieces) if p.slot is slot and p in self.main)

    def script(self) -> list[SourceCell | str | None]:
        """Equal for two readings that run the same code in the same order."""
        return [p.slot if p.is_staffs else p.text for p in self.pieces if p.is_code]


class Readings:
    def __init__(self, cells: Sequence[Cell], template: SourceNotebook) -> None:
        notes = Notes()
        pieces = label(cells, template, notes)
        pieces = unmerge(pieces, template, notes)
        self._merged = any(piece.loose for piece in pieces)
        pieces = rejoin(pieces, notes)
        pieces = recognise(pieces, template, notes)
        pieces = restore_locked(pieces, notes)
        self._pieces = gather_written(pieces, template, notes)
        self._template = template
        self._cells = cells
        self.natural = self._read(Choices(), notes)

    def others(self) -> Iterator[tuple[str, RepairedNotebook]]:
        """Each reading that runs differently, with what sets it apart."""
        scripts = [self.natural.script()]
        has_extras = any(piece.work and not piece.is_answer for piece in self._pieces)
        for difference, choices in _OTHER_CHOICES.items():
            # With nothing repaired, the only choice is when the student's extra cells run.
            if not (self.natural.damaged or has_extras and choices.when != "natural"):
                continue
            reading = self._read(choices, Notes())
            if reading.script() not in scripts:
                scripts.append(reading.script())
                yield difference, reading

    def _read(self, choices: Choices, notes: Notes) -> RepairedNotebook:
        template = self._template
        pieces = [piece for piece in self._pieces if choices.keep_foreign or not piece.foreign]
        pieces = without_harmful_additions(pieces, template, choices.keep_merged)
        ordered = put_in_order(
            pieces, template, notes, move_work=choices.move_work, run_copies=choices.run_copies
        )
        pieces, parts = time_tests(ordered, template, notes, choices.when)
        texts = {p.slot: [p.text] for p in pieces if p.slot and p.is_answer and not p.is_code}
        for block, counted in parts.items():
            for piece in counted:
                slot = piece.slot if piece.slot in block.answers else block.answers[-1]
                texts.setdefault(slot, []).append(piece.text)
        answers = {slot: "\n\n".join(texts[slot]) for slot in texts}
        return RepairedNotebook(
            template, pieces, ordered.main, answers, notes.sentences(), self._cells, self._merged
        )
