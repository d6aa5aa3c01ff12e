"""Signs that points were lost to damage, or to this machine, and not to a wrong answer."""

import re

from classlib.grading import code
from classlib.grading.repair.pieces import Piece
from classlib.grading.repair.readings import Reading
from classlib.grading.run.steps import Ran
from classlib.grading.source.model import Role


def suspicion(reading: Reading, ran: list[Ran]) -> str:
    """The first such sign, or nothing."""
    for position, (piece, cell) in enumerate(zip(reading.pieces, ran, strict=True)):
        if piece.is_code and not piece.is_staffs and code.statements(piece.text):
            if reading.damaged and _is_debris(reading, piece, cell):
                return "a cell seems to have been broken by splitting or merging"
            if reading.damaged and (name := _needed_from_below(reading, position, cell)):
                return f"a cell needs `{name}`, which only a later cell defines"
        if library := _uninstalled(reading, cell):
            return f"the notebook installs `{library}`, which this machine lacks"
    return ""


def _is_debris(reading: Reading, piece: Piece, cell: Ran) -> bool:
    if code.is_indented(piece.text):
        return True
    if not cell.failure or not piece.work:
        return False
    slots = reading.template.slots
    if any(other.restored and other.is_answer for other in reading.pieces):
        return True  # the missing answer may be inside this cell
    if code.parse(piece.text):
        tests = (slot for slot in slots if slot.role is Role.TEST and not slot.check)
        return piece.loose and any(cell.failure.own_line in test.given for test in tests)
    lines = set(code.lines(piece.text))
    is_part = piece.slot and sum(other.slot is piece.slot for other in reading.pieces) > 1
    has_given_text = any(lines & set(s.lines) for s in slots if s.role is not Role.ANSWER)
    return bool(is_part or piece.loose or has_given_text)


def _needed_from_below(reading: Reading, position: int, cell: Ran) -> str:
    if not cell.failure or cell.failure.name != "NameError":
        return ""
    name = "".join(re.findall(r"^name '(\w+)'", cell.failure.message))
    below = reading.pieces[position + 1 :]
    return name if any(name in code.binds(piece.work) for piece in below) else ""


def _uninstalled(reading: Reading, cell: Ran) -> str:
    if not cell.failure or cell.failure.name != "ModuleNotFoundError":
        return ""
    library = "".join(re.findall(r"^No module named '(\w+)", cell.failure.message))
    own = "\n".join(piece.text for piece in reading.pieces if piece.work)
    installs = " ".join(re.findall(r"(?m)^\s*[!%].*\binstall\b(.*)", own))
    return library if library and library.lower() in installs.lower().replace("-", "_") else ""
