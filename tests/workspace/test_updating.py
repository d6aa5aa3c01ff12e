"""An update carries a student's work into the new version of a notebook."""

import json
import tempfile
from pathlib import Path

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.utils import compute_checksum

from classlib.cli import main
from classlib.workspace.copying import copy_course
from classlib.workspace.selfcheck import check_notebook
from tests.assignments.copies import solutions, student_copy

NAME = "exercises/hw/hw.ipynb"


def cell(name, source, kind="code", answer=False):
    made = (new_code_cell if kind == "code" else new_markdown_cell)(source, id=name)
    made.metadata.nbgrader = {"grade_id": name, "solution": answer, "locked": not answer}
    made.metadata.nbgrader.checksum = compute_checksum(made)
    return made


def assignment(questions):
    """`questions` maps a number to its wording, its starter code and its kind of answer."""
    cells = [cell("title", "# Homework", "markdown")]
    for n, (wording, starter, kind) in questions.items():
        cells.append(cell(f"q{n}", f"### Question {n}\n\n{wording}", "markdown"))
        cells += [cell(f"a{n}", starter, kind, answer=True), cell(f"t{n}", f"assert f{n}")]
    return new_notebook(cells=cells, metadata={"classlib": {"release": ascii(questions)}})


def plain(*numbers):
    return {n: ("Do it.", f"def f{n}(): pass", "code") for n in numbers}


class Student:
    def __init__(self, folder, first, name=NAME):
        self.course, self.work, self.name = folder / "course", folder / "work", name
        self.file = self.work / name
        self.receives(first)

    def receives(self, notebook):
        (self.course / self.name).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, self.course / self.name)
        return copy_course(self.work, self.course)

    def types(self, file=None, **sources):
        notebook = nbformat.read(file or self.file, 4)
        for each in notebook.cells:
            each.source = sources.get(each.id, each.source)
        nbformat.write(notebook, file or self.file)

    @property
    def cells(self):
        return {each.id: each.source for each in nbformat.read(self.file, 4).cells}

    @property
    def note(self):
        return next(iter(self.cells.values()))

    @property
    def files(self):
        return sorted(path.name for path in self.work.rglob("*.ipynb"))


def test_answers_move_over_and_the_notebook_says_what_changed(tmp_path):
    student = Student(tmp_path, assignment(plain(1, 2, 3, 4)))
    student.types(a1="one", a2="two", a3="three", a4="four")
    before = student.file.read_bytes()
    changes = {
        2: ("Do it well.", "def f2(): pass", "code"),
        3: ("Do it.", "def g(x): pass", "code"),
    }
    update = student.receives(assignment(plain(1) | changes | plain(5))).merged[NAME]
    assert [student.cells[f"a{n}"] for n in (1, 2, 3)] == ["one", "two", "three"]
    assert "four" in student.cells.values() and "Do it well." in student.cells["q2"]
    assert "cells:\n\n- Question 2\n- Question 3\n- Question 5\n\n" in student.note
    assert "def g(x): pass" in student.note and "asked:\n\n- Question 4" in student.note
    assert (
        update.backups[0].read_bytes() == before
        and "(../../backups/hw-old-1.ipynb)" in student.note
    )
    assert list(student.file.parent.iterdir()) == [student.file]
    assert copy_course(student.work, student.course).merged == {}


def test_an_old_version_saved_over_the_update_is_updated_again(tmp_path):
    student = Student(tmp_path, assignment(plain(1)))
    student.types(a1="one")
    open_in_lab = student.file.read_bytes()
    student.receives(assignment(plain(1, 2)))
    student.file.write_bytes(open_in_lab)
    copy_course(student.work, student.course)
    assert student.cells["a1"] == "one" and "a2" in student.cells


def test_a_rebuild_with_the_same_text_leaves_a_notebook_alone(tmp_path):
    student = Student(tmp_path, rebuilt := assignment(plain(1)))
    student.types(a1="one")
    before, rebuilt.metadata.classlib.release = student.file.read_bytes(), "later"
    student.receives(rebuilt)
    assert student.file.read_bytes() == before and student.files == ["hw.ipynb"]


def test_the_two_files_that_0_2_0_left_become_one(tmp_path):
    student = Student(tmp_path, assignment(plain(1, 2)))
    student.types(a1="one", a2="first try")
    for place in (student.course / NAME, second := student.file.with_stem("hw-v2")):
        nbformat.write(assignment(plain(1, 2, 3)), place)
    student.types(second, a2="second try", a3="three")
    record = student.work / ".classlib.json"
    record.write_text(json.dumps({NAME: json.loads(record.read_text())[NAME]}))
    copy_course(student.work, student.course)
    assert [student.cells[f"a{n}"] for n in (1, 2, 3)] == ["one", "second try", "three"]
    assert "first try" in student.cells.values()
    assert student.files == ["hw-old-1.ipynb", "hw-v2-old-1.ipynb", "hw.ipynb"]


