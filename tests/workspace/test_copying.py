import json
import os

import pytest

from classlib.cli import main
from classlib.errors import CourseError
from classlib.workspace import launching
from classlib.workspace.copying import copy_course

NAME = "exercises/ex01/data.csv"
NOTEBOOK = "exercises/ex01/ex01.ipynb"


@pytest.fixture
def folders(tmp_path):
    course, work = tmp_path / "course", tmp_path / "work"
    for name in [
        NAME,
        "lectures/notes.txt",
        "solutions/ex01/ex01.ipynb",
        "exercises/ex01/.hidden/x",
    ]:
        (course / name).parent.mkdir(parents=True, exist_ok=True)
        (course / name).write_text("first")
    copy_course(work, course)
    return course, work


def texts(work):
    return {file.name: file.read_text() for file in (work / NAME).parent.iterdir()}


def test_only_what_is_for_students_is_copied(folders):
    _, work = folders
    copied = {p.relative_to(work).as_posix() for p in work.rglob("*") if p.is_file()}
    assert copied == {NAME, "lectures/notes.txt", ".classlib.json"}


def test_an_untouched_file_is_updated(folders):
    course, work = folders
    (course / NAME).write_text("second")
    assert copy_course(work, course).updated == [NAME]
    assert texts(work) == {"data.csv": "second"}


def test_an_edited_data_file_is_kept_with_the_new_one_beside_it(folders):
    course, work = folders
    (work / NAME).write_text("mine")
    copy_course(work, course)
    assert texts(work) == {"data.csv": "mine"}

    (course / NAME).write_text("second")
    assert copy_course(work, course).beside == {NAME: "exercises/ex01/data-v2.csv"}
    (work / NAME).with_stem("data-v2").write_text("mine again")
    assert copy_course(work, course).beside == {}

    (course / NAME).write_text("third")
    copy_course(work, course)
    expected = {"data.csv": "mine", "data-v2.csv": "mine again", "data-v3.csv": "third"}
    assert texts(work) == expected


def test_edits_survive_a_damaged_record(folders):
    course, work = folders
    (work / NAME).write_text("mine")
    (work / ".classlib.json").write_text("{")
    copy_course(work, course)
    assert texts(work) == {"data.csv": "mine", "data-v2.csv": "first"}


def test_the_course_is_not_copied_onto_itself(folders):
    with pytest.raises(CourseError, match="the course itself"):
        copy_course(folders[0], folders[0])


def test_students_get_every_cell_of_a_lecture_but_its_speaker_notes(root, tmp_path):
    copy_course(tmp_path)
    for lecture in root.glob("lectures/*.ipynb"):
        ours, theirs = (
            ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]
            for path in (lecture, tmp_path / "lectures" / lecture.name)
        )
        assert theirs == [source for source in ours if "Speaker note" not in source]


def test_running_and_saving_a_notebook_is_no_edit(folders):
    def write(folder, *sources, **metadata):
        cells = [{"cell_type": "code", "source": source, "metadata": {}} for source in sources]
        (folder / NOTEBOOK).write_text(text := json.dumps({"cells": cells, "metadata": metadata}))
        return text

    course, work = folders
    write(course, "a\nb")
    copy_course(work, course)
    saved = write(work, ["a\n", "b"], "", language_info="3.14")
    copy_course(work, course)
    assert (work / NOTEBOOK).read_text() == saved
    newer = write(course, "c")
    assert copy_course(work, course).updated == [NOTEBOOK]
    assert (work / NOTEBOOK).read_text() == newer


@pytest.mark.parametrize("standing_in", ["work", "work/exercises/ex01"])
def test_lab_opens_the_copy_that_it_is_started_in(tmp_path, monkeypatch, standing_in):
    opened = []
    monkeypatch.setattr(launching, "launch_lab", lambda folder, *_, **__: opened.append(folder))
    copy_course(tmp_path / "work")
    monkeypatch.chdir(tmp_path / standing_in)
    assert main(["lab"]) == 0 and opened == [tmp_path / "work"]
    assert not (tmp_path / standing_in / "work").exists()


def test_lab_does_not_open_in_the_slides_that_it_was_left_in(tmp_path, monkeypatch):
    saved = tmp_path / "@deathbeds/jupyterlab-deck/plugin.jupyterlab-settings"
    saved.parent.mkdir(parents=True)
    saved.write_text('{\n    // Activate Deck\n    "active": true\n}')
    environment = {"JUPYTERLAB_SETTINGS_DIR": str(tmp_path), "JUPYTER_DATA_DIR": str(tmp_path)}
    monkeypatch.setattr(os, "environ", os.environ | environment)
    monkeypatch.setattr(launching, "reroute_validate", lambda: None)
    monkeypatch.setattr(launching, "main", lambda arguments: None)
    monkeypatch.chdir(tmp_path)
    assert main(["lab"]) == 0 and '"active": false' in saved.read_text()
