"""Make Formgrader's Autograde button run `classlib grade`.

Left alone, it would run a student's code with the marker's permissions, and with no repairs.
"""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from nbgrader.apps.api import NbGraderAPI
from nbgrader.coursedir import CourseDirectory


def reroute_autograde() -> None:
    NbGraderAPI.autograde = _autograde
    if "?" in str(Path.cwd()):  # which would cut nbgrader's own URL short, and name another file
        CourseDirectory._db_url_default = lambda course: (
            f"sqlite:///{os.path.relpath(Path(course.root, 'gradebook.db'))}"
        )


def _autograde(api: NbGraderAPI, assignment_id: str, student_id: str) -> dict[str, Any]:
    command = ["classlib", "grade", f"--student={student_id}", "--", assignment_id]
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", *command], capture_output=True, encoding="utf-8"
    )
    return {"success": done.returncode == 0, "log": done.stdout, "error": done.stderr}
