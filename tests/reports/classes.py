"""Results made up directly, with nothing run."""

from classlib.assignment.model import GradedQuestion
from classlib.grading.results import ClassResults, Mark, Status, StudentResult


def student(number, *marks, status=Status.GRADED, **fields):
    score = sum(mark.points for mark in marks) if status is Status.GRADED else None
    fields = {"name": f"Simulated Student {number:02}", "score": score} | fields
    most = sum(mark.max_points for mark in marks)
    return StudentResult(f"sim{number:03}", status=status, max_score=most, marks=marks, **fields)


def mark(question, kind="right", points=None, **fields):
    if points is None and kind != "written":
        points = 5 * (kind == "right")
    return Mark(points, kind, question=question, max_points=5, **fields)


def results(*students, starter=""):
    first = next(student.marks for student in students if student.marks)
    questions = (
        GradedQuestion(m.question, "hw1", m.question, 5, m.kind == "written", starter)
        for m in first
    )
    return ClassResults("hw1", tuple(questions), students)
