"""Hashes of what each built thing was made from. A thing is stale when its hash has changed.

They are kept in the notebook's metadata. Nothing slow is imported here, so a build with nothing
to do answers at once.
"""

import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from classlib.assignment.course import Course
from classlib.assignment.shared_data import shared_data
from classlib.errors import CourseError
from classlib.files import PACKAGE, digest_file, regular_files

Notebook = dict[str, Any]

_LECTURES_USE = ("datasets", "explore", "plots", *sorted(p.name for p in PACKAGE.glob("[!_]*.py")))
_MAKE_KEYS = (
    "arguments",
    "keys",
    "mutants",
    "mutation",
    "run_variants",
    "session",
    "validate_keys",
    "working",
)
_KEYS_USE = ("datasets", "checks", *(f"authoring/{name}.py" for name in _MAKE_KEYS))


def read(path: Path) -> Notebook:
    try:
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{path} is not a notebook ({error}). Restore it from git.") from None
    return notebook


def recorded(notebook: Notebook, what: str) -> str:
    return str(notebook["metadata"].get("classlib", {}).get(what, ""))


def record(notebook: Notebook, what: str, stamp: str) -> None:
    notebook["metadata"].setdefault("classlib", {})[what] = stamp


def outputs_stamp(lecture: Notebook) -> str:
    """Clearing the outputs makes a lecture stale; running it again in Lab does not."""
    cells = [
        (cell["source"], cell["metadata"].get("alt"), len(cell["outputs"]) > 0)
        for cell in _code_cells(lecture)
    ]
    return _digest([cells, _package_digest(_LECTURES_USE)])


def keys_stamp(assignment: Notebook, folder: Path) -> str:
    cells = [(cell["source"], cell["metadata"].get("nbgrader")) for cell in _code_cells(assignment)]
    data = _files_digest(folder, (f for f in files_in(folder) if f.suffix != ".ipynb"))
    shared = shared_data(Course.load(folder.parent.parent), folder.name).files().values()
    return _digest([cells, data, _package_digest(_KEYS_USE), *map(_shared_content, shared)])


def release_stamp(source: Path, release: Path, config: Path) -> str:
    """Covers both folders, so that an edit made to the students' copy is noticed too."""
    folders = [_files_digest(folder, files_in(folder)) for folder in (source, release)]
    return _digest([folders, config.read_text(encoding="utf-8")])


def files_in(folder: Path) -> list[Path]:
    return list(regular_files(folder, (".*", "__pycache__"), links=True).values())


def _code_cells(notebook: Notebook) -> list[dict[str, Any]]:
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


@cache
def _package_digest(parts: tuple[str, ...]) -> str:
    paths = [PACKAGE / part for part in parts]
    files = [file for path in paths for file in ([path] if path.is_file() else files_in(path))]
    return _files_digest(PACKAGE, files)


def _files_digest(folder: Path, files: Iterable[Path]) -> str:
    return _digest([(file.relative_to(folder).as_posix(), _content(file)) for file in files])


def _shared_content(file: Path) -> str:
    return _remembered_content(file, file.stat().st_mtime_ns)


@cache
def _remembered_content(file: Path, changed: int) -> str:
    """A large file is read once, however many assignments share it."""
    return file.name + digest_file(file).hex()


def _content(file: Path) -> object:
    if file.suffix != ".ipynb":
        return hashlib.sha256(file.read_bytes()).hexdigest()
    notebook = read(file)
    record(notebook, "release", "")  # the hash cannot cover itself
    cells = [(cell["cell_type"], cell["source"], cell["metadata"]) for cell in notebook["cells"]]
    return [cells, notebook["metadata"]]


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]
