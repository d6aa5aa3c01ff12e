"""Errors that cost a question here, but may never have shown where the student worked."""

from classlib.assignment import code
from classlib.assignment.model import SourceCell
from classlib.execution.steps import CellResult, Failure
from classlib.grading.repair.readings import RepairedNotebook

_ABSENT_HERE = ("ModuleNotFoundError", "ImportError", "FileNotFoundError")


def excuse(reading: RepairedNotebook, ran: list[CellResult], test: SourceCell) -> str:
    """The first such cause of `test`'s lost points, or nothing."""
    failures = _failures(reading, ran, test)
    undefined = {failure.undefined for failure in failures if failure.undefined}
    for piece, cell in zip(reading.pieces, ran, strict=True):
        if cell.failure and (cell.failure in failures or undefined & code.binds(piece.work)):
            line, error = cell.failure.own_line, cell.failure.name
            worked = any(line in saved.text and saved.worked for saved in reading.handed_in)
            if line and worked and error in _ABSENT_HERE:
                return f"`{line[:80]}` worked for the student, but here it raises {error}"
    for piece in reading.pieces[reading.position(test) :]:
        for statement in code.statements(piece.work):
            is_helper = code.is_import(statement) or statement.startswith(("def ", "class ", "@"))
            if is_helper and (names := undefined & code.binds(statement)):
                return f"the answer needs `{min(names)}`, which only a later cell defines"
    for saved in reading.handed_in:
        if saved.kind != "code" and (names := undefined & code.seems_to_bind(saved.text)):
            return f"the answer needs `{min(names)}`, which is defined in a text cell"
    return ""


def _failures(reading: RepairedNotebook, ran: list[CellResult], test: SourceCell) -> list[Failure]:
    """Those of the test, its probes and its answer cells."""
    slots = (test, *reading.template.answers_for(test))
    cells = (cell for piece, cell in zip(reading.pieces, ran, strict=True) if piece.slot in slots)
    failures = [cell.failure for cell in cells if cell.failure]
    observations = ran[reading.position(test)].observations
    for seen in observations if isinstance(observations, list) else ():
        if isinstance(seen, dict) and "error" in seen:
            failures.append(Failure(str(seen["error"]), str(seen.get("message"))))
    return failures
