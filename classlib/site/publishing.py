"""Read a course, say what is doubtful in it, and write its site."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from classlib.errors import CourseError
from classlib.site.assignments import PublishedAssignment, read_assignments
from classlib.site.folder import write_site
from classlib.site.outline import LECTURE_NAME, Lecture, read_lecture, untimed_notes
from classlib.site.pages import site_files
from classlib.site.timetable import MINUTES_A_DAY, timetable

SOURCES = ("lectures", "exercises", "solutions")


@dataclass(frozen=True)
class Published:
    lectures: list[Lecture]
    assignments: list[PublishedAssignment]
    warnings: list[str]


def publish(course: Path, site: Path) -> Published:
    """Write the site from the saved outputs in `course`. No notebook is run."""
    notebooks = sorted(course.glob("lectures/[!.]*.ipynb"))
    lectures = [read_lecture(path) for path in notebooks if LECTURE_NAME.fullmatch(path.name)]
    if not lectures:
        raise CourseError(
            f"{course.resolve()} has no lectures, such as lectures/01_knn.ipynb. "
            "Run this in the repository, or in a folder made by `classlib init`."
        )
    _keep_apart(course.resolve(), site.resolve())
    assignments = read_assignments(course)
    warnings = list(_warnings(notebooks, lectures))
    write_site(site, site_files(lectures, assignments, warnings))
    return Published(lectures, assignments, warnings)


def _keep_apart(course: Path, site: Path) -> None:
    """Whoever uploads the site's folder must not upload the solutions with it."""
    inside_sources = any(site.is_relative_to(course / name) for name in SOURCES)
    if inside_sources or course.is_relative_to(site):
        raise CourseError(f"{site} holds the course's own files. Name another folder with --to.")


def _warnings(notebooks: list[Path], lectures: list[Lecture]) -> Iterator[str]:
    for path in notebooks:
        if not LECTURE_NAME.fullmatch(path.name):
            yield f"{path}: left out, since a lecture's name is like 09_trees.ipynb."
    for lecture in lectures:
        if lecture.stale:
            yield f"{lecture.path}: its outputs may be older than its code. Run `classlib build`."
        for note in untimed_notes(lecture):
            yield (
                f"{lecture.path}: the timetable does not count the note {note!r}. "
                "Begin it with **Speaker note (2 min).**"
            )
    for day in timetable(lectures):
        if day.minutes > MINUTES_A_DAY:
            yield (
                f"Day {day.number} takes {day.minutes:g} of {MINUTES_A_DAY} minutes. "
                "Tag a section's heading cell `reading` to leave that section out."
            )
