"""All that a teaching fellow's week adds to grading: intake, the report and the export.

A simulated class hands in hw1 through Canvas. The export is timed as a whole command, start-up
included, after the written answers are marked, so it renders every student's feedback again.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import ROOT, Row, best_of, duration
from classlib.demo.classroom import DOWNLOAD, GRADEBOOK, mark_written, set_up, wrong_marks
from classlib.grading.batch import grade_class
from classlib.grading.course import Course
from classlib.grading.current import load_results
from classlib.grading.lms.intake import take_in
from classlib.grading.report import write_report
from classlib.grading.run.confine import can_confine

NAME = "hw1"
SIZES = (100, 1000)
TARGET = 1 / 5


def rows() -> Iterator[Row]:
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            yield _week(Path(folder), size)


def _week(folder: Path, size: int) -> Row:
    room = set_up(Course.load(ROOT), NAME, folder, size)
    course = room.course
    intake = best_of(1, lambda: take_in(course, NAME, folder / DOWNLOAD, folder / GRADEBOOK))
    grading = best_of(1, lambda: grade_class(course, NAME, confined=can_confine()))
    results = load_results(course, NAME)
    report = best_of(1, lambda: write_report(course, results))
    mark_written(room)
    command = [sys.executable, "-m", "classlib", "export", NAME, "--to", "canvas"]
    export = best_of(
        1, lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True)
    )
    if wrong := wrong_marks(room, load_results(course, NAME)):
        sys.exit("\n".join(wrong))
    share = (intake + report + export) / grading
    return Row(
        f"intake + report + export, {size:,} students",
        " + ".join(map(duration, (intake, report, export))),
        f"grading them: {duration(grading)}",
        f"{share:.0%} of grading",
        f"under {TARGET:.0%}",
        share < TARGET,
    )
