"""The natural reading of a notebook, and the other readings that its damage allows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from classlib.assignment import code
from classlib.assignment.model import SourceCell, SourceNotebook
from classlib.grading.collect.reading import SavedCell
from classlib.grading.repair.cells import Cells, Notes, SubmittedCell
from classlib.grading.repair.content import recognise
from classlib.grading.repair.labels import label
from classlib.grading.repair.locked import restore_locked, without_harmful_additions
from classlib.grading.repair.merges import unmerge
from classlib.grading.repair.order import put_in_order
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

    source: SourceNotebook
    cells: Cells
    main: frozenset[SubmittedCell]
    """The cells that carry the source's metadata."""
    answers: dict[SourceCell, str]
    """For each answer cell, all that the student wrote for it."""
    repairs: list[str]
    handed_in: Sequence[SavedCell] = ()

    def is_untouched(self, answer: SourceCell) -> bool:
        return code.lines(self.answers[answer]) == answer.lines

    def position(self, origin: SourceCell) -> int:
        return next(n for n, p in enumerate(self.cells) if p.origin is origin and p in self.main)

    def script(self) -> list[SourceCell | str | None]:
        """The code that it runs, in order, for comparing two readings."""
        return [p.origin if p.is_locked else p.text for p in self.cells if p.is_code]


class Repairer:
    def __init__(self, handed_in: Sequence[SavedCell], source: SourceNotebook) -> None:
        notes = Notes()
        cells = label(handed_in, source, notes)
        cells = unmerge(cells, source, notes)
        cells = rejoin(cells, notes)
        cells = recognise(cells, source, notes)
        cells = restore_locked(cells, notes)
        self._cells = gather_written(cells, source, notes)
        self._source = source
        self._handed_in = handed_in
        self.natural = self._read(Choices(), notes)

    def others(self) -> Iterator[tuple[str, RepairedNotebook]]:
        """Each reading that runs differently, with what sets it apart."""
        scripts = [self.natural.script()]
        has_extras = any(cell.work and not cell.is_answer for cell in self._cells)
        for difference, choices in _OTHER_CHOICES.items():
            # With nothing repaired, the only choice is when the student's extra cells run.
            if not (self.natural.repairs or has_extras and choices.when != "natural"):
                continue
            repaired = self._read(choices, Notes())
            if repaired.script() not in scripts:
                scripts.append(repaired.script())
                yield difference, repaired

    def _read(self, choices: Choices, notes: Notes) -> RepairedNotebook:
        source = self._source
        cells = [cell for cell in self._cells if choices.keep_foreign or not cell.foreign]
        cells = without_harmful_additions(cells, source, choices.keep_merged)
        ordered = put_in_order(
            cells, source, notes, move_work=choices.move_work, run_copies=choices.run_copies
        )
        cells, parts = time_tests(ordered, source, notes, choices.when)
        texts = {p.origin: [p.text] for p in cells if p.origin and p.is_answer and not p.is_code}
        for block, counted in parts.items():
            for cell in counted:
                origin = cell.origin if cell.origin in block.answers else block.answers[-1]
                texts.setdefault(origin, []).append(cell.text)
        answers = {origin: "\n\n".join(texts[origin]) for origin in texts}
        return RepairedNotebook(
            source, cells, ordered.main, answers, notes.sentences(), self._handed_in
        )
