"""Run an assignment with one answer cell swapped at a time, and observe its questions."""

import ast
import inspect
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from pathlib import Path
from types import FunctionType

from classlib.assignment import code
from classlib.authoring import arguments
from classlib.authoring.session import AssignmentCode, Session, in_workers, session
from classlib.authoring.working import filled_workings
from classlib.checks.declarations import Question, Variant
from classlib.checks.key import Observation
from classlib.checks.probe import compiled
from classlib.checks.source import Cell, is_check_cell, is_key_cell, nbgrader_fields
from classlib.checks.usage import usage
from classlib.checks.values import listed
from classlib.execution.shared_data import SharedData


@dataclass
class VariantRun:
    observed: dict[str, list[Observation]] = field(default_factory=dict)
    """By question name, what its probes and then its examples saw."""
    errors: dict[int, str] = field(default_factory=dict)
    """By the index of the cell that failed."""


@dataclass(frozen=True)
class Profile:
    """How a question's probes use its solution. The first three are as in a `Key`."""

    parameters: dict[str, list[str]]
    data: list[str]
    varied: list[str]
    hidden_traps: list[str]
    truths: list[Observation]
    workings: list[str]
    seconds: float


@dataclass(frozen=True)
class SolutionRuns:
    solved: VariantRun
    reseeded: VariantRun
    """The solution again, with other random numbers."""
    untouched: VariantRun
    profiles: dict[str, Profile]


def assignment_of(
    cells: Sequence[Cell],
    questions: Sequence[Question],
    folder: Path,
    shared: SharedData | None = None,
) -> AssignmentCode:
    sources = {
        index: cell["source"]
        for index, cell in enumerate(cells)
        if cell["cell_type"] == "code" and not (is_key_cell(cell) or is_check_cell(cell))
    }
    return AssignmentCode(sources, list(questions), folder, shared or SharedData())


def run_solution(assignment: AssignmentCode, cells: Sequence[Cell]) -> SolutionRuns:
    untouched = {index: _without_solution(cells[index]) for index in assignment.cells}
    jobs = [(assignment.cells, 0, True), (assignment.cells, 1, False), (untouched, 0, False)]
    first, second, third = in_workers(partial(_run_whole, assignment), *zip(*jobs, strict=True))
    return SolutionRuns(first[0], second[0], third[0], first[1])


def run_variants(
    assignment: AssignmentCode, variants: dict[str, list[Variant]]
) -> dict[str, dict[Variant, VariantRun]]:
    """`variants` and the result are by question name."""
    asked = [question for question in assignment.questions if variants.get(question.name)]
    lists = [variants[question.name] for question in asked]
    runs = in_workers(partial(_run_question, assignment), asked, lists)
    found = {question.name: run for question, run in zip(asked, runs, strict=True)}
    return {question.name: found.get(question.name, {}) for question in assignment.questions}


def combined_mistakes(question: Question) -> Iterator[Variant]:
    """Each two known mistakes that change different places in the solution, made together."""
    for first, second in combinations(question.mistakes, 2):
        both = _edited(first.code, second)
        is_apart = not _places(question.solution, first) & _places(question.solution, second)
        if both and is_apart and both == _edited(second.code, first):
            yield Variant(
                f"{first.name} and {second.name}",
                both,
                f"There are two slips.\n{first.hint}\n{second.hint}",
                first.see or second.see,
                credit=max(0.0, first.credit + second.credit - 1),
            )


def only_defines(source: str) -> bool:
    """Whether running the cell can do no more than bind names."""
    tree = code.parse(source)
    kinds = ast.FunctionDef | ast.Import | ast.ImportFrom
    return tree is not None and all(isinstance(statement, kinds) for statement in tree.body)


def functions_of(question: Question, running: Session) -> dict[str, FunctionType]:
    """The functions that the question's probes are given."""
    probes = map(compiled, question.probes.sources)
    names = [name for probe in probes for name in inspect.signature(probe).parameters]
    found = {name: running.namespace.get(name) for name in names}
    return {name: it for name, it in found.items() if isinstance(it, FunctionType)}


def recorded_calls(question: Question, running: Session, name: str) -> list[list[arguments.Call]]:
    """For each probe, the calls that it makes of the function `name`."""
    function, found = running.namespace[name], []
    for number in range(len(question.probes.sources)):
        calls: list[arguments.Call] = []
        running.namespace[name] = arguments.recording(function, calls)
        running.observe(question, slice(number, number + 1))
        found.append(calls)
    running.namespace[name] = function
    return found


