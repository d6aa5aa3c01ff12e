"""Copy the course into a student's folder, and bring that copy up to date with no edit lost."""

import glob
import hashlib
import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from classlib.errors import CourseError
from classlib.files import write_whole
from classlib.workspace.cells import fingerprint
from classlib.workspace.notes import without_notes

if TYPE_CHECKING:
    from classlib.workspace.updating import Update

START_PAGE = "start.ipynb"

# The hashes of each file as it was last handed out: what tells an edit from an older version.
# Under a notebook's name and _CELLS stand the fingerprints of its cells, which 0.2.0 did not keep.
_RECORD = ".classlib.json"
_CELLS = ":cells"


@dataclass
class Copied:
    """Paths within the student's folder. `beside` has the new version of an edited data file."""

    new: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    merged: dict[str, "Update"] = field(default_factory=dict)
    beside: dict[str, str] = field(default_factory=dict)


def course_folder() -> Path:
    """In a wheel the course is inside the package; in a clone it is beside it."""
    package = Path(__file__).resolve().parent.parent
    return package / "course" if (package / "course").is_dir() else package.parent


def enclosing_copy(folder: Path) -> Path | None:
    """The student's copy that `folder` is in, if it is in one."""
    return next((place for place in (folder, *folder.parents) if (place / _RECORD).is_file()), None)


def copy_course(target: Path, course: Path | None = None) -> Copied:
    course = course or course_folder()
    if target.resolve() == course.resolve():
        raise CourseError(f"{target} is the course itself. Name another folder, such as work.")
    record = _read_record(target / _RECORD)
    copied = Copied()
    for name in _course_files(course):
        _copy(name, course, target, record, copied)
    write_whole(target / _RECORD, json.dumps(record, indent=1))
    return copied


def for_students(file: Path) -> bytes:
    """The file's content; for a lecture, without its speaker notes."""
    if file.suffix != ".ipynb" or file.parent.name != "lectures":
        return file.read_bytes()
    notebook = json.loads(file.read_bytes())
    notebook["cells"] = without_notes(notebook["cells"])
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def _copy(
    name: str, course: Path, target: Path, record: dict[str, list[str]], copied: Copied
) -> None:
    content, file = for_students(course / name), target / name
    latest, before = _digests(content), record.get(name, [])
    present = file.read_bytes() if file.exists() else None
    is_notebook = file.suffix == ".ipynb"
    versions = _versions(file) if is_notebook and before and name + _CELLS not in record else []
    # Lab may have saved the old version over an update, if it had the notebook open.
    is_due = latest[0] not in before or _release(present) not in ("", _release(content))
    if present is None:
        write_whole(file, present := content)
        copied.new.append(name)
    if versions or (is_due and present != content):
        if not versions and {latest[-1], *before} & set(_digests(present)):
            write_whole(file, content)
            copied.updated.append(name)
        elif not is_notebook:
            copied.beside[name] = _write_beside(file, content).relative_to(target).as_posix()
        elif update := _update([file, *versions], content, record.get(name + _CELLS, []), target):
            copied.merged[name] = update
    if is_notebook and (latest != before or name + _CELLS not in record):
        record[name + _CELLS] = _fingerprints(content)
    record[name] = latest


def _update(files: list[Path], content: bytes, given: list[str], root: Path) -> "Update | None":
    import nbformat  # slow to import, and of no use to a copy that is up to date

    from classlib.workspace.updating import update_notebook

    return update_notebook(files, nbformat.reads(content, as_version=4), given, root)


def _course_files(course: Path) -> list[str]:
    found = [course / START_PAGE, *course.glob("lectures/**/*"), *course.glob("exercises/**/*")]
    names = sorted(path.relative_to(course).as_posix() for path in found if path.is_file())
    return [name for name in names if "/." not in name and "__pycache__" not in name]


def _read_record(file: Path) -> dict[str, list[str]]:
    """With no usable record, every file that differs counts as edited, which loses nothing."""
    try:
        record = dict(json.loads(file.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}
    return {name: found for name, found in record.items() if isinstance(found, list)}


def _versions(file: Path) -> list[Path]:
    """The newer versions that 0.2.0 put beside an edited notebook, such as hw1-v2.ipynb."""
    others = sorted(file.parent.glob(f"{glob.escape(file.stem)}-v*.ipynb"))
    return [path for path in others if re.fullmatch(r"-v\d+", path.stem.removeprefix(file.stem))]


def _write_beside(file: Path, content: bytes) -> Path:
    others = (file.with_stem(f"{file.stem}-v{version}") for version in count(2))
    other = next(path for path in others if not path.exists() or path.read_bytes() == content)
    other.write_bytes(content)
    return other


def _release(content: bytes | None) -> str:
    """Which build of an assignment this is."""
    with suppress(ValueError, KeyError, TypeError):
        return str(json.loads(content or "")["metadata"]["classlib"]["release"])
    return ""


def _fingerprints(content: bytes) -> list[str]:
    return [fingerprint(cell) for cell in json.loads(content)["cells"]]


def _digests(content: bytes) -> list[str]:
    """Of the whole file; then of a notebook's text, which running or saving it leaves alone."""
    forms = [content]
    with suppress(ValueError, KeyError, TypeError):
        cells = json.loads(content)["cells"]
        typed = [(cell["cell_type"], "".join(cell["source"])) for cell in cells]
        forms.append(json.dumps([cell for cell in typed if cell[1].strip()]).encode())
    return [hashlib.sha256(form).hexdigest() for form in forms]
