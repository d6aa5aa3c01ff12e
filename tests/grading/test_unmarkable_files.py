"""Where no mark can be given the status is needs_attention, with the cause, and never 0."""

import json
import stat
import zipfile

import pytest

from classlib.errors import CourseError
from tests.grading.courses import PS, WRONG, Classroom, answer, autotest, dump, prose, zipped

CONFLICT = b'<<<<<<< HEAD\n "a": 1,\n=======\n "a": 2,\n>>>>>>> main\n'
OTHER = [
    *PS[:2],
    prose("## Halving\n\nWrite a function that halves its argument."),
    answer("double_answer", "def half(x):\n    return x / 2"),
    autotest("double", 1, "assert half(4) == 2"),
    prose("## Thirds\n\nWrite a function that gives a third."),
    answer("total_answer", "def third(x):\n    return x / 3"),
    autotest("total", 2, "assert third(9) == 3"),
]


def link_in_a_zip():
    entry = zipfile.ZipInfo("ps.ipynb")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({entry: b"../../source/ps/ps.ipynb"})


CASES = {
    "empty": (lambda room: b"", "ps.ipynb is empty"),
    "cut off": (lambda room: bytes(room.solved())[:900], "cut off"),
    "conflict": (lambda room: b"{\n" + CONFLICT + bytes(room.solved())[2:], "git conflict"),
    "conflict in a cell": (lambda room: room.solved(root_answer=CONFLICT.decode()), "git conflict"),
    "latin-1": (lambda room: bytes(room.solved()).replace(b"Why", b"\xe9"), "not UTF-8"),
    "utf-16": (lambda room: bytes(room.solved()).decode().encode("utf-16"), "not UTF-8"),
    "pdf renamed": (lambda room: b"%PDF-1.7\n\xe2\xe3", "is a PDF"),
    "html renamed": (lambda room: b"<!DOCTYPE html><p>Hello", "is an HTML page"),
    "script renamed": (lambda room: b"total = 169\n", "Python script"),
    "pdf": (lambda room: {"ps.pdf": b"%PDF-1.7"}, "ps.pdf is not a notebook"),
    "html": (lambda room: {"ps.html": b"<html>"}, "ps.html is not a notebook"),
    "script": (lambda room: {"ps.py": b"total = 169"}, "ps.py is not a notebook"),
    "other JSON": (lambda room: b'{"cells": 3}', "is not a notebook"),
    "nested JSON": (lambda room: b'{"cells": ' + b"[" * 100_000, "nested too deeply"),
    "no cells": (lambda room: b'{"cells": []}', "another assignment"),
    "nothing": (lambda room: {}, "No notebook was handed in"),
    "another assignment": (lambda room: room.blank(assignment="other"), "other/other.ipynb"),
    "another course": (
        lambda room: (
            json.dumps({"cells": [*PS[:2], prose("## Cubes"), *OTHER[3::3], *PS[-1:]]})
            .encode()
            .replace(b"def ", b"def my_")
        ),
        "another assignment",
    ),
    "two that fit": (
        lambda room: {"ps.ipynb": room.solved(**WRONG), "ps (1).ipynb": room.solved()},
        "ps (1).ipynb and ps.ipynb differ",
    ),
    "broken beside an older copy": (
        lambda room: {"ps.ipynb": b"", "old.ipynb": room.solved()},
        "may be newer than old.ipynb",
    ),
    "too large": (lambda room: {"ps.ipynb": room.solved(), "x": bytes(2 * 10**6)}, "size limit"),
    "too many cells": (
        lambda room: json.dumps({"cells": [prose("")] * 3000}).encode(),
        "more than 2000 cells",
    ),
    "zip that climbs out": (
        lambda room: {"w.zip": zipped({"../../../escaped.ipynb": room.solved()})},
        "points outside the zip",
    ),
    "zip with a link": (lambda room: {"w.zip": link_in_a_zip()}, "is a link"),
    "zip bomb": (lambda room: {"w.zip": zipped({"ps.ipynb": bytes(10**7)})}, "unpacks to"),
    "damaged zip": (lambda room: {"w.zip": zipped({"ps.ipynb": room.solved()})[:99]}, "damaged"),
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    config = "c.CourseDirectory.max_dir_size = 1000"
    room = Classroom.with_problem_set(tmp_path_factory.mktemp("unmarkable"), config)
    room.author(OTHER, assignment="other")
    for name, (make, _) in CASES.items():
        room.submit(name, make(room))
    room.submit("link", {})
    (room.root / "submitted/link/ps/ps.ipynb").symlink_to(room.root / "source/ps/ps.ipynb")
    room.submit("007", room.solved())
    room.grade()
    room.first_rows, room.first_gradebook = room.rows(), dump(room.root)
    return room


@pytest.mark.parametrize("case", CASES)
def test_the_cause_and_the_next_step_are_given(room, case):
    row = room.first_rows[case]
    assert (row["status"], row["auto_score"], row["score"]) == ("needs_attention", "", "")
    assert CASES[case][1] in row["notes"]
    assert "overrides.csv" in row["notes"] or "Remove" in row["notes"]


def test_a_link_to_the_solution_is_not_followed(room):
    assert room.first_rows["link"]["status"] == "needs_attention"


def test_nbgrader_has_no_zero_to_export_and_the_rest_are_graded(room):
    assert {student for _, _, student, *_ in room.first_gradebook} == {"007"}
    assert room.first_rows["007"]["score"] == "7"
    assert not list(room.root.parent.rglob("escaped.ipynb"))


def test_an_override_picks_a_file_or_sets_a_score_and_waits_if_the_work_changes(room):
    room.override("two that fit,ps (1).ipynb,,the later one", "pdf,,6.5,read on paper")
    assert room.grade().batch.students == ["two that fit"]
    assert room.grade(only=["pdf"]).batch.students == ["pdf"]
    rows = room.rows()
    assert (rows["two that fit"]["status"], rows["two that fit"]["score"]) == ("graded", "7")
    assert (rows["pdf"]["status"], rows["pdf"]["score"]) == ("graded", "6.5")
    assert "read on paper" in rows["pdf"]["notes"] and "read on paper" not in room.page("pdf")

    room.submit("pdf", room.solved(root_answer=WRONG["root_answer"]))
    room.submit("two that fit", {"ps (2).ipynb": room.blank()})
    room.grade()
    rows = room.rows()
    for row in (rows["pdf"], rows["two that fit"]):
        assert (row["status"], row["score"]) == ("needs_attention", "")
        assert "edit its reason to keep it" in row["notes"]
    room.override("pdf,,6.5,still as read on paper")
    room.grade()
    assert room.rows()["pdf"]["score"] == "6.5"


@pytest.mark.parametrize(
    "text",
    [
        "student_id,file,score,reason\n007,,2.5,x\n",
        "\ufeffStudent ID;File;Score;Reason\r\n\r\n7;;2,5;x\r\n;;;\r\n",
        "Overrides\nreason\tscore\tstudent_id\nx\t2.50\t007\n",
    ],
)
def test_overrides_are_read_as_spreadsheets_save_them(room, text):
    (room.root / "grades/ps/overrides.csv").write_text(text, encoding="utf-8")
    room.grade()
    assert room.rows()["007"]["score"] == "2.5"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["nobody,,1,x"], "line 2: no one student has the id 'nobody'"),
        (["007,,ten,x"], "line 2: the score is 'ten'"),
        (["007,,11,x"], "from 0 to 10"),
        (["007,,7,5"], "look like one number. Write it as 7.5"),
        (["007,,,x"], "neither a file nor a score"),
        (["007,,1,x", "007,,2,y"], "line 3: 007 has a row already"),
    ],
)
def test_a_bad_override_is_refused(room, rows, cause):
    room.override(*rows)
    with pytest.raises(CourseError, match=cause):
        room.grade()
    room.override()
