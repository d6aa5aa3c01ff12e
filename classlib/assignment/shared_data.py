"""Read ``c.GradingLimits.readable``, and refuse a value that would show students too much."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from traitlets.config.loader import LazyConfigValue

from classlib.assignment.course import Course
from classlib.checks.private import FOLDER
from classlib.errors import CourseError
from classlib.execution.shared_data import SharedData
from classlib.files import regular_files

SETTING = "c.GradingLimits.readable"


def shared_data(course: Course, name: str) -> SharedData:
    value = course.config.GradingLimits.get("readable", [])
    if isinstance(value, LazyConfigValue):
        value = value.get_value([])
    entries = value if isinstance(value, list | tuple | set) else [value]
    if not all(isinstance(entry, str | os.PathLike) for entry in entries):
        raise CourseError(f'{SETTING} is {value!r}. Give a list of folders, such as ["data"].')
    if not entries:
        return SharedData()
    paths = {Path(os.path.normpath(course.root / Path(entry).expanduser())) for entry in entries}
    return SharedData(tuple(sorted(paths)), course.autograded(name, "student"))


def require_shareable(course: Course, name: str, shared: SharedData) -> None:
    """Raise a `CourseError` unless each path exists, and is apart from all that is secret."""
    secrets = [(path.resolve(), what) for path, what in _secrets(course, name)] * bool(shared.paths)
    for path in shared.resolved():
        if not path.exists():
            raise CourseError(
                f"{SETTING} names {path}, which does not exist. Give each folder in full, or "
                "from the course's root."
            )
        for secret, what in secrets:
            if secret.is_relative_to(path) or path.is_relative_to(secret):
                raise CourseError(
                    f"{SETTING} names {path}, which would let students' code read {what} "
                    f"({secret}). Move the data to a folder of its own, and name that."
                )


def _secrets(course: Course, name: str) -> Iterator[tuple[Path, str]]:
    for assignment in course.assignments():
        source = course.source(assignment)
        yield source, "the solutions"
        # Any of these may be a link to somewhere else.
        yield from ((path, "the solutions") for path in source.glob("*.ipynb"))
        private = regular_files(source / FOLDER, links=True).values()
        yield from ((path, "private data") for path in private)
    yield from ((path, "the sources") for path in course.shared_sources().values())
    yield course.root / ".git", "the solutions"
    for folder in (course.submitted, course.autograded, course.feedback):
        yield folder(name, "*").parent.parent, "other students' work"
        yield from ((folder(name, it), "other students' work") for it in course.students(name))
    if exchange := course.config.Exchange.get("root"):
        yield course.root / exchange / course.directory.course_id, "other students' work"
    yield Path(tempfile.gettempdir(), "classlib-*"), "other students' work"
    yield course.grades(name).parent, "the marks"
    yield course.root / course.directory.db_url.removeprefix("sqlite:///"), "the marks"
