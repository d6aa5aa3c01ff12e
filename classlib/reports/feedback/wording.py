"""The words that the page and the returned notebook share."""

from classlib.grading.results import Mark, StudentResult


def points(value: float) -> str:
    return f"{round(value, 2) + 0:g}"


def headline(student: StudentResult) -> str:
    if student.score is not None:
        return f"{points(student.score)} out of {points(student.max_score)}"
    so_far = (student.auto_score or 0) + (student.manual_score or 0)
    return f"{points(so_far)} out of {points(student.max_score)} so far"


def explanations(student: StudentResult) -> list[str]:
    """Why the headline is not simply the sum of the marks."""
    if student.overridden:
        return ["Your teaching staff set this score by hand."]
    lines = ["Some answers have yet to be marked."] if student.score is None else []
    if student.late_penalty:
        lines.append(
            f"A late penalty of {points(student.late_penalty)} applies. {student.late_note}"
        )
    return lines


def result(mark: Mark) -> str:
    if mark.points is None:
        return "Not marked yet"
    if mark.by_hand:
        return "Marked by staff"
    return f"Known mistake: {mark.mistake}" if mark.mistake else mark.kind.capitalize()


def advice(mark: Mark) -> str:
    lecture, _, section = mark.see.partition(": ")
    return f"{mark.message} See lecture {lecture}, “{section}”." if section else mark.message


def fraction(mark: Mark) -> str:
    return f"{'–' if mark.points is None else points(mark.points)} / {points(mark.max_points)}"
