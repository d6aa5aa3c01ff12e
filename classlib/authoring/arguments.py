"""The arguments that probes give a solution: how they vary, and functions that ignore them."""

import copy
import functools
import inspect
import json
from collections.abc import Callable, Iterator, Sequence
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from classlib.checks.observe import observe
from classlib.checks.values import listed

Call = dict[str, Any]
"""The arguments by parameter name, as they were before the function ran."""
Function = Callable[..., Any]


def recording(function: FunctionType, calls: list[Call]) -> Function:
    """`function`, which now adds each call to `calls`."""

    def note(arguments: Call) -> Call:
        if len(calls) < 50:
            calls.append({k: _copied(v) for k, v in arguments.items() if not _is_axes(v)})
        return {}

    return _with_arguments(function, note)


def argument_mutants(
    function: FunctionType, first: Call, data: dict[str, Any]
) -> Iterator[tuple[str, Function]]:
    """Each goes on using an argument of its first call, or uses a variable in `data` instead."""

    def fixed(values: Call) -> Function:
        return _with_arguments(function, lambda _: {k: _copied(v) for k, v in values.items()})

    if first:
        yield "a constant result", fixed(first)
    for name, value in first.items():
        if len(first) > 1:
            yield f"{name} ignored", fixed({name: value})
        for other, variable in data.items():
            if type(variable) is type(value):
                yield f"the global {other} for {name}", fixed({name: variable})


def variation(calls: Sequence[Call], earlier: Sequence[Call]) -> str:
    """How `calls` differ from all the `earlier` ones. It names no value, size or column."""
    phrases = []
    for name in calls[0] if calls and earlier else ():
        known = {trait for call in earlier for trait in _traits(call.get(name))}
        new = [trait for call in calls for trait in _traits(call.get(name)) if trait not in known]
        if aspects := dict.fromkeys(aspect for aspect, _ in new):
            if "another number of columns" in aspects:
                aspects.pop("other columns", None)
            sizes = _beyond(*([call.get(name) for call in some] for some in (calls, earlier)))
            details = ", ".join(filter(None, [*aspects, *sizes]))
            phrases.append(f"`{name}` ({details})" if details else f"`{name}`")
    return listed(phrases, most=10)


def new_traps(calls: Sequence[Call], earlier: Sequence[Call]) -> list[str]:
    """What commonly breaks an answer, and is in one of the `calls` but in no `earlier` one."""
    now, before = (
        {(name, trap) for call in some for name, it in call.items() for trap in _traps(it)}
        for some in (calls, earlier)
    )
    return [f"`{name}` with {trap}" for name, trap in sorted(now - before) if earlier]


def data_in(givens: dict[str, Any]) -> dict[str, Any]:
    """The set-up's variables, without its modules, functions and classes."""
    return {
        name: value
        for name, value in givens.items()
        if not (name.startswith("_") or name == "check" or callable(value))
        and not isinstance(value, ModuleType)
    }


def _with_arguments(function: FunctionType, replacements: Callable[[Call], Call]) -> Function:
    signature = inspect.signature(function)

    @functools.wraps(function)
    def changed(*arguments: Any, **options: Any) -> Any:
        bound = signature.bind(*arguments, **options)
        bound.apply_defaults()
        bound.arguments.update(replacements(bound.arguments))
        return function(*bound.args, **bound.kwargs)

    return changed


def _copied(value: Any) -> Any:
    try:
        return copy.deepcopy(value)
    except TypeError:  # such as a generator or an open file
        return value


def _is_axes(value: object) -> bool:
    return type(value).__module__.startswith("matplotlib.axes")


def _traits(value: Any) -> Iterator[tuple[str, object]]:
    """(an aspect, its state). The value itself is the aspect with no name."""
    text = json.dumps(observe(value))
    yield "", repr(value) if '"other"' in text else text
    if isinstance(value, pd.DataFrame):
        yield "another number of rows", len(value)
        yield "another number of columns", len(value.columns)
        yield "other columns", frozenset(value.columns)
    elif isinstance(value, np.ndarray) and value.ndim > 1:
        yield "another shape", value.shape
    elif isinstance(value, dict):
        yield "other keys, or keys in another order", tuple(value)
    elif isinstance(value, pd.Series | list | tuple) or np.ndim(value) == 1:
        yield "another length", len(value)
    yield from ((trap, True) for trap in _traps(value))


def _beyond(values: list[Any], earlier: list[Any]) -> list[str]:
    """Which ways some numbers leave the range of the `earlier` ones."""
    if not all(isinstance(value, int | float) for value in values + earlier):
        return []
    return ["smaller"] * (min(values) < min(earlier)) + ["larger"] * (max(values) > max(earlier))


def _traps(value: Any) -> Iterator[str]:
    is_indexed = isinstance(value, pd.DataFrame | pd.Series)
    if is_indexed and not value.index.equals(pd.RangeIndex(len(value))):
        yield "an index that does not count from 0"
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray) and np.any(pd.isna(value)):
        yield "missing values"
