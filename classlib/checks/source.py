"""Read the questions of a source notebook: each test cell's probes and declarations."""

import ast
import keyword
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from classlib.checks.declarations import Question, add_probes, declare
from classlib.checks.key import Probes, Terms, default_probe
from classlib.errors import CourseError

Cell = Any

KEY_CELL_ID = "checks"
BEGIN_HIDDEN, END_HIDDEN = "### BEGIN HIDDEN TESTS", "### END HIDDEN TESTS"


def read_questions(cells: Sequence[Cell]) -> dict[str, Question]:
    """The questions by the grade_id of their test cells. Empty if the notebook has no checks."""
    key_index = next((i for i, cell in enumerate(cells) if is_key_cell(cell)), None)
    if key_index is None:
        return {}
    setup = "\n\n".join(
        re.sub(r"(?m)^[%!].*$", "", cell["source"])
        for cell in cells[:key_index]
        if cell["cell_type"] == "code"
    )
    questions = {}
    for index, cell in enumerate(cells):
        if is_check_cell(cell):
            grade_id = nbgrader_fields(cell)["grade_id"]
            try:
                questions[grade_id] = _read_question(cells, index, setup)
            except (SyntaxError, TypeError, ValueError) as error:
                raise CourseError(f"In the test cell {grade_id}: {error}") from None
    return questions


def nbgrader_fields(cell: Cell) -> dict[str, Any]:
    return cell["metadata"].get("nbgrader", {})


def is_key_cell(cell: Cell) -> bool:
    is_named = nbgrader_fields(cell).get("grade_id") == KEY_CELL_ID
    return is_named and "from classlib.checks import Checks" in cell["source"]


def is_answer_cell(cell: Cell) -> bool:
    return cell["cell_type"] == "code" and bool(nbgrader_fields(cell).get("solution"))


def is_check_cell(cell: Cell) -> bool:
    is_test = cell["cell_type"] == "code" and nbgrader_fields(cell).get("grade")
    return bool(is_test and not is_answer_cell(cell) and re.search(r"(?m)^check\(", cell["source"]))


def _read_question(cells: Sequence[Cell], index: int, setup: str) -> Question:
    source = cells[index]["source"]
    answers = [i for i in range(index) if is_answer_cell(cells[i])]
    if not answers:
        raise ValueError("no answer cell comes before it. Mark one as an Autograded answer.")
    first, *declarations = ast.parse(source).body
    match first:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)), *probes]) as call):
            if not name.isidentifier() or keyword.iskeyword(name):
                raise ValueError(f"the question's name, {name!r}, must be a Python name.")
        case _:
            raise ValueError('it must start with check("name") or check("name", lambda ...).')
    probes = probes or [ast.parse(default_probe(name), mode="eval").body]
    solution = re.sub(r"(?m)^.*(BEGIN|END) SOLUTION.*\n?", "", cells[answers[-1]]["source"])
    question = Question(name, answers[-1], index, solution.rstrip(), Probes(setup, (), len(probes)))
    question.terms = Terms(points=float(nbgrader_fields(cells[index]).get("points", 0)))
    add_probes(question, probes, call.keywords)
    lines = source.split("\n")
    for statement in declarations:
        above = "\n".join(lines[: statement.lineno])
        if BEGIN_HIDDEN not in above or END_HIDDEN in above:
            raise ValueError(
                f"students would see line {statement.lineno}. "
                f"Put it between {BEGIN_HIDDEN} and {END_HIDDEN}."
            )
        declare(question, statement, lines)
    if any(question.truths) and not (all(question.truths) and question.terms.bands):
        raise ValueError("with `truth=`, every probe needs one, and the cell needs check.bands.")
    if bands := question.terms.bands:
        question.terms = replace(
            question.terms, bands=replace(bands, is_metric=any(question.truths))
        )
    return question
