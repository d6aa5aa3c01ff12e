"""Pages for markers who have only a browser, and the files that they send back."""

import itertools
import json
import shutil

import msgspec
import pytest

from classlib.marking.session import MarkingSession
from tests.grading.courses import Classroom
from tests.marking.rooms import command, give, points, result


def marks_file(path, session, *actions, **fields):
    top = {"format": "classlib marks 1", "assignment": "ps", "identity": session.identity}
    path.write_bytes(msgspec.json.encode(top | {"actions": actions} | fields))
    return path


def test_files_are_merged_twice_and_in_any_order(room, visit, tmp_path, capsys):
    assert command(room, "--split", "ana,", "ben") == 0
    folder = room.root / "grades/ps/marking"
    texts = [(folder / f"{name}.html").read_text() for name in ("ana", "ben")]
    for words in ("Signs cancel.", "I do not know", "Two minus", "Since "):
        assert sum(words in text for text in texts) == 1
    # A second split gives chen the answers that ana and ben have.
    command(room, "--split", "chen")
    names = ["ana", "ben"][:: 1 if "Signs cancel." in texts[0] else -1]
    first, chen = (visit((folder / f"{name}.html").as_uri()) for name in (names[0], "chen"))
    first.find("Signs cancel").press("2", "c").type("Early.").press("Enter")
    files = [first.sees("#saved", "1 not yet in a file").save_file(tmp_path / "early.json")]
    first.page.reload()
    first.press("]").find("Signs cancel").sees("#history", "1 point")
    first.press("1", "c", "Control+a").type("Late.").press("Enter", "]")
    files.append(first.save_file(tmp_path / "late.json"))

    chen.find("Signs cancel").press("1", "Enter").find("I do not").press("a", "Enter", "u")
    chen.press("e").type("Honest").press("Tab").type(".5").press("Enter", "3", "Enter")
    chen.find("Since").page.wait_for_selector("#answer img")
    files.append(chen.save_file(tmp_path / "chen.json"))

    for number, order in enumerate(itertools.permutations(files)):
        copy = Classroom(shutil.copytree(room.root, tmp_path / str(number)))
        assert command(copy, "--merge", *order, order[0]) == 0
        assert points(copy) == {"bob": 0.5, "cat": 0.5}
        [hold] = result(copy, "ann").holds
        assert (hold.detail, hold.where) == ("3 and 2", f"{names[0]} and chen")
        assert result(copy, "ann").marks[-1].comment == "Late."
        said = capsys.readouterr().out
        assert "new marks: 0" in said and "ann: `why` has two marks" in said


def test_a_file_for_work_that_has_been_replaced_waits(room, tmp_path, capsys):
    session = MarkingSession(room.course, "ps")
    file = marks_file(tmp_path / "a.json", session, give(session, "ann", 1), give(session, "bob"))
    room.submit("ann", room.solved(why="A second thought."))
    room.grade(self_test=False)
    assert command(room, "--merge", file) == 0
    assert "ann: `why` has changed since it was given 2" in capsys.readouterr().out
    assert points(room) == {"bob": 0}


def test_a_bad_file_is_named_and_keeps_no_good_one_out(room, tmp_path, capsys):
    session = MarkingSession(room.course, "ps")
    mark = give(session, "ann", 1)
    good = marks_file(tmp_path / "good.json", session, give(session, "bob", 2))
    good.write_text(json.dumps(json.loads(good.read_bytes()), indent=2), encoding="utf-16")
    whole = marks_file(tmp_path / "whole.json", session, mark).read_bytes()
    contents = {
        "cut off": (whole[:-40], "damaged"),
        "empty": (b"", "damaged"),
        "deep": (b"[" * 100_000, "damaged"),
        "notebook": (bytes(room.solved()), "no file of marks"),
        "the page": (b"<!doctype html>", "Save file"),
        "no number": (whole.replace(b'"adjustment":0', b'"adjustment":NaN'), "adjustment"),
        "other work": (whole.replace(b'"ps"', b'"hw2"'), "for 'hw2', not for ps"),
        "other year": (whole.replace(session.identity.encode(), b"0"), "another course"),
        "too high": (whole.replace(b'"points":null', b'"points":35'), "from 0 to 3"),
        "stranger": (whole.replace(b'"ann"', b'"zed"'), "no student 'zed'"),
        "no item": (whole.replace(mark.items[0].encode(), b"x"), "not in the rubric"),
    }
    for name, (content, words) in contents.items():
        (tmp_path / name).write_bytes(content)
        assert command(room, "--merge", tmp_path / name, good) == 1
        said = capsys.readouterr().out
        assert words in said and name in said
    assert command(room, "--merge", tmp_path / "absent") == 1
    assert points(room) == {"bob": 1}


@pytest.mark.parametrize("markers", ["ana,Ana", "../ana", ",", "Formgrader"])
def test_names_that_cannot_be_markers_are_refused(room, capsys, markers):
    assert command(room, "--split", markers) == 1
    assert "marker" in capsys.readouterr().err
    assert not list(room.root.glob("grades/**/[aAF]*.html"))
