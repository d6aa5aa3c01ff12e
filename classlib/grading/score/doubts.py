"""Signs that points were lost to damage, or to this machine, and not to a wrong answer."""

import re

from classlib.assignment import code
from classlib.assignment.model import Role
from classlib.execution.steps import CellResult
from classlib.grading.repair.pieces import SubmittedCell
from classlib.grading.repair.readings import RepairedNotebook

_BROKEN = "a cell seems to have been broken by splitting or merging"
_INDENTED_CODE = re.compile(
    r"\s+(return\b|[\w.,\[\] ]+[-+*/]?=|[\w.]+\(|(if|for|while|else)\b.*:$)"
)


def suspicion(reading: RepairedNotebook, ran: list[CellResult]) -> str:
    """The first such sign, or nothing."""
    for position, (piece, cell) in enumerate(zip(reading.pieces, ran, strict=True)):
        if piece.is_code and not piece.is_staffs and code.statements(piece.text):
            if _holds_prose(reading, piece) or reading.damaged and _is_debris(reading, piece, cell):
                return _BROKEN
            if reading.damaged and (name := _needed_from_below(reading, position, cell)):
                return f"a cell needs `{name}`, which only a later cell defines"
        if library := _uninstalled(reading, cell):
            return f"the notebook installs `{library}`, which this machine lacks"
    return _BROKEN if _is_code_stranded(reading) else ""


def _is_code_stranded(reading: RepairedNotebook) -> bool:
    """Whether a merge has left part of an answer where it was not run, such as among prose."""
    pieces, template = reading.pieces, reading.template
    if not reading.merged and not any(map(_is_missing_answer, pieces)):
        return False
    known = {line for slot in template.slots for line in slot.lines}
    known |= {line for piece in pieces if piece.is_code for line in code.lines(piece.text)}
    names = frozenset().union(*(block.names for block in template.blocks))
    unrun = (line for cell in reading.handed_in for line in code.lines(cell.text))
    return any(
        code.seems_to_bind(line) & names or _INDENTED_CODE.match(line)
        for line in unrun
        if line not in known
    )


def _is_missing_answer(piece: SubmittedCell) -> bool:
    return piece.restored and piece.is_answer


def _holds_prose(reading: RepairedNotebook, piece: SubmittedCell) -> bool:
    """Whether it cannot run because of words that seem to come from a text cell."""
    if code.parse(piece.text) or not code.binds(piece.text):
        return False
    sentences = re.findall(r"(?m)^[^\W\d][\w,']* [\w,' ]+[.?!]?$", piece.text)
    written = "\n".join(p.text for p in reading.pieces if p.is_answer and not p.is_code)
    return any(not code.parse(s) and (reading.damaged or s in written) for s in sentences)


def _is_debris(reading: RepairedNotebook, piece: SubmittedCell, cell: CellResult) -> bool:
    if code.is_indented(piece.text):
        return True
    if not cell.failure or not piece.work:
        return False
    slots = reading.template.slots
    if any(map(_is_missing_answer, reading.pieces)):
        return True  # the missing answer may be inside this cell
    if code.parse(piece.text):
        tests = (slot for slot in slots if slot.role is Role.TEST and not slot.check)
        return piece.loose and any(cell.failure.own_line in test.given for test in tests)
    lines = set(code.lines(piece.text))
    is_part = piece.slot and sum(other.slot is piece.slot for other in reading.pieces) > 1
    others = [s.given for s in slots if not (s.role is Role.ANSWER and s.is_code)]
    return bool(is_part or piece.loose or lines.intersection(code.lines("\n".join(others))))


def _needed_from_below(reading: RepairedNotebook, position: int, cell: CellResult) -> str:
    if not (cell.failure and (name := cell.failure.undefined)):
        return ""
    piece, *below = (other.text for other in reading.pieces[position:] if other.is_code)
    matters = code.binds(piece) or code.changes(piece)
    return name if matters and any(name in code.binds(text) for text in below) else ""


def _uninstalled(reading: RepairedNotebook, cell: CellResult) -> str:
    if not cell.failure or cell.failure.name != "ModuleNotFoundError":
        return ""
    library = "".join(re.findall(r"^No module named '(\w+)", cell.failure.message))
    own = "\n".join(piece.text for piece in reading.pieces if piece.work)
    installs = " ".join(re.findall(r"(?m)^\s*[!%].*\binstall\b(.*)", own))
    return library if library and library.lower() in installs.lower().replace("-", "_") else ""
