"""The demo itself, as `make demo` runs it, with a smaller class."""

import csv
import shutil
from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe

from classlib.demo.__main__ import run_demo
from classlib.demo.classroom import wrong_marks
from classlib.errors import CourseError
from classlib.grading.records import load_results

SIZE = 20


@pytest.fixture(scope="module")
def room(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository") / "which? one"
    for part in ("solutions/hw1", "exercises/hw1"):
        shutil.copytree(root / part, folder / part)
    shutil.copy(root / "nbgrader_config.py", folder)
    before = set(folder.rglob("*"))
    room = run_demo(folder, size=SIZE)
    assert all(path.is_relative_to(folder / "demo") for path in set(folder.rglob("*")) - before)
    return room


def test_canvas_gets_the_mark_that_each_student_was_built_to_earn(room):
    with (room.course.grades("hw1") / "canvas.csv").open() as file:
        sent = {row[1]: float(row[3]) for row in list(csv.reader(file))[2:]}
    due = {
        seat.canvas_id: 2.5 * sum([*seat.student.expected.values(), *seat.student.written.values()])
        for seat in room.seats
        if seat.mishap and seat.mishap.gradable and seat not in room.left_unmarked
    }
    assert sent == due
    assert (
        len(sent) == SIZE - 4 - len(room.left_unmarked) < SIZE - 4 and len(set(sent.values())) > 5
    )


def test_the_demo_would_notice_a_wrong_mark(room):
    results = load_results(room.course, "hw1")
    place, student = next((n, s) for n, s in enumerate(results.students) if s.score)
    students = list(results.students)
    students[place] = replace(student, score=student.score - 1)
    results = replace(results, students=tuple(students))
    assert len(wrong_marks(room, results, room.left_unmarked)) == 1


def test_the_planted_copies_are_the_top_pair(room, page):
    page.goto((room.course.grades("hw1") / "report.html").as_uri())
    top = page.locator(".pair").first.locator("thead").first.locator(".quiet").all_inner_texts()
    assert top == sorted(seat.canvas_id for seat in room.copies)


def test_the_report_and_a_feedback_page_are_accessible_and_offline(room, page):
    feedback = room.course.feedback("hw1", room.copies[0].canvas_id) / "hw1.html"
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    pages = [room.course.grades("hw1") / "report.html", feedback]
    for path in pages:
        page.goto(path.as_uri())
        assert Axe().run(page).response["violations"] == []
    assert [url for url in asked if not url.startswith("data:")] == [p.as_uri() for p in pages]


def test_a_folder_called_demo_that_is_not_ours_is_left_alone(course):
    (course / "demo").mkdir()
    (course / "demo" / "notes.txt").write_text("mine")
    with pytest.raises(CourseError, match="did not make"):
        run_demo(course)
    assert (course / "demo" / "notes.txt").exists()
