"""A homework small enough to grade in a moment, with a secret in every place that has one."""

import contextlib
import csv
import shutil

from classlib import cli
from tests.grading.courses import Classroom, answer, autotest, locked, prose, solution, written

SECRETS = {
    "solution": "chance_for / (1 - chance_for)",
    "unseen input": "0.7319",
    "alternative": "expm1",
    "hidden assert": "86421",
    "model answer": "Odds have no ceiling",
    "rubric": "One point for the range",
}
CHECK = """\
check.unseen(lambda odds: odds(0.7319))
check.tolerance(rtol=1e-9)
check.mistake("upside down", "Those are the odds against.", replace={"= p": "= 1 - p"})
check.alternative("ln", replace={"chance_for / (1 - chance_for)": "math.expm1(-math.log1p(-p))"})"""

RIGHT = "def odds(p):\n    return p / (1 - p)"
ROUNDED = "def odds(p):\n    return round(p / (1 - p), 4)"
UPSIDE_DOWN = "def odds(p):\n    return (1 - p) / p"
HALF = "def half(n):\n    return n / 2"


def build_homework(root, repository):
    """6 points for `odds`, 1 for `half` and 3 for the written `why`."""
    root.mkdir()
    shutil.copy(repository / "nbgrader_config.py", root)
    room = Classroom(root, name="hw1")
    rubric = f"{SECRETS['model answer']}.\n\n{SECRETS['rubric']}."
    room.author(
        [
            prose("# Homework 1\n\nThree short questions about odds and halves."),
            locked("setup", "import math"),
            prose("Write a function that gives the odds of an event from its probability."),
            answer(
                "odds_answer",
                solution("odds(p)", f"chance_for = p\n    return {SECRETS['solution']}"),
            ),
            autotest("odds", 6, 'check("odds", lambda odds: odds(0.2))', CHECK),
            prose("Write a function that gives one half of a number."),
            answer("half_answer", solution("half(n)", "return 0.5 * n")),
            autotest("half", 1, "assert half(2) == 1", "assert half(86421) == 86421 / 2, 86421"),
            prose("Why do we fit a line to the log-odds and not to the probability?"),
            written("why", 3, f"### BEGIN SOLUTION\n{rubric}\n### END SOLUTION"),
        ]
    )
    command(room, "build", "hw1")
    return room


def hand_in(room, odds=RIGHT, half=HALF, why="It is unbounded."):
    return bytes(room.blank().write(odds_answer=odds, half_answer=half, why=why))


def command(room, *words, status=0):
    with contextlib.chdir(room.root):
        assert cli.main(list(map(str, words))) == status


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))
