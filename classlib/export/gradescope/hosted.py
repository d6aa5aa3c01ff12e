"""What setup.sh and run_autograder call, in the folder that Gradescope names /autograder."""

import json
import os
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from classlib.assignment.course import Course
from classlib.assignment.load import load_assignment
from classlib.assignment.model import Assignment
from classlib.errors import CourseError
from classlib.execution.limits import MB
from classlib.execution.sandbox import can_confine
from classlib.export.gradescope.bundle import SETTINGS
from classlib.files import write_whole
from classlib.grading.events import Run
from classlib.grading.final_grade import Student, final_grade
from classlib.grading.reasons import Cause
from classlib.grading.results import Mark, StudentResult, Work
from classlib.grading.selftest import self_test, start_runner
from classlib.grading.submission import mark_submission
from classlib.reports import wording

NOBODY = 65534
_USUAL_CONTAINER, _FOR_THE_GRADER, _NO_LIMIT = 768 * MB, 384 * MB, 2**60
_CONTAINER_SIZE = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_IN_DOUBT = "NOT GRADED, so this 0 is not a mark. Ask your teaching staff to mark it by hand."


def results_json(result: StudentResult, manual: set[str], visibility: str) -> dict[str, Any]:
    """Gradescope's result. It shows at once only that the file was read: more would probe tests."""
    if not result.marks:
        cause = wording.for_student(result.holds)[0]
        return {
            "score": 0,
            "output": f"NOT GRADED, so this 0 is not a mark. {cause} Submit your notebook again.",
            "visibility": "visible",
        }
    marks = [mark for mark in result.marks if mark.question not in manual]
    later = " Your results are shown once grades are published." * (visibility != "visible")
    read = {
        "name": "Your notebook was read",
        "status": "passed",
        "output": f"It has been graded.{later}",
        "visibility": "visible",
    }
    doubts = [
        {"name": "NEEDS ATTENTION", "status": "failed", "output": note, "visibility": "hidden"}
        for note in wording.for_student(r for r in result.holds if r.cause is not Cause.UNMARKED)
    ]
    return {
        "score": sum(mark.points or 0 for mark in marks),
        "output": "\n".join(wording.repairs(result)),
        "visibility": visibility,
        "stdout_visibility": "hidden",
        "tests": [*doubts, read, *(_test(mark, visibility) for mark in marks)],
    }


def _test(mark: Mark, visibility: str) -> dict[str, Any]:
    said = f"{wording.result(mark)}. {wording.advice(mark)}".strip()
    return {
        "name": mark.question,
        "score": mark.points or 0,
        "max_score": mark.max_points,
        "status": "passed" if mark.kind == "right" and mark.points is not None else "failed",
        "output": _IN_DOUBT if mark.points is None else said,
        "visibility": visibility,
    }


def _within_container(course: Course, assignment: Assignment) -> Assignment:
    """Lower the limit of memory, so that a greedy cell is stopped before the container is."""
    size = _NO_LIMIT if "memory_mb" in course.config.GradingLimits else _USUAL_CONTAINER
    for file in _CONTAINER_SIZE:
        with suppress(OSError, ValueError):
            if (found := int(Path(file).read_bytes())) < _NO_LIMIT:
                size = found
    memory = min(assignment.limits.memory, max(size - _FOR_THE_GRADER, size // 4))
    return replace(assignment, limits=replace(assignment.limits, memory=memory))


def _separation(root: Path, assignment: Assignment) -> dict[str, Any]:
    """Keep students' code from the source and the result: by Landlock, or else as another user."""
    if can_confine():
        return {"confined": True}
    if os.geteuid() != 0:
        raise CourseError("This host has no Landlock, and only root can run code as another user.")
    (root / "results").mkdir(exist_ok=True)
    # The metadata has the results of the student's earlier submissions, hidden ones too.
    for path in (root / "results", *root.glob("*.json"), *(root / "source").rglob("*")):
        path.chmod(0o700)
    for shared in assignment.shared.paths:
        for path in shared.relative_to(root).parents[:-1]:
            (root / path).chmod(0o711)
        for path in (shared, *shared.rglob("*")):
            path.chmod(0o755)
    return {"confined": False, "user": NOBODY}


def main(job: str, root: Path) -> None:
    settings = json.loads((root / "source" / SETTINGS).read_bytes())
    course, name = Course.load(root / "source" / "course"), settings["assignment"]
    assignment = _within_container(course, load_assignment(course, name))
    with start_runner(course, assignment, **_separation(root, assignment)) as runner:
        if job == "self-test":
            self_test(assignment, runner)
            return
        outcome = mark_submission(root / "submission", assignment, runner).outcome
    run = Run(outcome, Work(), assignment.digest)
    result = final_grade(assignment, Student("", work=run.work), [run])
    answer = results_json(result, set(settings["manual"]), settings["visibility"])
    write_whole(root / "results" / "results.json", json.dumps(answer, indent=1))


if __name__ == "__main__":
    try:
        main(sys.argv[1], Path.cwd())
    except CourseError as error:
        # With no result, Gradescope shows a failed autograder and not a score of 0.
        sys.exit(str(error))
