"""Find the shapes of the solution's plot in an answer's. `drawing` lists their forms."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from classlib.checks.tolerance import Tolerance
from classlib.checks.values import Plain, count, listed, quote

_COLUMNS = {
    "line": ("x-values", "y-values"),
    "rule": ("x-values", "y-values"),
    "points": ("x-values", "y-values"),
    "markers": ("x-values", "y-values"),
    "bars": ("positions", "bases", "heights"),
    "horizontal bars": ("positions", "bases", "lengths"),
    "boxes": ("positions", *("low whiskers", "quartiles", "medians", "quartiles", "high whiskers")),
}
_NOUNS = {"line": "a line", "rule": "a reference line", "image": "an image"}
_STAND_INS = {"points": "markers", "line": "rule", "rule": "line", "bars": "horizontal bars"}
# As proportions of a curve's width and height.
_MOST_BEND, _MOST_SAG, _MOST_OVERHANG = 0.02, 0.05, 0.03


@dataclass(frozen=True)
class Missing:
    """A shape that is not there. If one is nearly there, the values of theirs that differ."""

    problem: str
    what: str = ""
    got: Plain = None
    wanted: Plain = None


@dataclass(frozen=True)
class _Shape:
    kind: str
    rows: list[list[Any]]

    @property
    def numbers(self) -> np.ndarray:
        return np.array(self.rows, dtype=float)

    @property
    def noun(self) -> str:
        return _NOUNS.get(self.kind, self.kind)


def missing_shapes(
    present: list[Any], wanted: list[Any], tolerance: Tolerance
) -> Iterator[Missing]:
    drawn = [shape for item in present if (shape := _read(item))]
    absent = []
    for item in wanted:
        if shape := _read(item):
            same = [s for s in drawn if s.kind in (shape.kind, _STAND_INS.get(shape.kind))]
            found = next((s for s in _with_unions(same, shape) if _is(s, shape, tolerance)), None)
            if not found and shape.kind != "markers":
                absent.append(shape)
        elif isinstance(item, list) and item[0] == "legend":
            sizes = [
                it[1] for it in present if isinstance(it, list) and it[:1] == ["legend"] and it[1:]
            ]
            if "a legend" in present and not any(
                isinstance(n, float) and n >= item[1] for n in sizes
            ):
                yield Missing(f"the legend needs {item[1]:g} different entries")
        elif item not in present or not isinstance(item, str):
            advice = " with entries. Give what you draw a `label`" * (item == "a legend")
            yield Missing(f"it lacks {item if isinstance(item, str) else 'a shape'}{advice}")
    asked = [shape for item in wanted if (shape := _read(item))]
    for shape in absent:
        yield _how_it_is_missed(shape, drawn, asked, tolerance)


def _read(item: Any) -> _Shape | None:
    """None for anything but a well-formed shape."""
    match item:
        case ["image", list(rows)] if rows:
            try:
                values = np.array(rows, dtype=float)
            except (TypeError, ValueError, OverflowError):
                return None
            return _Shape("image", values.reshape(len(rows), -1).tolist())
        case [str(kind), list(rows)] if kind in _COLUMNS and rows:
            named = float if _COLUMNS[kind][0] == "x-values" else float | str
            sound = all(
                isinstance(row, list)
                and len(row) == len(_COLUMNS[kind])
                and isinstance(row[0], named)
                and all(isinstance(value, float) for value in row[1:])
                for row in rows
            )
            return _Shape(kind, rows) if sound else None
    return None


def _with_unions(shapes: list[_Shape], wanted: _Shape) -> list[_Shape]:
    """A set of points or bars may be drawn in several goes."""
    if wanted.kind in ("line", "rule", "image") or len(shapes) < 2:
        return shapes
    known = set(map(_rounded, wanted.rows))
    inside = [shape for shape in shapes if known.issuperset(map(_rounded, shape.rows))]
    unions = ([row for shape in group for row in shape.rows] for group in (shapes, inside))
    return [*shapes, *(_Shape(wanted.kind, rows) for rows in unions if rows)]


def _rounded(row: list[Any]) -> tuple[Any, ...]:
    """A key to sort rows by. Names that differ only in case or spaces get the same place."""
    return tuple(
        (1, it.strip().casefold(), it) if isinstance(it, str) else (0, float(f"{it:.7g}"))
        for it in row
    )


def _is(got: _Shape, wanted: _Shape, tolerance: Tolerance) -> bool:
    if "rule" in (got.kind, wanted.kind):
        rule, other = (wanted, got) if wanted.kind == "rule" else (got, wanted)
        return _lies_on(other.numbers, rule.numbers, tolerance)
    if _same_rows(_in_order(got, tolerance), _in_order(wanted, tolerance), tolerance):
        return True
    return wanted.kind == "line" and _same_curve(got.numbers, wanted.numbers, tolerance)


def _in_order(shape: _Shape, tolerance: Tolerance) -> list[list[Any]]:
    """A line runs either way, and sets have no order."""
    if shape.kind == "line":
        return min(shape.rows, shape.rows[::-1], key=lambda rows: _rounded(rows[0]))
    is_ordered = tolerance.order == "required" and shape.kind.endswith(("bars", "boxes"))
    return shape.rows if is_ordered or shape.kind == "image" else sorted(shape.rows, key=_rounded)


def _same_rows(got: list[list[Any]], wanted: list[list[Any]], tolerance: Tolerance) -> bool:
    return (len(got), len(got[0])) == (len(wanted), len(wanted[0])) and all(
        all(map(tolerance.accepts, *rows)) for rows in zip(got, wanted, strict=True)
    )


def _lies_on(points: np.ndarray, rule: np.ndarray, tolerance: Tolerance) -> bool:
    (x, y), (dx, dy) = rule[0].tolist(), (rule[-1] - rule[0]).tolist()
    if abs(dx) <= 1e-9 * abs(dy):
        return all(tolerance.accepts(across, x) for across, _ in points.tolist())
    return all(tolerance.accepts(up, y + (across - x) * dy / dx) for across, up in points.tolist())


def _same_curve(got: np.ndarray, wanted: np.ndarray, tolerance: Tolerance) -> bool:
    """Whether two lines through different points trace one path.

    Each one's points must lie on the other. A smooth curve sags between its points, so there
    they may be off by as much as it does.
    """
    if len(got) == len(wanted) and np.allclose(np.sort(got[:, 0]), np.sort(wanted[:, 0])):
        return False  # the same grid, on which the values were compared
    spans = np.ptp(wanted, axis=0)
    spans = np.where(spans > 0, spans, np.abs(wanted).max(axis=0).clip(min=1))
    exact = tolerance.margin(float(np.abs(wanted[:, 1]).max())) / spans[1]
    ours, theirs = ((line - wanted[0]) / spans for line in (got, wanted))
    if min(len(ours), len(theirs)) < 2 or not np.isfinite(ours).all():
        return False
    lengths = [np.hypot(*np.diff(line, axis=0).T).sum() for line in (ours, theirs)]
    if not np.isclose(lengths[0], lengths[1], rtol=4 * _MOST_OVERHANG):
        return False
    bends = [_bend(ours), _bend(theirs)]
    is_smooth = bends[len(theirs) > len(ours)] < _MOST_BEND
    sags = np.minimum(bends, [_MOST_BEND, _MOST_SAG]) / 2 * is_smooth
    for points, line, sag in ((ours, theirs, sags[1]), (theirs, ours, sags[0])):
        overhang = np.maximum(line[:, 0].min() - points[:, 0], points[:, 0] - line[:, 0].max())
        kept = points[(overhang <= 0) | (overhang > _MOST_OVERHANG * is_smooth)]
        line = line if line[0, 0] <= line[-1, 0] else line[::-1]
        # Most points are settled by the segment above or below them, and only the rest need all.
        above = np.searchsorted(line[:, 0], kept[:, 0]).clip(1, len(line) - 1)
        rest = kept[_distance(kept, line[above - 1], line[above]) > exact + sag]
        if any(_distance(point, line[:-1], line[1:]).min() > exact + sag for point in rest):
            return False
    return True


def _bend(line: np.ndarray) -> float:
    """How far a point gets from the chord between its neighbours."""
    return float(_distance(line[1:-1], line[:-2], line[2:]).max(initial=0))


def _distance(points: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """From points to segments."""
    along, offset = ends - starts, points - starts
    reach = (offset * along).sum(axis=-1) / (along**2).sum(axis=-1).clip(min=1e-300)
    return np.hypot(*(offset - reach.clip(0, 1)[:, None] * along).T)


def _how_it_is_missed(
    wanted: _Shape, drawn: list[_Shape], asked: list[_Shape], tolerance: Tolerance
) -> Missing:
    if not drawn:
        return Missing("nothing is drawn on `ax`. Draw on the one that you are given")
    stand_in = _STAND_INS[wanted.kind] if wanted.kind in ("points", "bars") else None
    same = [shape for shape in drawn if shape.kind in (wanted.kind, stand_in)]
    if not same:
        has = listed(sorted({shape.noun for shape in drawn if shape.kind != "markers"}))
        return Missing(f"expected {wanted.noun}, but got {has or 'markers'}")
    if _COLUMNS.get(wanted.kind, "  ")[0] == "x-values":
        flipped = (_Shape(shape.kind, [row[::-1] for row in shape.rows]) for shape in same)
        if any(_is(shape, wanted, tolerance) for shape in flipped):
            return Missing("x and y are the wrong way round")
    peers = [shape for shape in asked if shape.kind == wanted.kind]
    if len(same) < len(peers):
        unit = "line" if wanted.kind in ("line", "rule") else "group"
        return Missing(f"expected {count(len(peers), unit)}, but got {len(same)}")
    nearest = same[peers.index(wanted)]
    got, right = _in_order(nearest, tolerance), _in_order(wanted, tolerance)
    if odd := _other_categories(got, right, tolerance):
        return Missing(odd)
    if len(got) != len(right):
        unit = {"line": "points on a line", "image": "rows"}.get(wanted.kind, wanted.kind)
        unit += " that are not empty" * unit.endswith("bars")
        return Missing(f"expected {len(right)} {unit}, but got {len(got)}")
    if wanted.kind == "image":
        return Missing("the image differs", "the image", got, right)
    if _same_rows(sorted(got, key=_rounded), sorted(right, key=_rounded), tolerance):
        return Missing("the right values are drawn in another order")
    for number, name in enumerate(_COLUMNS[wanted.kind]):
        columns = [[row[number] for row in rows] for rows in (got, right)]
        if not all(map(tolerance.accepts, *columns)):
            return Missing(f"the {name} differ", f"the {name}", *columns)
    return Missing(f"expected other {wanted.kind}")


def _other_categories(got: list[list[Any]], right: list[list[Any]], tolerance: Tolerance) -> str:
    """Which named bars or boxes are absent, and which are extra."""
    given, wanted = (
        {tolerance.fold(row[0]): quote(row[0], 60) for row in rows if isinstance(row[0], str)}
        for rows in (got, right)
    )
    sides = {"it lacks": (wanted, given), "it should not have": (given, wanted)}
    return "; ".join(
        f"{verb} {listed(odd)}"
        for verb, (these, others) in sides.items()
        if wanted and (odd := [name for key, name in these.items() if key not in others])
    )
