"""Which of the marks that people gave still stand, and what they come to now."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from classlib.assignment.model import GradedQuestion
from classlib.grading.events import Event, ManualMark, Undo, of_kind
from classlib.grading.rubrics import Rubric, rubric_points


def standing_marks(events: Sequence[Event]) -> dict[str, list[ManualMark]]:
    """By cell, the marks that were neither undone nor replaced by someone who had seen them.

    Where these agree, the last one counts. Their order does not depend on when they were merged.
    """
    undone = {undo.mark for undo in of_kind(Undo, events)}
    counts: dict[str, int] = defaultdict(int)
    standing: dict[str, dict[int, ManualMark]] = defaultdict(dict)
    for mark in of_kind(ManualMark, events):
        counts[mark.cell] += 1
        if mark.id not in undone:
            unseen = {
                number: old
                for number, old in standing[mark.cell].items()
                if number > mark.follows and old.id not in mark.revises
            }
            standing[mark.cell] = unseen | {counts[mark.cell]: mark}
    return {cell: sorted(marks.values(), key=_precedence) for cell, marks in standing.items()}


def current_points(mark: ManualMark, rubric: Rubric, question: GradedQuestion) -> ManualMark:
    """The mark, with the points that its items have in the rubric as it is now."""
    if mark.items is None:
        return mark
    points = rubric_points(rubric, mark.items, mark.adjustment, question.max_points)
    return replace(mark, points=points)


def _precedence(mark: ManualMark) -> tuple[bool, float]:
    """A mark by the rubric tells the student more than a bare number."""
    return mark.items is not None, mark.at.timestamp() if mark.at else 0