def _places(solution: str, mistake: Variant) -> set[int]:
    """The positions of the characters that it replaces."""
    found = (it for old, _ in mistake.edits for it in re.finditer(re.escape(old), solution))
    return {position for it in found for position in range(*it.span())}


def _edited(source: str, mistake: Variant) -> str:
    for old, new in mistake.edits:
        source = source.replace(old, new) if old in source else ""
    return source if mistake.edits else ""


def _without_solution(cell: Cell) -> str:
    source, regions = re.subn(r"(?s)#+ BEGIN SOLUTION.*?END SOLUTION", "pass", cell["source"])
    return "" if nbgrader_fields(cell).get("solution") and not regions else source


def _run_whole(
    assignment: AssignmentCode, cells: dict[int, str], seed: int, is_first: bool
) -> tuple[VariantRun, dict[str, Profile]]:
    profiles: dict[str, Profile] = {}
    with session(assignment, seed) as running:
        return _run_in_order(running, cells, profiles if is_first else None), profiles


def _run_in_order(
    running: Session, cells: dict[int, str], profiles: dict[str, Profile] | None = None
) -> VariantRun:
    """Only the run that fills in `profiles` includes the cells that `check.ready` guards."""
    run = VariantRun()
    tests = {question.test_index: question for question in running.assignment.questions}
    running.restart(ready=profiles is not None)
    for index in sorted([*cells, *tests]):
        if index in cells and (error := running.run(cells[index])):
            run.errors[index] = error
        if question := tests.get(index):
            try:
                start = time.process_time()
                run.observed[question.name] = running.observe(question)
                if profiles is not None:
                    profiles[question.name] = _profile(
                        question, running, time.process_time() - start
                    )
            except Exception as error:  # in the set-up, a `truth`, a working or a private file
                run.errors[index] = f"{type(error).__name__}: {error}"
    return run


def _profile(question: Question, running: Session, seconds: float) -> Profile:
    parameters, data = {}, set(arguments.data_in(running.givens))
    by_probe: list[list[arguments.Call]] = [[] for _ in question.probes.sources]
    functions = functions_of(question, running)
    for name, function in functions.items():
        used = usage(function, running.namespace)
        names = function.__code__.co_varnames[: function.__code__.co_argcount]
        parameters[name] = [it * (n not in used.get("unused", ())) for n, it in enumerate(names)]
        data -= set(used.get("reads", ()))
        for calls, more in zip(by_probe, recorded_calls(question, running, name), strict=True):
            calls += more
    public = question.probes.public
    shown = sum(by_probe[:public], [])
    # Students can read a public probe, so they are told only of what they might overlook.
    varied = [
        listed(arguments.new_traps(by_probe[n], sum(by_probe[:n], []))) for n in range(public)
    ]
    varied += [arguments.variation(calls, shown) for calls in by_probe[public:]]
    traps = [it.replace("`", "") for it in arguments.new_traps(sum(by_probe[public:], []), shown)]
    truths = running.truths(question)
    workings = filled_workings(question, running, functions.values())
    return Profile(parameters, sorted(data), varied, traps, truths, workings, seconds)


def _run_question(
    assignment: AssignmentCode, question: Question, variants: list[Variant]
) -> dict[Variant, VariantRun]:
    """Other questions are observed too, unless the variant cannot affect them."""
    runs, solved = {}, None
    with session(assignment) as running:
        for variant in variants:
            if not _stands_alone(assignment, question, variant):
                cells = assignment.cells | {question.answer_index: variant.code}
                runs[variant], solved = _run_in_order(running, cells), None
                continue
            if solved is None:
                running.run_until(question, "")
                solved = dict(running.namespace)
            running.namespace.clear()
            running.namespace.update(solved)
            error = running.run(variant.code)
            errors = {question.answer_index: error} if error else {}
            runs[variant] = VariantRun({question.name: running.observe(question)}, errors)
    return runs


def _stands_alone(assignment: AssignmentCode, question: Question, variant: Variant) -> bool:
    """Whether it only defines names, and no later cell or probe mentions one of them."""
    later = [
        source
        for index, source in assignment.cells.items()
        if index > question.answer_index and not source.startswith("if check.ready(")
    ]
    others = (other for other in assignment.questions if other.name != question.name)
    later += [source for other in others for source in other.probes.sources]
    names = code.binds(question.solution) | code.binds(variant.code)
    is_plain = only_defines(question.solution) and only_defines(variant.code)
    return is_plain and not any(names & code.words(source) for source in later)
