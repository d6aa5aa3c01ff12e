"""Turn what version 0.2.0 kept, in loose files and the gradebook, into events.

Its files are only read. The events are saved all at once, by the first command that writes.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from classlib.assignment.course import Course
from classlib.assignment.load import load_assignment
from classlib.assignment.model import Assignment
from classlib.errors import CourseError
from classlib.files import digest
from classlib.grading import overrides
from classlib.grading.autograded import versions_on_file
from classlib.grading.class_list import ROSTER, ClassList
from classlib.grading.collect.finding import read_work
from classlib.grading.events import (
    Basis,
    Event,
    Exported,
    HandIn,
    ManualMark,
    Ruling,
    Run,
    SeenInLms,
    Unplaced,
)
from classlib.grading.gradebook.database import Database
from classlib.grading.gradebook.rows import Gradebook, StudentRows
from classlib.grading.gradebook.sync import FORMGRADER
from classlib.grading.reasons import Cause, Reason
from classlib.grading.results import Outcome, Score, Work
from classlib.grading.store import Store
from classlib.roster.reading import marks_in, read_roster

_OTHER_WORK = "unknown"


def open_store(course: Course, name: str) -> Store:
    """The assignment's store. While it is empty, it starts with what version 0.2.0 left."""
    grades, state = course.grades(name), course.state(name)
    if not (store := Store(grades)).is_empty():
        return store
    try:
        store.add(*(replace(event, at=None) for event in _intake_and_exports(grades, state)))
        if (state / "students").exists():
            store.add(*(replace(event, at=None) for event in _marks(course, name, store)))
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(
            f"What an earlier classlib left in {grades} is damaged ({error!r}). Restore it, or "
            "delete intake.json and .state there and grade again with --from."
        ) from error
    return store


def _read(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if path.exists() else {}


def _intake_and_exports(grades: Path, state: Path) -> Iterator[Event]:
    intake = _read(grades / "intake.json")
    for student, entry in intake.get("entries", {}).items():
        yield msgspec.convert(entry | {"student": student}, HandIn)
    for path, file in intake.get("unplaced", {}).items():
        yield msgspec.convert(file | {"path": path}, Unplaced)
    # A row's last mark is stored with a hash of the roster that it was exported against.
    exports = {column.rstrip(")"): rows for column, rows in _read(state / "exported.json").items()}
    if exports and (grades / ROSTER).exists():
        roster = read_roster(grades / ROSTER)
        for column, rows in exports.items():
            yield Exported(column, {row: mark for row, (mark, _) in rows.items()})
        yield SeenInLms(marks_in(roster))
        for column, rows in exports.items():
            since = {
                row: mark for row, (mark, then) in rows.items() if then == digest(roster.sheet)
            }
            yield Exported(column, since, replacing=tuple(since))


def _marks(course: Course, name: str, store: Store) -> Iterator[Event]:
    assignment, state = load_assignment(course, name), course.state(name)
    students = ClassList(course, name, store).names
    path, seen = course.grades(name) / overrides.FILE_NAME, _read(state / "overrides.json")
    has_rows = path.exists() and path.read_bytes().strip()
    rulings = overrides.read_overrides(path, students, assignment.max_score) if has_rows else {}
    stamps = [s for s, staged in _read(state / "source.json").items() if _is_of(staged, assignment)]
    with Database(course.directory.db_url).transaction(write=False) as session:
        rows = Gradebook(session, name).read(students)
    for student in students:
        folder, ruling = course.submitted(name, student), rulings.get(student, Ruling())
        work = read_work(folder, assignment) if folder.exists() else Work()
        if (row := digest(student, Override(ruling.files, ruling.score, ruling.why))) in seen:
            yield replace(ruling, content=work.content if seen[row] == work.digest else _OTHER_WORK)
        if record := _read(state / "students" / f"{student}.json"):
            graded, versions = record["submission"], versions_on_file(course, assignment, student)
            picks = {digest(s, graded, pick): pick for pick in ((), ruling.files) for s in stamps}
            run = Run(
                _outcome(record["outcome"], versions, assignment),
                work if graded == work.digest else Work(graded, _OTHER_WORK),
                source=assignment.digest if record["stamp"] in picks else "",
                picked=picks.get(record["stamp"], ()),
                student=student,
            )
            yield run
            if student in rows:
                yield from _manual_marks(rows[student], run, record["asked"], assignment)


@dataclass
class Override:
    """A row of overrides.csv was remembered by a hash of this class's `repr`."""

    files: tuple[str, ...]
    score: float | None
    reason: str
    lapsed: bool = False


def _is_of(staged: dict[str, Any], assignment: Assignment) -> bool:
    """Whether the cached source has the same code and points as today's."""
    then = [
        (cell["cell_type"] == "code" and cell["source"], cell["metadata"].get("nbgrader", {}))
        for stages in staged.values()
        for cell in stages["solution"]["cells"]
    ]
    now = [(c.is_code and c.solution, c.nbgrader) for s in assignment.sources for c in s.cells]
    old, new = ([(t, f.get("grade_id"), f.get("points")) for t, f in c] for c in (then, now))
    return old == new


def _outcome(old: dict[str, Any], versions: dict[str, str], assignment: Assignment) -> Outcome:
    def reason(sentence: str) -> Reason | None:
        return Reason(Cause.MIGRATED, sentence.rstrip(".")) if sentence else None

    scores = {
        name: Score(**found | {key: reason(found[key]) for key in ("remark", "doubt")})
        for name, found in old["scores"].items()
    }
    by_name = {question.name: versions.get(question.cell, "") for question in assignment.questions}
    problem = reason(old["problem"])
    return Outcome(problem, scores, by_name, old["repairs"], old["blank"], old["files"])


def _manual_marks(
    own: StudentRows, run: Run, asked: dict[str, float | None], assignment: Assignment
) -> Iterator[ManualMark]:
    """The gradebook's marks. `asked` has each one as it was when last put to a person."""
    for question in assignment.questions:
        row = own.grades.get(question.cell, {})
        points, extra, name = row.get("manual_score"), row.get("extra_credit"), question.name
        if points is not None or extra is not None:
            is_open = row["needs_manual_grade"] and asked.get(name, points) == points
            basis = Basis(run.subject, run.outcome.versions[name], None, row["auto_score"])
            is_odd = not 0 <= (points or 0) <= question.max_points
            yield ManualMark(
                question.cell,
                points,
                extra,
                Basis() if is_open and points is not None else basis,
                confirmed=is_odd and asked.get(name) == points and not is_open,
                student=run.student,
                by=FORMGRADER,
            )
