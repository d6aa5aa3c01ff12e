"""Read a plot as the data that it draws.

A *shape* is ``[kind, rows]``:

- ``line``, ``points``, ``markers`` (those on a line) and ``rule`` (a line with no ends): [x, y];
- ``bars`` and ``horizontal bars``: [position or category, base, length];
- ``boxes``: [position or category, low whisker, the three quartiles, high whisker];
- ``image``: its rows of values.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from classlib.checks.observe import Unreadable
from classlib.checks.values import Among

Shape = list[Any] | Unreadable

DATA, LABELS = "the data drawn", "the plot"
_MOST_COLOURS = 10
_BOX = ("whislo", "q1", "med", "q3", "whishi")


def drawn(draw: Callable[..., object], *arguments: object, title: bool = False) -> dict[str, Among]:
    """Call ``draw(*arguments, ax)`` and return what is on the Axes.

    An answer must draw each shape that the solution draws, and label what the solution labels.
    It may add anything, in any style. With `title`, it needs a title too.
    """
    import matplotlib.pyplot as plt

    figure, ax = plt.subplots()
    boxes = _record_boxes(ax)
    draw(*arguments, ax)
    plots = [axes for axes in figure.axes if axes.get_label() != "<colorbar>"]
    shapes = [shape for axes in plots for shape in _shapes(axes, boxes if axes is ax else [])]
    legends = [*figure.legends, *filter(None, (axes.get_legend() for axes in plots))]
    entries = {text.get_text() for legend in legends for text in legend.get_texts()} - {""}
    titles = [figure.get_suptitle(), ax.get_title("left"), ax.get_title(), ax.get_title("right")]
    labels = {
        "an x-axis label": ax.get_xlabel().strip(),
        "a y-axis label": ax.get_ylabel().strip(),
        "a title": title and "".join(titles).strip(),
        "a logarithmic x-axis": ax.get_xscale() == "log",
        "a logarithmic y-axis": ax.get_yscale() == "log",
        "a legend": entries,
    }
    present: list[Any] = [name for name, is_there in labels.items() if is_there]
    present += [["legend", len(entries)]] * (len(entries) > 1)
    return {DATA: Among(shapes), LABELS: Among(present)}


def _record_boxes(ax: Any) -> list[Any]:
    """Every library's box plot goes through `bxp`, and would otherwise be just loose lines."""
    calls = []

    def bxp(bxpstats: list[dict[str, Any]], *arguments: Any, **options: Any) -> Any:
        artists = type(ax).bxp(ax, bxpstats, *arguments, **options)
        calls.append((bxpstats, artists))
        return artists

    ax.bxp = bxp
    return calls


def _shapes(ax: Any, boxes: list[Any]) -> Iterator[Shape]:
    from matplotlib.container import BarContainer, ErrorbarContainer

    bars = [group for group in ax.containers if isinstance(group, BarContainer)]
    read = {bar for group in bars for bar in group}
    read |= {artist for _, artists in boxes for group in artists.values() for artist in group}
    read |= {cap for it in ax.containers if isinstance(it, ErrorbarContainer) for cap in it[1]}
    artists = [*ax.lines, *ax.collections, *ax.patches, *ax.images, *ax.tables, *ax.child_axes]
    found = [shape for group in bars for shape in _bars(ax, group)]
    found += _boxes(ax, boxes)
    for artist in artists:
        if artist not in read and artist.get_visible():
            found += _artist(ax, artist)
    singles: dict[str, list[Any]] = {}
    for shape in found:
        if isinstance(shape, Unreadable) or shape[0] in ("image", "rule") or len(shape[1]) > 1:
            yield shape
        elif shape[0] != "line":
            singles.setdefault(shape[0].replace("markers", "points"), []).extend(shape[1])
    # What is drawn one by one, in a loop, is one set.
    yield from ([kind, rows] for kind, rows in singles.items() if len(rows))


def _artist(ax: Any, artist: Any) -> list[Shape]:
    from matplotlib import collections, image, lines, patches

    match artist:
        case lines.Line2D():
            return _line(ax, artist)
        case collections.PathCollection():
            return _points(artist)
        case collections.LineCollection():
            return [["line", _finite(segment)] for segment in artist.get_segments()]
        case image.AxesImage():
            return [["image", artist.get_array()]]
        case collections.QuadMesh():
            rows, columns = np.array(np.shape(artist.get_coordinates())[:2]) - 1
            values: Any = np.ma.asarray(artist.get_array())
            return [["image", values.reshape(rows, columns) if values.ndim == 1 else values]]
        case patches.StepPatch():
            heights, edges, _ = artist.get_data()
            return [_histogram(edges, heights)]
        case patches.Polygon() if steps := _staircase(artist.get_xy()):
            return [steps]
        case patches.Rectangle() if not (artist.get_width() or artist.get_height()):
            return []  # seaborn's stand-in for a legend entry
    return [Unreadable(f"plot with a {type(artist).__name__} in it")]


