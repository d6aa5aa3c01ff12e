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
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from IPython.utils.capture import capture_output

from classlib.checks import drawing
from classlib.checks.key import Observation, Probes
from classlib.checks.observe import MOST_CHARACTERS, observe

Namespace = dict[str, Any]


def run_probes(probes: Probes, namespace: Namespace) -> list[Observation]:
    """Observe the answer in `namespace` with each probe, showing nothing."""
    givens = load_givens(probes.setup)
    with silenced():
        return [run_probe(eval(source, {}), givens, namespace) for source in probes.sources]


@cache
def load_givens(setup: str) -> Namespace:
    """Run the set-up cells in a namespace of their own. Call it before any code can `chdir`."""
    givens: Namespace = {"__name__": "__setup__", "display": print}
    with silenced():
        exec(compile(setup, "<set-up cells>", "exec"), givens)
    return givens | {"check": drawing}


def run_probe(probe: FunctionType, givens: Namespace, namespace: Namespace) -> Observation:
    names = list(inspect.signature(probe).parameters)
    for name in names:
        if _is_stub(namespace.get(name, ...)):
            return {"missing": name} | _near_miss(name, givens, namespace)
    used = {name: givens[name] for name in _names_in(probe.__code__) & givens.keys()}
    fresh = {k: v if isinstance(v, ModuleType) else copy.deepcopy(v) for k, v in used.items()}
    try:
        with np.errstate(over="ignore"):  # probes try extreme inputs on purpose
            answer = FunctionType(probe.__code__, fresh)(*(namespace[name] for name in names))
        return {"value": observe(answer)}
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        line = _own_line(error, namespace)
        if isinstance(error, NotImplementedError) and line.startswith("raise "):
            return {"missing": names[0]}
        return {"error": type(error).__name__, "message": _gist(error), "line": line}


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


def _gist(error: BaseException) -> str:
    """One line. Where a message quotes a traceback, as cross-validation's does, its last."""
    lines = str(error).strip().split("\n")
    return lines[-1 if "Traceback (most recent call last):" in lines else 0][:MOST_CHARACTERS]


def _is_stub(answer: object) -> bool:
    """True for `...`, and for a function whose body does nothing."""
    if not isinstance(answer, FunctionType):
        return answer is ...
    idle = {"RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}
    return all(
        step.opname in idle and ("CONST" not in step.opname or step.argval is None)
        for step in dis.get_instructions(answer)
    )


def _own_line(error: BaseException, namespace: Namespace) -> str:
    """The last line of the student's own code that the error passed through."""
    lines = [
        linecache.getline(frame.f_code.co_filename, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace
    ]
    return lines[-1].strip()[:MOST_CHARACTERS] if lines else ""
