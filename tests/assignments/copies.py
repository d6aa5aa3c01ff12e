"""Students' copies of this course's assignments, with chosen answers typed in."""

from pathlib import Path

import nbformat

from classlib.checks.source import read_questions

ROOT = Path(__file__).resolve().parents[2]
NAMES = [f"ex0{number}" for number in range(1, 9)] + ["hw1", "hw2"]


def source(name):
    return nbformat.read(ROOT / "solutions" / name / f"{name}.ipynb", 4)


def questions(name):
    return list(read_questions(source(name).cells).values())


def student_copy(name, answers=None):
    """`answers` maps a question's name to the text of its answer cell."""
    notebook = nbformat.read(ROOT / "exercises" / name / f"{name}.ipynb", 4)
    for question in questions(name):
        if question.name in (answers or {}):
            notebook.cells[question.answer_index].source = answers[question.name]
    return notebook


def solutions(name):
    return {question.name: question.solution for question in questions(name)}
