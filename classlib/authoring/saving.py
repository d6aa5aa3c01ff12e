"""Change a notebook that is someone's only source."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat

from classlib.errors import CourseError


@contextmanager
def editing(path: Path) -> Iterator[nbformat.NotebookNode]:
    """Replace the file in one step at the end, unless the block fails or the file was saved."""
    original = path.read_bytes()
    notebook = nbformat.reads(original, as_version=4)
    yield notebook
    if path.read_bytes() != original:
        raise CourseError(f"{path} was saved during the build, and is kept. Build again.")
    draft = path.with_name(f".{path.name}.draft")
    draft.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    draft.replace(path)
