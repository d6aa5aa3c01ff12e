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
    series = [line.get_xydata() for line in ax.lines]
    series += [collection.get_offsets() for collection in ax.collections]
    labels = {
        "an x-axis label": ax.get_xlabel(),
        "a y-axis label": ax.get_ylabel(),
        "a legend": ax.get_legend(),
    }
    return {
        "the data drawn": Among([_sorted_points(points) for points in series]),
        "the plot": Among([name for name, present in labels.items() if present]),
    }


def _sorted_points(points: Any) -> np.ndarray:
    points = np.asarray(points, dtype=float)
    return points[np.lexsort(points.round(8).T[::-1])]
