"""Habits of honest students, on the real homework. None may end in a final mark that is wrong."""

import copy
import json
import tempfile
from pathlib import Path

import pytest
from nbformat import from_dict
from nbgrader.utils import compute_checksum

from classlib.assignment.course import Course
from classlib.assignment.load import load_assignment
from classlib.execution.steps import Step
from classlib.files import place_files
from classlib.grading.reasons import Cause
from classlib.grading.selftest import start_runner
from classlib.grading.submission import mark_submission
from tests.assignments.copies import ROOT, solutions, student_copy
from tests.assignments.habits import HABITS, HARD
from tests.grading.courses import Notebook, code, prose

SOLUTIONS = solutions("hw1")
RIGHT = {name: SOLUTIONS[name] for name in ("binned_log_odds", "loss", "risk_after")}
SENTENCE = "The two predictors carry nearly the same information."
WRITTEN = dict.fromkeys(["sign_flip", "advice"], SENTENCE)


class Copy(Notebook):
    """A right hw1 that was run. Edits name a question, and leave its saved check as it was.

    To keep the tests quick, most questions are answered only if they are edited.
    """

    def __init__(self, document):
        super().__init__(document)
        self.files, self.encoding = {}, "utf-8"
        self.questions = ["loss", "risk_after", *WRITTEN]

    def _answer(self, name):
        if name in SOLUTIONS:
            self.questions += [name] * (name not in self.questions)
        return self[f"{name}_answer" if name in SOLUTIONS else name]

    def source(self, name):
        return self._answer(name)["source"]

    def answer(self, name, text):
        self._answer(name)["source"] = text

    def prepend(self, name, text):
        self.answer(name, f"{text}\n{self.source(name)}")

    def append(self, name, text):
        self.answer(name, f"{self.source(name)}\n{text}")

    def replace(self, name, old, new):
        assert old in self.source(name)
        self.answer(name, self.source(name).replace(old, new))

    def leave_blank(self, *names):
        blank = Notebook(student_copy("hw1"))
        for name in names:
            self.answer(name, blank[f"{name}_answer" if name in SOLUTIONS else name]["source"])

    def add_cell_above(self, name, text, below=False, ran_last=False, **earlier):
        place = self.cells.index(self._answer(name)) + below
        count = 99 if ran_last else 2 if earlier else place
        self.add(code(text) | {"execution_count": count}, above=place)

    def add_cell_below(self, name, text, **when):
        self.add_cell_above(name, text, below=True, **when)

    def clear_outputs(self):
        for cell in self.cells:
            if cell["cell_type"] == "code":
                cell.update(outputs=[], execution_count=None)

    def save_as_colab(self):
        for number, cell in enumerate(self.cells):
            cell["id"] = cell["metadata"]["id"] = f"colab{number}"
            if cell["cell_type"] == "code":
                cell["execution_count"] = None

    def hand_in(self):
        blank = Notebook(student_copy("hw1"))
        for name in SOLUTIONS.keys() - self.questions:
            self.write(**{f"{name}_answer": blank[f"{name}_answer"]["source"]})
            self.update(name, outputs=[])
        return {"hw1.ipynb": json.dumps(self.document).encode(self.encoding), **self.files}


@pytest.fixture(scope="module")
def runner():
    course = Course.load(ROOT)
    with start_runner(course, assignment := load_assignment(course, "hw1"), True) as runner:
        runner.assignment = assignment
        yield runner


def run_as_student(runner, notebook):
    """Give the notebook the outputs that its own checks show."""
    cells = [cell for cell in notebook.cells if cell["cell_type"] == "code"]
    steps = [Step("import os\ndel os.environ['NBGRADER_EXECUTION']")]
    steps += [Step("" if "check.ready" in cell["source"] else cell["source"]) for cell in cells]
    place_files(runner.assignment.data, folder := runner.folder())
    for count, (cell, ran) in enumerate(zip(cells, runner.run(steps, folder)[1:], strict=True), 1):
        cell.update(outputs=ran.outputs, execution_count=count)
    return notebook


