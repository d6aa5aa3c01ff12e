"""All that a teaching fellow's week adds to grading: intake, the report and the export.

A simulated class hands in through Canvas. The export is timed as a whole command, start-up
included. It comes after the written answers are marked, so for the homework it renders every
feedback page and the report again.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import ROOT, Row, best_of, duration
from classlib.assignment.course import Course
from classlib.demo.classroom import DOWNLOAD, GRADEBOOK, mark_written, set_up, wrong_marks
from classlib.execution.sandbox import can_confine
from classlib.grading.records import Records, load_results
from classlib.intake.intake import take_in
from classlib.reports.class_report import write_report
from classlib.reports.update import grade_class

# The large class does an exercise, to keep the run short.
CLASSES = (("hw1", 100), ("ex03", 1000))
TARGET = 1 / 5


def rows() -> Iterator[Row]:
    for name, size in CLASSES:
        with tempfile.TemporaryDirectory() as folder:
            yield _week(Path(folder), name, size)


def _week(folder: Path, name: str, size: int) -> Row:
    room = set_up(Course.load(ROOT), name, folder, size)
    course = room.course
    intake = best_of(1, lambda: take_in(course, name, folder / DOWNLOAD, folder / GRADEBOOK))
    grading = best_of(1, lambda: grade_class(course, name, confined=can_confine()))
    records = Records(course, name)
    results = records.results()
    report = best_of(1, lambda: write_report(records, results))
    mark_written(room)
    command = [sys.executable, "-m", "classlib", "export", name, "--to", "canvas"]
    export = best_of(
        1, lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True)
    )
    if wrong := wrong_marks(room, load_results(course, name)):
        sys.exit("\n".join(wrong))
    share = (intake + report + export) / grading
    return Row(
        f"intake + report + export, {size:,} students of {name}",
        " + ".join(map(duration, (intake, report, export))),
        f"grading them: {duration(grading)}",
        f"{share:.0%} of grading",
        f"under {TARGET:.0%}",
        share < TARGET,
    )
