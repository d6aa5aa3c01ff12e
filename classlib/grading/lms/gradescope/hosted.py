"""What setup.sh and run_autograder call, in the folder that Gradescope names /autograder."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from classlib.errors import CourseError
from classlib.grading.course import Course
from classlib.grading.feedback import wording
from classlib.grading.files import write_whole
from classlib.grading.results import Mark, Status, StudentResult
from classlib.grading.run.confine import can_confine
from classlib.grading.single import check_solution, grade_folder

NOBODY = 65534
SETTINGS = "settings.json"


def results_json(result: StudentResult, manual: set[str], visibility: str) -> dict[str, Any]:
    """Only whether the file could be graded is shown at once. More would probe hidden tests."""
    if result.status is Status.NEEDS_ATTENTION:
        return {
            "score": 0,
            "output": f"NOT GRADED, so the 0 is not a mark. {_cause(result)} "
            "Put that right and submit again, or ask your teaching staff.",
            "visibility": "visible",
            "extra_data": {"status": result.status.value, "notes": result.notes},
        }
    marks = [mark for mark in result.marks if mark.question not in manual]
    later = " Your results are shown once grades are published." * (visibility != "visible")
    read = {
        "name": "Your notebook was read",
        "status": "passed",
        "output": f"It has been graded.{later}",
        "visibility": "visible",
    }
    return {
        "score": sum(mark.points or 0 for mark in marks),
        "output": "\n".join(result.repairs),
        "visibility": visibility,
        "stdout_visibility": "hidden",
        "tests": [read, *(_test(mark, visibility) for mark in marks)],
    }


def _test(mark: Mark, visibility: str) -> dict[str, Any]:
    return {
        "name": mark.question,
        "score": mark.points,
        "max_score": mark.max_points,
        "status": "passed" if mark.kind == "right" else "failed",
        "output": f"{wording.result(mark)}. {wording.advice(mark)}".strip(),
        "visibility": visibility,
    }


def _cause(result: StudentResult) -> str:
    return result.notes[0]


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
