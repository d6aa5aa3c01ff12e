"""Make Formgrader's Autograde button run `classlib grade`.

Left alone, it would run a student's code with the marker's permissions, and with no repairs.
"""

import subprocess
import sys
from typing import Any

from nbgrader.apps.api import NbGraderAPI


def reroute_autograde() -> None:
    NbGraderAPI.autograde = _autograde


def _autograde(api: NbGraderAPI, assignment_id: str, student_id: str) -> dict[str, Any]:
    command = ["classlib", "grade", f"--student={student_id}", "--", assignment_id]
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", *command], capture_output=True, encoding="utf-8"
    )
    return {"success": done.returncode == 0, "log": done.stdout, "error": done.stderr}
