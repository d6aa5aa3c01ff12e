"""Which marks wait for a person. Formgrader shows them as "needs manual grade".

Entering a mark or pressing Resolve there lowers the flag, which is how a person confirms a mark.
"""

from nbgrader import api

from classlib.assignment.model import Assignment
from classlib.grading.record.gradebook import Entry, Gradebook, Row
from classlib.grading.record.outcome import Outcome

Asked = dict[str, float | None]


def enter_scores(
    book: Gradebook,
    entry: Entry,
    assignment: Assignment,
    outcome: Outcome,
    changed: set[str],
    asked: Asked,
) -> Asked:
    """Overwrite the automatic scores, and reopen manual marks on the answers that `changed`."""
    asked = dict(asked)
    for question in assignment.questions:
        row, name = entry.grades[question.notebook, question.grade_id], question.name
        points = outcome.scores[name].points if outcome.scores else None
        if row["manual_score"] is None:
            is_open = points is None
        else:
            is_open = name in changed or awaits_confirmation(row, name, asked)
        book.change(api.Grade, row, auto_score=points, needs_manual_grade=is_open)
        if is_open:
            asked[name] = row["manual_score"]
    for (notebook, cell), row in entry.comments.items():
        is_blank = f"{notebook}/{cell}" in outcome.blank
        book.change(api.Comment, row, auto_comment="No response." if is_blank else None)
    return asked


def query_odd_marks(book: Gradebook, entry: Entry, assignment: Assignment, asked: Asked) -> Asked:
    """Reopen each manual mark that lies outside its question's points, once."""
    asked = dict(asked)
    for question in assignment.questions:
        row = entry.grades[question.notebook, question.grade_id]
        mark = row["manual_score"]
        if is_odd(mark, question.max_points) and asked.get(question.name) != mark:
            book.change(api.Grade, row, needs_manual_grade=True)
            asked[question.name] = mark
    return asked


def is_odd(mark: float | None, max_points: float) -> bool:
    return mark is not None and not 0 <= mark <= max_points


def awaits_confirmation(row: Row, name: str, asked: Asked) -> bool:
    """A mark that has changed since the flag went up is an answer, even if the flag is still up."""
    mark = row["manual_score"]
    return mark is not None and row["needs_manual_grade"] and asked.get(name, mark) == mark
