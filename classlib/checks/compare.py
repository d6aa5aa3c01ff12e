"""Line an answer up with the right one, value by value."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from classlib.checks.tables import indexed_like
from classlib.checks.tolerance import Tolerance
from classlib.checks.values import (
    Among,
    Items,
    Plain,
    Value,
    describe,
    is_missing,
    listed,
    parse,
    quote,
    spell,
)

Path = tuple[str | int, ...]

_MOST_UNNAMED_PARTS = 4
_MOST_NAMED_PARTS = 6


class Pair(NamedTuple):
    """A value of the answer beside the solution's."""

    part: Path
    """The entry of a dict or tuple, or the column of a table, that they are in."""
    place: Path
    """Where they are inside that part."""
    got: Value
    expected: Value
    agrees: bool
    problem: str = ""
    """How they differ, if it is in form and not in value. It follows a colon."""


def agrees(got: Plain, expected: Plain, tolerance: Tolerance) -> bool:
    """Whether `got`, which may be any JSON at all, is `expected`."""
    return all(pair.agrees for pair in pairs(parse(got), parse(expected), tolerance))


def pairs(
    got: Value, expected: Value, tolerance: Tolerance, part: Path = (), place: Path = ()
) -> Iterator[Pair]:
    if isinstance(got, Items) and isinstance(expected, Items):
        yield from _items(indexed_like(got, expected), expected, tolerance, part, place)
    elif isinstance(expected, Among):
        yield from _drawn(got, expected, tolerance, part)
    elif isinstance(expected, Items) and _is_single(expected):
        yield from pairs(got, expected.values[0], tolerance, part, place)
    elif isinstance(got, Items) and _is_single(got):
        yield from pairs(got.values[0], expected, tolerance, part, place)
    elif tolerance.accepts(got, expected):
        yield Pair(part, place, got, expected, True)
    else:
        yield Pair(part, place, got, expected, False, _other_form(got, expected))


def _drawn(got: Value, expected: Among, tolerance: Tolerance, part: Path) -> Iterator[Pair]:
    from classlib.checks.shapes import missing_shapes  # only a plot needs NumPy

    present = got.items if isinstance(got, Among) else []
    yield Pair(part, (), got, expected, True)
    for missing in missing_shapes(present, expected.items, tolerance):
        inner = [
            *pairs(
                parse(missing.got), parse(missing.wanted), tolerance, (*part, missing.what), ("",)
            )
        ]
        if all(pair.agrees for pair in inner):
            inner = [Pair(part, (), got, expected, False, missing.problem)]
        yield from inner


def _is_single(items: Items) -> bool:
    return not items.is_dict and len(items.values) == 1


def _other_form(got: Value, expected: Value) -> str:
    wanted, given = describe(expected), describe(got)
    if given == wanted or isinstance(got, bool | float) and isinstance(expected, bool | float):
        return ""
    wanted = "a missing value" if is_missing(expected) else wanted
    return f"expected {wanted}, but got {given[:300]}"


def _items(
    got: Items, expected: Items, tolerance: Tolerance, part: Path, place: Path
) -> Iterator[Pair]:
    def mismatch(problem: str) -> Iterator[Pair]:
        yield Pair(part, place, got, expected, False, problem)

    given, wanted = (_by_label(items, tolerance) for items in (got, expected))
    same_labels = bool(wanted) and given.keys() == wanted.keys()
    both_named = got.is_named and expected.is_named
    if _is_single(got) and not same_labels and not _is_single(expected):
        if not both_named or expected.is_dict and isinstance(got.values[0], Items):
            return pairs(got.values[0], expected, tolerance, part, place)
    elif _is_single(expected) and not _is_single(got) and not both_named:
        return pairs(got, expected.values[0], tolerance, part, place)

    if expected.is_dict and (got.is_named or same_labels):
        return _entries(got, expected, tolerance, part, place)
    if same_labels and (expected.is_named or got.is_dict):
        if tolerance.order == "required" and not place and [*given] != [*wanted]:
            return mismatch("the rows are in another order")
        return _each([given[label] for label in wanted], expected, tolerance, part, place)
    if expected.is_named and not got.is_named and tolerance.labels == "required":
        return mismatch(f"it lacks the labels {listed([*map(quote, expected.labels or ())])}")
    if both_named and (got.is_dict or tolerance.labels != "free"):
        if problem := _other_labels(got, expected, tolerance):
            return chain(mismatch(problem), _shared(given, expected, tolerance, part, place))
    elif got.is_dict or expected.is_dict:
        return mismatch(f"expected {describe(expected)}, but got {describe(got)[:300]}")
    if len(got.values) != len(expected.values):
        return mismatch(_other_form(got, expected) or "it has another shape")
    if tolerance.order == "free" and not place and len({*map(type, expected.values)}) == 1:
        got, expected = _sorted(got), _sorted(expected)
    return _each(got.values, expected, tolerance, part, place)


