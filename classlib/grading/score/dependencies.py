"""Which of a student's statements an answer rests on, read without running them."""

from classlib.assignment import code
from classlib.assignment.model import Role, SourceCell
from classlib.files import digest
from classlib.grading.repair.notebook import RepairedNotebook


def needed_names(repaired: RepairedNotebook, graded: SourceCell) -> frozenset[str]:
    """The global names that a question's test or answer uses, directly or through others."""
    block = repaired.source.block_of(graded)
    needed = block.names if block else frozenset()
    if not graded.check:
        needed |= code.reads(repaired.answers.get(graded, graded.full))
    waiting = {
        statement
        for cell in repaired.cells
        if cell.is_code and not (cell.origin and cell.origin.role is Role.TEST)
        for statement in code.statements(cell.text)
    }
    while used := {statement for statement in waiting if affected(statement) & needed}:
        needed = needed.union(*map(code.reads, used))
        waiting -= used
    return needed


def affected(statement: str) -> frozenset[str]:
    return code.binds(statement) | code.changes(statement)


def version(repaired: RepairedNotebook, graded: SourceCell) -> str:
    """A hash of the work that a person's mark for a question rests on.

    That is its answer and what the answer uses. For a task or a blank it is everything.
    """
    answers = repaired.source.answers_for(graded)
    own = [cell for cell in repaired.cells if not (cell.is_locked or cell.is_as_given)]
    if all(map(repaired.is_untouched, answers)):
        return digest([(cell.text, cell.attachments) for cell in own])
    needed = needed_names(repaired, graded) if graded.is_code else frozenset()
    return digest(
        [repaired.answers[answer].strip() for answer in answers],
        [cell.attachments for cell in own if cell.origin in answers],
        [s for cell in own for s in code.statements(cell.work) if affected(s) & needed],
    )
