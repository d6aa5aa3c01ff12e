import json

import pytest

from classlib.errors import CourseError
from classlib.workspace.copying import copy_course

NAME = "exercises/ex01/ex01.ipynb"


@pytest.fixture
def folders(tmp_path):
    course, work = tmp_path / "course", tmp_path / "work"
    for name in [NAME, "start.ipynb", "solutions/ex01/ex01.ipynb", "exercises/ex01/.hidden/x"]:
        (course / name).parent.mkdir(parents=True, exist_ok=True)
        (course / name).write_text("first")
    copy_course(work, course)
    return course, work


def texts(work):
    return {file.name: file.read_text() for file in (work / NAME).parent.iterdir()}


def test_only_what_is_for_students_is_copied(folders):
    _, work = folders
    copied = {p.relative_to(work).as_posix() for p in work.rglob("*") if p.is_file()}
    assert copied == {NAME, "start.ipynb", ".classlib.json"}


def test_an_untouched_file_is_updated(folders):
    course, work = folders
    (course / NAME).write_text("second")
    assert copy_course(work, course).updated == [NAME]
    assert texts(work) == {"ex01.ipynb": "second"}


def test_edits_survive_every_update(folders):
    course, work = folders
    (work / NAME).write_text("mine")
    copy_course(work, course)
    assert texts(work) == {"ex01.ipynb": "mine"}

    (course / NAME).write_text("second")
    assert copy_course(work, course).beside == {NAME: "exercises/ex01/ex01-v2.ipynb"}
    (work / NAME).with_stem("ex01-v2").write_text("mine again")
    assert copy_course(work, course).beside == {}

    (course / NAME).write_text("third")
    copy_course(work, course)
    expected = {"ex01.ipynb": "mine", "ex01-v2.ipynb": "mine again", "ex01-v3.ipynb": "third"}
    assert texts(work) == expected


def test_edits_survive_a_damaged_record(folders):
    course, work = folders
    (work / NAME).write_text("mine")
    (work / ".classlib.json").write_text("{")
    copy_course(work, course)
    assert texts(work) == {"ex01.ipynb": "mine", "ex01-v2.ipynb": "first"}


def test_the_course_is_not_copied_onto_itself(folders):
    with pytest.raises(CourseError, match="the course itself"):
        copy_course(folders[0], folders[0])


def test_speaker_notes_arrive_folded(tmp_path):
    copy_course(tmp_path)
    cells = json.loads((tmp_path / "lectures/03_fitting.ipynb").read_bytes())["cells"]
    notes = [cell for cell in cells if "".join(cell["source"]).startswith("**Speaker note")]
    assert notes and all(cell["metadata"]["jupyter"]["source_hidden"] for cell in notes)
    assert all("".join(cell["source"]).splitlines()[0].endswith("min).**") for cell in notes)
