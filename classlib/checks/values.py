"""Plain data, which may be any JSON at all, as typed values; and those values in words."""

import math
from dataclasses import dataclass, field
from typing import Any

Plain = Any
"""JSON, in the forms that `observe` lists."""

_MOST_SHOWN = 24


@dataclass(frozen=True)
class Tagged:
    """A `date`, a `duration`, or an `other`, which equals nothing."""

    tag: str
    text: str


@dataclass(frozen=True)
class Items:
    """A list, a dict or a series. A table is a series of rows."""

    values: list["Value"]
    labels: list[str] | None = None
    is_dict: bool = False
    levels: dict[str, list["Value"]] | None = field(default=None, compare=False)
    """The levels of an index that has a name."""

    @property
    def is_named(self) -> bool:
        """Whether the labels say what each item is. Row numbers do not."""
        if self.labels is None:
            return False
        return self.is_dict or self.levels is not None or not all(map(str.isdigit, self.labels))

    @property
    def columns(self) -> list[str]:
        """A table's column labels. Empty for anything else."""
        first = self.values[0] if self.values and self.labels and not self.is_dict else None
        if not isinstance(first, Items) or first.is_dict or not first.labels:
            return []
        same = all(isinstance(row, Items) and row.labels == first.labels for row in self.values)
        return first.labels if same else []


@dataclass(frozen=True)
class Among:
    """Items that an answer must include, in any order and beside any others."""

    items: list[Any]


Value = None | bool | float | str | Tagged | Items | Among


def parse(plain: Plain) -> Value:
    match plain:
        case None | bool() | float() | str():
            return plain
        case list():
            return Items([parse(item) for item in plain])
        case {"dict": list(pairs)} | {"series": list(pairs)} if all(map(_is_pair, pairs)):
            labels, values = [label for label, _ in pairs], [parse(item) for _, item in pairs]
            return Items(values, labels, "dict" in plain, _levels(plain.get("levels"), len(pairs)))
        case {"among": list(items)}:
            return Among(items)
        case {"date": str(text)} | {"duration": str(text)} | {"other": str(text)}:
            return Tagged(next(tag for tag in ("date", "duration", "other") if tag in plain), text)
    return Tagged("other", "unknown")


def _is_pair(pair: Plain) -> bool:
    return isinstance(pair, list) and len(pair) == 2 and isinstance(pair[0], str)


def _levels(levels: Plain, rows: int) -> dict[str, list[Value]] | None:
    if not isinstance(levels, list) or not all(map(_is_pair, levels)):
        return None
    whole = (pair for pair in levels if isinstance(pair[1], list) and len(pair[1]) == rows)
    return {name: [parse(item) for item in items] for name, items in whole}


def is_missing(value: Value) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def as_label(value: Value) -> str:
    """The label that a value becomes in an index. 1, 1.0 and np.int64(1) are one label."""
    if is_missing(value):
        return "nan"
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.10g}"
    return value.text if isinstance(value, Tagged) else str(value)


def squeeze(value: Value) -> Value:
    """A one-element array is its element."""
    while isinstance(value, Items) and not value.is_dict and len(value.values) == 1:
        value = value.values[0]
    return value


def describe(value: Value) -> str:
    """The kind and shape of `value`, in words."""
    match value if isinstance(value, Items) and value.columns else squeeze(value):
        case None:
            return "None"
        case bool():
            return "True or False"
        case float(number):
            return "a number" if math.isfinite(number) else "NaN or infinity"
        case str():
            return "text"
        case Tagged("other", name):
            return f"an object of type {name}"
        case Tagged(tag, _):
            return f"a {tag}"
        case Items(_, labels, True):
            return "a dict with the keys " + ", ".join((labels or [])[:12])
        case Items(rows) as table if table.columns:
            return f"a table of {count(len(rows), 'row')} by {count(len(table.columns), 'column')}"
        case Items(items):
            return _describe_items(items)
    return "something else"


def _describe_items(items: list[Value]) -> str:
    kinds = {describe(item) for item in items}
    if not kinds:
        return "an empty collection"
    if "NaN or infinity" in kinds:
        return f"{len(items)} values with NaN or infinity among them"
    if len(kinds) > 1:
        return f"{len(items)} values of several kinds"
    kind = kinds.pop()
    plural = {
        "a number": "numbers",
        "text": "strings",
        "True or False": "booleans",
        "a date": "dates",
    }
    return f"{len(items)} {plural.get(kind, f'items, each {kind}')}"


def count(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'s' * (number != 1)}"


def spell(value: Value, digits: int = 4) -> str:
    """`value` much as Python prints it, cut short if it is long."""
    match value:
        case float(number):
            whole = number.is_integer() and abs(number) < 1e15
            places = max(digits, len(f"{abs(number):.0f}") if abs(number) < 1e15 else 0)
            return str(int(number)) if whole else f"{number:.{places}g}"
        case Tagged(tag, text):
            return f"<{text}>" if tag == "other" else text
        case Items(values, labels):
            shown = [spell(item, digits) for item in values[:_MOST_SHOWN]]
            if value.is_named:
                shown = [f"{name}: {item}" for name, item in zip(labels or [], shown, strict=False)]
            text = ", ".join(shown + ["…"] * (len(values) > _MOST_SHOWN))
            return f"{{{text}}}" if value.is_named else f"[{text}]"
        case Among():
            return "<a plot>"
    return repr(value)


def quote(text: object, longest: int = 300) -> str:
    """`text` between backticks, on one line."""
    line = str(text).replace("`", "'").replace("\n", " ")
    return f"`{line[:longest]}{'…' * (len(line) > longest)}`"


def listed(words: list[str], most: int = 6) -> str:
    """
    >>> listed(["a", "b", "c"]), listed(["a", "b", "c"], most=2)
    ('a, b and c', 'a, b and 1 more')
    """
    shown = words[:most] + [f"{len(words) - most} more"] * (len(words) > most)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
