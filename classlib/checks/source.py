"""Read the questions of a source notebook: each test cell's probes and declarations."""

import ast
import inspect
import keyword
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from classlib.checks.compare import Tolerance
from classlib.checks.key import Key, Probes, decode_key, default_probe
from classlib.errors import CourseError

Cell = Any

KEY_CELL_ID = "checks"
BEGIN_HIDDEN, END_HIDDEN = "### BEGIN HIDDEN TESTS", "### END HIDDEN TESTS"


@dataclass(frozen=True)
class Variant:
    """Another whole answer cell: a known mistake, or a right alternative (which has no hint)."""

    name: str
    code: str
    hint: str = ""
    see: str = ""
    part: str = ""


@dataclass
class Question:
    name: str
    answer_index: int
    test_index: int
    solution: str
    probes: Probes
    hints: list[str] = field(default_factory=list)
    tolerance: Tolerance = Tolerance()
    half_credit_rtol: float = 0.0
    mistakes: list[Variant] = field(default_factory=list)
    alternatives: list[Variant] = field(default_factory=list)
    encoded_key: str = ""

    @property
    def key(self) -> Key:
        if not self.encoded_key:
            raise CourseError(f"The question {self.name} has no key yet. Run `classlib build`.")
        key = decode_key(self.encoded_key)
        if (len(self.probes.sources), _terms(self)) != (len(key.expected), _terms(key)):
            raise CourseError(
                f"The test of {self.name} has changed since its key was made. Run `classlib build`."
            )
        return key


def _terms(of: Question | Key) -> object:
    return of.tolerance, of.half_credit_rtol, [(made.name, made.hint) for made in of.mistakes]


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
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)), *probe], [])):
            if not name.isidentifier() or keyword.iskeyword(name):
                raise ValueError(f"the question's name, {name!r}, must be a Python name.")
        case _:
            raise ValueError('it must start with check("name") or check("name", lambda ...).')
    public = _probe_source(probe[0]) if probe else default_probe(name)
    solution = re.sub(r"(?m)^.*(BEGIN|END) SOLUTION.*\n?", "", cells[answers[-1]]["source"])
    question = Question(name, answers[-1], index, solution.rstrip(), Probes(setup, (public,)))
    lines = source.split("\n")
    for statement in declarations:
        above = "\n".join(lines[: statement.lineno])
        if BEGIN_HIDDEN not in above or END_HIDDEN in above:
            raise ValueError(
                f"students would see line {statement.lineno}. "
                f"Put it between {BEGIN_HIDDEN} and {END_HIDDEN}."
            )
        _Declarations(question, _body(statement, lines)).apply(statement)
    return question


@dataclass(frozen=True)
class _Declarations:
    """One method for each `check.NAME(...)` that a test cell may hold."""

    question: Question
    body: str

    def apply(self, statement: ast.stmt) -> None:
        call = statement.test if isinstance(statement, ast.If) else getattr(statement, "value", 0)
        match call:
            case ast.Call(ast.Attribute(ast.Name("check"), "unseen"), [probe], []):
                probes = self.question.probes
                self.question.probes = Probes(probes.setup, (*probes.sources, _probe_source(probe)))
            case ast.Call(
                ast.Attribute(
                    ast.Name("check"), "hints" | "tolerance" | "mistake" | "alternative" | "mark"
                ) as attribute
            ):
                _call_with_literals(getattr(self, attribute.attr), call)
            case _:
                raise ValueError(
                    f"line {statement.lineno} is not check.hints, check.tolerance, check.unseen, "
                    "check.mistake or check.alternative. Put other tests in a cell of their own."
                )

    def hints(self, *hints: str) -> None:
        if not all(isinstance(hint, str) for hint in hints):
            raise ValueError('give the hints as strings with no list: check.hints("...", "...").')
        self.question.hints += hints

    def tolerance(self, *, rtol: float = 0, atol: float = 0, half_credit_rtol: float = 0) -> None:
        self.question.tolerance = Tolerance(rtol, atol or Tolerance.atol)
        self.question.half_credit_rtol = half_credit_rtol

    def mistake(
        self, name: str, hint: str, *, see: str = "", part: str = "", replace: Any = None
    ) -> None:
        self.question.mistakes.append(Variant(name, self._code(name, replace), hint, see, part))

    def alternative(self, name: str, *, replace: Any = None) -> None:
        self.question.alternatives.append(Variant(name, self._code(name, replace)))

    def mark(self, encoded: str, points: float) -> None:
        self.question.encoded_key = encoded

    def _code(self, name: str, replace: Any) -> str:
        if bool(self.body) == isinstance(replace, dict):
            raise ValueError(
                f'"{name}" needs either replace={{"old": "new"}}, or `if` before it and its code '
                "indented beneath."
            )
        code = self.body or self.question.solution
        for old, new in (replace or {}).items():
            if old not in code:
                raise ValueError(f'"{name}" replaces {old!r}, which is not in the solution.')
            code = code.replace(old, new)
        return code


def _call_with_literals(method: Callable[..., None], call: ast.Call) -> None:
    try:
        arguments = [ast.literal_eval(argument) for argument in call.args]
        options = {str(option.arg): ast.literal_eval(option.value) for option in call.keywords}
        inspect.signature(method).bind(*arguments, **options)
    except (TypeError, ValueError) as error:
        cause = error if isinstance(error, TypeError) else "write out each string and number"
        raise ValueError(f"line {call.lineno}, check.{method.__name__}: {cause}.") from None
    method(*arguments, **options)


def _probe_source(node: ast.expr) -> str:
    if not isinstance(node, ast.Lambda) or not node.args.args:
        raise ValueError(
            f"the probe on line {node.lineno} must be a lambda whose parameters name the "
            "student's variables."
        )
    return ast.unparse(node)


def _body(statement: ast.stmt, lines: list[str]) -> str:
    """The code indented under an `if`, comments and all."""
    if not isinstance(statement, ast.If):
        return ""
    return textwrap.dedent(
        "\n".join(lines[statement.test.end_lineno : statement.end_lineno])
    ).strip()
