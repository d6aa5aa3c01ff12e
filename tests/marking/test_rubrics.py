"""Reading a rubric from the source, and what its changes do to marks."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classlib.assignment.course import Course
from classlib.assignment.guide import Criterion, guides, split_rubric
from classlib.assignment.load import load_assignment
from classlib.grading.reasons import Cause
from classlib.grading.rubrics import Item, rubric_points
from classlib.marking.actions import EditRubric, GiveRuling
from classlib.marking.likeness import like_order
from classlib.marking.session import MarkingSession
from tests.grading.courses import Classroom, cell, prose, written
from tests.marking.rooms import SOURCE, WHY, give, points, result, stamp


@pytest.mark.parametrize(
    ("line", "worth"),
    [
        ("- Names it (1 point)", 1),
        ("* Names it **(2 Points)**.", 2),
        ("1. Names it [0,5 marks]", 0.5),
        ("+ (1½ pts) Names it", 1.5),
        ("- **2 pts:** Names it", 2),
        ("- 1 mark for Names it", 1),
        ("- −1 point – Names it", -1),
        ("- Names it: 3 points", 3),
        ("- [ ] Names it (+.5pt)", 0.5),
        ("- Names\n  it (1/2 point)", 0.5),
        ("- Names (2 points)\n    it", 2),
    ],
)
def test_an_item_is_read_however_its_points_are_written(line, worth):
    assert split_rubric(f"Yes.\r\n\r\n{line}") == ("Yes.", "", (Criterion("Names it", worth),))


def test_only_the_list_under_a_rubric_heading_counts():
    model = "- A line needs (2 points)\n- And a slope (3)"
    found = split_rubric(f"{model}\n\n#### Marking scheme (4 points)\n- Line (4)\n- Be kind")
    assert found == (model, "- Be kind", (Criterion("Line", 4),))
    assert split_rubric("- 3 sides\n- equation (2)")[2] == ()


@pytest.mark.parametrize("name", ["hw1", "hw2"])
def test_each_homeworks_rubrics_add_up_to_their_questions(root, name):
    assignment = load_assignment(Course.load(root), name)
    for number, question in enumerate(assignment.questions, 1):
        guide = guides(assignment)[question.name]
        assert guide.title.startswith(f"Question {number}: ") and "point" not in guide.title[-8:]
        assert sum(item.points for item in guide.rubric) == question.manual * question.max_points
        assert guide.prompt and guide.model and "Rubric" not in guide.model


def test_titles_and_rubrics_in_a_course_of_another_style(tmp_path):
    body = "### BEGIN SOLUTION\nx = 1\n# Rubric:\n# - Sets x (1 point)\n### END SOLUTION"
    (room := Classroom(tmp_path)).author(
        [
            prose("# The title\n\nFirst."),
            written("one", 1, "Yes."),
            prose("---\n## Part B (2 points)\n```\n# no heading\n```"),
            cell("code", body, "two", grade=True, solution=True, points=1),
            written("three", 1, "No."),
            prose("## Why a square"),
            written("four", 1, "No."),
        ]
    )
    found = guides(load_assignment(room.course, "ps"))
    titles = ["Question 1: one", "Part B (two)", "Part B (three)", "Question 4: Why a square"]
    assert [guide.title for guide in found.values()] == titles
    assert found["two"].rubric == (Criterion("Sets x", 1),) and "Sets" not in found["two"].model


@pytest.mark.parametrize(
    ("weights", "ticked", "adjustment", "due"),
    [
        ([2, 1], "01", 0, 3),
        ([2, 2], "01", -0.5, 2.5),
        ([2, 1, -1], "2", 0, 0),
        ([-1, -2], "", 0, 3),
        ([0, -1, -2, 0.5], "13", 0, 2.5),
        ([-1, 2, 1], "01", 0, 1),
    ],
)
def test_items_add_up_within_the_questions_points(weights, ticked, adjustment, due):
    rubric = tuple(Item(str(place), "", weight) for place, weight in enumerate(weights))
    assert rubric_points(rubric, list(ticked), adjustment, 3) == due


def rewrite(room, *items):
    room.author([*SOURCE[:-1], written("why", 3, "\n".join(f"- {item}" for item in items))])


def test_marks_keep_their_items_when_the_author_edits_the_list(room):
    session = MarkingSession(room.course, "ps")
    session.save([give(session, "ann", 1), give(session, "bob", 2)])
    rewrite(
        room, "Is brief. (1 pt)", "Covers $a=0$ (0.5 pt)", "Says that the signs cancel (1.5 pt)"
    )
    assert points(room) == {"ann": 1.5, "bob": 0.5}
    session.refresh()
    rewrite(
        room, "Is brief. (1 pt)", "Wholly new words (1 pt)", "Says that the signs cancel (1 pt)"
    )
    assert points(room) == {"ann": 1, "bob": 1}
    session.refresh()
    rewrite(room, "Is brief. (1 pt)", "Says that the signs cancel (2 pt)")
    assert points(room) == {"ann": 2}
    assert result(room, "bob").holds[0].cause is Cause.RUBRIC_IN_DOUBT
    [gone] = [item.id for item in session.records.rubrics[WHY] if "Wholly" in item.text]
    session.save([EditRubric(WHY, gone, removed=True, settles=True, **stamp())])
    assert points(room) == {"ann": 2, "bob": 0}


def test_two_changes_to_one_item_wait_for_a_person_in_either_order(room, tmp_path):
    session = MarkingSession(room.course, "ps")
    session.save([give(session, "ann", 1), give(session, "bob", 2)])
    item = session.records.rubrics[WHY][0].id
    edits = [EditRubric(WHY, item, points=new, was={"points": 2}, **stamp()) for new in (1, 1.5)]
    for order in (1, -1):
        copy = Classroom(shutil.copytree(room.root, tmp_path / str(order)))
        (session := MarkingSession(copy.course, "ps")).save(edits[::order])
        assert points(copy) == {"bob": 1}
        session.save([EditRubric(WHY, item, points=0.5, settles=True, **stamp())])
        assert points(copy) == {"ann": 0.5, "bob": 1}


def test_formgrader_and_overrides_go_on_working_beside_the_page(room):
    session = MarkingSession(room.course, "ps")
    early = give(session, "bob", 1, comment="From the page.")
    session.save([give(session, "ann", 1)])
    room.mark("ann", "why", 1)  # with the page's mark in sight
    room.mark("bob", "why", 3, comment="From Formgrader.")
    room.override("eve,,4,first look")
    session.save([early])
    assert points(room) == {"ann": 1} and result(room, "bob").holds[0].cause is Cause.TWO_MARKS
    assert result(room, "bob").marks[-1].comment == "From Formgrader.\n\nFrom the page."
    content = session.records.work["eve"].content
    unaware, aware = (GiveRuling("eve", content, n, 5, why="again", **stamp()) for n in (0, 1))
    assert list(session.save([unaware, aware]).refused) == [unaware.id]
    room.override()
    assert result(room, "eve").score == 5


@settings(max_examples=10)
@given(st.lists(st.sampled_from(["signs cancel", "no idea", "by symmetry"]), max_size=12))
def test_like_answers_come_together(topics):
    order = like_order([f"{topic} {number}" for number, topic in enumerate(topics, 100)])
    runs = [
        topics[b]
        for a, b in zip([None, *order], order, strict=False)
        if a is None or topics[a] != topics[b]
    ]
    assert sorted(order) == list(range(len(topics))) and len(runs) == len(set(topics))


def test_a_large_class_is_ordered_in_parts():
    order = like_order([f"{('signs cancel', 'no idea')[n % 2]} {n}" for n in range(1200)])
    assert len(set(order)) == 1200
    assert sum(a % 2 != b % 2 for a, b in zip(order, order[1:], strict=False)) <= 3
