"""What `classlib grade` says when it is done."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from classlib.assignment.course import Course
from classlib.grading.batch import Graded, Move
from classlib.grading.results import Status

_MOST_LISTED = 15


def summary(course: Course, graded: Graded, report: Path) -> Iterator[str]:
    results, name = graded.results, graded.results.assignment
    if not results.students:
        folder = _short(course.submitted(name, "ID"))
        yield f"No one has handed in {name}. Use --from, or put each student's files in {folder}."
        return
    handed_in = len(results.students) - len(results.having(Status.MISSING))
    yield f"{name}: {handed_in} handed in, {len(graded.executed)} run now."
    yield from (f"  {len(results.having(status)):4} {status.value}" for status in Status)
    attention = [f"{s.id}: {s.notes[0]}" for s in results.having(Status.NEEDS_ATTENTION)]
    yield from _section("Needs attention", attention, most=len(attention))
    waiting = results.having(Status.NEEDS_MARKING)
    queries = [f"{s.id}: {note}" for s in waiting for note in s.notes if "press Resolve" in note]
    yield from _section("Manual marks to confirm", queries)
    moved = [_move(move) for move in sorted(graded.moved, key=lambda move: move.student)]
    yield from _section("Automatic scores that moved", moved, most=len(moved))
    remarks = Counter(n for s in results.students for n in s.notes if n.startswith("The test `"))
    yield from _section("Tests to look at", [f"{text} ({n}×)" for text, n in remarks.items()])
    yield from _section("Warnings", [*graded.warnings, *_removed(course, graded)])
    yield from _section("Not guaranteed in this run", graded.missing_guarantees)
    yield ""
    if waiting:
        yield "Mark the written answers in Formgrader, then run this command again."
    yield f"Marks:    {_short(course.grades(name) / 'grades.csv')}"
    yield f"Report:   {_short(report)}"
    yield f"Feedback: {_short(course.feedback(name, 'ID'))}"


def _section(title: str, lines: list[str], most: int = _MOST_LISTED) -> Iterator[str]:
    if lines:
        yield from ["", f"{title}:", *(f"  {line}" for line in lines[:most])]
    if len(lines) > most:
        yield f"  and {len(lines) - most} more, in grades.csv"


def _move(move: Move) -> str:
    before, after = ("no mark" if s is None else f"{s:g}" for s in (move.before, move.after))
    if move.before is None or move.after is None:
        return f"{move.student}: {before} -> {after}"
    return f"{move.student}: {before} -> {after} ({move.after - move.before:+g})"


def _removed(course: Course, graded: Graded) -> list[str]:
    cells = ", ".join(sorted({entry.cell for entry in graded.removed}))
    saved = _short(course.grades(graded.results.assignment) / "removed_marks.csv")
    note = f"The source no longer has {cells}. What staff had entered there is saved in {saved}."
    return [note] if graded.removed else []


def _short(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)
