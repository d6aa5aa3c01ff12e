"""What version 0.2.0 stored opens whole. ``version_1/make.py`` tells the course's story."""

import zipfile
from pathlib import Path

import pytest
from traitlets.utils.importstring import import_item

from classlib.grading.records import load_results
from classlib.reports.nbgrader_plugin import HideTests
from tests.grading.courses import PS, Classroom, dump
from tests.grading.test_kept_marks import contents
from tests.lms.homework import command, table


@pytest.fixture
def room(tmp_path):
    zipfile.ZipFile(Path(__file__).parent / "version_1/course.zip").extractall(tmp_path)
    return Classroom(tmp_path)


def marks(room):
    """grades.csv without its notes, and without 105, whose ruling 0.2.0 let lapse unasked."""
    return {s: row | {"notes": ""} for s, row in room.rows().items() if s != "105"}


def test_reading_it_changes_nothing(room):
    before = contents(room.root)
    scores = {s.id: s.score for s in load_results(room.course, "ps").students if s.score}
    assert scores == {"101": 9.75, "103": 6.5, "104": 11, "106": 3.5, "107": 7}
    assert contents(room.root) == before


def test_every_mark_is_as_it_was_before_and_after_a_regrade(room, capsys):
    before, gradebook = marks(room), dump(room.root)
    sheet = table(room.root / "grades/ps/canvas.csv")
    for words in (["export", "ps", "--to", "canvas"], ["grade", "ps"]):
        command(room, *words)
        assert (marks(room), dump(room.root)) == (before, gradebook)
        assert "Say why they cancel." in room.page("101")
        assert "edit its reason to keep it" in room.rows()["105"]["notes"]
        assert "'whose.ipynb' names no student" in capsys.readouterr().out
    assert "LATE" in room.rows()["104"]["notes"]

    uploaded = (room.root / "gradebook.csv").read_text().replace("Monday,\n", "Monday, \n", 1)
    (room.root / "fresh.csv").write_text(uploaded.replace("108,Monday, ", "108,Monday,0"))
    room.mark("102", "why", 3)
    command(room, "export", "ps", "--to", "canvas", "--roster", "fresh.csv")
    again = {row[1]: row[3] for row in table(room.root / "grades/ps/canvas.csv")}
    assert again == {row[1]: row[3] for row in sheet if row[1] != "105"} | {"102": "20"}
    assert "103 S103, Simulated: 15 there, 13 here" in capsys.readouterr().out
    with zipfile.ZipFile(room.root / "grades/ps/canvas_feedback.zip") as returned:
        assert "s102simulated_102_20_ps-1.ipynb" in returned.namelist()


def test_an_old_mark_outlasts_a_resubmission_only_on_the_same_answer(room):
    room.submit("101", room.solved(why="Signs cancel.", total_answer="total = 0"))
    room.submit("104", room.solved(why="Another proof."))
    room.grade()
    assert (room.rows()["101"]["score"], room.rows()["104"]["score"]) == ("7.75", "")


def test_marks_of_a_source_that_has_changed_since_are_not_current(room):
    room.author([*PS[:4], PS[4] | {"source": "assert double(3) == 6"}, *PS[5:]])
    assert {s.id for s in load_results(room.course, "ps").students if s.score} == {"103"}


def test_its_config_still_names_the_plugin(room):
    assert HideTests in map(import_item, room.course.config.GenerateFeedback.preprocessors)
