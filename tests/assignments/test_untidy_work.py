"""Habits of honest students, on the real homework. None may end in a final mark that is wrong."""

import json

import pytest

from classlib.assignment.course import Course
from classlib.assignment.load import load_assignment
from classlib.grading.selftest import start_runner
from classlib.grading.submission import mark_submission
from tests.assignments.copies import ROOT, solutions, student_copy
from tests.grading.courses import Notebook, code, prose

RIGHT = {name: solutions("hw1")[name] for name in ("binned_log_odds", "loss", "risk_after")}
HELPER = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))"
LOSS = """def loss(beta, X, y):
    risk = sigmoid(beta[0] + X @ beta[1:])
    return -np.sum(y * np.log(risk) + (1 - y) * np.log(1 - risk))"""
IMPORTS = "from google.colab import drive\nfrom scipy.special import expit as sigmoid"
SENTENCE = "The two predictors carry nearly the same information."
RAN = {"execution_count": 4}
FAILED = RAN | {"outputs": [{"output_type": "error"}]}


@pytest.fixture(scope="module")
def scores(tmp_path_factory):
    course, folder = Course.load(ROOT), tmp_path_factory.mktemp("work")
    assignment = load_assignment(course, "hw1")

    def scores(habit):
        notebook = Notebook(json.loads(json.dumps(student_copy("hw1", RIGHT))))
        (folder / "hw1.ipynb").write_bytes(bytes(habit(notebook)))
        return mark_submission(folder, assignment, runner).outcome.scores

    with start_runner(course, assignment, confined=True) as runner:
        yield scores


# What is done, and the points for `loss`, out of 3. None leaves it to a person.
CODE = {
    "a variable from a check.ready cell": (
        lambda nb: nb.write(loss_answer=f"print(edges)\n{RIGHT['loss']}"),
        3,
    ),
    "an import after one that fails, in the set-up": (
        lambda nb: nb.write(loss_answer=LOSS).append_to("setup", IMPORTS),
        3,
    ),
    "two answers in each other's cells": (
        lambda nb: nb.write(loss_answer=RIGHT["risk_after"], risk_after_answer=RIGHT["loss"]),
        3,
    ),
    "a helper at the end": (lambda nb: nb.write(loss_answer=LOSS).add(code(HELPER)), None),
    "a helper in a text cell": (lambda nb: nb.write(loss_answer=LOSS, advice=HELPER), None),
    "a helper that is nowhere": (lambda nb: nb.write(loss_answer=LOSS), 0),
    "an import that worked for the student": (
        lambda nb: nb.write(loss_answer=LOSS).add(code(IMPORTS) | RAN, below="checks"),
        None,
    ),
    "an import that failed for the student too": (
        lambda nb: nb.write(loss_answer=LOSS).add(code(IMPORTS) | FAILED, below="checks"),
        0,
    ),
    "an import that the wrong answer does not need": (
        lambda nb: nb.write(loss_answer="def loss(*_): return 1").add(code(IMPORTS) | RAN, above=3),
        0,
    ),
    "prose merged into the answer": (
        lambda nb: nb.write(loss_answer=f"{RIGHT['loss']}\n\n{SENTENCE}", sign_flip=SENTENCE),
        None,
    ),
}
# The same for the written answer `sign_flip`, whose own cell is untouched.
WRITTEN = {
    "nothing": (lambda nb: nb, 0),
    "only the other one": (lambda nb: nb.write(advice=f"Q14. {SENTENCE}"), 0),
    "in a string": (lambda nb: nb.add(code(f"'''\n{SENTENCE}\n'''"), below="sign_flip"), None),
    "near the top": (lambda nb: nb.add(prose(SENTENCE), below="loss"), None),
    "in a comment": (lambda nb: nb.append_to("loss_answer", f"# Q10: {SENTENCE}"), None),
    "a comment on the code": (lambda nb: nb.append_to("loss_answer", f"# {SENTENCE}"), 0),
    "with the other one": (lambda nb: nb.write(advice="Q10. They overlap.\n\nQ14. No."), None),
}


@pytest.mark.parametrize(
    ("question", "habit", "points"),
    [
        pytest.param(question, *cases[name], id=name)
        for question, cases in [("loss", CODE), ("sign_flip", WRITTEN)]
        for name in cases
    ],
)
def test_the_mark_is_the_fair_one_or_is_left_to_a_person(scores, question, habit, points):
    found = scores(habit)
    assert found[question].points == points
    assert found["risk_after"].kind == found["binned_log_odds"].kind == "right"
