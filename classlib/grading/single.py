"""Grade one submission with no gradebook, as a hosted autograder does."""

from pathlib import Path

from classlib.assignment.course import Course
from classlib.assignment.load import load_assignment
from classlib.grading.record.gradebook import Entry
from classlib.grading.record.standing import needing_attention, standing
from classlib.grading.results import Status, StudentResult
from classlib.grading.selftest import self_test, start_runner
from classlib.grading.submission import mark_submission


def grade_folder(
    course: Course, name: str, folder: Path, *, confined: bool = True, user: int | None = None
) -> StudentResult:
    """Writes nothing. When not `confined`, root on Linux can have the work run as `user`."""
    assignment = load_assignment(course, name)
    with start_runner(course, assignment, confined, user) as runner:
        outcome = mark_submission(folder, assignment, runner).outcome
    max_score = sum(question.max_points for question in assignment.questions)
    blank = StudentResult(folder.name, "", Status.MISSING, max_score)
    if outcome.problem:
        return needing_attention(blank, outcome.problem)
    return standing(blank, assignment, outcome, Entry({}), {})


def check_solution(
    course: Course, name: str, *, confined: bool = True, user: int | None = None
) -> None:
    """Raise a `CourseError` unless the solution passes its own tests on this machine."""
    assignment = load_assignment(course, name)
    with start_runner(course, assignment, confined, user) as runner:
        self_test(assignment, runner)
