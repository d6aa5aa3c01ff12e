"""Start the runner for an assignment, and prove that the solution earns its marks in it."""

import re
import tempfile
from pathlib import Path

from classlib.assignment import code
from classlib.assignment.course import Course
from classlib.assignment.model import Assignment, Role, SourceNotebook
from classlib.assignment.shared_data import SETTING, require_shareable
from classlib.errors import CourseError
from classlib.execution.launch import Server
from classlib.execution.runner import Runner, Unrunnable
from classlib.execution.sandbox import require_confinement
from classlib.execution.steps import CellResult
from classlib.files import place_files
from classlib.grading.repair.cells import SubmittedCell
from classlib.grading.repair.notebook import RepairedNotebook
from classlib.grading.score.marks import score
from classlib.grading.score.script import script

# A socket that is refused gives a PermissionError with no path.
_NETWORK = re.compile(r"raised (URLError|gaierror|\w*Connect\w*):|is unreachable|ion denied$")


def start_runner(
    course: Course,
    assignment: Assignment,
    confined: bool,
    user: int | None = None,
    server: Server | None = None,
) -> Runner:
    if confined:
        require_confinement()
    require_shareable(course, assignment.name, assignment.shared)
    origins = [origin for t in assignment.sources for origin in t.cells if origin.is_code]
    # The server's path lacks the notebook's folder, so no module from there is loaded early.
    imports = [
        line for origin in origins if not origin.check for line in code.imports(origin.solution)
    ]
    name = assignment.name
    folders = (course.submitted, course.autograded, course.feedback)
    return Runner(
        assignment.limits,
        confined=confined,
        imports=dict.fromkeys(imports),
        setups={origin.check.probes.setup for origin in origins if origin.check},
        data=assignment.data,
        private=[
            course.root,
            course.source(name).parent,
            *(folder(name, "*").parent.parent for folder in folders),
            Path(tempfile.gettempdir()),
        ],
        shared=assignment.shared,
        user=user,
        server=server,
    )


def self_test(assignment: Assignment, runner: Runner, alone: bool = True) -> None:
    """Raise a `CourseError` if the solution fails one of its own tests."""
    folder = runner.folder()
    place_files(assignment.data, folder)
    for source in assignment.sources:
        repaired = _solved(source)
        try:
            ran = runner.run(script(repaired), folder, alone=alone, keep=True)
        except Unrunnable as problem:
            raise _failure(assignment, source, "its tests", str(problem)) from problem
        scores = score(repaired, ran, assignment.ignored_stderr)
        failed = [
            origin
            for origin, found in scores.items()
            if origin.role is Role.TEST
            # Under a check, part of the points means that its key or its data have changed.
            and found.kind not in (("right",) if origin.check else ("right", "partly right"))
            and origin.points > 0
        ]
        if failed:
            first = scores[failed[0]]
            odd = first.remark or first.doubt
            cause = f"The test gave {odd.detail}" if odd else _first_error(ran) or first.message
            raise _failure(assignment, source, ", ".join(s.label for s in failed), cause)


def _solved(source: SourceNotebook) -> RepairedNotebook:
    cells = [
        SubmittedCell(origin.solution, origin.kind, origin)
        if origin.role is Role.ANSWER
        else SubmittedCell.given(origin)
        for origin in source.cells
    ]
    answers = {origin: origin.solution for origin in source.cells if origin.role is Role.ANSWER}
    return RepairedNotebook(source, cells, frozenset(cells), answers, [])


def _first_error(ran: list[CellResult]) -> str:
    for number, cell in enumerate(ran, 1):
        if cell.stop:
            return f"Cell {number} {cell.stop}"
        if cell.failure:
            return f"Cell {number} raised {cell.failure.name}: {cell.failure.message}"
    return ""


def _failure(assignment: Assignment, source: SourceNotebook, tests: str, cause: str) -> CourseError:
    has_keys = any(origin.check for origin in source.cells)
    rebuild = f"If it or its data have changed, run `classlib build {assignment.name}`. " * has_keys
    if _NETWORK.search(cause):
        advice = (
            "Confined code has no network, and has localhost only where the host allows "
            "namespaces. Save what it fetches as a file, or pass --unconfined."
        )
    else:
        advice = (
            "Fix the source or install what it needs. If it reads data outside its folder, name "
            f'that folder in nbgrader_config.py, as in {SETTING} = ["data"]. A relative path '
            f"starts from autograded/STUDENT/{assignment.name}/, as in nbgrader."
        )
    return CourseError(
        f"The solution in {assignment.name}/{source.name}.ipynb fails {tests} on this machine, "
        f"so no one was marked. {cause.rstrip('.: ')}.\n"
        f"{rebuild}{advice} To grade regardless, pass --no-self-test."
    )
