import json
import shutil

import pytest

from classlib.authoring.lint import lint


@pytest.fixture
def whole(root, course):
    shutil.copytree(root / "lectures", course / "lectures")
    shutil.copy(root / "start.ipynb", course)
    return course


def test_this_course_has_none(root):
    assert list(lint(root)) == []


def test_a_lecture_that_is_renamed(whole):
    (whole / "lectures/06_multiclass.ipynb").rename(whole / "lectures/09_multiclass.ipynb")
    assert {
        "start.ipynb links to lectures/06_multiclass.ipynb, which is not there.",
        "start.ipynb has no link to lectures/09_multiclass.ipynb.",
        "solutions/ex06/ex06.ipynb links to lectures/06_multiclass.ipynb, which is not there.",
        "solutions/ex06/ex06.ipynb sends students to “Softmax” in lecture 6, which is not there.",
    } <= set(lint(whole))


def test_a_figure_with_no_alt_text(whole):
    path = whole / "lectures/02_sigmoid.ipynb"
    notebook = json.loads(path.read_bytes())
    figure = {"cell_type": "code", "source": "", "outputs": [{"data": {"image/png": ""}}]}
    path.write_text(json.dumps(notebook | {"cells": [figure, *notebook["cells"]]}))
    assert list(lint(whole)) == [
        'lectures/02_sigmoid.ipynb: cell 1 has a figure, and no "alt" in its metadata.'
    ]
