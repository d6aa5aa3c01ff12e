"""The assignments under nbgrader's own commands.

Each copy with mistakes makes one in every other question, which keeps the class small;
test_keys.py tries them singly. EVERY_MISTAKE=1 gives each mistake a copy of its own.
"""

import os
import subprocess

import nbformat
import pytest
from nbgrader.api import Gradebook

from tests.assignments.copies import NAMES, ROOT, questions, solutions, student_copy


def nbgrader(course, *arguments):
    done = subprocess.run(["nbgrader", *arguments], cwd=course, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def copies_with_mistakes(name):
    asked = questions(name)
    if os.environ.get("EVERY_MISTAKE"):
        return [{q.name: mistake} for q in asked for mistake in q.mistakes]
    return [
        {q.name: q.mistakes[0] for q in asked[start::2]}
        for start in (0, 1)[: 1 + (name in ("ex02", "ex03"))]
    ]


def hand_in(course, student, name, answers):
    folder = course / "submitted" / student / name
    folder.mkdir(parents=True)
    nbformat.write(student_copy(name, answers), folder / f"{name}.ipynb")


def lost(course, student, name):
    """The points lost on each machine-marked question that lost any, as a proportion."""
    with Gradebook(f"sqlite:///{course}/gradebook.db", "classlib") as gradebook:
        grades = gradebook.find_submission_notebook(name, name, student).grades
        marked = [grade for grade in grades if grade.cell_type == "code"]
        return {
            g.name: 1 - g.auto_score / g.max_score for g in marked if g.auto_score != g.max_score
        }


@pytest.mark.parametrize("name", NAMES)
def test_marks_and_hints(course, name):
    nbgrader(course, "generate_assignment", name, "--force")
    path = f"exercises/{name}/{name}.ipynb"
    assert nbformat.read(course / path, 4) == nbformat.read(ROOT / path, 4)

    solved, copies = solutions(name), copies_with_mistakes(name)
    hand_in(course, "solved", name, solved)
    hand_in(course, "untouched", name, {})
    for number, made in enumerate(copies):
        hand_in(course, f"sim{number}", name, solved | {q: m.code for q, m in made.items()})
    if name == "ex02":
        hand_in(course, "near", name, solved | {"guess": "beta0, beta1 = -0.6, 0.7"})
    nbgrader(course, "autograde", name)

    assert lost(course, "solved", name) == {}
    assert lost(course, "untouched", name) == dict.fromkeys(solved, 1)
    if name == "ex02":
        assert lost(course, "near", name) == {"guess": 0.5}
    for number, made in enumerate(copies):
        assert lost(course, f"sim{number}", name) == pytest.approx(
            {question: 1 - mistake.credit for question, mistake in made.items()}
        )
        marked = nbformat.read(course / f"autograded/sim{number}/{name}/{name}.ipynb", 4)
        cells = {cell.metadata.nbgrader.grade_id: cell for cell in marked.cells}
        for question, mistake in made.items():
            said = (
                out.get("evalue") or out.get("data", {}).get("text/plain", "")
                for out in cells[question].outputs
            )
            assert mistake.hint in "".join(said)


def test_a_source_validates(course):
    assert "Success!" in nbgrader(course, "validate", "solutions/ex02/ex02.ipynb")
