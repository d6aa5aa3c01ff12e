"""Reduce any answer to plain data, so that no method of the student's takes part in judging it.

Plain data is JSON: None, a boolean, a float (NaN for any missing value), a string, a list, or

- ``{"dict": [[label, item], ...]}``: items that are known by their labels;
- ``{"series": [[label, item], ...]}``: items in order, which also carry labels. If the index has
  a name, ``"levels": [[name, items], ...]`` stands beside it. A table is a series of rows;
- ``{"date": ISO text}`` or ``{"duration": text}``;
- ``{"among": [item, ...]}``: items that must be there, whatever else is;
- ``{"other": type name}``: anything else. It equals nothing.
"""

import datetime
import hashlib
import math
from collections.abc import Iterable, KeysView, Mapping, ValuesView
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from classlib.checks.values import Among, Plain, as_label, parse

MOST_VALUES = 200_000
MOST_DEPTH = 12
MOST_CHARACTERS = 1_000

_ORDERED = (list, tuple, range, np.ndarray, pd.Index, pd.api.extensions.ExtensionArray)


@dataclass(frozen=True)
class Unreadable:
    """Stands for something that no check can compare."""

    what: str


class _TooLarge(Exception):
    pass


def observe(answer: object) -> Plain:
    room = MOST_VALUES

    def labelled(labels: Iterable[str], items: Iterable[Any], depth: int) -> list[list[Plain]]:
        return [[label, plain(item, depth + 1)] for label, item in zip(labels, items, strict=True)]

    def levels(index: pd.Index) -> dict[str, Plain]:
        named = [(n, _label(name)) for n, name in enumerate(index.names) if name is not None]
        found = [[name, [*map(_scalar, index.get_level_values(n))]] for n, name in named]
        return {"levels": found} if found else {}

    def table(frame: pd.DataFrame, depth: int) -> Plain:
        columns = [*map(_label, frame.columns)]
        named: Plain = {"levels": []} if any(frame.columns.names) else {}
        rows = [
            [_label(label), {"series": labelled(columns, cells, depth + 1)} | named]
            for label, *cells in frame.itertuples(name=None)
        ]
        return {"series": rows} | levels(frame.index)

    def plain(value: Any, depth: int) -> Plain:
        nonlocal room
        room -= 1
        if room < 0 or depth > MOST_DEPTH:
            raise _TooLarge
        if isinstance(value, np.ma.MaskedArray) and value.dtype.kind in "biuf":
            value = np.ma.filled(value.astype(float), np.nan)
        if isinstance(value, np.ndarray):
            value = np.asarray(value)[()]  # unwraps np.matrix and zero-dimensional arrays
        if isinstance(value, pd.DataFrame):
            return table(value, depth)
        if isinstance(value, pd.Series):
            items = labelled(map(_label, value.index), value, depth)
            return {"series": items} | levels(value.index)
        if isinstance(value, Mapping):
            return {"dict": labelled(map(_label, value), value.values(), depth)}
        if isinstance(value, Among):
            return {"among": plain(value.items, depth)}
        if isinstance(value, set | frozenset):
            value = sorted(value, key=str)
        if isinstance(value, (*_ORDERED, KeysView, ValuesView)):
            return [plain(item, depth + 1) for item in value]
        return _scalar(value)

    try:
        return plain(answer, 0)
    except (_TooLarge, OverflowError):
        return {"other": "value too large to check"}


def _scalar(value: object) -> Plain:
    match value:
        case None:
            return None
        case bool() | np.bool_():
            return bool(value)
        case _ if value is pd.NA or value is pd.NaT:
            return math.nan
        case np.timedelta64() | datetime.timedelta():
            return math.nan if pd.isna(value) else {"duration": str(pd.Timedelta(value))}
        case float() | Real() | Decimal():
            return float(value)
        case str():
            return _text(value)
        case np.datetime64() | datetime.date():
            return math.nan if pd.isna(value) else {"date": _iso(pd.Timestamp(value))}
        case pd.Period():
            return {"date": _iso(value.start_time)}
        case pd.Interval() | datetime.time():
            return str(value)
        case Unreadable(what):
            return {"other": what}
    return {"other": type(value).__name__[:60]}


def _text(text: str) -> str:
    """Past a limit, a hash stands for the rest."""
    whole = str.__str__(text)
    if len(whole) <= MOST_CHARACTERS:
        return whole
    rest = hashlib.sha256(whole.encode(errors="replace")).hexdigest()[:16]
    return f"{whole[:MOST_CHARACTERS]}… ({rest})"


def _iso(moment: pd.Timestamp) -> str:
    """A day is its midnight, and a time in a zone is that moment in UTC."""
    in_utc = moment.tz_convert("UTC") if moment.tzinfo else moment
    return in_utc.isoformat(sep=" ").removesuffix(" 00:00:00")


def _label(label: object) -> str:
    if isinstance(label, tuple):
        return ", ".join(map(_label, label))
    plain = _scalar(label)
    is_other = isinstance(plain, dict) and "other" in plain
    return _text(str(label)) if is_other else as_label(parse(plain))
