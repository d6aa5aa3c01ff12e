"""Write the autograder zip: two scripts, the assignment's source, and classlib itself."""

import json
import re
import stat
import sys
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from traitlets.config.loader import LazyConfigValue

from classlib.assignment.course import CONFIG_FILE, Course
from classlib.assignment.load import load_assignment
from classlib.assignment.model import Assignment
from classlib.assignment.shared_data import SETTING, require_shareable
from classlib.errors import CourseError
from classlib.files import package_files, regular_files, replacing

SCRIPTS = ("setup.sh", "run_autograder")
SETTINGS = "settings.json"
# The settings that change what is run. Folders and late policies do not travel.
_SECTIONS = (
    *("ClearSolutions", "ClearHiddenTests", "ClearMarkScheme", "InstantiateTests"),
    *("IncludeHeaderFooter", "Autograde", "Execute", "ExecutePreprocessor", "IgnorePattern"),
    "GradingLimits",
)


def write_autograder(course: Course, name: str) -> tuple[Path, float]:
    """Write the zip, and return it with the points that it can give."""
    assignment = load_assignment(course, name)
    require_shareable(course, name, assignment.shared)
    settings = {
        "assignment": name,
        "manual": [question.name for question in assignment.questions if question.manual],
        "visibility": "visible" if _has_no_secret(assignment) else "after_published",
    }
    texts = {
        SETTINGS: json.dumps(settings),
        "python-version": "{}.{}\n".format(*sys.version_info),
        "requirements.txt": "\n".join(_requirements(course)) + "\n",
        f"course/{CONFIG_FILE}": "\n".join(_config(course, assignment)) + "\n",
    }
    path = course.grades(name) / "gradescope.zip"
    with (
        replacing(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for script in SCRIPTS:
            entry = zipfile.ZipInfo(script)
            entry.create_system, entry.external_attr = 3, (stat.S_IFREG | 0o755) << 16
            # As text, so that a checkout with Windows line endings still gives a working script.
            archive.writestr(entry, Path(__file__).with_name(script).read_text(encoding="utf-8"))
        for inside, text in texts.items():
            archive.writestr(inside, text)
        for inside, file in _files(course, assignment):
            archive.write(file, inside)
    return path, sum(q.max_points for q in assignment.questions if not q.manual)


def _has_no_secret(assignment: Assignment) -> bool:
    """Whether students can already run every test in full."""
    return all(
        not origin.check.probes.has_unseen if origin.check else origin.full == origin.given
        for question in assignment.questions
        if not question.manual
        for _, origin in [assignment.graded[question.name]]
    )


def _files(course: Course, assignment: Assignment) -> Iterator[tuple[str, Path]]:
    name = assignment.name
    files = regular_files(course.source(name), assignment.ignore, links=True) | assignment.private
    for inside, file in files.items():
        yield f"course/source/{name}/{inside.as_posix()}", file
    for shared, file in course.shared_sources().items():
        yield f"course/{shared.as_posix()}", file
    for file in assignment.shared.files():
        yield f"course/{_from_root(course, file)}", file
    for inside, file in package_files().items():
        yield f"classlib/{inside.as_posix()}", file


def _from_root(course: Course, shared: Path) -> str:
    if not shared.is_relative_to(course.root):
        raise CourseError(
            f"{SETTING} names {shared}, which Gradescope will not have. Put the data, or a link to "
            "it, in the course's folder, and read it by a relative path."
        )
    return shared.relative_to(course.root).as_posix()


def _requirements(course: Course) -> Iterator[str]:
    """The libraries, pinned as installed here so that both places give the same marks."""
    for requirement in metadata.requires("classlib") or ():
        library = re.split(r"[^\w.-]", requirement)[0]
        if ";" not in requirement:
            yield f"{library}=={metadata.version(library)}"
        elif "extra ==" not in requirement:
            yield requirement
    if (own := course.root / "requirements.txt").exists():
        yield own.read_text(encoding="utf-8-sig")


def _config(course: Course, assignment: Assignment) -> Iterator[str]:
    yield "c = get_config()"
    yield f"c.CourseDirectory.max_dir_size = {course.directory.max_dir_size}"
    for section in _SECTIONS:
        for key, value in course.config.get(section, {}).items():
            if key != "readable" and not isinstance(value, LazyConfigValue):
                yield f"c.{section}.{key} = {value!r}"
    yield f"{SETTING} = {[_from_root(course, path) for path in assignment.shared.paths]}"
