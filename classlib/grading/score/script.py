"""What the student's process is asked to run: one step for each piece of a reading."""

from classlib.assignment import code
from classlib.assignment.model import Role, SourceCell
from classlib.execution.steps import Step
from classlib.grading.repair.pieces import SubmittedCell
from classlib.grading.repair.readings import RepairedNotebook

_SILENT_CHECKS = "from classlib.checks import Checks\ncheck = Checks.silent()"


def script(reading: RepairedNotebook, hidden: bool = True) -> list[Step]:
    """Without `hidden`, only what students could run themselves."""
    idle = idle_showcases(reading)
    return [Step() if piece in idle else _step(piece, hidden) for piece in reading.pieces]


def has_secrets(slot: SourceCell | None) -> bool:
    """Whether running it shows the student's code something that the student was not given."""
    if slot and slot.check:
        return slot.check.probes.has_unseen
    return bool(slot and slot.role is Role.TEST and slot.hidden_lines)


def idle_showcases(reading: RepairedNotebook) -> list[SubmittedCell]:
    """The cells that only put finished answers to use, unless the student uses their variables."""
    showcases = [piece for piece in reading.pieces if _is_showcase(piece.slot)]
    provided = frozenset().union(*(code.binds(piece.text) for piece in showcases))
    return [] if any(provided & code.reads(piece.work) for piece in reading.pieces) else showcases


def _is_showcase(slot: SourceCell | None) -> bool:
    if not (slot and slot.role is Role.LOCKED and slot.given.startswith("if check.ready(")):
        return False
    return len(code.statements(slot.given)) == 1


def _step(piece: SubmittedCell, hidden: bool) -> Step:
    slot = piece.slot
    skipped = piece.skip or (slot and "skip-execution" in slot.metadata.get("tags", []))
    if not piece.is_code or skipped:
        return Step()
    if slot is None or not slot.is_staffs:
        return Step(piece.text)
    if slot.holds_key:
        return Step(_SILENT_CHECKS, "staff")
    if slot.check:
        probes = slot.check.probes
        return Step("", "test", probes if hidden else probes.without_unseen())
    text = (slot.full if hidden else slot.given).lstrip("\n")
    return Step(text, "test" if slot.role is Role.TEST else "staff")
