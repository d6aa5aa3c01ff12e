"""What the assignments say, and what the students' copies must not."""

import re

import nbformat
import pytest

from classlib.checks.judge import judge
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
    assert [p.name for p in (ROOT / "exercises" / name).glob("[!._]*")] == [f"{name}.ipynb"]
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
        count = question.probes.public
        assert question.probes.has_unseen == name.startswith("hw") == public.partial
        assert public.expected == question.key.expected[:count] and len(public.varied) == count
        assert all(len(it.observations) == count for it in public.mistakes + public.derived)
        # Hints for the wrong options of a multiple choice would leave the right one.
        assert all(m.observations != public.expected for m in public.mistakes)


def test_each_function_can_show_a_worked_input_and_each_homework_function_has_partial_credit(name):
    for question in (q for q in questions(name) if q.key.parameters):
        if name.startswith("hw"):
            assert any(mistake.credit for mistake in question.mistakes), question.name
        else:
            assert question.examples, question.name


def test_each_mistake_earns_what_it_declares(name):
    """The simulated class takes its expected marks from the declarations."""
    for question in questions(name):
        for mistake in question.key.mistakes:
            assert judge(question.key, mistake.observations).credit == pytest.approx(mistake.credit)


def test_a_question_that_forbids_a_library_enforces_it(name):
    cells = source(name).cells
    for question in questions(name):
        prompt = cells[question.answer_index - 1].source
        assert bool(re.search(r"without (SciPy|scikit|`)", prompt)) == bool(
            question.terms.forbidden
        )


def test_each_rubric_adds_up_to_its_points(name):
    for cell in source(name).cells:
        if cell.cell_type == "markdown" and cell.metadata.nbgrader.grade:
            items = re.findall(r"(?m)^- .* \((\d+) points?\)$", cell.source.split("**Rubric.**")[1])
            assert sum(map(int, items)) == cell.metadata.nbgrader.points


def test_the_prose_uses_the_courses_terms(name):
    texts = [cell.source for cell in source(name).cells if cell.cell_type == "markdown"]
    texts += [text for q in questions(name) for text in q.hints + [m.hint for m in q.mistakes]]
    prose = re.sub("`[^`]*`", "", " ".join(texts))
    assert not re.findall(r"\b(shares?|slopes?|confusion table|cut-off|ill|healthy)\b", prose)
