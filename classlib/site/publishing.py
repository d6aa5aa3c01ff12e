"""Read a course, say what is doubtful in it, and write its site."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from classlib.errors import CourseError
from classlib.handout.assignments import BuiltAssignment, read_assignments
from classlib.handout.links import unlink_held_back
from classlib.site.folder import write_site
from classlib.site.outline import GLOSSARY, LECTURE_NAME, Lecture, misread_notes, read_lecture
from classlib.site.pages import site_files
from classlib.site.timetable import MOST_MINUTES, timetable

SOURCES = ("lectures", "exercises", "solutions")


@dataclass(frozen=True)
class Published:
    lectures: list[Lecture]
    assignments: list[BuiltAssignment]
    warnings: list[str]


def publish(course: Path, site: Path) -> Published:
    """Write the site from the saved outputs in `course`. No lecture is run."""
    notebooks = sorted(course.glob("lectures/[!.]*.ipynb"))
    lectures = [read_lecture(path) for path in notebooks if LECTURE_NAME.fullmatch(path.name)]
    assignments = read_assignments(course)
    if not (lectures or assignments):
        raise CourseError(
            f"{course.resolve()} has no lectures, such as lectures/01_knn.ipynb, and nothing in "
            "exercises/. Run this in a course's root after `classlib build`, or in a folder made "
            "by `classlib init`."
        )
    _keep_apart(course.resolve(), site.resolve())
    glossary = next((read_lecture(path) for path in notebooks if path.name == GLOSSARY), None)
    for text in [*lectures, *filter(None, [glossary])]:
        unlink_held_back(list(text.cells), f"lectures/{text.path.name}", assignments)
    title = "Classification" if lectures else course.resolve().name
    warnings = list(_warnings(notebooks, lectures))
    write_site(site, site_files(title, lectures, glossary, assignments, warnings))
    return Published(lectures, assignments, warnings)


def _keep_apart(course: Path, site: Path) -> None:
    """Whoever uploads the site's folder must not upload the solutions with it."""
    inside_sources = any(site.is_relative_to(course / name) for name in SOURCES)
    if inside_sources or course.is_relative_to(site):
        raise CourseError(f"{site} holds the course's own files. Name another folder with --to.")


def _warnings(notebooks: list[Path], lectures: list[Lecture]) -> Iterator[str]:
    for path in notebooks:
        if not LECTURE_NAME.fullmatch(path.name) and path.name != GLOSSARY:
            yield f"{path}: left out, since a lecture's name is like 09_trees.ipynb."
    for lecture in lectures:
        if lecture.stale:
            yield f"{lecture.path}: its outputs may be older than its code. Run `classlib build`."
        yield from _saved_failures(lecture)
        for note in misread_notes(lecture):
            yield (
                f"{lecture.path}: the timetable cannot read the time in the note {note!r}. "
                "Write it as **Speaker note (10 min).**"
            )
    for number, meeting in enumerate(timetable(lectures), 1):
        if meeting.minutes > MOST_MINUTES:
            yield (
                f"Class {number} has one section of {meeting.minutes:g} minutes, and a class holds "
                f"{MOST_MINUTES}. Split it with a ## heading, or tag its heading cell `reading`."
            )


def _saved_failures(lecture: Lecture) -> Iterator[str]:
    """Name each error or warning that the pages would show, unless its cell is meant to raise."""
    for cell in lecture.cells:
        if "raises-exception" in cell.metadata.get("tags", []):
            continue
        for output in cell.get("outputs", []):
            if output.output_type == "error" or output.get("name") == "stderr":
                start = cell.source.strip().partition("\n")[0][:50]
                yield (
                    f"{lecture.path}: the cell that starts `{start}` shows a saved "
                    f"{output.get('ename', 'warning')}. Mend it, then run `classlib build`."
                )
