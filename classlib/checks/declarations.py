"""A question as its author declared it, and what each `check.NAME(...)` in a test cell adds."""

import ast
import inspect
import math
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from classlib.checks.key import LOOSE, Bands, Key, Probes, Terms, decode_key
from classlib.checks.tolerance import Tolerance
from classlib.errors import CourseError


@dataclass(frozen=True)
class Variant:
    """Another whole answer cell: a known mistake, or a right alternative (which has no hint)."""

    name: str
    code: str
    hint: str = ""
    see: str = ""
    part: str = ""
    credit: float = 0.0
    edits: tuple[tuple[str, str], ...] = ()
    """The replacements that make its code from the solution, if it was declared so."""


@dataclass
class Question:
    name: str
    answer_index: int
    test_index: int
    solution: str
    probes: Probes
    truths: list[str] = field(default_factory=list)
    """For each probe, the source of what its predictions are scored against, or nothing."""
    examples: list[str] = field(default_factory=list)
    workings: list[str] = field(default_factory=list)
    """For each example, the steps to its result as the author wrote them, or nothing."""
    hints: list[str] = field(default_factory=list)
    tolerance: Tolerance = Tolerance()
    half_credit_rtol: float = 0.0
    terms: Terms = field(default_factory=Terms)
    mistakes: list[Variant] = field(default_factory=list)
    alternatives: list[Variant] = field(default_factory=list)
    harmless: list[str] = field(default_factory=list)
    encoded_key: str = ""

    @property
    def key(self) -> Key:
        if not self.encoded_key:
            raise CourseError(f"The question {self.name} has no key yet. Run `classlib build`.")
        key = decode_key(self.encoded_key)
        declared = (len(self.probes.sources), self.probes.public, _marking(self, key))
        if declared != (len(key.expected), key.public, _marking(key, key)):
            raise CourseError(
                f"The test of {self.name} has changed since its key was made. Run `classlib build`."
            )
        return key


def _marking(of: Question | Key, key: Key) -> object:
    """What a key and its declarations must agree on."""
    tolerance = replace(of.tolerance, is_letter=False, **LOOSE if key.version == 1 else {})
    mistakes = [(made.name, made.hint, made.credit) for made in of.mistakes]
    return tolerance, of.half_credit_rtol, replace(of.terms, points=0), mistakes


def declare(question: Question, statement: ast.stmt, lines: list[str]) -> None:
    """Add one statement of a test cell's hidden part to the question."""
    call = statement.test if isinstance(statement, ast.If) else getattr(statement, "value", 0)
    match call:
        case ast.Call(ast.Attribute(ast.Name("check"), "unseen"), [probe], options):
            add_probes(question, [probe], options)
        case ast.Call(ast.Attribute(ast.Name("check"), "example"), [probe], options):
            question.examples.append(_probe_source(probe))
            question.workings.append(_working(options))
        case ast.Call(ast.Attribute(ast.Name("check"), name)) if name in _LITERAL:
            _call_with_literals(
                getattr(_Declarations(question, _body(statement, lines)), name), call
            )
        case _:
            known = ", ".join(f"check.{name}" for name in ("unseen", "example", *_LITERAL[:-1]))
            raise ValueError(
                f"line {statement.lineno} is none of {known}. "
                "Put other tests in a cell of their own."
            )


def add_probes(question: Question, nodes: Sequence[ast.expr], options: list[ast.keyword]) -> None:
    match options:
        case []:
            truth = ""
        case [ast.keyword("truth", ast.Lambda(ast.arguments(args=[]), body))]:
            truth = ast.unparse(body)
        case _:
            raise ValueError(f"line {options[0].lineno} can have only `truth=lambda: ...`.")
    sources = (*question.probes.sources, *map(_probe_source, nodes))
    question.probes = replace(question.probes, sources=sources)
    question.truths += [truth] * len(nodes)


def _working(options: list[ast.keyword]) -> str:
    match options:
        case []:
            return ""
        case [ast.keyword("working", ast.Constant(str(text)))]:
            return text
    raise ValueError(f'line {options[0].lineno} can have only `working="..."`, with no `f`.')


