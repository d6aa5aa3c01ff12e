"""The notebooks that the site offers, each as one file that runs anywhere."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from classlib.handout.assignments import BuiltAssignment
from classlib.handout.one_file import assignment_files, lecture_file
from classlib.handout.zips import zip_bytes
from classlib.site.outline import Lecture, heading


@dataclass(frozen=True)
class OfferedNotebook:
    """A notebook of an assignment. `path` is the same in the course and on the site."""

    assignment: str
    title: str
    path: str


def assignment_downloads(assignments: Sequence[BuiltAssignment]) -> list[OfferedNotebook]:
    downloads = []
    for each in assignments:
        for path, notebook in each.notebooks().items():
            titles = (heading(cell, "#") for cell in notebook.cells)
            downloads.append(
                OfferedNotebook(each.name, next(filter(None, titles), each.name), path)
            )
    return downloads


def download_files(
    lectures: Sequence[Lecture], assignments: Sequence[BuiltAssignment]
) -> dict[str, bytes]:
    exercises = {
        path: content for each in assignments for path, content in assignment_files(each).items()
    }
    files = exercises | {f"lectures/{each.path.name}": lecture_file(each.path) for each in lectures}
    # For a site that is opened from disk: see static/downloads.js.
    files |= {
        f"{path}.js": f"saveNotebook({json.dumps(content.decode())});\n".encode()
        for path, content in files.items()
    }
    return files | ({"exercises.zip": zip_bytes(exercises)} if exercises else {})
