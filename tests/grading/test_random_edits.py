"""Whatever is done to the cells in JupyterLab, the mark is the earned one or there is none."""

import os
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classlib.assignment.load import load_assignment
from classlib.files import remove_tree
from classlib.grading.selftest import start_runner
from classlib.grading.submission import mark_submission
from tests.grading.courses import RIGHT, WRONG, Classroom, Notebook

POINTS = {"double": 1, "total": 2, "root": 4}
EXAMPLES = int(os.environ.get("EXAMPLES", "150"))

places = st.integers(0, 40)
edits = st.one_of(
    st.tuples(st.sampled_from(["paste", "split", "move"]), places, places),
    st.tuples(st.just("merge"), places, st.booleans()),
    st.tuples(st.just("delete a test"), places, st.none()),
    st.tuples(st.just("strip"), st.booleans(), st.booleans()),
)
efforts = st.tuples(*[st.sampled_from(["right", "right", "wrong", "untouched"])] * len(POINTS))


def apply(notebook, tests, edit, first, second):
    count = len(notebook.cells)
    if edit == "strip":
        notebook.strip(first, second)
    elif edit == "paste":
        notebook.paste(first % count, below=second % count)
    elif edit == "merge":
        notebook.merge(first % (count - 1), keep_lower=second)
    elif edit == "move":
        notebook.cells.insert(second % count, notebook.cells.pop(first % count))
    elif edit == "split":
        if breaks := notebook[first % count]["source"].count("\n"):
            notebook.split(first % count, 1 + second % breaks)
    elif found := [n for n, cell in enumerate(notebook.cells) if cell["source"] in tests]:
        notebook.delete(found[first % len(found)])


@pytest.fixture(scope="module")
def mark(tmp_path_factory):
    room = Classroom.with_problem_set(tmp_path_factory.mktemp("edits"))
    blank = room.blank()
    assignment = load_assignment(room.course, "ps")

    def marked(edit):
        room.submit("student", edit(Notebook(blank.document)))
        result = mark_submission(room.root / "submitted/student/ps", assignment, runner)
        if result.files:
            remove_tree(result.files)
        return result.outcome

    with start_runner(room.course, assignment, confined=True) as runner:
        yield marked


def test_the_mark_is_the_earned_one_or_is_left_to_a_person(mark):
    seen = Counter()

    @settings(max_examples=EXAMPLES)
    @given(efforts, st.booleans(), st.lists(edits, min_size=1, max_size=5))
    def holds(effort, has_written, sequence):
        def work(notebook):
            tests = {notebook[question]["source"] for question in POINTS}
            for name, how in zip(RIGHT, effort, strict=True):
                if how != "untouched":
                    notebook.write(**{name: (RIGHT if how == "right" else WRONG)[name]})
            if has_written:
                notebook.write(why="Two minus signs\n\nmake a plus.")
            for edit in sequence:
                apply(notebook, tests, *edit)
            return notebook

        outcome = mark(work)
        assert not outcome.problem
        for (question, points), how in zip(POINTS.items(), effort, strict=True):
            found = outcome.scores[question]
            assert found.doubt or found.points == (points if how == "right" else 0), question
        assert outcome.scores["why"].points is None or not has_written
        seen[any(found.doubt for found in outcome.scores.values())] += 1

    holds()
    assert seen[True] < 0.1 * seen.total(), "a person is asked too often"
