"""One student's result: what the tool found, with what people have decided since."""

from dataclasses import replace

from classlib.assignment.model import Assignment, GradedQuestion
from classlib.grading.record.gradebook import Entry, Row
from classlib.grading.record.outcome import Outcome
from classlib.grading.record.review import Asked, awaits_confirmation, is_odd
from classlib.grading.results import Mark, Status, StudentResult

_UNMARKED: Row = {"manual_score": None, "extra_credit": None, "needs_manual_grade": False}


def standing(
    blank: StudentResult, assignment: Assignment, outcome: Outcome, entry: Entry, asked: Asked
) -> StudentResult:
    """Fill in the marks, status and notes. The score is before any late penalty."""
    marks, automatic, manual = [], 0.0, 0.0
    doubts: dict[str, list[str]] = {}
    unmarked: list[str] = []
    queries = []
    for question in assignment.questions:
        found, label = outcome.scores[question.name], f"`{question.name}`"
        row = entry.grades.get((question.notebook, question.grade_id), _UNMARKED)
        entered, extra = row["manual_score"], row["extra_credit"] or 0
        points = found.points if entered is None else entered
        if points is None:
            (doubts.setdefault(found.doubt, []) if found.doubt else unmarked).append(label)
        elif awaits_confirmation(row, question.name, asked):
            queries.append(_query(question, entered))
            points = None
        else:
            automatic += points if entered is None else 0
            manual += extra + (entered or 0)
            points += extra
        mark = _mark(assignment, question, outcome, entry, points)
        marks.append(replace(mark, by_hand=entered is not None))
    causes = [
        f"{', '.join(labels)}: {doubt}. Mark it in Formgrader, or set a score in overrides.csv."
        for doubt, labels in doubts.items()
    ]
    causes += [f"To mark in Formgrader: {', '.join(unmarked)}."] * bool(unmarked) + queries
    status = Status.NEEDS_MARKING if causes else Status.GRADED
    remarks = [found.remark for found in outcome.scores.values() if found.remark]
    return replace(
        blank,
        status=Status.NEEDS_ATTENTION if doubts else status,
        auto_score=tidy(automatic),
        manual_score=tidy(manual),
        late_penalty=0.0,
        score=None if causes else tidy(automatic + manual),
        notes=(*causes, *outcome.repairs, *remarks, *blank.notes),
        marks=tuple(marks),
        repairs=tuple(outcome.repairs),
    )


def needing_attention(result: StudentResult, cause: str) -> StudentResult:
    return replace(result, status=Status.NEEDS_ATTENTION, score=None, notes=(cause, *result.notes))


def tidy(points: float) -> float:
    """Without the noise of adding binary fractions."""
    return round(points, 9)


def _query(question: GradedQuestion, mark: float) -> str:
    if is_odd(mark, question.max_points):
        cause = f"has a manual mark of {mark:g} out of {question.max_points:g}"
    else:
        cause = f"has changed since it was given {mark:g}"
    return f"`{question.name}` {cause}. Correct the mark in Formgrader, or press Resolve."


def _mark(
    assignment: Assignment,
    question: GradedQuestion,
    outcome: Outcome,
    entry: Entry,
    points: float | None,
) -> Mark:
    found = outcome.scores[question.name]
    template, slot = assignment.graded[question.name]
    # A comment is on an answer cell, and goes with the first question about that cell.
    cells = [
        cell
        for cell in ((slot,) if slot.is_task else template.answers_for(slot))
        if cell is slot or (not cell.is_graded and template.first_test_of(cell) is slot)
    ]
    rows = (entry.comments.get((question.notebook, cell.grade_id), {}) for cell in cells)
    return Mark(
        question.name,
        points,
        question.max_points,
        found.kind,
        found.message,
        found.mistake,
        found.see,
        found.fingerprint,
        found.answer,
        "\n\n".join(filter(None, (row.get("manual_comment") for row in rows))),
    )
