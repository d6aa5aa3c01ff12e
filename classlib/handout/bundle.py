"""The zip that students get: a wheel with the course in it, and how to install that."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode

from classlib.errors import CourseError
from classlib.files import regular_files
from classlib.handout.assignments import BuiltAssignment
from classlib.handout.links import unlink_held_back
from classlib.handout.wheel import course_wheel
from classlib.handout.zips import zip_bytes
from classlib.workspace.copying import START_PAGE, course_folder
from classlib.workspace.notebooks import notebook_bytes, read_notebook
from classlib.workspace.notes import without_notes

NAME = "classlib-handout"

# classlib's own files that go with any course. pyproject.toml puts them in its wheel too.
_SUPPORT = ("nbgrader_config.py", "environment.yml", "docs/students.md", "docs/api.md")
_INSTRUCTIONS = """\
Unzip this folder, open a terminal in it, and install once (this needs the internet).

With Python 3.11 or later, on macOS or Linux:

    python3 -m venv .venv
    source .venv/bin/activate
    pip install ./{wheel}

Or with conda, on any system, Windows included:

    conda env create -f environment.yml
    conda activate classlib

Then, each time you work, run the `activate` line above and:

    classlib lab

JupyterLab opens on your own copy of the course, in the folder work/. No update loses your
edits there. Before you hand in a notebook, save it and run:

    classlib check work/{example}

If you have installed an earlier handout, stay in its folder, where your work is. Copy this
handout's .whl file there, run the `activate` line, and then:

    pip install ./{wheel}
    classlib lab

Your answers are carried into the new versions, and the old files are kept in work/backups/.

students.md explains the checks, and api.md the plots and sliders.
"""


def course_zip(root: Path, assignments: Sequence[BuiltAssignment]) -> bytes:
    """All but the solutions, the speaker notes and the assignments that are not released yet."""
    support = {name: (course_folder() / name).read_bytes() for name in _SUPPORT}
    course = _students_files(root, assignments)
    wheel_name, wheel = course_wheel(course | support)
    exercises = (n for n in course if n.startswith("exercises/") and n.endswith(".ipynb"))
    example = next(exercises, "exercises/NAME/NAME.ipynb")
    files = {
        wheel_name: wheel,
        "README.txt": _INSTRUCTIONS.format(wheel=wheel_name, example=example).encode(),
        "environment.yml": support["environment.yml"].replace(b"-e .", f"./{wheel_name}".encode()),
        "students.md": support["docs/students.md"],
        "api.md": support["docs/api.md"],
    }
    return zip_bytes({f"{NAME}/{name}": content for name, content in files.items()})


def _students_files(root: Path, assignments: Sequence[BuiltAssignment]) -> dict[str, bytes]:
    notebooks, files = {}, {}
    for relative, file in regular_files(root / "lectures", (".*", "__pycache__")).items():
        path = f"lectures/{relative.as_posix()}"
        if file.suffix == ".ipynb":
            notebooks[path] = lecture = read_notebook(file)
            lecture.cells = without_notes(lecture.cells)
        else:
            files[path] = file.read_bytes()
    if not (notebooks or assignments):
        raise CourseError(f"{root} has no lectures or assignments. Run this in a course's root.")
    for each in assignments:
        if not each.held_until:
            notebooks |= each.notebooks()
            data = each.data.values()
            files |= {file.relative_to(root).as_posix(): file.read_bytes() for file in data}
    start = root / START_PAGE
    notebooks[START_PAGE] = read_notebook(start) if start.is_file() else _list_of(list(notebooks))
    for path, notebook in notebooks.items():
        unlink_held_back(notebook.cells, path, assignments)
    return files | {path: notebook_bytes(notebook) for path, notebook in notebooks.items()}


def _list_of(paths: Sequence[str]) -> NotebookNode:
    """A start page for a course that has none."""
    links = "\n".join(f"- [{Path(path).stem}]({quote(path)})" for path in paths)
    cell = nbformat.v4.new_markdown_cell(f"# Your notebooks\n\n{links}", id="notebooks")
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})
