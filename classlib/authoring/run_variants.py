"""Run an assignment with one answer cell swapped at a time, and observe every question."""

import contextlib
import multiprocessing
import os
import random
import re
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cache, partial
from itertools import count
from pathlib import Path

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from classlib.checks import Checks
from classlib.checks.key import Observation, Probes
from classlib.checks.probe import load_givens, run_probes, silenced
from classlib.checks.source import Cell, Question, Variant, is_key_cell, nbgrader_fields
from classlib.errors import CourseError
from classlib.files import place_files, regular_files


@dataclass(frozen=True)
class VariantRun:
    """What each question's probes saw, by question name, and the cells that failed, by index."""

    observed: dict[str, list[Observation]]
    errors: dict[int, str]


@dataclass(frozen=True)
class VariantRuns:
    solved: VariantRun
    reseeded: VariantRun
    """The solution again, with other random numbers."""
    untouched: VariantRun
    variants: dict[tuple[str, Variant], VariantRun]


def run_variants(cells: Sequence[Cell], questions: Sequence[Question], folder: Path) -> VariantRuns:
    solved = {
        index: cell["source"]
        for index, cell in enumerate(cells)
        if cell["cell_type"] == "code" and not is_key_cell(cell) and not _is_test(cell)
    }
    untouched = {index: _without_solution(cells[index]) for index in solved}
    variants = {
        (question.name, variant): solved | {question.answer_index: variant.code}
        for question in questions
        for variant in question.mistakes + question.alternatives
    }
    run = partial(_run, {question.name: question.probes for question in questions}, folder)
    try:
        every = [solved, solved, untouched, *variants.values()]
        first, second, third, *rest = _pool().map(run, every, count())
    except BrokenProcessPool:
        raise CourseError("an answer, mistake or alternative brings Python down.") from None
    return VariantRuns(first, second, third, dict(zip(variants, rest, strict=True)))


def _is_test(cell: Cell) -> bool:
    fields = nbgrader_fields(cell)
    return bool(fields.get("grade") and not fields.get("solution"))


def _without_solution(cell: Cell) -> str:
    source, regions = re.subn(r"(?s)#+ BEGIN SOLUTION.*?END SOLUTION", "pass", cell["source"])
    return "" if nbgrader_fields(cell).get("solution") and not regions else source


@cache
def _pool() -> ProcessPoolExecutor:
    """One pool for the whole build, so that each worker imports the libraries once."""
    workers = min(os.cpu_count() or 1, 4)
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))


@cache
def _shell() -> InteractiveShell:
    os.environ["MPLBACKEND"] = "Agg"
    return InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))


def _run(
    probes: dict[str, Probes], folder: Path, sources: dict[int, str], number: int
) -> VariantRun:
    """Only run 0 includes the cells that `check.ready` guards, and only 1 has another seed."""
    shell = _shell()
    shell.user_ns.clear()
    shell.user_ns.update(__name__="__main__", __builtins__=__builtins__)
    shell.init_user_ns()
    shell.user_ns["check"] = Checks.silent(ready=number == 0)
    load_givens.cache_clear()  # the set-up may draw random numbers, or read files that have changed
    errors = {}
    with _among_a_copy(folder), silenced():
        random.seed(number == 1)
        np.random.seed(number == 1)
        for index, source in sources.items():
            result = shell.run_cell(source, silent=True)
            if error := result.error_before_exec or result.error_in_exec:
                errors[index] = f"{type(error).__name__}: {error}"
        if errors and not _runs(next(iter(probes.values()))):
            return VariantRun({}, errors)
        return VariantRun(
            {name: run_probes(own, shell.user_ns) for name, own in probes.items()}, errors
        )


@contextlib.contextmanager
def _among_a_copy(folder: Path) -> Iterator[None]:
    """As in grading: no file above the folder is there, and nothing written reaches students."""
    with tempfile.TemporaryDirectory() as scratch:
        place_files(regular_files(folder, ("*.ipynb",), links=True), copy := Path(scratch, "work"))
        with contextlib.chdir(copy):
            yield


def _runs(probes: Probes) -> bool:
    """Whether the set-up cells run, without which no probe can."""
    try:
        run_probes(Probes(probes.setup, ()), {})
    except Exception:
        return False
    return True
