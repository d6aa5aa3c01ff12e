"""Give a table the index that the solution's has, so that `reset_index` changes no verdict."""

from dataclasses import replace

from classlib.checks.values import Items, Value, as_label

_OLD_ROW_NUMBERS = {"index", "level_0"}
_MOST_LEVELS = 8


def indexed_like(got: Items, expected: Items) -> Items:
    if got.labels is None or expected.labels is None or got.is_dict or expected.is_dict:
        return got
    got = _with_levels_as_columns(got, expected.columns) if got.levels else got
    columns = got.columns
    if wanted := set(expected.columns):
        extra = [name for name in columns if name not in wanted]
    else:
        extra = [] if any(isinstance(item, Items) for item in expected.values) else columns[:-1]
    if not 0 < len(extra) <= _MOST_LEVELS or len(columns) - len(extra) != (len(wanted) or 1):
        return got
    rows = [row for row in got.values if isinstance(row, Items)]
    places = [columns.index(name) for name in extra]
    rest: list[Value] = [_without(row, places) for row in rows]
    for names in (extra, [name for name in extra if name not in _OLD_ROW_NUMBERS]):
        keys = [columns.index(name) for name in names]
        labels = [", ".join(as_label(row.values[key]) for key in keys) for row in rows]
        is_the_index = set(labels) == set(expected.labels) or names == [*(expected.levels or ())]
        if names and expected.is_named and is_the_index:
            return Items(rest, labels, levels={})
    return replace(got, values=rest) if _OLD_ROW_NUMBERS.issuperset(extra) else got


def _with_levels_as_columns(got: Items, wanted: list[str]) -> Items:
    columns = got.columns
    moved = {k: v for k, v in (got.levels or {}).items() if k in wanted and k not in columns}
    others = columns or [name for name in wanted if name not in moved]
    if not moved or not (columns or len(others) == 1):
        return got
    rows: list[Value] = []
    for number, row in enumerate(got.values):
        cells = row.values if columns and isinstance(row, Items) else [row]
        rows.append(
            Items([*(level[number] for level in moved.values()), *cells], [*moved, *others])
        )
    return Items(rows, [str(number) for number in range(len(rows))])


def _without(row: Items, places: list[int]) -> Items:
    kept = [place for place in range(len(row.values)) if place not in places]
    labels = row.labels or []
    return replace(row, values=[row.values[n] for n in kept], labels=[labels[n] for n in kept])