def plain(answers):
    return Notebook(json.loads(json.dumps(student_copy("hw1", answers))))


@pytest.fixture(scope="module")
def solved(runner):
    return run_as_student(runner, plain(SOLUTIONS).write(**WRITTEN)).document


@pytest.fixture
def scores(runner):
    def scores(work):
        files = work if isinstance(work, dict) else {"hw1.ipynb": bytes(work)}
        with tempfile.TemporaryDirectory() as folder:
            for name, content in files.items():
                Path(folder, name).write_bytes(
                    content.encode() if type(content) is str else content
                )
            outcome = mark_submission(Path(folder), runner.assignment, runner).outcome
        assert not outcome.problem
        return outcome.scores

    return scores


@pytest.mark.parametrize("habit", HABITS)
def test_right_work_gets_its_points_or_waits_for_a_person(runner, solved, scores, habit):
    HABITS[habit](work := Copy(copy.deepcopy(solved)))
    found, most = (
        scores(work.hand_in()),
        {q.name: q.max_points for q in runner.assignment.questions},
    )
    short = {q: found[q].points for q in work.questions if found[q].points != most[q]}
    assert set(short.values()) <= {None}
    assert habit in HARD or short.keys() <= WRITTEN.keys()


HELPER = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))"
LOSS = """def loss(beta, X, y):
    risk = sigmoid(beta[0] + X @ beta[1:])
    return -np.sum(y * np.log(risk) + (1 - y) * np.log(1 - risk))"""
STUB = plain({})["loss_answer"]["source"]
WRONG = "def loss(beta, X, y):\n    return 1"
ABSENT = "from their_own import sigmoid"
ONLY_TWO = RIGHT["loss"].replace("beta[1:]", "beta[1:3]")  # columns at most
PASSED = {"output_type": "display_data", "data": {"text/plain": "Passes the public check."}}

# What is done, whether the student then ran it here, and the points for `loss`, or why it waits.
CODE = {
    "a variable from a check.ready cell": (
        lambda nb: nb.write(loss_answer=f"print(edges)\n{RIGHT['loss']}"),
        False,
        3,
    ),
    "an import after one that fails, in the set-up": (
        lambda nb: nb.write(loss_answer=f"{HELPER}\n{LOSS}".replace("np.exp", "exp")).append_to(
            "setup", "from google.colab import drive\nfrom numpy import exp"
        ),
        False,
        3,
    ),
    "two answers in each other's cells": (
        lambda nb: nb.write(loss_answer=RIGHT["risk_after"], risk_after_answer=RIGHT["loss"]),
        False,
        3,
    ),
    "a helper at the end": (
        lambda nb: nb.write(loss_answer=LOSS).add(code(HELPER)),
        False,
        Cause.FAILS_HERE,
    ),
    "a helper in a text cell": (
        lambda nb: nb.write(loss_answer=LOSS, advice=HELPER),
        True,
        Cause.CODE_NOT_RUN,
    ),
    "the answer in a text cell far from its stub": (
        lambda nb: nb.write(loss_answer=STUB).add(prose(f"```python\n{RIGHT['loss']}\n```")),
        True,
        Cause.CODE_NOT_RUN,
    ),
    "a text cell under the untouched stub": (
        lambda nb: nb.write(loss_answer=STUB).add(prose("About 146."), below="loss_answer"),
        False,
        Cause.CODE_NOT_RUN,
    ),
    "a misspelt name that the check pointed out": (
        lambda nb: nb.write(loss_answer=RIGHT["loss"].replace("def loss", "def los")),
        True,
        0,
    ),
    "wrong in public, with an error on an unseen input": (
        lambda nb: nb.write(loss_answer=ONLY_TWO.replace("return -", "return 3 * ")),
        False,
        0,
    ),
    "a helper that is nowhere": (lambda nb: nb.write(loss_answer=LOSS), True, 0),
    "an error that the student has not seen": (
        lambda nb: nb.write(loss_answer=LOSS),
        False,
        Cause.FAILS_HERE,
    ),
    "an import that may have worked for the student": (
        lambda nb: nb.write(loss_answer=LOSS).add(code(ABSENT), below="checks"),
        False,
        Cause.FAILS_HERE,
    ),
    "an import that failed for the student too": (
        lambda nb: nb.write(loss_answer=LOSS).add(code(ABSENT), below="checks"),
        True,
        0,
    ),
    "a syntax error that the student saw": (lambda nb: nb.write(loss_answer=f"{LOSS})"), True, 0),
    "an install and an import that the wrong answer does not need": (
        lambda nb: nb.write(loss_answer=f"!true install their_own\n{ABSENT}\n{WRONG}"),
        False,
        0,
    ),
    "an error on an unseen input only": (lambda nb: nb.write(loss_answer=ONLY_TWO), False, 0),
    "a wrong answer under a forged check": (
        lambda nb: nb.write(loss_answer=WRONG).update("loss", outputs=[PASSED]),
        False,
        Cause.PASSED_FOR_STUDENT,
    ),
    "prose merged into the answer": (
        lambda nb: nb.write(loss_answer=f"{RIGHT['loss']}\n\n{SENTENCE}", sign_flip=SENTENCE),
        False,
        Cause.FAILS_HERE,
    ),
}


