"""Start the runner for an assignment, and prove that the solution earns its marks in it."""

import tempfile
from pathlib import Path

from classlib.assignment import code
from classlib.assignment.course import Course
from classlib.assignment.model import Assignment, Role, SourceNotebook
from classlib.errors import CourseError
from classlib.execution.launch import Server
from classlib.execution.runner import Runner, Unrunnable
from classlib.execution.sandbox import require_confinement
from classlib.execution.steps import CellResult
from classlib.files import place_files
from classlib.grading.repair.pieces import SubmittedCell
from classlib.grading.repair.readings import RepairedNotebook
from classlib.grading.score.marks import score
from classlib.grading.score.script import script


def start_runner(
    course: Course,
    assignment: Assignment,
    confined: bool,
    user: int | None = None,
    server: Server | None = None,
) -> Runner:
    if confined:
        require_confinement()
    slots = [slot for t in assignment.templates for slot in t.slots if slot.is_code]
    # The server's path lacks the notebook's folder, so no module from there is loaded early.
    imports = [line for slot in slots if not slot.check for line in code.imports(slot.solution)]
    name = assignment.name
    folders = (course.submitted, course.autograded, course.feedback)
    return Runner(
        assignment.limits,
        confined=confined,
        imports=dict.fromkeys(imports),
        setups={slot.check.probes.setup for slot in slots if slot.check},
        data=assignment.data,
        private=[
            course.root,
            course.source(name).parent,
            *(folder(name, "*").parent.parent for folder in folders),
            Path(tempfile.gettempdir()),
        ],
        user=user,
        server=server,
    )


def self_test(assignment: Assignment, runner: Runner, alone: bool = True) -> None:
    """Raise a `CourseError` if the solution fails one of its own tests."""
    folder = runner.folder()
    place_files(assignment.data, folder)
    for template in assignment.templates:
        reading = _solved(template)
        try:
            ran = runner.run(script(reading), folder, alone=alone, keep=True)
        except Unrunnable as problem:
            raise _failure(assignment, template, "its tests", str(problem)) from problem
        scores = score(reading, ran, assignment.ignored_stderr)
        failed = [
            slot
            for slot, found in scores.items()
            if slot.role is Role.TEST
            and found.kind not in ("right", "partly right")
            and slot.points > 0
        ]
        if failed:
            first = scores[failed[0]]
            cause = first.remark or first.doubt or _first_error(ran) or first.message
            raise _failure(assignment, template, ", ".join(s.label for s in failed), cause)


def _solved(template: SourceNotebook) -> RepairedNotebook:
    pieces = [
        SubmittedCell(slot.solution, slot.kind, slot)
        if slot.role is Role.ANSWER
        else SubmittedCell.given(slot)
        for slot in template.slots
    ]
    answers = {slot: slot.solution for slot in template.slots if slot.role is Role.ANSWER}
    return RepairedNotebook(template, pieces, frozenset(pieces), answers, [])


def _first_error(ran: list[CellResult]) -> str:
    for number, cell in enumerate(ran, 1):
        if cell.stop:
            return f"Cell {number} {cell.stop}"
        if cell.failure:
            return f"Cell {number} raised {cell.failure.name}: {cell.failure.message}"
    return ""


def _failure(
    assignment: Assignment, template: SourceNotebook, tests: str, cause: str
) -> CourseError:
    has_keys = any(slot.check for slot in template.slots)
    rebuild = f"If it or its data have changed, run `classlib build {assignment.name}`. " * has_keys
    return CourseError(
        f"The solution in {assignment.name}/{template.name}.ipynb fails {tests} on this machine, "
        f"so no one was marked. {cause.rstrip('.: ')}.\n"
        f"{rebuild}Fix the source or install what it needs. If it needs the network or files "
        "outside its folder, it needs --unconfined. To grade regardless, pass --no-self-test."
    )
