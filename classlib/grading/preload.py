"""Have an assignment's libraries imported on one core while nbgrader is imported on another."""

import json
from contextlib import suppress
from pathlib import Path

from classlib.assignment import code
from classlib.assignment.course import Course
from classlib.execution.launch import Server


def preload(course: Course, name: str) -> Server:
    """Start a server on the source's imports. The runner imports whatever this look misses."""
    folders = course.config.CourseDirectory
    source = Path(folders.root, folders.get("source_directory", "source"), name)
    imports: list[str] = []
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        for path in sorted(source.glob("*.ipynb")):
            for cell in json.loads(path.read_bytes())["cells"]:
                is_test = cell["metadata"].get("nbgrader", {}).get("grade")
                if cell["cell_type"] == "code" and not is_test:
                    imports += code.imports("".join(cell["source"]))
    return Server(dict.fromkeys(imports))
