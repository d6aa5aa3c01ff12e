"""Read a plot as the data that it draws."""

from collections.abc import Callable
from typing import Any

import numpy as np

from classlib.checks.observe import Among


def drawn(draw: Callable[..., object], *arguments: object) -> dict[str, Among]:
    """Call ``draw(*arguments, ax)`` and return what is on the Axes.

    An answer must draw each line or set of points that the solution draws, and label what the
    solution labels. It may add anything, in any style.
    """
    import matplotlib.pyplot as plt

    _, ax = plt.subplots()
    draw(*arguments, ax)
    lines = [line.get_xydata() for line in ax.lines if line.get_linestyle() != "None"]
    points = [line.get_xydata() for line in ax.lines if line.get_marker() not in ("None", "")]
    points += [collection.get_offsets() for collection in ax.collections]
    series = [["line", _sorted(line)] for line in lines]
    series += [["points", _sorted(group)] for group in _with_single_points_joined(points)]
    labels = {
        "an x-axis label": ax.get_xlabel(),
        "a y-axis label": ax.get_ylabel(),
        "a legend": ax.get_legend(),
    }
    return {
        "the data drawn": Among(series),
        "the plot": Among([name for name, present in labels.items() if present]),
    }


def _with_single_points_joined(groups: list[Any]) -> list[Any]:
    """Points drawn one by one, in a loop, are one set."""
    singles = [group[0] for group in groups if len(group) == 1]
    return [group for group in [*groups, singles] if len(group) > 1] or groups


def _sorted(points: Any) -> np.ndarray:
    points = np.asarray(points, dtype=float)
    return points[np.lexsort(points.round(8).T[::-1])]
