"""What a student handed in, as a marker sees it."""

import zipfile
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from markupsafe import Markup

from classlib.assignment import code
from classlib.assignment.model import Role, SourceCell, SourceNotebook
from classlib.checks.show import with_code
from classlib.errors import CourseError
from classlib.grading.autograded import read_autograded
from classlib.grading.collect.finding import submitted_files
from classlib.grading.events import Run
from classlib.grading.records import Records
from classlib.marking.state import Json, twin_key
from classlib.pages.templates import environment
from classlib.reports import wording
from classlib.reports.cells_html import ShownCell, shown_cells, unshown_pictures
from classlib.reports.pictures import handed_in_pictures

_PARTS = environment(__package__, "static").get_template("cells.html")


def answer(records: Records, student: str, cell: str) -> Json:
    """One answer, with the basis on which it is marked."""
    run = _run(records, student)
    question = next((q for q in records.assignment.questions if q.cell == cell), None)
    if question is None:
        raise CourseError(f"The source has no question {cell!r}.")
    source, graded = records.assignment.graded[question.name]
    found, pictures = run.outcome.scores[question.name], _pictures(records, run)
    is_elsewhere = bool(found.remark and question.manual)
    cells = read_autograded(records.course.autograded(records.name, student), source.name)
    if not cells and source.name in run.outcome.files:
        raise CourseError(f"This work is being graded, or needs `classlib grade {records.name}`.")
    shown = shown_cells(source, cells if is_elsewhere else _about(source, graded, cells), pictures)
    if is_elsewhere or graded.is_task:
        shown = list(filter(_is_own, shown))
    said = (
        [wording.for_marker(replace(found.remark, question=question.name), records.name)]
        if found.remark
        else []
    )
    if found.remark and is_elsewhere:  # first the cell that may hold the answer
        line = found.remark.where.partition("\n")[0]
        shown.sort(key=lambda own: line not in own.text)
    if found.kind != "written" and not found.doubt:
        said.insert(0, f"The grader’s verdict: {found.mistake or found.kind}. {found.message}")
    is_prose = found.kind == "written" and not (graded.is_code or is_elsewhere)
    return {
        "html": _render(shown, pictures),
        "verdict": with_code(" ".join(said)),
        "words": len(found.answer.split()) if is_prose else 0,
        "basis": vars(run.basis(question)),
        "twin": twin_key(run, question.name),
    }


def notebooks(records: Records, student: str) -> Json:
    """All of a student's notebooks, as they were run."""
    run, folder = _run(records, student), records.course.autograded(records.name, student)
    pictures = _pictures(records, run)
    cells = [
        cell
        for source in records.assignment.sources
        for cell in shown_cells(source, read_autograded(folder, source.name), pictures)
    ]
    return {"html": _render(cells, pictures)}


def files(records: Records, student: str) -> dict[str, Path]:
    """A student's files as they handed them in, by name."""
    if student not in records.work:
        return {}
    found = submitted_files(records.course.submitted(records.name, student), records.assignment)
    return {name.as_posix(): path for name, path in found.items()}


def notebook_names(own: dict[str, Path]) -> list[str]:
    """The files that could be chosen for grading. A zip counts as a folder."""
    names = list(own)
    for name in (name for name in own if name.lower().endswith(".zip")):
        with suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(own[name]) as archive:
            names += [f"{name}/{member}" for member in archive.namelist()[:2000]]
    hidden = ("/.", "/__MACOSX")
    return [n for n in names if ".ipynb" in n.lower() and not any(h in n for h in hidden)]


def _run(records: Records, student: str) -> Run:
    run = records.run_of(student) if student in records.work else None
    if not run or run.outcome.problem:
        raise CourseError("This student has no work that has been graded.")
    return run


def _pictures(records: Records, run: Run) -> dict[str, str]:
    folder = records.course.submitted(records.name, run.student)
    return handed_in_pictures(folder, records.assignment, list(run.outcome.files.values()))


def _about(source: SourceNotebook, graded: SourceCell, cells: list[Json]) -> list[Json]:
    """The cells from a question's first answer to its test, or to the next cell of staff's."""
    ids = [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in cells]
    own = [
        ids.index(c.grade_id) for c in (*source.answers_for(graded), graded) if c.grade_id in ids
    ]
    if not own or graded.is_task:  # a task can be done anywhere
        return cells
    after = takewhile(lambda cell: cell.get("id", "").startswith("added-"), cells[max(own) + 1 :])
    return cells[min(own) : max(own) + 1] + list(after) * (graded.role is Role.ANSWER)


def _is_own(cell: ShownCell) -> bool:
    origin = cell.origin
    return bool(cell.text.strip()) and not (origin and code.lines(cell.text) == origin.lines)


def _render(cells: list[ShownCell], pictures: dict[str, str]) -> Markup:
    return Markup(_PARTS.render(cells=cells, pictures=unshown_pictures(pictures, cells)))
