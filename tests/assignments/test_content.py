"""What the assignments say, and what the students' copies must not."""

import re

import nbformat
import pytest

from classlib.checks.key import decode_public_keys
from tests.assignments.copies import NAMES, ROOT, questions, source, student_copy

pytestmark = pytest.mark.parametrize("name", NAMES)


def headings(number):
    (path,) = ROOT.glob(f"lectures/0{number}_*.ipynb")
    text = "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
    return re.findall(r"(?m)^## (.+)$", text)


def public_keys(name):
    text = "\n".join(cell.source for cell in student_copy(name).cells)
    return decode_public_keys(re.search(r'Checks\("(.+)"\)', text)[1])


def test_every_question_has_hints_and_a_mistake_that_cites_an_earlier_lecture(name):
    last = {"hw1": 4, "hw2": 8}.get(name) or int(name[2:])
    for question in questions(name):
        assert question.hints and question.mistakes, question.name
        for mistake in question.mistakes:
            number, section = mistake.see.split(": ")
            assert int(number) <= last and section in headings(number), mistake.see


def test_the_points_shown_are_the_points_given(name):
    cells = source(name).cells
    given = [c.metadata.nbgrader.points for c in cells if c.metadata.nbgrader.grade]
    shown = re.findall(
        r"(?m)^#+ Question \d+: .*\((\d+) points?\)$", "\n".join(c.source for c in cells)
    )
    assert list(map(int, shown)) == given
    assert f" {sum(given)} points." in cells[0].source
    assert len(given) in (range(10, 15) if name.startswith("hw") else range(3, 7))


def test_links_lead_somewhere(name):
    text = "\n".join(cell.source for cell in source(name).cells)
    links = re.findall(r"\]\((\.\./[^)]+)\)", text)
    assert links and all((ROOT / "exercises" / name / link).is_file() for link in links)


def test_the_students_copy_holds_nothing_of_the_staffs(name):
    assert [p.name for p in (ROOT / "exercises" / name).glob("[!.]*")] == [f"{name}.ipynb"]
    cells = student_copy(name).cells
    text = "\n".join(cell.source for cell in cells) + public_keys(name).setup
    staff = r"SOLUTION|HIDDEN|Model answer|Rubric|check\.(mark|unseen|mistake|alternative)"
    assert not re.search(staff, text)
    assert not any(cell.get("outputs") for cell in cells)
    for question in questions(name):
        assert question.encoded_key not in text
        stub = cells[question.answer_index].source
        assert re.fullmatch(r"(def .*:\n)? *# YOUR CODE HERE\n *pass", stub)


def test_homework_is_marked_on_unseen_inputs_that_the_public_key_does_not_reveal(name):
    for question in questions(name):
        public = public_keys(name).keys[question.name]
        assert (len(question.key.expected) > 1) == name.startswith("hw") == public.partial
        assert public.expected == question.key.expected[:1]
        assert all(len(mistake.observations) == 1 for mistake in public.mistakes)
        # Hints for the wrong options of a multiple choice would leave the right one.
        assert all(m.observations != public.expected for m in public.mistakes)
