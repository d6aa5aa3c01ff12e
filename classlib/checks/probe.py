"""Run a probe on the student's answer and record what happened, as an observation.

A probe is a lambda whose parameters name the student's variables. Every other name in it comes
from a private run of the set-up cells, so that nothing else the student did can change a verdict.
"""

import copy
import dis
import inspect
import linecache
import os
import sys
import traceback
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from types import CodeType, FrameType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np
from IPython.utils.capture import capture_output

from classlib.checks import private
from classlib.checks.drawing import drawn
from classlib.checks.key import Observation, Probes
from classlib.checks.observe import MOST_CHARACTERS, observe
from classlib.checks.tolerance import letter
from classlib.checks.usage import usage
from classlib.checks.values import parse, squeeze
from classlib.host import ignore_false_warnings

Namespace = dict[str, Any]

_ABOUT_VERSIONS = (DeprecationWarning, PendingDeprecationWarning, FutureWarning, ResourceWarning)


def run_probes(probes: Probes, namespace: Namespace) -> list[Observation]:
    """Observe the answer in `namespace` with each probe, showing nothing."""
    givens = load_givens(probes.setup)

    def observed(source: str) -> Observation:
        if private.NAME not in source:
            return run_probe(compiled(source), givens, namespace)
        with private.unpacked(probes.inputs) as inputs:
            return run_probe(compiled(source), givens | inputs, namespace)

    with silenced():
        return [observed(source) for source in probes.sources]


@cache
def compiled(source: str) -> FunctionType:
    return eval(source, {})


@cache
def load_givens(setup: str) -> Namespace:
    """Run the set-up cells in a namespace of their own. Call it before any code can `chdir`."""
    givens: Namespace = {"__name__": "__setup__", "display": print}
    with silenced():
        exec(compile(setup, "<set-up cells>", "exec"), givens)
    return givens | {"check": SimpleNamespace(drawn=drawn, is_option=is_option)}


def is_option(answer: object, letters: str) -> dict[str, bool]:
    """The public probe of a multiple choice: whether `answer` names one of the `letters`."""
    value = squeeze(parse(observe(answer)))
    chosen = letter(value) if isinstance(value, str) else ""
    return {f"that it is one letter from {letters[0]} to {letters[-1]}": chosen in [*letters]}


def run_probe(probe: FunctionType, givens: Namespace, namespace: Namespace) -> Observation:
    names = list(inspect.signature(probe).parameters)
    for name in names:
        if _is_stub(namespace.get(name, ...)):
            return {"missing": name} | _near_miss(name, givens, namespace)
    used = {name: givens[name] for name in _names_in(probe.__code__) & givens.keys()}
    fresh = {k: v if isinstance(v, ModuleType) else copy.deepcopy(v) for k, v in used.items()}
    answers = [namespace[name] for name in names]
    try:
        # Probes try extreme inputs on purpose, so an overflow is no sign of a slip.
        with _noting_warnings(namespace) as warned, np.errstate(over="ignore"):
            result = FunctionType(probe.__code__, fresh)(*answers)
        seen: Observation = {"value": observe(result)}
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        line = _own_line(traceback.walk_tb(error.__traceback__), namespace)
        if isinstance(error, NotImplementedError) and line.startswith("raise "):
            return {"missing": names[0]}
        seen = {"error": type(error).__name__, "message": _gist(error), "line": line}
    functions = zip(names, answers, strict=True)
    notes = {
        "warnings": list(warned.values()),
        "code": {name: usage(it, namespace) for name, it in functions if callable(it)},
    }
    return seen | {key: note for key, note in notes.items() if note}


@contextmanager
def _noting_warnings(namespace: Namespace) -> Iterator[dict[type, list[str]]]:
    """The first warning of each kind, as [kind, message, the student's line]."""
    first: dict[type, list[str]] = {}

    def note(message: Warning | str, kind: type[Warning], *_: object, **__: object) -> None:
        if kind not in first and not issubclass(kind, _ABOUT_VERSIONS):
            stack = reversed(list(traceback.walk_stack(sys._getframe())))
            first[kind] = [kind.__name__, _gist(message), _own_line(stack, namespace)]

    with warnings.catch_warnings():
        warnings.simplefilter("always")
        ignore_false_warnings()
        warnings.showwarning = note  # type: ignore[assignment]
        yield first


@contextmanager
def silenced() -> Iterator[None]:
    """Drop everything that is printed, displayed or plotted."""
    before = _open_figures()
    with (
        Path(os.devnull).open("w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
        capture_output(stdout=False, stderr=False),
    ):
        try:
            yield
        finally:
            for number in _open_figures() - before:
                sys.modules["matplotlib.pyplot"].close(number)


def _open_figures() -> set[int]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return set(pyplot.get_fignums()) if pyplot else set()


def _names_in(code: CodeType) -> set[str]:
    nested = (_names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*nested)


def _near_miss(name: str, givens: Namespace, namespace: Namespace) -> Observation:
    """A name of the student's that may be a misspelling of the one that was asked for."""
    answered = (key for key, value in namespace.items() if not _is_stub(value))
    own = {key.lower(): key for key in answered if isinstance(key, str) and key not in givens}
    close = get_close_matches(name.lower(), own, n=1, cutoff=0.88)
    return {"near": own[close[0]]} if close else {}


def _gist(error: object) -> str:
    """One line. Where a message quotes a traceback, as cross-validation's does, its last."""
    lines = str(error).strip().split("\n")
    return lines[-1 if "Traceback (most recent call last):" in lines else 0][:MOST_CHARACTERS]


def _is_stub(answer: object) -> bool:
    """True for `...`, and for a function whose body does nothing."""
    return _does_nothing(answer.__code__) if isinstance(answer, FunctionType) else answer is ...


def _does_nothing(code: CodeType) -> bool:
    idle = {"RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}
    return all(
        step.opname in idle and ("CONST" not in step.opname or step.argval is None)
        for step in dis.get_instructions(code)
    )


def _own_line(frames: Iterable[tuple[FrameType, int]], namespace: Namespace) -> str:
    """The last of these lines that is the student's own."""
    lines = [
        linecache.getline(frame.f_code.co_filename, number)
        for frame, number in frames
        if frame.f_globals is namespace and frame.f_code.co_name != "<module>"
    ]
    return lines[-1].strip()[:MOST_CHARACTERS] if lines else ""
