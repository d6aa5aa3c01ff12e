"""Write the autograder zip: two scripts, the assignment's source, and classlib itself."""

import re
import stat
import sys
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from traitlets.config.loader import LazyConfigValue

import classlib
from classlib.grading.course import CONFIG_FILE, Course
from classlib.grading.lms.download import files_under

SCRIPTS = ("setup.sh", "run_autograder")
# The settings that change what is run. Folders and late policies do not travel.
_SETTINGS = (
    *("ClearSolutions", "ClearHiddenTests", "ClearMarkScheme", "InstantiateTests"),
    *("Execute", "ExecutePreprocessor"),
)


def write_autograder(course: Course, name: str) -> Path:
    path = course.grades(name) / "gradescope.zip"
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}")
    package = Path(classlib.__file__).parent
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for script in SCRIPTS:
            entry = zipfile.ZipInfo(script)
            entry.create_system, entry.external_attr = 3, (stat.S_IFREG | 0o755) << 16
            # As text, so that a checkout with Windows line endings still gives a working script.
            archive.writestr(entry, Path(__file__).with_name(script).read_text(encoding="utf-8"))
        archive.writestr("python-version", "{}.{}\n".format(*sys.version_info))
        archive.writestr("requirements.txt", "".join(_requirements(course)))
        archive.writestr(f"course/{CONFIG_FILE}", "".join(_settings(course)))
        for inside, file in files_under(course.source(name)).items():
            archive.write(file, f"course/source/{name}/{inside}")
        if (autotests := course.root / "autotests.yml").exists():
            archive.write(autotests, "course/autotests.yml")
        for inside, file in files_under(package).items():
            if inside.parts[0] != "course":
                archive.write(file, f"classlib/{inside}")
    return draft.replace(path)


def _requirements(course: Course) -> Iterator[str]:
    """Pinned as installed here, so that both places give the same marks."""
    for requirement in metadata.requires("classlib") or ():
        if "extra" not in requirement:
            library = re.split(r"[^\w.-]", requirement)[0]
            yield (
                f"{library}=={metadata.version(library)}\n"
                if ";" not in requirement
                else f"{requirement}\n"
            )
    if (own := course.root / "requirements.txt").exists():
        yield own.read_text(encoding="utf-8-sig")


def _settings(course: Course) -> Iterator[str]:
    yield "c = get_config()\n"
    for section in _SETTINGS:
        for key, value in course.config.get(section, {}).items():
            if not isinstance(value, LazyConfigValue):
                yield f"c.{section}.{key} = {value!r}\n"
