"""A lecture notebook, read as sections of slides with their timings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from classlib.authoring import stamps
from classlib.authoring.projector import slide_type
from classlib.errors import CourseError
from classlib.workspace.copying import NOTE_LABEL

LECTURE_NAME = re.compile(r"\d\d_\w+\.ipynb")
TIMING = re.compile(r"\*\*Speaker note \((\d+(?:\.\d+)?) min\)\.\*\*")
FENCED_CODE = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Slide:
    """Each step is the cells that appear together."""

    steps: list[list[NotebookNode]] = field(default_factory=lambda: [[]])
    notes: list[NotebookNode] = field(default_factory=list)


@dataclass(frozen=True)
class Section:
    """The cells from one ``##`` heading to the next. The opening section has no title."""

    title: str
    reading: bool
    cells: list[NotebookNode]
    slides: list[Slide]

    @property
    def minutes(self) -> float:
        notes = (cell for cell in self.cells if slide_type(cell) == "notes")
        return sum(float(time) for note in notes for time in TIMING.findall(note.source))


@dataclass(frozen=True)
class Lecture:
    path: Path
    number: int
    title: str
    sections: list[Section]
    stale: bool

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def cells(self) -> Iterator[NotebookNode]:
        return (cell for section in self.sections for cell in section.cells)

    @property
    def minutes(self) -> float:
        """The time in class, without the sections left as reading."""
        return sum(section.minutes for section in self.sections if not section.reading)


def read_notebook(path: Path) -> NotebookNode:
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        nbformat.validate(notebook)
    except Exception as error:  # nbformat meets malformed files with errors of many kinds
        cause = str(error).partition("\n")[0][:120]
        raise CourseError(
            f"{path} is not a readable notebook ({cause}). Repair it, or restore an earlier copy."
        ) from error
    return notebook


def read_lecture(path: Path) -> Lecture:
    notebook = read_notebook(path)
    cells = [cell for cell in notebook.cells if cell.cell_type != "raw"]
    for cell in cells:
        cell.source = cell.source.removeprefix(NOTE_LABEL)
    title = heading(cells[0], "#") if cells else None
    if not title:
        raise CourseError(f"{path} has no title. Begin its first cell with a line '# Title'.")
    # Pages show the lecture's number apart from its title.
    title = re.sub(r"^\d+\. ", "", title)
    cells[0].source = re.sub(r"^# +\d+\. ", "# ", cells[0].source, count=1, flags=re.MULTILINE)
    code = [cell for cell in cells if cell.cell_type == "code"]
    if code and not any(cell.outputs for cell in code):
        raise CourseError(f"{path} has no saved outputs. Run `classlib build {path}` first.")
    stale = stamps.recorded(notebook, "outputs") not in ("", stamps.outputs_stamp(notebook))
    return Lecture(path, int(path.name[:2]), title, _sections(cells), stale)


def untimed_notes(lecture: Lecture) -> list[str]:
    """The opening words of each speaker note that the timetable cannot count."""
    notes = (cell.source for cell in lecture.cells if slide_type(cell) == "notes")
    return [note[:40] for note in notes if not TIMING.search(note)]


def _sections(cells: list[NotebookNode]) -> list[Section]:
    sections: list[Section] = []
    slide = None
    for cell in cells:
        kind = slide_type(cell)
        title = None if kind == "notes" else heading(cell, "##")
        if not sections:
            sections.append(Section("", False, [], []))
        elif title:
            reading = kind == "skip" or "reading" in cell.metadata.get("tags", [])
            sections.append(Section(title, reading, [], []))
        sections[-1].cells.append(cell)
        if kind == "skip":
            continue
        if kind == "slide" or slide is None:
            slide = Slide()
            sections[-1].slides.append(slide)
        elif kind == "fragment":
            slide.steps.append([])
        (slide.notes if kind == "notes" else slide.steps[-1]).append(cell)
    return sections


def heading(cell: NotebookNode, marks: str) -> str | None:
    if cell.cell_type != "markdown":
        return None
    found = re.search(rf"^{marks} +(.+)", FENCED_CODE.sub("", cell.source), re.MULTILINE)
    return found[1].strip() if found else None
