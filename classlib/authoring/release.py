"""Write the students' copy of an assignment, exactly as `nbgrader generate_assignment` does."""

import logging
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException

from classlib.assignment.course import Course
from classlib.assignment.stages import stages
from classlib.authoring import stamps
from classlib.authoring.saving import editing
from classlib.authoring.unreferenced_files import unreferenced_files
from classlib.errors import CourseError, refuse


def release(root: Path, name: str) -> None:
    course = Course.load(root)
    source, target = root / "solutions" / name, root / "exercises" / name
    if (course.source(name).resolve(), course.release(name).resolve()) != (source, target):
        raise CourseError(
            'nbgrader_config.py must set CourseDirectory.source_directory = "solutions" and '
            'CourseDirectory.release_directory = "exercises".'
        )
    refuse(
        f"Students would get these files of solutions/{name}, which their notebook never names. "
        "Move each into its folder private/, or name it in the notebook if it is for them.",
        (file.as_posix() for file in unreferenced_files(course, name)),
    )
    course.directory.assignment_id = name
    course.config.SaveCells.enabled = False
    log = logging.Logger(__name__, logging.CRITICAL + 1)
    converter = GenerateAssignment(
        course.directory, config=course.config, log=log, force=True, no_database=True
    )
    try:
        converter.start()
    except NbGraderException:
        for path in source.glob("*.ipynb"):
            stages(course, path)  # the same steps, with the cause in one line
        raise CourseError(
            f"Run `nbgrader generate_assignment {name}` to see why it fails."
        ) from None
    stamp = stamps.release_stamp(source, target, root / "nbgrader_config.py")
    for path in [*source.glob("*.ipynb"), *target.glob("*.ipynb")]:
        with editing(path) as notebook:
            stamps.record(notebook, "release", stamp)
