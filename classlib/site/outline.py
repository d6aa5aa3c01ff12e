"""A lecture notebook, read as sections of slides with their timings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode

from classlib.authoring import stamps
from classlib.authoring.projector import slide_type
from classlib.errors import CourseError
from classlib.host.sliders import SLIDER
from classlib.workspace.cells import FENCED_CODE
from classlib.workspace.notebooks import read_notebook
from classlib.workspace.notes import NOTE_START, stated_minutes

LECTURE_NAME = re.compile(r"\d\d_\w+\.ipynb")
GLOSSARY = "glossary.ipynb"
MINUTES_A_SLIDE, MINUTES_WITH_AN_ACTIVITY = 2, 3


@dataclass(frozen=True)
class Slide:
    """Each step is the cells that appear together. `stated` holds the times that notes give it."""

    steps: list[list[NotebookNode]] = field(default_factory=lambda: [[]])
    notes: list[NotebookNode] = field(default_factory=list)
    stated: list[float] = field(default_factory=list)

    @property
    def minutes(self) -> float:
        if self.stated:
            return sum(self.stated)
        active = any(_is_activity(cell) for step in self.steps for cell in step)
        return MINUTES_WITH_AN_ACTIVITY if active else MINUTES_A_SLIDE


@dataclass(frozen=True)
class Section:
    """The cells from one ``##`` heading to the next. The opening section has no title."""

    title: str
    tags: list[str]
    cells: list[NotebookNode] = field(default_factory=list)
    slides: list[Slide] = field(default_factory=list)

    @property
    def reading(self) -> bool:
        return "reading" in self.tags or not self.slides

    @cached_property
    def minutes(self) -> float:
        """The time in class."""
        return 0 if self.reading else sum(slide.minutes for slide in self.slides)


@dataclass(frozen=True)
class Lecture:
    """A numbered lecture, or the glossary, which has only a reading page."""

    path: Path
    title: str
    sections: list[Section]
    stale: bool

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def number(self) -> int | None:
        return int(self.name[:2]) if LECTURE_NAME.fullmatch(self.path.name) else None

    @property
    def cells(self) -> Iterator[NotebookNode]:
        return (cell for section in self.sections for cell in section.cells)

    @property
    def core_sections(self) -> list[Section]:
        """What the short timetable teaches: the sections tagged `core`, after the opening."""
        core = [section for section in self.sections if "core" in section.tags]
        return self.sections[:1] + core if core else []


def read_lecture(path: Path) -> Lecture:
    notebook = read_notebook(path)
    cells = [cell for cell in notebook.cells if cell.cell_type != "raw"]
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
    return Lecture(path, title, _sections(cells), stale)


def misread_notes(lecture: Lecture) -> list[str]:
    """The opening words of each speaker note whose time is not written as the timetable reads."""
    notes = (cell.source.lstrip() for cell in lecture.cells if slide_type(cell) == "notes")
    timed = (note for note in notes if note.startswith("**Speaker note ("))
    return [note[:40] for note in timed if not NOTE_START.match(note)]


def _is_activity(cell: NotebookNode) -> bool:
    """Whether the cell asks for a prediction or shows a slider."""
    outputs = cell.get("outputs", [])
    return "**Predict" in cell.source or any(SLIDER in out.get("data", {}) for out in outputs)


def _sections(cells: list[NotebookNode]) -> list[Section]:
    sections: list[Section] = []
    slide = None
    for cell in cells:
        kind = slide_type(cell)
        title = None if kind == "notes" else heading(cell, "##")
        if not sections:
            sections.append(Section("", []))
        elif title:
            sections.append(Section(title, cell.metadata.get("tags", [])))
        sections[-1].cells.append(cell)
        if kind == "slide" or slide is None:
            slide = Slide()
            sections[-1].slides.append(slide)
        elif kind == "fragment":
            slide.steps.append([])
        slide.stated.extend(stated_minutes(cell))
        if kind != "skip":
            (slide.notes if kind == "notes" else slide.steps[-1]).append(cell)
    return sections


def heading(cell: NotebookNode, marks: str) -> str | None:
    if cell.cell_type != "markdown":
        return None
    found = re.search(rf"^{marks} +(.+)", FENCED_CODE.sub("", cell.source), re.MULTILINE)
    return found[1].strip() if found else None
