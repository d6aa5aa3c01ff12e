"""An answer counts wherever the student wrote it, with the stub left in its place."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from classlib.assignment import code
from classlib.assignment.course import Course
from classlib.assignment.load import load_assignment
from classlib.execution.limits import Limits
from classlib.execution.runner import Runner
from classlib.grading.submission import mark_submission
from tests.assignments.copies import NAMES, ROOT, questions, solutions, source, student_copy


@pytest.fixture(scope="module")
def runner():
    """One for all the assignments, so that their libraries are imported once."""
    cells = (cell.source for name in NAMES for cell in source(name).cells[:3])
    with Runner(
        Limits(), imports=[line for text in cells for line in code.imports(text)]
    ) as runner:
        yield runner


@pytest.mark.parametrize("name", NAMES)
def test_answers_in_new_cells_at_the_top_or_the_end(name, runner, tmp_path):
    assignment = load_assignment(Course.load(ROOT), name)
    for place in (questions(name)[0].answer_index - 1, len(student_copy(name).cells)):
        notebook = student_copy(name)
        notebook.cells[place:place] = map(new_code_cell, solutions(name).values())
        nbformat.write(notebook, tmp_path / f"{name}.ipynb")
        scores = mark_submission(tmp_path, assignment, runner).outcome.scores
        earned = {question: scores[question].kind for question in solutions(name)}
        assert earned == dict.fromkeys(earned, "right"), place
