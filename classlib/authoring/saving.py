"""Change a notebook that is someone's only source."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat

from classlib.errors import CourseError
from classlib.files import write_whole


@contextmanager
def editing(path: Path) -> Iterator[nbformat.NotebookNode]:
    """Replace the file in one step at the end, unless the block fails or the file was saved."""
    original = path.read_bytes()
    notebook = nbformat.reads(original, as_version=4)
    yield notebook
    if path.read_bytes() != original:
        raise CourseError(f"{path} was saved during the build, and is kept. Build again.")
    write_whole(path, nbformat.writes(notebook) + "\n")
