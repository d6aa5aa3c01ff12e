import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from classlib.cli import main
from classlib.workspace.running import run_all
from classlib.workspace.validate_button import validate
from tests.assignments.copies import solutions, student_copy


def run_check(notebook, tmp_path, capsys):
    path = tmp_path / "mine.ipynb"
    nbformat.write(notebook, path)
    saved = path.read_bytes()
    status = main(["check", str(path)])
    assert path.read_bytes() == saved
    return status, capsys.readouterr().out


def test_a_solved_notebook_is_ready(tmp_path, capsys):
    status, printed = run_check(student_copy("ex07", solutions("ex07")), tmp_path, capsys)
    assert (status, printed.count("Right.")) == (0, 4) and "Ready to hand in" in printed


def test_validate_fails_where_the_command_does_though_every_check_passes(tmp_path):
    notebook = student_copy("ex07", solutions("ex07"))
    notebook.cells.append(new_code_cell("raise ValueError('<b>')"))
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    (failed,) = validate(None, str(tmp_path / "mine.ipynb"))["failed"]
    assert failed["error"].startswith("ValueError: &lt;b&gt;")


def test_everything_that_needs_work_is_listed(tmp_path, capsys):
    notebook = student_copy("ex07", {"ppv": "def ppv(a, b, c): return a"})
    notebook.cells = [cell for cell in notebook.cells if cell.id != "break-even"]
    notebook.cells.append(new_code_cell("1 / 0"))
    status, printed = run_check(notebook, tmp_path, capsys)
    # A verdict's further lines are indented under its first.
    lines = {entry.split()[0]: entry for entry in re.split(r"\n+(?=\S)", printed)}
    assert status == 1 and "4 of 4 still need work. First fix the cells" in printed
    assert "Known mistake" in lines["ppv"] and "“Predictive values”" in lines["ppv"]
    assert "Not attempted" in lines["npv"]
    assert "did not run" in lines["break_even"]
    assert "ZeroDivisionError" in lines["cell"]


@pytest.mark.parametrize(
    ("content", "says"),
    [(None, "no file"), ('{"cells": [', "not a whole notebook"), ("[]", "not a whole notebook")],
)
def test_a_file_that_is_no_notebook(tmp_path, capsys, content, says):
    path = tmp_path / "mine.ipynb"
    if content:
        path.write_text(content)
    assert main(["check", str(path)]) == 1
    assert says in capsys.readouterr().err


@pytest.mark.parametrize(
    ("standing_in", "right"),
    [(".", "work/exercises/ex02/ex02.ipynb"), ("work/lectures", "../exercises/ex02/ex02.ipynb")],
)
def test_a_path_meant_for_another_folder(tmp_path, monkeypatch, capsys, standing_in, right):
    main(["init", str(tmp_path / "work")])
    monkeypatch.chdir(tmp_path / standing_in)
    assert main(["check", "exercises/ex02/ex02.ipynb"]) == 1
    assert f"Did you mean {right}?" in capsys.readouterr().err


def test_hints_come_one_at_a_time(tmp_path):
    notebook = student_copy("ex07")
    notebook.cells += [new_code_cell('check.hint("npv")') for _ in range(3)]
    notebook.cells.append(new_code_cell("check.hint(npv)"))
    run_all(notebook, tmp_path, allow_errors=True)
    *hints, refusal = (cell.outputs[0] for cell in notebook.cells[-4:])
    assert [hint.data["text/plain"].count("Hint ") for hint in hints] == [1, 2, 2]
    assert len(refusal.traceback) == 1 and 'in quotes: "ppv", "npv"' in refusal.traceback[0]
