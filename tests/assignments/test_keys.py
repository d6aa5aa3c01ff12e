"""The committed keys hold in this environment, for every mistake and alternative, one at a time."""

import pytest

from classlib.authoring.lint import survivors
from classlib.authoring.run_variants import assignment_of, run_solution, run_variants
from classlib.authoring.validate_keys import key_faults
from tests.assignments.copies import NAMES, ROOT, questions, source


@pytest.mark.parametrize("name", NAMES)
def test_the_committed_keys_hold(name):
    asked, cells = questions(name), source(name).cells
    assignment = assignment_of(cells, asked, ROOT / "solutions" / name)
    solution = run_solution(assignment, cells)
    assert solution.solved.errors == {}
    runs = run_variants(assignment, {q.name: q.mistakes + q.alternatives for q in asked})
    assert list(key_faults(asked, {q.name: q.key for q in asked}, solution, runs)) == []


def test_the_build_found_nothing_that_a_test_lets_through():
    assert list(survivors(ROOT)) == []
