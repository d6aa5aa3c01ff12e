"""Reduce any answer to plain data, so that no method of the student's takes part in judging it.

Plain data is JSON: None, a boolean, a float, a string, a list, or one of

- ``{"dict": [[label, item], ...]}``: items that are known by their labels;
- ``{"series": [[label, item], ...]}``: items in order, which also carry labels;
- ``{"among": [item, ...]}``: items that must be there, whatever else is;
- ``{"other": type name}``: anything else. It equals nothing.
"""

from collections.abc import Iterable, KeysView, Mapping, ValuesView
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from classlib.checks.compare import Plain

MOST_VALUES = 200_000
MOST_DEPTH = 12
MOST_CHARACTERS = 1_000

_ORDERED = (list, tuple, range, np.ndarray, pd.Index, pd.api.extensions.ExtensionArray)


@dataclass(frozen=True)
class Among:
    """Items that an answer must include, in any order and beside any others."""

    items: list[Any]


class _TooLarge(Exception):
    pass


def observe(answer: object) -> Plain:
    room = MOST_VALUES

    def labelled(items: Iterable[tuple[Any, Any]], depth: int) -> list[list[Plain]]:
        return [[_label(label), plain(item, depth + 1)] for label, item in items]

    def plain(value: Any, depth: int) -> Plain:
        nonlocal room
        room -= 1
        if room < 0 or depth > MOST_DEPTH:
            raise _TooLarge
        if isinstance(value, np.ndarray):
            value = np.asarray(value)[()]  # unwraps np.matrix and zero-dimensional arrays
        if value is None:
            return None
        if isinstance(value, bool | np.bool_):
            return bool(value)
        if isinstance(value, Real | Decimal):
            return float(value)
        if isinstance(value, str):
            return "".join(value[:MOST_CHARACTERS])
        if isinstance(value, pd.DataFrame):
            return {"series": labelled(value.iterrows(), depth)}
        if isinstance(value, pd.Series):
            return {"series": labelled(value.items(), depth)}
        if isinstance(value, Mapping):
            return {"dict": labelled(value.items(), depth)}
        if isinstance(value, Among):
            return {"among": plain(value.items, depth)}
        if isinstance(value, set | frozenset):
            value = sorted(value, key=str)
        if isinstance(value, (*_ORDERED, KeysView, ValuesView)):
            return [plain(item, depth + 1) for item in value]
        return {"other": type(value).__name__[:60]}

    try:
        return plain(answer, 0)
    except (_TooLarge, OverflowError):
        return {"other": "value too large to check"}


def _label(label: object) -> str:
    """1, 1.0 and np.int64(1) are one label."""
    if isinstance(label, Real) and not isinstance(label, bool):
        return f"{float(label):.10g}"
    return str(label)[:MOST_CHARACTERS]
