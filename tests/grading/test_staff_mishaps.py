"""Regrades, manual marks, late work, and what else happens in a teaching fellow's week."""

import os
import subprocess
import sys
from contextlib import chdir
from datetime import datetime, timedelta

import pytest

from classlib.assignment.model import FIRST_COLUMNS
from classlib.cli import main
from classlib.errors import CourseError
from classlib.grading import batch, submission
from classlib.grading.locking import locked as lock
from classlib.grading.records import load_results
from tests.grading.courses import PS, WRONG, Classroom, answer, autotest, cell, dump, locked


@pytest.fixture
def room(tmp_path):
    room = Classroom.with_problem_set(tmp_path)
    room.submit("ann", room.solved(why="Signs cancel."))
    room.submit("bob", room.solved(root_answer=WRONG["root_answer"]))
    return room


def standing(room, student):
    row = room.rows()[student]
    return row["status"], row["score"]


def command(room, capsys, *options):
    with chdir(room.root):
        status = main(["grade", "ps", *options])
    return status, "".join(capsys.readouterr())


def test_a_fresh_clone_needs_no_gradebook_and_no_alembic(room, capsys, monkeypatch):
    (room.root / "roster.csv").write_text('id,name\nann,=1+1\nbob,<b>Bob</b>\ncy,"C, Y"\n')
    room.submit("dee", b"")
    with monkeypatch.context() as patch:
        patch.setenv("PATH", os.defpath)
        status, said = command(room, capsys, "--roster", "roster.csv")
    assert status == 0
    for words in ["1 graded", "1 needs_marking", "1 missing", "dee: ps.ipynb is empty", "3/3"]:
        assert words in said
    rows = room.rows()
    assert list(rows["ann"]) == [*FIRST_COLUMNS, "double", "total", "root", "why"]
    assert list(rows["bob"].values())[:8] == [
        "bob",
        "<b>Bob</b>",
        "graded",
        "3",
        "0",
        "0",
        "3",
        "10",
    ]
    assert (rows["ann"]["name"], standing(room, "cy")) == ("'=1+1", ("missing", ""))
    assert "&lt;b&gt;Bob" in room.page("bob") and (room.root / "grades/ps/report.html").exists()
    with room.gradebook() as book:
        assert book.find_submission("ps", "bob").score == 3


def test_a_manual_mark_is_picked_up_without_running_anything(room, monkeypatch):
    room.grade()
    assert standing(room, "ann") == ("needs_marking", "")
    assert load_results(room.course, "ps").students[0].score is None
    room.mark("ann", "why", 2.5, comment="Say <why> they do.")
    monkeypatch.setattr(batch.selftest, "start_runner", None)
    assert room.grade().batch.students == []
    assert standing(room, "ann") == ("graded", "9.5")
    assert "Say &lt;why&gt; they do." in room.page("ann") and "9.5 out of 10" in room.page("ann")


@pytest.mark.parametrize(
    ("setting", "change"),
    [
        ("sanitize_preprocessors", ".append('nbconvert.preprocessors.RegexRemovePreprocessor')"),
        ("autograde_preprocessors", " = ['nbconvert.preprocessors.RegexRemovePreprocessor']"),
        ("post_convert_hook", " = lambda **_: None"),
    ],
)
def test_a_course_with_grading_steps_of_its_own_is_refused(room, setting, change):
    room.configure(f"c.Autograde.{setting}{change}")
    with pytest.raises(CourseError, match=f"step of its own in Autograde.{setting}"):
        room.grade()
    assert not (room.root / "gradebook.db").exists()


def test_a_spare_copy_of_the_source_is_refused(room):
    source = room.root / "source/ps/ps.ipynb"
    source.with_stem("ps-Copy1").write_text(source.read_text().replace("2 * x", "x + x"))
    with pytest.raises(CourseError, match="ps-Copy1.ipynb and ps.ipynb .* same questions"):
        room.grade()


def test_handing_in_again_reopens_only_a_mark_on_a_changed_answer(room):
    room.grade()
    room.mark("ann", "why", 2, comment="Good.")
    room.submit("ann", room.solved(why="Signs cancel.", total_answer="total = 0"))
    assert room.grade().batch.students == ["ann"]
    assert standing(room, "ann") == ("graded", "7")

    room.submit("ann", room.solved(why="I no longer know."))
    for _ in range(2):
        room.grade()
        assert standing(room, "ann") == ("needs_marking", "")
    assert "`why` has changed since it was given 2" in room.rows()["ann"]["notes"]
    assert dump(room.root)["grade", "ps", "ann", "ps", "why"][:3] == (None, 2, True)
    room.mark("ann", "why", 2)
    room.grade()
    assert standing(room, "ann") == ("graded", "9")