def _line(ax: Any, line: Any) -> list[Shape]:
    points = np.array(line.get_xydata(), dtype=float)
    if line.get_transform() is not ax.transData:
        return [["rule", (line.get_transform() - ax.transData).transform(points)]]
    points[:, 0] = _days(ax, line.get_xdata(), points[:, 0])
    has_markers = line.get_marker() not in ("None", "none", "", " ")
    if line.get_linestyle() == "None" or not line.get_linewidth():
        return [["points", _finite(points)]] * has_markers
    path = points if line.get_drawstyle() == "default" else line.get_path().vertices
    shapes: list[Shape] = [["line", _finite(path)], ["markers", _finite(points)]]
    return shapes[: 1 + has_markers]


def _days(ax: Any, given: Any, x: np.ndarray) -> np.ndarray:
    """Dates as matplotlib counts them, which pandas does not. A month is its first day."""
    from matplotlib.dates import date2num

    if frequency := getattr(ax, "freq", None):  # pandas numbers the periods of a regular series
        periods = pd.PeriodIndex.from_ordinals(x.astype(int), freq=frequency)
        starts, ends = periods.to_timestamp(), periods.to_timestamp(how="end").normalize()
        dates = starts.where(starts > ends, ends)
    elif len(x) and pd.api.types.infer_dtype(given).startswith("date"):
        dates = list(given)
    else:
        return x
    dates = pd.DatetimeIndex(dates)
    return date2num((dates - pd.offsets.MonthBegin() if dates.is_month_end.all() else dates).values)


def _points(scatter: Any) -> list[Shape]:
    """A few colours tell groups apart, however many calls drew them."""
    points = np.ma.filled(scatter.get_offsets().astype(float), np.nan)
    colours = scatter.get_facecolors() if scatter.get_array() is None else scatter.get_array()
    groups = np.zeros(len(points), dtype=int)
    if len(colours) == len(points) > 0:
        kinds, numbers = np.unique(np.asarray(colours), axis=0, return_inverse=True)
        groups = numbers.ravel() if len(kinds) <= min(_MOST_COLOURS, len(points) / 2) else groups
    return [["points", _finite(points[groups == group])] for group in np.unique(groups)]


def _finite(points: Any) -> np.ndarray:
    points = np.asarray(points, dtype=float).reshape(-1, 2)
    return points[np.isfinite(points).all(axis=1)]


def _bars(ax: Any, group: Any) -> list[Shape]:
    flat = group.orientation == "horizontal"
    boxes = [(*bar.get_xy(), bar.get_width(), bar.get_height()) for bar in group]
    spans = [(y + h / 2, x, w) if flat else (x + w / 2, y, h) for x, y, w, h in boxes]
    spans = sorted(span for span in spans if abs(span[2]) > 0)
    names = _categories(ax.yaxis if flat else ax.xaxis, [span[0] for span in spans])
    rows = [[name, *span[1:]] for name, span in zip(names, spans, strict=True)]
    return [["horizontal bars" if flat else "bars", rows]]


def _histogram(edges: np.ndarray, heights: np.ndarray) -> Shape:
    centres = (edges[1:] + edges[:-1]) / 2
    return ["bars", [[x, 0, height] for x, height in zip(centres, heights, strict=True) if height]]


def _staircase(corners: np.ndarray) -> Shape | None:
    """The bars of a histogram that is drawn as an outline."""
    top = corners[: corners[:, 0].argmax() + 1]
    if len(top) < 3 or len(top) % 2 == 0 or (top[1::2, 1] != top[2::2, 1]).any():
        return None
    is_upright = (top[:-1:2, 0] == top[1::2, 0]).all()
    return _histogram(top[::2, 0], top[1::2, 1]) if is_upright else None


def _boxes(ax: Any, calls: list[Any]) -> list[Shape]:
    rows = []
    for given, artists in calls:
        for stats, median in zip(given, artists["medians"], strict=True):
            x, y = median.get_xydata().T
            axis, place = (ax.xaxis, x.mean()) if y[0] == y[-1] else (ax.yaxis, y.mean())
            rows.append([*_categories(axis, [place]), *(stats[name] for name in _BOX)])
    return [["boxes", rows]] * bool(rows)


def _categories(axis: Any, places: list[float]) -> list[float | str]:
    """What each place is called, on an axis that has a named tick for each category."""
    from matplotlib.category import StrCategoryLocator
    from matplotlib.ticker import FixedLocator, ScalarFormatter

    formatter = axis.get_major_formatter()
    is_fixed = isinstance(axis.get_major_locator(), FixedLocator | StrCategoryLocator)
    ticks = np.asarray(axis.get_majorticklocs() if is_fixed else [], dtype=float)
    if isinstance(formatter, ScalarFormatter) or not len(ticks) or (np.diff(ticks) != 1).any():
        return [*places]
    names = formatter.format_ticks(ticks)
    nearest = [np.abs(ticks - place).argmin() for place in places]
    return [_number_or_text(str(names[tick])) for tick in nearest]


def _number_or_text(name: str) -> float | str:
    with suppress(ValueError):
        return float(name)
    return name.removesuffix(" 00:00:00")
