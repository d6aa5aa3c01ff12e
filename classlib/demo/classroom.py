"""A course folder with a simulated class's work in it, as Canvas would hand it over."""

import csv
import random
import shutil
import zipfile
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import cycle
from pathlib import Path

import nbformat

from classlib.assignment.course import CONFIG_FILE, Course
from classlib.demo.mishaps import MISHAPS, NONE, Mishap
from classlib.demo.students import Simulated, copied, simulate
from classlib.grading.results import ClassResults, Status
from classlib.marking.actions import GiveMark
from classlib.marking.session import MarkingSession

DOWNLOAD, GRADEBOOK = "submissions.zip", "gradebook.csv"
POINTS_IN_CANVAS = 100
MARKERS = ("Simulated marker A", "Simulated marker B")
ABSENT, LATE = 2, 3
SMALLEST = len(MISHAPS) + ABSENT + 2


@dataclass(frozen=True)
class Seat:
    """A student and what became of their work. With no `mishap`, nothing was handed in."""

    student: Simulated
    mishap: Mishap | None
    late: bool

    @property
    def canvas_id(self) -> str:
        return str(1000 + self.student.number)


@dataclass(frozen=True)
class Classroom:
    course: Course
    assignment: str
    seats: list[Seat]
    copies: tuple[Seat, Seat]

    @property
    def left_unmarked(self) -> list[Seat]:
        """Every fifth student who can be graded, whose written answers the demo leaves to you."""
        return [seat for seat in self.seats if seat.mishap and seat.mishap.gradable][::5]


def set_up(original: Course, name: str, folder: Path, size: int, seed: int = 0) -> Classroom:
    """Write the assignment, the download and the gradebook into the new course `folder`."""
    for part in (original.source(name), original.release(name)):
        shutil.copytree(part, folder / part.relative_to(original.root))
    shutil.copy(original.root / CONFIG_FILE, folder)
    course = Course.load(folder)
    source, release = (
        nbformat.read(part / f"{name}.ipynb", as_version=4)
        for part in (course.source(name), course.release(name))
    )
    students = simulate(source, release, size, seed)
    random.Random(seed).shuffle(students)
    students[1] = copied(students[0], students[1], seed)
    fates = [NONE, NONE, *MISHAPS, *[None] * ABSENT, *[NONE] * (size - SMALLEST)]
    seats = [
        Seat(student, mishap, late=2 <= place < 2 + LATE)
        for place, (student, mishap) in enumerate(zip(students, fates, strict=True))
    ]
    in_order = sorted(seats, key=lambda seat: seat.student.number)
    _write_download(in_order, name, folder / DOWNLOAD)
    _write_gradebook(in_order, name, folder / GRADEBOOK)
    return Classroom(course, name, in_order, (seats[0], seats[1]))


def mark_written(room: Classroom, but: Collection[Seat] = ()) -> None:
    """Tick what the written answers deserve, as two simulated markers would in the page."""
    session, marks = MarkingSession(room.course, room.assignment), []
    questions = {question.name: question for question in session.records.assignment.questions}
    for seat, marker in zip(room.seats, cycle(MARKERS)):
        run = session.records.run_of(seat.canvas_id)
        if seat in but or not run or run.outcome.problem:
            continue
        for name, places in seat.student.ticked.items():
            cell, basis = questions[name].cell, run.basis(questions[name])
            items = tuple(session.records.rubrics[cell][place].id for place in places)
            stamp = {"id": f"{seat.canvas_id} {name}", "by": marker, "at": datetime.now(UTC)}
            marks.append(GiveMark(seat.canvas_id, cell, basis, follows=0, items=items, **stamp))  # type: ignore[arg-type]
    session.save(marks)


def wrong_marks(
    room: Classroom, results: ClassResults, unmarked: Collection[Seat] = ()
) -> list[str]:
    """Every result that differs from what the student was built to get."""
    found = {student.id: student for student in results.students}
    wrong = []
    for seat in room.seats:
        result, due = found[seat.canvas_id], seat.student.expected | seat.student.written
        given = {mark.question: mark.points for mark in result.marks}
        got: tuple = (result.status, result.score)
        wanted: tuple
        if seat in unmarked:
            waiting = due | dict.fromkeys(seat.student.written)
            got, wanted = (*got, given), (Status.NEEDS_MARKING, None, waiting)
        elif seat.mishap and seat.mishap.gradable:
            got, wanted = (*got, given), (Status.GRADED, sum(due.values()), due)
        else:
            wanted = (Status.NEEDS_ATTENTION if seat.mishap else Status.MISSING, None)
        if got != wanted:
            file = seat.mishap.what if seat.mishap else "no file"
            wrong.append(f"{seat.student.name} ({file}) got {got}, and should get {wanted}.")
    return wrong


def _write_download(seats: list[Seat], name: str, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for seat in seats:
            if seat.mishap:
                number = seat.student.number
                owner = f"student{number:02}simulated_{'LATE_' * seat.late}{seat.canvas_id}"
                file = f"{owner}_{70000 + number}_{seat.mishap.file.format(name)}"
                archive.writestr(file, seat.mishap.content(seat.student.notebook))


def _write_gradebook(seats: list[Seat], name: str, path: Path) -> None:
    rows = [
        ["Student", "ID", "SIS Login ID", "Section", f"{name} (501)", "Current Score"],
        ["    Points Possible", "", "", "", f"{POINTS_IN_CANVAS:.2f}", "(read only)"],
    ]
    for seat in seats:
        sortable = f"Student {seat.student.number:02}, Simulated"
        rows.append([sortable, seat.canvas_id, seat.student.id, "Simulated section", "", ""])
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(rows)