def test_fixed_added_and_removed_tests_regrade_and_keep_manual_marks(room, capsys):
    room.grade()
    room.mark("ann", "why", 2, comment="Good.")
    room.mark("bob", "double", 0.5)
    cells = [c for c in PS if c["metadata"].get("nbgrader", {}).get("grade_id") != "double"]
    cells[9:10] = [autotest("root", 4, "assert root(1) == 1"), autotest("new", 8, "", "root(-1);")]
    cells[8] = answer(
        "root_answer", "def root(x):\n    ### BEGIN SOLUTION\n    return x\n    ### END SOLUTION"
    )
    room.author(cells)
    status, said = command(room, capsys)
    assert (status, standing(room, "ann"), standing(room, "bob")) == (
        0,
        ("graded", "8"),
        ("graded", "14"),
    )
    assert "ann: 7 -> 6 (-1)" in said and "bob: 3 -> 14 (+11)" in said
    assert "Good." in room.page("ann") and "Edited" not in room.rows()["ann"]["notes"]
    assert (
        "bob,ps,double,manual_score: 0.5" in (room.root / "grades/ps/removed_marks.csv").read_text()
    )
    with room.gradebook() as book:
        handed_in = book.find_submission("ps", "ann")
        assert (handed_in.score, handed_in.max_score) == (8, 17)


def test_a_regrade_that_fails_takes_down_the_old_mark(room):
    room.grade()
    room.mark("ann", "why", 2)
    room.submit("ann", b"{")
    room.grade()
    assert standing(room, "ann") == ("needs_attention", "")
    assert not list(room.root.glob("feedback/ann/ps/*")) + list(
        room.root.glob("autograded/ann/ps/*")
    )
    assert dump(room.root)["grade", "ps", "ann", "ps", "root"][:3] == (None, None, True)
    room.submit("ann", room.solved(why="Signs cancel."))
    room.grade()
    assert standing(room, "ann") == ("graded", "9")


def test_a_solution_that_fails_here_stops_the_run(room, capsys):
    room.author(
        [locked("library", "import not_installed"), autotest("uses", 1, "not_installed.x"), *PS]
    )
    status, said = command(room, capsys)
    assert status == 1 and "not_installed" in said and "--no-self-test" in said
    assert not [name for name in ("autograded", "gradebook.db") if (room.root / name).exists()]
    assert command(room, capsys, "--no-self-test")[0] == 0
    assert room.rows()["bob"]["auto_score"] == "3"

    room.author([autotest("uses", 1, "assert False"), *PS])
    assert command(room, capsys)[0] == 1
    assert room.rows()["bob"]["auto_score"] == ""


@pytest.mark.parametrize("slip", [30, -1])
def test_a_manual_mark_outside_the_points_waits_for_confirmation(room, slip):
    room.grade()
    room.mark("ann", "why", slip)
    for _ in range(2):
        room.grade()
        assert standing(room, "ann") == ("needs_marking", "")
    room.mark("ann", "why", slip)
    room.grade(only=["ann"])
    assert standing(room, "ann") == ("graded", str(7 + slip))


def test_a_second_run_says_why_it_cannot_start(room):
    with lock(room.course, "ps"):
        second = subprocess.run(
            [sys.executable, "-m", "classlib", "grade", "ps"],
            cwd=room.root,
            capture_output=True,
            text=True,
        )
    assert second.returncode == 1 and "already running" in second.stderr


def test_a_mark_entered_during_a_run_is_kept(room):
    room.grade()

    def meanwhile(done, total):
        if done == 1:
            room.mark("ann", "why", 3)

    room.grade(only=["ann", "bob"], progress=meanwhile)
    assert standing(room, "ann") == ("graded", "10")


def test_one_student_can_be_graded_alone(room, capsys):
    assert command(room, capsys, "--student", "bob")[0] == 0
    assert (standing(room, "ann")[0], standing(room, "bob")[1]) == ("needs_attention", "3")
    status, said = command(room, capsys, "--student", "nobody")
    assert status == 1 and "no submission" in said


