"""What the student's process is asked to run: one step for each cell of a repaired notebook."""

import re
from dataclasses import replace

from classlib.assignment import code
from classlib.assignment.model import Role, SourceCell
from classlib.execution.steps import Rendering, Step
from classlib.grading.repair.cells import SubmittedCell
from classlib.grading.repair.notebook import RepairedNotebook

_SILENT_CHECKS = "from classlib.checks import Checks\ncheck = Checks.silent()"


def script(repaired: RepairedNotebook) -> list[Step]:
    """The steps that earn the marks. What the public run will show is not rendered."""
    exposed = exposed_cells(repaired, first_secret(repaired))
    return [
        replace(step, rendering=Rendering.LAYOUT)
        if number in exposed and step.author != "test"  # a test's value counts
        else step
        for number, step in enumerate(_steps(repaired, hidden=True))
    ]


def public_script(repaired: RepairedNotebook, shown: set[int]) -> list[Step]:
    """The steps that students could run themselves. Only those `shown` are rendered."""
    return [
        step if number in shown else replace(step, rendering=Rendering.NONE)
        for number, step in enumerate(_steps(repaired, hidden=False))
    ]


def first_secret(repaired: RepairedNotebook) -> int:
    """The position of the first cell that has secrets, or else the end."""
    cells = repaired.cells
    return next((n for n, cell in enumerate(cells) if has_secrets(cell.origin)), len(cells))


def exposed_cells(repaired: RepairedNotebook, first: int) -> set[int]:
    """The positions, from `first` on, of the cells whose outputs the student sees."""
    cells = repaired.cells
    return {n for n in range(first, len(cells)) if not has_secrets(cells[n].origin)}


def has_secrets(origin: SourceCell | None) -> bool:
    """Whether running it shows the student's code something that the student was not given."""
    if origin and origin.check:
        return origin.check.probes.has_unseen
    return bool(origin and origin.role is Role.TEST and origin.hidden_lines)


def idle_showcases(repaired: RepairedNotebook) -> list[SubmittedCell]:
    """The cells that only put finished answers to use, unless the student uses their variables."""
    showcases = [cell for cell in repaired.cells if _is_showcase(cell.origin)]
    provided = frozenset().union(*(code.binds(cell.text) for cell in showcases))
    return [] if any(provided & code.reads(cell.work) for cell in repaired.cells) else showcases


def _is_showcase(origin: SourceCell | None) -> bool:
    if not (origin and origin.role is Role.LOCKED and origin.given.startswith("if check.ready(")):
        return False
    return len(code.statements(origin.given)) == 1


def _steps(repaired: RepairedNotebook, hidden: bool) -> list[Step]:
    idle = idle_showcases(repaired)
    return [Step() if cell in idle else _step(cell, hidden) for cell in repaired.cells]


def _step(cell: SubmittedCell, hidden: bool) -> Step:
    origin = cell.origin
    skipped = cell.skip or (origin and "skip-execution" in origin.metadata.get("tags", []))
    if not cell.is_code or skipped:
        return Step()
    if origin is None or not origin.is_locked:
        # Under `%%time` the whole cell would be one statement.
        return Step(re.sub(r"\A\s*%%time\b.*", "", cell.text), keep_going=True)
    if origin.holds_key:
        return Step(_SILENT_CHECKS, "staff")
    if origin.check:
        check = origin.check
        return Step("", "test", check.runnable if hidden else check.probes.without_unseen())
    text = (origin.full if hidden else origin.given).lstrip("\n")
    return Step(text, "test" if origin.role is Role.TEST else "staff")
