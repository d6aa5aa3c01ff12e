"""Copy the course into a student's folder, and never overwrite an edit."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from classlib.errors import CourseError
from classlib.workspace.notes import without_notes

START_PAGE = "start.ipynb"

# The hashes of each file as it was last handed out: what tells an edit from an older version.
_RECORD = ".classlib.json"


@dataclass
class Copied:
    """Paths within the student's folder."""

    new: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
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
    handed_out = _read_record(target / _RECORD)
    copied = Copied()
    for name in _course_files(course):
        content, file = for_students(course / name), target / name
        latest, before = _digests(content), handed_out.get(name, [])
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
            copied.new.append(name)
        elif latest[0] not in before and (present := _digests(file.read_bytes())) != latest:
            if present[-1] == latest[-1] or any(digest in before for digest in present):
                file.write_bytes(content)
                copied.updated.append(name)
            elif latest[-1] not in before:
                copied.beside[name] = _write_beside(file, content).relative_to(target).as_posix()
        handed_out[name] = latest
    (target / _RECORD).write_text(json.dumps(handed_out, indent=1), encoding="utf-8")
    return copied


def _course_files(course: Path) -> list[str]:
    found = [course / START_PAGE, *course.glob("lectures/**/*"), *course.glob("exercises/**/*")]
    names = sorted(path.relative_to(course).as_posix() for path in found if path.is_file())
    return [name for name in names if "/." not in name and "__pycache__" not in name]


def for_students(file: Path) -> bytes:
    """The file's content; for a lecture, without its speaker notes."""
    if file.suffix != ".ipynb" or file.parent.name != "lectures":
        return file.read_bytes()
    notebook = json.loads(file.read_bytes())
    notebook["cells"] = without_notes(notebook["cells"])
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def _read_record(file: Path) -> dict[str, list[str]]:
    """With no usable record, every file that differs counts as edited, which loses nothing."""
    try:
        record = dict(json.loads(file.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}
    # Version 0.1.0 recorded one hash for a file.
    return {name: found if isinstance(found, list) else [found] for name, found in record.items()}


def _write_beside(file: Path, content: bytes) -> Path:
    others = (file.with_stem(f"{file.stem}-v{version}") for version in count(2))
    other = next(path for path in others if not path.exists() or path.read_bytes() == content)
    other.write_bytes(content)
    return other


def _digests(content: bytes) -> list[str]:
    """Of the whole file; then of a notebook's text, which running or saving it leaves alone."""
    forms = [content]
    with suppress(ValueError, KeyError, TypeError):
        cells = json.loads(content)["cells"]
        typed = [(cell["cell_type"], "".join(cell["source"])) for cell in cells]
        forms.append(json.dumps([cell for cell in typed if cell[1].strip()]).encode())
    return [hashlib.sha256(form).hexdigest() for form in forms]
