"""No habit of staff's loses or changes a mark in silence."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from classlib.assignment import load
from classlib.errors import CourseError
from classlib.grading.records import load_results
from tests.grading.courses import PS, Classroom, code, written
from tests.lms.homework import command, table

ROSTER = "Student,ID,Section,ps (71)\nPoints Possible,,,10\nAnn,101,A,\nBob,102,A,\n"


def with_helper(room, helper):
    answer = "def root(x):\n    return helper(x)"
    return room.solved(root_answer=answer).add(code(f"helper = {helper}"), below="setup")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    room = Classroom.with_problem_set(tmp_path_factory.mktemp("kept"))
    room.submit("101", room.solved(why="Signs cancel."))
    room.submit("102", with_helper(room, "abs"))
    (room.root / "roster.csv").write_text(ROSTER)
    command(room, "grade", "ps", "--roster", "roster.csv")
    room.mark("101", "why", 2)
    return room


@pytest.fixture
def room(graded, tmp_path):
    return Classroom(shutil.copytree(graded.root, tmp_path / "course"))


def exported(room):
    command(room, "export", "ps", "--to", "canvas")
    return {row[1]: row[3] for row in table(room.root / "grades/ps/canvas.csv")[2:]}


def contents(root):
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in root.rglob("*") if p.is_file()}


def test_reading_changes_nothing_and_sees_everything(room):
    room.override("102,,4.5,A ruling")
    before = contents(room.root)
    assert [student.score for student in load_results(room.course, "ps").students] == [9, 4.5]
    assert contents(room.root) == before


def test_the_store_only_grows(room):
    with closing(sqlite3.connect(room.root / "grades/ps/store.db")) as store:
        for statement in ("DELETE FROM event", "UPDATE event SET student = ''"):
            with pytest.raises(sqlite3.IntegrityError, match="only ever added"):
                store.execute(statement)


def test_a_damaged_store_is_named_and_left_alone(room):
    (room.root / "grades/ps/store.db").write_bytes(b"not a database" * 99)
    with pytest.raises(CourseError, match="store.db cannot be used"):
        room.grade()


def test_a_deleted_store_takes_no_mark_out_of_the_gradebook(room):
    room.grade()
    shutil.rmtree(room.root / "grades")
    room.grade()
    assert room.rows()["101"]["score"] == "9"


def test_saving_running_or_rewording_the_solution_withholds_no_mark(room):
    path = room.root / "source/ps/ps.ipynb"
    notebook = json.loads(path.read_text())
    notebook["metadata"]["language_info"] = {"name": "python", "version": "3.11.7"}
    printed = {"output_type": "stream", "name": "stdout", "text": "hello"}
    notebook["cells"][1] |= {"execution_count": 1, "outputs": [printed]}
    notebook["cells"][0]["source"] += " Good luck!"
    notebook["cells"].append(code("") | {"id": "left-by-shift-enter"})
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].splitlines(keepends=True)
    path.write_text(json.dumps(notebook, indent=1, sort_keys=True))
    assert exported(room) == {"101": "9", "102": "3"} and "9 out of 10" in room.page("101")


def test_a_new_package_withholds_no_mark_and_makes_grade_run_again(room, monkeypatch):
    monkeypatch.setattr(load, "_environment", lambda: "another")
    assert exported(room) == {"101": "9", "102": "3"}
    assert room.grade().batch.students == ["101", "102"]
    assert room.rows()["101"]["score"] == "9"


def test_changed_data_withholds_the_marks(room):
    (room.root / "source/ps/data.txt").write_text("12 4 3")
    assert exported(room) == {}


def test_a_ruling_stands_when_the_same_file_comes_under_another_name(room):
    room.override("102,,1,A ruling")
    room.grade()
    (path := room.root / "submitted/102/ps/ps.ipynb").rename(path.with_stem("ps-1"))
    assert exported(room)["102"] == "1"


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_text("")])
def test_a_lost_overrides_file_is_written_again(room, capsys, lose):
    room.override("102,,1,-1 for each day")
    room.grade()
    lose(room.root / "grades/ps/overrides.csv")
    assert exported(room)["102"] == "1" and "overrides.csv was gone" in capsys.readouterr().out
    room.override()
    assert exported(room)["102"] == "3"


def test_a_mark_is_looked_at_again_when_only_a_helper_changes(room):
    room.mark("102", "root", 1)
    room.submit("102", with_helper(room, "abs").add(code("unrelated = 1")))
    room.submit("101", room.solved(why="Signs cancel.").add(code("unrelated = 1")))
    room.grade()
    assert [row["score"] for row in room.rows().values()] == ["9", "4"]
    room.submit("102", with_helper(room, "round"))
    room.grade()
    assert "`root` has changed since it was given 1" in room.rows()["102"]["notes"]
    assert "102" not in exported(room)


def test_a_mark_is_looked_at_again_when_its_points_or_its_test_change(room):
    room.mark("102", "root", 1)
    lenient = PS[10] | {"source": "assert root(1) == 1"}
    room.author([*PS[:10], lenient, PS[11], written("why", 6, "Like signs.")])
    room.grade()
    assert "given 2 out of 3, and has other points now" in room.rows()["101"]["notes"]
    assert "given 1, and now earns more" in room.rows()["102"]["notes"]
    assert exported(room) == {}


@pytest.mark.parametrize(("column", "named"), [(6, "102: score is 8,5"), (11, "102: root is 8,5")])
def test_a_mark_typed_into_grades_csv_stops_the_export(room, capsys, column, named):
    path = room.root / "grades/ps/grades.csv"
    header, first, second = table(path)
    path.write_text("\n".join(";".join(row) for row in (header, second, first)))
    assert exported(room)["102"] == "3"  # saved by a spreadsheet, with nothing typed
    second[column] = "8,5"
    path.write_text(typed := "\n".join(";".join(row) for row in (header, second)))
    command(room, "export", "ps", "--to", "canvas", status=1)
    assert named in capsys.readouterr().err and path.read_text() == typed
    room.override("102,,8.5,As typed")
    if column != 6:
        path.unlink()
    assert exported(room)["102"] == "8.5"


def test_an_older_gradebook_puts_no_old_mark_on_a_new_answer(room, capsys):
    older = (room.root / "gradebook.db").read_bytes()
    room.submit("101", room.solved(why="I no longer know."))
    room.grade()
    room.mark("101", "why", 0)
    room.mark("102", "root", 1)
    assert exported(room) == {"101": "7", "102": "4"}
    (room.root / "gradebook.db").write_bytes(older)
    assert exported(room) == {"102": "4"}
    assert "gradebook.db was an older copy" in capsys.readouterr().out
    assert "`why` has two marks, 0 and 2" in room.rows()["101"]["notes"]
    room.mark("101", "why", 0)
    assert exported(room) == {"101": "7", "102": "4"}


def test_more_extra_credit_than_the_question_has_points_is_asked_about(room, capsys):
    room.mark("101", "root", None, extra=30)
    room.mark("102", "root", None, extra=0.5)
    assert exported(room) == {"102": "3.5"}
    assert "30 of extra credit out of 4" in room.rows()["101"]["notes"]
    room.mark("101", "root", None, extra=30)
    assert exported(room)["101"] == "39" and "Above the maximum" in capsys.readouterr().out


def test_a_question_mark_in_the_courses_path(graded, tmp_path):
    room = Classroom(shutil.copytree(graded.root, tmp_path / "why? 100%25" / "course"))
    assert exported(room) == {"101": "9", "102": "3"}
    assert [path.name for path in tmp_path.iterdir()] == ["why? 100%25"]