def test_a_fault_on_one_submission_does_not_stop_the_class(room, monkeypatch):
    def faulty(cells, template, real=submission.Repairer):
        return 1 / 0 if "Signs" in cells[-1].text else real(cells, template)

    monkeypatch.setattr(submission, "Repairer", faulty)
    room.grade()
    assert (standing(room, "ann"), standing(room, "bob")[1]) == (("needs_attention", ""), "3")
    assert "grades/ps/grader.log" in room.rows()["ann"]["notes"]
    log = (room.root / "grades/ps/grader.log").read_text()
    assert "Traceback" in log and "in faulty" in log and "ZeroDivisionError" in log


def test_a_refused_command_leaves_nothing_behind(room, capsys):
    (room.root / "download.zip").write_bytes(b"PK")
    assert command(room, capsys, "--from", "download.zip")[0] == 1
    assert not (room.root / "grades").exists()


def test_a_deleted_gradebook_is_rebuilt(room):
    room.grade()
    room.mark("ann", "why", 2, comment="Good.")
    room.grade()
    before = dump(room.root)
    (room.root / "gradebook.db").unlink()
    assert room.grade().batch.students == []
    assert dump(room.root) == before


HALF_OFF = """
from nbgrader.plugins import BasePlugin
class HalfOff(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return score / 2
c.AssignLatePenalties.plugin_class = HalfOff
"""


def test_the_late_penalty_follows_the_current_total(room):
    room.configure(HALF_OFF)
    room.submit("ann", {"timestamp.txt": b"2027-03-06 01:00:00.000000 UTC"})
    room.submit("bob", {"timestamp.txt": b"2027-03-06 04:59:00 +0500"})
    room.grade()
    with room.gradebook() as book:
        book.update_or_create_assignment("ps", duedate=datetime(2027, 3, 6))
    room.mark("ann", "why", 3)
    room.grade()
    assert [room.rows()["ann"][column] for column in ("late_penalty", "score")] == ["5", "5"]
    assert standing(room, "bob") == ("graded", "3")
    assert "A late penalty of 5" in room.page("ann")
    with room.gradebook() as book:
        handed_in = book.find_submission("ps", "ann")
        assert handed_in.late_submission_penalty == 5
        handed_in.extension = timedelta(days=1)
        book.db.commit()
    assert load_results(room.course, "ps").students[0].score == 10


def test_several_notebooks_with_tasks_and_an_editable_file(tmp_path):
    room = Classroom(tmp_path, "c.Autograde.exclude_overwriting = {'ps': ['mine.py']}")
    scheme = "Tidy up.\n=== BEGIN MARK SCHEME ===\nA point for commas.\n=== END MARK SCHEME ==="
    room.author(
        [
            answer("a", "open('passed_on', 'w').write('5')"),
            autotest("q1", 1, "import mine\nassert mine.N == 7"),
            cell("markdown", scheme, "tidy", task=True, locked=True, points=2),
        ],
        notebook="one",
    )
    room.author(
        [answer("b", "n = 5"), autotest("q1", 4, "assert n == int(open('passed_on').read())")],
        notebook="two",
    )
    (tmp_path / "source/ps/mine.py").write_text("N = 7")
    one = room.blank("one").write(a="open('passed_on', 'w').write('5')")
    two = room.blank("two").write(b="n = 5")
    room.submit("both", {"x.ipynb": two, "y.ipynb": one, "mine.py": b"N = 0"})
    room.submit("first", {"one.ipynb": one})
    room.submit("unsure", {"one.ipynb": one, "two.pdf": b"%PDF"})
    room.grade()
    rows = room.rows()
    assert list(rows["both"].items())[9:] == [("one/q1", "0"), ("tidy", ""), ("two/q1", "4")]
    assert list(rows["first"].values())[9:] == ["1", "", "0"]
    assert "two.ipynb was not handed in" in rows["first"]["notes"]
    assert rows["unsure"]["status"] == "needs_attention"
    assert "Tidy up." in room.page("both", "two") and "commas" not in room.page("both", "one")


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (lambda room: room.author(PS, language="R"), "Use `nbgrader autograde`"),
        (lambda room: room.author([PS[3], PS[3]]), "ps.ipynb is not a valid nbgrader source"),
        (lambda room: room.configure("c.GradingLimits.memory = 1"), "memory_mb"),
        (lambda room: room.configure("oops("), "nbgrader_config.py cannot be run"),
        (lambda room: (room.root / "source/ps").rename(room.root / "source/x"), "Choose from: x"),
    ],
)
def test_a_course_that_cannot_be_graded_gets_a_message(room, spoil, advice):
    spoil(room)
    with pytest.raises(CourseError, match=advice):
        room.grade()