_LITERAL = (
    "hints",
    "tolerance",
    "parts",
    "bands",
    "forbid",
    "mistake",
    "alternative",
    "harmless",
    "mark",
)


@dataclass(frozen=True)
class _Declarations:
    """One method for each declaration whose arguments are written out."""

    question: Question
    body: str

    def hints(self, *hints: str) -> None:
        self.question.hints += _strings("hints", hints)

    def harmless(self, *names: str) -> None:
        self.question.harmless += _strings("harmless", names)

    def forbid(self, *names: str) -> None:
        self.question.terms.forbidden.extend(_strings("forbid", names))

    def tolerance(
        self,
        *,
        rtol: float | None = None,
        atol: float | None = None,
        half_credit_rtol: float = 0,
        ignore_case: bool = False,
        ignore_spaces: bool = False,
        labels: str = "",
        order: str = "",
    ) -> None:
        if not {"", "required", "free"}.issuperset([labels, order]):
            raise ValueError('in check.tolerance, labels and order are "required" or "free".')
        if self.question.tolerance != Tolerance():
            raise ValueError("give all the options in one check.tolerance.")
        rtol = (0 if atol else Tolerance.rtol) if rtol is None else rtol
        self.question.tolerance = Tolerance(
            rtol, atol or Tolerance.atol, ignore_case, ignore_spaces, labels, order
        )
        self.question.half_credit_rtol = half_credit_rtol

    def parts(self, points: dict[str, float]) -> None:
        shares = {str(name): share for name, share in self._credits("parts", points).items()}
        if not math.isclose(sum(shares.values()), 1):
            total = self.question.terms.points
            raise ValueError(f"the points in check.parts must add up to the cell's {total:g}.")
        self.question.terms.parts.update(shares)

    def bands(self, name: str, *, at_least: Any = None, at_most: Any = None) -> None:
        if bool(at_least) == bool(at_most):
            raise ValueError("check.bands needs either at_least={score: points} or at_most={...}.")
        credits = self._credits("bands", at_least or at_most)
        if not all(isinstance(limit, int | float) for limit in credits):
            raise ValueError("check.bands takes a dict from a score, as a number, to points.")
        best_first = [[it, credits[it]] for it in sorted(credits, reverse=bool(at_least))]
        earned = [credit for _, credit in best_first]
        if earned[0] != 1 or earned != sorted(earned, reverse=True):
            raise ValueError(
                "in check.bands, a better score must earn more, and the best all the cell's points."
            )
        bands = Bands(name, best_first, higher_is_better=bool(at_least))
        self.question.terms = replace(self.question.terms, bands=bands)

    def mistake(
        self,
        name: str,
        hint: str,
        *,
        see: str = "",
        part: str = "",
        points: float = 0,
        replace: Any = None,
    ) -> None:
        credit = self._credits("mistake", {name: points})[name] if points else 0.0
        if credit == 1:
            raise ValueError(f'"{name}" earns every point, so make it a check.alternative.')
        code, edits = self._code(name, replace), tuple((replace or {}).items())
        self.question.mistakes.append(Variant(name, code, hint, see, part, credit, edits))

    def alternative(self, name: str, *, replace: Any = None) -> None:
        self.question.alternatives.append(Variant(name, self._code(name, replace)))

    def mark(self, encoded: str, points: float) -> None:
        self.question.encoded_key = encoded

    def _credits(self, declaration: str, points: Any) -> dict[Any, float]:
        total = self.question.terms.points
        if not isinstance(points, Mapping) or not all(
            isinstance(it, int | float) and 0 < it <= total for it in points.values()
        ):
            raise ValueError(
                f"check.{declaration} needs points above 0 and at most the cell's {total:g}, "
                f"but has {points!r}."
            )
        return {name: it / total for name, it in points.items()}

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


def _strings(declaration: str, given: Sequence[object]) -> list[str]:
    strings = [text for text in given if isinstance(text, str)]
    if len(strings) < len(given):
        raise ValueError(f'give strings with no list: check.{declaration}("...", "...").')
    return strings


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
