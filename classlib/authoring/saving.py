"""Write a notebook that is someone's only source."""

from pathlib import Path

import nbformat

from classlib.errors import CourseError


def save(notebook: nbformat.NotebookNode, path: Path, read_as: bytes) -> None:
    """Replace `path` in one step, unless it was saved again since it held `read_as`."""
    if path.read_bytes() != read_as:
        raise CourseError(f"{path} was saved during the build, and is kept. Build again.")
    draft = path.with_name(f".{path.name}.draft")
    draft.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    draft.replace(path)
