"""The committed keys hold in this environment, for every mistake and alternative, one at a time."""

import pytest

from classlib.authoring.proofs import key_faults
from classlib.authoring.trials import run_trials
from tests.assignments.copies import NAMES, ROOT, questions, source


@pytest.mark.parametrize("name", NAMES)
def test_the_committed_keys_hold(name):
    asked = questions(name)
    trials = run_trials(source(name).cells, asked, ROOT / "solutions" / name)
    assert trials.solved.errors == {}
    assert list(key_faults(asked, {q.name: q.key for q in asked}, trials)) == []