def _each(
    given: list[Value], expected: Items, tolerance: Tolerance, part: Path, place: Path
) -> Iterator[Pair]:
    """A column, or an item of a short tuple or series, is a part. Anything else is a place."""
    steps: list[str] | range = range(len(given))
    if expected.is_named:
        steps = expected.labels or []
    if expected.columns:
        is_part = False
    elif expected.is_named:
        is_part = bool(place) or len(given) <= _MOST_NAMED_PARTS
    else:
        is_part = not (part or place) and len(given) <= _MOST_UNNAMED_PARTS
    if not given:
        yield Pair(part, place, expected, expected, True)
    for step, got, wanted in zip(steps, given, expected.values, strict=True):
        where = ((*part, step), place) if is_part else (part, (*place, step))
        yield from pairs(got, wanted, tolerance, *where)


def _shared(
    given: dict[str, Value], expected: Items, tolerance: Tolerance, part: Path, place: Path
) -> Iterator[Pair]:
    """The items that both have. A table that lacks a row has no whole column to compare."""
    labelled = zip(expected.labels or [], expected.values, strict=True)
    kept = {label: item for label, item in labelled if tolerance.fold_label(label) in given}
    if len(kept) == len(expected.values) or kept and not expected.columns:
        asked = [given[tolerance.fold_label(label)] for label in kept]
        common = replace(expected, values=[*kept.values()], labels=[*kept])
        yield from _each(asked, common, tolerance, part, place)


def _entries(
    got: Items, expected: Items, tolerance: Tolerance, part: Path, place: Path
) -> Iterator[Pair]:
    """Each entry of a dict is compared, even when another is missing."""
    given = _by_label(got, tolerance)
    problem = _other_labels(got, expected, tolerance, in_any_order=True)
    for label, wanted in zip(expected.labels or [], expected.values, strict=True):
        if (folded := tolerance.fold_label(label)) in given:
            yield from pairs(given[folded], wanted, tolerance, (*part, label), place)
    if problem or not expected.values:
        yield Pair(part, place, got, expected, not problem, problem)


def _by_label(items: Items, tolerance: Tolerance) -> dict[str, Value]:
    """Empty unless each item has a label of its own."""
    found = dict(zip(map(tolerance.fold_label, items.labels or []), items.values, strict=False))
    return found if len(found) == len(items.values) else {}


def _other_labels(
    got: Items, expected: Items, tolerance: Tolerance, in_any_order: bool = False
) -> str:
    given, wanted = (
        [tolerance.fold_label(label) for label in items.labels or []] for items in (got, expected)
    )
    if sorted(given) == sorted(wanted) if in_any_order else given == wanted:
        return ""
    sides = [
        ("it lacks", expected, wanted, set(given)),
        ("it should not have", got, given, set(wanted)),
    ]
    phrases = []
    for verb, items, folded, others in sides:
        labels = zip(items.labels or [], folded, strict=True)
        if odd := [quote(label, 60) for label, key in labels if key not in others]:
            phrases.append(f"{verb} {listed(odd)}")
    return "; ".join(phrases) or "its labels come in another order, or another number of times"


def _sorted(items: Items) -> Items:
    def text(item: Value) -> str:
        if isinstance(item, Items) and item.is_named:
            cells = sorted(zip(item.labels or [], item.values, strict=True), key=lambda c: c[0])
            return " ".join(spell(cell, 6) for _, cell in cells)
        return spell(item, 6)

    def key(item: Value) -> tuple[str, str]:
        """Text that differs only in case or spaces gets the same place."""
        return (exact := text(item)).casefold().replace(" ", ""), exact

    numbers = [str(number) for number in range(len(items.values))]
    return Items(sorted(items.values, key=key), numbers if items.labels else None)
