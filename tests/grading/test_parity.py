"""On undamaged work the gradebook is the one that stock nbgrader makes, cell for cell."""

import shutil
from contextlib import chdir
from pathlib import Path

import nbgrader
import pytest
from nbgrader.converters import Autograde, GenerateAssignment

from classlib.assignment.course import Course
from classlib.reports.update import grade_class
from tests.grading.courses import Classroom, dump

ROOT = Path(__file__).resolve().parents[2]
GUIDE = Path(nbgrader.__file__).parent / "docs/source/user_guide"
FILES = Path(nbgrader.__file__).parent / "tests/apps/files"

# nbgrader's own test notebooks: each source, and what is handed in for it.
SAMPLES = {
    "submitted-unchanged": ["submitted-unchanged", "submitted-changed"],
    "test-hidden-tests": ["test-hidden-tests"],
    "autotest-hashed": ["autotest-hashed-changed", "autotest-hashed-unchanged"],
    "autotest-hidden": ["autotest-hidden-changed-right", "autotest-hidden-changed-wrong"],
    "autotest-multi": ["autotest-multi-changed", "autotest-multi-unchanged"],
    "open_relative_file": ["open_relative_file"],
    "validation-zero-points": ["validation-zero-points"],
}


def run_stock(root, name):
    for converter in (GenerateAssignment, Autograde):
        course = Course.load(root)
        course.directory.assignment_id = name
        with chdir(root):
            converter(coursedir=course.directory, config=course.config, force=True).start()


def assert_same_gradebook(root, name, **options):
    """Returns the automatic scores."""
    run_stock(theirs := shutil.copytree(root, root.with_name("stock")), name)
    grade_class(Course.load(root), name, jobs=1, **options)
    assert dump(root) == dump(theirs)
    return [row[0] for key, row in dump(root).items() if key[0] == "grade"]


def place(source, folder, name=None):
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, folder / (name or source.name))


def test_the_course_in_nbgraders_guide(tmp_path):
    header = "c.IncludeHeaderFooter.header = 'source/header.ipynb'"
    room = Classroom(tmp_path / "ours", header)
    for folder in ("source", "submitted"):
        shutil.copytree(GUIDE / folder, room.root / folder)
    assert {0, None} < set(assert_same_gradebook(room.root, "ps1"))


def test_the_guides_autotests(tmp_path):
    room = Classroom(tmp_path / "ours", name="ps1_autotest")
    place(GUIDE / "source/ps1_autotest/problem1.ipynb", room.root / "source/ps1_autotest")
    place(GUIDE / "autotests.yml", room.root)
    squares = "def squares(n):\n    return [i * i for i in range(1, n + 1)]"
    room.submit("partly", {"problem1.ipynb": room.blank("problem1").write(squares=squares)})
    assert {0, 1} < set(assert_same_gradebook(room.root, "ps1_autotest"))


@pytest.mark.parametrize("source", SAMPLES)
def test_nbgraders_test_notebooks(tmp_path, source):
    room = Classroom(tmp_path / "ours")
    place(FILES / f"{source}.ipynb", room.root / "source/ps", "ps.ipynb")
    place(FILES / "data.txt", room.root / "source/ps")
    place(FILES / "autotests.yml", room.root)
    for work in SAMPLES[source]:
        place(FILES / f"{work}.ipynb", room.root / "submitted" / work / "ps", "ps.ipynb")
    assert assert_same_gradebook(room.root, "ps", self_test=False)


def test_a_test_that_passed_for_the_student_and_fails_here_is_not_stocks_0(tmp_path):
    room = Classroom(tmp_path)
    for folder in ("source/ps", "submitted/ann/ps"):
        place(FILES / "validating-environment-variable.ipynb", tmp_path / folder, "ps.ipynb")
    room.grade(self_test=False)
    assert "fails here with AssertionError" in room.rows()["ann"]["notes"]


@pytest.mark.parametrize("name", sorted(path.name for path in ROOT.glob("solutions/*/")))
def test_our_assignments(tmp_path, name):
    """One copy that has right, mistaken and untouched answers, as far as there are questions."""
    room = Classroom(tmp_path / "ours", name=name)
    place(ROOT / "nbgrader_config.py", room.root)
    for folder in ("solutions", "exercises"):
        shutil.copytree(ROOT / folder / name, room.root / folder / name)
    answers = {}
    for number, question in enumerate(room.questions().values()):
        if number != 2:
            is_mistaken = number % 2 and question.mistakes
            work = question.mistakes[0].code if is_mistaken else question.solution
            answers[f"{question.name}_answer"] = work
    room.submit("partly", room.blank().write(**answers))
    scores = assert_same_gradebook(room.root, name)
    assert 0 in scores and any(scores)


def test_marks_from_before_classlib_stand_unless_their_answer_has_changed(tmp_path):
    room = Classroom.with_problem_set(tmp_path)
    for student in ("ann", "bob"):
        room.submit(student, room.solved(why="Signs cancel."))
    run_stock(room.root, "ps")
    for student in ("ann", "bob"):
        room.mark(student, "why", 2, comment="Good.")
    room.submit("bob", room.solved(why="I no longer know."))
    room.grade()
    assert [row["score"] for row in room.rows().values()] == ["9", ""]
    assert "Good." in room.page("ann") and "has changed since" in room.rows()["bob"]["notes"]
