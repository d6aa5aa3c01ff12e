import csv
import io
import json
import os
import sys
import time
import zipfile

import nbformat
import pytest

from classlib.checks.source import read_questions
from classlib.export.gradescope.hosted import results_json
from classlib.grading.records import load_results
from tests.lms.homework import SECRETS, UPSIDE_DOWN, command, hand_in, table
from tests.lms.making import CANVAS, DEADLINES, MOODLE, tree, write, zipped

NOSY_ODDS = "def odds(p):\n    print(p)\n    assert p == 0.2, p\n    return 0.25"
NOSY_HALF = "def half(n):\n    print(n)\n    return 1"


def unzipped(content):
    """Each file's text, with zips inside it opened too."""
    files = {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            if name.endswith(".zip"):
                files |= {f"{name}/{n}": t for n, t in unzipped(archive.read(name)).items()}
            else:
                files[name] = archive.read(name).decode()
    return files


def grade(room, files, roster):
    zipped(room.root / "in.zip", files)
    write(room.root / "class.csv", roster)
    command(room, "grade", "hw1", "--from", "in.zip", "--roster", "class.csv")
    return room.root / "grades" / "hw1"


def test_nothing_that_is_sent_to_students_holds_a_secret(room, tmp_path):
    nosy = hand_in(room, NOSY_ODDS, NOSY_HALF)
    packed = zipped(tmp_path / "own.zip", {"mine/hw1.ipynb": nosy}).read_bytes()
    files = {"alphasimulated_101_5_hw1.ipynb": nosy, "betasimulated_102_6_work.zip": packed}
    grades = grade(room, files, CANVAS)
    write(room.root / "late.ipynb", hand_in(room, UPSIDE_DOWN))
    command(room, "grade", "hw1", "--from", "late.ipynb", "--student", "simc")
    for student in ("101", "102", "103"):
        room.mark(student, "why", 1)
    command(room, "export", "hw1", "--to", "canvas")
    sent = unzipped((grades / "canvas_feedback.zip").read_bytes()) | tree(grades / "send_by_hand")
    assert sorted(sent) == [
        "103.html",
        "alphasimulated_101_5_hw1.ipynb",
        "betasimulated_102_6_work.zip/feedback-1.ipynb",
        "betasimulated_102_6_work.zip/feedback.html",
    ]
    nbformat.validate(json.loads(sent["alphasimulated_101_5_hw1.ipynb"]))

    command(room, "export", "hw1", "--to", "moodle", "--roster", write(tmp_path / "m.csv", MOODLE))
    sent |= unzipped((grades / "moodle_feedback.zip").read_bytes()) | tree(room.root / "feedback")
    sent |= {name: (grades / name).read_text() for name in ("canvas.csv", "moodle.csv")}
    hosted = load_results(room.course, "hw1").students[0]
    sent["results.json"] = json.dumps(results_json(hosted, {"why"}, "after_published"))
    assert len(sent) == 13

    source = room.root / "solutions" / "hw1" / "hw1.ipynb"
    key = read_questions(nbformat.read(source, 4).cells)["odds"].encoded_key
    for what, secret in (SECRETS | {"key": key}).items():
        assert secret in source.read_text(), what
        assert not [name for name, text in sent.items() if secret in text], what


@pytest.mark.parametrize(
    ("to", "roster", "cells"),
    [
        ("canvas", CANVAS, "4.00,{},,80.00"),
        ("moodle", MOODLE, 'sima@example.org,"Submitted for grading",{},'),
    ],
)
def test_a_mark_changed_in_the_lms_is_not_undone(room, capsys, to, roster, cells):
    grades = grade(room, {"sima.ipynb": hand_in(room), "simb.ipynb": hand_in(room)}, roster)
    alpha = "101" if to == "canvas" else "31"

    def exported(present, score, *options):
        """Alpha's mark in the upload, when the LMS has `present`."""
        write(grades / "overrides.csv", f"student_id,score\n{alpha},{score}")
        fresh = write(
            room.root / "new.csv", roster.replace(cells.format(""), cells.format(present))
        )
        command(room, "export", "hw1", "--to", to, "--roster", fresh, *options)
        rows = csv.DictReader((grades / f"{to}.csv").read_text().splitlines())
        marks = [r.get("Grade", r.get("Homework 1 (71)")) for r in rows if "Alpha" in str(r)]
        return marks[0] if marks else present

    assert exported("3", 1) == "3"
    assert "3 there" in capsys.readouterr().out
    first = exported("3", 1, "--replace", alpha)
    assert exported("", 1) == first != "3"
    second = exported(first, 2)
    assert exported(first, 2) == second  # nor has the second export
    assert float(second) == pytest.approx(2 * float(first), abs=0.011)
    assert exported("19.5", 2) == "19.5"
    assert exported("", 2) == ""  # an older roster
    assert exported("19.5", 2, "--replace", alpha) == second
    assert exported("19.5", 2) == "19.5"  # put back, for all that can be known


def test_at_a_terminal_a_second_export_with_the_old_roster_asks_first(room, capsys, monkeypatch):
    grades = grade(room, {"sima.ipynb": hand_in(room, why="YOUR ANSWER HERE")}, CANVAS)
    for answer, status in [("", 0), ("\n", 1), ("no\n", 0)]:
        monkeypatch.setattr(sys, "stdin", keyboard := io.StringIO(answer))
        keyboard.isatty = lambda: True
        command(room, "export", "hw1", "--to", "canvas", status=status)
        assert ("export with --roster" in capsys.readouterr().err) == bool(status)
        assert table(grades / "canvas.csv")[2][-1] == "14"
    fresh = write(room.root / "fresh.csv", CANVAS)  # which asks nothing, though it is no different
    os.utime(fresh, (time.time() + 9,) * 2)
    command(room, "export", "hw1", "--to", "canvas", "--roster", fresh)


def test_moodle_from_download_to_upload(room, capsys):
    write(room.root / "deadlines.toml", DEADLINES)
    alpha, beta = (
        "Simulated Alpha_31_assignsubmission_file",
        "Simulated Bêta_32_assignsubmission_file",
    )
    files = {f"{alpha}/hw1.ipynb": hand_in(room), f"{beta}/hw1.ipynb": hand_in(room)}
    grades = grade(room, files, MOODLE)

    def exported():
        capsys.readouterr()
        command(room, "export", "hw1", "--to", "moodle")
        pages = unzipped((grades / "moodle_feedback.zip").read_bytes())
        return [row[4] for row in table(grades / "moodle.csv")[1:]], pages

    assert exported() == (["", "", ""], {})
    assert "Left out (2), an answer has yet to be marked" in capsys.readouterr().out

    room.mark("31", "why", 3)
    room.mark("32", "why", 2, comment="Nearly there.")
    marks, pages = exported()
    assert marks == ["100", "70", ""]  # 9 of 10, less two days at a tenth each
    assert "scaled by 10 " in capsys.readouterr().out
    assert list(pages) == [f"{alpha}/hw1-feedback.html", f"{beta}/hw1-feedback.html"]
    assert "Nearly there." in pages[f"{beta}/hw1-feedback.html"]
    assert "2 graded, 1 missing" in (grades / "report.html").read_text(encoding="utf-8")
    assert exported()[0] == marks

    # Work that has changed since it was graded has no final score.
    write(room.course.submitted("hw1", "31") / "hw1.ipynb", hand_in(room, UPSIDE_DOWN))
    marks, pages = exported()
    assert (marks, list(pages)) == (["", "70", ""], [f"{beta}/hw1-feedback.html"])

    command(room, "grade", "hw1", "--from", grades / "moodle_feedback.zip", status=1)
    assert "is the feedback that `classlib export` wrote" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--to canvas", "needs Canvas's gradebook (Grades, Export), and none has been given"),
        ("--to moodle --roster class.csv", "class.csv is not one"),
        ("--to canvas --roster class.csv", "has not been graded yet"),
        ("--to gradescope --column 71", "no use for --column"),
    ],
)
def test_an_export_that_cannot_be_made_says_why(room, capsys, options, cause):
    write(room.root / "class.csv", CANVAS)
    command(room, "export", "hw1", *options.split(), status=1)
    assert cause in capsys.readouterr().err