@pytest.mark.parametrize("damaged", [b"", b'{"cells": [', b"[]", b'{"nbformat": 4, "cells": [1]}'])
def test_a_damaged_notebook_is_backed_up_and_the_new_one_says_so(tmp_path, damaged):
    student = Student(tmp_path, assignment(plain(1)))
    student.file.write_bytes(damaged)
    update = student.receives(assignment(plain(1, 2))).merged[NAME]
    assert update.backups[0].read_bytes() == damaged and "could not all be carried" in student.note


def test_edits_to_a_lecture_stay_where_the_lecture_has_not_changed(tmp_path):
    def lecture(second):
        return new_notebook(cells=[new_code_cell("k = 1", id="a"), new_code_cell(second, id="b")])

    student = Student(tmp_path, lecture("old"), "lectures/01_a.ipynb")
    student.types(a="k = 5", b="old, edited")
    student.receives(lecture("new"))
    _, *cells = nbformat.read(student.file, 4).cells
    assert [(each.cell_type, each.source) for each in cells] == [
        *(("code", "k = 5"), ("code", "new"), ("raw", "old, edited"))
    ]


def test_a_real_exercise_is_still_right_and_its_backup_is_not_for_handing_in(tmp_path, capsys):
    name, older = "exercises/ex07/ex07.ipynb", student_copy("ex07")
    older.cells[3].source += " An older wording."
    older.cells[3].metadata.nbgrader.checksum = compute_checksum(older.cells[3])
    student = Student(tmp_path, older, name)
    solved = student_copy("ex07", solutions("ex07"))
    solved.cells[3] = older.cells[3]
    nbformat.write(solved, student.file)
    update = student.receives(student_copy("ex07")).merged[name]
    assert len(update.changed) == 1 and update.changed[0].startswith("Question 1")
    assert all(finding.fine for finding in check_notebook(student.file))
    assert main(["check", str(update.backups[0])]) == 1 and "a backup" in capsys.readouterr().err


QUESTIONS = st.dictionaries(
    st.integers(1, 4),
    st.tuples(*map(st.sampled_from, (["Do.", "Redo."], ["pass", "..."], ["code", "markdown"]))),
)
EDITS = st.lists(
    st.tuples(
        st.sampled_from(["type", "append", "add", "copy", "move", "delete", "retype", "strip"]),
        st.integers(0, 99),
        st.text(max_size=12),
    ),
    max_size=6,
)


def edit(cells, how, where, text):
    """One thing that a student does. What they type starts with a pencil."""
    where %= len(cells)
    chosen, text = cells[where], f"✎{text}"
    if how in ("type", "append"):
        chosen.source = chosen.source * (how == "append") + text
    elif how == "add":
        cells.insert(where, new_code_cell(text))
    elif how == "copy":
        cells.append(nbformat.from_dict({**chosen, "source": text, "id": new_code_cell().id}))
    elif how == "move":
        cells.append(cells.pop(where))
    elif how == "delete" and len(cells) > 1:
        del cells[where]
    elif how == "retype":
        cells[where] = new_markdown_cell(text, id=chosen.id, metadata=chosen.metadata)
    elif how == "strip":
        chosen.update(metadata={}, id=new_code_cell().id)


@settings(max_examples=150)
@given(QUESTIONS, st.lists(st.tuples(EDITS, QUESTIONS), min_size=1, max_size=3))
def test_no_update_loses_a_character_that_a_student_typed(first, rounds):
    with tempfile.TemporaryDirectory() as folder:
        student, current = Student(Path(folder), assignment(first)), first
        for edits, questions in rounds:
            notebook = nbformat.read(student.file, 4)
            for step in edits:
                edit(notebook.cells, *step)
            nbformat.write(notebook, student.file)
            before = student.file.read_bytes()
            merged = student.receives(new := assignment(questions)).merged

            after = nbformat.read(student.file, 4)
            nbformat.validate(after)
            sources = {each.source for each in after.cells}
            assert {each.source for each in notebook.cells if "✎" in each.source} <= sources
            assert [update.backups[0].read_bytes() for update in merged.values()] in ([], [before])
            assert list(student.file.parent.iterdir()) == [student.file]
            if ascii(questions) != ascii(current):
                assert {c.source for c in new.cells if c.metadata.nbgrader.locked} <= sources
            current = questions
