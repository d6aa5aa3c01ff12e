"""What setup.sh and run_autograder call, in the folder that Gradescope names /autograder."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from classlib.assignment.course import Course
from classlib.errors import CourseError
from classlib.execution.sandbox import can_confine
from classlib.files import write_whole
from classlib.grading.results import Mark, Status, StudentResult
from classlib.grading.single import check_solution, grade_folder
from classlib.lms.gradescope.bundle import SETTINGS
from classlib.reports.feedback import wording

NOBODY = 65534
_IN_DOUBT = "NOT GRADED, so this 0 is not a mark. Ask your teaching staff to mark it by hand."
# What a note tells staff to do on their own machine: a bracket or a sentence.
_FOR_STAFF = re.compile(
    r" \([^()]*overrides\.csv\)|(?<=\. )[^.]*(overrides\.csv|CourseDirectory).*"
)


def results_json(result: StudentResult, manual: set[str], visibility: str) -> dict[str, Any]:
    """Only whether the file could be read is shown at once. More would probe hidden tests."""
    if not result.marks:
        cause = _FOR_STAFF.sub("", result.notes[0]).strip()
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
        for note in result.notes[: result.status is Status.NEEDS_ATTENTION]
    ]
    return {
        "score": sum(mark.points or 0 for mark in marks),
        "output": "\n".join(result.repairs),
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


def _separation(root: Path) -> dict[str, Any]:
    """Keep students' code from the source and the result: by Landlock, or else as another user."""
    if can_confine():
        return {}
    if os.geteuid() != 0:
        raise CourseError("This host has no Landlock, and only root can run code as another user.")
    for private in ("source", "results"):
        (root / private).mkdir(exist_ok=True)
        (root / private).chmod(0o700)
    return {"confined": False, "user": NOBODY}


def main(job: str, root: Path) -> None:
    settings = json.loads((root / "source" / SETTINGS).read_bytes())
    course, name = Course.load(root / "source" / "course"), settings["assignment"]
    if job == "self-test":
        check_solution(course, name, **_separation(root))
        return
    result = grade_folder(course, name, root / "submission", **_separation(root))
    answer = results_json(result, set(settings["manual"]), settings["visibility"])
    write_whole(root / "results" / "results.json", json.dumps(answer, indent=1))


if __name__ == "__main__":
    try:
        main(sys.argv[1], Path.cwd())
    except CourseError as error:
        # With no result, Gradescope shows a failed autograder and not a score of 0.
        sys.exit(str(error))
