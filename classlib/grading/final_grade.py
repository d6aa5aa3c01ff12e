"""A student's result, as a pure function of their events and the deadline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from classlib.assignment.model import Assignment, GradedQuestion
from classlib.grading.events import Comment, Event, ManualMark, Ruling, Run, latest, of_kind
from classlib.grading.reasons import Cause, Reason
from classlib.grading.results import Mark, Status, StudentResult, Work

LatePolicy = Callable[[dict[str, float]], dict[str, float]]
"""The penalties for the points earned, both by notebook."""


@dataclass(frozen=True)
class Student:
    """What the roster, ``submitted/`` and the deadline say of a student now."""

    id: str
    name: str = ""
    work: Work | None = None
    holds: tuple[Reason, ...] = ()
    remarks: tuple[Reason, ...] = ()
    handed_in: datetime | None = None
    late_policy: LatePolicy = lambda earned: {}


def final_grade(assignment: Assignment, student: Student, events: Sequence[Event]) -> StudentResult:
    """Work out the status, marks and score. A score is given only when nothing holds it back."""
    result = StudentResult(student.id, student.name, Status.MISSING, assignment.max_score)
    run = current_run(assignment, student.work, events)
    if run and not run.outcome.problem:
        result = _marked(result, assignment, run, events, student.late_policy)
    elif student.work:
        problem = run and run.outcome.problem or Reason(Cause.NOT_RUN)
        result = replace(result, status=Status.NEEDS_ATTENTION, holds=(problem,))
    remarks = (*result.remarks, *student.remarks)
    result = replace(result, remarks=remarks, handed_in=student.handed_in)
    ruling, holds = latest(Ruling, events) or Ruling(), student.holds
    if (ruling.files or ruling.score is not None) and not _is_about(ruling, student.work):
        holds = (Reason(Cause.RULING_OUTDATED), *holds)
    elif ruling.score is not None:
        remarks = (Reason(Cause.RULING, ruling.why or "no reason given"), *remarks)
        ruled = replace(result, status=Status.GRADED, score=ruling.score, overridden=True)
        return replace(ruled, penalties=None, holds=(), remarks=remarks)
    if holds:
        holds += result.holds
        return replace(result, status=Status.NEEDS_ATTENTION, score=None, holds=holds)
    return result


def current_run(assignment: Assignment, work: Work | None, events: Sequence[Event]) -> Run | None:
    """The last run, unless the work, the choice of file or the source has changed since."""
    run = latest(Run, events)
    wanted = work and work.digest, assignment.digest, picked_files(work, events)
    return run if run and (run.work.digest, run.source, run.picked) == wanted else None


def picked_files(work: Work | None, events: Sequence[Event]) -> tuple[str, ...]:
    ruling = latest(Ruling, events)
    return ruling.files if ruling and _is_about(ruling, work) else ()


def _is_about(ruling: Ruling, work: Work | None) -> bool:
    return ruling.content == (work or Work()).content


def _marked(
    blank: StudentResult,
    assignment: Assignment,
    run: Run,
    events: Sequence[Event],
    late_policy: LatePolicy,
) -> StudentResult:
    entered = of_kind(ManualMark, events)
    comments = {comment.cell: comment.text for comment in of_kind(Comment, events)}
    marks, doubts, waits, automatic = [], [], [], 0.0
    earned = {source.name: 0.0 for source in assignment.sources}
    remarks = [Reason(Cause.REPAIR, repair) for repair in run.outcome.repairs]
    for question in assignment.questions:
        found, name = run.outcome.scores[question.name], question.name
        given = [mark for mark in entered if mark.cell == question.cell]
        manual, extra = (given[-1].points, given[-1].extra or 0) if given else (None, 0)
        points = found.points if manual is None else manual
        if query := given and _query(question, given, run):
            waits.append(replace(query, question=name))
        elif points is None and found.doubt:
            doubts.append(replace(found.doubt, question=name))
        elif points is None:
            waits.append(Reason(Cause.UNMARKED, question=name))
        counted = None if query or points is None else points + extra
        earned[question.notebook] += counted or 0
        automatic += (points or 0) * (manual is None and not query)
        remarks += [replace(found.remark, question=name)] if found.remark else []
        marks.append(
            Mark(
                **vars(replace(found, points=counted)),
                question=name,
                max_points=question.max_points,
                comment="\n\n".join(filter(None, map(comments.get, question.comment_cells))),
                by_hand=manual is not None,
            )
        )
    total, penalties = sum(earned.values()), late_policy(earned)
    status = Status.NEEDS_MARKING if waits else Status.GRADED
    return replace(
        blank,
        status=Status.NEEDS_ATTENTION if doubts else status,
        auto_score=_tidy(automatic),
        manual_score=_tidy(total - automatic),
        penalties=penalties,
        score=None if doubts or waits else _tidy(total - sum(penalties.values())),
        holds=(*doubts, *waits),
        remarks=tuple(remarks),
        marks=tuple(marks),
        files=tuple(run.outcome.files.values()),
        graded_at=run.at,
    )


def _query(question: GradedQuestion, given: list[ManualMark], run: Run) -> Reason | None:
    """Why the last of a question's manual marks needs another look, if it does."""
    mark, most = given[-1], question.max_points
    unseen = [old for old in given[mark.follows : -1] if _value(old) != _value(mark)]
    if unseen:
        return Reason(Cause.TWO_MARKS, f"{_value(unseen[-1])} and {_value(mark)}")
    if mark.points is None and not mark.extra:
        return None
    then, now = mark.basis, run.basis(question)
    if then.work != now.work and not (then.version and now.version.startswith(then.version)):
        return Reason(Cause.ANSWER_CHANGED, _value(mark))
    if then.out_of not in (None, most):
        return Reason(Cause.POINTS_CHANGED, f"{_value(mark)} out of {then.out_of:g}")
    if mark.points is not None and (now.automatic or 0) > max(mark.points, then.automatic or 0, 0):
        return Reason(Cause.NOW_EARNS_MORE, _value(mark))
    if not mark.confirmed and not all(0 <= (n or 0) <= most for n in (mark.points, mark.extra)):
        return Reason(Cause.ODD_MARK, f"{_value(mark)} out of {most:g}")
    return None


def _value(mark: ManualMark) -> str:
    points = "no mark" if mark.points is None else f"{mark.points:g}"
    return f"{points} plus {mark.extra:g} of extra credit" if mark.extra else points


def _tidy(points: float) -> float:
    """Round away the noise of adding binary fractions."""
    return round(points, 9) + 0
