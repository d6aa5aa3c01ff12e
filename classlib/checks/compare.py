"""Hold one piece of plain data against another, and say how they differ without giving a value."""

import math
from dataclasses import dataclass, replace
from typing import Any

Plain = Any
"""JSON, in the forms that `observe` lists."""

_UNNAMED = "a line or set of points that the question asks for"


@dataclass(frozen=True)
class Tolerance:
    """A number is right within ``atol + rtol * abs(expected)``."""

    rtol: float = 1e-6
    atol: float = 1e-9


@dataclass(frozen=True)
class Difference:
    """`got` is empty when only values differ; `lacks` names what an `among` is missing."""

    expected: str
    got: str = ""
    lacks: str = ""
    part: str = ""


def difference(got: Plain, expected: Plain, tolerance: Tolerance) -> Difference | None:
    """The first way in which `got`, which may be any JSON at all, is not `expected`."""
    if _kind(expected) == "dict":
        return _parts_difference(got, expected, tolerance)
    if _kind(expected) == "among":
        return _among_difference(got, expected["among"], tolerance)
    got, expected = _squeeze(got), _squeeze(expected)
    if _kind(expected) == "dict":
        return _parts_difference(got, expected, tolerance)
    if _same(got, expected, tolerance):
        return None
    wanted, given = describe(expected), describe(got)
    return Difference(wanted, "" if given == wanted else given)


def parts(value: Plain) -> dict[str, Plain] | None:
    """The items of a dict or series by label, letter case aside. None if it has no such labels."""
    if _kind(value) not in ("dict", "series"):
        return None
    pairs = value[_kind(value)]
    by_label = {_fold(label): item for label, item in pairs}
    return by_label if len(by_label) == len(pairs) else None


def describe(value: Plain) -> str:
    """The kind and shape of `value`, in words."""
    value = _squeeze(value)
    match _kind(value):
        case "number":
            if isinstance(value, bool):
                return "True or False"
            return "a number" if math.isfinite(value) else "NaN or infinity"
        case "text":
            return "text"
        case "dict":
            return "a dict with the keys " + ", ".join(label for label, _ in value["dict"][:12])
        case "series" if all(_kind(row) == "series" for row in _items(value)) and _items(value):
            return (
                f"a table of {len(_items(value))} rows by {len(_items(_items(value)[0]))} columns"
            )
        case "list" | "series":
            return _describe_items(_items(value))
        case "other":
            return f"an object of type {value['other']}"
    return "None" if value is None else "something else"


def _describe_items(items: list[Plain]) -> str:
    kinds = {describe(item) for item in items}
    if not kinds:
        return "an empty collection"
    if "NaN or infinity" in kinds:
        return f"{len(items)} values with NaN or infinity among them"
    if len(kinds) > 1:
        return f"{len(items)} values of several kinds"
    kind = kinds.pop()
    plural = {"a number": "numbers", "text": "strings", "True or False": "booleans"}
    return f"{len(items)} {plural.get(kind, f'items, each {kind}')}"


def _parts_difference(got: Plain, expected: Plain, tolerance: Tolerance) -> Difference | None:
    labels = {_fold(label) for label, _ in expected["dict"]}
    for candidate in (got, _squeeze(got)):
        if (given := parts(candidate)) is not None and given.keys() == labels:
            for label, item in expected["dict"]:
                if found := difference(given[_fold(label)], item, tolerance):
                    return replace(found, part=", ".join(filter(None, [label, found.part])))
            return None
    return Difference(describe(expected), describe(got))


def _among_difference(got: Plain, wanted: list[Plain], tolerance: Tolerance) -> Difference | None:
    present = got["among"] if _kind(got) == "among" else []
    for item in wanted:
        if all(difference(other, item, tolerance) for other in present):
            return Difference("", lacks=item if isinstance(item, str) else _UNNAMED)
    return None


def _same(got: Plain, expected: Plain, tolerance: Tolerance) -> bool:
    match _kind(got), _kind(expected):
        case "number", "number":
            if not math.isfinite(expected):  # only a known mistake's value can be
                return got == expected or (math.isnan(got) and math.isnan(expected))
            if isinstance(expected, bool):
                return got == expected
            return abs(got - expected) <= tolerance.atol + tolerance.rtol * abs(expected)
        case "text", "text":
            return _fold(got) == _fold(expected)
        case "list" | "series" | "dict", "list" | "series":
            pairs = _paired(got, expected)
            return pairs is not None and not any(difference(*pair, tolerance) for pair in pairs)
    return got is None and expected is None


def _paired(got: Plain, expected: Plain) -> list[tuple[Plain, Plain]] | None:
    """Items by name where both sides carry the same names, otherwise by position."""
    given, wanted = parts(got), parts(expected)
    if given and wanted and given.keys() == wanted.keys():
        row_numbers = all(label.isdigit() for label in wanted)
        if _kind(got) == "dict" or not row_numbers:
            return [(given[label], item) for label, item in wanted.items()]
    if _kind(got) == "dict" or len(_items(got)) != len(_items(expected)):
        return None
    return list(zip(_items(got), _items(expected), strict=True))


def _squeeze(value: Plain) -> Plain:
    """A one-element array is its element."""
    while _kind(value) in ("list", "series") and len(_items(value)) == 1:
        value = _items(value)[0]
    return value


def _items(value: Plain) -> list[Plain]:
    return value if isinstance(value, list) else [item for _, item in value["series"]]


def _fold(text: str) -> str:
    return text.strip().casefold()


def _kind(value: Plain) -> str:
    match value:
        case bool() | float():
            return "number"
        case str():
            return "text"
        case list():
            return "list"
        case {"dict": list(pairs)} if all(map(_is_pair, pairs)):
            return "dict"
        case {"series": list(pairs)} if all(map(_is_pair, pairs)):
            return "series"
        case {"among": list()}:
            return "among"
        case {"other": str()}:
            return "other"
    return "unknown"


def _is_pair(pair: Plain) -> bool:
    return isinstance(pair, list) and len(pair) == 2 and isinstance(pair[0], str)