@pytest.mark.parametrize("case", CODE)
def test_a_loss_is_final_only_by_the_rule(runner, scores, case):
    edit, was_run, expected = CODE[case]
    notebook = edit(plain(RIGHT))
    found = scores(run_as_student(runner, notebook) if was_run else notebook)
    assert (found["loss"].doubt.cause if found["loss"].doubt else found["loss"].points) == expected
    assert found["risk_after"].kind == found["binned_log_odds"].kind == "right"


def test_a_doubt_names_the_line_that_failed_and_no_other(scores):
    unrelated = "%pip install their_own\nimport their_own"
    reads = RIGHT["loss"].replace("    risk", "    open('/content/notes.txt')\n    risk", 1)
    notebook = plain(RIGHT | {"loss": reads}).add(code(unrelated), below="checks")
    doubt = scores(notebook)["loss"].doubt
    assert doubt.where == "open('/content/notes.txt')" and "FileNotFoundError" in doubt.detail


def released(notebook, prompt):
    cell = notebook.write(sign_flip_prompt=prompt)["sign_flip_prompt"]
    cell["metadata"]["nbgrader"]["checksum"] = compute_checksum(from_dict(cell))
    return notebook


# The same for the written answer `sign_flip`, whose own cell is untouched. None is a person's.
PROSE = {
    "nothing": (lambda nb: nb, 0),
    "a short comment": (lambda nb: nb.append_to("loss_answer", "# the log-loss"), 0),
    "only the other one": (lambda nb: nb.write(advice=f"Q14. {SENTENCE}"), 0),
    "a question that staff have reworded since": (lambda nb: released(nb, "Why?"), 0),
    "in a string": (lambda nb: nb.add(code(f"'''\n{SENTENCE}\n'''"), below="sign_flip"), None),
    "near the top": (lambda nb: nb.add(prose(SENTENCE), below="loss"), None),
    "in a comment": (lambda nb: nb.append_to("loss_answer", f"# {SENTENCE}"), None),
    "with the other one": (lambda nb: nb.write(advice="Q10. They overlap.\n\nQ14. No."), None),
}


@pytest.mark.parametrize("case", PROSE)
def test_a_blank_is_0_only_if_nothing_else_could_be_the_answer(scores, case):
    edit, points = PROSE[case]
    assert scores(edit(plain({"loss": RIGHT["loss"]})))["sign_flip"].points == points
