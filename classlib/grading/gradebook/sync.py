"""The two directions: what people typed in Formgrader becomes events, and results become rows.

Beside each student's rows stands what was last written in them. A row that differs from that was
typed by a person, on the work that was shown then.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC

from nbgrader import api

from classlib.assignment.model import Assignment
from classlib.grading.events import Basis, Comment, Event, ManualMark, Run, of_kind
from classlib.grading.gradebook.rows import Gradebook, StudentRows
from classlib.grading.manual_marks import current_points, standing_marks
from classlib.grading.results import StudentResult
from classlib.grading.rubrics import Rubric

FORMGRADER = "Formgrader"
_UNMARKED = (None, None)


@dataclass(frozen=True)
class _Shown:
    """A grade as it was last written."""

    count: int = 0
    """Of the marks that it had had."""
    points: float | None = None
    extra: float | None = None
    flagged: bool = False
    basis: dict | None = None


def typed(
    own: StudentRows, events: Sequence[Event], on_file: Callable[[], dict[str, str]]
) -> Iterator[Event]:
    """The marks and comments that the store lacks. `on_file` gives the answers' versions."""
    student = own.submission["student_id"]
    for cell, row in own.grades.items():
        value, flagged = (row["manual_score"], row["extra_credit"]), row["needs_manual_grade"]
        shown, given = _Shown(*own.shown.get(cell, ())), _marks(events, cell)
        # Either the gradebook is an older copy, or the command that took a mark was cut short.
        unshown = [(m.points, m.extra) for m in given[shown.count :] if m.by == FORMGRADER]
        is_behind = bool(unshown)
        if is_behind and value in (_UNMARKED, unshown[-1]):
            continue
        is_changed = value != (shown.points, shown.extra)
        is_resolved = value != _UNMARKED and shown.flagged and not flagged and not is_changed
        if is_changed or is_resolved or is_behind or len(given) < shown.count:
            basis = Basis(**shown.basis) if shown.basis else Basis(version=on_file().get(cell, ""))
            yield ManualMark(
                cell,
                *value,
                Basis() if flagged and not (is_changed and cell in own.shown) else basis,
                follows=shown.count,
                confirmed=is_resolved,
                student=student,
                by=FORMGRADER,
            )
    for cell, row in own.comments.items():
        (count, shown_text), texts = own.shown.get(f"#{cell}", (0, "")), _comments(events, cell)
        text = row["manual_comment"] or ""
        if (text != shown_text or len(texts) < count) and text not in texts[count:]:
            yield Comment(cell, text, student=student, by=FORMGRADER)


def lost(own: StudentRows | None, assignment: Assignment, events: Sequence[Event]) -> int:
    """How many marks were given in Formgrader that these rows no longer have."""
    standing, rows = standing_marks(events), own.grades if own else {}
    marks = (standing[q.cell][-1] for q in assignment.questions if q.cell in standing)
    typed_there = (mark for mark in marks if mark.by == FORMGRADER)
    return sum(mark.points != rows.get(mark.cell, {}).get("manual_score") for mark in typed_there)


def write(
    book: Gradebook,
    own: StudentRows,
    assignment: Assignment,
    events: Sequence[Event],
    rubrics: Mapping[str, Rubric],
    run: Run | None,
    result: StudentResult,
) -> None:
    """Make the rows say what the store does. With no current `run`, the grader's part stays."""
    shown, standing = dict(own.shown), standing_marks(events)
    marks = {mark.question: mark for mark in result.marks}
    for question in assignment.questions:
        if not (row := own.grades.get(question.cell)):
            continue
        given, basis = _marks(events, question.cell), _Shown(*shown.get(question.cell, ())).basis
        points, extra = None, None
        for mark in standing.get(question.cell, [])[-1:]:
            points = current_points(mark, rubrics.get(question.cell, ()), question).points
            extra = mark.extra
        automatic, flagged = row["auto_score"], row["needs_manual_grade"]
        if run and run.outcome.problem:
            automatic, flagged = None, points is None
        elif run:
            automatic, basis = run.basis(question).automatic, vars(run.basis(question))
            flagged = marks[question.name].points is None
        columns = {"auto_score": automatic, "manual_score": points, "extra_credit": extra}
        book.change(api.Grade, row, **columns, needs_manual_grade=flagged)
        shown[question.cell] = [len(given), points, extra, flagged, basis]
    for cell, row in own.comments.items():
        texts = ["", *_comments(events, cell)]
        blank = "No response." if run and cell in run.outcome.blank else None
        note = blank if run else row["auto_comment"]
        book.change(api.Comment, row, manual_comment=texts[-1] or None, auto_comment=note)
        shown[f"#{cell}"] = [len(texts) - 1, texts[-1]]
    book.show(own, shown)
    if result.handed_in:
        time = result.handed_in.astimezone(UTC).replace(tzinfo=None)
        book.change(api.SubmittedAssignment, own.submission, timestamp=time)
    for name, row in own.notebooks.items() if result.penalties is not None else ():
        penalty = (result.penalties or {}).get(name)
        book.change(api.SubmittedNotebook, row, late_submission_penalty=penalty)


def _marks(events: Sequence[Event], cell: str) -> list[ManualMark]:
    return [mark for mark in of_kind(ManualMark, events) if mark.cell == cell]


def _comments(events: Sequence[Event], cell: str) -> list[str]:
    return [comment.text for comment in of_kind(Comment, events) if comment.cell == cell]
