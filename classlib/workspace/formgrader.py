"""Make Formgrader's buttons run classlib's commands, and fail in words.

Left alone, Autograde would run a student's code with the marker's permissions and no repairs,
Generate Feedback would show a half-marked total as final, and Generate would release stale keys.
"""

import os
import re
import subprocess
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from nbgrader.apps.api import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from classlib.files.sheets import read_sheet

Reply = dict[str, Any]

_STOCK = dict(vars(NbGraderAPI))
_FRAMES = re.compile(r"(?m)Traceback \(most recent call last\):\n(^\s+.*\n)*([\w.]+: )?")


def reroute_buttons() -> None:
    ours = (autograde, generate_assignment, generate_feedback, release_feedback)
    stock = (_STOCK[name] for name in ("release_assignment", "unrelease", "collect"))
    buttons: list[Any] = [*ours, *stock]
    for button in buttons:
        setattr(NbGraderAPI, button.__name__, _in_words(button))
    if "?" in str(Path.cwd()):  # which would cut nbgrader's own URL short, and name another file
        CourseDirectory._db_url_default = lambda course: (
            f"sqlite:///{os.path.relpath(Path(course.root, 'gradebook.db'))}"
        )


def autograde(api: NbGraderAPI, assignment_id: str, student_id: str) -> Reply:
    reply = _classlib("grade", f"--student={student_id}", "--", assignment_id)
    return _unless_held(reply, api, assignment_id, student_id)


def generate_assignment(api: NbGraderAPI, assignment_id: str) -> Reply:
    folder = _folder(api, api.coursedir.source_directory, ".", assignment_id)
    if any(b"from classlib.checks import" in path.read_bytes() for path in folder.glob("*.ipynb")):
        return _classlib("build", "--", assignment_id)
    return _STOCK["generate_assignment"](api, assignment_id)


def generate_feedback(api: NbGraderAPI, assignment_id: str, student_id: str | None = None) -> Reply:
    reply = _classlib("mark", "--update", "--", assignment_id)
    return _unless_held(reply, api, assignment_id, student_id)


def release_feedback(api: NbGraderAPI, assignment_id: str, student_id: str | None = None) -> Reply:
    """Bring the pages up to date, and release those whose work came through nbgrader's exchange."""
    if not (reply := generate_feedback(api, assignment_id, student_id))["success"]:
        return reply
    students = [student_id] if student_id else sorted(api.get_submitted_students(assignment_id))
    lines, elsewhere, success = [], [], True
    for student in students:
        folder = _folder(api, api.coursedir.feedback_directory, student, assignment_id)
        if not folder.exists():
            lines.append(f"{student} needs attention, and has no feedback yet.")
        elif not (folder / "submission_secret.txt").exists():
            elsewhere.append(student)
        else:
            released = _STOCK["release_feedback"](api, assignment_id, student)
            lines.append(f"{student}: {released.get('error', 'released.')}")
            success &= released["success"]
    if elsewhere:
        lines.append(
            f"Not released, since the work did not come through nbgrader's exchange: "
            f"{len(elsewhere)} of {len(students)}. Return it through your LMS, with "
            f"`classlib export {assignment_id}`."
        )
    return {"success": success and not elsewhere, "log": "\n".join(lines)}


def _in_words(button: Callable[..., Reply]) -> Callable[..., Reply]:
    """Formgrader heads any error with the word Traceback, so its cause goes in the log."""

    @wraps(button)
    def press(*arguments: Any) -> Reply:
        reply = button(*arguments)
        text = f"{reply.get('log', '')}\n{reply.get('error', '')}"
        return {"success": reply["success"], "log": _FRAMES.sub("", text).strip()}

    return press


def _unless_held(reply: Reply, api: NbGraderAPI, name: str, student: str | None) -> Reply:
    """A command that ran to its end is no success for a student whom it could not mark."""
    path = Path(api.coursedir.root, "grades", name, "grades.csv")
    if not (student and reply["success"] and (sheet := read_sheet(path, lambda top: True))):
        return reply
    for row in sheet.rows:
        id_, status, notes = (sheet.cell(row, title) for title in ("student_id", "status", "notes"))
        if (id_, status) == (student, "needs_attention"):
            return {"success": False, "log": f"{student} needs attention. {notes}"}
    return reply


def _classlib(*words: str) -> Reply:
    command = [sys.executable, "-X", "utf8", "-m", "classlib", *words]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    failure = done.stderr.partition("classlib: ")[2] or done.stderr
    return {"success": not done.returncode, "log": done.stdout + failure * bool(done.returncode)}


def _folder(api: NbGraderAPI, step: str, student: str, name: str) -> Path:
    return Path(api.coursedir.format_path(step, student, name))
