"""Refuse a download that is not this assignment's work, before it replaces any."""

import json
import zipfile
from pathlib import Path

from classlib.assignment.course import Course
from classlib.errors import CourseError
from classlib.lms.model import Files

FEEDBACK_COMMENT = b"classlib feedback"
"""Our feedback zips use the download's own file names, so they carry this as their comment."""

SAMPLE = 20
_LARGEST_SAMPLE = 20 * 2**20
_TELLING_LENGTH = 25


def require_work(course: Course, name: str, source: Path, files: Files) -> None:
    if fault := _fault(course, name, source, files):
        raise CourseError(f"{source} {fault}. Nothing was changed. Download {name}'s submissions.")


def _fault(course: Course, name: str, source: Path, files: Files) -> str:
    if source.suffix.lower() == ".zip" and zipfile.is_zipfile(source):
        with zipfile.ZipFile(source) as archive:
            if archive.comment == FEEDBACK_COMMENT:
                return "is the feedback that `classlib export` wrote"
    notebooks = [path for origin, path in files.items() if ".ipynb" in origin.name.lower()]
    if not notebooks and not any(origin.suffix.lower() == ".zip" for origin in files):
        return "holds no notebook"
    spread = notebooks[:: max(1, len(notebooks) // SAMPLE)]
    sample = [lines for lines in map(_lines, spread) if lines]
    ours = _source_lines(course, name)
    others = {other: _source_lines(course, other) for other in course.assignments()}
    del others[name]
    for other in sorted(others, key=lambda o: -sum(len(lines & others[o]) for lines in sample)):
        theirs = others[other]
        # Assignments of one course share lines, so only those that tell two apart count.
        closer = [len(lines & theirs - ours) > len(lines & ours - theirs) for lines in sample]
        if 2 * sum(closer) > len(sample):
            return f"holds work on {other}, not {name}"
    if ours and 2 * sum(not lines & ours for lines in sample) > len(sample):
        return f"holds notebooks that have no line in common with {name}"
    return ""


def _source_lines(course: Course, name: str) -> set[str]:
    return set().union(*map(_lines, course.source(name).glob("*.ipynb")))


def _lines(notebook: Path) -> set[str]:
    """Its longer lines. A file that cannot be read has none: that is for the grader to report."""
    if notebook.stat().st_size > _LARGEST_SAMPLE:
        return set()
    try:
        cells = json.loads(notebook.read_bytes())["cells"]
        lines = (line.strip() for cell in cells for line in "".join(cell["source"]).splitlines())
        return {line for line in lines if len(line) >= _TELLING_LENGTH}
    except (ValueError, KeyError, TypeError, RecursionError):
        return set()
