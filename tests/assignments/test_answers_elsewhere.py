"""An answer counts wherever the student wrote it, with the stub left in its place."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from classlib.assignment.course import Course
from classlib.assignment.load import load_assignment
from classlib.grading.selftest import start_runner
from classlib.grading.submission import mark_submission
from tests.assignments.copies import NAMES, ROOT, questions, solutions, student_copy


@pytest.mark.parametrize("name", NAMES)
def test_answers_in_new_cells_at_the_top_or_the_end(name, tmp_path):
    course = Course.load(ROOT)
    assignment = load_assignment(course, name)
    with start_runner(course, assignment, confined=True) as runner:
        for place in (questions(name)[0].answer_index - 1, len(student_copy(name).cells)):
            notebook = student_copy(name)
            notebook.cells[place:place] = map(new_code_cell, solutions(name).values())
            nbformat.write(notebook, tmp_path / f"{name}.ipynb")
            scores = mark_submission(tmp_path, assignment, runner).outcome.scores
            earned = {question: scores[question].kind for question in solutions(name)}
            assert earned == dict.fromkeys(earned, "right"), place
