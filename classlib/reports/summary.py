"""What `classlib grade`, `mark` and `export` say about the class."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from classlib.grading.class_list import UNPLACED, ClassList
from classlib.grading.reasons import Cause
from classlib.grading.records import Records
from classlib.grading.results import ClassResults, Status
from classlib.reports.update import REMOVED, Graded, removed_marks
from classlib.reports.wording import for_staff
from classlib.roster.deadlines import FILE_NAME

_MOST_LISTED = 15
_OF_MARKS = (Cause.TWO_MARKS, Cause.ANSWER_CHANGED, Cause.RUBRIC_IN_DOUBT)
_ABOUT_TESTS = (Cause.TEST_GAVE_NO_POINTS, Cause.TEST_GAVE_ALL_POINTS)


def summary(graded: Graded, report: Path) -> Iterator[str]:
    results, batch, name = graded.results, graded.batch, graded.results.assignment
    course = batch.records.course
    if not results.students:
        folder = _short(course.submitted(name, "ID"))
        yield f"No one has handed in {name}. Use --from, or put each student's files in {folder}."
        return
    yield f"{name}: {len(batch.records.work)} handed in, {len(batch.students)} run now."
    yield from _status_counts(results)
    held = {
        status: [
            f"{student.id}: {note}"
            for student in results.having(status)
            for note in for_staff((r for r in student.holds if r.cause != Cause.UNMARKED), name)
        ]
        for status in (Status.NEEDS_ATTENTION, Status.NEEDS_MARKING)
    }
    held[Status.NEEDS_ATTENTION] += [
        f"{partner.id}: {note}"
        for student in results.students
        for partner in student.partners
        for note in for_staff((r for r in partner.holds if r not in student.holds), name)
    ]
    yield from _section("Needs attention", held[Status.NEEDS_ATTENTION], most=None)
    if sum(r.cause is Cause.TIME_UNKNOWN for s in results.students for r in s.holds) > 1:
        yield "  Without --student, --handed-in gives one time to all whose time is not known."
    yield from _section("Manual marks to confirm", held[Status.NEEDS_MARKING])
    moved = [f"{student}: {_move(*scores)}" for student, scores in sorted(batch.moved.items())]
    yield from _section("Automatic scores that moved", moved, most=None)
    odd = Counter(r for s in results.students for r in s.remarks if r.cause in _ABOUT_TESTS)
    yield from _section("Tests to look at", [f"{for_staff([r], name)[0]} ({odd[r]}×)" for r in odd])
    yield from _section("Warnings", list(warnings(batch.records)), most=None)
    yield from _section("Not guaranteed in this run", batch.missing_guarantees)
    yield ""
    if results.having(Status.NEEDS_MARKING) or results.having(Status.NEEDS_ATTENTION):
        yield f"To mark the written answers and settle the rest: classlib mark {name}"
    yield f"Marks:    {_short(course.grades(name) / 'grades.csv')}"
    yield f"Report:   {_short(report)}"
    yield f"Feedback: {_short(course.feedback(name, 'ID'))}"


def marking_summary(results: ClassResults) -> Iterator[str]:
    """The statuses, and the marks that a person has to look at again."""
    yield from _status_counts(results)
    held = [
        f"{student.id}: {note}"
        for student in results.students
        for note in for_staff(
            (r for r in student.holds if r.cause in _OF_MARKS), results.assignment
        )
    ]
    yield from _section("Manual marks to confirm", held)


def warnings(records: Records) -> Iterator[str]:
    """What staff should know that is not about one student's result."""
    people = records.people
    yield from unplaced_files(people)
    if people.strangers:
        yield f"In groups.csv but on no roster, so with no mark: {', '.join(people.strangers)}."
    for student, written in people.extensions().items():
        if student not in people.register.known:
            yield f"{FILE_NAME} gives {written} an extension, but no one of that id has handed in."
        elif people.hand_in(student).late:
            yield f"Canvas marks {written} LATE and takes a penalty. Give the extension there."
    if count := records.restored_marks:
        yield f"gradebook.db was an older copy, or gone. Manual marks put back in it: {count}."
    if count := records.restored_rulings:
        yield f"overrides.csv was gone or empty. Rows put back: {count}. To drop one, delete it."
    if cells := ", ".join(sorted({cell for _, _, cell, _ in removed_marks(records)})):
        saved = _short(records.course.grades(records.name) / REMOVED)
        yield f"The source no longer has {cells}. What staff had entered there is in {saved}."


def unplaced_files(people: ClassList) -> list[str]:
    lines = [f"Not placed: {file.path!r} {file.reason}." for file in people.unplaced]
    kept = f"grades/{people.name}/{UNPLACED}/FILE"
    step = f"Delete each, or place it: classlib grade {people.name} --from {kept} --student ID"
    return [*lines, step] if lines else []


def _status_counts(results: ClassResults) -> list[str]:
    counts = Counter(student.status for student in results.everyone)
    return [f"  {counts[status]:4} {status.value}" for status in Status]


def _section(title: str, lines: list[str], most: int | None = _MOST_LISTED) -> Iterator[str]:
    if lines:
        yield from ["", f"{title}:", *(f"  {line}" for line in lines[:most])]
    if most and len(lines) > most:
        yield f"  and {len(lines) - most} more, in grades.csv"


def _move(before: float | None, after: float | None) -> str:
    if before is None or after is None:
        return " -> ".join(
            "no mark" if score is None else f"{score:g}" for score in (before, after)
        )
    return f"{before:g} -> {after:g} ({after - before:+g})"


def _short(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)
