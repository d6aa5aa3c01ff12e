"""The committed keys hold in this environment, for every mistake and alternative, one at a time."""

import pytest

from classlib.authoring.run_variants import run_variants
from classlib.authoring.validate_keys import key_faults
from tests.assignments.copies import NAMES, ROOT, questions, source


@pytest.mark.parametrize("name", NAMES)
def test_the_committed_keys_hold(name):
    asked = questions(name)
    runs = run_variants(source(name).cells, asked, ROOT / "solutions" / name)
    assert runs.solved.errors == {}
    assert list(key_faults(asked, {q.name: q.key for q in asked}, runs)) == []
