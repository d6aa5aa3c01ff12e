"""Write the students' copy of an assignment, exactly as `nbgrader generate_assignment` does."""

import logging
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException

from classlib.authoring import stamps
from classlib.authoring.saving import editing
from classlib.errors import CourseError
from classlib.grading.course import Course


def release(root: Path, name: str) -> None:
    course = Course.load(root)
    source, target = root / "solutions" / name, root / "exercises" / name
    if (course.source(name).resolve(), course.release(name).resolve()) != (source, target):
        raise CourseError(
            'nbgrader_config.py must set CourseDirectory.source_directory = "solutions" and '
            'CourseDirectory.release_directory = "exercises".'
        )
    course.directory.assignment_id = name
    course.config.SaveCells.enabled = False
    log = logging.getLogger("classlib.release")
    log.setLevel(logging.ERROR)
    converter = GenerateAssignment(
        course.directory, config=course.config, log=log, force=True, no_database=True
    )
    try:
        converter.start()
    except NbGraderException:
        raise CourseError(f"nbgrader cannot release {source}, for the reason above.") from None
    stamp = stamps.release_stamp(source, target, root / "nbgrader_config.py")
    for path in [*source.glob("*.ipynb"), *target.glob("*.ipynb")]:
        with editing(path) as notebook:
            stamps.record(notebook, "release", stamp)
