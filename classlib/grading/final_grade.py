"""A student's result, as a pure function of their events, the rubrics and the deadline."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from classlib.assignment.model import Assignment, GradedQuestion
from classlib.grading.events import Comment, Event, ManualMark, Ruling, Run, latest, of_kind
from classlib.grading.manual_marks import current_points, standing_marks
from classlib.grading.reasons import Cause, Reason
from classlib.grading.results import Mark, Status, StudentResult, Tick, Work
from classlib.grading.rubrics import Rubric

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


def final_grade(
    assignment: Assignment,
    student: Student,
    events: Sequence[Event],
    rubrics: Mapping[str, Rubric] | None = None,
) -> StudentResult:
    """Work out the status, marks and score. A score is given only when nothing holds it back."""
    result = StudentResult(student.id, student.name, Status.MISSING, assignment.max_score)
    run = current_run(assignment, student.work, events)
    if run and not run.outcome.problem:
        result = _marked(result, assignment, run, events, rubrics or {}, student.late_policy)
    elif student.work:
        problem = run and run.outcome.problem or Reason(Cause.NOT_RUN)
        result = replace(result, status=Status.NEEDS_ATTENTION, holds=(problem,))
    remarks = (*result.remarks, *student.remarks)
    result = replace(result, remarks=remarks, handed_in=student.handed_in)
    ruling, holds = standing_ruling(events), student.holds
    if (ruling.files or ruling.score is not None) and not _is_about(ruling, student.work):
        holds = (Reason(Cause.RULING_OUTDATED), *holds)
    elif ruling.score is not None:
        remarks = (Reason(Cause.RULING, ruling.why or "no reason given", ruling.by), *remarks)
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
    ruling = standing_ruling(events)
    return ruling.files if _is_about(ruling, work) else ()


def standing_ruling(events: Sequence[Event]) -> Ruling:
    """The last ruling. Deleting a row of overrides.csv withdraws none from the marking page."""
    standing = Ruling()
    for ruling in of_kind(Ruling, events):
        if ruling.files or ruling.score is not None or ruling.id or not standing.id:
            standing = ruling
    return standing


def _is_about(ruling: Ruling, work: Work | None) -> bool:
    return ruling.content == (work or Work()).content


def _marked(
    blank: StudentResult,
    assignment: Assignment,
    run: Run,
    events: Sequence[Event],
    rubrics: Mapping[str, Rubric],
    late_policy: LatePolicy,
) -> StudentResult:
    standing = standing_marks(events)
    comments = {comment.cell: comment.text for comment in of_kind(Comment, events)}
    marks, doubts, waits, automatic = [], [], [], 0.0
    earned = {source.name: 0.0 for source in assignment.sources}
    remarks = [Reason(Cause.REPAIR, repair) for repair in run.outcome.repairs]
    remarks += [Reason(Cause.FILE_QUIRK, quirk) for quirk in run.outcome.quirks]
    for question in assignment.questions:
        found, name = run.outcome.scores[question.name], question.name
        rubric = rubrics.get(question.cell, ())
        given = [current_points(m, rubric, question) for m in standing.get(question.cell, ())]
        manual, extra = (given[-1].points, given[-1].extra or 0) if given else (None, 0)
        points = found.points if manual is None else manual
        if query := given and _query(question, given, run, rubric):
            waits.append(replace(query, question=name))
        elif points is None and found.doubt:
            doubts.append(replace(found.doubt, question=name))
        elif points is None:
            waits.append(Reason(Cause.UNMARKED, question=name))
        counted = None if query or points is None else points + extra
        earned[question.notebook] += counted or 0
        automatic += (points or 0) * (manual is None and not query)
        remarks += [replace(found.remark, question=name)] if found.remark else []
        about = dict.fromkeys([*question.comment_cells, question.cell])
        marks.append(
            Mark(
                **vars(replace(found, points=counted)),
                question=name,
                max_points=question.max_points,
                comment="\n\n".join(filter(None, map(comments.get, about))),
                by_hand=manual is not None,
                marker=given[-1].by if manual is not None else "",
                ticks=_ticks(given[-1], rubric) if given and not query else (),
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


def _ticks(mark: ManualMark, rubric: Rubric) -> tuple[Tick, ...]:
    if mark.items is None:
        return ()
    items = (i for i in rubric if not i.removed and (i.id in mark.items or not i.dropped))
    return tuple(Tick(item.text, item.points, item.id in mark.items) for item in items)


def _query(
    question: GradedQuestion, given: list[ManualMark], run: Run, rubric: Rubric
) -> Reason | None:
    """Why a question's standing marks need another look, if they do."""
    ticked = {frozenset(mark.items) for mark in given if mark.items is not None}
    if len(ticked) > 1 or len(set(map(_value, given))) > 1:
        markers = " and ".join(dict.fromkeys(mark.by for mark in given))
        return Reason(Cause.TWO_MARKS, " and ".join(map(_value, given)), markers)
    if doubted := [i for i in rubric if i.is_in_doubt and any(i.id in ids for ids in ticked)]:
        return Reason(Cause.RUBRIC_IN_DOUBT, doubted[0].text)
    queries = [_ground_changed(question, mark, run) for mark in given]
    return queries[-1] if all(queries) else None


def _ground_changed(question: GradedQuestion, mark: ManualMark, run: Run) -> Reason | None:
    """Why one mark may no longer be what its marker would give."""
    most = question.max_points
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
