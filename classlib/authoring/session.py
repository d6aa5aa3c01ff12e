"""Run an assignment's cells in a worker of the build, with no more at hand than the grader has."""

import _thread
import contextlib
import multiprocessing
import os
import random
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from classlib.checks import Checks, private
from classlib.checks.key import Observation, Probes
from classlib.checks.observe import observe
from classlib.checks.probe import load_givens, run_probes, silenced
from classlib.checks.source import Question
from classlib.errors import CourseError
from classlib.execution.sandbox.readable import readable
from classlib.execution.shared_data import SharedData
from classlib.files import place_files, regular_files

Result = TypeVar("Result")

_LOOPBACK = (None, "", "localhost", "127.0.0.1", "::1")
_allowed: list[Path] = []
"""While a session lasts, the folders that its code may open files in."""


@dataclass(frozen=True)
class AssignmentCode:
    """What a worker needs of one notebook."""

    cells: dict[int, str]
    """The source of each code cell that is neither a check nor the key, by index."""
    questions: list[Question]
    folder: Path
    shared: SharedData = field(default_factory=SharedData)


def in_workers(job: Callable[..., Result], *arguments: Iterable[Any]) -> list[Result]:
    try:
        return list(_pool().map(job, *arguments))
    except BrokenProcessPool:
        _pool.cache_clear()
        raise CourseError("an answer, mistake or alternative brings Python down.") from None


@dataclass
class Session:
    assignment: AssignmentCode
    staff_folder: Path
    """A second copy of the assignment's files, which has the private ones too."""
    seed: int = 0
    _resolved: dict[str, Probes] = field(default_factory=dict)

    @property
    def namespace(self) -> dict[str, Any]:
        return _shell().user_ns

    @property
    def givens(self) -> dict[str, Any]:
        return load_givens(self.assignment.questions[0].probes.setup)

    def restart(self, ready: bool = False) -> None:
        """`ready` lets the cells that `check.ready` guards run."""
        self.namespace.clear()
        self.namespace.update(__name__="__main__", __builtins__=__builtins__)
        _shell().init_user_ns()
        self.namespace["check"] = Checks.silent(ready=ready)
        self._reseed()

    def run(self, source: str) -> str:
        """Run a cell. Returns its error, if any."""
        result = _shell().run_cell(source, silent=True)
        error = result.error_before_exec or result.error_in_exec
        if isinstance(error, KeyboardInterrupt):
            raise error
        return f"{type(error).__name__}: {error}" if error else ""

    def run_until(self, question: Question, answer: str) -> str:
        """Run the cells before the question's test, with this answer. Returns its error."""
        self.restart()
        cells = self.assignment.cells | {question.answer_index: answer}
        errors = {n: self.run(source) for n, source in cells.items() if n < question.test_index}
        return errors[question.answer_index]

    def observe(self, question: Question, only: slice = slice(None)) -> list[Observation]:
        """What the question's probes see, and after them its examples."""
        probes = self._probes(question)
        self._reseed()
        sources = (*probes.sources, *question.examples)[only]
        return run_probes(replace(probes, sources=sources), self.namespace)

    def truths(self, question: Question) -> list[Observation]:
        with contextlib.chdir(self.staff_folder):
            sources = filter(None, question.truths)
            return [{"value": observe(eval(source, dict(self.givens)))} for source in sources]

    def _probes(self, question: Question) -> Probes:
        if question.name not in self._resolved:
            givens = self.givens
            with contextlib.chdir(self.staff_folder):
                self._resolved[question.name] = private.with_inputs(question.probes, givens)
        return self._resolved[question.name]

    def _reseed(self) -> None:
        random.seed(self.seed)
        np.random.seed(self.seed)


@contextlib.contextmanager
def session(assignment: AssignmentCode, seed: int = 0) -> Iterator[Session]:
    """Work among a copy of the files, so that nothing that is written reaches students."""
    _shell()
    load_givens.cache_clear()  # the set-up may draw random numbers, or read files that have changed
    files = regular_files(assignment.folder, ("*.ipynb",), links=True)
    public = {name: file for name, file in files.items() if name.parts[0] != private.FOLDER}
    with tempfile.TemporaryDirectory() as scratch:
        own = assignment.shared.link_under(Path(scratch).resolve()) / "own"
        work, staff = own / "work", own / "staff"
        place_files(public, work)
        place_files(files if len(files) > len(public) else {}, staff)
        course = assignment.folder.parent.parent
        allowed = [own, Path(os.devnull), *assignment.shared.resolved(), *readable([course])]
        with contextlib.chdir(work), silenced(), _only_inside(allowed):
            yield Session(assignment, staff if len(files) > len(public) else work, seed)


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Leave the block after this much processor time. A mutant may loop for ever."""
    done, late = threading.Event(), threading.Event()
    deadline = time.process_time() + seconds

    def watch() -> None:
        while not done.wait(0.1):
            if time.process_time() > deadline:
                late.set()
                _thread.interrupt_main()
                return

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        try:
            yield
        finally:
            done.set()
            watcher.join()
    except KeyboardInterrupt:
        if not late.is_set():
            raise


@contextlib.contextmanager
def _only_inside(folders: Sequence[Path]) -> Iterator[None]:
    before, modules = tempfile.tempdir, set(sys.modules)
    tempfile.tempdir, _allowed[:] = str(folders[0]), folders
    try:
        yield
    finally:
        tempfile.tempdir, _allowed[:] = before, []
        # Another assignment may have its own module of the same name.
        for name in set(sys.modules) - modules:
            if str(vars(sys.modules[name]).get("__file__")).startswith(str(folders[0])):
                del sys.modules[name]


def _refuse_what_graders_lack(event: str, arguments: tuple[Any, ...]) -> None:
    """An audit hook. It catches an author's oversight, and is no sandbox."""
    if not _allowed:
        return
    if event in ("open", "sqlite3.connect") and isinstance(arguments[0], str | os.PathLike):
        path = Path(arguments[0]).resolve()
        is_a_librarys = "matplotlib" in str(path) or path.suffix.lower() in (".ttf", ".otf", ".ttc")
        if not (is_a_librarys or any(map(path.is_relative_to, _allowed))) and path.is_file():
            raise PermissionError(
                f"{path} is outside the assignment's folder, so the grader cannot read it. Move "
                f"it into the folder, or into {private.FOLDER}/ there if students must not get it. "
                "For data that assignments share, name its folder in c.GradingLimits.readable."
            )
    elif event == "socket.getaddrinfo" and arguments[0] not in _LOOPBACK:
        raise PermissionError(
            f"the grader has no network, so it cannot reach {arguments[0]}. Save the data in the "
            "assignment's folder."
        )


@cache
def _pool() -> ProcessPoolExecutor:
    """One pool for the whole build, so that each worker imports the libraries once."""
    workers = min(os.cpu_count() or 1, 4)
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))


@cache
def _shell() -> InteractiveShell:
    os.environ.update(MPLBACKEND="Agg", OMP_NUM_THREADS="1")
    sys.addaudithook(_refuse_what_graders_lack)
    sys.path.insert(0, "")  # as in a kernel, for a module beside the notebook
    shell: Any = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.showtraceback = shell.showsyntaxerror = lambda *_, **__: None  # formatting is slow
    return shell
