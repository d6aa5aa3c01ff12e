"""What the student's process is asked to run: one step for each piece of a reading."""

from dataclasses import replace

from classlib.grading.repair.pieces import Piece
from classlib.grading.repair.readings import Reading
from classlib.grading.run.steps import Step
from classlib.grading.source.model import Role, Slot, Template

_SILENT_CHECKS = "from classlib.checks import Checks\ncheck = Checks.silent()"


def script(reading: Reading, hidden: bool = True) -> list[Step]:
    """Without `hidden`, only what students could run themselves."""
    return [_step(piece, reading.template, hidden) for piece in reading.pieces]


def has_secrets(slot: Slot | None) -> bool:
    """Whether running it shows the student's code something that the student was not given."""
    if slot and slot.check:
        return len(slot.check.probes.sources) > 1
    return bool(slot and slot.role is Role.TEST and slot.hidden_lines)


def is_finale(slot: Slot | None, template: Template) -> bool:
    """A closing cell that shows off finished answers. No mark depends on it, so it is not run."""
    if not (slot and slot.role is Role.LOCKED and slot.is_code and "check.ready(" in slot.given):
        return False
    return not any(later.is_graded and later.is_code for later in template.slots[slot.index :])


def _step(piece: Piece, template: Template, hidden: bool) -> Step:
    slot = piece.slot
    skipped = piece.skip or (slot and "skip-execution" in slot.metadata.get("tags", []))
    if not piece.is_code or skipped or is_finale(slot, template):
        return Step()
    if slot is None or not slot.is_staffs:
        return Step(piece.text)
    if slot.holds_key:
        return Step(_SILENT_CHECKS, "staff")
    if slot.check:
        probes = slot.check.probes
        return Step("", "test", probes if hidden else replace(probes, sources=probes.sources[:1]))
    code = (slot.full if hidden else slot.given).lstrip("\n")
    return Step(code, "test" if slot.role is Role.TEST else "staff")
